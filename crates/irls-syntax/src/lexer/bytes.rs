//! Classes of bytes, asked of one byte or of sixteen at once.

use wide::{i8x16, u8x16};

/// One bit, and the ranges of bytes that have it.
#[derive(Clone, Copy)]
pub(super) struct ByteClass(u8, &'static [(u8, u8)]);

pub(super) const SPACE: ByteClass = ByteClass(1, &[(b' ', b' '), (b'\t', b'\n'), (b'\r', b'\r'), (0, 0)]);
pub(super) const DIGIT: ByteClass = ByteClass(2, &[(b'0', b'9')]);
pub(super) const HEX: ByteClass = ByteClass(4, &[(b'0', b'9'), (b'a', b'f'), (b'A', b'F')]);
/// May stand in a keyword.
pub(super) const WORD: ByteClass = ByteClass(8, &[(b'0', b'9'), (b'a', b'z'), (b'A', b'Z'), (b'_', b'_')]);
/// May stand in an unquoted name or label.
pub(super) const NAME: ByteClass =
    ByteClass(16, &[(b'0', b'9'), (b'a', b'z'), (b'A', b'Z'), (b'_', b'_'), (b'-', b'.'), (b'$', b'$')]);
/// May stand in a metadata name, which spells other bytes as escapes.
pub(super) const ESCAPED_NAME: ByteClass = ByteClass(
    32,
    &[(b'0', b'9'), (b'a', b'z'), (b'A', b'Z'), (b'_', b'_'), (b'-', b'.'), (b'$', b'$'), (b'\\', b'\\')],
);

static BITS: [u8; 256] = {
    let (mut bits, mut classes) = ([0; 256], [SPACE, DIGIT, HEX, WORD, NAME, ESCAPED_NAME].as_slice());
    while let [ByteClass(bit, ranges), later @ ..] = classes {
        let mut index = 0;
        while index < ranges.len() {
            let (mut byte, last) = ranges[index];
            while byte <= last {
                bits[byte as usize] |= *bit;
                byte += 1;
            }
            index += 1;
        }
        classes = later;
    }
    bits
};

#[inline(always)]
pub(super) fn has(byte: u8, class: ByteClass) -> bool {
    BITS[byte as usize] & class.0 != 0
}

/// How many bytes at the start of `block` are in `class`. Counting them with no branch matters, since lengths are hard to predict.
#[inline(always)]
pub(super) fn run(block: &[u8; 16], class: ByteClass) -> usize {
    let (block, mut inside) = (u8x16::from_array(*block).cast_signed(), i8x16::splat(0));
    for &(first, last) in class.1 {
        // Moving a range to the top of the signed bytes leaves one comparison to make.
        inside |= match last - first {
            0 => block.simd_eq(i8x16::splat(first as i8)),
            more => (block + i8x16::splat(i8::MAX - last as i8)).simd_gt(i8x16::splat(i8::MAX - 1 - more as i8)),
        };
    }
    (!inside.to_bitmask() | 1 << 16).trailing_zeros() as usize
}

#[test]
fn one_byte_and_sixteen_are_classed_alike() {
    for class in [SPACE, DIGIT, HEX, WORD, NAME, ESCAPED_NAME] {
        for byte in 0..=255 {
            assert_eq!(run(&[byte; 16], class), if has(byte, class) { 16 } else { 0 });
        }
    }
}
