//! The sizes and alignments of a target's primitive types.

use std::collections::BTreeMap;

/// A type's alignments, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub abi: u64,
    pub preferred: u64,
}

impl Alignment {
    const fn exactly(bytes: u64) -> Alignment {
        Alignment { abi: bytes, preferred: bytes }
    }

    /// The power of two that holds a value of this many bits.
    fn natural(bits: u64) -> Alignment {
        Alignment::exactly(bits.div_ceil(8).next_power_of_two())
    }
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerLayout {
    pub bits: u32,
    /// The width of `getelementptr` arithmetic, which is also that of the address that `ptrtoaddr` gives.
    pub index_bits: u32,
    pub alignment: Alignment,
}

/// A parsed `target datalayout`. The default is that of a module without one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub(super) program_address_space: u32,
    pub(super) alloca_address_space: u32,
    pub(super) globals_address_space: u32,
    pub(super) named_address_spaces: BTreeMap<Box<str>, u32>,
    /// Always has address space 0.
    pub(super) pointers: BTreeMap<u32, PointerLayout>,
    /// By width in bits, like `floats` and `vectors`; never empty.
    pub(super) integers: BTreeMap<u64, Alignment>,
    pub(super) floats: BTreeMap<u64, Alignment>,
    pub(super) vectors: BTreeMap<u64, Alignment>,
    pub(super) vectors_are_element_aligned: bool,
    pub(super) aggregate: Alignment,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        let natural = |bits| (bits, Alignment::natural(bits));
        let pointer = PointerLayout { bits: 64, index_bits: 64, alignment: Alignment::exactly(8) };
        DataLayout {
            program_address_space: 0,
            alloca_address_space: 0,
            globals_address_space: 0,
            // LLVM finds `addrspace("")` as the first address space that has no name.
            named_address_spaces: [("".into(), 0)].into(),
            pointers: [(0, pointer)].into(),
            integers: [natural(8), natural(16), natural(32), (64, Alignment { abi: 4, preferred: 8 })].into(),
            floats: BTreeMap::new(),
            vectors: [64, 128].map(natural).into(),
            vectors_are_element_aligned: false,
            aggregate: Alignment { abi: 1, preferred: 8 },
        }
    }
}

impl DataLayout {
    pub fn program_address_space(&self) -> u32 {
        self.program_address_space
    }

    pub fn alloca_address_space(&self) -> u32 {
        self.alloca_address_space
    }

    pub fn globals_address_space(&self) -> u32 {
        self.globals_address_space
    }

    /// What `addrspace("name")` stands for.
    pub fn named_address_space(&self, name: &str) -> Option<u32> {
        match name {
            "P" => Some(self.program_address_space),
            "A" => Some(self.alloca_address_space),
            "G" => Some(self.globals_address_space),
            _ => self.named_address_spaces.get(name).copied(),
        }
    }

    /// An address space that the layout does not mention is like address space 0.
    pub fn pointer(&self, address_space: u32) -> PointerLayout {
        *self.pointers.get(&address_space).unwrap_or_else(|| &self.pointers[&0])
    }

    /// A width that the layout does not mention is aligned like the next wider one, or else like the widest.
    pub fn integer_alignment(&self, bits: u32) -> Alignment {
        let nearest = self.integers.range(u64::from(bits)..).next().or_else(|| self.integers.last_key_value());
        *nearest.expect("the default integers are never removed").1
    }

    pub fn float_alignment(&self, bits: u32) -> Alignment {
        let bits = u64::from(bits);
        self.floats.get(&bits).copied().unwrap_or_else(|| Alignment::natural(bits))
    }

    /// For a vector of `bits` in all (at least, if it is scalable) whose elements are aligned to `element`.
    pub fn vector_alignment(&self, bits: u64, element: Alignment) -> Alignment {
        let fallback = if self.vectors_are_element_aligned { element } else { Alignment::natural(bits) };
        self.vectors.get(&bits).copied().unwrap_or(fallback)
    }

    /// The least alignment of a struct. Its ABI alignment does not apply to packed ones.
    pub fn aggregate_alignment(&self) -> Alignment {
        self.aggregate
    }
}
