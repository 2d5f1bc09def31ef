//! What the parser reports.

use crate::{Class, Feature, Kind, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub cause: Cause,
}

/// What lies behind a syntax error, in enough detail to choose a code and a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// This one token had to come next. It belongs at the given offset.
    Missing(Kind, u32),
    /// The span is a word that is no keyword, where one of this class could stand.
    UnknownWord(Class),
    /// The span can be deleted: a flag that the opcode does not take, or the star of `ptr*`.
    Superfluous,
    /// This many bytes at the start of the span should be this text: a sigil, or what opens a comment.
    WrongStart(u32, &'static str),
    /// The span is a name that stands alone where a type and a value belong.
    Untyped,
    /// A type had to come next. The span is what came instead, or the last token of a line that was cut short.
    NoType,
    /// The span is a predicate of `icmp` after `fcmp`, or the other way round. The opcode starts this many bytes before it.
    Predicate(u32),
    /// The span is the start of a name that needs quotes.
    UnquotedName,
    /// The span is a `load`, `getelementptr` or metadata node in the syntax of LLVM 3.6 or before.
    Ancient,
    /// Well formed, but the chosen release does not read it.
    Release(Feature),
    TooDeep,
    Other,
}

impl SyntaxError {
    /// The same error, in a text where `by` more bytes come first.
    pub fn shifted(mut self, by: u32) -> SyntaxError {
        self.span = self.span.shifted(by);
        if let Cause::Missing(_, offset) = &mut self.cause {
            *offset += by;
        }
        self
    }
}
