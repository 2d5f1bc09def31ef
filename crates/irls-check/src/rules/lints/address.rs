//! What an address points into, and how far.

use irls_ir::{Inst, Operand, Step, Ty, Value};
use irls_syntax::Opcode;

use super::Lint;
use crate::context::Cx;

/// How many steps an address is followed back. Each access pays for it, and unreachable code may go in circles.
const MOST_STEPS: usize = 8;
/// A struct with no name is laid out again for each access, so a larger one would take quadratic time.
const MOST_FIELDS: usize = 256;

impl<'a> Lint<'a> {
    /// The `getelementptr` or `bitcast` that gives `address`, and what that starts from.
    #[inline]
    pub(super) fn step(&self, address: Value) -> Option<(&'a Inst, Value)> {
        let inst = match address {
            Value::Inst(id) => &self.function.body.insts[id],
            Value::Expr(id) => &self.cx.pool[id],
            _ => return None,
        };
        let derives = matches!(inst.op, Opcode::GetElementPtr | Opcode::BitCast) && !inst.broken;
        if derives { Some((inst, self.cx.pool[inst.operands].first()?.value)) } else { None }
    }

    #[inline]
    pub(super) fn steps(&self, address: Value) -> impl Iterator<Item = (&'a Inst, Value)> {
        std::iter::successors(self.step(address), |&(_, from)| self.step(from)).take(MOST_STEPS)
    }

    /// What `address` is derived from.
    #[inline]
    pub(super) fn base(&self, address: Value) -> Value {
        let mut base = address;
        for _ in 0..MOST_STEPS {
            let Some((_, from)) = self.step(base) else { break };
            base = from;
        }
        base
    }

    /// The `alloca` that `value` is.
    #[inline]
    pub(super) fn slot(&self, value: Value) -> Option<&'a Inst> {
        Some(&self.function.body.insts[value.inst()?]).filter(|inst| inst.op == Opcode::Alloca && !inst.broken)
    }

    /// How many bytes `address` is past its base, if that is constant.
    pub(super) fn offset(&self, address: Value) -> Option<i128> {
        self.steps(address).try_fold(0i128, |sum, (inst, _)| sum.checked_add(offset(self.cx, inst)?))
    }

    /// Whether `address` just names a part of type `part` in an object of type `whole`, which is quicker to tell than its offset.
    pub(super) fn names_part(&self, address: Value, whole: Ty, part: Ty) -> bool {
        let Some((inst, from)) = self.step(address) else { return whole == part };
        let [_, first, rest @ ..] = &self.cx.pool[inst.operands] else { return false };
        let member = |ty, index: &Operand| self.cx.module.member(ty, self.cx.pool.int(index)?.try_into().ok()?);
        inst.subject == whole
            && self.step(from).is_none()
            && self.cx.pool.int(first) == Some(0)
            && rest.iter().try_fold(whole, member) == Some(part)
    }
}

/// The bytes from one value of a type to the next in an array, if that is fixed.
pub(super) fn stride(cx: Cx<'_>, ty: Ty) -> Option<i128> {
    let shape = cx.module.shape(ty);
    shape.size.filter(|_| !shape.scalable && !shape.unknown).map(|size| size.allocated().into())
}

fn offset(cx: Cx<'_>, inst: &Inst) -> Option<i128> {
    let distance = |step: Option<Step<'_>>| cx.scope.distance(step.filter(|step| !step.scalable)?);
    cx.scope.steps(inst, MOST_FIELDS).try_fold(0i128, |sum, step| sum.checked_add(distance(step)?))
}
