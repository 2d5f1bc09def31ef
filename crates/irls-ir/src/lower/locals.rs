//! The names in a function, and LLVM's implicit numbering of what has none.

use std::borrow::Cow;

use irls_syntax::{Feature, Name, Span, literal};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::{ArgId, Binding, BlockId, Body, FaultKind, InstId, Ty, Value};

/// What a name stands for. It travels in two registers, where a [`Value`] would be copied through memory.
#[derive(Clone, Copy)]
pub(super) struct Local {
    /// The sort in the top two bits, and the index. No definition is so short that 2 GiB could hold more.
    id: u32,
    pub ty: Ty,
}

impl Local {
    const INDEX: u32 = u32::MAX >> 2;
    const BLOCK: u32 = 1 << 30;
    const ARG: u32 = 2 << 30;
    const UNDEFINED: Local = Local { id: u32::MAX, ty: Ty::UNKNOWN };

    pub fn inst(id: InstId, ty: Ty) -> Local {
        Local { id: id.as_u32(), ty }
    }

    pub fn block(id: BlockId) -> Local {
        Local { id: Local::BLOCK | id.as_u32(), ty: Ty::LABEL }
    }

    pub fn arg(id: ArgId, ty: Ty) -> Local {
        Local { id: Local::ARG | id.as_u32(), ty }
    }

    fn is_defined(self) -> bool {
        self.id != Local::UNDEFINED.id
    }

    /// Hands the value on from each arm, so that it is built where it will stay.
    #[inline(always)]
    pub fn with_value<T>(self, then: impl FnOnce(Value) -> T) -> T {
        let index = self.id & Local::INDEX;
        if self.id < Local::BLOCK {
            then(Value::Inst(InstId::from_bits(index)))
        } else if !self.is_defined() {
            then(Value::Undefined)
        } else if self.id < Local::ARG {
            then(Value::Block(BlockId::from_bits(index)))
        } else {
            then(Value::Arg(ArgId::from_bits(index)))
        }
    }

    pub fn value(self) -> Value {
        self.with_value(|value| value)
    }
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    named: FxHashMap<Cow<'a, [u8]>, Local>,
    /// By number, undefined in small gaps. Numbers after a large gap are in `sparse`.
    dense: Vec<Local>,
    sparse: FxHashMap<u32, Local>,
    /// How many names there are likely to be, if there is any.
    expected: usize,
    next: u32,
    last_numbered: Span,
    /// Set after a syntax error that may have hidden a number, until the next number that is written.
    pub unsure: bool,
}

impl<'a> Locals<'a> {
    pub fn reserve(&mut self, numbered: usize, named: usize) {
        self.dense.reserve(numbered);
        self.expected = named;
    }

    #[inline(always)]
    pub fn get(&self, name: &Name<'_>) -> Local {
        match name {
            Name::Text(text) => self.named(text),
            Name::Number(number) => self.numbered(*number),
        }
    }

    #[inline(never)]
    fn named(&self, name: &[u8]) -> Local {
        self.named.get(name).copied().unwrap_or(Local::UNDEFINED)
    }

    #[inline(always)]
    pub fn numbered(&self, number: u32) -> Local {
        match self.dense.get(number as usize) {
            Some(&local) if local.is_defined() => local,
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
                self.named.reserve(std::mem::take(&mut self.expected));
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
                earlier.is_defined().then_some(earlier)
            }
        }
    }
}

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn local_named(&mut self, span: Span) -> Local {
        match &self.text.as_bytes()[span.range()] {
            [_, name @ ..] if name.first().is_some_and(|&first| first > b'9') => self.locals.named(name),
            _ => {
                let name = self.name(span);
                self.locals.get(&name)
            }
        }
    }

    /// A short way to [`bind`](Self::bind), which works if the name is just the next of an unbroken run of numbers.
    #[inline(always)]
    pub(super) fn bind_next(&mut self, name: Binding, local: Local) -> bool {
        let (next, locals) = (self.locals.next, &mut self.locals);
        let is_next = name.number == Some(next) && next as usize == locals.dense.len() && locals.sparse.is_empty();
        if is_next {
            locals.dense.push(local);
            (locals.next, locals.last_numbered, locals.unsure) = (next + 1, name.span, false);
        }
        is_next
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
                let local = match literal::leading_number(&self.text.as_bytes()[operand.span.start as usize + 1..]) {
                    Some((_, number)) => self.locals.numbered(number),
                    None => self.locals.get(&Name::of(&self.text[operand.span])),
                };
                if local.is_defined() {
                    local.with_value(|value| operand.value = value);
                    operand.own_ty = local.ty;
                } else if operand.ty.is_unknown() {
                    // In something broken, what looks like a local may be a type.
                    operand.value = Value::Unknown;
                }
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
