//! Files of LLVM IR, ready to be analysed: all at once, or edit by edit.
//!
//! A [`File`] is read once, in parallel, and keeps no body. A [`Document`] takes edits, and its [`Snapshot`]s answer from salsa's
//! memos. Both hand out a [`ModuleSource`], and both get their results from the same plain functions.

mod document;
mod file;
mod interrupt;
mod position;
pub mod queries;
mod snapshot;
mod source;
mod words;

pub use document::{BadEdit, Document};
pub use file::File;
pub use interrupt::Interrupt;
pub use position::{Encoding, LineCol, newline};
pub use queries::{Chunk, Database, Db, ModuleInput};
pub use salsa::Cancelled;
pub use snapshot::{ChunkEntry, ModuleEntry, Snapshot};
pub use source::{ChunkText, ModuleSource};
pub use words::{Word, Words};
