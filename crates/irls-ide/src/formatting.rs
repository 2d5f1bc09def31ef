//! Formatting of a document, of a range, and while typing.

use irls_db::{ChunkEntry, ChunkText, Database, Db, queries};
use irls_edit::{
    TextEdit,
    format::{Chunk, Style},
};
use irls_syntax::{ChunkKind, FlatCursor, Span, parse_chunk};

use crate::View;

impl View {
    /// The edits that format the lines which `span` reaches. A file that the formatter exempts gets none.
    pub fn format(&self, span: Span) -> Vec<TextEdit> {
        let Ok(style) = Style::of(&self.head()) else { return Vec::new() };
        let chunks = self.chunks();
        let edits = self.sweep(self.chunks_in(span), |db, entry| {
            let next = chunks.get(chunks.partition_point(|chunk| chunk.offset <= entry.offset)).map(|it| it.text.kind);
            let ChunkText { kind, text } = &entry.text;
            if span.contains(entry.span()) {
                let parse = parse_chunk(text, *kind, db.release());
                return shifted(Chunk { text, root: parse.root(), errors: &parse.errors, next }.edits(style), entry);
            }
            let end = span.end.min(entry.span().end) - entry.offset;
            let within = Span::new(span.start.saturating_sub(entry.offset), end);
            shifted(kept(db, entry, next).edits_within(style, within), entry)
        });
        edits.into_iter().flatten().collect()
    }

    /// The edits to make once `typed` has been typed, which left the cursor at `offset`.
    pub fn format_on_type(&self, offset: u32, typed: char) -> Vec<TextEdit> {
        let Ok(style) = Style::of(&self.head()) else { return Vec::new() };
        let index = self.chunk_at(offset.saturating_sub(1));
        let (entry, next) = (&self.chunks()[index], self.chunks().get(index + 1).map(|next| next.text.kind));
        if entry.text.kind == ChunkKind::Foreign {
            return Vec::new();
        }
        shifted(kept(&self.db, entry, next).edits_on_type(style, offset - entry.offset, typed), entry)
    }
}

/// A chunk that is being worked in, with the syntax that salsa keeps of it.
fn kept<'a>(db: &'a Database, entry: &'a ChunkEntry, next: Option<ChunkKind>) -> Chunk<'a, FlatCursor<'a>> {
    let syntax = queries::syntax(db, entry.input);
    Chunk { text: &entry.text.text, root: syntax.root(), errors: &syntax.errors, next }
}

fn shifted(edits: Vec<TextEdit>, entry: &ChunkEntry) -> Vec<TextEdit> {
    edits.into_iter().map(|edit| edit.shifted(entry.offset)).collect()
}

#[cfg(test)]
mod tests {
    use irls_edit::{apply, format};

    use crate::fixture::{open, select};

    #[test]
    fn a_document_is_formatted_as_its_file_would_be() {
        let text = "@g=global i8 0\r\ndefine void @f(){\r\nret   void }\r\ndefine void @h( {\r\n  x  y\r\n}\r\n!0=!{ }";
        let (analysis, _) = open(&format!("$0{text}"));
        let view = analysis.view();
        assert_eq!(view.format(view.span()), format::file(text).unwrap().edits);
    }

    #[test]
    fn a_range_changes_only_its_lines() {
        let text = "@g=global i8 0\ndefine void @f() {\nfence   acquire\n$0ret   void\n}\n\n@h=global$0 i8 0\n@i=global i8 0\n";
        let (analysis, span) = select(text);
        assert_eq!(
            apply(&text.replace("$0", ""), &analysis.view().format(span)),
            "@g=global i8 0\ndefine void @f() {\nfence   acquire\n  ret void\n}\n\n@h = global i8 0\n@i=global i8 0\n"
        );
    }

    #[test]
    fn a_typed_label_moves_to_the_margin() {
        let text = "@g = global i8 0\ndefine void @f() {\n  next:$0\n";
        let (analysis, offset) = open(text);
        let edits = analysis.view().format_on_type(offset, ':');
        assert_eq!(apply(&text.replace("$0", ""), &edits), "@g = global i8 0\ndefine void @f() {\nnext:\n");
    }
}
