//! What may stand at the cursor. The parser itself is asked: a candidate fits if it reads it after what has been typed.

use irls_db::{Db, queries};
use irls_syntax::{
    Cause, ChunkKind, Class, Cursor, FlatCursor, Kind, Opcode, Release, Span, is_name_byte, parse_chunk,
};

use crate::View;

/// Each probe parses the instruction or entity again, so there is no completion this far into one.
const LONGEST_PREFIX: usize = 1 << 16;

pub(super) struct Site<'a> {
    /// The chunk's position among the document's.
    pub index: usize,
    /// The part of the word that is before the cursor, with its sigil.
    pub typed: &'a str,
    /// Where the instruction or entity starts in the chunk.
    pub item: u32,
    /// Its text up to the word.
    pub prefix: &'a str,
    in_body: bool,
    release: Release,
}

/// How the parser has read a candidate.
pub(super) struct Slot {
    /// The candidate's own kind, which for `%x` tells a type from a value.
    pub kind: Kind,
    /// The nodes around it, the innermost first.
    pub around: Vec<Kind>,
    /// The kinds of the innermost node's earlier children.
    pub before: Vec<Kind>,
    /// The text of the innermost node's first child, and of the last field name in it.
    pub head: String,
    pub field: String,
    /// The type that was written for a value here.
    pub ty: String,
    pub opcode: Option<Opcode>,
}

/// The nodes down to the last token that starts before `offset`, and that token.
pub(crate) fn path_before<C: Cursor>(root: C, offset: u32) -> Vec<C> {
    let last =
        |node: &C| node.children().take_while(|it| it.span().start < offset).filter(|it| !it.span().is_empty()).last();
    std::iter::successors(Some(root), last).collect()
}

fn is_item(kind: Kind) -> bool {
    matches!(kind, Kind::Inst | Kind::Header)
}

impl<'a> Site<'a> {
    /// `None` in a comment or a string.
    pub fn at(view: &'a View, offset: u32) -> Option<Site<'a>> {
        let index = view.chunk_at(offset.saturating_sub(1));
        let chunk = &view.chunks()[index];
        let (text, end) = (&*chunk.text.text, offset - chunk.offset);
        let word = text.get(..end as usize)?.trim_end_matches(|c: char| c.is_ascii() && is_name_byte(c as u8));
        let start = word.strip_suffix(['%', '@', '!', '#']).unwrap_or(word).len();

        let touched = view.cursors(index, offset).next().filter(|_| end > 0);
        let is_prose = touched.is_some_and(|it| match it.token.kind() {
            Kind::Whitespace => false,
            Kind::Comment | Kind::UnclosedComment | Kind::UnclosedString | Kind::Foreign => true,
            kind => it.local.end > end && (kind.is_trivia() || it.token.text().contains('"')),
        });
        if is_prose {
            return None;
        }

        let path = path_before(queries::syntax(&view.db, chunk.input).root(), start as u32);
        let last = path[path.len() - 1];
        let closes_body = last.kind() == Kind::RBrace && path[path.len() - 2].kind() == Kind::Body;
        let in_body =
            chunk.text.kind == ChunkKind::Blocks || (path.iter().any(|it| it.kind() == Kind::Body) && !closes_body);
        let entity = path.get(1).filter(|it| !matches!(it.kind(), Kind::FunctionDef | Kind::Block));
        let item = path.iter().find(|it| is_item(it.kind())).or(entity).map(|it| it.span().start as usize);
        let item = item.filter(|&item| {
            let (written, gap) = text[item..start].split_at((last.span().end as usize).min(start) - item);
            !gap.contains(['\n', '\r']) || goes_on(written)
        });
        let item = item.unwrap_or(start);
        let (typed, prefix, release) = (&text[start..end as usize], &text[item..start], view.db.release());
        (prefix.len() <= LONGEST_PREFIX).then_some(Site { index, typed, item: item as u32, prefix, in_body, release })
    }

    pub fn probe(&self, candidate: &str) -> Option<Slot> {
        let text = format!("{}{candidate}", self.prefix);
        let kind = match self.in_body {
            true => ChunkKind::Blocks,
            false if text.starts_with("define") => ChunkKind::Function,
            false => ChunkKind::Entities,
        };
        let parse = parse_chunk(&text, kind, self.release);
        let span = Span::from(self.prefix.len()..text.len());
        let path = path_before(parse.root(), span.end);
        let (token, nodes) = path.split_last()?;
        let item = nodes.iter().find(|it| is_item(it.kind())).or(nodes.get(1))?;
        let refused =
            parse.errors.iter().any(|it| it.span == span && matches!(it.cause, Cause::Superfluous | Cause::Release(_)));
        if token.span() != span || item.span().start > 0 || refused || nodes.iter().any(|it| it.kind() == Kind::Error) {
            return None;
        }
        let parent = nodes[nodes.len() - 1];
        let earlier = |node| FlatCursor::children(node).take_while(|child| child.span().end <= span.start);
        let spell = |child: Option<FlatCursor<'_>>| child.map_or("", |child| &text[child.span().range()]).to_owned();
        let typed =
            nodes.iter().rev().find_map(|&node| earlier(node).filter(|child| child.kind().is(Class::TYPE)).last());
        Some(Slot {
            kind: token.kind(),
            around: nodes.iter().rev().map(|node| node.kind()).collect(),
            before: earlier(parent).map(Cursor::kind).collect(),
            head: spell(earlier(parent).next()),
            field: spell(earlier(parent).filter(|child| child.kind() == Kind::FieldName).last()),
            ty: spell(typed),
            opcode: earlier(*item).find_map(|child| child.kind().opcode()).filter(|_| self.in_body),
        })
    }
}

/// Whether an instruction or entity that has this text so far is surely continued on the next line.
fn goes_on(written: &str) -> bool {
    let depth = |token: irls_syntax::Token| match token.kind {
        Kind::LParen | Kind::LBracket | Kind::LBrace => 1,
        Kind::RParen | Kind::RBracket | Kind::RBrace => -1,
        _ => 0,
    };
    written.ends_with(',') || irls_syntax::tokenize(written).map(depth).sum::<i64>() > 0
}

impl Slot {
    pub fn parent(&self) -> Kind {
        self.around[0]
    }

    /// Whether a name here is being defined, and not used.
    pub fn defines(&self) -> bool {
        let starts_item = self.before.is_empty() && !matches!(self.kind, Kind::TypeName if self.around.len() > 2);
        match self.kind {
            Kind::LocalName if self.around.contains(&Kind::Header) => true,
            Kind::GlobalName if self.parent() == Kind::Header => true,
            _ => starts_item && (self.parent() == Kind::Inst || self.around.len() == 2),
        }
    }

    /// Whether a value here is what a call calls.
    pub fn is_callee(&self) -> bool {
        self.opcode.is_some_and(Opcode::is_call)
            && self.parent() == Kind::Inst
            && !self.before.contains(&Kind::ParamList)
    }
}
