//! What calling an intrinsic may do.

use std::fmt;

/// A fact about an intrinsic. All but the last are the function attributes of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Convergent,
    NoUnwind,
    WillReturn,
    /// A call does something that its [`Memory`] does not describe.
    SideEffects,
}

impl Property {
    /// The word in the table, which for an attribute is its keyword.
    pub(super) fn name(self) -> &'static str {
        match self {
            Property::Convergent => "convergent",
            Property::NoUnwind => "nounwind",
            Property::WillReturn => "willreturn",
            Property::SideEffects => "sideeffects",
        }
    }
}

/// The memory that a call may touch, as in a `memory(...)` attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// What its pointer arguments point to.
    pub arguments: Access,
    /// State that the module cannot address.
    pub inaccessible: Access,
    pub other: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    None,
    Read,
    Write,
    ReadWrite,
}

impl Memory {
    pub fn may_read(self) -> bool {
        self.accesses().any(|access| matches!(access, Access::Read | Access::ReadWrite))
    }

    pub fn may_write(self) -> bool {
        self.accesses().any(|access| matches!(access, Access::Write | Access::ReadWrite))
    }

    fn accesses(self) -> impl Iterator<Item = Access> {
        [self.arguments, self.inaccessible, self.other].into_iter()
    }

    pub(super) fn parse(word: &str) -> Option<Memory> {
        let mut operands = word.strip_prefix("memory:")?.split(':');
        let mut access = || match operands.next()? {
            "-" => Some(Access::None),
            "r" => Some(Access::Read),
            "w" => Some(Access::Write),
            "rw" => Some(Access::ReadWrite),
            _ => None,
        };
        Some(Memory { arguments: access()?, inaccessible: access()?, other: access()? })
    }
}

/// Prints the attribute, such as `memory(argmem: read)`.
impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (place, access) in [("argmem", self.arguments), ("inaccessiblemem", self.inaccessible)] {
            if access != self.other {
                parts.push(format!("{place}: {access}"));
            }
        }
        if parts.is_empty() || self.other != Access::None {
            parts.insert(0, self.other.to_string());
        }
        write!(f, "memory({})", parts.join(", "))
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Access::None => "none",
            Access::Read => "read",
            Access::Write => "write",
            Access::ReadWrite => "readwrite",
        })
    }
}
