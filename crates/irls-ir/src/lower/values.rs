//! Lowering operands and constants.

use irls_syntax::{Class, Cursor, Kind, Span, literal};

use super::{Lowerer, lists::Begun};
use crate::{BlockId, Composite, FaultKind, Id, List, Md, Operand, Ty, Value};

/// A type as it is written, or with an empty span as it is implied.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub ty: Ty,
    pub span: Span,
}

impl Typed {
    pub fn implied(ty: Ty) -> Typed {
        Typed { ty, span: Span::default() }
    }
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn typed(&mut self, node: impl Cursor) -> Typed {
        Typed { ty: self.ty(node), span: node.span() }
    }

    /// Lowers a value or a piece of metadata, and adds it to the list under construction.
    #[inline(always)]
    pub(super) fn push_operand(&mut self, typed: Typed, node: impl Cursor) {
        let (ty, span, ty_span) = (typed.ty, node.span(), typed.span);
        // Each arm pushes for itself, so that the operand is built where it will stay.
        match node.kind() {
            Kind::LocalName if self.locals_allowed => {
                let local = match node.number() {
                    Some(number) => self.locals.numbered(number),
                    None => self.local_named(span),
                };
                local.with_value(
                    #[inline(always)]
                    |value| self.pool.operands.push(Operand { value, ty, span, ty_span, own_ty: local.ty }),
                );
            }
            Kind::IntLiteral if let Some(int) = node.number() => {
                self.pool.operands.push(Operand::new(Value::Int(int.into()), ty, span, ty_span));
            }
            Kind::MetadataId => {
                let value = Value::Metadata(Md::Ref(self.number(node)));
                self.pool.operands.push(Operand::new(value, ty, span, ty_span));
            }
            _ => self.push_other_operand(typed, node),
        }
    }

    #[inline(never)]
    fn push_other_operand(&mut self, typed: Typed, node: impl Cursor) {
        let operand = self.operand(typed, node);
        self.pool.operands.push(operand);
    }

    /// Lowers one that is in no list.
    #[inline(always)]
    pub(super) fn operand(&mut self, typed: Typed, node: impl Cursor) -> Operand {
        Operand::new(self.value(typed.ty, node), typed.ty, node.span(), typed.span)
    }

    fn value(&mut self, ty: Ty, node: impl Cursor) -> Value {
        match node.kind() {
            Kind::LocalName if self.locals_allowed => self.local_named(node.span()).value(),
            Kind::IntLiteral => literal::integer(self.text_of(node))
                .and_then(|int| int.try_into().ok())
                .map_or(Value::WideInt, Value::Int),
            Kind::GlobalName => Value::Global(self.symbol(node)),
            Kind::FloatLiteral | Kind::ExactFloatLiteral => Value::Float,
            Kind::True => Value::Bool(true),
            Kind::False => Value::Bool(false),
            Kind::Null => Value::Null,
            Kind::None => Value::None,
            Kind::Undef => Value::Undef,
            Kind::Poison => Value::Poison,
            Kind::ZeroInitializer => Value::Zero,
            Kind::StringConst => Value::String,
            Kind::LocalName => {
                self.fault(node.span(), FaultKind::LocalInConstant);
                Value::Unknown
            }
            Kind::ConstExpr => self.expr(node),
            Kind::InlineAsm => {
                let parts = node.children().skip(1).filter(|part| part.kind() != Kind::Comma);
                Value::Asm(self.attr_list(parts))
            }
            kind if kind.is(Class::METADATA) => Value::Metadata(self.metadata(node)),
            _ => self.composite(ty, node),
        }
    }

    #[inline(never)]
    fn expr(&mut self, node: impl Cursor) -> Value {
        let mut expr = Self::empty_inst(node, BlockId::ENTRY);
        self.constant(|this| this.inst(node, &mut expr));
        self.pool.exprs.push(expr);
        Value::Expr(Id::new(self.pool.exprs.len() - 1))
    }

    fn composite(&mut self, ty: Ty, node: impl Cursor) -> Value {
        let composite = match (node.kind(), node.children().next().map(Cursor::kind)) {
            (Kind::ArrayConst, _) => Composite::Array,
            (Kind::VectorConst, _) => Composite::Vector,
            (_, Some(Kind::LBrace)) => Composite::Struct,
            (_, Some(Kind::LAngle)) => Composite::PackedStruct,
            (_, Some(Kind::Splat)) => Composite::Splat,
            (_, Some(Kind::PtrAuth)) => Composite::PtrAuth,
            (_, Some(Kind::DsoLocalEquivalent)) => Composite::DsoLocalEquivalent,
            (_, Some(Kind::NoCfi)) => Composite::NoCfi,
            _ => return self.block_address(ty, node),
        };
        let base = self.begin_operands();
        self.constant(|this| this.push_operands(Typed::implied(ty), node));
        Value::Composite(composite, self.finish_operands(base))
    }

    /// The function and the label among a node's children.
    pub(super) fn block_address(&mut self, ty: Ty, node: impl Cursor) -> Value {
        let base = self.begin_operands();
        for part in node.children() {
            let (value, ty) = match part.kind() {
                Kind::GlobalName => (Value::Global(self.symbol(part)), ty),
                Kind::LocalName => (Value::Label(self.symbol(part)), Ty::LABEL),
                _ => continue,
            };
            self.pool.operands.push(Operand::new(value, ty, part.span(), Span::default()));
        }
        Value::Composite(Composite::BlockAddress, self.finish_operands(base))
    }

    /// Pushes each value among a node's children, with the last type before it.
    pub(super) fn push_operands(&mut self, mut typed: Typed, node: impl Cursor) {
        for part in node.children() {
            if part.kind().is(Class::TYPE) {
                typed = self.typed(part);
            } else if part.kind().is(Class::VALUE | Class::METADATA) {
                self.push_operand(typed, part);
            }
        }
    }

    /// The one typed value among a node's children.
    pub(super) fn sole_operand(&mut self, node: impl Cursor) -> Id<Operand> {
        let base = self.begin_operands();
        self.push_operands(Typed::implied(Ty::UNKNOWN), node);
        self.finish_operands(base);
        Id::new(self.pool.operands.len() - 1)
    }

    #[inline(always)]
    pub(super) fn begin_operands(&mut self) -> Begun {
        self.operands.begin(&mut self.pool.operands)
    }

    #[inline(always)]
    pub(super) fn finish_operands(&mut self, list: Begun) -> List<Operand> {
        self.operands.end(list, &mut self.pool.operands)
    }

    pub(super) fn store_operand(&mut self, operand: Operand) -> Id<Operand> {
        let list = self.begin_operands();
        self.pool.operands.push(operand);
        self.finish_operands(list);
        Id::new(self.pool.operands.len() - 1)
    }
}
