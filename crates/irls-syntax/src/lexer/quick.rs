//! A short way to the tokens that nearly all of a compiler's output is made of.
//!
//! It looks at a window of fixed size, so it checks bounds once and calls nothing. Whatever it is not sure of, it leaves to
//! [`Lexer::token`].

use super::{
    Lexer, Token,
    bytes::{DIGIT, ESCAPED_NAME, NAME, WORD, has, run},
    punctuation,
};
use crate::{
    Kind,
    kind::{known_short_word, known_word},
    name_index::Spelling,
};

impl Lexer<'_> {
    /// The same as [`token`](Lexer::token), or `None`, having read nothing.
    #[inline(always)]
    pub fn quick_token(&mut self) -> Option<Token> {
        let at = self.at as u32 as usize;
        let window: &[u8; 24] = self.text.get(at..at + 24)?.try_into().ok()?;
        let gap = match window {
            [b' ', ..] => 1,
            [b',', ..] => return Some(self.take(Kind::Comma, at, 1)),
            [b'\n', b' ', b' ', ..] => 3,
            [b'\n', b'\n', ..] => 2,
            [b'\n', ..] => 1,
            _ => 0,
        };
        let (kind, len) = token_at(window[gap..].first_chunk()?)?;
        Some(self.take(kind, at + gap, len))
    }

    #[inline(always)]
    fn take(&mut self, kind: Kind, start: usize, len: usize) -> Token {
        self.at = start + len;
        Token { kind, span: (start..self.at).into() }
    }
}

#[inline(always)]
fn token_at(text: &[u8; 18]) -> Option<(Kind, usize)> {
    let (first, after_sigil) = (text[0], text[1..].first_chunk()?);
    let (kind, len) = match first {
        b'a'..=b'z' => {
            if let Some((kind, len)) = short_word(text) {
                return Some((kind, len));
            }
            let len = Some(run(text.first_chunk()?, WORD)).filter(|len| *len < 16)?;
            return match text[len] {
                b':' => Some((Kind::LabelName, len + 1)),
                next if has(next, NAME) => None,
                _ => Some((known_word(Spelling::within(text, 0..len))?, len)),
            };
        }
        b'%' if has(text[1], DIGIT) => (Kind::LocalName, digits(after_sigil)?),
        b'%' => (Kind::LocalName, run(after_sigil, NAME)),
        b'@' if !has(text[1], DIGIT) => (Kind::GlobalName, run(after_sigil, NAME)),
        b'!' if has(text[1], DIGIT) => (Kind::MetadataId, digits(after_sigil)?),
        b'!' => (Kind::MetadataName, run(after_sigil, ESCAPED_NAME)),
        b'0'..=b'9' => {
            let len = 1 + digits(after_sigil)?;
            return match text[len] {
                b':' => Some((Kind::LabelName, len + 1)),
                next => (!has(next, NAME)).then_some((Kind::IntLiteral, len)),
            };
        }
        _ => return Some((punctuation(first)?, 1)),
    };
    (1..16).contains(&len).then_some((kind, 1 + len))
}

/// A one in each byte.
const EACH: u64 = u64::MAX / 0xFF;

/// A keyword, an integer type or a field's label of up to seven bytes, and its length. Most words are.
#[inline(always)]
fn short_word(text: &[u8; 18]) -> Option<(Kind, usize)> {
    let bytes = u64::from_le_bytes(*text.first_chunk()?);
    // The high bit of the first byte that is below `0`, such as a blank or a comma, and perhaps of later ones.
    let ends = bytes.wrapping_sub(EACH * b'0' as u64) & (EACH * 0x80);
    let len = std::num::NonZero::new(ends)?.trailing_zeros() as usize / 8;
    let kind = known_short_word(bytes & ((ends ^ (ends - 1)) >> 8))?;
    (!has(text[len], NAME)).then_some((kind, len))
}

/// How many digits `text` starts with, if fewer than eight. One word gives that sooner than a vector does.
#[inline(always)]
fn digits(text: &[u8; 16]) -> Option<usize> {
    let values = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH * b'0' as u64);
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    (others != 0).then(|| others.trailing_zeros() as usize / 8)
}

#[test]
fn it_reads_what_the_long_way_reads() {
    let pieces = "% ! @ # : , ( = . - \\ \" ; é 0 7 12345678 i 32 ptr load getelementptr a_b x \n \r \t \0".split(' ');
    let pieces: Vec<_> = pieces.chain([" ", " ", "\n  "]).collect();
    let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
    let text: String = (0..100_000).map(|_| pieces[rng.usize(..pieces.len())]).collect();
    for (at, _) in text.char_indices() {
        let (mut quick, mut long) = (Lexer::new(&text, at), Lexer::new(&text, at));
        let token = quick.quick_token();
        read += usize::from(token.is_some());
        assert_eq!((token, quick.at), (token.map(|_| long.token()), long.at), "at {at}");
    }
    assert!(read > 10_000);
}
