//! Attributes, and the other keywords that take arguments.

use super::types::ty;
use crate::{
    Cause, Class, Feature, Kind,
    parser::{Parsed, Parser},
};

const U32: u64 = u32::MAX as u64;

/// An `Attribute` node: the current keyword, then whatever `arguments` takes.
#[inline]
pub(super) fn with_arguments(p: &mut Parser<'_>, arguments: impl FnOnce(&mut Parser<'_>) -> Parsed) -> Parsed {
    p.node(Kind::Attribute, |p| {
        p.bump();
        arguments(p)
    })
}

/// The same, if the current token is `keyword`.
#[inline(always)]
pub(super) fn optional(p: &mut Parser<'_>, keyword: Kind, arguments: impl FnOnce(&mut Parser<'_>) -> Parsed) -> Parsed {
    if p.at(keyword) { with_arguments(p, arguments) } else { Ok(()) }
}

pub(super) fn parenthesized(p: &mut Parser<'_>, inner: impl FnOnce(&mut Parser<'_>) -> Parsed) -> Parsed {
    p.expect(Kind::LParen)?;
    inner(p)?;
    p.expect(Kind::RParen)
}

pub(super) fn optionally_parenthesized(p: &mut Parser<'_>, inner: impl FnOnce(&mut Parser<'_>) -> Parsed) -> Parsed {
    if p.at(Kind::LParen) { parenthesized(p, inner) } else { Ok(()) }
}

pub(super) fn string(p: &mut Parser<'_>) -> Parsed {
    p.expect(Kind::String)
}

#[inline]
pub(super) fn alignment(p: &mut Parser<'_>) -> Parsed {
    optional(p, Kind::Align, |p| p.unsigned(u64::MAX))
}

#[inline]
pub(super) fn address_space(p: &mut Parser<'_>) -> Parsed {
    optional(p, Kind::AddrSpace, |p| {
        parenthesized(p, |p| {
            if !p.eat(Kind::String) {
                return p.unsigned((1 << 24) - 1);
            }
            p.require(Feature::NamedAddressSpace, p.previous);
            Ok(())
        })
    })
}

pub(super) fn comdat(p: &mut Parser<'_>) -> Parsed {
    optional(p, Kind::Comdat, |p| optionally_parenthesized(p, |p| p.expect(Kind::ComdatName)))
}

pub(super) fn calling_convention(p: &mut Parser<'_>) -> Parsed {
    match p.kind {
        Kind::Cc => with_arguments(p, |p| p.unsigned(U32)),
        Kind::RiscvVlsCc => with_arguments(p, |p| optionally_parenthesized(p, |p| p.unsigned(U32))),
        _ => {
            p.eat_any(Class::CALLING_CONVENTION);
            Ok(())
        }
    }
}

pub(super) fn integer_pair(p: &mut Parser<'_>) -> Parsed {
    parenthesized(p, two_integers)
}

fn two_integers(p: &mut Parser<'_>) -> Parsed {
    p.expect(Kind::IntLiteral)?;
    p.expect(Kind::Comma)?;
    p.expect(Kind::IntLiteral)
}

#[inline]
fn at_attribute(p: &Parser<'_>) -> bool {
    p.kind.is(Class::ATTRIBUTE) || p.at(Kind::String)
}

/// Any attribute is taken in any place. Whether it may stand there is a rule, with a better message than a parser's.
#[inline]
pub(super) fn parameter_attributes(p: &mut Parser<'_>) -> Parsed {
    while at_attribute(p) {
        attribute(p)?;
    }
    Ok(())
}

pub(super) fn return_attributes(p: &mut Parser<'_>) -> Parsed {
    if at_attribute(p) { p.node(Kind::ReturnAttrs, parameter_attributes) } else { Ok(()) }
}

pub(super) fn function_attributes(p: &mut Parser<'_>) -> Parsed {
    parameter_attributes(p)?;
    while p.eat(Kind::GroupId) {
        parameter_attributes(p)?;
    }
    Ok(())
}

/// The braces of `attributes #0 = { ... }`, where alignments are written with `=`.
pub(super) fn group(p: &mut Parser<'_>) -> Parsed {
    p.expect(Kind::LBrace)?;
    while !p.eat(Kind::RBrace) {
        match p.kind {
            Kind::Align | Kind::AlignStack => with_arguments(p, |p| {
                p.expect(Kind::Equals)?;
                p.unsigned(U32)
            })?,
            _ if at_attribute(p) => attribute(p)?,
            _ => return Err(p.expected_keyword(Class::FN_ATTR, "an attribute or `}`")),
        }
    }
    Ok(())
}

fn attribute(p: &mut Parser<'_>) -> Parsed {
    let in_parentheses =
        |p: &mut Parser<'_>, inner: fn(&mut Parser<'_>) -> Parsed| with_arguments(p, |p| parenthesized(p, inner));
    match p.kind {
        Kind::Align => with_arguments(p, |p| {
            if p.at(Kind::LParen) { parenthesized(p, |p| p.unsigned(u64::MAX)) } else { p.unsigned(u64::MAX) }
        }),
        Kind::String => with_arguments(p, |p| if p.eat(Kind::Equals) { string(p) } else { Ok(()) }),
        Kind::Dereferenceable | Kind::DereferenceableOrNull => in_parentheses(p, |p| p.unsigned(u64::MAX)),
        Kind::AlignStack => in_parentheses(p, |p| p.unsigned(U32)),
        Kind::AllocKind => in_parentheses(p, string),
        Kind::AllocSize | Kind::VScaleRange => in_parentheses(p, |p| {
            p.unsigned(U32)?;
            if p.eat(Kind::Comma) { p.unsigned(U32) } else { Ok(()) }
        }),
        Kind::Range => in_parentheses(p, |p| {
            ty(p)?;
            two_integers(p)
        }),
        Kind::Initializes => in_parentheses(p, |p| separated(p, integer_pair)),
        Kind::Memory => in_parentheses(p, memory_effects),
        Kind::Captures => in_parentheses(p, captured_components),
        Kind::NoFpClass => in_parentheses(p, float_classes),
        Kind::DenormalFpEnv => in_parentheses(p, |p| separated(p, denormal_modes)),
        Kind::UwTable => with_arguments(p, |p| {
            optionally_parenthesized(p, |p| {
                if p.eat(Kind::Sync) || p.eat(Kind::Async) { Ok(()) } else { Err(p.expected("`sync` or `async`")) }
            })
        }),
        Kind::DeadOnReturn => with_arguments(p, |p| {
            optionally_parenthesized(p, |p| {
                p.require(Feature::SizedDeadOnReturn, p.span);
                p.unsigned(u64::MAX)
            })
        }),
        kind if kind.is(Class::TYPED_ATTR) => in_parentheses(p, ty),
        _ => {
            p.bump();
            Ok(())
        }
    }
}

/// One item or more, between commas.
pub(super) fn separated(p: &mut Parser<'_>, mut item: impl FnMut(&mut Parser<'_>) -> Parsed) -> Parsed {
    item(p)?;
    while p.eat(Kind::Comma) {
        item(p)?;
    }
    Ok(())
}

fn memory_effects(p: &mut Parser<'_>) -> Parsed {
    let mut after_location = false;
    separated(p, |p| {
        p.split_label();
        let located = p.eat_any(Class::MEMORY_LOCATION);
        if located {
            p.expect(Kind::Colon)?;
        }
        if !matches!(p.kind, Kind::None | Kind::Read | Kind::Write | Kind::ReadWrite) {
            return Err(p.expected_keyword(Class::MEMORY_LOCATION, "`none`, `read`, `write` or `readwrite`"));
        }
        if after_location && !located {
            p.report(
                p.span,
                Cause::Other,
                "the access to all other memory must come before the named locations".to_owned(),
            );
        }
        after_location |= located;
        p.bump();
        Ok(())
    })
}

fn captured_components(p: &mut Parser<'_>) -> Parsed {
    let (mut seen_ret, mut previous) = (false, None);
    separated(p, |p| {
        p.split_label();
        if p.at(Kind::Ret) && !seen_ret {
            (seen_ret, previous) = (true, None);
            p.bump();
            p.expect(Kind::Colon)?;
        }
        if previous.is_some_and(|previous| previous == Kind::None || p.at(Kind::None)) {
            p.report(p.span, Cause::Other, "`none` cannot be combined with another component".to_owned());
        }
        previous = Some(p.kind);
        if p.eat(Kind::None) {
            return Ok(());
        }
        p.expect_any(Class::CAPTURE, "`none`, `address`, `address_is_null`, `provenance` or `read_provenance`")
    })
}

fn float_classes(p: &mut Parser<'_>) -> Parsed {
    if p.at(Kind::IntLiteral) {
        return p.unsigned(u64::MAX);
    }
    p.expect_any(Class::FP_CLASS, "a class of floating-point values, such as `nan` or `inf`")?;
    while p.eat_any(Class::FP_CLASS) {}
    Ok(())
}

/// `ieee`, `ieee|dynamic` or `float: preservesign`.
fn denormal_modes(p: &mut Parser<'_>) -> Parsed {
    let mode = |p: &mut Parser<'_>| {
        if !matches!(p.current_text(), "ieee" | "preservesign" | "positivezero" | "dynamic") {
            return Err(p.expected("`ieee`, `preservesign`, `positivezero` or `dynamic`"));
        }
        p.expect(Kind::Word)
    };
    p.split_label();
    if p.eat(Kind::Float) {
        p.expect(Kind::Colon)?;
    }
    mode(p)?;
    if p.eat(Kind::Bar) { mode(p) } else { Ok(()) }
}
