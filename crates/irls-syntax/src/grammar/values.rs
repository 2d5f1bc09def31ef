//! Values and constants.

use super::{
    instructions::{flags, index_list, predicate},
    metadata::metadata,
    types::ty,
};
use crate::{
    Cause, Class, Feature, Kind, Opcode, Span,
    parser::{Parsed, Parser, Stop},
    quote,
};

#[inline(always)]
pub(super) fn typed_value(p: &mut Parser<'_>) -> Parsed {
    ty(p)?;
    value(p)
}

/// A typed value or, after the type `metadata`, any metadata. `between` takes what may stand after another type.
#[inline]
pub(super) fn argument(p: &mut Parser<'_>, between: impl FnOnce(&mut Parser<'_>) -> Parsed) -> Parsed {
    let start = p.events.len();
    ty(p)?;
    if p.events[start].kind == Kind::Metadata {
        return metadata(p);
    }
    between(p)?;
    value(p)
}

#[inline(always)]
pub(super) fn value(p: &mut Parser<'_>) -> Parsed {
    if p.kind.is(Class::VALUE) && !p.at_definition() {
        p.bump();
        return Ok(());
    }
    compound(p)
}

#[inline(never)]
fn compound(p: &mut Parser<'_>) -> Parsed {
    match p.kind {
        Kind::LBracket => p.nested(Kind::ArrayConst, |p| p.list(Kind::LBracket, Kind::RBracket, typed_value)),
        Kind::LBrace => p.nested(Kind::StructConst, |p| p.list(Kind::LBrace, Kind::RBrace, typed_value)),
        Kind::LAngle if p.lexer.peek(1) == Kind::LBrace => p.nested(Kind::StructConst, |p| {
            p.bump();
            p.list(Kind::LBrace, Kind::RBrace, typed_value)?;
            p.expect(Kind::RAngle)
        }),
        Kind::LAngle => p.nested(Kind::VectorConst, |p| p.list(Kind::LAngle, Kind::RAngle, typed_value)),
        Kind::C => p.node(Kind::StringConst, |p| {
            p.bump();
            p.expect(Kind::String)
        }),
        Kind::Asm => p.node(Kind::InlineAsm, inline_asm),
        Kind::Splat | Kind::BlockAddress | Kind::PtrAuth | Kind::DsoLocalEquivalent | Kind::NoCfi => {
            p.nested(Kind::KeywordConst, keyword_constant)
        }
        kind => match kind.opcode() {
            Some(op) if is_expression(op) && !begins_an_instruction(p) => {
                p.nested(Kind::ConstExpr, |p| expression(p, op))
            }
            _ => Err(no_value(p)),
        },
    }
}

#[cold]
fn no_value(p: &mut Parser<'_>) -> Stop {
    if p.at(Kind::String) && p.text[p.previous] == *"]" {
        return p.fail(p.span, Cause::WrongStart(0, "c"), "a string constant starts with `c`".to_owned());
    }
    let is_over = matches!(p.kind, Kind::Comma | Kind::RParen | Kind::RBrace) || p.at_line_start();
    if is_over && p.events.last().is_some_and(|last| last.kind == Kind::TypeName) {
        let message = format!("expected a type and a value, found only {}", quote(&p.text[p.previous]));
        return p.fail(p.previous, Cause::Untyped, message);
    }
    p.expected_keyword(Class::VALUE | Class::PARAM_ATTR, "a value")
}

/// Whether some release reads `op` as a constant expression.
fn is_expression(op: Opcode) -> bool {
    use Opcode::*;
    op.is(Class::INT_BINARY | Class::FLOAT_BINARY | Class::CAST)
        || matches!(op, GetElementPtr | ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue)
        || matches!(op, FNeg | ICmp | FCmp | Select)
}

fn begins_an_instruction(p: &Parser<'_>) -> bool {
    p.at_line_start() && p.lexer.peek(1).is(Class::TYPE)
}

fn inline_asm(p: &mut Parser<'_>) -> Parsed {
    p.bump();
    for option in [Kind::SideEffect, Kind::AlignStack, Kind::IntelDialect, Kind::Unwind] {
        p.eat(option);
    }
    p.expect(Kind::String)?;
    p.expect(Kind::Comma)?;
    p.expect(Kind::String)
}

fn keyword_constant(p: &mut Parser<'_>) -> Parsed {
    let (keyword, span) = (p.kind, p.span);
    p.bump();
    if matches!(keyword, Kind::DsoLocalEquivalent | Kind::NoCfi) {
        return p.expect(Kind::GlobalName);
    }
    p.expect(Kind::LParen)?;
    match keyword {
        Kind::BlockAddress => {
            p.expect(Kind::GlobalName)?;
            p.expect(Kind::Comma)?;
            p.expect(Kind::LocalName)?;
        }
        Kind::PtrAuth => {
            typed_values(p, 2)?;
            for count in 3..=5 {
                if p.eat(Kind::Comma) {
                    typed_value(p)?;
                    if count == 5 {
                        p.require(Feature::FiveOperandPtrAuth, span);
                    }
                }
            }
        }
        _ => typed_value(p)?,
    }
    p.expect(Kind::RParen)
}

/// Exactly `count` typed values, between commas.
pub(super) fn typed_values(p: &mut Parser<'_>, count: usize) -> Parsed {
    typed_value(p)?;
    (1..count).try_for_each(|_| {
        p.expect(Kind::Comma)?;
        typed_value(p)
    })
}

fn expression(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    p.require(Feature::ConstExpr(op), p.span);
    p.bump();
    if op.is(Class::INT_BINARY) || op == Opcode::GetElementPtr {
        flags(p, op);
    }
    match op {
        Opcode::ICmp | Opcode::FCmp => predicate(p, op)?,
        Opcode::GetElementPtr if p.at(Kind::InRange) => p.node(Kind::Attribute, |p| {
            p.require(Feature::InRangeBounds, p.span);
            p.bump();
            super::attributes::integer_pair(p)
        })?,
        _ => {}
    }
    p.expect(Kind::LParen)?;
    match op {
        Opcode::GetElementPtr => {
            element_type(p, op)?;
            typed_value(p)?;
            while p.eat(Kind::Comma) {
                if p.eat(Kind::InRange) {
                    p.require(Feature::InRangeIndex, p.previous);
                }
                typed_value(p)?;
            }
        }
        Opcode::FNeg => typed_value(p)?,
        Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => typed_values(p, 3)?,
        Opcode::ExtractValue | Opcode::InsertValue => {
            typed_values(p, if op == Opcode::InsertValue { 2 } else { 1 })?;
            index_list(p)?;
        }
        _ if op.is(Class::CAST) => cast_operands(p)?,
        _ => typed_values(p, 2)?,
    }
    p.expect(Kind::RParen)
}

pub(super) fn cast_operands(p: &mut Parser<'_>) -> Parsed {
    typed_value(p)?;
    p.expect(Kind::To)?;
    ty(p)
}

/// The type, and the comma, that `load` and `getelementptr` have taken before their pointer since LLVM 3.7.
#[inline(always)]
pub(super) fn element_type(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    let start = p.span;
    ty(p)?;
    if p.eat(Kind::Comma) { Ok(()) } else { Err(no_element_type(p, op, start)) }
}

#[cold]
fn no_element_type(p: &mut Parser<'_>, op: Opcode, start: Span) -> Stop {
    if p.text[p.previous] == *"*" && p.kind.is(Class::VALUE | Class::OPCODE) && !p.at_line_start() {
        let message = format!(
            "this is {op} as LLVM wrote it before 3.7: now the type that it points to comes first, then a comma"
        );
        return p.fail(start.cover(p.previous), Cause::Ancient, message);
    }
    p.missing(Kind::Comma)
}
