//! A module with the full text of its chunks, from which any body can be lowered.

use std::sync::{Arc, OnceLock};

use irls_ir::{Analyzed, Body, Context, Environment, Function, Items, Module, Place, lower_body, lower_items};
use irls_syntax::{ChunkKind, Cursor, Release, Span, SyntaxError, Text, parse_chunk, parse_header};

use crate::{Interrupt, Word, Words, newline};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkText {
    pub kind: ChunkKind,
    pub text: Text,
}

impl ChunkText {
    /// How a comment starts that speaks to irls.
    pub const MARK: &str = "irls:";

    /// The part that the rest of the module can see: for a function, its header.
    pub(crate) fn interface(&self, release: Release) -> ChunkText {
        match self.kind {
            ChunkKind::Function => {
                // It outlives edits to the body, so it must not keep the body's text alive.
                let header = parse_header(&self.text, release).root().span();
                ChunkText { kind: self.kind, text: self.text[header.range()].into() }
            }
            _ => self.clone(),
        }
    }

    /// What the chunk defines. Its [`interface`](Self::interface) gives the same.
    pub(crate) fn items(&self, release: Release, context: &Context, environment: &Environment) -> Arc<Items> {
        let parse = match self.kind {
            ChunkKind::Function => parse_header(&self.text, release),
            kind => parse_chunk(&self.text, kind, release),
        };
        Arc::new(lower_items(parse.root(), &self.text.slice(parse.root().span()), &parse.errors, context, environment))
    }

    /// Parses and lowers the body of a function, which is chunk number `chunk` of `module`. It builds no rowan tree.
    pub fn body(&self, release: Release, module: &Module, chunk: u32) -> Option<(Analyzed, Vec<SyntaxError>)> {
        (self.kind == ChunkKind::Function).then(|| {
            let mut parse = parse_chunk(&self.text, self.kind, release);
            let body = lower_body(parse.root(), &self.text, !parse.errors.is_empty(), module, chunk);
            (Analyzed::new(body), std::mem::take(&mut parse.errors))
        })
    }
}

/// Cheap to clone, since every fix of a module may do so.
#[derive(Clone)]
pub struct ModuleSource {
    pub module: Arc<Module>,
    /// The release that it was parsed for.
    pub release: Release,
    pub chunks: Arc<[ChunkText]>,
    /// Where each chunk starts in the file.
    pub offsets: Arc<[u32]>,
    /// Long work on the module polls it.
    pub interrupt: Interrupt,
    pub(crate) newline: Arc<OnceLock<&'static str>>,
    /// Those of each chunk, if they are known.
    pub(crate) words: Option<Arc<[Words]>>,
    /// A chunk whose body need not be lowered again.
    pub(crate) lowered: Option<(u32, Arc<Body>)>,
}

impl ModuleSource {
    /// The line ending that the module uses. It is kept, since the search reads all of a module that is on one line.
    pub fn newline(&self) -> &'static str {
        let first = || self.chunks.iter().map(|chunk| &*chunk.text).find(|text| text.contains('\n'));
        self.newline.get_or_init(|| newline(first().unwrap_or_default()))
    }

    /// A place as a span of the whole file.
    pub fn span(&self, place: Place) -> Span {
        place.span.shifted(self.offsets[place.chunk as usize])
    }

    /// The place of a span of the whole file, if it starts in this module.
    pub fn place(&self, span: Span) -> Option<Place> {
        let chunk = self.offsets.partition_point(|&offset| offset <= span.start).checked_sub(1)?;
        let span = Span::new(span.start - self.offsets[chunk], span.end - self.offsets[chunk]);
        (span.end as usize <= self.chunks[chunk].text.len()).then_some(Place { chunk: chunk as u32, span })
    }

    pub fn text(&self, place: Place) -> &str {
        &self.chunks[place.chunk as usize].text[place.span.range()]
    }

    /// The chunks of IR whose text holds `word`.
    pub fn chunks_with(&self, word: Word) -> impl Iterator<Item = u32> {
        let has =
            move |at: usize| self.words.as_ref().map_or_else(|| self.chunks[at].has(word), |all| all[at].has(word));
        (0..self.chunks.len()).filter(move |&at| has(at)).map(|at| at as u32)
    }

    /// The chunks that define a function, in order.
    pub fn function_chunks(&self) -> impl Iterator<Item = u32> {
        (0..self.module.chunk_count()).filter(|&chunk| self.module.header(chunk).is_some())
    }

    /// Lowers the function that `chunk` defines, if any, for as long as `work` needs it.
    pub fn with_function<T>(&self, chunk: u32, work: impl FnOnce(Function<'_>) -> T) -> Option<T> {
        self.interrupt.poll();
        if let Some((_, body)) = self.lowered.as_ref().filter(|(lowered, _)| *lowered == chunk) {
            return Function::new(&self.module, chunk, &Analyzed::new(&**body)).map(work);
        }
        let (analyzed, _) = self.chunks[chunk as usize].body(self.release, &self.module, chunk)?;
        Function::new(&self.module, chunk, &analyzed).map(work)
    }
}
