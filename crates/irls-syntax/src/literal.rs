//! The meaning of names, strings and numbers as they are spelt.

use std::{borrow::Cow, fmt::Write};

use crate::lexer::is_name_byte;

/// The value of an `IntLiteral`, unless it needs more than 128 bits.
#[inline]
pub fn integer(text: &str) -> Option<i128> {
    let bytes = text.as_bytes();
    match bytes {
        [b'0'..=b'9', ..] if bytes.len() < 19 => {
            Some(bytes.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit & 0xF)).into())
        }
        [b'u', ..] => i128::from_str_radix(text.get(3..)?, 16).ok(),
        // The highest bit that is set is the sign.
        [b's', ..] => {
            let bits = i128::from_str_radix(text.get(3..)?, 16).ok()?;
            let spare = bits.leading_zeros() % 128;
            Some(bits << spare >> spare)
        }
        _ => text.parse().ok(),
    }
}

/// The number in a token such as `%7`, `!7`, `#7`, `7:` or `i7`, or `u32::MAX` if it is that or more.
pub fn number(token: &str) -> u32 {
    let digits = token.bytes().filter(u8::is_ascii_digit);
    digits.fold(0u64, |value, digit| (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into())) as u32
}

/// How many digits `text` starts with, and their value, if there are one to seven.
#[inline(always)]
pub fn leading_number(text: &[u8]) -> Option<(usize, u32)> {
    let mut value = 0;
    for (len, byte) in text.first_chunk::<8>()?.iter().enumerate() {
        match u32::from(*byte).wrapping_sub(b'0'.into()) {
            digit @ 0..=9 => value = value * 10 + digit,
            _ => return (len > 0).then_some((len, value)),
        }
    }
    None
}

/// LLVM keeps the low 32 bits of a name's number, and reads one of more than 64 bits as 0.
#[cold]
fn wrapped(digits: &[u8]) -> u32 {
    digits.iter().try_fold(0u64, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into())).unwrap_or(0)
        as u32
}

/// The bytes that a token with a quoted part, such as `"a"`, `c"a"` or `!"a"`, stands for.
pub fn string(token: &str) -> Cow<'_, [u8]> {
    unescape(between_quotes(token))
}

/// The quoted part of a token, as spelt.
pub fn between_quotes(token: &str) -> &str {
    // The quotes are at most a sigil or a colon from the ends, which is too near for a search to pay.
    let inside = token.bytes().position(|byte| byte == b'"').map_or("", |open| &token[open + 1..]);
    inside.bytes().rposition(|byte| byte == b'"').map_or(inside, |close| &inside[..close])
}

/// Decodes `\\` and `\` with two hex digits. Any other backslash stands for itself.
pub fn unescape(text: &str) -> Cow<'_, [u8]> {
    let mut rest = text.as_bytes();
    if memchr::memchr(b'\\', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, len) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(high) << 4 | hex(low), 3)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
    Cow::Owned(bytes)
}

/// Spells `bytes` for use between quotes, as LLVM prints them.
pub fn escape(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(bytes.len()), |mut text, &byte| {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
        text
    })
}

/// A name with its sigil, colon, quotes and escapes taken off. `%"7"` is text and `%7` a number: LLVM keeps them apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl<'a> Name<'a> {
    /// Reads a token that has a sigil, or a label with its colon.
    #[inline]
    pub fn of(token: &'a str) -> Name<'a> {
        let bytes = token.as_bytes();
        let bare = bytes.strip_suffix(b":").unwrap_or(bytes.get(1..).unwrap_or_default());
        match bare {
            [b'"', ..] => Name::Text(string(token)),
            [b'0'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => Name::Number(match number(token) {
                u32::MAX => wrapped(bare),
                number => number,
            }),
            _ => Name::Text(Cow::Borrowed(bare)),
        }
    }

    pub fn into_owned(self) -> Name<'static> {
        match self {
            Name::Number(number) => Name::Number(number),
            Name::Text(text) => Name::Text(Cow::Owned(text.into_owned())),
        }
    }

    /// The name alone, for people and for JSON: no quotes and no escapes.
    pub fn plain(&self) -> String {
        match self {
            Name::Number(number) => number.to_string(),
            Name::Text(text) => String::from_utf8_lossy(text).into_owned(),
        }
    }
}

/// The name as IR spells it after a sigil, in quotes if it needs them.
impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text)
                if text.first().is_some_and(|first| !first.is_ascii_digit())
                    && text.iter().all(|&b| is_name_byte(b)) =>
            {
                f.write_str(&String::from_utf8_lossy(text))
            }
            Name::Text(text) => match str::from_utf8(text) {
                Ok(text) if !text.contains(|c: char| c == '"' || c == '\\' || c.is_control()) => {
                    write!(f, "\"{text}\"")
                }
                _ => write!(f, "\"{}\"", escape(text)),
            },
        }
    }
}

/// A piece of the user's text for a message: in backquotes, on one line, and cut short if it is long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::from("`");
    for (count, c) in text.chars().enumerate() {
        if count == LONGEST || c == '\n' || c == '\r' {
            shown.push('…');
            break;
        }
        let invisible =
            c.is_control() || (c.is_whitespace() && c != ' ') || matches!(c, '\u{200B}'..='\u{206F}' | '\u{FEFF}');
        if invisible && !matches!(c, '\u{2010}'..='\u{2027}') {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    shown + "`"
}

/// `count` and its noun for a message, as in "1 entry" and "2 entries".
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, one: &str, many: &str) -> String {
    format!("{count} {}", if count == N::from(1) { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        let values = ["7", "-7", "u0xFF", "s0xFF", "s0x05", "s0x0", "18446744073709551616"].map(integer);
        assert_eq!(values, [7, -7, 255, -1, -3, 0, 1 << 64].map(Some));
    }

    #[test]
    fn spellings_of_one_name_are_equal() {
        assert_eq!(Name::of("%a.b"), Name::of("\"\\61.b\":"));
        assert_eq!(Name::of("%7"), Name::of("7:"));
        assert_ne!(Name::of("%7"), Name::of("%\"7\""));
        assert_eq!(Name::of("@\"7 \\22\"").to_string(), "\"7 \\22\"");
    }
}
