//! From the spelling of a word to its kind.

use super::{Class, Kind, table};
use crate::debug_info::FIELD_NAMES;
use crate::name_index::{NameIndex, Spelling};
use crate::tree::NO_NUMBER;

/// The spelling of each kind that is a keyword.
static KEYWORDS: [&str; table::ALL.len()] = {
    let (mut texts, mut index) = ([""; table::ALL.len()], 0);
    while index < texts.len() {
        if table::ALL[index].is(Class::KEYWORD) {
            texts[index] = table::TEXTS[index];
        }
        index += 1;
    }
    texts
};

#[inline(always)]
pub(crate) fn keyword(word: Spelling<'_>) -> Option<Kind> {
    static INDEX: NameIndex<{ table::ALL.len() }, 4096> = NameIndex::new(&KEYWORDS);
    INDEX.position(word).map(|position| table::ALL[position])
}

/// With one load, the kind of nearly every keyword and field's label that fits in seven bytes, and of the usual integer types
/// with their widths.
#[inline(always)]
pub(crate) fn known_short_word(bytes: u64) -> Option<(Kind, u32)> {
    let (word, kind, number) = SHORT.0[Short::slot(bytes)];
    (word == bytes).then_some((kind, number))
}

struct Short([(u64, Kind, u32); Short::SLOTS]);

static SHORT: Short = {
    let mut short = Short([(u64::MAX, Kind::Word, NO_NUMBER); Short::SLOTS]);
    // Of two in one slot the later stays, so the commonest come last.
    let mut index = table::ALL.len();
    while index > 0 {
        index -= 1;
        short.add(KEYWORDS[index], "", table::ALL[index], NO_NUMBER);
    }
    while index < FIELD_NAMES.len() {
        short.add(FIELD_NAMES[index], ":", Kind::LabelName, NO_NUMBER);
        index += 1;
    }
    let mut widths = [("1", 1), ("8", 8), ("16", 16), ("32", 32), ("64", 64), ("128", 128)].as_slice();
    while let [(digits, width), later @ ..] = widths {
        short.add("i", digits, Kind::IntType, *width);
        widths = later;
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

    const fn add(&mut self, word: &str, suffix: &str, kind: Kind, number: u32) {
        if !word.is_empty() && word.len() + suffix.len() < 8 {
            let mut bytes = [0; 8];
            let (head, rest) = bytes.split_at_mut(word.len());
            head.copy_from_slice(word.as_bytes());
            rest.split_at_mut(suffix.len()).0.copy_from_slice(suffix.as_bytes());
            let bytes = u64::from_le_bytes(bytes);
            self.0[Short::slot(bytes)] = (bytes, kind, number);
        }
    }
}
