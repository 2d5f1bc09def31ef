//! Instructions. Debug records and constant expressions have the same form.

use irls_syntax::{Class, Opcode, Span};

use crate::{Attachment, AttachmentKind, Attr, BlockId, Id, List, Md, Operand, Pool, Ty, Value};

/// Operands stand in the order of the text:
///
/// | Opcode | Operands |
/// |---|---|
/// | `call`, `invoke`, `callbr` | the callee, the arguments, the operands of bundles, the destinations |
/// | `phi` | a value and its block, for each entry |
/// | `switch` | the condition and the default, then a value and its block for each case |
/// | `extractvalue`, `insertvalue` | the aggregate, the value if any, then each index as an `i64` |
/// | `landingpad` | one for each `catch` or `filter` among the attributes |
/// | debug records | each as metadata |
#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Opcode,
    /// It has a syntax error. Then its type is unknown, and its operands are just the names found in it.
    pub broken: bool,
    /// The type of the result.
    pub ty: Ty,
    pub result: Binding,
    /// From the result's name to the last attachment.
    pub span: Span,
    pub op_span: Span,
    /// The type that is written with no value: what is allocated, loaded, indexed or cast to, or what a call returns.
    /// For a call with an explicit function type, that type.
    pub subject: Ty,
    pub subject_span: Span,
    pub operands: List<Operand>,
    /// Every keyword but the opcode: flags, predicate, orderings, `align`, `tail`, convention, and a call's function attributes.
    pub attrs: List<Attr>,
    pub attachments: List<Attachment>,
    pub call: Option<Id<Call>>,
    /// Meaningless for a constant expression.
    pub block: BlockId,
}

/// The name that an argument, a block or an instruction is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    /// The name as written, with its sigil or colon. Empty if it is implicit, or there is none.
    pub span: Span,
    /// Set unless the name is text or there is none.
    pub number: Option<u32>,
}

impl Binding {
    pub fn is_written(self) -> bool {
        !self.span.is_empty()
    }
}

/// The result and parameters of a function, or the result and arguments of a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signature {
    /// The function type.
    pub ty: Ty,
    pub ret: Ty,
    pub ret_span: Span,
    pub ret_attrs: List<Attr>,
    pub params: List<Param>,
    /// The parentheses, and all between them.
    pub params_span: Span,
    /// Whether `...` ends the list.
    pub ellipsis: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param {
    pub ty: Ty,
    pub ty_span: Span,
    /// From the type to the name or the value.
    pub span: Span,
    pub attrs: List<Attr>,
    /// A parameter's name, if it is written.
    pub name_span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub signature: Signature,
    pub bundles: List<Bundle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bundle {
    pub span: Span,
    /// The quoted tag.
    pub tag: Span,
    /// Its part of the instruction's operands.
    pub(crate) first: u32,
    pub(crate) len: u32,
}

impl Inst {
    #[inline]
    pub fn is_record(&self) -> bool {
        self.op.is(Class::RECORD)
    }

    /// Whether it has an attachment, or is a call or a debug record, whose operands may be metadata.
    #[inline]
    pub fn may_have_metadata(&self) -> bool {
        !self.attachments.is_empty() | self.call.is_some() | self.is_record()
    }

    /// The result's name, or the opcode if none is written: the place to point at for the instruction as a whole.
    pub fn head_span(&self) -> Span {
        if self.result.is_written() { self.result.span } else { self.op_span }
    }
}

impl Pool {
    #[inline]
    pub fn call(&self, inst: &Inst) -> Option<&Call> {
        inst.call.map(|call| &self[call])
    }

    #[inline]
    pub fn callee(&self, inst: &Inst) -> Option<&Operand> {
        inst.call.and(self[inst.operands].first())
    }

    /// The arguments of a call; none for any other instruction.
    #[inline]
    pub fn args(&self, inst: &Inst) -> &[Operand] {
        self.call(inst).map_or(&[], |call| &self[inst.operands][1..=call.signature.params.len()])
    }

    pub fn bundles<'a>(&'a self, inst: &Inst) -> impl Iterator<Item = (&'a Bundle, &'a [Operand])> + use<'a> {
        let operands = &self[inst.operands];
        let bundles = self.call(inst).map_or(&[][..], |call| &self[call.bundles]);
        bundles.iter().map(move |bundle| (bundle, &operands[bundle.first as usize..][..bundle.len as usize]))
    }

    /// An instruction's `!dbg` or a debug record's last operand, and where that stands.
    #[inline]
    pub fn location(&self, inst: &Inst) -> Option<(Md, Span)> {
        match self[inst.operands].last().filter(|_| inst.is_record()) {
            Some(last) => {
                if let Value::Metadata(md) = last.value {
                    Some((md, last.span))
                } else {
                    None
                }
            }
            None => self.attachment(inst.attachments, AttachmentKind::Dbg).map(|dbg| (dbg.node, dbg.node_span)),
        }
    }

    /// The value and the block of each entry of a phi; none for any other instruction.
    #[inline]
    pub fn incoming(&self, inst: &Inst) -> &[[Operand; 2]] {
        if inst.op == Opcode::Phi && !inst.broken { self[inst.operands].as_chunks().0 } else { &[] }
    }

    /// The operands of a terminator that name where it goes, one for each edge, in LLVM's order. Not all need be blocks.
    #[inline]
    pub fn targets<'a>(&'a self, inst: &Inst) -> impl Iterator<Item = &'a Operand> + Clone + use<'a> {
        let operands = &self[inst.operands];
        let (first, step) = match inst.op {
            _ if inst.broken => (0, 1),
            Opcode::Br if operands.len() == 1 => (0, 1),
            Opcode::Br | Opcode::IndirectBr | Opcode::CatchSwitch | Opcode::CatchRet | Opcode::CleanupRet => (1, 1),
            Opcode::Switch => (1, 2),
            Opcode::Invoke | Opcode::CallBr => {
                (1 + self.args(inst).len() + self.bundles(inst).map(|(_, operands)| operands.len()).sum::<usize>(), 1)
            }
            _ => (operands.len(), 1),
        };
        operands[first..].iter().step_by(step)
    }

    /// The operand that names where an exception goes, unless it goes to the caller.
    pub fn unwind_target(&self, inst: &Inst) -> Option<&Operand> {
        let unwinds = matches!(inst.op, Opcode::Invoke | Opcode::CleanupRet | Opcode::CatchSwitch) && !inst.broken;
        self[inst.operands].last().filter(|_| unwinds && !self.has(inst.attrs, irls_syntax::Kind::Caller))
    }
}
