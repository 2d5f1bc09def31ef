//! The labelled fields of specialised nodes, and what each accepts.

use super::Family;
use crate::name_index::{NameIndex, Spelling};
use crate::release::Releases;

macro_rules! fields {
    ($($field:ident $name:literal,)*) => {
        /// A field's label. The same label may have different types in different nodes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Field {
            $($field,)*
            /// An element with no label, as in a tuple or a `!DIExpression`.
            Positional,
            /// A label that no node has.
            Unknown,
        }

        impl Field {
            /// Every field that has a label, in the order of their discriminants.
            pub const ALL: &[Field] = &[$(Field::$field,)*];
        }

        pub(crate) const NAMES: &[&str] = &[$($name,)*];
    };
}

fields! {
    Align "align", Allocated "allocated", Annotations "annotations", Apinotes "apinotes", Arg "arg",
    Associated "associated", AtomGroup "atomGroup", AtomRank "atomRank", Attributes "attributes",
    BackingStorage "backing_storage", BaseType "baseType", Bias "bias", BitStride "bitStride", Cc "cc",
    CharType "charType", Checksum "checksum", ChecksumKind "checksumkind", Column "column", ConfigMacros "configMacros",
    ContainingType "containingType", CoroSuspendIdx "coroSuspendIdx", Count "count", DataLocation "dataLocation",
    DataSize "dataSize", DebugInfoForProfiling "debugInfoForProfiling", Declaration "declaration",
    Defaulted "defaulted", Denominator "denominator", Dialect "dialect", Directory "directory",
    Discriminator "discriminator", DwarfAddressSpace "dwarfAddressSpace", DwoId "dwoId", Elements "elements",
    EmissionKind "emissionKind", Encoding "encoding", Entity "entity", EnumKind "enumKind", Enums "enums",
    ExportSymbols "exportSymbols", Expr "expr", ExtraData "extraData", Factor "factor", File "file",
    Filename "filename", Flags "flags", Getter "getter", Globals "globals", Header "header", Identifier "identifier",
    Imports "imports", IncludePath "includePath", InlinedAt "inlinedAt", IsArtificial "isArtificial", IsDecl "isDecl",
    IsDefinition "isDefinition", IsImplicitCode "isImplicitCode", IsLocal "isLocal", IsOptimized "isOptimized",
    IsUnsigned "isUnsigned", KeyInstructions "keyInstructions", Kind "kind", Language "language", Line "line",
    LinkageName "linkageName", LowerBound "lowerBound", Macros "macros", Name "name", NameTableKind "nameTableKind",
    Nodes "nodes", Numerator "numerator", NumExtraInhabitants "num_extra_inhabitants", Offset "offset",
    Operands "operands", Producer "producer", PtrAuthAuthenticatesNullValues "ptrAuthAuthenticatesNullValues",
    PtrAuthExtraDiscriminator "ptrAuthExtraDiscriminator",
    PtrAuthIsAddressDiscriminated "ptrAuthIsAddressDiscriminated", PtrAuthIsaPointer "ptrAuthIsaPointer",
    PtrAuthKey "ptrAuthKey", RangesBaseAddress "rangesBaseAddress", Rank "rank", RetainedNodes "retainedNodes",
    RetainedTypes "retainedTypes", RuntimeLang "runtimeLang", RuntimeVersion "runtimeVersion", Scope "scope",
    ScopeLine "scopeLine", Sdk "sdk", Setter "setter", Size "size", Source "source",
    SourceLanguageName "sourceLanguageName", SourceLanguageVersion "sourceLanguageVersion",
    Specification "specification", SpFlags "spFlags", SplitDebugFilename "splitDebugFilename",
    SplitDebugInlining "splitDebugInlining", Stride "stride", StringLength "stringLength",
    StringLengthExpression "stringLengthExpression", StringLocationExpression "stringLocationExpression",
    Sysroot "sysroot", Tag "tag", TargetFuncName "targetFuncName", TemplateParams "templateParams",
    ThisAdjustment "thisAdjustment", ThrownTypes "thrownTypes", Type "type", Types "types", Unit "unit",
    UpperBound "upperBound", Value "value", Var "var", VirtualIndex "virtualIndex", Virtuality "virtuality",
    VtableHolder "vtableHolder",
}

impl Field {
    /// The number of variants.
    pub(super) const COUNT: usize = Field::Unknown as usize + 1;

    /// The field with this label, which has no colon.
    #[inline]
    pub fn from_name<'a>(name: impl Into<Spelling<'a>>) -> Field {
        static INDEX: NameIndex<{ NAMES.len() }, 1024> = NameIndex::new(NAMES);
        INDEX.position(name.into()).map_or(Field::Unknown, |position| Field::ALL[position])
    }

    /// The label without its colon; empty for `Positional` and `Unknown`.
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize).copied().unwrap_or_default()
    }

    /// This field's place in a set of fields.
    #[inline]
    pub const fn bit(self) -> u128 {
        const { assert!(Field::COUNT <= u128::BITS as usize) };
        1 << self as u8
    }
}

/// One field of one kind of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldSpec {
    pub field: Field,
    pub ty: FieldType,
    pub required: bool,
    pub releases: Releases,
}

/// What may follow a label. "Unsigned" is a matter of spelling: `-0` and `s0x1` are signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldType {
    Unsigned {
        max: u64,
    },
    Signed {
        min: i64,
        max: i64,
    },
    /// An integer of any size and sign.
    Integer,
    Bool,
    /// A plain string, with no `!`.
    String {
        may_be_empty: bool,
    },
    /// Any metadata: a node, a reference, `!"text"` or a typed constant.
    Metadata {
        nullable: bool,
    },
    SignedOrMetadata {
        min: i64,
        max: i64,
        nullable: bool,
    },
    /// Any `u64`; from LLVM 21 on, also metadata or `null`.
    UnsignedOrMetadata,
    /// `{...}`, with no `!`, of metadata and `null`s.
    MetadataList,
    /// One constant of the family, or an unsigned integer up to [`Family::max_integer`].
    Named(Family),
    /// Like `Named`, but any number of them joined by `|`.
    Flags(Family),
}
