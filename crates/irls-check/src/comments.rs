//! Comments that speak to irls: `; irls: allow(code)`, `; irls: expect(code)`, and the `RUN:` lines of a test.

use std::sync::LazyLock;

use irls_db::{ChunkText, ModuleSource};
use irls_syntax::{ChunkKind, Kind, Layout, ModuleKind, Span, quote, tokenize};
use memchr::memmem::Finder;

use crate::{Code, Severity};

codes! {
    /// An `; irls:` comment names no known code, or asks for what cannot be done.
    ///
    /// Such a comment would silence nothing. `allow` silences a warning or a hint on its own line, and `expect` marks a file that
    /// has a fault on purpose.
    ///
    /// ```llvm
    /// @count = global i32 0 ; irls: allow(unused-globl)
    /// ```
    ///
    /// Correct the name. For an error, write `expect` in the place of `allow`.
    INVALID_COMMENT: Warning "invalid-comment";

    /// A comment says `; irls: expect(code)`, and the file has no such fault.
    ///
    /// The file was invalid on purpose, most likely as a test, and no longer tests what it was written for.
    ///
    /// ```llvm
    /// ; irls: expect(undefined-name)
    /// @count = global i32 0
    /// ```
    ///
    /// Put the fault back, or delete the comment:
    ///
    /// ```llvm
    /// ; irls: expect(undefined-name)
    /// @count = global ptr @missing
    /// ```
    UNMET_EXPECTATION: Error "unmet-expectation";
}

/// What a comment asks about one code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Allow(&'static Code),
    Expect(&'static Code),
    /// With what is wrong.
    Invalid(String),
}

/// The requests in a chunk, each with the span of its code's name. The chunk is lexed only if it may hold one.
pub(crate) fn requests(chunk: &ChunkText) -> Vec<(Span, Request)> {
    let (text, mut found) = (&*chunk.text, Vec::new());
    if !chunk.has(irls_db::Word::Irls) {
        return found;
    }
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + part.len())
    };
    let remarks =
        tokenize(text).filter(|token| token.kind == Kind::Comment).flat_map(|token| text[token.span].split(';'));
    for (verb, rest) in remarks.filter_map(|remark| remark.trim_start().strip_prefix(ChunkText::MARK)?.split_once('('))
    {
        match (verb.trim(), rest.split_once(')')) {
            (verb @ ("allow" | "expect"), Some((names, _))) => {
                found.extend(names.split(',').map(str::trim).map(|name| (span(name), request(verb, name))));
            }
            // Prose about irls.
            (verb, _) if verb.contains(' ') => {}
            (verb, _) => found.push((span(verb), Request::Invalid("expected `allow(code)` or `expect(code)`".into()))),
        }
    }
    found
}

fn request(verb: &str, name: &str) -> Request {
    match Code::find(name) {
        Err(why) => Request::Invalid(why),
        Ok(code) if verb == "expect" => Request::Expect(code),
        Ok(code) if code.severity == Severity::Error => {
            Request::Invalid(format!("{} is an error, which `allow` cannot silence; use `expect`", quote(name)))
        }
        Ok(code) => Request::Allow(code),
    }
}

/// Whether the module is an LLVM-style test, or a part of one. A fix for a whole folder, or on save, must pass it over.
pub fn is_test(source: &ModuleSource) -> bool {
    has_run_line(source.module.kind, source.chunks.iter())
}

/// Reads no more than the head of the module.
pub(crate) fn has_run_line<'a>(kind: ModuleKind, chunks: impl Iterator<Item = &'a ChunkText>) -> bool {
    static FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("RUN:"));
    let mut left = Layout::HEAD_BYTES;
    for chunk in chunks.take_while(|_| kind == ModuleKind::Whole) {
        let head = &chunk.text[..chunk.text.floor_char_boundary(left)];
        let starts_comment = |at| head[..at].trim_end_matches([' ', '\t']).ends_with(';');
        // Outside a pass log, only `split-file` makes a chunk that is not IR.
        if chunk.kind == ChunkKind::Foreign || FINDER.find_iter(head.as_bytes()).any(starts_comment) {
            return true;
        }
        let Some(rest) = left.checked_sub(chunk.text.len()) else { break };
        left = rest;
    }
    false
}
