//! What a chunk defines at the top level. For a function, that is its header.

use irls_syntax::{Class, Kind, Name, Span, SyntaxError};

use crate::{Attachment, Attr, AttrArg, Id, In, List, MdNode, Operand, Pool, Signature, Symbol, Ty};

/// Each list is in the order of the text.
#[derive(Debug, Default, PartialEq)]
pub struct Items {
    pub pool: Pool,
    pub globals: Vec<Global>,
    pub types: Vec<TypeDef>,
    pub comdats: Vec<ComdatDef>,
    pub groups: Vec<GroupDef>,
    pub metadata: Vec<MetadataDef>,
    pub named_metadata: Vec<NamedMetadata>,
    pub directives: Vec<Directive>,
    pub use_list_orders: Vec<UseListOrder>,
    /// Each summary entry, whole, unless it has a syntax error.
    pub summaries: Vec<Span>,
    /// Where the first entity starts that is not `target` or `source_filename`, both of which must come before it.
    pub first_entity: Option<u32>,
    /// None for a function: its errors come from parsing all of it.
    pub syntax_errors: Vec<SyntaxError>,
    /// Whether the chunk is a function definition. Its header is then its one global, unless it has no name yet.
    pub has_body: bool,
    /// Whether an address space is given by name, which only the data layout can resolve.
    pub(crate) names_address_space: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Variable,
    Function,
    Alias,
    IFunc,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub kind: GlobalKind,
    pub name: Symbol,
    pub name_span: Span,
    /// All of it, but for a function's body.
    pub span: Span,
    /// It has a syntax error. Then only its name and kind are known, and the names of its parameters are a guess.
    pub broken: bool,
    /// It has a body, an initialiser or a target.
    pub is_definition: bool,
    /// The type of the contents, or of the function.
    pub value_ty: Ty,
    pub ty_span: Span,
    /// The pointer type that its name has as a value.
    pub ptr_ty: Ty,
    /// The number of the calling convention among `attrs`, which every call is compared with.
    pub convention: u32,
    /// Every keyword: linkage, visibility, `constant`, `section`, `comdat`, `personality`, convention, function attributes.
    pub attrs: List<Attr>,
    /// A variable's initialiser, an alias's target or an ifunc's resolver.
    pub initializer: Option<Id<Operand>>,
    pub signature: Option<Signature>,
    pub attachments: List<Attachment>,
}

impl<'a> In<'a, Global> {
    pub fn name(self) -> &'a Name<'static> {
        self.scope.module.context.name(self.item.name)
    }

    /// The name as text; empty if it is a number.
    pub fn name_bytes(self) -> &'a [u8] {
        self.scope.module.context.name_bytes(self.item.name)
    }

    /// The linkage keyword: `external` if there is none.
    pub fn linkage(self) -> Kind {
        self.pool().attr_of(self.attrs, Class::LINKAGE).map_or(Kind::External, |attr| attr.kind)
    }

    /// `private` or `internal`.
    pub fn has_local_linkage(self) -> bool {
        matches!(self.linkage(), Kind::Private | Kind::Internal)
    }

    /// The keyword of this kind, in its own list or in a group that it names.
    pub fn attr(self, kind: Kind) -> Option<In<'a, Attr>> {
        self.scope.fn_attr(self.attrs, kind)
    }

    pub fn has(self, kind: Kind) -> bool {
        self.attr(kind).is_some()
    }

    pub fn initializer(self) -> Option<&'a Operand> {
        self.item.initializer.map(|id| &self.pool()[id])
    }

    pub fn personality(self) -> Option<&'a Operand> {
        if let AttrArg::Operand(id) = self.pool().attr(self.attrs, Kind::Personality)?.arg {
            Some(&self.pool()[id])
        } else {
            None
        }
    }

    /// A function's parameters.
    pub fn params(self) -> &'a [crate::Param] {
        self.item.signature.map_or(&[], |signature| &self.pool()[signature.params])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeDef {
    pub name: Symbol,
    pub name_span: Span,
    pub span: Span,
    /// `None` if it is opaque.
    pub body: Option<Ty>,
    /// The body is not a struct, so the name is only another spelling of it.
    pub is_alias: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComdatDef {
    pub name: Symbol,
    pub name_span: Span,
    pub span: Span,
    /// `None` after a syntax error.
    pub selection: Option<Kind>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupDef {
    pub number: u32,
    pub name_span: Span,
    pub span: Span,
    pub attrs: List<Attr>,
    pub broken: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MetadataDef {
    pub number: u32,
    pub name_span: Span,
    pub node: Id<MdNode>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedMetadata {
    pub name: Symbol,
    pub name_span: Span,
    pub span: Span,
    /// The list, as a tuple.
    pub node: Id<MdNode>,
}

/// `source_filename`, `target triple`, `target datalayout` or `module asm`.
#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    /// `SourceFilename`, `Triple`, `DataLayout` or `Asm`.
    pub kind: Kind,
    pub span: Span,
    /// The last string.
    pub string: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UseListOrder {
    pub span: Span,
    /// For `uselistorder_bb`, the function and the label as a `blockaddress`.
    pub value: Id<Operand>,
    pub is_block: bool,
    pub indices: Vec<u32>,
    /// It stands inside a function's braces.
    pub in_body: bool,
}
