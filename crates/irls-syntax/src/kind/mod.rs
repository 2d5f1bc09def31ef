//! The kinds of tokens and nodes, and what can be asked of one.

use std::{fmt, ops};

use crate::Releases;

/// A set of grammatical roles. A keyword can have several: `sub` is an opcode, an atomic operation and a float class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u64);

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        impl Class { $($(#[$doc])* pub const $name: Class = Class(1 << Bit::$name as u32);)* }
    };
}

classes! {
    /// A whole type.
    TYPE
    /// A whole value, without its type.
    VALUE
    /// A whole piece of metadata.
    METADATA
    /// A top-level entity may start with it.
    ENTITY_START
    KEYWORD OPCODE TERMINATOR INT_BINARY FLOAT_BINARY CAST
    /// A debug record, such as `#dbg_value`.
    RECORD
    FAST_MATH FLAG TAIL ORDERING ICMP FCMP RMW
    LINKAGE PREEMPTION VISIBILITY DLL_STORAGE UNNAMED_ADDR TLS_MODEL SANITIZER SELECTION CALLING_CONVENTION
    FN_ATTR PARAM_ATTR RET_ATTR
    /// An attribute that takes a type.
    TYPED_ATTR
    MEMORY_LOCATION CAPTURE FP_CLASS
}

impl Class {
    /// An attribute of any place.
    pub const ATTRIBUTE: Class = Class(Class::FN_ATTR.0 | Class::PARAM_ATTR.0 | Class::RET_ATTR.0);
}

impl ops::BitOr for Class {
    type Output = Class;

    #[inline]
    fn bitor(self, other: Class) -> Class {
        Class(self.0 | other.0)
    }
}

macro_rules! releases {
    () => {
        Releases::ALL
    };
    ($limit:ident $release:literal) => {
        Releases::$limit($release)
    };
}

macro_rules! kinds {
    (
        tokens { $($token:ident $about:literal [$($t_class:ident)*] $($t_limit:ident $t_release:literal)?,)* }
        opcodes { $($op:ident $op_text:literal [$($o_class:ident)*] $($o_limit:ident $o_release:literal)?,)* }
        keywords { $($word:ident $text:literal [$($w_class:ident)*] $($w_limit:ident $w_release:literal)?,)* }
        conventions { $($cc:ident $cc_text:literal = $number:literal $($c_limit:ident $c_release:literal)?,)* }
        nodes { $($(#[$doc:meta])* $node:ident [$($n_class:ident)*],)* }
    ) => {
        use super::Class;
        use crate::Releases;

        /// What a token or a node is. Every keyword has a kind of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Kind { $($token,)* $($op,)* $($word,)* $($cc,)* $($(#[$doc])* $node,)* }

        /// What an instruction, a debug record or a constant expression does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($op,)*
            /// The opcode is missing or misspelt.
            Unknown,
        }

        pub(super) const ALL: &[Kind] = &[$(Kind::$token,)* $(Kind::$op,)* $(Kind::$word,)* $(Kind::$cc,)* $(Kind::$node,)*];
        pub(super) const TEXTS: [&str; ALL.len()] = [$($about,)* $($op_text,)* $($text,)* $($cc_text,)* $(stringify!($node),)*];
        pub(super) const CLASSES: [u64; ALL.len()] = [
            $(0 $(| Class::$t_class.0)*,)*
            $(Class::KEYWORD.0 | Class::OPCODE.0 $(| Class::$o_class.0)*,)*
            $(Class::KEYWORD.0 $(| Class::$w_class.0)*,)*
            $({ let _ = $number; Class::KEYWORD.0 | Class::CALLING_CONVENTION.0 },)*
            $(0 $(| Class::$n_class.0)*,)*
        ];
        pub(super) const RELEASES: [Releases; ALL.len()] = [
            $(releases!($($t_limit $t_release)?),)*
            $(releases!($($o_limit $o_release)?),)*
            $(releases!($($w_limit $w_release)?),)*
            $(releases!($($c_limit $c_release)?),)*
            $({ let _ = Kind::$node; Releases::ALL },)*
        ];

        pub(super) const OPCODE_CLASSES: [u64; Opcode::Unknown as usize + 1] = [$(CLASSES[Kind::$op as usize],)* 0];

        impl Kind {
            #[inline]
            pub fn opcode(self) -> Option<Opcode> {
                match self { $(Kind::$op => Some(Opcode::$op),)* _ => None }
            }

            /// The number that `cc N` gives to the calling convention of this name.
            pub fn convention_number(self) -> Option<u32> {
                match self { $(Kind::$cc => Some($number),)* _ => None }
            }
        }

        impl Opcode {
            #[inline]
            pub fn keyword(self) -> Kind {
                match self { $(Opcode::$op => Kind::$op,)* Opcode::Unknown => Kind::Word }
            }
        }
    };
}

mod lookup;
mod table;

pub(crate) use lookup::{keyword, known_short_word};
pub use table::{Kind, Opcode};

static TEXTS: [&str; Kind::ALL.len()] = table::TEXTS;
static CLASSES: [u64; Kind::ALL.len()] = table::CLASSES;
static OPCODE_CLASSES: [u64; table::OPCODE_CLASSES.len()] = table::OPCODE_CLASSES;
static RELEASES: [Releases; Kind::ALL.len()] = table::RELEASES;

impl Kind {
    pub const ALL: &[Kind] = table::ALL;

    /// Whether this kind has any role in `class`.
    #[inline]
    pub const fn is(self, class: Class) -> bool {
        CLASSES[self as usize] & class.0 != 0
    }

    /// A keyword's spelling, or a description of another token.
    pub fn text(self) -> &'static str {
        TEXTS[self as usize]
    }

    #[inline]
    pub const fn releases(self) -> Releases {
        RELEASES[self as usize]
    }

    #[inline]
    pub fn is_trivia(self) -> bool {
        self <= Kind::BlockComment
    }

    #[inline]
    pub fn is_node(self) -> bool {
        self >= Kind::Root
    }

    /// The keyword that is spelt `text`.
    pub fn keyword(text: &str) -> Option<Kind> {
        keyword(text.into())
    }

    /// The keywords with a role in `class`.
    pub fn keywords(class: Class) -> impl Iterator<Item = Kind> {
        Kind::ALL.iter().copied().filter(move |kind| kind.is(Class::KEYWORD) && kind.is(class))
    }
}

/// A keyword in backquotes, or a description of another token.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is(Class::KEYWORD) { write!(f, "`{}`", self.text()) } else { f.write_str(self.text()) }
    }
}

impl Opcode {
    #[inline]
    pub fn is(self, class: Class) -> bool {
        OPCODE_CLASSES[self as usize] & class.0 != 0
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        self.is(Class::TERMINATOR)
    }

    /// `call`, `invoke` or `callbr`.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Call | Opcode::Invoke | Opcode::CallBr)
    }

    /// An instruction that opens an exception-handling block.
    #[inline]
    pub fn is_pad(self) -> bool {
        matches!(self, Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch)
    }

    /// Whether the result depends on the operands alone, and computing it can neither trap nor be noticed.
    pub fn is_speculatable(self) -> bool {
        use Opcode::*;
        match self {
            UDiv | SDiv | URem | SRem => false,
            FNeg | ICmp | FCmp | Select | Freeze | GetElementPtr => true,
            ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue => true,
            _ => self.is(Class::INT_BINARY | Class::FLOAT_BINARY | Class::CAST),
        }
    }

    /// Whether the grammar lets `flag` follow this opcode.
    pub fn takes_flag(self, flag: Kind) -> bool {
        use Opcode::*;
        match flag {
            Kind::Nuw => matches!(self, Add | Sub | Mul | Shl | Trunc | GetElementPtr),
            Kind::Nsw => matches!(self, Add | Sub | Mul | Shl | Trunc),
            Kind::Nusw | Kind::InBounds => self == GetElementPtr,
            Kind::Exact => matches!(self, UDiv | SDiv | LShr | AShr),
            Kind::Disjoint => self == Or,
            Kind::NNeg => matches!(self, ZExt | UiToFp),
            Kind::SameSign => self == ICmp,
            _ => {
                flag.is(Class::FAST_MATH)
                    && (self.is(Class::FLOAT_BINARY)
                        || matches!(self, FNeg | FCmp | Phi | Select | Call | FpTrunc | FpExt | UiToFp | SiToFp))
            }
        }
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.keyword().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_keyword_is_found_by_its_spelling_alone() {
        for kind in Kind::keywords(Class::KEYWORD) {
            assert_eq!(Kind::keyword(kind.text()), Some(kind));
            assert_eq!(Kind::keyword(&format!("{}q", kind.text())), None);
        }
    }
}
