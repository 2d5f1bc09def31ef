//! What a handler works with: a view of one document, and the way between its offsets and the client's positions.

use std::sync::Arc;

use irls_ide::{LineCol, Span, View};
use lsp_types::{
    DocumentChanges, Location, OneOf, OptionalVersionedTextDocumentIdentifier, Position, Range, TextDocumentEdit,
    TextEdit, Uri, WorkspaceEdit,
};
use tokio::sync::Notify;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use crate::{documents::Part, peer::Peer, settings::Settings};

/// An edit of the document waits until this is dropped.
#[derive(Clone)]
pub(crate) struct Cx {
    pub view: View,
    pub uri: Uri,
    /// The same, unless `uri` names a part of a file on disk.
    pub file: Uri,
    pub version: Option<i32>,
    /// Tells this text apart from all that any document has had. A version does not: it starts again with each opening.
    pub stamp: u64,
    pub peer: Arc<Peer>,
    pub settings: Arc<Settings>,
    /// The number of the file, if the server read it from disk. Then nothing may change it.
    pub disk_file: Option<u64>,
    /// The position of the chunk that the client has as a document of its own, unless it has all of the text.
    pub chunk: Option<usize>,
    /// Told when a full check has ended.
    pub checked: Arc<Notify>,
}

/// The error for a sound request that cannot be met. Editors show its message.
pub(crate) fn refused(reason: impl ToString) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.to_string().into(), data: None }
}

impl Cx {
    /// All that the client sees of the text.
    pub fn whole(&self) -> Span {
        self.chunk.map_or(self.view.span(), |index| self.view.chunks()[index].span())
    }

    pub fn is_read_only(&self) -> bool {
        self.disk_file.is_some()
    }

    fn origin(&self, chunk: Option<usize>) -> LineCol {
        chunk.map_or_else(LineCol::default, |index| self.view.chunks()[index].start)
    }

    pub fn offset(&self, position: Position) -> Result<u32> {
        let at = LineCol { line: position.line, col: position.character };
        let offset = match self.chunk.map(|index| &self.view.chunks()[index]) {
            Some(chunk) => at
                .offset_in(&chunk.text.text, LineCol::default(), self.view.encoding)
                .map(|offset| chunk.offset + offset as u32),
            None => self.view.offset(at),
        };
        offset.ok_or_else(|| Error::invalid_params(format!("the document has no line {}", position.line)))
    }

    /// A range may run past the last line, as the visible range of a short file does.
    pub fn span(&self, range: Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(position).unwrap_or(self.whole().end));
        Span::new(start.min(end), start.max(end))
    }

    /// The position of each offset. Convert many at once: each chunk is then scanned once.
    pub fn positions(&self, offsets: impl IntoIterator<Item = u32>) -> impl Iterator<Item = Position> {
        let (whole, origin) = (self.whole(), self.origin(self.chunk));
        let offsets: Vec<u32> = offsets.into_iter().map(|offset| offset.clamp(whole.start, whole.end)).collect();
        self.view.positions(&offsets).into_iter().map(move |at| relative(at, origin))
    }

    pub fn ranges(&self, spans: impl IntoIterator<Item = Span>) -> impl Iterator<Item = Range> {
        let mut positions = self.positions(spans.into_iter().flat_map(|span| [span.start, span.end]));
        std::iter::from_fn(move || Some(Range::new(positions.next()?, positions.next()?)))
    }

    pub fn range_pairs(&self, pairs: impl IntoIterator<Item = [Span; 2]>) -> Vec<[Range; 2]> {
        self.ranges(pairs.into_iter().flatten()).collect::<Vec<_>>().as_chunks().0.to_vec()
    }

    pub fn range(&self, span: Span) -> Range {
        self.ranges([span]).next().unwrap_or_default()
    }

    /// Unlike a range, a location may be outside what the client sees. In a file on disk it is in its chunk's document.
    pub fn locations(&self, spans: impl IntoIterator<Item = Span>) -> Vec<Location> {
        let offsets: Vec<u32> = spans.into_iter().flat_map(|span| [span.start, span.end]).collect();
        let positions = self.view.positions(&offsets);
        let locate = |(offsets, positions): (&[u32], &[LineCol])| {
            let part = self.disk_file.map(|file| Part { file, chunk: self.view.chunk_at(offsets[0]) });
            let origin = self.origin(part.map(|part| part.chunk));
            let uri = match part {
                Some(part) if Some(part.chunk) != self.chunk => part.uri(&self.view),
                _ => self.uri.clone(),
            };
            Location::new(uri, Range::new(relative(positions[0], origin), relative(positions[1], origin)))
        };
        offsets.chunks(2).zip(positions.chunks(2)).map(locate).collect()
    }

    pub fn edits(&self, edits: Vec<irls_ide::TextEdit>) -> Vec<TextEdit> {
        let edits = self.view.joined(edits);
        let ranges: Vec<_> = self.ranges(edits.iter().map(|edit| edit.span)).collect();
        ranges.into_iter().zip(edits).map(|(range, edit)| TextEdit::new(range, edit.text)).collect()
    }

    /// Names the version where the client can take that, so that it refuses the edits once the text has changed.
    pub fn workspace_edit(&self, edits: Vec<irls_ide::TextEdit>) -> WorkspaceEdit {
        let (uri, edits) = (self.uri.clone(), self.edits(edits));
        if !self.peer.supports("workspace.workspaceEdit.documentChanges") {
            return WorkspaceEdit::new([(uri, edits)].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: self.version };
        let edit = TextDocumentEdit { text_document, edits: edits.into_iter().map(OneOf::Left).collect() };
        WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(vec![edit])), ..WorkspaceEdit::default() }
    }
}

fn relative(at: LineCol, origin: LineCol) -> Position {
    Position::new(at.line - origin.line, if at.line == origin.line { at.col - origin.col } else { at.col })
}
