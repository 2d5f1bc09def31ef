//! A document at one moment: where its chunks are, and a handle on its database.

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, resume_unwind},
    sync::Arc,
};

use irls_ir::{Function, Module, Place, Symbol};
use irls_syntax::{ModuleKind, Span, Unclosed};
use rayon::prelude::*;
use salsa::Cancelled;

use crate::{
    Chunk, ChunkText, Database, Db, Encoding, Interrupt, LineCol, ModuleInput, ModuleSource, Words, position::locate,
    queries,
};

#[derive(Clone)]
pub struct ChunkEntry {
    pub input: Chunk,
    pub text: ChunkText,
    pub offset: u32,
    pub start: LineCol,
    pub words: Words,
    /// Where its text would end if it started at the origin.
    pub(crate) extent: LineCol,
    pub(crate) starts_module: Option<ModuleKind>,
    pub(crate) unclosed: Vec<Unclosed>,
}

impl ChunkEntry {
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.offset + self.text.text.len() as u32)
    }

    /// Lowers the function that it defines, if any, for as long as `work` needs it. It is for sweeps: salsa keeps nothing.
    pub fn with_function<T>(&self, db: &Database, work: impl FnOnce(Function<'_>) -> T) -> Option<T> {
        let (module, index) = (self.input.module(db), self.input.index(db));
        let (analyzed, _) = self.text.body(db.release(), module, index)?;
        Function::new(module, index, &analyzed).map(work)
    }
}

#[derive(Clone)]
pub struct ModuleEntry {
    pub input: ModuleInput,
    /// Its part of the document's chunks.
    pub chunks: Range<usize>,
}

/// An edit to the document waits until every snapshot is dropped, and makes their queries unwind with [`Cancelled`].
#[derive(Clone)]
pub struct Snapshot {
    pub db: Database,
    pub(crate) chunks: Arc<Vec<ChunkEntry>>,
    pub(crate) modules: Arc<Vec<ModuleEntry>>,
    pub encoding: Encoding,
    pub interrupt: Interrupt,
}

impl Snapshot {
    /// There is always at least one.
    pub fn chunks(&self) -> &[ChunkEntry] {
        &self.chunks
    }

    pub fn modules(&self) -> &[ModuleEntry] {
        &self.modules
    }

    /// The whole text's span.
    pub fn span(&self) -> Span {
        Span::new(0, self.chunks[self.chunks.len() - 1].span().end)
    }

    /// The position among the document's chunks of the one that holds `offset`.
    pub fn chunk_at(&self, offset: u32) -> usize {
        self.chunks.partition_point(|chunk| chunk.offset <= offset) - 1
    }

    /// The module of one of the document's chunks.
    pub fn module_of(&self, chunk: usize) -> &ModuleEntry {
        &self.modules[self.modules.partition_point(|module| module.chunks.end <= chunk)]
    }

    /// A place in `module` as a span of the whole text.
    pub fn span_of(&self, module: &ModuleEntry, place: Place) -> Span {
        place.span.shifted(self.chunks[module.chunks.start + place.chunk as usize].offset)
    }

    pub fn text(&self, span: Span) -> String {
        let mut text = String::with_capacity(span.len() as usize);
        for chunk in self.chunks[self.chunk_at(span.start)..].iter().take_while(|chunk| chunk.offset < span.end) {
            let (start, end) = (span.start.max(chunk.offset), span.end.min(chunk.span().end));
            text.push_str(&chunk.text.text[(start - chunk.offset) as usize..(end - chunk.offset) as usize]);
        }
        text
    }

    /// `None` for a line that the document does not have.
    pub fn offset(&self, position: LineCol) -> Option<u32> {
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.start <= position) - 1];
        Some(chunk.offset + position.offset_in(&chunk.text.text, chunk.start, self.encoding)? as u32)
    }

    /// The position of each offset. Ask for many at once: each chunk is then scanned once.
    pub fn positions(&self, offsets: &[u32]) -> Vec<LineCol> {
        locate(offsets, self.encoding, |offset| {
            let chunk = &self.chunks[self.chunk_at(offset)];
            (&chunk.text.text, chunk.offset, chunk.start)
        })
    }

    /// Unwinds if the document is being edited, or the result is no longer wanted. Long loops call it.
    pub fn poll(&self) {
        self.interrupt.poll();
    }

    /// Runs `work` on each of the document's chunks in `range`, in parallel, and stops early if the document is edited.
    pub fn sweep<T: Send>(&self, range: Range<usize>, work: impl Fn(&Database, &ChunkEntry) -> T + Sync) -> Vec<T> {
        let interrupt = &self.interrupt;
        // If it unwound through rayon, each job that is still queued would unwind too, and a keystroke would wait for them all.
        let each = |db: &mut Database, chunk| {
            Cancelled::catch(AssertUnwindSafe(|| {
                interrupt.poll();
                work(db, chunk)
            }))
        };
        let results = self.chunks[range].par_iter().with_max_len(64).map_with(self.db.clone(), each);
        results.collect::<Result<_, _>>().unwrap_or_else(|cancelled| resume_unwind(Box::new(cancelled)))
    }

    /// Lowers every chunk's items, and counts the globals that it names, in parallel. Without it, the first query to need a module
    /// lowers them one by one.
    pub fn load(&self) {
        self.sweep(0..self.chunks.len(), |db, chunk| {
            queries::first_items(db, chunk.input);
            queries::named_globals(db, chunk.input);
        });
    }

    pub fn module(&self, module: &ModuleEntry) -> &Arc<Module> {
        queries::module(&self.db, module.input)
    }

    pub fn source(&self, module: &ModuleEntry) -> ModuleSource {
        let chunks = &self.chunks[module.chunks.clone()];
        ModuleSource {
            module: self.module(module).clone(),
            release: self.db.release(),
            chunks: chunks.iter().map(|chunk| chunk.text.clone()).collect(),
            offsets: chunks.iter().map(|chunk| chunk.offset).collect(),
            interrupt: self.interrupt.clone(),
            newline: Arc::default(),
            words: Some(chunks.iter().map(|chunk| chunk.words).collect()),
            lowered: None,
        }
    }

    /// The source of the module that holds one of the document's chunks, with that chunk's body as salsa keeps it.
    pub fn source_at(&self, chunk: usize) -> ModuleSource {
        let input = self.chunks[chunk].input;
        let lowered = Some((input.index(&self.db), queries::body(&self.db, input).clone()));
        ModuleSource { lowered, ..self.source(self.module_of(chunk)) }
    }

    /// Runs `work` on the function that one of the document's chunks defines, if any. salsa keeps its analyses.
    pub fn with_function<T>(&self, chunk: usize, work: impl FnOnce(Function<'_>) -> T) -> Option<T> {
        let input = self.chunks[chunk].input;
        Function::new(input.module(&self.db), input.index(&self.db), &queries::Tracked(&self.db, input)).map(work)
    }

    /// How often a module names a global, other than to define it.
    pub fn use_count(&self, module: &ModuleEntry, name: Symbol) -> usize {
        let count = |db: &Database, chunk: &ChunkEntry| {
            let Some(&(_, count)) = queries::named_globals(db, chunk.input).iter().find(|(it, _)| *it == name) else {
                return 0;
            };
            let globals = &queries::first_items(db, chunk.input).globals;
            (count as usize).saturating_sub(globals.iter().filter(|global| global.name == name).count())
        };
        self.sweep(module.chunks.clone(), count).into_iter().sum()
    }
}
