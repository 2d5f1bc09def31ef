//! A module: the items of its chunks, and an index of their names. It holds nothing of any function's body.

use std::sync::Arc;

use irls_syntax::{Kind, ModuleKind, Name};
use rustc_hash::FxHashMap;

use crate::{
    ComdatDef, Context, Directive, Entity, Environment, Global, GroupDef, In, Items, MdField, MdNode, MetadataDef,
    NamedMetadata, Node, Place, Scope, Symbol, TypeDef,
    environment::{data_layout, directive},
    target::{DataLayout, Triple},
    types::{NamedStruct, shape_structs},
};

/// An item's chunk, and its position in that chunk's list.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    chunk: u32,
    index: u32,
}

/// Where a name is defined twice, the first definition counts.
pub struct Module {
    pub context: Arc<Context>,
    pub kind: ModuleKind,
    pub environment: Arc<Environment>,
    /// The default layout if the module gives none, or a wrong one.
    pub layout: DataLayout,
    pub triple: Triple,
    chunks: Vec<Arc<Items>>,
    globals: FxHashMap<Symbol, Slot>,
    types: FxHashMap<Symbol, Slot>,
    comdats: FxHashMap<Symbol, Slot>,
    /// Of the definitions of one group, LLVM keeps the last. Those of one named list it merges.
    groups: FxHashMap<u32, Vec<Slot>>,
    named_metadata: FxHashMap<Symbol, Vec<Slot>>,
    metadata: MetadataIndex,
    /// For each chunk, how many nodes come before its first; then their total.
    first_nodes: Vec<u32>,
    pub(crate) structs: FxHashMap<Symbol, NamedStruct>,
}

/// Where each number's node is among its chunk's nodes. Printers number nodes densely, and people do not.
#[derive(Default)]
struct MetadataIndex {
    dense: Vec<Slot>,
    sparse: FxHashMap<u32, Slot>,
    /// One more than the highest number.
    end: u32,
}

const NO_SLOT: Slot = Slot { chunk: u32::MAX, index: 0 };

impl MetadataIndex {
    #[inline]
    fn get(&self, number: u32) -> Option<Slot> {
        self.dense.get(number as usize).or_else(|| self.sparse.get(&number)).copied().filter(|&slot| slot != NO_SLOT)
    }

    fn insert(&mut self, number: u32, slot: Slot) {
        self.end = self.end.max(number.saturating_add(1));
        let known = self.dense.get_mut(number as usize).unwrap_or_else(|| self.sparse.entry(number).or_insert(NO_SLOT));
        if *known == NO_SLOT {
            *known = slot;
        }
    }
}

fn slots<'a, T: 'a>(chunks: &'a [Arc<Items>], list: fn(&Items) -> &[T]) -> impl Iterator<Item = (&'a T, Slot)> {
    chunks.iter().zip(0..).flat_map(move |(items, chunk)| {
        list(items).iter().zip(0..).map(move |(item, index)| (item, Slot { chunk, index }))
    })
}

fn first_by_name<T>(
    chunks: &[Arc<Items>],
    list: fn(&Items) -> &[T],
    name: fn(&T) -> Symbol,
) -> FxHashMap<Symbol, Slot> {
    let mut index = FxHashMap::default();
    index.reserve(chunks.iter().map(|items| list(items).len()).sum());
    slots(chunks, list).for_each(|(item, slot)| _ = index.entry(name(item)).or_insert(slot));
    index
}

fn all_by_name<T, K: Eq + std::hash::Hash>(
    chunks: &[Arc<Items>],
    list: fn(&Items) -> &[T],
    name: fn(&T) -> K,
) -> FxHashMap<K, Vec<Slot>> {
    let mut index = FxHashMap::<K, Vec<Slot>>::default();
    slots(chunks, list).for_each(|(item, slot)| index.entry(name(item)).or_default().push(slot));
    index
}

impl Module {
    /// Indexes `chunks`, which were lowered in `environment`.
    pub fn new(
        context: Arc<Context>,
        kind: ModuleKind,
        environment: Arc<Environment>,
        chunks: Vec<Arc<Items>>,
    ) -> Module {
        let numbered: usize = chunks.iter().map(|items| items.metadata.len()).sum();
        let mut metadata = MetadataIndex { dense: vec![NO_SLOT; numbered + numbered / 8], ..MetadataIndex::default() };
        slots(&chunks, |items| &items.metadata)
            .for_each(|(def, slot)| metadata.insert(def.number, Slot { index: def.node.0, ..slot }));
        let mut first_nodes = vec![0];
        chunks
            .iter()
            .for_each(|items| first_nodes.push(first_nodes[first_nodes.len() - 1] + items.pool.nodes.len() as u32));
        let mut module = Module {
            context,
            kind,
            environment,
            layout: data_layout(&chunks),
            triple: Triple::parse(&directive(&chunks, Kind::Triple).unwrap_or_default()),
            globals: first_by_name(&chunks, |items| &items.globals, |global| global.name),
            types: first_by_name(&chunks, |items| &items.types, |def| def.name),
            comdats: first_by_name(&chunks, |items| &items.comdats, |def| def.name),
            groups: all_by_name(&chunks, |items| &items.groups, |def| def.number),
            named_metadata: all_by_name(&chunks, |items| &items.named_metadata, |def| def.name),
            metadata,
            first_nodes,
            structs: FxHashMap::default(),
            chunks,
        };
        module.number_unnamed_globals();
        shape_structs(&mut module);
        module
    }

    /// `@""` takes the next free number.
    fn number_unnamed_globals(&mut self) {
        let Some(unnamed) = self.symbol("").filter(|name| self.globals.contains_key(name)) else { return };
        let mut next = 0;
        for (global, slot) in slots(&self.chunks, |items| &items.globals) {
            if global.name == unnamed {
                self.globals.entry(self.context.symbol(&Name::Number(next))).or_insert(slot);
                next = next.saturating_add(1);
            } else if let Name::Number(number) = self.context.name(global.name) {
                next = number.saturating_add(1);
            }
        }
    }

    pub fn chunk_count(&self) -> u32 {
        self.chunks.len() as u32
    }

    #[inline]
    pub fn items(&self, chunk: u32) -> In<'_, Items> {
        let items = &*self.chunks[chunk as usize];
        Scope { module: self, pool: &items.pool, chunk }.with(items)
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = In<'_, Items>> + Clone {
        (0..self.chunk_count()).map(|chunk| self.items(chunk))
    }

    #[inline]
    fn at<T>(&self, slot: Slot, list: impl Fn(&Items) -> &[T]) -> In<'_, T> {
        let items = self.items(slot.chunk);
        items.scope.with(&list(items.item)[slot.index as usize])
    }

    /// Every item of one of the lists of [`Items`], in the order of the text, repeated names included.
    pub fn all<'a, T: 'a>(&'a self, list: fn(&Items) -> &[T]) -> impl Iterator<Item = In<'a, T>> + Clone {
        self.chunks().flat_map(move |items| list(items.item).iter().map(move |item| items.scope.with(item)))
    }

    pub fn globals(&self) -> impl Iterator<Item = In<'_, Global>> + Clone {
        self.all(|items| &items.globals)
    }

    pub fn type_defs(&self) -> impl Iterator<Item = In<'_, TypeDef>> + Clone {
        self.all(|items| &items.types)
    }

    pub fn directives(&self) -> impl Iterator<Item = In<'_, Directive>> + Clone {
        self.all(|items| &items.directives)
    }

    #[inline]
    pub fn global(&self, name: Symbol) -> Option<In<'_, Global>> {
        self.globals.get(&name).map(|&slot| self.at(slot, |items| &items.globals))
    }

    pub fn global_named(&self, name: &str) -> Option<In<'_, Global>> {
        self.global(self.symbol(name)?)
    }

    /// The header of the function that a chunk defines.
    pub fn header(&self, chunk: u32) -> Option<In<'_, Global>> {
        let items = self.items(chunk);
        items.item.globals.first().filter(|_| items.has_body).map(|global| items.scope.with(global))
    }

    #[inline]
    pub fn type_def(&self, name: Symbol) -> Option<In<'_, TypeDef>> {
        self.types.get(&name).map(|&slot| self.at(slot, |items| &items.types))
    }

    pub fn comdat(&self, name: Symbol) -> Option<In<'_, ComdatDef>> {
        self.comdats.get(&name).map(|&slot| self.at(slot, |items| &items.comdats))
    }

    /// Each definition of an attribute group.
    #[inline]
    pub fn groups(&self, number: u32) -> impl DoubleEndedIterator<Item = In<'_, GroupDef>> {
        self.groups.get(&number).into_iter().flatten().map(|&slot| self.at(slot, |items| &items.groups))
    }

    #[inline]
    pub fn metadata(&self, number: u32) -> Option<In<'_, MetadataDef>> {
        let slot = self.metadata.get(number)?;
        let index = self.chunks[slot.chunk as usize].metadata.partition_point(|def| def.node.0 < slot.index) as u32;
        Some(self.at(Slot { index, ..slot }, |items| &items.metadata))
    }

    #[inline]
    pub fn node(&self, number: u32) -> Option<Node<'_>> {
        self.metadata.get(number).map(|slot| self.at(slot, |items| &items.pool.nodes))
    }

    /// The first number past that of every node.
    pub fn free_node_number(&self) -> u32 {
        self.metadata.end
    }

    /// Each definition of a named list, such as `llvm.ident`.
    pub fn named_metadata<'a>(&'a self, name: &str) -> impl Iterator<Item = In<'a, NamedMetadata>> + use<'a> {
        let slots = self.symbol(name).and_then(|name| self.named_metadata.get(&name));
        slots.into_iter().flatten().map(|&slot| self.at(slot, |items| &items.named_metadata))
    }

    /// The elements of all the definitions of a named list.
    pub fn named_elements<'a>(&'a self, name: &str) -> impl Iterator<Item = In<'a, MdField>> + use<'a> {
        self.named_metadata(name).flat_map(|def| def.scope.with(&def.pool()[def.node]).elements())
    }

    /// The value of the module flag with this key.
    pub fn flag(&self, key: &str) -> Option<In<'_, MdField>> {
        let mut flags = self.named_elements("llvm.module.flags").filter_map(|element| element.node());
        flags
            .find(|flag| flag.element(1).and_then(|name| name.string()).is_some_and(|name| *name == *key.as_bytes()))?
            .element(2)
    }

    /// How many nodes the module has outside its bodies, numbered or not.
    pub fn node_count(&self) -> usize {
        self.first_nodes[self.chunks.len()] as usize
    }

    /// The node with this [`Node::index`].
    pub fn node_at(&self, index: usize) -> Node<'_> {
        let chunk = self.first_nodes.partition_point(|&first| first as usize <= index) - 1;
        self.at(Slot { chunk: chunk as u32, index: index as u32 - self.first_nodes[chunk] }, |items| &items.pool.nodes)
    }

    #[inline]
    pub(crate) fn nodes_of(&self, chunk: u32) -> (usize, &[MdNode]) {
        (self.first_nodes[chunk as usize] as usize, &self.chunks[chunk as usize].pool.nodes)
    }

    #[inline]
    pub fn defines(&self, entity: Entity) -> bool {
        match entity {
            Entity::Global(name) => self.globals.contains_key(&name),
            Entity::Type(name) => self.types.contains_key(&name),
            Entity::Comdat(name) => self.comdats.contains_key(&name),
            Entity::Group(number) => self.groups.contains_key(&number),
            Entity::Metadata(number) => self.metadata.get(number).is_some(),
        }
    }

    /// The name in an entity's definition.
    pub fn definition(&self, entity: Entity) -> Option<Place> {
        match entity {
            Entity::Global(name) => self.global(name).map(|def| def.place(def.name_span)),
            Entity::Type(name) => self.type_def(name).map(|def| def.place(def.name_span)),
            Entity::Comdat(name) => self.comdat(name).map(|def| def.place(def.name_span)),
            Entity::Group(number) => self.groups(number).next().map(|def| def.place(def.name_span)),
            Entity::Metadata(number) => self.metadata(number).map(|def| def.place(def.name_span)),
        }
    }

    /// An entity's name as IR spells it, with its sigil.
    pub fn spell(&self, entity: Entity) -> String {
        match entity {
            Entity::Global(name) => format!("@{}", self.context.name(name)),
            Entity::Type(name) => format!("%{}", self.context.name(name)),
            Entity::Comdat(name) => format!("${}", self.context.name(name)),
            Entity::Group(number) => format!("#{number}"),
            Entity::Metadata(number) => format!("!{number}"),
        }
    }

    fn symbol(&self, name: &str) -> Option<Symbol> {
        self.context.find_symbol(&Name::Text(name.as_bytes().into()))
    }
}
