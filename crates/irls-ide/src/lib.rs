//! Editor features for LLVM IR, free of any protocol.
//!
//! An [`Analysis`] owns a document and takes its edits. A [`View`] of it answers questions, on any thread, in byte offsets of the
//! whole text. An edit makes the work on every view unwind with [`Cancelled`].

mod actions;
mod analysis;
mod completion;
pub mod demangle;
mod diagnostics;
#[cfg(test)]
mod fixture;
mod formatting;
mod gather;
pub mod graph;
mod hover;
mod inlay;
mod markdown;
mod navigation;
mod reference;
mod rename;
mod signature;
pub mod source_location;
mod symbols;
mod target;
mod tokens;

pub use actions::{Action, ActionKind, Applied};
pub use analysis::{Analysis, View};
pub use completion::{Completion, CompletionKind, Completions};
pub use diagnostics::Diagnostic;
pub use hover::Hover;
pub use inlay::{InlayHint, InlayOptions};
pub use irls_check::{Options, Severity, settings};
pub use irls_db::{BadEdit, Cancelled, Encoding, Interrupt, LineCol};
pub use irls_edit::{Refusal, TextEdit};
pub use irls_syntax::{Release, Span};
pub use navigation::{
    calls::Calls,
    occurrences::Occurrence,
    ranges::{Fold, FoldKind},
};
pub use signature::SignatureHelp;
pub use symbols::{Symbol, SymbolKind};
pub use tokens::{SemanticToken, TokenKind};
