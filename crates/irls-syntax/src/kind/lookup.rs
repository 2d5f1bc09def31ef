//! From the spelling of a word to its kind.

use super::{Class, Kind, table};
use crate::debug_info::FIELD_NAMES;
use crate::name_index::{NameIndex, Spelling};

/// Found like keywords, so that the lexer need not branch on which of the commonest types it has.
const INT_TYPES: [&str; 5] = ["i1", "i8", "i16", "i32", "i64"];
const COUNT: usize = table::ALL.len() + INT_TYPES.len();

static WORDS: ([&str; COUNT], [Kind; COUNT]) = {
    let (mut texts, mut kinds, mut index) = ([""; COUNT], [Kind::IntType; COUNT], 0);
    while index < COUNT {
        if index >= table::ALL.len() {
            texts[index] = INT_TYPES[index - table::ALL.len()];
        } else if table::CLASSES[index] & Class::KEYWORD.0 != 0 {
            (texts[index], kinds[index]) = (table::TEXTS[index], table::ALL[index]);
        }
        index += 1;
    }
    (texts, kinds)
};

/// The kind of a keyword, or of one of the usual integer types.
#[inline(always)]
pub(crate) fn known_word(word: Spelling<'_>) -> Option<Kind> {
    static INDEX: NameIndex<COUNT, 8192> = NameIndex::new(&WORDS.0);
    INDEX.position(word).map(|position| WORDS.1[position])
}

/// The same with one load, for most of those that fit in seven bytes, and for such labels of fields with their colon.
#[inline(always)]
pub(crate) fn known_short_word(bytes: u64) -> Option<Kind> {
    let slot = Short::slot(bytes);
    (SHORT.words[slot] == bytes).then(|| SHORT.kinds[slot])
}

struct Short {
    words: [u64; Short::SLOTS],
    kinds: [Kind; Short::SLOTS],
}

static SHORT: Short = {
    let mut short = Short { words: [u64::MAX; Short::SLOTS], kinds: [Kind::Word; Short::SLOTS] };
    // Of two in one slot the later stays, so the commonest come last.
    let mut index = table::ALL.len();
    while index > 0 {
        index -= 1;
        short.add(WORDS.0[index], "", WORDS.1[index]);
    }
    while index < FIELD_NAMES.len() {
        short.add(FIELD_NAMES[index], ":", Kind::LabelName);
        index += 1;
    }
    let mut types = INT_TYPES.as_slice();
    while let [ty, later @ ..] = types {
        short.add(ty, "", Kind::IntType);
        types = later;
    }
    short
};

impl Short {
    const SLOTS: usize = 2048;

    #[inline(always)]
    const fn slot(bytes: u64) -> usize {
        // Any odd factor is right. This one was picked for putting few words in the same slot.
        (bytes.wrapping_mul(0x901D_ED35_F4B4_FEA9) >> (64 - Short::SLOTS.ilog2())) as usize
    }

    const fn add(&mut self, word: &str, suffix: &str, kind: Kind) {
        if !word.is_empty() && word.len() + suffix.len() < 8 {
            let mut bytes = [0; 8];
            let (head, rest) = bytes.split_at_mut(word.len());
            head.copy_from_slice(word.as_bytes());
            rest.split_at_mut(suffix.len()).0.copy_from_slice(suffix.as_bytes());
            let bytes = u64::from_le_bytes(bytes);
            (self.words[Short::slot(bytes)], self.kinds[Short::slot(bytes)]) = (bytes, kind);
        }
    }
}
