//! The form that rowan keeps, with white space and comments.

use rowan::{GreenNode, GreenNodeData, GreenTokenData, NodeOrToken};

use super::Cursor;
use crate::{Kind, Span, SyntaxError};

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
