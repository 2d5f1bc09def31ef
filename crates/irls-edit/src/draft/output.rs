//! Turning a new text into edits as it is written. A piece that is the next part of the old text is kept, and all else becomes
//! an edit.

use irls_syntax::Span;

use crate::{TextEdit, push_joined};

pub(super) struct Output<'a> {
    old: &'a str,
    /// How much of the old text has been kept or replaced.
    pub done: u32,
    /// The part of the old text that may be kept just now. Text from elsewhere has moved.
    pub window: Span,
    /// New text that is not yet in an edit.
    pub pending: String,
    pub edits: Vec<TextEdit>,
}

impl<'a> Output<'a> {
    pub fn new(old: &'a str) -> Output<'a> {
        Output { old, done: 0, window: Span::default(), pending: String::new(), edits: Vec::new() }
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        // Only a slice of the old text itself has an address within it.
        let start = text.as_ptr().addr().wrapping_sub(self.old.as_ptr().addr());
        if self.window.range().contains(&start) && start >= self.done as usize {
            self.keep(Span::new(start as u32, (start + text.len()) as u32));
        } else {
            self.pending.push_str(text);
        }
    }

    #[inline]
    pub fn keep(&mut self, span: Span) {
        if self.done != span.start || !self.pending.is_empty() {
            self.replace(Span::new(self.done, span.start));
        }
        self.done = span.end;
    }

    fn replace(&mut self, span: Span) {
        if self.old[span] != self.pending {
            // A long text is handed over, and a short one leaves its buffer for the next.
            let text = if self.pending.len() > 4096 {
                std::mem::take(&mut self.pending).into()
            } else {
                self.pending.as_str().into()
            };
            push_joined(&mut self.edits, span, text, |gap| Some(&self.old[gap]));
        }
        self.pending.clear();
    }
}
