//! The tokens that start with a digit or a sign.

use super::{
    Lexer,
    bytes::{DIGIT, HEX, WORD, has},
};
use crate::Kind;

impl Lexer<'_> {
    /// The kind and the end of the token at `start`, which is known not to be a label.
    pub(super) fn number(&self, start: usize) -> (Kind, usize) {
        let sign = self.byte(start);
        let digits = start + usize::from(!has(sign, DIGIT));
        let rest = &self.text[digits..];
        if rest.starts_with(b"0x") {
            let hex = digits + 2 + usize::from(b"KLMHR".contains(&self.byte(digits + 2)));
            let end = self.skip(hex, HEX);
            return match self.byte(end) {
                b'.' | b'p' | b'P' if end > hex => {
                    let fraction = self.skip(end + usize::from(self.byte(end) == b'.'), HEX);
                    (Kind::ExactFloatLiteral, self.exponent(fraction, b'p'))
                }
                _ if end > hex && digits == start => (Kind::FloatLiteral, end),
                _ => (Kind::Word, self.skip(end, WORD)),
            };
        }
        let end = self.skip(digits, DIGIT);
        if end == digits {
            let word = self.skip(digits, WORD);
            let payload = self.skip(word + 1, WORD);
            return match &self.text[digits..word] {
                b"inf" | b"qnan" => (Kind::ExactFloatLiteral, word),
                b"nan" | b"snan" if self.byte(word) == b'(' && self.byte(payload) == b')' => {
                    (Kind::ExactFloatLiteral, payload + 1)
                }
                _ => (Kind::Unknown, digits),
            };
        }
        match self.byte(end) {
            b'.' => (Kind::FloatLiteral, self.exponent(self.skip(end + 1, DIGIT), b'e')),
            _ if sign == b'+' => (Kind::Word, end),
            _ => (Kind::IntLiteral, end),
        }
    }

    /// The end of the exponent at `at`, if there is one.
    fn exponent(&self, at: usize, letter: u8) -> usize {
        let digits = at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-'));
        if self.byte(at).to_ascii_lowercase() == letter && has(self.byte(digits), DIGIT) {
            self.skip(digits, DIGIT)
        } else {
            at
        }
    }
}
