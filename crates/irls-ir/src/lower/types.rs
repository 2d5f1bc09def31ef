//! Lowering types.

use std::hint::select_unpredictable;

use irls_syntax::{Class, Cursor, Kind, Name, Span, Text, literal, parse_type};

use super::{Lowerer, child};
use crate::{Context, FaultKind, FunctionType, Lanes, Module, Part, Ty, Type};

/// The type that `text` spells in `module`; unknown unless all of it is one type.
pub fn lower_type(text: &str, module: &Module) -> Ty {
    let text = Text::from(text.to_owned());
    let parse = parse_type(&text);
    let mut lowerer =
        Lowerer { module: Some(module), ..Lowerer::new(&text, &module.context, &module.environment, false) };
    parse.as_ref().and_then(|parse| parse.root().children().next()).map_or(Ty::UNKNOWN, |node| lowerer.ty(node))
}

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, node: impl Cursor) -> Ty {
        let (kind, bits) = (node.kind(), node.number());
        if (kind == Kind::Ptr)
            | ((kind == Kind::IntType) & bits.is_some_and(|bits| bits.wrapping_sub(1) < Ty::MAX_BITS))
        {
            select_unpredictable(kind == Kind::Ptr, Ty::PTR, Ty::int(bits.unwrap_or(0)))
        } else if kind == Kind::Label {
            Ty::LABEL
        } else {
            self.other_ty(node)
        }
    }

    #[inline(always)]
    fn width(&mut self, token: impl Cursor) -> Option<u32> {
        let bits = self.number(token);
        if !(1..=Ty::MAX_BITS).contains(&bits) {
            self.fault(token.span(), FaultKind::IntegerWidth);
            return None;
        }
        Some(bits)
    }

    #[inline(never)]
    fn other_ty(&mut self, node: impl Cursor) -> Ty {
        let base = self.types.len();
        let has = |kind| child(node, kind).is_some();
        let ty = match node.kind() {
            Kind::IntType => self.width(node).map_or(Ty::UNKNOWN, Ty::int),
            Kind::ByteType => self.width(node).map_or(Ty::UNKNOWN, Ty::byte),
            Kind::TypeName => {
                let name = self.symbol(node);
                self.pool.type_uses.push((name, node.span()));
                self.environment.aliases.get(&name).copied().unwrap_or(Ty::named(name))
            }
            Kind::PointerType => {
                self.parts(node, |_| Part::Pointee);
                Ty::ptr(child(node, Kind::Attribute).map_or(0, |space| self.address_space(space)))
            }
            Kind::ArrayType => {
                self.parts(node, |_| Part::ArrayElement);
                self.context.intern(Type::Array { len: self.length(node).0, element: self.types[base] })
            }
            Kind::VectorType => {
                self.parts(node, |_| Part::VectorElement);
                let (count, span) = self.length(node);
                if count == 0 {
                    self.fault(span, FaultKind::EmptyVector);
                    self.types[base] = Ty::UNKNOWN;
                }
                self.context
                    .with_lanes(Some(Lanes { count: count as u32, scalable: has(Kind::VScale) }), self.types[base])
            }
            Kind::StructType => {
                self.parts(node, |_| Part::Field);
                let packed = node.children().next().is_some_and(|first| first.kind() == Kind::LAngle);
                self.context.intern(Type::Struct { packed, fields: &self.types[base..] })
            }
            Kind::FunctionType => {
                self.parts(node, |index| if index == 0 { Part::Return } else { Part::Parameter });
                let (ret, params) = (self.types[base], &self.types[base + 1..]);
                self.context.intern(Type::Function(FunctionType { ret, params, variadic: has(Kind::Ellipsis) }))
            }
            Kind::TargetType => self.target_type(node),
            keyword => Ty::of_keyword(keyword),
        };
        self.types.truncate(base);
        ty
    }

    /// Pushes the types among a node's children.
    fn parts(&mut self, node: impl Cursor, role: impl Fn(usize) -> Part) {
        for (index, part) in node.children().filter(|part| part.kind().is(Class::TYPE)).enumerate() {
            let ty = self.ty(part);
            let ty = self.checked(ty, part.span(), role(index));
            self.types.push(ty);
        }
    }

    /// `ty` if it can be this part of another type, and otherwise unknown.
    #[inline]
    pub(super) fn checked(&mut self, ty: Ty, span: Span, part: Part) -> Ty {
        if ty.is_int() || ty.is_ptr() || ty.is_float() || ty.is_byte() || ty.is_unknown() {
            return ty;
        }
        let fits = match part {
            Part::VectorElement => self.context.target_traits(ty).is_some_and(|traits| traits.may_be_lane),
            Part::Parameter => !matches!(ty, Ty::VOID | Ty::LABEL) && !ty.is_function(),
            _ if matches!(ty, Ty::LABEL | Ty::METADATA) => false,
            Part::Return => !ty.is_function(),
            _ if matches!(ty, Ty::VOID | Ty::TOKEN) => false,
            Part::Field => !ty.is_function(),
            Part::ArrayElement => !ty.is_function() && ty != Ty::X86_AMX,
            Part::Pointee => ty != Ty::X86_AMX,
        };
        if !fits {
            self.fault(span, FaultKind::BadPart(part, ty));
        }
        if fits { ty } else { Ty::UNKNOWN }
    }

    fn length(&self, node: impl Cursor) -> (u64, Span) {
        child(node, Kind::IntLiteral).map_or((0, node.span()), |len| (self.unsigned(len), len.span()))
    }

    #[inline]
    pub(super) fn unsigned(&self, token: impl Cursor) -> u64 {
        let read = || literal::integer(self.text_of(token))?.try_into().ok();
        token.number().map(u64::from).or_else(read).unwrap_or(u64::MAX)
    }

    fn target_type(&mut self, node: impl Cursor) -> Ty {
        let name = literal::string(child(node, Kind::String).map_or("", |name| self.text_of(name)));
        let types: Vec<Ty> =
            node.children().filter(|part| part.kind().is(Class::TYPE)).map(|part| self.ty(part)).collect();
        let numbers = node.children().filter(|part| part.kind() == Kind::IntLiteral);
        let numbers: Vec<u32> = numbers.map(|number| self.unsigned(number) as u32).collect();
        if let Some(arity) = Context::target_arity(&name).filter(|&arity| arity != (types.len(), numbers.len())) {
            self.fault(node.span(), FaultKind::TargetArity(arity.0, arity.1));
            return Ty::UNKNOWN;
        }
        self.context.intern(Type::Target {
            name: self.context.symbol(&Name::Text(name)),
            types: &types,
            numbers: &numbers,
        })
    }

    /// The number in `addrspace(...)`.
    pub(super) fn address_space(&mut self, attribute: impl Cursor) -> u32 {
        let Some(name) = child(attribute, Kind::String) else { return self.length(attribute).0 as u32 };
        self.names_address_space = true;
        let number = self.address_space_named(literal::between_quotes(self.text_of(name)));
        number.unwrap_or_else(|| {
            self.fault(name.span(), FaultKind::UnknownAddressSpace);
            0
        })
    }

    fn address_space_named(&self, name: &str) -> Option<u32> {
        let layout = self.module.map(|module| &module.layout).or(self.environment.layout.as_ref());
        // Without a layout this is the first lowering, which will be done again.
        layout.map_or(Some(0), |layout| layout.named_address_space(name))
    }
}
