//! Types.

use super::attributes::address_space;
use crate::{
    Cause, Class, Feature, Kind,
    parser::{Parsed, Parser},
};

pub(super) fn at_type(p: &Parser<'_>) -> bool {
    p.kind.is(Class::TYPE)
        || matches!(p.kind, Kind::LocalName | Kind::LBrace | Kind::LBracket | Kind::LAngle | Kind::Target)
}

#[inline(always)]
pub(super) fn ty(p: &mut Parser<'_>) -> Parsed {
    let start = p.events.len();
    if !p.eat_any(Class::TYPE) {
        compound(p)?;
    }
    if matches!(p.kind, Kind::Star | Kind::AddrSpace | Kind::LParen) { suffixes(p, start) } else { Ok(()) }
}

#[inline(never)]
fn compound(p: &mut Parser<'_>) -> Parsed {
    match p.kind {
        Kind::LocalName if !p.at_definition() => {
            p.bump_as(Kind::TypeName);
            Ok(())
        }
        Kind::LBrace => p.nested(Kind::StructType, fields),
        Kind::LAngle if p.lexer.peek(1) == Kind::LBrace => p.nested(Kind::StructType, |p| {
            p.bump();
            fields(p)?;
            p.expect(Kind::RAngle)
        }),
        Kind::LAngle => p.nested(Kind::VectorType, |p| {
            p.bump();
            if p.eat(Kind::VScale) {
                p.expect(Kind::X)?;
            }
            elements(p, u32::MAX.into(), Kind::RAngle)
        }),
        Kind::LBracket => p.nested(Kind::ArrayType, |p| {
            p.bump();
            elements(p, u64::MAX, Kind::RBracket)
        }),
        Kind::Target => p.nested(Kind::TargetType, target),
        Kind::Word if !p.at_line_start() => Err(p.expected_keyword(
            Class::TYPE | Class::ATTRIBUTE | Class::FLAG | Class::FAST_MATH | Class::LINKAGE,
            "a type",
        )),
        _ => Err(p.unexpected(Cause::NoType, &"a type")),
    }
}

fn fields(p: &mut Parser<'_>) -> Parsed {
    p.list(Kind::LBrace, Kind::RBrace, ty)
}

fn elements(p: &mut Parser<'_>, most: u64, close: Kind) -> Parsed {
    p.unsigned(most)?;
    p.expect(Kind::X)?;
    ty(p)?;
    p.expect(close)
}

fn target(p: &mut Parser<'_>) -> Parsed {
    p.require(Feature::TargetType, p.span);
    p.bump();
    p.expect(Kind::LParen)?;
    p.expect(Kind::String)?;
    let mut in_numbers = false;
    while p.eat(Kind::Comma) {
        in_numbers |= p.at(Kind::IntLiteral);
        if in_numbers { p.unsigned(u32::MAX.into())? } else { ty(p)? }
    }
    p.end_list(Kind::RParen)
}

/// What makes a pointer or a function out of the type whose first event is `start`.
#[inline(never)]
fn suffixes(p: &mut Parser<'_>, start: usize) -> Parsed {
    if p.events[start].kind == Kind::Ptr {
        if p.at(Kind::AddrSpace) {
            p.wrap(start, Kind::PointerType, address_space)?;
        }
        if p.at(Kind::Star) {
            let mut stars = p.span;
            p.wrap(start, Kind::PointerType, |p| {
                while p.eat(Kind::Star) {}
                stars.end = p.previous.end;
                Ok(())
            })?;
            p.report(stars, Cause::Superfluous, "`ptr` takes no `*`: a pointer to a pointer is a `ptr` too".to_owned());
        }
    }
    for levels in 1.. {
        match p.kind {
            Kind::Star | Kind::AddrSpace => p.deeper(levels, |p| {
                p.wrap(start, Kind::PointerType, |p| {
                    address_space(p)?;
                    p.expect(Kind::Star)
                })
            })?,
            Kind::LParen => p.deeper(levels, |p| p.wrap(start, Kind::FunctionType, parameter_types))?,
            _ => break,
        }
    }
    Ok(())
}

fn parameter_types(p: &mut Parser<'_>) -> Parsed {
    p.list(Kind::LParen, Kind::RParen, |p| {
        if p.at(Kind::Ellipsis) {
            return ellipsis(p);
        }
        ty(p)?;
        // LLVM rejects a parameter's name here, but lets a number pass.
        if p.at(Kind::LocalName) && p.current_text().as_bytes()[1].is_ascii_digit() {
            p.bump();
        }
        Ok(())
    })
}

/// `...`, which must end its list.
pub(super) fn ellipsis(p: &mut Parser<'_>) -> Parsed {
    p.bump();
    if p.at(Kind::RParen) { Ok(()) } else { Err(p.missing(Kind::RParen)) }
}
