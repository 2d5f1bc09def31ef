//! Named constants, such as `DW_TAG_member` and `DIFlagPublic`, by name and by value.

use super::{dwarf, flags, kinds};
use crate::name_index::{NameIndex, Spelling};
use crate::release::Releases;

pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) value: u32,
    pub(super) releases: Releases,
}

macro_rules! families {
    ($($family:ident: $rows:path, $max:expr, $description:literal;)*) => {
        /// A set of constants that may stand in the same places.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Family {
            $($family,)*
        }

        impl Family {
            pub const ALL: &[Family] = &[$(Family::$family,)*];

            /// The largest plain integer that may stand for a constant, or `None` if only names are read.
            pub const fn max_integer(self) -> Option<u64> {
                match self {
                    $(Family::$family => $max,)*
                }
            }

            /// What to call one constant of the family in a message.
            pub const fn description(self) -> &'static str {
                match self {
                    $(Family::$family => $description,)*
                }
            }

            const fn rows(self) -> &'static [Row] {
                match self {
                    $(Family::$family => $rows,)*
                }
            }
        }
    };
}

families! {
    Tag: dwarf::TAGS, Some(0xffff), "DWARF tag";
    Encoding: dwarf::ENCODINGS, Some(0xff), "DWARF type encoding";
    Language: dwarf::LANGUAGES, Some(0xffff), "DWARF language";
    LanguageName: dwarf::LANGUAGE_NAMES, Some(0xffff_ffff), "DWARF language name";
    Dialect: dwarf::DIALECTS, Some(2), "language dialect";
    CallingConvention: dwarf::CALLING_CONVENTIONS, Some(0xff), "DWARF calling convention";
    Op: dwarf::OPS, Some(u64::MAX), "DWARF operation";
    Virtuality: dwarf::VIRTUALITIES, Some(2), "DWARF virtuality";
    Macinfo: dwarf::MACINFO_TYPES, Some(0xff), "DWARF macro record type";
    EnumKind: dwarf::ENUM_KINDS, Some(1), "DWARF enum kind";
    Flag: flags::FLAGS, Some(0xffff_ffff), "debug-info flag";
    SubprogramFlag: flags::SUBPROGRAM_FLAGS, Some(0xffff_ffff), "subprogram flag";
    ChecksumKind: kinds::CHECKSUM_KINDS, None, "checksum kind";
    EmissionKind: kinds::EMISSION_KINDS, Some(3), "emission kind";
    NameTableKind: kinds::NAME_TABLE_KINDS, Some(3), "name-table kind";
    FixedPointKind: kinds::FIXED_POINT_KINDS, Some(2), "fixed-point kind";
}

impl Family {
    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        self.rows().iter().map(|row| row.name)
    }

    pub fn name_of(self, value: u32) -> Option<&'static str> {
        self.row(value).map(|row| row.name)
    }

    fn row(self, value: u32) -> Option<&'static Row> {
        let rows = self.rows();
        rows.binary_search_by_key(&value, |row| row.value).ok().map(|position| &rows[position])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub family: Family,
    pub value: u32,
}

impl Constant {
    pub fn name(self) -> Option<&'static str> {
        self.family.name_of(self.value)
    }

    /// The releases that know this constant by name.
    pub fn releases(self) -> Releases {
        self.family.row(self.value).map_or(Releases::ALL, |row| row.releases)
    }
}

/// The constant that `text` names.
#[inline]
pub fn constant<'a>(text: impl Into<Spelling<'a>>) -> Option<Constant> {
    let text = text.into();
    static INDEX: NameIndex<COUNT, 4096> = NameIndex::new(&FLATTENED.0);
    INDEX
        .position(text)
        .map(|position| FLATTENED.1[position])
        .or_else(|| Some(renamed(str::from_utf8(text.bytes).ok()?)?.0))
}

/// If `text` is a name that LLVM has since changed, its constant and the releases that read that name.
#[inline]
pub fn renamed(text: &str) -> Option<(Constant, Releases)> {
    let kernel = Constant { family: Family::CallingConvention, value: dwarf::DW_CC_LLVM_DeviceKernel };
    (text == "DW_CC_LLVM_OpenCLKernel").then_some((kernel, Releases::until(20)))
}

const COUNT: usize = {
    let (mut count, mut family) = (0, 0);
    while family < Family::ALL.len() {
        count += Family::ALL[family].rows().len();
        family += 1;
    }
    count
};

/// The rows of all families, end to end.
static FLATTENED: ([&str; COUNT], [Constant; COUNT]) = {
    let mut names = [""; COUNT];
    let mut constants = [Constant { family: Family::Tag, value: 0 }; COUNT];
    let mut position = 0;
    let mut families = Family::ALL;
    while let [family, later_families @ ..] = families {
        let mut rows = family.rows();
        while let [row, later_rows @ ..] = rows {
            assert!(later_rows.is_empty() || row.value < later_rows[0].value, "rows are sorted by value");
            names[position] = row.name;
            constants[position] = Constant { family: *family, value: row.value };
            position += 1;
            rows = later_rows;
        }
        families = later_families;
    }
    (names, constants)
};
