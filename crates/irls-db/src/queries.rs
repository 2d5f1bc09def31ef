//! salsa's inputs, and the tracked wrappers around lowering and the analyses.
//!
//! A body's text is the only input of low durability. Everything that spans a module depends on durable inputs alone, so after
//! an edit in a body salsa revalidates it in constant time, however many chunks there are.

use std::sync::Arc;

use irls_graph::{Dominators, Graph, Loops};
use irls_ir::{Analyses, BlockId, Body, Context, Environment, Items, Module, Symbol, Uses, lower_body};
use irls_syntax::{ChunkKind, Events, Kind, ModuleKind, Name, Release, parse_chunk, tokenize};
use rustc_hash::FxHashMap;

use crate::ChunkText;

#[salsa::db]
pub trait Db: salsa::Database {
    fn context(&self) -> &Arc<Context>;
    fn release(&self) -> Release;
}

/// The database of one document.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    context: Arc<Context>,
    release: Release,
}

impl Database {
    /// `observer` hears of everything that salsa does.
    pub(crate) fn new(release: Release, observer: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>) -> Database {
        Database { storage: salsa::Storage::new(observer), context: Arc::default(), release }
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn context(&self) -> &Arc<Context> {
        &self.context
    }

    fn release(&self) -> Release {
        self.release
    }
}

#[salsa::input(debug)]
pub struct Chunk {
    pub text: ChunkText,
    /// The start of `text` that the rest of the module can see.
    pub interface: ChunkText,
    #[returns(copy)]
    pub owner: ModuleInput,
}

#[salsa::input(debug)]
pub struct ModuleInput {
    #[returns(copy)]
    pub kind: ModuleKind,
    #[returns(deref)]
    pub chunks: Vec<Chunk>,
}

/// A chunk's items in the default environment.
#[salsa::tracked(no_eq)]
pub(crate) fn first_items(db: &dyn Db, chunk: Chunk) -> Arc<Items> {
    chunk.interface(db).items(db.release(), db.context(), &Environment::default())
}

#[salsa::tracked]
pub(crate) fn environment(db: &dyn Db, module: ModuleInput) -> Arc<Environment> {
    let items: Vec<_> = module.chunks(db).iter().map(|&chunk| first_items(db, chunk).clone()).collect();
    Arc::new(Environment::of(db.context(), &items))
}

/// A chunk's items in an environment that is not the default one.
#[salsa::tracked(no_eq)]
pub(crate) fn second_items(db: &dyn Db, chunk: Chunk) -> Arc<Items> {
    chunk.interface(db).items(db.release(), db.context(), environment(db, chunk.owner(db)))
}

#[salsa::tracked(no_eq)]
pub fn module(db: &dyn Db, input: ModuleInput) -> Arc<Module> {
    let environment = environment(db, input);
    let items =
        |&chunk| if environment.is_default() { first_items(db, chunk) } else { second_items(db, chunk) }.clone();
    Arc::new(Module::new(
        db.context().clone(),
        input.kind(db),
        environment.clone(),
        input.chunks(db).iter().map(items).collect(),
    ))
}

#[salsa::tracked]
fn positions(db: &dyn Db, module: ModuleInput) -> FxHashMap<Chunk, u32> {
    module.chunks(db).iter().copied().zip(0..).collect()
}

/// How often a chunk spells the name of each global. It only lexes, so that it is quick enough to run on every load.
#[salsa::tracked]
pub(crate) fn named_globals(db: &dyn Db, chunk: Chunk) -> Box<[(Symbol, u32)]> {
    let ChunkText { kind, text } = chunk.text(db);
    let last = memchr::memrchr(b'@', text.as_bytes()).filter(|_| *kind != ChunkKind::Foreign);
    let tokens = tokenize(text).take_while(|token| Some(token.span.start as usize) <= last);
    let mut counts = FxHashMap::default();
    for token in tokens.filter(|token| token.kind == Kind::GlobalName) {
        *counts.entry(db.context().symbol(&Name::of(&text[token.span.range()]))).or_insert(0) += 1;
    }
    counts.into_iter().collect()
}

impl Chunk {
    /// Its position among its module's chunks.
    pub fn index(self, db: &dyn Db) -> u32 {
        positions(db, self.owner(db))[&self]
    }

    pub fn module(self, db: &dyn Db) -> &Arc<Module> {
        module(db, self.owner(db))
    }
}

// The queries below are for the few chunks that are being edited or inspected. A sweep goes round them.

#[salsa::tracked(lru = 8, no_eq)]
pub fn syntax(db: &dyn Db, chunk: Chunk) -> Events {
    let ChunkText { kind, text } = chunk.text(db);
    parse_chunk(text, *kind, db.release()).into_events()
}

/// Empty unless the chunk is a function.
#[salsa::tracked(lru = 8, no_eq)]
pub fn body(db: &dyn Db, chunk: Chunk) -> Arc<Body> {
    if chunk.text(db).kind != ChunkKind::Function {
        return Arc::default();
    }
    let (syntax, text) = (syntax(db, chunk), &chunk.text(db).text);
    Arc::new(lower_body(syntax.root(), text, !syntax.errors.is_empty(), chunk.module(db), chunk.index(db)))
}

/// Most edits leave the graph as it was, and then salsa keeps the dominators and the loops.
#[salsa::tracked(lru = 8)]
pub fn cfg(db: &dyn Db, chunk: Chunk) -> Graph<BlockId> {
    body(db, chunk).cfg()
}

#[salsa::tracked(lru = 8)]
pub fn dominators(db: &dyn Db, chunk: Chunk) -> Dominators<BlockId> {
    Dominators::new(cfg(db, chunk))
}

#[salsa::tracked(lru = 8)]
pub fn post_dominators(db: &dyn Db, chunk: Chunk) -> Dominators<BlockId> {
    Dominators::post(cfg(db, chunk))
}

#[salsa::tracked(lru = 8)]
pub fn loops(db: &dyn Db, chunk: Chunk) -> Loops<BlockId> {
    Loops::new(cfg(db, chunk), dominators(db, chunk))
}

#[salsa::tracked(lru = 8)]
pub fn uses(db: &dyn Db, chunk: Chunk) -> Uses {
    Uses::new(body(db, chunk))
}

/// A function's analyses, answered by the tracked queries.
pub struct Tracked<'db>(pub &'db dyn Db, pub Chunk);

impl Analyses for Tracked<'_> {
    fn body(&self) -> &Body {
        body(self.0, self.1)
    }

    fn cfg(&self) -> &Graph<BlockId> {
        cfg(self.0, self.1)
    }

    fn dominators(&self) -> &Dominators<BlockId> {
        dominators(self.0, self.1)
    }

    fn post_dominators(&self) -> &Dominators<BlockId> {
        post_dominators(self.0, self.1)
    }

    fn loops(&self) -> &Loops<BlockId> {
        loops(self.0, self.1)
    }

    fn uses(&self) -> &Uses {
        uses(self.0, self.1)
    }
}
