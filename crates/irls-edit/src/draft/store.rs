//! A draft's instructions and constants. An instruction of the original is read only when it is asked for, since most changes
//! leave most of a function as it is.

use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    ops::{Index, IndexMut},
};

use cranelift_entity::PrimaryMap;
use irls_ir::{Body, Inst, InstId, Ty};
use irls_syntax::Opcode;
use rustc_hash::FxHashMap;

use super::{ConstId, Instr, Role, Val, instr::each_operand};

pub(super) struct Instrs<'a> {
    body: &'a Body,
    slots: PrimaryMap<InstId, Slot<'a>>,
    pub constants: Constants<'a>,
    /// Whether any is, or has been, one that opens a block for handling exceptions.
    pub has_pads: bool,
}

#[derive(Default)]
struct Slot<'a> {
    instr: OnceCell<Box<Instr<'a>>>,
    /// Whether it is new, or may no longer be as the original has it.
    is_changed: bool,
}

impl<'a> Instrs<'a> {
    pub fn of(body: &'a Body) -> Instrs<'a> {
        let slots = body.insts.keys().map(|_| Slot::default()).collect();
        let has_pads = body.insts.values().any(|inst| inst.op.is_pad());
        Instrs { body, slots, constants: Constants::default(), has_pads }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = InstId> + use<> {
        self.slots.keys()
    }

    pub fn push(&mut self, instr: Instr<'a>) -> InstId {
        self.has_pads |= instr.op.is_pad();
        self.slots.push(Slot { instr: Box::new(instr).into(), is_changed: true })
    }

    /// The original's instruction, if this one is still just that.
    #[inline]
    pub fn unchanged(&self, id: InstId) -> Option<&'a Inst> {
        (!self.slots[id].is_changed).then(|| &self.body.insts[id])
    }

    #[inline]
    pub fn op(&self, id: InstId) -> Opcode {
        self.unchanged(id).map_or_else(|| self[id].op, |inst| inst.op)
    }

    pub fn ty(&self, id: InstId) -> Ty {
        self.unchanged(id).map_or_else(|| self[id].ty, |inst| inst.ty)
    }

    /// What [`Instr::model`] gives.
    pub fn model(&self, id: InstId) -> Option<&'a Inst> {
        self.unchanged(id).or_else(|| Some(&self.body.insts[self[id].origin?]))
    }

    /// Calls `each` with the position, the value and the role of every operand that is a local.
    #[inline]
    pub fn each_local(&self, id: InstId, mut each: impl FnMut(usize, Val, Role)) {
        let mut position = 0;
        let mut next = |local: Option<Val>, role| {
            local.into_iter().for_each(|local| each(position, local, role));
            position += 1;
        };
        match self.unchanged(id) {
            Some(inst) => each_operand(&self.body.pool, inst, |operand, role| next(Val::local(operand.value), role)),
            None => {
                let local = |value| (!matches!(value, Val::Const(_))).then_some(value);
                self[id].operands.iter().for_each(|operand| next(local(operand.value), operand.role));
            }
        }
    }

    /// It is not kept if it had not been read yet.
    pub fn copy_of(&self, id: InstId) -> Instr<'a> {
        self.slots[id].instr.get().map_or_else(|| self.load(id), |instr| Instr::clone(instr))
    }

    fn load(&self, id: InstId) -> Instr<'a> {
        let value = |value, text| Val::local(value).unwrap_or_else(|| Val::Const(self.constants.borrowing(text)));
        Instr { origin: Some(id), ..Instr::load(&self.body.pool, &self.body.insts[id], value) }
    }
}

impl<'a> Index<InstId> for Instrs<'a> {
    type Output = Instr<'a>;

    #[inline]
    fn index(&self, id: InstId) -> &Instr<'a> {
        self.slots[id].instr.get_or_init(|| self.load(id).into())
    }
}

impl<'a> IndexMut<InstId> for Instrs<'a> {
    fn index_mut(&mut self, id: InstId) -> &mut Instr<'a> {
        let _ = &self[id];
        self.slots[id].is_changed = true;
        self.slots[id].instr.get_mut().expect("it has just been read")
    }
}

/// Two constants have one id if they are spelt alike.
#[derive(Default)]
pub(super) struct Constants<'a> {
    ids: RefCell<FxHashMap<Cow<'a, str>, ConstId>>,
    spellings: RefCell<PrimaryMap<ConstId, Spelling<'a>>>,
    owned: Vec<String>,
}

#[derive(Clone, Copy)]
enum Spelling<'a> {
    Borrowed(&'a str),
    Owned(usize),
}

impl<'a> Constants<'a> {
    fn borrowing(&self, text: &'a str) -> ConstId {
        let new = || self.spellings.borrow_mut().push(Spelling::Borrowed(text));
        *self.ids.borrow_mut().entry(text.into()).or_insert_with(new)
    }

    pub fn id(&mut self, text: Cow<'a, str>) -> ConstId {
        if let Cow::Borrowed(text) = text {
            return self.borrowing(text);
        }
        *self.ids.get_mut().entry(text).or_insert_with_key(|text| {
            self.owned.push(text.to_string());
            self.spellings.get_mut().push(Spelling::Owned(self.owned.len() - 1))
        })
    }

    pub fn text(&self, id: ConstId) -> &str {
        match self.spellings.borrow()[id] {
            Spelling::Borrowed(text) => text,
            Spelling::Owned(position) => &self.owned[position],
        }
    }
}
