//! Lowering attributes, and the parameter lists that carry them.

use irls_syntax::{Class, Cursor, Kind, Name, Span, Token};

use super::{Lowerer, child, lists::Begun, values::Typed};
use crate::{Attr, AttrArg, FaultKind, FunctionType, List, Param, Part, Signature, Symbol, Ty, Type};

impl Lowerer<'_> {
    /// Pushes a bare keyword, a group's number or an `Attribute` node. `owner` gives its name to a bare `comdat`.
    #[inline(always)]
    pub(super) fn push_attr(&mut self, node: impl Cursor, owner: Option<Symbol>) {
        let (span, mut parts) = (node.span(), node.children());
        match node.kind() {
            Kind::Attribute
                if parts.next().is_some_and(|first| first.kind() == Kind::Align)
                    && let Some(bytes) = parts.next()
                    && let Some(bytes) = bytes.number() =>
            {
                self.pool.attrs.push(Attr { kind: Kind::Align, span, arg: AttrArg::Int(bytes.into()) })
            }
            Kind::Attribute | Kind::GroupId => self.push_attr_with_arguments(node, owner),
            kind => self.pool.attrs.push(Attr { kind, span, arg: AttrArg::None }),
        }
    }

    #[inline(never)]
    fn push_attr_with_arguments(&mut self, node: impl Cursor, owner: Option<Symbol>) {
        let mut parts = node.children();
        let kind = parts.next().map_or(node.kind(), Cursor::kind);
        let arg = match kind {
            Kind::GroupId => AttrArg::Group(self.number(node)),
            Kind::Align | Kind::AlignStack | Kind::PrefAlign | Kind::Dereferenceable | Kind::DereferenceableOrNull => {
                self.int_arg(parts)
            }
            Kind::DeadOnReturn | Kind::Cc | Kind::RiscvVlsCc => self.int_arg(parts),
            Kind::AddrSpace => AttrArg::Int(self.address_space(node).into()),
            Kind::Personality | Kind::Prefix | Kind::Prologue => AttrArg::Operand(self.sole_operand(node)),
            Kind::Comdat => match (child(node, Kind::ComdatName), owner) {
                (Some(name), _) => AttrArg::Comdat(self.symbol(name), name.span()),
                (None, Some(owner)) if matches!(self.context.name(owner), Name::Text(_)) => {
                    AttrArg::Comdat(owner, node.span())
                }
                _ => {
                    self.fault(node.span(), FaultKind::UnnamedComdat);
                    AttrArg::None
                }
            },
            _ if kind == Kind::Range || kind.is(Class::TYPED_ATTR) => {
                let ty = parts.find(|part| part.kind().is(Class::TYPE)).map_or(Ty::UNKNOWN, |ty| self.ty(ty));
                if kind == Kind::Range { AttrArg::Range(ty, self.words(parts)) } else { AttrArg::Type(ty) }
            }
            Kind::String => AttrArg::Words(self.words(node.children())),
            _ => AttrArg::Words(self.words(parts)),
        };
        self.pool.attrs.push(Attr { kind, span: node.span(), arg });
    }

    #[inline]
    fn int_arg<C: Cursor>(&self, mut parts: impl Iterator<Item = C>) -> AttrArg {
        parts.find(|part| part.kind() == Kind::IntLiteral).map_or(AttrArg::None, |int| AttrArg::Int(self.unsigned(int)))
    }

    fn words<C: Cursor>(&mut self, parts: impl Iterator<Item = C>) -> List<Token> {
        let start = self.pool.words.len();
        let words = parts.filter(|part| {
            part.kind().is(Class::KEYWORD) || matches!(part.kind(), Kind::IntLiteral | Kind::String | Kind::Word)
        });
        self.pool.words.extend(words.map(|word| Token { kind: word.kind(), span: word.span() }));
        List::new(start, self.pool.words.len())
    }

    pub(super) fn attr_list<C: Cursor>(&mut self, nodes: impl Iterator<Item = C>) -> List<Attr> {
        let base = self.begin_attrs();
        nodes.for_each(|node| self.push_attr(node, None));
        self.finish_attrs(base)
    }

    #[inline(always)]
    pub(super) fn begin_attrs(&mut self) -> Begun {
        self.attrs.begin(&mut self.pool.attrs)
    }

    #[inline(always)]
    pub(super) fn finish_attrs(&mut self, list: Begun) -> List<Attr> {
        self.attrs.end(list, &mut self.pool.attrs)
    }

    /// Lowers a function's parameters, or a call's arguments, whose values it pushes as operands.
    ///
    /// `ret` is what stands before the name or the callee, which for a call may be the whole function type.
    pub(super) fn signature(
        &mut self,
        ret: Typed,
        ret_attrs: List<Attr>,
        list: impl Cursor,
        is_call: bool,
    ) -> Signature {
        let (start, types, mut ellipsis) = (self.pool.params.len(), self.types.len(), false);
        for node in list.children() {
            ellipsis |= node.kind() == Kind::Ellipsis;
            if node.kind() == Kind::Param {
                let param = self.param(node, is_call);
                self.types.push(param.ty);
                self.pool.params.push(param);
            }
        }
        let (ty, result) = match self.context.function_type(ret.ty) {
            Some(explicit) if is_call => (ret.ty, explicit.ret),
            _ => {
                let result = self.checked(ret.ty, ret.span, Part::Return);
                let function =
                    FunctionType { ret: result, params: &self.types[types..], variadic: ellipsis && !is_call };
                (self.context.intern(Type::Function(function)), result)
            }
        };
        self.types.truncate(types);
        let params = List::new(start, self.pool.params.len());
        Signature { ty, ret: result, ret_span: ret.span, ret_attrs, params, params_span: list.span(), ellipsis }
    }

    #[inline]
    fn param(&mut self, node: impl Cursor, is_call: bool) -> Param {
        let (base, mut typed, mut name_span) = (self.begin_attrs(), Typed::implied(Ty::UNKNOWN), Span::default());
        for part in node.children() {
            if part.kind().is(Class::TYPE) {
                typed = self.typed(part);
                typed.ty = self.checked(typed.ty, typed.span, Part::Parameter);
            } else if !part.kind().is(Class::VALUE | Class::METADATA) {
                self.push_attr(part, None);
            } else if is_call {
                self.push_operand(typed, part);
            } else {
                name_span = part.span();
            }
        }
        Param { ty: typed.ty, ty_span: typed.span, span: node.span(), attrs: self.finish_attrs(base), name_span }
    }
}
