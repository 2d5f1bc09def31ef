//! Changes to text, which is what every fix, transform and the formatter yields.

use std::borrow::Cow;

use irls_syntax::Span;

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn replace(span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit { span, text: text.into() }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> TextEdit {
        TextEdit::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> TextEdit {
        TextEdit::replace(span, "")
    }

    /// The same edit, in a text where `by` more bytes come first: from a chunk's offsets to its file's.
    pub fn shifted(self, by: u32) -> TextEdit {
        TextEdit { span: self.span.shifted(by), ..self }
    }
}

/// Adds an edit that follows all of `edits` in the text. Once they are very many, as when a large function is renumbered, it is
/// joined to the last if that is near: each costs an editor far more than its text does. `old` gives the text between the two.
#[inline]
pub fn push_joined<'a>(
    edits: &mut Vec<TextEdit>,
    span: Span,
    text: Cow<'_, str>,
    old: impl FnOnce(Span) -> Option<&'a str>,
) {
    const MOST_APART: usize = 1000;
    const LONGEST_GAP: u32 = 500;
    /// Some editors narrow an edit down to what it changes, unless it is much longer.
    const LONGEST_JOINED: usize = 16 << 10;
    if edits.len() > MOST_APART
        && let Some(last) = edits.last_mut().filter(|last| last.text.len() < LONGEST_JOINED)
        && text.len() < LONGEST_JOINED
        && (last.span.end..=last.span.end + LONGEST_GAP).contains(&span.start)
        // Anything but ASCII may have been changed on its way from the editor.
        && let Some(gap) = old(Span::new(last.span.end, span.start)).filter(|gap| gap.is_ascii())
    {
        last.span.end = span.end;
        last.text.push_str(gap);
        last.text.push_str(&text);
    } else {
        edits.push(TextEdit::replace(span, text));
    }
}

/// `text` after all of `edits`, which may come in any order. Insertions at one offset keep theirs, and go before a
/// replacement that starts there.
///
/// # Panics
///
/// If two edits overlap.
pub fn apply(text: &str, edits: &[TextEdit]) -> String {
    let mut sorted: Vec<&TextEdit> = edits.iter().collect();
    sorted.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut done = 0;
    for edit in sorted {
        assert!(done <= edit.span.start, "the edit of {:?} overlaps one that ends at {done}", edit.span);
        result.push_str(&text[Span::new(done, edit.span.start)]);
        result.push_str(&edit.text);
        done = edit.span.end;
    }
    result + &text[done as usize..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_apply_in_the_order_of_the_text() {
        let edits = [
            TextEdit::delete(Span::new(4, 5)),
            TextEdit::replace(Span::new(1, 3), "X"),
            TextEdit::insert(1, "2"),
            TextEdit::insert(1, "1"),
        ];
        assert_eq!(apply("abcdef", &edits), "a21Xdf");
    }

    #[test]
    fn very_many_edits_are_joined_across_ascii() {
        let text = "a,\r\n".repeat(3000) + "é" + &"a,".repeat(10);
        let mut edits = Vec::new();
        for (at, _) in text.match_indices('a') {
            push_joined(&mut edits, (at..at + 1).into(), "bb".into(), |gap| Some(&text[gap.range()]));
        }
        assert_eq!((edits.len(), apply(&text, &edits)), (1002, text.replace('a', "bb")));
    }

    #[test]
    #[should_panic = "overlaps"]
    fn overlapping_edits_are_refused() {
        apply("abc", &[TextEdit::delete(Span::new(0, 2)), TextEdit::insert(1, "x")]);
    }
}
