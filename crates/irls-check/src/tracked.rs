//! The checks as salsa queries. A chunk's report depends on its own text and on the module's index, and on no other body.

use irls_db::{Chunk, Database, Db, ModuleEntry, ModuleInput, Snapshot, Word, queries};
use irls_syntax::Span;
use salsa::Durability;

use crate::{
    Diagnostic, Options,
    checker::{Checker, ChunkReport},
    comments::{self, Request},
    policy::Policy,
    rules,
};

#[salsa::input(singleton)]
struct Settings {
    options: Options,
}

/// Gives a document its options, once, before any check. Their release must be the one that the document is parsed for.
pub fn configure(db: &Database, options: Options) {
    _ = Settings::builder(options).durability(Durability::HIGH).new(db);
}

#[salsa::tracked(no_eq)]
fn checker(db: &dyn Db, module: ModuleInput) -> Checker {
    Checker::new(queries::module(db, module).clone(), Settings::get(db).options(db).clone())
}

#[salsa::tracked(no_eq)]
fn report(db: &dyn Db, chunk: Chunk) -> ChunkReport {
    checker(db, chunk.owner(db)).chunk(chunk.index(db), chunk.text(db))
}

#[salsa::tracked(returns(deref))]
fn requests(db: &dyn Db, chunk: Chunk) -> Vec<(Span, Request)> {
    comments::requests(chunk.text(db))
}

fn reported(snapshot: &Snapshot, module: &ModuleEntry, found: Vec<Diagnostic>, only: Option<u32>) -> Vec<Diagnostic> {
    let (db, chunks) = (&snapshot.db, &snapshot.chunks()[module.chunks.clone()]);
    let Checker { module: index, options, .. } = checker(db, module.input);
    let requests =
        chunks.iter().map(|chunk| if chunk.words.has(Word::Irls) { requests(db, chunk.input) } else { &[] }).collect();
    Policy { module: index, options, text: &|chunk| &chunks[chunk as usize].text, requests }.apply(found, only)
}

/// Whether the document is an LLVM-style test, which a fix on save must pass over. It reads only the head.
pub fn is_test(snapshot: &Snapshot) -> bool {
    let kind = snapshot.modules()[0].input.kind(&snapshot.db);
    comments::has_run_line(kind, snapshot.chunks().iter().map(|chunk| &chunk.text))
}

/// What can be told from the document's chunk at `index`, without checking the others. Its places are in the chunk's module.
pub fn chunk_diagnostics(snapshot: &Snapshot, index: usize) -> Vec<Diagnostic> {
    let module = snapshot.module_of(index);
    let found = report(&snapshot.db, snapshot.chunks()[index].input).diagnostics.clone();
    reported(snapshot, module, found, Some((index - module.chunks.start) as u32))
}

/// All of a module's diagnostics, as [`check`](crate::check) would give them. Chunks that need it are checked in parallel.
pub fn module_diagnostics(snapshot: &Snapshot, module: &ModuleEntry) -> Vec<Diagnostic> {
    let db = &snapshot.db;
    let checker = checker(db, module.input);
    snapshot.sweep(module.chunks.clone(), |db, chunk| _ = report(db, chunk.input));
    let reports: Vec<_> = module.input.chunks(db).iter().map(|&chunk| report(db, chunk)).collect();
    let summaries: Vec<_> = reports.iter().map(|report| &report.summary).collect();
    let mut found = Vec::new();
    for rule in rules::MODULE {
        found.extend(checker.module(rule, &summaries));
        snapshot.poll();
    }
    found.extend(reports.iter().flat_map(|report| &report.diagnostics).cloned());
    snapshot.poll();
    reported(snapshot, module, found, None)
}
