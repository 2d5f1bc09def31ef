//! The names in a function, and LLVM's implicit numbering of what has none.

use std::borrow::Cow;

use irls_syntax::{Feature, Name, Span, literal};
use rustc_hash::FxHashMap;

use super::{Lowerer, number_after_sigil};
use crate::{Binding, Body, FaultKind, Ty, Value};

#[derive(Default)]
pub(super) struct Locals<'a> {
    named: FxHashMap<Cow<'a, [u8]>, Value>,
    /// By number, with `Undefined` in small gaps. Numbers after a large gap are in `sparse`.
    dense: Vec<Value>,
    sparse: FxHashMap<u32, Value>,
    next: u32,
    last_numbered: Span,
    /// Set after a syntax error that may have hidden a number, until the next number that is written.
    pub unsure: bool,
}

impl<'a> Locals<'a> {
    #[inline(always)]
    pub fn get(&self, name: &Name<'_>) -> Option<Value> {
        match name {
            Name::Text(text) => self.named.get(&**text).copied(),
            Name::Number(number) => self.numbered(*number).copied(),
        }
    }

    #[inline(always)]
    pub fn numbered(&self, number: u32) -> Option<&Value> {
        let dense = self.dense.get(number as usize).filter(|value| !matches!(value, Value::Undefined));
        dense.or_else(|| if self.sparse.is_empty() { None } else { self.sparse.get(&number) })
    }

    /// Returns what had the name before.
    #[inline]
    fn insert(&mut self, name: Name<'a>, value: Value) -> Option<Value> {
        const LARGEST_GAP: usize = 16;
        match name {
            Name::Text(text) => self.named.insert(text, value),
            Name::Number(number) if number as usize > self.dense.len() + LARGEST_GAP => {
                self.sparse.insert(number, value)
            }
            Name::Number(number) => {
                let earlier = self.get(&name);
                if self.dense.len() <= number as usize {
                    self.dense.resize(number as usize + 1, Value::Undefined);
                }
                self.dense[number as usize] = value;
                earlier
            }
        }
    }
}

impl Lowerer<'_> {
    /// Gives `value` the name at `span`, or the next number if that is empty.
    #[inline(always)]
    pub(super) fn bind(&mut self, body: &mut Body, span: Span, value: Value) -> Binding {
        let (next, locals) = (self.locals.next, &self.locals);
        let number = match value {
            // A label that starts with a digit may go on with letters.
            Value::Block(_) => Some(span.start as usize..(span.end as usize).saturating_sub(1))
                .filter(|label| self.text.as_bytes()[label.clone()].iter().all(u8::is_ascii_digit))
                .and_then(|label| literal::short_number(self.text.as_bytes(), label)),
            _ => number_after_sigil(self.text, span),
        };
        if next as usize == locals.dense.len() && locals.sparse.is_empty() && number == Some(next) {
            self.locals.dense.push(value);
            (self.locals.next, self.locals.last_numbered, self.locals.unsure) = (next + 1, span, false);
            return Binding { span, number: Some(next) };
        }
        self.bind_any(body, span, value)
    }

    /// The same, where the name is not just the next of an unbroken run of numbers.
    fn bind_any(&mut self, body: &mut Body, span: Span, value: Value) -> Binding {
        let name = match (!span.is_empty()).then(|| self.name(span)) {
            Some(Name::Text(text)) if !text.is_empty() => Name::Text(text),
            Some(Name::Number(number)) => {
                self.check_number(span, number);
                Name::Number(number)
            }
            _ => Name::Number(self.locals.next),
        };
        let number = if let Name::Number(number) = name { Some(number) } else { None };
        if let Some(number) = number {
            (self.locals.next, self.locals.last_numbered) = (number.saturating_add(1), span);
        }
        if let Some(earlier) = self.locals.insert(name, value) {
            body.redefined.insert(value, earlier);
            body.redefined.entry(earlier).or_insert(value);
            let reported = self.pool.faults.last().is_some_and(|fault| fault.span == span);
            let guessed = body.broken && matches!(value, Value::Arg(_));
            if !(reported || guessed || span.is_empty()) {
                self.fault(span, FaultKind::Redefined(body.binding(earlier).span));
            }
        }
        Binding { span, number }
    }

    #[inline]
    fn check_number(&mut self, span: Span, number: u32) {
        let next = self.locals.next;
        if std::mem::take(&mut self.locals.unsure) || number == next {
            return;
        }
        let kind = match number < next {
            true => FaultKind::Misnumbered { next, taken_by: self.locals.last_numbered },
            false => FaultKind::Release(Feature::LocalNumberingGap),
        };
        self.fault(span, kind);
    }

    /// Resolves the names that were used before they were defined.
    pub(super) fn resolve_forward(&mut self, body: &Body) {
        for operand in &mut self.pool.operands {
            if matches!(operand.value, Value::Undefined) {
                // In something broken, what looks like a local may be a type.
                let otherwise = if operand.ty.is_unknown() { Value::Unknown } else { Value::Undefined };
                let found = match number_after_sigil(self.text, operand.span).and_then(|number| self.locals.numbered(number))
                {
                    Some(&value) => Some(value),
                    None => self.locals.get(&Name::of(&self.text[operand.span])),
                };
                operand.value = found.unwrap_or(otherwise);
            }
        }
        // Where a block and a value share a name, the type of a use tells which it means.
        if !body.redefined.is_empty() {
            for operand in &mut self.pool.operands {
                let fits = |value: Value| value.block().is_some() == (operand.ty == Ty::LABEL);
                if let Some(&other) =
                    body.redefined.get(&operand.value).filter(|&&other| !fits(operand.value) && fits(other))
                {
                    operand.value = other;
                }
            }
        }
    }
}
