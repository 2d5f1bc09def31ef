//! From the spelling of a word to its kind.

use super::{Class, Kind, table};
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
    static INDEX: NameIndex<COUNT, 4096> = NameIndex::new(&WORDS.0);
    INDEX.position(word).map(|position| WORDS.1[position])
}
