//! Lowering instructions, debug records and constant expressions, and the type of each one's result.

use irls_syntax::{Class, Cursor, Kind, Name, Opcode, Span};

use super::{Lowerer, child, each_token, lists::Begun, values::Typed};
use crate::{Attr, Binding, BlockId, Bundle, Call, Id, Inst, List, Md, Operand, Ty, Type, Value};

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn empty_inst(node: impl Cursor, block: BlockId) -> Inst {
        Inst {
            op: Opcode::Unknown,
            broken: false,
            ty: Ty::UNKNOWN,
            result: Binding::default(),
            span: node.span(),
            op_span: node.span(),
            subject: Ty::UNKNOWN,
            subject_span: Span::default(),
            operands: List::default(),
            attrs: List::default(),
            attachments: List::default(),
            call: None,
            block,
        }
    }

    /// Fills in an empty instruction where it will stay. To copy one that has just been written in parts would stall.
    #[inline(always)]
    pub(super) fn inst(&mut self, node: impl Cursor, inst: &mut Inst) {
        let (operands, attrs, attachments) = (self.begin_operands(), self.begin_attrs(), self.pool.attachments.len());
        let bundles = self.pool.bundles.len();
        let mut parts = node.children();
        while let Some(part) = parts.next() {
            if let Some(op) = part.kind().opcode() {
                (inst.op, inst.op_span) = (op, part.span());
                break;
            } else if part.kind() == Kind::LocalName {
                inst.result = Binding { span: part.span(), number: part.number() };
                // The `=`.
                parts.next();
            } else {
                self.push_attr(part, None);
            }
        }
        // An operand that comes before any type is metadata in a record, and otherwise a pad.
        let mut typed = Typed::implied(if inst.is_record() { Ty::METADATA } else { Ty::TOKEN });
        let (mut awaits_subject, mut ret_attrs, mut signature) = (true, List::default(), None);
        let subject_is_last = inst.op.is(Class::CAST) | (inst.op == Opcode::VaArg);
        let has_indices = matches!(inst.op, Opcode::ExtractValue | Opcode::InsertValue);
        for part in parts {
            let kind = part.kind();
            if kind == Kind::Comma {
                continue;
            } else if kind.is(Class::TYPE) {
                typed = self.typed(part);
                // Of the types in an instruction, the subject is the first, or one that no value follows.
                if std::mem::replace(&mut awaits_subject, subject_is_last) {
                    (inst.subject, inst.subject_span) = (typed.ty, typed.span);
                }
            } else if kind.is(Class::VALUE | Class::METADATA) && !(awaits_subject && inst.op == Opcode::FCmp) {
                self.push_operand(typed, part);
                if has_indices {
                    typed = Typed::implied(Ty::I64);
                }
            } else {
                match kind {
                    Kind::To => {}
                    Kind::Attachment => self.attachment(part),
                    Kind::Incoming => self.incoming(typed, part),
                    Kind::ReturnAttrs => ret_attrs = self.attr_list(part.children()),
                    Kind::ParamList => signature = Some(self.signature(typed, ret_attrs, part, true)),
                    Kind::Bundle => self.bundle(part, operands),
                    _ if kind.is(Class::KEYWORD) || matches!(kind, Kind::Attribute | Kind::GroupId) => {
                        self.push_attr(part, None)
                    }
                    _ => {}
                }
            }
        }
        inst.attrs = self.finish_attrs(attrs);
        inst.operands = self.finish_operands(operands);
        inst.attachments = List::new(attachments, self.pool.attachments.len());
        if let Some(signature) = signature {
            let default = if inst.op == Opcode::CallBr { 0 } else { self.environment.program_address_space() };
            let callee_ty = self.pointer(inst.attrs, default);
            let callee = &mut self.pool.operands[inst.operands.range().start];
            (callee.ty, callee.ty_span) = (callee_ty, Span::default());
            let callee = *callee;
            self.retype_callee(callee);
            inst.call = Some(Id::new(self.pool.calls.len()));
            self.pool.calls.push(Call { signature, bundles: List::new(bundles, self.pool.bundles.len()) });
        }
        inst.ty = self.result_type(inst);
    }

    /// A callee such as `no_cfi @f` has handed the type before it on to its function, and for a call that is not its type.
    fn retype_callee(&mut self, callee: Operand) {
        if let Value::Composite(_, parts) = callee.value {
            let parts = &mut self.pool.operands[parts.range()];
            parts
                .iter_mut()
                .filter(|part| part.ty_span.is_empty() && part.value.global().is_some())
                .for_each(|part| part.ty = callee.ty);
        }
    }

    /// The pointer type that an `addrspace` among `attrs` gives.
    #[inline]
    pub(super) fn pointer(&self, attrs: List<Attr>, default: u32) -> Ty {
        Ty::ptr(
            self.pool.attr(attrs, Kind::AddrSpace).and_then(|attr| attr.int()).map_or(default, |space| space as u32),
        )
    }

    fn incoming(&mut self, mut typed: Typed, node: impl Cursor) {
        for part in node.children().filter(|part| part.kind().is(Class::VALUE)) {
            self.push_operand(std::mem::replace(&mut typed, Typed::implied(Ty::LABEL)), part);
        }
    }

    fn bundle(&mut self, node: impl Cursor, operands: Begun) {
        let first = self.operands.len(operands, &self.pool.operands);
        self.push_operands(Typed::implied(Ty::UNKNOWN), node);
        let tag = child(node, Kind::String).map_or(node.span(), Cursor::span);
        self.pool.bundles.push(Bundle {
            span: node.span(),
            tag,
            first: first as u32,
            len: (self.operands.len(operands, &self.pool.operands) - first) as u32,
        });
    }

    /// Keeps the result's name, the opcode and the names in the rest, so that they still count as defined and used.
    pub(super) fn broken_inst(&mut self, node: impl Cursor, inst: &mut Inst) {
        inst.broken = true;
        if let Some((op, token)) = node.children().find_map(|part| Some((part.kind().opcode()?, part))) {
            (inst.op, inst.op_span) = (op, token.span());
        }
        let base = self.begin_operands();
        each_token(node, &mut |token| match token.kind() {
            Kind::LocalName if token.span().start == inst.span.start => inst.result.span = token.span(),
            _ => self.push_name(token),
        });
        inst.operands = self.finish_operands(base);
    }

    /// Pushes a token of something broken as an operand, if it is a name.
    pub(super) fn push_name(&mut self, token: impl Cursor) {
        let value = match token.kind() {
            Kind::LocalName if self.locals_allowed => self.locals.get(&Name::of(self.text_of(token))).value(),
            Kind::GlobalName => Value::Global(self.symbol(token)),
            Kind::MetadataId => Value::Metadata(Md::Ref(self.number(token))),
            _ => return,
        };
        self.pool.operands.push(Operand::new(value, Ty::UNKNOWN, token.span(), Span::default()));
    }

    /// The type that the instruction would have if its operands were right.
    #[inline(always)]
    fn result_type(&self, inst: &Inst) -> Ty {
        use Opcode::*;
        let (context, operands) = (self.context, &self.pool[inst.operands]);
        let operand = |index: usize| operands.get(index).map_or(Ty::UNKNOWN, |operand| operand.ty);
        let value = |ty: Ty| if ty == Ty::VOID || ty.is_function() { Ty::UNKNOWN } else { ty };
        match inst.op {
            Store | Br => Ty::VOID,
            Call | Invoke | CallBr => self.pool.call(inst).map_or(Ty::UNKNOWN, |call| call.signature.ret),
            Load | Phi | VaArg | LandingPad => value(inst.subject),
            Alloca => self.pointer(inst.attrs, 0),
            CatchSwitch | CatchPad | CleanupPad => Ty::TOKEN,
            ICmp | FCmp if operand(0).is_unknown() => Ty::UNKNOWN,
            ICmp | FCmp => context.with_lanes(context.lanes(operand(0)), Ty::I1),
            GetElementPtr if !context.scalar(operand(0)).is_ptr() => Ty::UNKNOWN,
            GetElementPtr => context
                .with_lanes(operands.iter().find_map(|operand| context.lanes(operand.ty)), context.scalar(operand(0))),
            Select | AtomicRmw => value(operand(1)),
            CmpXchg => context.intern(Type::Struct { packed: false, fields: &[value(operand(1)), Ty::I1] }),
            ExtractElement | ShuffleVector if !operand(0).is_vector() => Ty::UNKNOWN,
            ExtractElement => context.scalar(operand(0)),
            ShuffleVector => context
                .lanes(operand(2))
                .map_or(Ty::UNKNOWN, |lanes| context.with_lanes(Some(lanes), context.scalar(operand(0)))),
            ExtractValue => {
                let member = |ty, index| self.module?.member(ty, self.pool.uint(index)? as u64);
                operands[1..].iter().try_fold(operand(0), member).unwrap_or(Ty::UNKNOWN)
            }
            op if op.is(Class::CAST) => value(inst.subject),
            op if op.is(Class::TERMINATOR | Class::RECORD) || op == Fence => Ty::VOID,
            _ => value(operand(0)),
        }
    }
}
