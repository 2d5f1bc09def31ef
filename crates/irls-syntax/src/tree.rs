//! The two forms of a tree: the parser's flat events, and the rowan tree that is built from them.

use std::cell::RefCell;

use rowan::{GreenNode, GreenNodeData, GreenToken, GreenTokenData, NodeOrToken};

use crate::{Kind, Span, SyntaxError, lexer::Lexer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ir {}

impl rowan::Language for Ir {
    type Kind = Kind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> Kind {
        Kind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Ir>;
pub type SyntaxToken = rowan::SyntaxToken<Ir>;
pub type SyntaxElement = rowan::SyntaxElement<Ir>;

/// A token or a node in either form of the tree. It sees no white space or comments.
pub trait Cursor: Copy {
    fn kind(self) -> Kind;
    fn span(self) -> Span;
    fn children(self) -> impl Iterator<Item = Self> + Clone;

    /// The number in a token such as `7`, `%7`, `!7`, `7:` or `i8`, if the lexer has it at hand. `None` tells nothing.
    fn number(self) -> Option<u32> {
        None
    }
}

/// A token, or a node followed by the events of its children.
#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub kind: Kind,
    pub span: Span,
    /// Of a node, how many of the events that follow are in it. Of a token, its [`number`](Cursor::number).
    pub detail: u32,
}

pub(crate) const NO_NUMBER: u32 = u32::MAX;

thread_local! {
    /// The last list of events that this thread dropped. A sweep parses thousands of chunks into the same memory.
    static SPARE_EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
}

const MOST_KEPT: usize = 1 << 19;

/// An empty list that is likely to hold all the events of a text of this length, since growing it would touch twice the memory.
pub(crate) fn spare_events(text_bytes: usize) -> Vec<Event> {
    let (spare, likely) = (SPARE_EVENTS.take(), MOST_KEPT.min(text_bytes / 3));
    if spare.capacity() >= likely { spare } else { Vec::with_capacity(likely.next_power_of_two()) }
}

/// Frees the memory that this thread keeps for its next parse.
pub fn drop_spare_events() {
    SPARE_EVENTS.take();
}

/// A parsed chunk in flat form.
pub struct Parse<'a> {
    pub(crate) text: &'a str,
    pub(crate) events: Vec<Event>,
    pub errors: Vec<SyntaxError>,
}

impl Drop for Parse<'_> {
    fn drop(&mut self) {
        if self.events.capacity() <= MOST_KEPT {
            self.events.clear();
            SPARE_EVENTS.set(std::mem::take(&mut self.events));
        }
    }
}

impl Parse<'_> {
    pub fn root(&self) -> FlatCursor<'_> {
        FlatCursor(&self.events)
    }

    pub fn into_tree(mut self) -> Tree {
        Tree { green: build(self.text, self.root(), self.root().span()), errors: std::mem::take(&mut self.errors) }
    }

    pub fn into_events(mut self) -> Events {
        let mut events = std::mem::take(&mut self.events);
        events.shrink_to_fit();
        Events { events, errors: std::mem::take(&mut self.errors) }
    }
}

/// A [`Parse`] that is kept, apart from its text.
pub struct Events {
    events: Vec<Event>,
    pub errors: Vec<SyntaxError>,
}

impl Events {
    pub fn root(&self) -> FlatCursor<'_> {
        FlatCursor(&self.events)
    }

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

/// The events from one on.
#[derive(Clone, Copy)]
pub struct FlatCursor<'a>(&'a [Event]);

impl Cursor for FlatCursor<'_> {
    #[inline(always)]
    fn kind(self) -> Kind {
        self.0[0].kind
    }

    #[inline(always)]
    fn span(self) -> Span {
        self.0[0].span
    }

    #[inline(always)]
    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = if self.kind().is_node() { &self.0[1..1 + self.0[0].detail as usize] } else { &[] };
        std::iter::from_fn(move || {
            let (child, event) = (FlatCursor(rest), rest.split_off_first()?);
            if event.kind.is_node() {
                rest = rest.get(event.detail as usize..)?;
            }
            Some(child)
        })
    }

    #[inline(always)]
    fn number(self) -> Option<u32> {
        Some(self.0[0].detail).filter(|&number| number != NO_NUMBER && !self.kind().is_node())
    }
}

/// A lossless tree: its text is exactly what was parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    pub(crate) green: GreenNode,
    pub errors: Vec<SyntaxError>,
}

impl Tree {
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn root(&self) -> GreenCursor<'_> {
        GreenCursor { element: NodeOrToken::Node(&self.green), start: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct GreenCursor<'a> {
    element: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>,
    start: u32,
}

impl Cursor for GreenCursor<'_> {
    fn kind(self) -> Kind {
        <Ir as rowan::Language>::kind_from_raw(self.element.kind())
    }

    fn span(self) -> Span {
        Span::new(self.start, self.start + u32::from(self.element.text_len()))
    }

    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let children = self.element.into_node().into_iter().flat_map(GreenNodeData::children);
        let cursors = children.scan(self.start, |at, element| {
            let child = GreenCursor { element, start: *at };
            *at = child.span().end;
            Some(child)
        });
        cursors.filter(|child| !child.kind().is_trivia())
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
