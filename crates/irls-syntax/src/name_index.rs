//! A hash table of names, filled at compile time so that it costs nothing at start-up.

use std::ops::Range;

/// A name to look up.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub(crate) bytes: &'a [u8],
    /// The first 15 bytes, which for most names is all of them, and then the length.
    head: u128,
}

impl<'a> Spelling<'a> {
    /// A part of `text`. What follows that part lets one load read the head.
    #[inline(always)]
    pub fn within(text: &'a [u8], part: Range<usize>) -> Spelling<'a> {
        static MASKS: [u128; 16] = {
            let (mut masks, mut len) = ([0; 16], 0);
            while len < 16 {
                masks[len] = (1 << (8 * len)) - 1;
                len += 1;
            }
            masks
        };
        let (rest, bytes) = (&text[part.start..], &text[part]);
        match rest.first_chunk() {
            Some(&head) => Spelling::with_head(bytes, u128::from_le_bytes(head) & MASKS[bytes.len().min(15)]),
            None => Spelling::of(bytes),
        }
    }

    const fn of(bytes: &'a [u8]) -> Spelling<'a> {
        let (mut head, len) = ([0; 16], if bytes.len() < 15 { bytes.len() } else { 15 });
        head.split_at_mut(len).0.copy_from_slice(bytes.split_at(len).0);
        Spelling::with_head(bytes, u128::from_le_bytes(head))
    }

    #[inline(always)]
    const fn with_head(bytes: &'a [u8], head: u128) -> Spelling<'a> {
        Spelling { bytes, head: head | (bytes.len() as u128) << 120 }
    }

    #[inline(always)]
    const fn slot(self, slots: usize) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.head as u64).wrapping_add((self.head >> 64) as u64);
        (mixed.wrapping_mul(GOLDEN_RATIO) >> (64 - slots.ilog2())) as usize
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Spelling<'a> {
    fn from(name: &'a T) -> Spelling<'a> {
        Spelling::of(name.as_ref().as_bytes())
    }
}

/// Maps a name to its position in a list of `N`, by open addressing. Empty names are left out.
pub(crate) struct NameIndex<const N: usize, const SLOTS: usize> {
    heads: [u128; N],
    slots: [u16; SLOTS],
    names: &'static [&'static str; N],
}

/// Beyond the end of every list.
const EMPTY: u16 = u16::MAX;

impl<const N: usize, const SLOTS: usize> NameIndex<N, SLOTS> {
    pub const fn new(names: &'static [&'static str]) -> Self {
        assert!(SLOTS.is_power_of_two() && names.len() == N && N * 4 <= SLOTS, "a sparse table keeps probes short");
        let (mut heads, mut slots, mut position) = ([0; N], [EMPTY; SLOTS], 0);
        while position < N {
            let name = Spelling::of(names[position].as_bytes());
            let mut slot = name.slot(SLOTS);
            while slots[slot] != EMPTY {
                slot = (slot + 1) % SLOTS;
            }
            if !name.bytes.is_empty() {
                (heads[position], slots[slot]) = (name.head, position as u16);
            }
            position += 1;
        }
        NameIndex { heads, slots, names: names.first_chunk().unwrap() }
    }

    #[inline(always)]
    pub fn position(&self, name: Spelling<'_>) -> Option<usize> {
        let mut slot = name.slot(SLOTS);
        loop {
            let position = usize::from(self.slots[slot]);
            if *self.heads.get(position)? == name.head
                && (name.bytes.len() < 16 || self.names[position].as_bytes() == name.bytes)
            {
                return Some(position);
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}
