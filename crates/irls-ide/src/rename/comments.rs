//! The comments that spell names: FileCheck lines, and LLVM's lists of predecessors.

use irls_check::tracked;
use irls_db::ChunkEntry;
use irls_edit::{TextEdit, lines::is_directive};
use irls_syntax::{ChunkKind, Kind, Name, Span, is_name_byte, tokenize};

use crate::View;

/// lit's own lines, in which `%s` and its kin are no names of the IR.
const LIT: [&str; 7] = ["RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE", "COM"];

pub(super) struct Comment<'a> {
    offset: u32,
    text: &'a str,
    /// The function whose output it checks.
    pub function: Option<Name<'a>>,
}

impl<'a> Comment<'a> {
    /// The edits that spell each name after `sigil` as `renamed` says.
    pub fn follow(&self, sigil: char, renamed: impl Fn(Name<'_>) -> Option<String>) -> Vec<TextEdit> {
        let edit = |span: Span| {
            let name = renamed(Name::of(&self.text[span]))?;
            Some(TextEdit::replace(span.shifted(self.offset), format!("{sigil}{name}")))
        };
        self.names(sigil).filter_map(edit).collect()
    }

    /// The same for a pattern that starts with a label.
    pub fn follow_label(&self, renamed: impl Fn(Name<'_>) -> Option<String>) -> Option<TextEdit> {
        let pattern = self.text.split_once(':')?.1.trim_start().trim_start_matches("{{^}}");
        let start = self.text.len() - pattern.len();
        let label = pattern.get(..=name_len(pattern)).filter(|label| label.len() > 1 && label.ends_with(':'))?;
        let span = Span::from(start..start + label.len()).shifted(self.offset);
        Some(TextEdit::replace(span, renamed(Name::of(label))? + ":"))
    }

    /// The same for a `-LABEL` pattern that starts with a function's name without its `@`, as a test of assembly has it.
    pub fn follow_bare(&self, renamed: impl Fn(Name<'_>) -> Option<String>) -> Option<TextEdit> {
        let span = self.bare_label()?;
        let name = Name::Text(self.text[span].as_bytes().into());
        Some(TextEdit::replace(span.shifted(self.offset), renamed(name)?))
    }

    fn bare_label(&self) -> Option<Span> {
        let (_, pattern) = self.text.split_once(':').filter(|(directive, _)| directive.ends_with("-LABEL"))?;
        let pattern = pattern.trim_start().trim_start_matches("{{^}}");
        let (start, len) = (self.text.len() - pattern.len(), name_len(pattern));
        (len > 0 && matches!(pattern[len..].trim_end(), "" | ":" | "(")).then(|| (start..start + len).into())
    }

    fn names(&self, sigil: char) -> impl Iterator<Item = Span> + use<'a> {
        let (text, mut done) = (self.text, 0);
        text.match_indices(sigil).filter_map(move |(at, _)| {
            (at >= done).then_some(())?;
            done = at + 1 + name_len(&text[at + 1..]);
            // In `[[@LINE]]` and `[[$X]]` the sigil is FileCheck's.
            (done > at + 1 && !text[..at].ends_with("[[")).then(|| (at..done).into())
        })
    }

    /// The function that it says the lines from here on are about.
    fn label(&self) -> Option<Name<'a>> {
        let (directive, pattern) = self.text.split_once(':')?;
        let is_label = directive.ends_with("-LABEL") || pattern.trim_start().starts_with("define");
        self.names('@').next().filter(|_| is_label).map(|span| Name::of(&self.text[span]))
    }
}

/// The length of the name, bare or in quotes, that `text` starts with.
fn name_len(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(rest) => rest.find('"').map_or(0, |end| end + 2),
        None => text.bytes().take_while(|&byte| is_name_byte(byte)).count(),
    }
}

fn comments(chunk: &ChunkEntry) -> impl Iterator<Item = Comment<'_>> {
    let comments = tokenize(&chunk.text.text).filter(|token| token.kind == Kind::Comment);
    comments.map(|token| Comment {
        offset: chunk.offset + token.span.start,
        text: &chunk.text.text[token.span.range()],
        function: None,
    })
}

pub(super) fn preds_comments(chunk: &ChunkEntry) -> impl Iterator<Item = Comment<'_>> {
    comments(chunk).filter(|comment| comment.text.starts_with("; preds = "))
}

impl View {
    /// The FileCheck lines of the module that holds the chunk at `index`; in a large file that is no test, those near it.
    ///
    /// A line is about the function that the last label names. With no label since the last brace, it is about the function
    /// that holds it, or that it trails with no blank line between, or else the next.
    pub(super) fn checks(&self, index: usize) -> Vec<Comment<'_>> {
        let module = self.module_of(index);
        let range = match self.is_small() || tracked::is_test(self) {
            true => module.chunks.clone(),
            false => index.saturating_sub(1).max(module.chunks.start)..index + 1,
        };
        let name_at = |index: usize| {
            let header = self.module(module).header((index - module.chunks.start) as u32);
            header.map(|header| header.name().clone())
        };
        let (mut found, mut label, mut waiting) = (Vec::<Comment<'_>>::new(), None, Vec::new());
        for (index, chunk) in range.clone().zip(&self.chunks()[range]) {
            self.poll();
            let own = name_at(index);
            if own.is_some() {
                waiting.drain(..).for_each(|at: usize| found[at].function.clone_from(&own));
                label = None;
            }
            if chunk.text.kind == ChunkKind::Foreign || !may_have_checks(&chunk.text.text) {
                continue;
            }
            let (body_end, trail_end) = if own.is_some() { ends(chunk) } else { (0, 0) };
            let mut is_inside = own.is_some();
            for comment in comments(chunk).filter(|comment| is_check(comment.text)) {
                if is_inside && comment.offset >= body_end {
                    (is_inside, label) = (false, None);
                }
                label = comment.label().or(label);
                waiting.extend((label.is_none() && comment.offset >= trail_end).then_some(found.len()));
                found.push(Comment { function: label.clone().or(own.clone()), ..comment });
            }
            label = label.filter(|_| !is_inside);
        }
        found
    }
}

/// It spares lexing what a compiler has printed.
fn may_have_checks(text: &str) -> bool {
    let opens_one = |at: usize| {
        let rest = text[at + 1..].trim_start_matches([' ', '\t']).as_bytes();
        matches!(rest, [first, second, ..] if first.is_ascii_uppercase() && !second.is_ascii_lowercase())
    };
    memchr::memchr_iter(b';', text.as_bytes()).any(opens_one)
}

fn is_check(comment: &str) -> bool {
    let directive = comment.split(':').next().unwrap_or_default().trim_start_matches([';', ' ', '\t']);
    is_directive(comment) && !LIT.contains(&directive)
}

/// Where a function's closing brace is, and where the comments end that trail it. Those that run on into the next entity do not.
fn ends(chunk: &ChunkEntry) -> (u32, u32) {
    let text = &*chunk.text.text;
    let last = tokenize(text).filter(|token| !token.kind.is_trivia() && token.kind != Kind::Eof).last();
    let brace = last.filter(|last| last.kind == Kind::RBrace).map_or(text.len(), |last| last.span.end as usize);
    let blank = ["\n\n", "\n\r\n"].iter().filter_map(|blank| text[brace..].find(blank)).min();
    (chunk.offset + brace as u32, chunk.offset + (brace + blank.unwrap_or(0)) as u32)
}
