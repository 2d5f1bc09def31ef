//! A file that is read once and not edited.

use std::sync::Arc;

use irls_ir::{Context, Environment, Module};
use irls_syntax::{Cut, ModuleKind, RUN_BYTES, Release, Text, cut};
use rayon::prelude::*;

use crate::{ChunkText, Interrupt, ModuleSource};

pub struct File {
    pub text: Text,
    /// One, unless it is a `split-file` test or a pass log.
    pub modules: Vec<ModuleSource>,
}

impl File {
    /// Cuts `text`, lowers all but the bodies, and indexes each module. The work is shared out in the current rayon pool.
    pub fn new(text: Text, release: Release) -> File {
        File::with_run_bytes(text, release, RUN_BYTES)
    }

    /// The same, where this and the later work on the modules poll `interrupt`.
    pub fn until(text: Text, release: Release, interrupt: &Interrupt) -> File {
        File::read(text, release, RUN_BYTES, interrupt)
    }

    /// The same with runs of another size, which changes no result.
    pub fn with_run_bytes(text: Text, release: Release, run_bytes: usize) -> File {
        File::read(text, release, run_bytes, &Interrupt::default())
    }

    fn read(text: Text, release: Release, run_bytes: usize, interrupt: &Interrupt) -> File {
        interrupt.poll();
        let context = Arc::new(Context::default());
        let cuts = cut(&text, run_bytes);
        let modules = cuts
            .par_chunk_by(|_, next| next.starts_module.is_none())
            .map(|cuts| load(&text, cuts, release, &context, interrupt))
            .collect();
        File { text, modules }
    }
}

fn load(text: &Text, cuts: &[Cut], release: Release, context: &Arc<Context>, interrupt: &Interrupt) -> ModuleSource {
    let chunks: Arc<[_]> = cuts.iter().map(|cut| ChunkText { kind: cut.kind, text: text.slice(cut.span) }).collect();
    let lower = |environment: &Environment| -> Vec<_> {
        let chunks = chunks.par_iter().with_max_len(16).inspect(|_| interrupt.poll());
        chunks.map(|chunk| chunk.items(release, context, environment)).collect()
    };
    let mut items = lower(&Environment::default());
    let environment = Environment::of(context, &items);
    if !environment.is_default() {
        items = lower(&environment);
    }
    let kind = cuts[0].starts_module.unwrap_or(ModuleKind::Whole);
    let module = Arc::new(Module::new(context.clone(), kind, Arc::new(environment), items));
    let offsets = cuts.iter().map(|cut| cut.span.start).collect();
    let (interrupt, (newline, words, lowered)) = (interrupt.clone(), Default::default());
    ModuleSource { module, release, chunks, offsets, interrupt, newline, words, lowered }
}
