//! From a draft to text edits: the new body is written piece by piece, out of the old text wherever it can be.

use std::borrow::Cow;

use irls_graph::Graph;
use irls_ir::{AttachmentKind, BlockId, Inst, InstId, Place};
use irls_syntax::{ChunkKind, Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Draft, FuncId, Locals, Naming, Role, Val,
    comments::{Item, comments, is_preds_comment, items, longest_rising},
    instr::{each_operand, text_start},
    names::NewNames,
    output::Output,
};
use crate::{
    Refusal, TextEdit,
    lines::{comment_end, indentation, inner_comments, is_directive},
    refuse,
};

/// LLVM starts a label's `; preds =` comment after this much.
const PREDS_INDENT: &str = "                                                  ";

impl Draft<'_> {
    pub(crate) fn finish(self) -> Result<(), Refusal> {
        if !self.touched {
            return Ok(());
        }
        let items = items(self.original.body);
        let mut writer = Writer::new(&self, &items);
        let arguments = writer.arguments();
        writer.functions()?;
        let elsewhere = writer.block_addresses()?;
        let here = arguments
            .into_iter()
            .chain(writer.output.edits)
            .map(|edit| (self.original.scope.place(edit.span), edit.text));
        for (place, text) in here.chain(elsewhere).collect::<Vec<_>>() {
            self.editor.replace(place, text);
        }
        Ok(())
    }
}

struct Writer<'d, 'a> {
    draft: &'d Draft<'a>,
    old: &'a str,
    items: &'d [Item],
    /// The position of each local's item, plus one.
    positions: Locals<usize>,
    /// For each item, whether it stays in its place.
    stays: Vec<bool>,
    names: NewNames,
    edges: Graph<BlockId>,
    output: Output<'a>,
    newline: &'static str,
    inst_indent: &'a str,
    label_indent: &'a str,
    /// Whether a blank line comes before each label but the first.
    spaces_blocks: bool,
    /// Whether the last thing written was new or a comment, so that the next must start a line.
    needs_line: bool,
}

impl<'d, 'a> Writer<'d, 'a> {
    fn new(draft: &'d Draft<'a>, items: &'d [Item]) -> Self {
        let old = &*draft.original.body.pool.text;
        let mut positions = Locals::<usize>::new(draft.original.body);
        items.iter().zip(1..).for_each(|(item, position)| _ = positions.set(item.local, position));
        let order: Vec<usize> =
            draft.locals(FuncId::ORIGINAL).filter_map(|local| positions.get(local)?.checked_sub(1)).collect();
        let mut stays = vec![false; items.len()];
        longest_rising(&order).into_iter().for_each(|position| stays[order[position]] = true);
        let indent = |is_label| {
            items
                .iter()
                .filter(|item| item.local.block().is_some() == is_label)
                .find_map(|item| indentation(old, item.span.start))
        };
        let second_label = items.iter().skip(1).find(|item| item.local.block().is_some());
        Writer {
            draft,
            old,
            items,
            positions,
            stays,
            names: draft.new_names(),
            edges: draft.all_edges(),
            output: Output::new(old),
            newline: draft.editor.newline(),
            inst_indent: indent(false).unwrap_or("  "),
            label_indent: indent(true).unwrap_or(""),
            spaces_blocks: second_label.is_none_or(|label| old[label.lead].matches('\n').count() > 1),
            needs_line: false,
        }
    }

    /// The final name of a local, with its `%`.
    fn name(&self, local: Val) -> Cow<'_, str> {
        let old = || self.draft.original_name(local).map_or_else(|| "%".to_owned(), |name| format!("%{name}")).into();
        self.names.of(local).map_or_else(old, Cow::Borrowed)
    }

    fn is_renamed(&self, local: Val) -> bool {
        self.names.of(local).is_some()
    }

    /// Whether a local had a number that was not written, and can go on so.
    fn stays_implicit(&self, local: Val) -> bool {
        let binding = self.draft.original_binding(local);
        binding.number.is_some() && !binding.is_written() && *self.draft.naming(local) == Naming::Numbered
    }

    fn arguments(&self) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for (id, arg) in self.draft.original.body.args.iter() {
            let local = Val::Arg(id);
            if self.is_renamed(local) && !self.stays_implicit(local) {
                let (span, gap) =
                    if arg.name.is_written() { (arg.name.span, "") } else { (Span::at(arg.span.end), " ") };
                edits.push(TextEdit::replace(span, format!("{gap}{}", self.name(local))));
            }
        }
        edits
    }

    fn functions(&mut self) -> Result<(), Refusal> {
        let (draft, body) = (self.draft, self.draft.original.body);
        self.output.done =
            self.items.first().map_or(comment_end(self.old, body.span.start + 1), |first| first.lead.start);
        let closing = Span::new(
            self.items.last().map_or(self.output.done, |last| last.trail.end),
            comment_end(self.old, body.span.end),
        );
        self.leave_comments(0);
        self.body(FuncId::ORIGINAL)?;
        self.begin_kept(closing, "");
        self.output.window = Span::default();
        for (func, header) in draft.headers.iter().skip(1) {
            let args: Vec<_> = header
                .args
                .iter()
                .map(|&arg| format!("{} {}", draft.args[arg].text, self.name(Val::Arg(arg))))
                .collect();
            let newline = self.newline;
            self.output.write(&format!("{newline}{newline}{}({}){} {{", header.before, args.join(", "), header.after));
            self.body(func)?;
            self.output.write(&format!("{newline}}}"));
        }
        self.output.keep(Span::at(closing.end));
        Ok(())
    }

    fn body(&mut self, func: FuncId) -> Result<(), Refusal> {
        for (index, block) in self.draft.blocks(func).enumerate() {
            self.draft.editor.source().interrupt.poll();
            let local = Val::Block(block);
            let was_entry = block == BlockId::ENTRY && func == FuncId::ORIGINAL;
            if !(self.stays_implicit(local) && (index == 0) == was_entry) {
                self.item(local, index == 0, |writer, trail| writer.label(block, index == 0, trail))?;
            }
            for inst in self.draft.insts(block) {
                self.item(Val::Inst(inst), false, |writer, trail| writer.instr(func, inst, trail))?;
            }
        }
        Ok(())
    }

    /// Writes a label or an instruction with the comments above it. `write` is given the rest of its old line.
    fn item(
        &mut self,
        local: Val,
        is_first: bool,
        write: impl FnOnce(&mut Self, &'a str) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let position = self.positions.get(local).and_then(|position| position.checked_sub(1));
        let item = position.map(|position| &self.items[position]);
        let indent = if local.block().is_some() { self.label_indent } else { self.inst_indent };
        let stays = position.is_some_and(|position| self.stays[position]);
        if local.block().is_some() && !is_first && self.spaces_blocks && (!stays || position == Some(0)) {
            self.output.write(self.newline);
        }
        self.output.window = Span::default();
        match item {
            Some(item) if stays => {
                self.begin_kept(item.lead, indent);
                self.output.window = item.span.cover(item.trail);
            }
            _ => {
                let own = item.into_iter().flat_map(|item| comments(self.old, item.lead)).map(|line| &self.old[line]);
                let lines: String = own
                    .filter(|line| !is_directive(line))
                    .chain([indent])
                    .flat_map(|line| [self.newline, line])
                    .collect();
                self.output.write(&lines);
            }
        }
        write(self, item.map_or("", |item| &self.old[item.trail]))?;
        self.needs_line = !stays;
        if let Some((item, inst)) = item.zip(local.inst().filter(|&inst| self.draft.instrs.unchanged(inst).is_none())) {
            self.leave_inner_comments(item, Some(inst));
        }
        if let Some(position) = position.filter(|_| stays) {
            self.leave_comments(position + 1);
        }
        Ok(())
    }

    /// Keeps the text before an item that stays, with a line break first if it has none and needs one.
    fn begin_kept(&mut self, lead: Span, indent: &str) {
        if self.needs_line && !self.old[lead].starts_with(['\n', '\r']) {
            self.output.write(&format!("{}{indent}", self.newline));
        }
        self.output.keep(lead);
    }

    /// Writes what is left of the items from `first` on that do not stay: FileCheck lines, and every comment of one that is gone.
    fn leave_comments(&mut self, first: usize) {
        let gone = self.stays[first..].iter().take_while(|stays| !**stays).count();
        for item in &self.items[first..first + gone] {
            let is_removed = self.draft.func_of(item.local).is_none();
            for line in comments(self.old, item.lead).filter(|&line| is_removed || is_directive(&self.old[line])) {
                self.output.write(self.newline);
                self.output.keep(line);
            }
            if is_removed {
                self.leave_inner_comments(item, None);
            }
            let trail = &self.old[item.trail];
            if is_removed && !trail.trim().is_empty() && !is_preds_comment(trail) {
                self.output.write(&format!("{}{}{}", self.newline, self.inst_indent, trail.trim_start()));
            }
            self.needs_line = true;
        }
    }

    /// Writes the comments from between an item's tokens that `inst`, which is what became of it, no longer holds.
    fn leave_inner_comments(&mut self, item: &Item, inst: Option<InstId>) {
        let (draft, old) = (self.draft, &self.old[item.span]);
        if !old.contains(';') {
            return;
        }
        let mut kept = FxHashSet::default();
        if let Some(inst) = inst {
            let (instr, body) = (draft.instr(inst), draft.original.body);
            let operands =
                instr.operands.iter().flat_map(|it| [&*it.before, draft.constant_text(it.value).unwrap_or("")]);
            let attachments = instr.attachments.iter().flat_map(|it| [&*it.before, &*it.node]);
            let equals = Span::new(item.span.start, text_start(&body.pool, &body.insts[inst]));
            kept.extend(operands.chain(attachments).chain([&*instr.tail, &self.old[equals]]).flat_map(inner_comments));
        }
        for comment in inner_comments(old).filter(|comment| !kept.contains(comment)) {
            self.output.write(&format!("{}{}{comment}", self.newline, self.inst_indent));
            self.needs_line = true;
        }
    }

    fn label(&mut self, block: BlockId, is_entry: bool, trail: &'a str) -> Result<(), Refusal> {
        let (local, binding) = (Val::Block(block), self.draft.original_binding(Val::Block(block)));
        let is_new = self.is_renamed(local) || !binding.is_written();
        let label: Cow<'_, str> =
            if is_new { [&self.name(local)[1..], ":"].concat().into() } else { self.old[binding.span].into() };
        self.output.write(&label);
        if !is_preds_comment(trail)
            && (!trail.is_empty()
                || (binding.is_written() && block != BlockId::ENTRY)
                || !self.draft.editor.has_preds_comments())
        {
            self.output.write(trail);
            return Ok(());
        }
        let old_preds = if binding.is_written() { self.draft.original.cfg().preds(block) } else { &[] };
        let preds = self.edges.preds(block);
        if !is_new && preds == old_preds && !preds.iter().any(|&pred| self.is_renamed(Val::Block(pred))) {
            self.output.write(trail);
        } else if !is_entry {
            // LLVM lists the latest edge first.
            let mut preds: Vec<_> = preds.iter().rev().copied().collect();
            if preds.len() > 1 {
                let listed = trail.trim_start().split([',', '=']).map(str::trim).filter(|name| name.starts_with('%'));
                let listed: FxHashMap<Name<'_>, usize> = listed.map(Name::of).zip(0..).collect();
                preds.sort_by_cached_key(|&pred| listed.get(&self.draft.original_name(Val::Block(pred))?).copied());
            }
            let gap = PREDS_INDENT.len().saturating_sub(self.label_indent.len() + label.chars().count()).max(1);
            self.output.pending.push_str(&PREDS_INDENT[..gap]);
            self.output.write(if preds.is_empty() { "; No predecessors!" } else { "; preds = " });
            for (index, &pred) in preds.iter().enumerate() {
                self.output.write(if index > 0 { ", " } else { "" });
                self.reference(Val::Block(pred), "");
            }
        }
        Ok(())
    }

    fn instr(&mut self, func: FuncId, inst: InstId, trail: &'a str) -> Result<(), Refusal> {
        let (draft, local) = (self.draft, Val::Inst(inst));
        let binding = draft.original_binding(local);
        if *draft.naming(local) != Naming::None && !self.stays_implicit(local) {
            self.reference(local, &self.old[binding.span]);
            let body = draft.original.body;
            let equals =
                binding.is_written().then(|| Span::new(binding.span.end, text_start(&body.pool, &body.insts[inst])));
            self.output.write(equals.map_or(" = ", |equals| &self.old[equals]));
        }
        let location = draft.locations.get(local).copied().flatten();
        match draft.instrs.unchanged(inst) {
            Some(model) => self.unchanged(func, model, location)?,
            None => self.changed(func, inst, location)?,
        }
        self.output.write(trail);
        Ok(())
    }

    /// Writes the old text, but for the locals that are now spelt in another way.
    fn unchanged(&mut self, func: FuncId, inst: &Inst, location: Option<u32>) -> Result<(), Refusal> {
        let (old, pool) = (self.old, &self.draft.original.body.pool);
        let (mut done, mut result) = (text_start(pool, inst), Ok(()));
        each_operand(pool, inst, |operand, role| {
            if let Some(local) = Val::local(operand.value)
                && (self.is_renamed(local) || self.draft.func_of(local) != Some(func))
                && result.is_ok()
            {
                self.output.write(&old[Span::new(done, operand.span.start)]);
                (result, done) = (self.operand(func, local, role, ""), operand.span.end);
            }
        });
        if let Some(number) = location
            && let Some((_, span)) = pool.location(inst)
        {
            self.output.write(&old[Span::new(done, span.start)]);
            self.node(number);
            done = span.end;
        }
        self.output.write(&old[Span::new(done, inst.span.end)]);
        result
    }

    fn changed(&mut self, func: FuncId, inst: InstId, location: Option<u32>) -> Result<(), Refusal> {
        let (draft, instr) = (self.draft, self.draft.instr(inst));
        for (operand, count) in instr.operands.iter().zip(1..) {
            self.output.write(&operand.before);
            match draft.constant_text(operand.value) {
                _ if let Some(number) = location.filter(|_| instr.is_record() && count == instr.operands.len()) => {
                    self.node(number)
                }
                Some(text) => self.output.write(if text == operand.spelling { operand.spelling } else { text }),
                None => self.operand(func, operand.value, operand.role, operand.spelling)?,
            }
        }
        self.output.write(&instr.tail);
        for attachment in &instr.attachments {
            self.output.write(&attachment.before);
            match location.filter(|_| attachment.kind == AttachmentKind::Dbg) {
                Some(number) => self.node(number),
                None => self.output.write(&attachment.node),
            }
        }
        Ok(())
    }

    fn node(&mut self, number: u32) {
        self.output.pending.extend(["!", itoa::Buffer::new().format(number)]);
    }

    fn operand(&mut self, func: FuncId, local: Val, role: Role, spelling: &str) -> Result<(), Refusal> {
        match self.draft.func_of(local) == Some(func) {
            true => self.reference(local, spelling),
            false if role == Role::Debug => self.output.write("poison"),
            false => refuse!("{} would still be used where it is no longer defined", self.draft.describe(local)),
        }
        Ok(())
    }

    /// Writes a local's name, as it was spelt if that is still right.
    fn reference(&mut self, local: Val, spelling: &str) {
        match self.names.of(local) {
            Some(new) => self.output.write(if new == spelling { spelling } else { new }),
            None if spelling.starts_with('%') && Some(Name::of(spelling)) == self.draft.original_name(local) => {
                self.output.write(spelling)
            }
            None => {
                let name = self.name(local).into_owned();
                self.output.write(&name);
            }
        }
    }

    /// The edits that keep each `blockaddress` of this function's blocks right.
    fn block_addresses(&self) -> Result<Vec<(Place, String)>, Refusal> {
        let (draft, mut edits) = (self.draft, Vec::new());
        for block in draft.original.body.blocks.keys() {
            let local = Val::Block(block);
            let is_here = draft.func_of(local) == Some(FuncId::ORIGINAL);
            for &place in if is_here && !self.is_renamed(local) { &[] } else { draft.addresses_of(block) } {
                // Another function may be drafted too, and then the two sets of edits would clash.
                if !is_here || draft.editor.source().chunks[place.chunk as usize].kind == ChunkKind::Function {
                    refuse!(
                        "the address of {} is taken, so it must keep its name and its place",
                        draft.describe(local)
                    );
                }
                edits.push((place, self.name(local).into_owned()));
            }
        }
        Ok(edits)
    }
}
