//! Lowering top-level entities.

use irls_syntax::{Class, Cursor, Kind, Name, Span, SyntaxError, Text, debug_info::NodeKind, literal};

use super::{Lowerer, child, each_token, values::Typed};
use crate::{
    ComdatDef, Context, Directive, Environment, Global, GlobalKind, GroupDef, Id, Items, List, MdNode, MetadataDef,
    NamedMetadata, Operand, Param, Signature, Ty, TypeDef, UseListOrder, Value,
};

/// Lowers the entities in `root`, the tree of `text`. Of a function definition it takes the header alone.
pub fn lower_items(
    root: impl Cursor,
    text: &Text,
    errors: &[SyntaxError],
    context: &Context,
    environment: &Environment,
) -> Items {
    let mut lowerer = Lowerer::new(text, context, environment, !errors.is_empty());
    let mut items = Items::default();
    for entity in root.children() {
        lowerer.entity(&mut items, entity);
        if !matches!(entity.kind(), Kind::SourceFilenameDef | Kind::TargetDef | Kind::Error | Kind::Foreign) {
            items.first_entity.get_or_insert(entity.span().start);
        }
    }
    if !items.has_body {
        items.syntax_errors = errors.to_vec();
    }
    items.names_address_space = lowerer.names_address_space;
    items.pool = lowerer.pool;
    items.pool.find_notable();
    items.pool.shrink_to_fit();
    items.metadata.shrink_to_fit();
    items.globals.shrink_to_fit();
    items
}

impl Lowerer<'_> {
    fn entity<C: Cursor>(&mut self, items: &mut Items, node: C) {
        let (span, broken) = (node.span(), self.is_broken(node));
        let Some(first) = node.children().next() else { return };
        let name_span = first.span();
        let after_name = || node.children().skip(1).filter(|_| !broken);
        match node.kind() {
            Kind::MetadataDef => {
                let number = self.number(first);
                items.metadata.push(MetadataDef { number, name_span, node: self.defined_node(node, broken) });
            }
            Kind::FunctionDef | Kind::FunctionDecl => {
                items.has_body = node.kind() == Kind::FunctionDef;
                items.globals.reserve_exact(usize::from(items.has_body));
                items.globals.extend(self.global(first, GlobalKind::Function, items.has_body));
            }
            Kind::GlobalDef => items.globals.extend(self.global(node, GlobalKind::Variable, false)),
            Kind::TypeDef => {
                let written = after_name().find(|part| part.kind().is(Class::TYPE));
                let body = written.map(|body| self.ty(body)).or(broken.then_some(Ty::UNKNOWN));
                let is_alias = written.is_some_and(|body| body.kind() != Kind::StructType);
                items.types.push(TypeDef { name: self.symbol(first), name_span, span, body, is_alias });
            }
            Kind::ComdatDef => {
                let selection = after_name().last().map(Cursor::kind);
                items.comdats.push(ComdatDef { name: self.symbol(first), name_span, span, selection });
            }
            Kind::GroupDef => {
                let Some(name) = child(node, Kind::GroupId) else { return };
                let attrs = self.attr_list(
                    after_name().filter(|part| part.kind() == Kind::Attribute || part.kind().is(Class::ATTRIBUTE)),
                );
                items.groups.push(GroupDef { number: self.number(name), name_span: name.span(), span, attrs, broken });
            }
            Kind::NamedMetadataDef => {
                let name = self.context.symbol(&Name::Text(literal::unescape(&self.text_of(first)[1..])));
                items.named_metadata.push(NamedMetadata {
                    name,
                    name_span,
                    span,
                    node: self.defined_node(node, broken),
                });
            }
            Kind::SourceFilenameDef | Kind::TargetDef | Kind::ModuleAsm => {
                let kind =
                    after_name().map(Cursor::kind).find(|kind| kind.is(Class::KEYWORD)).unwrap_or(Kind::SourceFilename);
                items.directives.extend(after_name().last().map(|string| Directive {
                    kind,
                    span,
                    string: string.span(),
                }));
            }
            Kind::UseListOrderDef => items.use_list_orders.extend(self.use_list_order(node)),
            Kind::SummaryDef if !broken => items.summaries.push(span),
            _ => {}
        }
    }

    #[inline]
    fn defined_node(&mut self, definition: impl Cursor, broken: bool) -> Id<MdNode> {
        let mut distinct = false;
        for part in definition.children().skip(1).filter(|_| !broken) {
            distinct |= part.kind() == Kind::Distinct;
            if part.kind().is(Class::METADATA) {
                return self.node(part, distinct);
            }
        }
        self.store_node(MdNode {
            kind: NodeKind::Unknown,
            distinct,
            span: Span::at(definition.span().end),
            fields: List::default(),
        })
    }

    /// Lowers a `GlobalDef` or a `Header`. `None` if it has no name.
    fn global<C: Cursor>(&mut self, node: C, kind: GlobalKind, is_definition: bool) -> Option<Global> {
        let name = child(node, Kind::GlobalName).or_else(|| child(child(node, Kind::Error)?, Kind::GlobalName))?;
        let mut global = Global {
            kind,
            name: self.symbol(name),
            name_span: name.span(),
            span: node.span(),
            broken: self.is_broken(node),
            is_definition,
            value_ty: Ty::UNKNOWN,
            ty_span: Span::default(),
            ptr_ty: Ty::UNKNOWN,
            convention: 0,
            attrs: List::default(),
            initializer: None,
            signature: None,
            attachments: List::default(),
        };
        if global.broken {
            global.signature = (kind == GlobalKind::Function).then(|| self.guessed_signature(node));
            return Some(global);
        }
        let (attrs, attachments) = (self.begin_attrs(), self.pool.attachments.len());
        let (mut typed, mut ret_attrs) = (Typed::implied(Ty::UNKNOWN), List::default());
        for part in node.children().skip(1) {
            match part.kind() {
                Kind::GlobalName if part.span() == global.name_span => {}
                Kind::Alias => global.kind = GlobalKind::Alias,
                Kind::IFunc => global.kind = GlobalKind::IFunc,
                Kind::Equals | Kind::Global => {}
                Kind::Comma => typed = Typed::implied(Ty::UNKNOWN),
                Kind::Attachment => self.attachment(part),
                Kind::ReturnAttrs => ret_attrs = self.attr_list(part.children()),
                Kind::ParamList => global.signature = Some(self.signature(typed, ret_attrs, part, false)),
                kind if kind.is(Class::TYPE) => {
                    typed = self.typed(part);
                    if global.ty_span.is_empty() {
                        (global.value_ty, global.ty_span) = (typed.ty, typed.span);
                    }
                }
                kind if kind.is(Class::VALUE) => {
                    let mut operand = self.operand(typed, part);
                    if let (Value::Expr(expr), true) = (operand.value, typed.span.is_empty()) {
                        operand.ty = self.pool[expr].ty;
                    }
                    (global.initializer, global.is_definition) = (Some(self.store_operand(operand)), true);
                }
                _ => self.push_attr(part, Some(global.name)),
            }
        }
        global.attrs = self.finish_attrs(attrs);
        global.convention = self.pool.convention(global.attrs);
        global.attachments = List::new(attachments, self.pool.attachments.len());
        global.value_ty = global.signature.map_or(global.value_ty, |signature| signature.ty);
        global.ptr_ty = match global.kind {
            GlobalKind::Variable => self.pointer(global.attrs, 0),
            GlobalKind::Function => self.pointer(global.attrs, self.environment.program_address_space()),
            _ => global.initializer.map(|target| self.pool[target].ty).filter(|ty| ty.is_ptr()).unwrap_or(Ty::UNKNOWN),
        };
        Some(global)
    }

    /// Takes every local name in a broken header for a parameter, so that the body's uses of them are not reported too.
    fn guessed_signature(&mut self, header: impl Cursor) -> Signature {
        let (start, nowhere) = (self.pool.params.len(), Span::default());
        each_token(header, &mut |token| {
            if matches!(token.kind(), Kind::LocalName | Kind::TypeName) {
                let span = token.span();
                self.pool.params.push(Param {
                    ty: Ty::UNKNOWN,
                    ty_span: nowhere,
                    span,
                    attrs: List::default(),
                    name_span: span,
                });
            }
        });
        let params = List::new(start, self.pool.params.len());
        let (ty, ret_attrs) = (Ty::UNKNOWN, List::default());
        Signature { ty, ret: ty, ret_span: nowhere, ret_attrs, params, params_span: nowhere, ellipsis: false }
    }

    pub(super) fn use_list_order(&mut self, node: impl Cursor) -> Option<UseListOrder> {
        if self.is_broken(node) {
            return None;
        }
        let is_block = child(node, Kind::UseListOrderBb).is_some();
        let mut parts = node.children().skip(1);
        let operand = if is_block {
            Operand::new(self.block_address(Ty::UNKNOWN, node), Ty::UNKNOWN, node.span(), Span::default())
        } else {
            let typed = self.typed(parts.next()?);
            self.operand(typed, parts.next()?)
        };
        let indices =
            parts.filter(|part| part.kind() == Kind::IntLiteral).map(|index| self.unsigned(index) as u32).collect();
        Some(UseListOrder {
            span: node.span(),
            value: self.store_operand(operand),
            is_block,
            indices,
            in_body: self.locals_allowed,
        })
    }
}
