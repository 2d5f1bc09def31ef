//! Lowering a function's body.

use cranelift_entity::PrimaryMap;
use irls_syntax::{Cursor, Kind, Text};

use super::{Lowerer, child, locals::Local};
use crate::{Arg, Binding, Block, Body, FaultKind, Module, Ty};

/// Lowers the body in `root`, the tree of `text`, which is the module's chunk number `chunk`.
///
/// `has_errors` says whether the parser reported any.
pub fn lower_body(root: impl Cursor, text: &Text, has_errors: bool, module: &Module, chunk: u32) -> Body {
    let mut lowerer = Lowerer::new(text, &module.context, &module.environment, has_errors);
    lowerer.module = Some(module);
    // Sizes that fit most code, so that few arrays grow. With few different sizes, the allocator hands out the memory that the
    // last body had, which is still in the cache.
    let lines = (text.len() / 40).max(64);
    let lines = if lines < 1 << 12 { lines.next_power_of_two() } else { lines };
    let mut body = Body { insts: PrimaryMap::with_capacity(lines), ..Body::default() };
    lowerer.pool.operands.reserve(2 * lines);
    lowerer.pool.attrs.reserve(lines);
    lowerer.pool.calls.reserve(lines / 4);
    lowerer.pool.params.reserve(lines / 2);
    lowerer.pool.type_uses.reserve(lines / 4);
    lowerer.locals.reserve(lines, text.len() / 80);
    body.blocks.reserve(lines / 4);

    let header = module.header(chunk);
    body.broken = header.is_none_or(|header| header.broken);
    for param in header.map_or(&[][..], |header| header.params()) {
        lowerer.locals.unsure = body.broken;
        let arg = Local::arg(body.args.next_key(), param.ty);
        let name = lowerer.bind(&mut body, param.name_span, arg);
        body.args.push(Arg { ty: param.ty, name, span: param.span });
    }
    lowerer.locals.unsure = body.broken;

    for entity in root.children() {
        match (entity.kind(), child(entity, Kind::Body)) {
            (_, Some(node)) => lowerer.body(&mut body, node),
            (Kind::UseListOrderDef, _) => body.use_list_orders.extend(lowerer.use_list_order(entity)),
            _ => {}
        }
    }
    lowerer.resolve_forward(&body);
    body.pool = lowerer.pool;
    body
}

impl Lowerer<'_> {
    fn body(&mut self, body: &mut Body, node: impl Cursor) {
        body.span = node.span();
        body.broken |= self.has_errors && node.children().last().is_none_or(|last| last.kind() != Kind::RBrace);
        self.locals_allowed = true;
        for part in node.children() {
            match part.kind() {
                Kind::Block => self.block(body, part),
                Kind::UseListOrderDef => body.use_list_orders.extend(self.use_list_order(part)),
                _ => {}
            }
        }
        self.locals_allowed = false;
    }

    fn block(&mut self, body: &mut Body, node: impl Cursor) {
        let label = node.children().next().filter(|first| first.kind() == Kind::LabelName);
        let mut label = label.map_or(Binding::default(), |it| Binding { span: it.span(), number: it.number() });
        let (id, first) = (body.blocks.next_key(), body.insts.len() as u32);
        if !self.bind_next(label, Local::block(id)) {
            label = self.bind(body, label.span, Local::block(id));
        }
        body.blocks.push(Block { label, span: node.span(), first, end: first });
        for line in node.children().filter(|line| line.kind() != Kind::LabelName) {
            let inst_id = body.insts.push(Self::empty_inst(line, id));
            let inst = &mut body.insts[inst_id];
            if self.is_broken(line) {
                self.broken_inst(line, inst);
                body.broken = true;
            } else {
                self.inst(line, inst);
            }
            body.opcodes.0[inst.op as usize] += 1;
            let name = inst.result.span;
            if inst.ty == Ty::VOID && !name.is_empty() {
                self.fault(name, FaultKind::NamedVoid);
                inst.ty = Ty::UNKNOWN;
            }
            if inst.broken && name.is_empty() {
                self.locals.unsure = true;
            } else if inst.ty != Ty::VOID {
                let local = Local::inst(inst_id, inst.ty);
                if !self.bind_next(inst.result, local) {
                    body.insts[inst_id].result = self.bind(body, name, local);
                }
            }
        }
        body.blocks[id].end = body.insts.len() as u32;
    }
}
