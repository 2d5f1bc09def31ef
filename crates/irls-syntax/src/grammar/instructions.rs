//! Instructions and debug records.

use super::{
    attributes::{self, optional, parenthesized, separated},
    metadata::{self, attachment},
    types::{at_type, ellipsis, ty},
    values::{argument, cast_operands, element_type, typed_value, typed_values, value},
};
use crate::{
    Cause, Class, Feature, Kind, Opcode,
    parser::{Parsed, Parser, Stop},
    quote,
};

/// One instruction. `terminates` is set as soon as the opcode is known, so that it holds for a broken one too.
#[inline]
pub(super) fn instruction(p: &mut Parser<'_>, terminates: &mut bool) -> Parsed {
    let named = p.eat(Kind::LocalName);
    if named && !p.eat(Kind::Equals) {
        return Err(no_equals(p));
    }
    if p.eat_any(Class::TAIL) && !p.at(Kind::Call) {
        return Err(p.missing(Kind::Call));
    }
    let Some(op) = p.kind.opcode().filter(|op| !named || !op.is(Class::RECORD)) else {
        return Err(no_opcode(p));
    };
    *terminates = p.kind.is(Class::TERMINATOR);
    p.bump();
    if op.is(Class::RECORD) {
        return parenthesized(p, |p| record(p, op));
    }
    if p.kind.is(Class::FLAG | Class::FAST_MATH) {
        flags(p, op);
    }
    let mut after_comma = operands(p, op)?;
    while std::mem::take(&mut after_comma) || p.eat(Kind::Comma) {
        attachment(p)?;
    }
    Ok(())
}

#[cold]
fn no_equals(p: &mut Parser<'_>) -> Stop {
    if p.at(Kind::Colon) && p.span.start == p.previous.end {
        return p.fail(p.previous, Cause::WrongStart(1, ""), "a label has no `%` where it is defined".to_owned());
    }
    p.missing(Kind::Equals)
}

#[cold]
fn no_opcode(p: &mut Parser<'_>) -> Stop {
    let just_opened = |kind, back: usize| p.events.iter().rev().nth(back).is_some_and(|event| event.kind == kind);
    let (word, rest) = (quote(p.current_text()), p.text[p.span.end as usize..].trim_start_matches([' ', '\t']));
    if just_opened(Kind::Inst, 0) && (matches!(p.kind, Kind::Word | Kind::IntLiteral) || p.kind.is(Class::KEYWORD)) {
        if p.lexer.at_equals() {
            return p.fail(p.span, Cause::WrongStart(0, "%"), format!("the name {word} needs a `%` before it"));
        }
        if just_opened(Kind::Block, 1) && rest.starts_with(['\n', '\r', ';']) && p.lexer.peek(1) != Kind::RBrace {
            return p.fail(
                p.span,
                Cause::Missing(Kind::Colon, p.span.end),
                format!("expected `:` after the label {word}"),
            );
        }
    }
    p.expected_keyword(Class::OPCODE | Class::TAIL, "an instruction")
}

pub(super) fn flags(p: &mut Parser<'_>, op: Opcode) {
    let first = p.events.len();
    while p.kind.is(Class::FLAG | Class::FAST_MATH) {
        let flag = p.kind;
        let may_repeat = flag.is(Class::FAST_MATH) || op == Opcode::GetElementPtr;
        if !op.takes_flag(flag) {
            p.report(p.span, Cause::Superfluous, format!("{op} does not take the flag {flag}"));
        } else if !may_repeat && p.events[first..].iter().any(|event| event.kind == flag) {
            p.report(p.span, Cause::Superfluous, format!("{flag} is given twice"));
        } else {
            p.require(Feature::Flag(op, flag), p.span);
        }
        p.bump();
    }
}

/// Takes a comma, and `item` unless an attachment follows, for as long as there are commas.
/// Returns whether it has taken the comma of the first attachment.
#[inline]
fn more(p: &mut Parser<'_>, mut item: impl FnMut(&mut Parser<'_>) -> Parsed) -> Parsed<bool> {
    while p.eat(Kind::Comma) {
        if p.at(Kind::MetadataName) {
            return Ok(true);
        }
        item(p)?;
    }
    Ok(false)
}

/// Everything between the flags and the attachments. Returns what `more` does.
#[inline]
fn operands(p: &mut Parser<'_>, op: Opcode) -> Parsed<bool> {
    use Opcode::*;
    match op {
        Load | Store | CmpXchg | AtomicRmw => return memory_access(p, op),
        Alloca => return alloca(p),
        GetElementPtr => {
            element_type(p, op)?;
            typed_value(p)?;
            return more(p, typed_value);
        }
        Phi => {
            ty(p)?;
            if p.at(Kind::LBracket) {
                incoming(p)?;
                return more(p, incoming);
            }
        }
        ExtractValue | InsertValue => {
            typed_values(p, if op == InsertValue { 2 } else { 1 })?;
            return index_list(p);
        }
        Call | Invoke | CallBr => call(p, op)?,
        Br => {
            let unconditional = p.at(Kind::Label);
            typed_values(p, if unconditional { 1 } else { 3 })?;
        }
        Ret => {
            let start = p.events.len();
            ty(p)?;
            if p.events[start].kind != Kind::Void {
                value(p)?;
            }
        }
        Switch => {
            typed_values(p, 2)?;
            p.expect(Kind::LBracket)?;
            while at_type(p) && !p.at_definition() {
                typed_values(p, 2)?;
                if p.at(Kind::Comma) && p.lexer.peek(1) != Kind::MetadataName {
                    p.report(p.span, Cause::Superfluous, "no comma follows a case of a `switch`".to_owned());
                    p.bump();
                }
            }
            p.expect(Kind::RBracket)?;
        }
        IndirectBr => {
            typed_value(p)?;
            p.expect(Kind::Comma)?;
            p.list(Kind::LBracket, Kind::RBracket, typed_value)?;
        }
        Unreachable => {}
        Fence => ordering(p)?,
        FNeg | Freeze | Resume => typed_value(p)?,
        ExtractElement => typed_values(p, 2)?,
        Select | InsertElement | ShuffleVector => typed_values(p, 3)?,
        VaArg => {
            typed_value(p)?;
            p.expect(Kind::Comma)?;
            ty(p)?;
        }
        LandingPad | CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet => exception_handling(p, op)?,
        _ if op.is(Class::CAST) => cast_operands(p)?,
        _ => {
            if matches!(op, ICmp | FCmp) {
                predicate(p, op)?;
            }
            typed_value(p)?;
            p.expect(Kind::Comma)?;
            value(p)?;
        }
    }
    Ok(false)
}

pub(super) fn predicate(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    let (class, what) = match op {
        Opcode::ICmp => (Class::ICMP, "an integer predicate, such as `eq` or `slt`"),
        _ => (Class::FCMP, "a floating-point predicate, such as `oeq` or `ult`"),
    };
    if !p.kind.is(class) && p.kind.is(Class::ICMP | Class::FCMP) && !p.at_line_start() {
        let opcode = p.events.iter().rfind(|event| event.kind == op.keyword()).map_or(p.span, |event| event.span);
        return Err(p.unexpected(Cause::Predicate(p.span.start - opcode.start), &what));
    }
    p.expect_any(class, what)
}

pub(super) fn index_list(p: &mut Parser<'_>) -> Parsed<bool> {
    let index = |p: &mut Parser<'_>| p.unsigned(u32::MAX.into());
    p.expect(Kind::Comma)?;
    index(p)?;
    more(p, index)
}

fn incoming(p: &mut Parser<'_>) -> Parsed {
    p.node(Kind::Incoming, |p| {
        p.expect(Kind::LBracket)?;
        value(p)?;
        p.expect(Kind::Comma)?;
        if !p.eat(Kind::LocalName) {
            return Err(p.expected("the name of a block"));
        }
        p.expect(Kind::RBracket)
    })
}

fn alloca(p: &mut Parser<'_>) -> Parsed<bool> {
    p.eat(Kind::InAlloca);
    p.eat(Kind::SwiftError);
    ty(p)?;
    let mut last = None;
    more(p, |p| match last.replace(p.kind) {
        Some(Kind::AddrSpace) if !p.at(Kind::AddrSpace) => attachment(p),
        Some(Kind::Align) if !p.at(Kind::AddrSpace) => Err(p.expected("`addrspace` or an attachment")),
        _ if p.at(Kind::Align) => attributes::alignment(p),
        _ if p.at(Kind::AddrSpace) => attributes::address_space(p),
        None => typed_value(p),
        Some(_) => Err(p.missing(Kind::Align)),
    })
}

#[inline]
fn memory_access(p: &mut Parser<'_>, op: Opcode) -> Parsed<bool> {
    let atomic = match op {
        Opcode::Load | Opcode::Store => p.eat(Kind::Atomic),
        _ => true,
    };
    if op == Opcode::CmpXchg {
        p.eat(Kind::Weak);
    }
    p.eat(Kind::Volatile);
    if atomic {
        p.eat(Kind::Elementwise);
    }
    match op {
        Opcode::Load => element_type(p, op).and_then(|()| typed_value(p))?,
        Opcode::CmpXchg => typed_values(p, 3)?,
        Opcode::AtomicRmw => {
            p.expect_any(Class::RMW, "an operation, such as `add` or `xchg`").and_then(|()| typed_values(p, 2))?
        }
        _ => typed_values(p, 2)?,
    }
    if atomic {
        ordering(p)?;
    }
    if op == Opcode::CmpXchg {
        p.expect_any(Class::ORDERING, "the ordering on failure")?;
    }
    more(p, |p| {
        if p.at(Kind::Align) {
            attributes::alignment(p)
        } else {
            Err(p.expected_keyword(Class::PARAM_ATTR, "`align` or an attachment"))
        }
    })
}

fn ordering(p: &mut Parser<'_>) -> Parsed {
    optional(p, Kind::SyncScope, |p| parenthesized(p, attributes::string))?;
    p.expect_any(Class::ORDERING, "an ordering, such as `monotonic` or `seq_cst`")
}

fn call(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    attributes::calling_convention(p)?;
    attributes::return_attributes(p)?;
    if op != Opcode::CallBr {
        attributes::address_space(p)?;
    }
    ty(p)?;
    value(p)?;
    p.node(Kind::ParamList, |p| {
        p.list(Kind::LParen, Kind::RParen, |p| {
            if p.at(Kind::Ellipsis) {
                ellipsis(p)
            } else {
                p.node(Kind::Param, |p| argument(p, attributes::parameter_attributes))
            }
        })
    })?;
    attributes::function_attributes(p)?;
    if p.eat(Kind::LBracket) {
        separated(p, |p| {
            p.node(Kind::Bundle, |p| {
                p.expect(Kind::String)?;
                plain_arguments(p, Kind::LParen, Kind::RParen)
            })
        })?;
        p.end_list(Kind::RBracket)?;
    }
    if op == Opcode::Call {
        return Ok(());
    }
    p.expect(Kind::To)?;
    typed_value(p)?;
    if op == Opcode::CallBr {
        return p.list(Kind::LBracket, Kind::RBracket, typed_value);
    }
    p.expect(Kind::Unwind)?;
    typed_value(p)
}

fn plain_arguments(p: &mut Parser<'_>, open: Kind, close: Kind) -> Parsed {
    p.list(open, close, |p| argument(p, |_| Ok(())))
}

fn exception_handling(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    if op == Opcode::LandingPad {
        ty(p)?;
        p.eat(Kind::Cleanup);
        while p.eat(Kind::Catch) || p.eat(Kind::Filter) {
            typed_value(p)?;
        }
        return Ok(());
    }
    if matches!(op, Opcode::CatchRet | Opcode::CleanupRet) {
        p.expect(Kind::From)?;
        value(p)?;
    } else {
        p.expect(Kind::Within)?;
        if op == Opcode::CatchPad || !p.eat(Kind::None) {
            p.expect(Kind::LocalName)?;
        }
    }
    match op {
        Opcode::CatchPad | Opcode::CleanupPad => return plain_arguments(p, Kind::LBracket, Kind::RBracket),
        Opcode::CatchRet => return p.expect(Kind::To).and_then(|()| typed_value(p)),
        Opcode::CatchSwitch => {
            p.expect(Kind::LBracket)?;
            separated(p, typed_value)?;
            p.end_list(Kind::RBracket)?;
        }
        _ => {}
    }
    p.expect(Kind::Unwind)?;
    if p.eat(Kind::To) { p.expect(Kind::Caller) } else { typed_value(p) }
}

fn record(p: &mut Parser<'_>, op: Opcode) -> Parsed {
    // Which operands may be a value, and not only a node.
    let operands: &[bool] = match op {
        Opcode::DbgLabel => &[false, false],
        Opcode::DbgAssign => &[true, false, false, false, true, false, false],
        _ => &[true, false, false, false],
    };
    for (index, &any) in operands.iter().enumerate() {
        if index > 0 {
            p.expect(Kind::Comma)?;
        }
        if any { metadata::metadata(p)? } else { metadata::node(p)? }
    }
    Ok(())
}
