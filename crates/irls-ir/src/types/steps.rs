//! How each index of a `getelementptr` moves its address.

use super::{Ty, Type};
use crate::{Inst, Operand, Scope};

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub index: &'a Operand,
    /// The struct that the index picks a field of. Without one, it counts elements.
    pub within: Option<Ty>,
    pub reached: Ty,
    /// The field's offset, or the size of an element.
    pub bytes: u64,
    /// Whether `bytes` is multiplied by `vscale`.
    pub scalable: bool,
}

impl<'a> Scope<'a> {
    /// One for each index; `None` where a type has no layout, or the index does not fit it.
    ///
    /// A struct with no name is laid out again each time, so any of more than `most_fields` gives `None` too.
    pub fn steps(self, inst: &Inst, most_fields: usize) -> impl Iterator<Item = Option<Step<'a>>> + use<'a> {
        let (module, mut ty) = (self.module, inst.subject);
        self.pool[inst.operands].iter().enumerate().skip(1).map(move |(position, index)| {
            let step = match module.context.ty(ty) {
                _ if position == 1 => self.element(index, ty)?,
                Type::Array { element, .. } | Type::Vector { element, .. } => self.element(index, element)?,
                _ => {
                    let (_, fields) = module.struct_fields(ty).filter(|(_, fields)| fields.len() <= most_fields)?;
                    let number = usize::try_from(self.pool.splat_int(index)?).ok()?;
                    let (reached, bytes) = (*fields.get(number)?, module.field_offset(ty, number)?);
                    Step { index, within: Some(ty), reached, bytes, scalable: module.shape(reached).scalable }
                }
            };
            ty = step.reached;
            Some(step)
        })
    }

    fn element(self, index: &'a Operand, reached: Ty) -> Option<Step<'a>> {
        let shape = Some(self.module.shape(reached)).filter(|shape| !shape.unknown)?;
        Some(Step { index, within: None, reached, bytes: shape.size?.allocated(), scalable: shape.scalable })
    }

    /// How far a step moves, before any `vscale`, if its index is constant.
    pub fn distance(self, step: Step<'_>) -> Option<i128> {
        let count = if step.within.is_some() { 1 } else { self.pool.splat_int(step.index)? };
        count.checked_mul(step.bytes.into())
    }
}
