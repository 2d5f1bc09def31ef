//! Types. Most are encoded in their id, and the rest are interned, so equal types have equal ids.

mod display;
mod shape;
mod steps;
mod target;

use irls_syntax::{Kind, MAX_DEPTH};
pub(crate) use shape::{NamedStruct, shape_structs};
pub use shape::{Shape, Size};
pub use steps::Step;
pub use target::TargetTraits;

use crate::{Context, Symbol};

/// A type. [`Context::ty`] tells what is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(u32);

const PAYLOAD_BITS: u32 = 28;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tag {
    Simple,
    Float,
    Int,
    Byte,
    Ptr,
    Named,
    Array,
    Vector,
    Struct,
    Function,
    Target,
}

/// A type that is one keyword: the keyword, and the size in bits.
const SIMPLE: [(Kind, u32); 7] = [
    (Kind::Unknown, 0),
    (Kind::Void, 0),
    (Kind::Label, 0),
    (Kind::Metadata, 0),
    (Kind::Token, 0),
    (Kind::X86Amx, 8192),
    (Kind::X86Mmx, 64),
];
const FLOATS: [(Kind, u32); 7] = [
    (Kind::Half, 16),
    (Kind::BFloat, 16),
    (Kind::Float, 32),
    (Kind::Double, 64),
    (Kind::X86Fp80, 80),
    (Kind::Fp128, 128),
    (Kind::PpcFp128, 128),
];

impl Ty {
    /// The type of something broken. It has been reported, so every rule lets it pass.
    pub const UNKNOWN: Ty = Ty::new(Tag::Simple, 0);
    pub const VOID: Ty = Ty::new(Tag::Simple, 1);
    pub const LABEL: Ty = Ty::new(Tag::Simple, 2);
    pub const METADATA: Ty = Ty::new(Tag::Simple, 3);
    pub const TOKEN: Ty = Ty::new(Tag::Simple, 4);
    pub const X86_AMX: Ty = Ty::new(Tag::Simple, 5);
    pub const X86_MMX: Ty = Ty::new(Tag::Simple, 6);
    pub const HALF: Ty = Ty::new(Tag::Float, 0);
    pub const BFLOAT: Ty = Ty::new(Tag::Float, 1);
    pub const FLOAT: Ty = Ty::new(Tag::Float, 2);
    pub const DOUBLE: Ty = Ty::new(Tag::Float, 3);
    pub const X86_FP80: Ty = Ty::new(Tag::Float, 4);
    pub const FP128: Ty = Ty::new(Tag::Float, 5);
    pub const PPC_FP128: Ty = Ty::new(Tag::Float, 6);
    pub const I1: Ty = Ty::int(1);
    pub const I8: Ty = Ty::int(8);
    pub const I32: Ty = Ty::int(32);
    pub const I64: Ty = Ty::int(64);
    pub const PTR: Ty = Ty::ptr(0);
    /// The widest integer type.
    pub const MAX_BITS: u32 = 1 << 23;

    const fn new(tag: Tag, payload: u32) -> Ty {
        Ty((tag as u32) << PAYLOAD_BITS | payload & ((1 << PAYLOAD_BITS) - 1))
    }

    pub const fn int(bits: u32) -> Ty {
        Ty::new(Tag::Int, bits)
    }

    pub const fn byte(bits: u32) -> Ty {
        Ty::new(Tag::Byte, bits)
    }

    pub const fn ptr(address_space: u32) -> Ty {
        Ty::new(Tag::Ptr, address_space)
    }

    pub const fn named(name: Symbol) -> Ty {
        Ty::new(Tag::Named, name.0)
    }

    #[inline]
    pub(crate) fn of_keyword(keyword: Kind) -> Ty {
        if keyword == Kind::Ptr {
            return Ty::PTR;
        }
        let find = |tag, table: &[(Kind, u32)]| {
            table.iter().position(|row| row.0 == keyword).map(|at| Ty::new(tag, at as u32))
        };
        find(Tag::Simple, &SIMPLE).or_else(|| find(Tag::Float, &FLOATS)).unwrap_or(Ty::UNKNOWN)
    }

    #[inline]
    fn payload(self, tag: Tag) -> Option<u32> {
        (self.0 >> PAYLOAD_BITS == tag as u32).then_some(self.0 & ((1 << PAYLOAD_BITS) - 1))
    }

    fn keyword_row(self) -> Option<(Kind, u32)> {
        self.payload(Tag::Simple)
            .map(|at| SIMPLE[at as usize])
            .or_else(|| self.payload(Tag::Float).map(|at| FLOATS[at as usize]))
    }

    #[inline]
    pub fn is_unknown(self) -> bool {
        self == Ty::UNKNOWN
    }

    /// Whether the two are surely different: both are known, and they are not the same.
    #[inline]
    pub fn differs(self, other: Ty) -> bool {
        self != other && !self.is_unknown() && !other.is_unknown()
    }

    #[inline]
    pub fn int_bits(self) -> Option<u32> {
        self.payload(Tag::Int)
    }

    #[inline]
    pub fn address_space(self) -> Option<u32> {
        self.payload(Tag::Ptr)
    }

    /// The name of a named struct.
    #[inline]
    pub fn name(self) -> Option<Symbol> {
        self.payload(Tag::Named).map(Symbol)
    }

    /// The width of a scalar whose size needs no data layout; 0 for a pointer and for any other type.
    pub fn bits(self) -> u32 {
        self.int_bits().or(self.payload(Tag::Byte)).or_else(|| self.keyword_row().map(|row| row.1)).unwrap_or(0)
    }

    /// The usual spelling of this type's zero.
    pub fn zero(self) -> &'static str {
        match self {
            Ty::I1 => "false",
            Ty::TOKEN => "none",
            _ if self.is_int() => "0",
            _ if self.is_ptr() => "null",
            _ if self.is_float() && self.bits() <= 64 => "0.0",
            _ => "zeroinitializer",
        }
    }

    /// An array, or a struct that is literal or named.
    pub fn is_aggregate(self) -> bool {
        self.is_array() || self.is_struct()
    }

    /// A literal or a named struct.
    pub fn is_struct(self) -> bool {
        self.payload(Tag::Struct).is_some() || self.name().is_some()
    }
}

macro_rules! tag_tests {
    ($($test:ident $tag:ident)*) => {
        impl Ty {
            $(#[inline] pub fn $test(self) -> bool { self.payload(Tag::$tag).is_some() })*
        }
    };
}

tag_tests!(is_int Int is_byte Byte is_float Float is_ptr Ptr is_array Array is_vector Vector is_function Function is_target Target);

/// A type that is made of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type<'a> {
    /// Not made of others: the methods of [`Ty`] tell all about it. A named struct is one, since only a module knows its fields.
    Plain(Ty),
    Array {
        len: u64,
        element: Ty,
    },
    Vector {
        lanes: Lanes,
        element: Ty,
    },
    Struct {
        packed: bool,
        fields: &'a [Ty],
    },
    Function(FunctionType<'a>),
    Target {
        name: Symbol,
        types: &'a [Ty],
        numbers: &'a [u32],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType<'a> {
    pub ret: Ty,
    pub params: &'a [Ty],
    pub variadic: bool,
}

/// The length of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub count: u32,
    /// Whether the count is multiplied by `vscale`.
    pub scalable: bool,
}

/// The stored form of a [`Type`]: the type with its slices left empty, and what belongs in them.
pub(crate) struct Compound {
    head: Type<'static>,
    list: Box<[Ty]>,
    numbers: Box<[u32]>,
    depth: u32,
}

impl Compound {
    #[inline]
    fn view(&self) -> Type<'_> {
        match self.head {
            Type::Struct { packed, .. } => Type::Struct { packed, fields: &self.list },
            Type::Function(function) => Type::Function(FunctionType { params: &self.list, ..function }),
            Type::Target { name, .. } => Type::Target { name, types: &self.list, numbers: &self.numbers },
            head => head,
        }
    }
}

impl<'a> Type<'a> {
    /// The types that this one is directly made of.
    pub fn parts(self) -> impl Iterator<Item = Ty> + use<'a> {
        let (first, list) = match self {
            Type::Plain(_) => (None, &[][..]),
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(element), &[][..]),
            Type::Struct { fields: list, .. } | Type::Target { types: list, .. } => (None, list),
            Type::Function(function) => (Some(function.ret), function.params),
        };
        first.into_iter().chain(list.iter().copied())
    }
}

impl Context {
    /// The id of a type. One with an unknown part is unknown, and so is one that aliases have nested past all reason.
    pub fn intern(&self, ty: Type<'_>) -> Ty {
        let (tag, head, list, numbers): (_, _, &[Ty], &[u32]) = match ty {
            Type::Plain(ty) => return ty,
            Type::Array { len, element } => (Tag::Array, Type::Array { len, element }, &[], &[]),
            Type::Vector { lanes, element } => (Tag::Vector, Type::Vector { lanes, element }, &[], &[]),
            Type::Struct { packed, fields } => (Tag::Struct, Type::Struct { packed, fields: &[] }, fields, &[]),
            Type::Function(FunctionType { ret, params, variadic }) => {
                (Tag::Function, Type::Function(FunctionType { ret, params: &[], variadic }), params, &[])
            }
            Type::Target { name, types, numbers } => {
                (Tag::Target, Type::Target { name, types: &[], numbers: &[] }, types, numbers)
            }
        };
        let make = || {
            let depth = 1 + ty.parts().filter_map(|part| self.compound(part)).map(|part| part.depth).max().unwrap_or(0);
            let known = depth <= 2 * MAX_DEPTH && !ty.parts().any(Ty::is_unknown);
            known.then(|| Compound { head, list: list.into(), numbers: numbers.into(), depth })
        };
        self.compounds.intern(ty, |known| known.view() == ty, make).map_or(Ty::UNKNOWN, |id| Ty::new(tag, id))
    }

    #[inline]
    fn compound(&self, ty: Ty) -> Option<&Compound> {
        (ty.0 >> PAYLOAD_BITS >= Tag::Array as u32).then(|| self.compounds.get(ty.0 & ((1 << PAYLOAD_BITS) - 1)))
    }

    #[inline]
    pub fn ty(&self, ty: Ty) -> Type<'_> {
        self.compound(ty).map_or(Type::Plain(ty), Compound::view)
    }

    #[inline]
    pub fn function_type(&self, ty: Ty) -> Option<FunctionType<'_>> {
        if let Type::Function(function) = self.ty(ty) { Some(function) } else { None }
    }

    /// The length of a vector; `None` for any other type.
    #[inline]
    pub fn lanes(&self, ty: Ty) -> Option<Lanes> {
        if let Type::Vector { lanes, .. } = self.ty(ty) { Some(lanes) } else { None }
    }

    /// The element type of a vector, or else the type itself.
    #[inline]
    pub fn scalar(&self, ty: Ty) -> Ty {
        if let Type::Vector { element, .. } = self.ty(ty) { element } else { ty }
    }

    /// A vector of `element`, or `element` itself if there are no lanes.
    #[inline]
    pub fn with_lanes(&self, lanes: Option<Lanes>, element: Ty) -> Ty {
        lanes.map_or(element, |lanes| self.intern(Type::Vector { lanes, element }))
    }

    /// `ty`, with each named type in it replaced by what `replace` makes of it.
    pub(crate) fn substitute(&self, ty: Ty, replace: &impl Fn(Ty) -> Ty) -> Ty {
        let parts: Vec<Ty> = self.ty(ty).parts().map(|part| self.substitute(part, replace)).collect();
        self.intern(match self.ty(ty) {
            Type::Plain(_) => Type::Plain(replace(ty)),
            Type::Array { len, .. } => Type::Array { len, element: parts[0] },
            Type::Vector { lanes, .. } => Type::Vector { lanes, element: parts[0] },
            Type::Struct { packed, .. } => Type::Struct { packed, fields: &parts },
            Type::Function(function) => Type::Function(FunctionType { ret: parts[0], params: &parts[1..], ..function }),
            Type::Target { name, numbers, .. } => Type::Target { name, types: &parts, numbers },
        })
    }
}
