//! Going over the chunks of a range, which may be a screenful or the whole document.

use irls_db::{ChunkEntry, Database};
use irls_ir::{Function, In, Items};
use irls_syntax::Span;

use crate::View;

/// The bodies of up to this many chunks are kept, for the requests that will follow. More would push out those being edited.
const FEW: usize = 6;

impl View {
    /// Joins what `work` makes of each chunk that `range` touches, given its offset, its items and its function, if it has one.
    pub(crate) fn gather<T: Send>(
        &self,
        range: Span,
        work: impl Fn(u32, In<'_, Items>, Option<Function<'_>>) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let run = |db: &Database, chunk: &ChunkEntry, function: Option<Function<'_>>| {
            work(chunk.offset, chunk.input.module(db).items(chunk.input.index(db)), function)
        };
        let kept = |index: usize| {
            let (db, chunk) = (&self.db, &self.chunks()[index]);
            self.with_function(index, |function| run(db, chunk, Some(function))).unwrap_or_else(|| run(db, chunk, None))
        };
        let dropped = |db: &Database, chunk: &ChunkEntry| {
            chunk.with_function(db, |function| run(db, chunk, Some(function))).unwrap_or_else(|| run(db, chunk, None))
        };
        match self.chunks_in(range) {
            chunks if chunks.len() <= FEW => chunks.flat_map(kept).collect(),
            chunks => self.sweep(chunks, dropped).into_iter().flatten().collect(),
        }
    }
}
