//! Debug info in a body: locations, debug records, and the calls of `llvm.dbg.*` that LLVM turns into records.

use irls_ir::{
    Attachment, AttachmentKind, Function, GlobalKind, Inst, Md, Node, Operand, Place, Value, intrinsics::Intrinsic,
};
use irls_syntax::{
    Kind, Opcode, Span,
    debug_info::{Field, NodeKind, flags::DIFlagArtificial},
};
use rustc_hash::FxHashMap;

use super::{
    Summary, differing, expression,
    graph::Link,
    home,
    nodes::{has_flags, since},
    number,
    outcome::ATTACHMENT,
    outermost,
    owners::{debug_attachment, expect_kind},
    subprogram_at,
};
use crate::{
    context::Cx,
    rules::metadata::{
        flaw::{Checked, Element, Flaw, describe, ensure, fail},
        identity::same_node,
    },
};

codes! {
    /// An instruction has no `!dbg` location where it needs one, or has one in another function. LLVM drops all debug info.
    ///
    /// In a function with a subprogram, each location's scope must lead to that subprogram, after any `inlinedAt`. A call of a
    /// function that has debug info and could be inlined needs a location, for the inlined code to refer to.
    ///
    /// ```llvm
    /// define void @echo() !dbg !2 {
    ///   call void @echo()
    ///   ret void
    /// }
    /// !llvm.dbg.cu = !{!0}
    /// !llvm.module.flags = !{!1}
    /// !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))
    /// !1 = !{i32 2, !"Debug Info Version", i32 3}
    /// !2 = distinct !DISubprogram(name: "echo", unit: !0)
    /// ```
    ///
    /// Attach a location in the function's own scope. Line 0 says that the code has no place in the source:
    /// `!dbg !DILocation(line: 0, scope: !2)`.
    LOCATION: Warning "debug-info-location";

    /// A debug record, or a call of `llvm.dbg.*`, does not describe its variable properly. LLVM drops all debug info.
    ///
    /// A record takes a value, a `!DILocalVariable`, a `!DIExpression` and a `!DILocation` in the variable's subprogram. A
    /// fragment must be a proper part of the variable, and two variables cannot be the same argument.
    ///
    /// ```llvm
    /// define void @keep(i32 %n) !dbg !2 {
    ///     #dbg_value(i32 %n, !2, !DIExpression(), !DILocation(scope: !2))
    ///   ret void
    /// }
    /// !llvm.dbg.cu = !{!0}
    /// !llvm.module.flags = !{!1}
    /// !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))
    /// !1 = !{i32 2, !"Debug Info Version", i32 3}
    /// !2 = distinct !DISubprogram(name: "keep", unit: !0)
    /// ```
    ///
    /// Give each operand the kind of node that the message names, or remove the record.
    RECORD: Warning "debug-info-record";
}

/// A mention of a `!DIAssignID`.
pub(super) struct Assignment {
    pub id: usize,
    pub place: Place,
    pub mention: Mention,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mention {
    Attachment,
    AssignRecord,
    Argument,
}

/// Is shown a function's instructions in order.
pub(in crate::rules) struct Walk<'a, 's> {
    cx: Cx<'a>,
    function: Function<'a>,
    summary: &'s mut Summary,
    has_subprogram: bool,
    /// The index of the function's subprogram, if its `!dbg` is one.
    subprogram: Option<usize>,
    previous_location: Md,
    /// The last record, if nothing has followed it yet.
    open_record: Option<Span>,
    /// The variable last given for each argument's number, and where.
    arguments: FxHashMap<u64, (Node<'a>, Span)>,
}

impl<'a, 's> Walk<'a, 's> {
    pub fn new(cx: Cx<'a>, function: Function<'a>, summary: &'s mut Summary) -> Walk<'a, 's> {
        let attached = debug_attachment(function.header);
        let subprogram = attached.and_then(|attachment| function.header.scope.node(attachment.node)?.index());
        let (has_subprogram, previous_location, arguments) = (attached.is_some(), Md::Null, FxHashMap::default());
        Walk { cx, function, summary, has_subprogram, subprogram, previous_location, open_record: None, arguments }
    }

    #[inline(always)]
    pub fn inst(&mut self, inst: &'a Inst) {
        if inst.may_have_metadata() || self.open_record.is_some() {
            self.inst_with_metadata(inst);
        }
    }

    fn inst_with_metadata(&mut self, inst: &'a Inst) {
        let cx = self.cx;
        if self.record(inst) {
            self.open_record = Some(inst.op_span);
            return;
        }
        if let Some(record) = self.open_record.take().filter(|_| inst.op == Opcode::Phi) {
            self.summary.note(RECORD, fail(cx.scope.place(record), "a debug record cannot stand before a phi"));
        }
        cx.pool[inst.attachments].iter().for_each(|attachment| self.attachment(inst, attachment));
        if inst.call.is_some() {
            self.call(inst);
        }
    }

    fn callee_name(&self, inst: &Inst) -> &'a [u8] {
        let name = self.cx.pool.callee(inst).and_then(|callee| callee.value.global());
        name.map_or(&[], |name| self.cx.types.name_bytes(name))
    }

    #[inline]
    fn attachment(&mut self, inst: &Inst, attachment: &Attachment) {
        let cx = self.cx;
        if attachment.kind == AttachmentKind::Dbg
            && std::mem::replace(&mut self.previous_location, attachment.node) == attachment.node
        {
            return;
        }
        let Some(node) = cx.scope.node(attachment.node) else { return };
        let at = cx.scope.place(attachment.span());
        let link = match attachment.kind {
            AttachmentKind::Dbg => {
                self.summary.first_droppable.get_or_insert(at);
                self.summary.note(ATTACHMENT, expect_kind(at, node, NodeKind::Location, "an instruction"));
                self.summary.note(LOCATION, self.in_function(node, at).and_then(|()| key_instruction(cx, node)));
                Link::DEBUG
            }
            AttachmentKind::Loop => {
                for element in node.elements().skip(1) {
                    let checked =
                        element.node().map(|location| self.in_function(location, element.place(element.span)));
                    self.summary.note(LOCATION, checked.unwrap_or(Ok(())));
                }
                Link::DEBUG
            }
            // LLVM's parser attaches an id when it comes to the definition, and ignores any other node.
            AttachmentKind::AssignId => {
                if node.place(node.span) > at && self.mention(node, at, Mention::Attachment) {
                    let takes_id = matches!(inst.op, Opcode::Alloca | Opcode::Store)
                        || (inst.op == Opcode::Call && self.callee_name(inst).starts_with(b"llvm."));
                    if !takes_id {
                        let message =
                            "`!DIAssignID` can be attached only to `alloca`, `store` or a call of an intrinsic";
                        self.summary.note(ATTACHMENT, fail(at, message));
                    }
                }
                return;
            }
            // It names the allocated type, and so leads to no location. That spares most C++ modules the walk.
            AttachmentKind::Other if &cx.pool[attachment.name_span] == "!heapallocsite" => {
                Link { allows_locations: !matches!(node.kind, NodeKind::Tuple | NodeKind::Location), ..Link::DEBUG }
            }
            _ => Link::PLAIN,
        };
        self.summary.refer_to(cx, node, link);
    }

    /// Notes a node if it is an assignment's id, and tells whether it is.
    fn mention(&mut self, node: Node<'_>, place: Place, mention: Mention) -> bool {
        let id = node.index().filter(|_| node.kind == NodeKind::AssignId);
        self.summary.assignments.extend(id.map(|id| Assignment { id, place, mention }));
        id.is_some()
    }

    #[inline]
    fn in_function(&self, location: Node<'_>, at: Place) -> Checked {
        if location.kind != NodeKind::Location || self.subprogram.is_none() {
            return Ok(());
        }
        let Some((other, _)) = differing(self.cx, outermost(self.cx, location), self.subprogram) else { return Ok(()) };
        Flaw::new(
            at,
            format!("this location is not in the subprogram of {}", self.cx.text(self.function.header.name_span)),
        )
        .related(other.place(other.head_span()), "its scope leads to this one")
        .stop()
    }

    fn call(&mut self, call: &Inst) {
        let cx = self.cx;
        for argument in cx.pool.args(call) {
            if let Some(node) = self.node(argument) {
                self.mention(node, cx.scope.place(argument.span), Mention::Argument);
                // LLVM checks the nodes that are passed only to the intrinsics that it knows.
                if str::from_utf8(self.callee_name(call)).ok().and_then(Intrinsic::lookup).is_some() {
                    self.summary.refer_to(cx, node, Link::PLAIN);
                }
            }
        }
        if self.has_subprogram
            && cx.pool.attachment(call.attachments, AttachmentKind::Dbg).is_none()
            && is_inlinable(cx, call)
        {
            let at = cx.scope.place(cx.pool.callee(call).map_or(call.op_span, |callee| callee.span));
            self.summary
                .note(LOCATION, fail(at, "this call needs a `!dbg` location, since both functions have debug info"));
        }
    }

    fn node(&self, operand: &Operand) -> Option<Node<'a>> {
        if let Value::Metadata(md) = operand.value { self.cx.scope.node(md) } else { None }
    }

    /// Checks `inst` if it is a record or will become one, and tells whether that is so.
    #[inline]
    fn record(&mut self, inst: &'a Inst) -> bool {
        let (cx, at) = (self.cx, self.cx.scope.place(inst.op_span));
        let record = if inst.is_record() {
            self.summary.first_record.get_or_insert(at);
            let Some((location, operands)) = cx.pool[inst.operands].split_last() else { return true };
            let location = if let Value::Metadata(md) = location.value { Some((md, location.span)) } else { None };
            Record {
                op: inst.op,
                is_call: false,
                at,
                value: operands.first(),
                rest: operands.get(1..).unwrap_or_default(),
                location,
            }
        } else if let Some(name) = self.callee_name(inst).strip_prefix(b"llvm.dbg.") {
            let op = match name {
                b"value" | b"addr" => Opcode::DbgValue,
                b"declare" => Opcode::DbgDeclare,
                b"assign" => Opcode::DbgAssign,
                b"label" => Opcode::DbgLabel,
                _ => return false,
            };
            if !matches!(name, b"addr" | b"label") {
                self.summary.first_intrinsic.get_or_insert(at);
            }
            let arguments = cx.pool.args(inst);
            // `llvm.dbg.value` once took an offset. LLVM deletes such a call unless that is zero.
            let has_offset = name == b"value" && arguments.len() == 4;
            if has_offset && cx.pool.int(&arguments[1]) != Some(0) {
                return true;
            }
            let location =
                cx.pool.attachment(inst.attachments, AttachmentKind::Dbg).map(|dbg| (dbg.node, dbg.node_span));
            Record {
                op,
                is_call: true,
                at,
                value: arguments.first(),
                rest: arguments.get(1 + usize::from(has_offset)..).unwrap_or_default(),
                location,
            }
        } else {
            return false;
        };
        let checked = if record.op == Opcode::DbgLabel { self.label(&record) } else { self.variable(&record) };
        self.summary.note(RECORD, checked);
        true
    }

    /// The node of an operand that must be of `kind`.
    fn operand(&self, record: &Record<'_>, operand: Option<&Operand>, kind: NodeKind) -> Checked<Node<'a>> {
        let md = |operand: &Operand| if let Value::Metadata(md) = operand.value { md } else { Md::Null };
        self.expect(record, operand.map(|operand| (md(operand), operand.span)), kind)
    }

    #[inline]
    fn expect(&self, record: &Record<'_>, given: Option<(Md, Span)>, kind: NodeKind) -> Checked<Node<'a>> {
        let cx = self.cx;
        let Some((md, span)) = given else { return fail(record.at, format!("this needs a `!{}`", kind.name())) };
        match cx.scope.node(md) {
            Some(node) if node.kind == kind => Ok(node),
            _ if cx.scope.is_unknown(md) => Err(None),
            node => {
                let found = node.map_or_else(|| cx.text(span), describe);
                fail(cx.scope.place(span), format!("expected a `!{}`, found {found}", kind.name()))
            }
        }
    }

    /// The record's location, which must be in the same subprogram as its variable or label.
    fn location(&mut self, record: &Record<'_>, subject: Node<'_>) -> Checked<Node<'a>> {
        let cx = self.cx;
        let location = self.expect(record, record.location, NodeKind::Location)?;
        self.summary.refer_to(cx, location, Link::DEBUG);
        match differing(cx, home(cx, subject), home(cx, location)) {
            Some((owner, _)) => Flaw::new(
                record.at,
                format!("this `!{}` and its location are in different subprograms", subject.kind.name()),
            )
            .related(owner.place(owner.head_span()), "the location should be in this one")
            .stop(),
            None => Ok(location),
        }
    }

    fn label(&mut self, record: &Record<'_>) -> Checked {
        let label = self.operand(record, record.value, NodeKind::Label)?;
        // LLVM lets a label pass whose location is some other node.
        let is_other = |(md, _)| self.cx.scope.node(md).is_some_and(|node| node.kind != NodeKind::Location);
        if record.location.is_some_and(is_other) { Ok(()) } else { self.location(record, label).map(drop) }
    }

    fn variable(&mut self, record: &Record<'_>) -> Checked {
        let cx = self.cx;
        let value = self.value(record, record.value, true)?;
        if let Some(address) = value.filter(|_| record.op == Opcode::DbgDeclare && since(cx, 19)) {
            let fits = address.ty.is_ptr() || address.ty.is_int() || address.ty.is_unknown();
            ensure!(
                fits,
                cx.scope.place(address.typed_span()),
                "the address of a variable must be a pointer or an integer"
            );
        }
        let variable = self.operand(record, record.rest.first(), NodeKind::LocalVariable)?;
        self.summary.refer_to(cx, variable, Link::DEBUG);
        let expression = self.operand(record, record.rest.get(1), NodeKind::Expression)?;
        self.summary.refer_to(cx, expression, Link::DEBUG);
        if record.op == Opcode::DbgAssign {
            let id = self.operand(record, record.rest.get(2), NodeKind::AssignId)?;
            self.mention(id, cx.scope.place(record.rest[2].span), Mention::AssignRecord);
            self.value(record, record.rest.get(3), false)?;
            let address_expression = self.operand(record, record.rest.get(4), NodeKind::Expression)?;
            self.summary.refer_to(cx, address_expression, Link::DEBUG);
        }
        let location = self.location(record, variable)?;
        if self.has_subprogram && location.field(Field::InlinedAt).is_none() {
            self.argument(variable, record.rest[0].span)?;
        }
        if expression.fields.is_empty() || expression::check(expression).is_err() {
            return Ok(());
        }
        let at = cx.scope.place(record.rest[1].span);
        if !has_flags(variable, DIFlagArtificial) {
            expression::fragment(cx, variable, expression, at)?;
        }
        let is_stray = expression::is_entry_value(expression)
            && since(cx, 17)
            && !value.is_some_and(|value| self.has_entry_value(value));
        ensure!(!is_stray, at, "in IR, only a `swiftasync` argument can have an entry value");
        Ok(())
    }

    /// An operand that must be a value, or an empty node for one that is gone. Gives the value, if it is just one.
    fn value(&self, record: &Record<'_>, operand: Option<&Operand>, may_be_list: bool) -> Checked<Option<&'a Operand>> {
        let Some(operand) = operand else { return fail(record.at, "this needs a value") };
        let stands_in = |node: Node<'_>| match node.kind {
            NodeKind::ArgList => may_be_list,
            NodeKind::Expression | NodeKind::AssignId => true,
            // As the argument of a call, a tuple of one constant is that constant, and one of `null` is empty.
            NodeKind::Tuple if record.is_call && node.fields.len() == 1 => {
                node.elements().all(|only| matches!(only.value, Md::Null | Md::Value(_)))
            }
            kind => kind == NodeKind::Tuple && node.fields.is_empty(),
        };
        match operand.value {
            Value::Metadata(Md::Value(id)) => Ok(Some(&self.cx.pool[id])),
            Value::Metadata(md) if self.cx.scope.is_unknown(md) => Err(None),
            _ if self.node(operand).is_some_and(stands_in) => Ok(None),
            _ => fail(self.cx.scope.place(operand.span), "expected a typed value as metadata, or `!{}` for none"),
        }
    }

    fn has_entry_value(&self, operand: &Operand) -> bool {
        let header = self.function.header;
        match operand.value {
            Value::Arg(arg) => header
                .params()
                .get(arg.as_u32() as usize)
                .is_none_or(|param| header.pool().has(param.attrs, Kind::SwiftAsync)),
            value => matches!(value, Value::Undef | Value::Poison) || value.is_unknown(),
        }
    }

    fn argument(&mut self, variable: Node<'a>, span: Span) -> Checked {
        let (position, scope) = (number(variable, Field::Arg), self.cx.scope);
        let previous = if position == 0 { None } else { self.arguments.insert(position, (variable, span)) };
        match previous.filter(|&(other, _)| !same_node(variable, other)) {
            Some((_, earlier)) => {
                Flaw::new(scope.place(span), format!("two variables claim to be argument {position}"))
                    .related(scope.place(earlier), "the other one")
                    .stop()
            }
            None => Ok(()),
        }
    }
}

/// A debug record, however it is written.
struct Record<'a> {
    op: Opcode,
    is_call: bool,
    at: Place,
    /// The first operand: a value, or a label.
    value: Option<&'a Operand>,
    /// The variable, the expression, and those of an assignment.
    rest: &'a [Operand],
    location: Option<(Md, Span)>,
}

#[inline]
fn key_instruction(cx: Cx<'_>, location: Node<'_>) -> Checked {
    let Some(group) = location.field(Field::AtomGroup).filter(|group| group.int() != Some(0)) else { return Ok(()) };
    let is_enabled = |subprogram: Node<'_>| {
        subprogram.field(Field::KeyInstructions).is_some_and(|flag: Element<'_>| flag.value == Md::Bool(true))
    };
    let fits = home(cx, location).and_then(|index| subprogram_at(cx, index)).is_none_or(is_enabled);
    ensure!(fits, group, "`atomGroup` needs `keyInstructions: true` in the location's subprogram");
    Ok(())
}

/// Whether a call goes straight to a definition that has debug info, and that the linker cannot replace.
fn is_inlinable(cx: Cx<'_>, call: &Inst) -> bool {
    let callee = cx.pool.callee(call).and_then(|callee| cx.module.global(callee.value.global()?));
    callee.is_some_and(|callee| {
        let may_be_preempted = || {
            !callee.has(Kind::DsoLocal)
                && !callee.has_local_linkage()
                && !callee.has(Kind::Hidden)
                && !callee.has(Kind::Protected)
                && cx.module.flag("SemanticInterposition").is_some_and(|flag| flag.int() != Some(0))
        };
        callee.kind == GlobalKind::Function
            && callee.is_definition
            && debug_attachment(callee).is_some()
            && cx.pool.call(call).is_some_and(|call| call.signature.ty == callee.value_ty)
            && !matches!(callee.linkage(), Kind::Weak | Kind::LinkOnce)
            && !may_be_preempted()
    })
}
