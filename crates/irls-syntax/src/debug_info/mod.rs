//! The vocabulary of specialised metadata: node kinds, their fields, and the named constants that fields take.

/// The releases of a table row: all of them, or those from its `since N` on.
macro_rules! releases {
    () => {
        $crate::release::Releases::ALL
    };
    ($first:literal) => {
        $crate::release::Releases::since($first)
    };
}

/// Declares each row as a `u32` constant, and each group as the table of a [`Family`].
macro_rules! constants {
    ($($table:ident { $($name:ident = $value:expr $(=> since $first:literal)?,)* })*) => {$(
        $(pub const $name: u32 = $value;)*
        pub(super) const $table: &[super::constants::Row] = &[$(
            super::constants::Row { name: stringify!($name), value: $name, releases: releases!($($first)?) },
        )*];
    )*};
}

mod constants;
pub mod dwarf;
mod field;
pub mod flags;
pub mod kinds;
mod node;
#[cfg(test)]
mod tests;

pub use constants::{Constant, Family, constant, renamed};
pub(crate) use field::NAMES as FIELD_NAMES;
pub use field::{Field, FieldSpec, FieldType};
pub use node::NodeKind;
