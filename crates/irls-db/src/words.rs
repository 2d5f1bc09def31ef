//! Words that matter wherever in a module they stand. A document notes which chunks have them, so that no request reads it all.

use std::sync::LazyLock;

use irls_syntax::ChunkKind;
use memchr::memmem::Finder;

use crate::ChunkText;

#[derive(Clone, Copy)]
pub enum Word {
    /// The start of a comment that speaks to irls.
    Irls,
    BlockAddress,
    UseListOrder,
    PredsComment,
}

/// In the order of [`Word`].
const SPELLINGS: [&str; 4] = [ChunkText::MARK, "blockaddress", "uselistorder", "; preds = "];

static FINDERS: LazyLock<[Finder<'static>; SPELLINGS.len()]> = LazyLock::new(|| SPELLINGS.map(Finder::new));

/// Those that one chunk has.
#[derive(Clone, Copy)]
pub struct Words([bool; SPELLINGS.len()]);

impl Words {
    pub(crate) fn of(chunk: &ChunkText) -> Words {
        Words(FINDERS.each_ref().map(|finder| chunk.finds(finder)))
    }

    pub fn has(self, word: Word) -> bool {
        self.0[word as usize]
    }
}

impl ChunkText {
    /// Whether it is IR, and spells `word` anywhere: in a name or a string too.
    pub fn has(&self, word: Word) -> bool {
        self.finds(&FINDERS[word as usize])
    }

    fn finds(&self, finder: &Finder<'_>) -> bool {
        self.kind != ChunkKind::Foreign && finder.find(self.text.as_bytes()).is_some()
    }
}
