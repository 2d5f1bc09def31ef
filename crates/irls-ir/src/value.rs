//! Operands, and the values that they name or spell.

use std::borrow::Cow;

use irls_syntax::{Span, literal};

use crate::{ArgId, Attr, BlockId, Id, Inst, InstId, List, Md, Pool, Symbol, Ty};

/// One use of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub value: Value,
    /// The type that the text gives it. A rule checks that the value has that type.
    pub ty: Ty,
    /// The value alone.
    pub span: Span,
    /// Where `ty` is written, which may serve several operands. Empty if the type is implied.
    pub ty_span: Span,
    /// The type that lowering has found the value to have. It looks only at locals and integers.
    pub(crate) own_ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Part of something broken, which has been reported.
    Unknown,
    /// A local name that the function does not define.
    Undefined,
    Arg(ArgId),
    Inst(InstId),
    Block(BlockId),
    Global(Symbol),
    /// An integer as spelt, before it is cut to the width of its type. See [`Pool::int`].
    Int(i64),
    /// An integer that needs more than 64 bits. Like `Float` and `String`, its value is the operand's text.
    WideInt,
    Bool(bool),
    Float,
    /// `c"..."`
    String,
    Null,
    None,
    Undef,
    Poison,
    Zero,
    Composite(Composite, List<Operand>),
    Expr(Id<Inst>),
    /// The second operand of `blockaddress`: a label in the function that the first one names.
    Label(Symbol),
    /// The options of inline assembly, then its code and its constraints as two attributes of kind `String`.
    Asm(List<Attr>),
    Metadata(Md),
}

/// A constant that is made of other constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Composite {
    Array,
    Vector,
    Struct,
    PackedStruct,
    Splat,
    PtrAuth,
    BlockAddress,
    DsoLocalEquivalent,
    NoCfi,
}

impl Value {
    /// An argument, an instruction's result or a block, or a name that was meant to be one.
    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self, Value::Arg(_) | Value::Inst(_) | Value::Block(_) | Value::Undefined)
    }

    /// Whether nothing can be said about it, because of a fault that has been reported.
    #[inline]
    pub fn is_unknown(self) -> bool {
        matches!(self, Value::Unknown | Value::Undefined)
    }

    /// A constant in LLVM's sense, which takes in the addresses of globals.
    pub fn is_constant(self) -> bool {
        !self.is_local() && !matches!(self, Value::Unknown | Value::Asm(_) | Value::Metadata(_))
    }

    #[inline]
    pub fn block(self) -> Option<BlockId> {
        if let Value::Block(block) = self { Some(block) } else { None }
    }

    #[inline]
    pub fn inst(self) -> Option<InstId> {
        if let Value::Inst(inst) = self { Some(inst) } else { None }
    }

    #[inline]
    pub fn global(self) -> Option<Symbol> {
        if let Value::Global(name) = self { Some(name) } else { None }
    }
}

impl Operand {
    /// One whose value is not a local, or not known yet.
    #[inline(always)]
    pub(crate) fn new(value: Value, ty: Ty, span: Span, ty_span: Span) -> Operand {
        let own_ty = if matches!(value, Value::Int(_)) && ty.is_int() { ty } else { Ty::UNKNOWN };
        Operand { value, ty, span, ty_span, own_ty }
    }

    /// Whether it is a local or an integer, and has the type that the text gives it.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        (self.own_ty == self.ty) & !self.ty.is_unknown()
    }

    /// From the type to the end of the value.
    pub fn typed_span(&self) -> Span {
        if self.ty_span.is_empty() { self.span } else { self.ty_span.cover(self.span) }
    }

    /// The type where it is written, or else the value.
    pub fn ty_or_value_span(&self) -> Span {
        if self.ty_span.is_empty() { self.span } else { self.ty_span }
    }
}

impl Pool {
    /// The value of an integer constant, cut to the width of its type and read as signed.
    #[inline]
    pub fn int(&self, operand: &Operand) -> Option<i128> {
        let spare = 128u32.saturating_sub(operand.ty.int_bits()?);
        let value = match operand.value {
            Value::Int(value) => value.into(),
            Value::Bool(value) => value.into(),
            Value::Zero => 0,
            Value::WideInt => literal::integer(&self[operand.span])?,
            _ => return None,
        };
        Some(value << spare >> spare)
    }

    /// The same, read as unsigned.
    #[inline]
    pub fn uint(&self, operand: &Operand) -> Option<u128> {
        let spare = 128u32.saturating_sub(operand.ty.int_bits()?);
        Some((self.int(operand)? as u128) << spare >> spare)
    }

    /// The value of an integer constant, or of every lane of a vector if they are all the same, read as signed.
    pub fn splat_int(&self, operand: &Operand) -> Option<i128> {
        match operand.value {
            Value::Zero => Some(0),
            Value::Composite(Composite::Splat | Composite::Vector, lanes) => {
                let first = self.int(self[lanes].first()?)?;
                self[lanes].iter().all(|lane| self.int(lane) == Some(first)).then_some(first)
            }
            _ => self.int(operand),
        }
    }

    /// The place of some of the bytes of the quoted string at `span`: all of it, if there are none or escapes shift them.
    pub fn span_in_string(&self, span: Span, bytes: std::ops::Range<usize>) -> Span {
        if bytes.is_empty() || self[span].contains('\\') {
            return span;
        }
        Span::new(bytes.start as u32, bytes.end as u32).shifted(span.start + 1)
    }

    /// The bytes of the quoted string within `span`.
    pub fn string(&self, span: Span) -> Cow<'_, [u8]> {
        literal::string(&self[span])
    }
}
