//! The kinds of metadata node, and the fields of each.
//!
//! Rules that tie one field to another, such as `checksum` needing `checksumkind`, are the checker's.
//! Releases up to 22 were measured with `llvm-as`. `since 23` rows follow LLVM's development branch after 22.

use super::Family::*;
use super::FieldType::*;
use super::{Field, FieldSpec, FieldType};
use crate::name_index::{NameIndex, Spelling};
use crate::release::Releases;

const U3: FieldType = Unsigned { max: 7 };
const U8: FieldType = Unsigned { max: u8::MAX as u64 };
const U16: FieldType = Unsigned { max: u16::MAX as u64 };
const U32: FieldType = Unsigned { max: u32::MAX as u64 };
const U64: FieldType = Unsigned { max: u64::MAX };
const I32: FieldType = Signed { min: i32::MIN as i64, max: i32::MAX as i64 };
const I64: FieldType = Signed { min: i64::MIN, max: i64::MAX };
const STRING: FieldType = String { may_be_empty: true };
const NON_EMPTY: FieldType = String { may_be_empty: false };
const NODE: FieldType = Metadata { nullable: true };
const NON_NULL: FieldType = Metadata { nullable: false };
const BOUND: FieldType = SignedOrMetadata { min: i64::MIN, max: i64::MAX, nullable: true };
const COUNT: FieldType = SignedOrMetadata { min: -1, max: i64::MAX, nullable: false };

macro_rules! nodes {
    (@required) => { false };
    (@required required) => { true };
    ($($kind:ident $name:literal $(since $first:literal)? {
        $($field:ident $($required:ident)?: $ty:expr $(=> since $field_first:literal)?,)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum NodeKind {
            $($kind,)*
            /// `!{...}`.
            Tuple,
            /// A name that LLVM does not know.
            Unknown,
        }

        impl NodeKind {
            /// Every kind that has a name, in the order of their discriminants.
            pub const ALL: &[NodeKind] = &[$(NodeKind::$kind,)*];
        }

        const NAMES: &[&str] = &[$($name,)*];

        static SCHEMAS: [Schema; NodeKind::Unknown as usize + 1] = [
            $(Schema::new(releases!($($first)?), &[$(FieldSpec {
                field: Field::$field,
                ty: $ty,
                required: nodes!(@required $($required)?),
                releases: releases!($($field_first)?),
            },)*]),)*
            Schema::new(Releases::ALL, &[]),
            Schema::new(Releases::ALL, &[]),
        ];
    };
}

nodes! {
    Location "DILocation" {
        Line: U32, Column: U16, Scope required: NON_NULL, InlinedAt: NODE, IsImplicitCode: Bool,
        AtomGroup: U64 => since 21, AtomRank: U8 => since 21,
    }
    AssignId "DIAssignID" since 16 {}
    Expression "DIExpression" {}
    ArgList "DIArgList" {}
    File "DIFile" {
        Filename required: STRING, Directory required: STRING, ChecksumKind: Named(ChecksumKind), Checksum: STRING,
        Source: STRING,
    }
    CompileUnit "DICompileUnit" {
        File required: NON_NULL, Language: Named(Language), SourceLanguageName: Named(LanguageName) => since 22,
        SourceLanguageVersion: U32 => since 22, Producer: STRING, IsOptimized: Bool, Flags: STRING, RuntimeVersion: U32,
        SplitDebugFilename: STRING, EmissionKind: Named(EmissionKind), Enums: NODE, RetainedTypes: NODE, Globals: NODE,
        Imports: NODE, Macros: NODE, DwoId: U64, SplitDebugInlining: Bool, DebugInfoForProfiling: Bool,
        NameTableKind: Named(NameTableKind), RangesBaseAddress: Bool, Sysroot: STRING, Sdk: STRING,
        Dialect: Named(Dialect) => since 23,
    }
    Subprogram "DISubprogram" {
        Scope: NODE, Name: STRING, LinkageName: STRING, File: NODE, Line: U32, Type: NODE, IsLocal: Bool,
        IsDefinition: Bool, ScopeLine: U32, ContainingType: NODE, Virtuality: Named(Virtuality), VirtualIndex: U32,
        ThisAdjustment: I32, Flags: Flags(Flag), SpFlags: Flags(SubprogramFlag), IsOptimized: Bool, Unit: NODE,
        TemplateParams: NODE, Declaration: NODE, RetainedNodes: NODE, ThrownTypes: NODE, Annotations: NODE,
        TargetFuncName: STRING => since 15, KeyInstructions: Bool => since 21,
    }
    LexicalBlock "DILexicalBlock" {
        Scope required: NON_NULL, File: NODE, Line: U32, Column: U16,
    }
    LexicalBlockFile "DILexicalBlockFile" {
        Scope required: NON_NULL, File: NODE, Discriminator required: U32,
    }
    Namespace "DINamespace" {
        Scope required: NODE, Name: STRING, ExportSymbols: Bool,
    }
    Module "DIModule" {
        Scope required: NODE, Name required: STRING, ConfigMacros: STRING, IncludePath: STRING, Apinotes: STRING,
        File: NODE, Line: U32, IsDecl: Bool,
    }
    CommonBlock "DICommonBlock" {
        Scope required: NODE, Declaration: NODE, Name: STRING, File: NODE, Line: U32,
    }
    ImportedEntity "DIImportedEntity" {
        Tag required: Named(Tag), Scope required: NODE, Entity: NODE, File: NODE, Line: U32, Name: STRING,
        Elements: NODE,
    }
    LocalVariable "DILocalVariable" {
        Scope required: NON_NULL, Name: STRING, Arg: U16, File: NODE, Line: U32, Type: NODE, Flags: Flags(Flag),
        Align: U32, Annotations: NODE,
    }
    GlobalVariable "DIGlobalVariable" {
        Name: NON_EMPTY, Scope: NODE, LinkageName: STRING, File: NODE, Line: U32, Type: NODE, IsLocal: Bool,
        IsDefinition: Bool, TemplateParams: NODE, Declaration: NODE, Align: U32, Annotations: NODE,
    }
    GlobalVariableExpression "DIGlobalVariableExpression" {
        Var required: NODE, Expr required: NODE,
    }
    Label "DILabel" {
        Scope required: NON_NULL, Name required: STRING, File required: NODE, Line required: U32,
        Column: U16 => since 21, IsArtificial: Bool => since 21, CoroSuspendIdx: U64 => since 21,
    }
    BasicType "DIBasicType" {
        Tag: Named(Tag), Name: STRING, Size: UnsignedOrMetadata, Align: U32, DataSize: U32 => since 22,
        Encoding: Named(Encoding), NumExtraInhabitants: U32 => since 20, Flags: Flags(Flag), File: NODE => since 23,
        Line: U32 => since 23, Scope: NODE => since 23,
    }
    FixedPointType "DIFixedPointType" since 21 {
        Tag: Named(Tag), Name: STRING, Size: UnsignedOrMetadata, Align: U32, Encoding: Named(Encoding),
        Flags: Flags(Flag), Kind: Named(FixedPointKind), Factor: I64, Numerator: Integer, Denominator: Integer,
        File: NODE => since 23, Line: U32 => since 23, Scope: NODE => since 23,
    }
    StringType "DIStringType" {
        Tag: Named(Tag), Name: STRING, StringLength: NODE, StringLengthExpression: NODE, StringLocationExpression: NODE,
        Size: UnsignedOrMetadata, Align: U32, Encoding: Named(Encoding), CharType: NODE => since 23,
    }
    SubrangeType "DISubrangeType" since 21 {
        Name: STRING, File: NODE, Line: U32, Scope: NODE, BaseType: NODE, Size: UnsignedOrMetadata, Align: U32,
        Flags: Flags(Flag), LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND, Bias: BOUND,
    }
    DerivedType "DIDerivedType" {
        Tag required: Named(Tag), Name: STRING, File: NODE, Line: U32, Scope: NODE, BaseType required: NODE,
        Size: UnsignedOrMetadata, Align: U32, Offset: UnsignedOrMetadata, Flags: Flags(Flag), ExtraData: NODE,
        DwarfAddressSpace: U32, Annotations: NODE, PtrAuthKey: U3 => since 19,
        PtrAuthIsAddressDiscriminated: Bool => since 19, PtrAuthExtraDiscriminator: U16 => since 19,
        PtrAuthIsaPointer: Bool => since 19, PtrAuthAuthenticatesNullValues: Bool => since 19,
    }
    CompositeType "DICompositeType" {
        Tag required: Named(Tag), Name: STRING, File: NODE, Line: U32, Scope: NODE, BaseType: NODE,
        Size: UnsignedOrMetadata, Align: U32, Offset: UnsignedOrMetadata, Flags: Flags(Flag), Elements: NODE,
        RuntimeLang: Named(Language), EnumKind: Named(EnumKind) => since 21, VtableHolder: NODE, TemplateParams: NODE,
        Identifier: STRING, Discriminator: NODE, DataLocation: NODE, Associated: NODE, Allocated: NODE, Rank: BOUND,
        Annotations: NODE, NumExtraInhabitants: U32 => since 20, Specification: NODE => since 20,
        BitStride: NODE => since 21,
    }
    SubroutineType "DISubroutineType" {
        Flags: Flags(Flag), Cc: Named(CallingConvention), Types required: NODE,
    }
    Subrange "DISubrange" {
        Count: COUNT, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    GenericSubrange "DIGenericSubrange" {
        Count: BOUND, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    Enumerator "DIEnumerator" {
        Name required: STRING, Value required: Integer, IsUnsigned: Bool,
    }
    TemplateTypeParameter "DITemplateTypeParameter" {
        Name: STRING, Type required: NODE, Defaulted: Bool,
    }
    TemplateValueParameter "DITemplateValueParameter" {
        Tag: Named(Tag), Name: STRING, Type: NODE, Defaulted: Bool, Value required: NODE,
    }
    ObjCProperty "DIObjCProperty" {
        Name: STRING, File: NODE, Line: U32, Setter: STRING, Getter: STRING, Attributes: U32, Type: NODE,
    }
    Property "DIProperty" since 23 {
        Name: STRING, File: NODE, Line: U32, Type: NODE, BackingStorage: NODE,
    }
    Macro "DIMacro" {
        Type required: Named(Macinfo), Line: U32, Name required: STRING, Value: STRING,
    }
    MacroFile "DIMacroFile" {
        Type: Named(Macinfo), Line: U32, File required: NODE, Nodes: NODE,
    }
    Generic "GenericDINode" {
        Tag required: Named(Tag), Header: STRING, Operands: MetadataList,
    }
}

struct Schema {
    releases: Releases,
    fields: &'static [FieldSpec],
    /// Where each field is in `fields`; out of bounds for those that are not.
    positions: [u8; Field::COUNT],
    required: u128,
}

impl Schema {
    const fn new(releases: Releases, fields: &'static [FieldSpec]) -> Schema {
        let mut schema = Schema { releases, fields, positions: [u8::MAX; Field::COUNT], required: 0 };
        let mut position = 0;
        while position < fields.len() {
            let spec = &fields[position];
            schema.positions[spec.field as usize] = position as u8;
            if spec.required {
                schema.required |= spec.field.bit();
            }
            position += 1;
        }
        schema
    }
}

impl NodeKind {
    /// The kind with this name, which has no `!`.
    #[inline]
    pub fn from_name<'a>(name: impl Into<Spelling<'a>>) -> NodeKind {
        static INDEX: NameIndex<{ NAMES.len() }, 256> = NameIndex::new(NAMES);
        INDEX.position(name.into()).map_or(NodeKind::Unknown, |position| NodeKind::ALL[position])
    }

    /// The name without its `!`; empty for `Tuple` and `Unknown`.
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn releases(self) -> Releases {
        SCHEMAS[self as usize].releases
    }

    /// The labelled fields. A field's `releases` count only within those of the node.
    #[inline]
    pub fn fields(self) -> &'static [FieldSpec] {
        SCHEMAS[self as usize].fields
    }

    #[inline]
    pub fn field(self, field: Field) -> Option<&'static FieldSpec> {
        let schema = &SCHEMAS[self as usize];
        schema.fields.get(usize::from(schema.positions[field as usize]))
    }

    /// The [`Field::bit`] of each required field.
    #[inline]
    pub fn required_mask(self) -> u128 {
        SCHEMAS[self as usize].required
    }
}
