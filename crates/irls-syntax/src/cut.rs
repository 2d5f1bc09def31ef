//! Cutting a file into chunks that can be parsed apart: one for each function definition, and runs of the other entities.
//!
//! A function's chunk runs from `define` to the first entity that starts a line or follows a `}`. A run is cut at a token that
//! can only start an entity, where the parser stops anyway, so no result depends on where runs are cut.
//! The scan skips from one byte of interest to the next, and asks the lexer about each.

use memchr::{memchr, memrchr2};
use wide::u8x16;

use crate::{
    Kind, Span,
    lexer::{Lexer, closes_long_string, comment_end, is_space},
    sections::{Layout, ModuleKind, sections},
};

/// The size past which a run ends at the next entity.
pub const RUN_BYTES: usize = 48 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChunkKind {
    /// One function definition, and the comments after it.
    Function,
    /// Any other entities.
    Entities,
    /// Blocks with no function around them, as a pass log prints a loop.
    Blocks,
    /// Not IR: a banner, machine code, a diff, or another kind of file in a `split-file` test.
    Foreign,
}

/// A string or comment that the chunk leaves open. It counts as a slip on one line, unless later text closes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unclosed {
    String,
    Comment,
}

impl Unclosed {
    /// Whether the next piece of `later` text closes it, or `None` if that is for text after this to say.
    pub fn is_closed_by(self, later: &str) -> Option<bool> {
        let later = later.as_bytes();
        match self {
            Unclosed::String => memchr(b'"', later).map(|quote| closes_long_string(later, quote)),
            Unclosed::Comment => comment_end(later).map(|_| true),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    pub span: Span,
    pub kind: ChunkKind,
    /// Set on the first chunk of each module.
    pub starts_module: Option<ModuleKind>,
    pub unclosed: Vec<Unclosed>,
}

/// Cuts a whole file. There is always a first chunk, and it starts a module.
pub fn cut(text: &str, run_bytes: usize) -> Vec<Cut> {
    cut_as(text, Layout::of(text), run_bytes)
}

/// Cuts some whole modules of a file that has this layout.
pub fn cut_as(text: &str, layout: Layout, run_bytes: usize) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for section in sections(text, layout) {
        let first = cuts.len();
        if section.content == ChunkKind::Entities && !section.span.is_empty() {
            let mut cutter = Cutter::new(&text[..section.span.end as usize], run_bytes);
            cutter.cut(section.span.start as usize, section.span.end as usize, &mut cuts);
        } else {
            cuts.push(Cut { span: section.span, kind: section.content, starts_module: None, unclosed: Vec::new() });
        }
        cuts[first].starts_module = section.starts_module;
    }
    cuts
}

/// Cuts `text`, which starts where a chunk of a plain file starts, up to the first boundary at or after `stop`.
///
/// If the last chunk ends at `stop` exactly, whatever chunks followed that place before an edit are still right.
pub fn cut_until(text: &str, stop: usize, run_bytes: usize) -> Vec<Cut> {
    let mut cuts = Vec::new();
    Cutter::new(text, run_bytes).cut(0, stop, &mut cuts);
    cuts
}

/// One bit for each of the first 16 bytes that may start a string, a `/* */` comment or `define`, or end a function.
#[inline(always)]
fn marks(block: &[u8; 19], in_function: bool) -> u32 {
    let from = |at: usize| block[at..].first_chunk().copied().map(u8x16::from_array).unwrap_or_default();
    let (byte, next, fourth) = (from(0), from(1), from(3));
    let is = |bytes: u8x16, wanted: u8| bytes.simd_eq(u8x16::splat(wanted));
    let is_define = is(byte, b'd') & is(next, b'e') & is(fourth, b'i');
    let mut marks = is(byte, b'"') | is(byte, b'/') | is_define;
    if in_function {
        // Most lines start with a blank or, for a label, with a digit.
        let stays = next.simd_le(u8x16::splat(b' ')) | (next - u8x16::splat(b'0')).simd_le(u8x16::splat(9));
        marks |= is(byte, b'}') | (is(byte, b'\n') & !stays);
    }
    marks.to_bitmask()
}

struct Cutter<'a> {
    text: &'a [u8],
    run_bytes: usize,
    lexer: Lexer<'a>,
    /// Just past the current chunk's last unclosed string.
    unclosed_string: Option<usize>,
    unclosed_comment: bool,
}

impl<'a> Cutter<'a> {
    fn new(text: &'a str, run_bytes: usize) -> Cutter<'a> {
        Cutter {
            text: text.as_bytes(),
            run_bytes,
            lexer: Lexer::new(text, 0),
            unclosed_string: None,
            unclosed_comment: false,
        }
    }

    fn cut(&mut self, mut start: usize, stop: usize, cuts: &mut Vec<Cut>) {
        while start < stop {
            let (first, after) = self.token_at(start);
            let (kind, end) = match first {
                Kind::Define => (ChunkKind::Function, self.function_end(after)),
                _ => (ChunkKind::Entities, self.run_end(after, stop.min(start + self.run_bytes))),
            };
            let string = self.unclosed_string.take().filter(|&at| memchr(b'"', &self.text[at..end]).is_none());
            let comment = std::mem::take(&mut self.unclosed_comment).then_some(Unclosed::Comment);
            let unclosed = string.map(|_| Unclosed::String).into_iter().chain(comment).collect();
            cuts.push(Cut { span: (start..end).into(), kind, starts_module: None, unclosed });
            start = end;
        }
    }

    /// `at` is always the start of a token.
    fn function_end(&mut self, mut at: usize) -> usize {
        loop {
            let hit = self.next_mark(at, self.text.len(), true);
            at = match self.text.get(hit) {
                None => return hit,
                Some(b'\n') if self.entity_at(hit + 1) => return hit + 1,
                Some(b'\n') => hit + 1,
                Some(b'}') => {
                    self.lexer.seek(hit + 1);
                    let next = self.lexer.significant_token();
                    if self.lexer.starts_entity(next.kind) {
                        return next.span.start as usize;
                    }
                    hit + 1
                }
                Some(b'd') => match self.token_around(at, hit) {
                    Ok(after) => after,
                    Err(define) => return define,
                },
                Some(_) => self.token_at(hit).1,
            };
        }
    }

    fn run_end(&mut self, mut at: usize, full: usize) -> usize {
        while at < full {
            let hit = self.next_mark(at, full, false);
            at = match self.text[hit.min(full - 1)] {
                b'"' | b';' | b'/' if hit < full => self.token_at(hit).1,
                _ => match self.token_around(at, hit.min(full - 1)) {
                    Ok(after) => after,
                    Err(define) => return define,
                },
            };
        }
        while at < self.text.len() && !self.entity_at(at) {
            at = self.token_at(at).1;
        }
        at
    }

    /// The first mark in `at..end`, or else `end`. If that is in a `;` comment, the start of the comment.
    #[inline(always)]
    fn next_mark(&self, at: usize, end: usize, in_function: bool) -> usize {
        let mut hit = at;
        let mut found = 0;
        while let Some(block) = self.text[hit..].first_chunk().filter(|_| hit < end) {
            found = marks(block, in_function);
            if found != 0 {
                break;
            }
            hit += 16;
        }
        while found == 0 && hit < end {
            found = marks(&std::array::from_fn(|at| self.text.get(hit + at).copied().unwrap_or(b' ')), in_function);
            hit += if found == 0 { 16 } else { 0 };
        }
        hit += found.trailing_zeros() as usize;
        let hit = hit.min(end);
        if hit < end && self.text[hit] == b'\n' {
            return hit;
        }
        let line = memrchr2(b'\n', b'\r', &self.text[at..hit]).map_or(at, |before| at + before + 1);
        memchr(b';', &self.text[line..hit]).map_or(hit, |comment| line + comment)
    }

    /// Lexes up to the end of the token that holds `inside`. Fails with the start of a `define` on the way.
    fn token_around(&mut self, from: usize, inside: usize) -> Result<usize, usize> {
        let mut at =
            self.text[from..inside].iter().rposition(|&byte| is_space(byte)).map_or(from, |space| from + space);
        // White space inside `! 0` is no boundary, but the tokens after it end in the same places.
        while at <= inside {
            at = match self.token_at(at) {
                (Kind::Define, _) => return Err(at),
                (_, after) => after,
            };
        }
        Ok(at)
    }

    fn entity_at(&mut self, at: usize) -> bool {
        self.lexer.seek(at);
        let first = self.lexer.any_token();
        self.lexer.starts_entity(first.kind)
    }

    /// The token's kind and end.
    fn token_at(&mut self, at: usize) -> (Kind, usize) {
        self.lexer.seek(at);
        let token = self.lexer.any_token();
        match token.kind {
            Kind::UnclosedString => self.unclosed_string = Some(token.span.end as usize),
            Kind::UnclosedComment => self.unclosed_comment = true,
            _ => {}
        }
        (token.kind, token.span.end as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `‖` marks each boundary.
    #[track_caller]
    fn check(marked: &str, run_bytes: usize) {
        let text = marked.replace('‖', "");
        let pieces: Vec<_> = cut(&text, run_bytes).iter().map(|cut| &text[cut.span.range()]).collect();
        assert_eq!(pieces.join("‖"), marked);
    }

    #[test]
    fn each_function_is_a_chunk() {
        check("@g = global i8 0\n; f\n‖define void @f() {\n  ret void\n}\n\n‖declare void @h()\n!0 = !{}\n", RUN_BYTES);
    }

    #[test]
    fn a_module_on_one_line() {
        check("@g = global i8 0 ‖define { i8 } @f() { ret { i8 } undef } ‖!0 = !{} ‖!1 = !{}", 4);
    }

    #[test]
    fn strings_comments_and_names_hide_what_they_hold() {
        check(
            "@redefine = global [9 x i8] c\"}\ndefine \" ; define\n/* \ndefine */ ‖define void @\"}@a=\"() { define: }",
            RUN_BYTES,
        );
    }

    #[test]
    fn an_unclosed_brace_or_quote_spoils_one_function() {
        check(
            "define void @f() {\n  ret void\n‖@g = global i8 0\n‖define void @\"h() {\n}\n‖attributes #0 = { \"a\" }",
            RUN_BYTES,
        );
    }
}
