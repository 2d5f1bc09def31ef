//! The names in a function, and LLVM's implicit numbering of what has none.

use std::{borrow::Cow, hint::select_unpredictable};

use irls_syntax::{Feature, Name, Span, literal};
use rustc_hash::FxHashMap;

use super::{Lowerer, number_after_sigil};
use crate::{ArgId, Binding, BlockId, Body, FaultKind, InstId, Ty, Value};

/// What a name stands for. It is smaller than a [`Value`] with its type.
#[derive(Clone, Copy)]
pub(super) struct Local {
    sort: Sort,
    index: u32,
    pub ty: Ty,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Sort {
    Undefined,
    Arg,
    Inst,
    Block,
}

impl Local {
    const UNDEFINED: Local = Local { sort: Sort::Undefined, index: 0, ty: Ty::UNKNOWN };

    pub fn arg(id: ArgId, ty: Ty) -> Local {
        Local { sort: Sort::Arg, index: id.as_u32(), ty }
    }

    pub fn inst(id: InstId, ty: Ty) -> Local {
        Local { sort: Sort::Inst, index: id.as_u32(), ty }
    }

    pub fn block(id: BlockId) -> Local {
        Local { sort: Sort::Block, index: id.as_u32(), ty: Ty::LABEL }
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        // One `match` would become a jump table, which is often mispredicted.
        let (arg, inst) = (Value::Arg(ArgId::from_bits(self.index)), Value::Inst(InstId::from_bits(self.index)));
        let value = select_unpredictable(self.sort == Sort::Inst, inst, arg);
        let value = select_unpredictable(self.sort == Sort::Block, Value::Block(BlockId::from_bits(self.index)), value);
        if self.sort == Sort::Undefined { Value::Undefined } else { value }
    }
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    named: FxHashMap<Cow<'a, [u8]>, Local>,
    /// By number, undefined in small gaps. Numbers after a large gap are in `sparse`.
    dense: Vec<Local>,
    sparse: FxHashMap<u32, Local>,
    /// How many locals there are likely to be.
    expected: usize,
    next: u32,
    last_numbered: Span,
    /// Set after a syntax error that may have hidden a number, until the next number that is written.
    pub unsure: bool,
}

impl<'a> Locals<'a> {
    pub fn reserve(&mut self, count: usize) {
        self.dense.reserve(count);
        self.expected = count;
    }

    #[inline(always)]
    pub fn get(&self, name: &Name<'_>) -> Local {
        match name {
            Name::Text(text) => *self.named(text),
            Name::Number(number) => self.numbered(*number),
        }
    }

    #[inline(never)]
    fn named(&self, name: &[u8]) -> &Local {
        self.named.get(name).unwrap_or(&Local::UNDEFINED)
    }

    #[inline(always)]
    pub fn numbered(&self, number: u32) -> Local {
        match self.dense.get(number as usize) {
            Some(&local) if local.sort != Sort::Undefined => local,
            _ if self.sparse.is_empty() => Local::UNDEFINED,
            _ => self.sparse.get(&number).copied().unwrap_or(Local::UNDEFINED),
        }
    }

    /// Returns what had the name before.
    #[inline]
    fn insert(&mut self, name: Name<'a>, local: Local) -> Option<Local> {
        const LARGEST_GAP: usize = 16;
        match name {
            Name::Text(text) => {
                // Lines that name their values are about twice as long.
                self.named.reserve(std::mem::take(&mut self.expected) / 2);
                self.named.insert(text, local)
            }
            Name::Number(number) if number as usize > self.dense.len() + LARGEST_GAP => {
                self.sparse.insert(number, local)
            }
            Name::Number(number) => {
                let earlier = self.numbered(number);
                if self.dense.len() <= number as usize {
                    self.dense.resize(number as usize + 1, Local::UNDEFINED);
                }
                self.dense[number as usize] = local;
                (earlier.sort != Sort::Undefined).then_some(earlier)
            }
        }
    }
}

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn local_named(&mut self, span: Span) -> Local {
        match &self.text.as_bytes()[span.range()] {
            [_, name @ ..] if name.first().is_some_and(|&first| first > b'9') => *self.locals.named(name),
            _ => {
                let name = self.name(span);
                self.locals.get(&name)
            }
        }
    }

    /// A short way to [`bind`](Self::bind), if the name is just the next of an unbroken run of numbers. Returns the number.
    #[inline(always)]
    pub(super) fn bind_next(&mut self, span: Span, local: Local) -> Option<u32> {
        let number = match local.sort {
            // A label that starts with a digit may go on with letters.
            Sort::Block => Some(span.start as usize..(span.end as usize).saturating_sub(1))
                .filter(|label| self.text.as_bytes()[label.clone()].iter().all(u8::is_ascii_digit))
                .and_then(|label| literal::short_number(self.text.as_bytes(), label)),
            _ => number_after_sigil(self.text, span),
        }?;
        let locals = &mut self.locals;
        (number == locals.next && number as usize == locals.dense.len() && locals.sparse.is_empty()).then(|| {
            locals.dense.push(local);
            (locals.next, locals.last_numbered, locals.unsure) = (number + 1, span, false);
            number
        })
    }

    /// Gives `local` the name at `span`, or the next number if that is empty.
    pub(super) fn bind(&mut self, body: &mut Body, span: Span, local: Local) -> Binding {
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
        if let Some(earlier) = self.locals.insert(name, local) {
            let (value, earlier) = (local.value(), earlier.value());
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

    /// Resolves the names that were used before they were defined, and lists the notable operands.
    pub(super) fn resolve_forward(&mut self, body: &Body) {
        self.pool.find_notable();
        self.pool.notable.retain(|&position| {
            let operand = &mut self.pool.operands[position as usize];
            if matches!(operand.value, Value::Undefined) {
                let local = match number_after_sigil(self.text, operand.span) {
                    Some(number) => self.locals.numbered(number),
                    None => self.locals.get(&Name::of(&self.text[operand.span])),
                };
                // In something broken, what looks like a local may be a type.
                let is_unknown = local.sort == Sort::Undefined && operand.ty.is_unknown();
                (operand.value, operand.own_ty) = (if is_unknown { Value::Unknown } else { local.value() }, local.ty);
            }
            !operand.is_plain()
        });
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
