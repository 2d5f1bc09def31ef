//! A language server for LLVM IR. This is the only crate that knows the protocol.
//!
//! A request is a function in `handlers`, a row in the table in `server`, and a field in `capabilities`.

mod capabilities;
mod checking;
mod context;
mod documents;
mod frames;
mod handlers;
mod markup;
mod peer;
mod reply;
mod server;
mod settings;
mod sources;
mod transport;

pub use transport::{Ending, Host, serve};
