//! An open document, and views of it.

use std::{
    ops::{Deref, Range},
    sync::{Arc, Mutex, MutexGuard},
};

use irls_check::{Options, tracked};
use irls_db::{BadEdit, Document, Encoding, Snapshot};
use irls_edit::{TextEdit, push_joined};
use irls_ir::Place;
use irls_syntax::{Layout, Span};

use crate::diagnostics::Remembered;

pub struct Analysis {
    document: Document,
    options: Arc<Options>,
    remembered: Arc<Mutex<Remembered>>,
}

impl Analysis {
    pub fn new(text: String, options: Options, encoding: Encoding) -> Result<Analysis, BadEdit> {
        let document = Document::new(text, options.release(), encoding)?;
        tracked::configure(&document.snapshot().db, options.clone());
        Ok(Analysis { document, options: Arc::new(options), remembered: Arc::default() })
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.document.snapshot()
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// An edit waits until the view is dropped, so keep it no longer than its work takes.
    pub fn view(&self) -> View {
        let mut snapshot = self.snapshot().clone();
        snapshot.interrupt.detach();
        View { snapshot, options: self.options.clone(), remembered: self.remembered.clone() }
    }

    /// Frees what is no longer needed, unless a view is in use.
    pub fn tidy(&mut self) {
        self.document.tidy();
    }

    pub fn edit(&mut self, span: Span, text: &str) -> Result<(), BadEdit> {
        let edited = self.document.edit(span, text)?;
        lock(&self.remembered).note_edit(edited);
        Ok(())
    }
}

impl Drop for Analysis {
    fn drop(&mut self) {
        self.document.cancel();
    }
}

#[derive(Clone)]
pub struct View {
    snapshot: Snapshot,
    pub(crate) options: Arc<Options>,
    remembered: Arc<Mutex<Remembered>>,
}

impl View {
    /// Whether going over all of the document takes no time that anyone would notice.
    pub fn is_small(&self) -> bool {
        self.span().len() <= 256 << 10
    }

    /// Lets the work on this view go on when that on the view which it was cloned from is abandoned.
    pub fn detach(&mut self) {
        self.snapshot.interrupt.detach();
    }

    /// Edits with the same effect as `edits`, which are in order, and fewer if those are very many.
    pub fn joined(&self, edits: Vec<TextEdit>) -> Vec<TextEdit> {
        let old = |gap: Span| {
            let chunk = &self.chunks()[self.chunk_at(gap.start)];
            chunk.text.text.get((gap.start - chunk.offset) as usize..(gap.end - chunk.offset) as usize)
        };
        let mut joined = Vec::new();
        edits.into_iter().for_each(|edit| push_joined(&mut joined, edit.span, edit.text.into(), old));
        joined
    }

    /// As much of the start of the text as decides what kind of file it is.
    pub(crate) fn head(&self) -> String {
        let wanted = self.span().end.min(Layout::HEAD_BYTES as u32);
        let chunk = &self.chunks()[self.chunk_at(wanted)];
        let end = chunk.text.text.ceil_char_boundary((wanted - chunk.offset) as usize);
        self.text(Span::new(0, chunk.offset + end as u32))
    }

    /// The positions of the chunks that `span` reaches.
    pub(crate) fn chunks_in(&self, span: Span) -> Range<usize> {
        self.chunk_at(span.start)..self.chunk_at(span.end.saturating_sub(1).max(span.start)) + 1
    }

    /// The part of `span` that is in the document's chunk at `index`, as a place in its module.
    pub(crate) fn place(&self, index: usize, span: Span) -> Place {
        let chunk = self.chunks()[index].span();
        let local = |offset: u32| offset.clamp(chunk.start, chunk.end) - chunk.start;
        let span = Span::new(local(span.start), local(span.end));
        Place { chunk: (index - self.module_of(index).chunks.start) as u32, span }
    }

    pub(crate) fn remembered(&self) -> MutexGuard<'_, Remembered> {
        lock(&self.remembered)
    }
}

impl Deref for View {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

/// Cancellation unwinds, which poisons a lock without harming what it guards.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
