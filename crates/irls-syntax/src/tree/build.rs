//! From events to a rowan tree, of a whole chunk or of a part.

use rowan::{GreenNode, GreenToken, NodeOrToken};

use super::{Cursor, Events, FlatCursor, Parse, SyntaxNode, Tree};
use crate::{Kind, Span, lexer::Lexer};

impl Parse<'_> {
    pub fn into_tree(mut self) -> Tree {
        Tree { green: build(self.text, self.root(), self.root().span()), errors: std::mem::take(&mut self.errors) }
    }
}

impl Events {
    /// The rowan tree of only the part of `text` around `offset`, and where that part starts. It has the whole of each instruction
    /// or entity that touches `offset`, but of a very long one only the nearest elements.
    pub fn excerpt(&self, text: &str, offset: u32) -> (SyntaxNode, u32) {
        const LONGEST_WHOLE: u32 = 16 << 10;
        let (mut window, mut touched) = (self.root().span(), vec![self.root()]);
        while let Some(node) = touched.pop() {
            let is_list = matches!(node.kind(), Kind::Root | Kind::FunctionDef | Kind::Body | Kind::Block);
            for child in node.children().take_while(|_| is_list || node.span().len() > LONGEST_WHOLE) {
                match child.span() {
                    span if span.end < offset => window.start = window.start.max(span.end),
                    span if span.start <= offset => touched.push(child),
                    span => {
                        window.end = window.end.min(span.start);
                        break;
                    }
                }
            }
        }
        (SyntaxNode::new_root(build(text, self.root(), window)), window.start)
    }
}

/// The tree of what `root` has within `window`, whose ends are between tokens.
fn build(text: &str, root: FlatCursor<'_>, window: Span) -> GreenNode {
    let cache = vec![None; (window.len() as usize / 16).clamp(1, 4096).next_power_of_two()];
    Builder { text, window, is_whole: window == root.span(), at: window.start, stack: Vec::new(), cache }.node(root)
}

/// Builds green nodes directly: rowan's own builder hashes every node, which makes it three times slower.
struct Builder<'a> {
    text: &'a str,
    window: Span,
    is_whole: bool,
    at: u32,
    stack: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// Recent tokens by hash, so that most share their memory.
    cache: Vec<Option<GreenToken>>,
}

impl Builder<'_> {
    fn node(&mut self, node: FlatCursor<'_>) -> GreenNode {
        let base = self.stack.len();
        let (window, is_whole) = (self.window, self.is_whole);
        let children = node.children().skip_while(|child| !is_whole && child.span().end <= window.start);
        for child in children.take_while(|child| is_whole || child.span().start < window.end) {
            self.trivia(child.span().start);
            if child.kind().is_node() {
                let green = self.node(child);
                self.stack.push(green.into());
            } else {
                self.token(child.kind(), child.span());
            }
        }
        self.trivia(node.span().end.min(window.end));
        GreenNode::new(rowan::SyntaxKind(node.kind() as u16), self.stack.drain(base..))
    }

    /// The events leave out white space and comments, so the gap up to `end` is lexed again.
    fn trivia(&mut self, end: u32) {
        let mut lexer = Lexer::new(&self.text[..end as usize], self.at as usize);
        while self.at < end {
            let token = lexer.any_token();
            self.token(token.kind, token.span);
        }
    }

    fn token(&mut self, kind: Kind, span: Span) {
        let (raw, text) = (rowan::SyntaxKind(kind as u16), &self.text[span]);
        let hash =
            text.bytes().rev().take(8).fold(kind as usize, |hash, byte| hash.wrapping_mul(31) + usize::from(byte));
        let mask = self.cache.len() - 1;
        let token = match &mut self.cache[hash & mask] {
            Some(token) if token.kind() == raw && token.text() == text => token,
            slot => slot.insert(GreenToken::new(raw, text)),
        };
        self.stack.push(token.clone().into());
        self.at = span.end;
    }
}
