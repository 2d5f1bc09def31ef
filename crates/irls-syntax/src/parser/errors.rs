//! Saying what is wrong, and going on after it.

use std::fmt::Display;

use super::{Parser, Stop};
use crate::{Cause, Class, Feature, Kind, Span, SyntaxError, quote};

impl Parser<'_> {
    /// Skips to the first token at which `resumes` holds, or to the next entity.
    pub fn recover(&mut self, resumes: impl Fn(&Self) -> bool) {
        self.node(Kind::Error, |p| {
            while !p.at(Kind::Eof) && (p.span.start == p.item_start || !resumes(p)) {
                p.bump();
            }
        });
    }

    /// Reports `feature` if the chosen release does not read it.
    #[inline]
    pub fn require(&mut self, feature: Feature, span: Span) {
        if !feature.releases().contains(self.release) {
            self.report(span, Cause::Release(feature), format!("LLVM {} does not read {feature}", self.release));
        }
    }

    /// Reports a fault that leaves the text around it clear.
    #[cold]
    pub fn report(&mut self, span: Span, cause: Cause, message: String) {
        self.errors.push(SyntaxError { span, message, cause });
    }

    #[cold]
    pub fn fail(&mut self, span: Span, cause: Cause, message: String) -> Stop {
        self.report(span, cause, message);
        Stop
    }

    #[cold]
    pub fn missing(&mut self, kind: Kind) -> Stop {
        self.unexpected(Cause::Missing(kind, self.previous.end), &kind)
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Stop {
        self.unexpected(Cause::Other, &what)
    }

    #[cold]
    pub fn expected_keyword(&mut self, class: Class, what: &str) -> Stop {
        self.unexpected(if self.at(Kind::Word) { Cause::UnknownWord(class) } else { Cause::Other }, &what)
    }

    #[cold]
    pub fn unexpected(&mut self, cause: Cause, what: &dyn Display) -> Stop {
        if matches!(self.kind, Kind::UnclosedString | Kind::UnclosedComment) {
            return self.fail(self.span, Cause::Other, format!("this is {}", self.kind));
        }
        if self.text[self.span.start as usize..].starts_with("//") {
            return self.fail(self.span, Cause::WrongStart(2, ";"), "a comment starts with `;`, not `//`".to_owned());
        }
        // What stands on a later line is most likely right, and this line cut short.
        let begun = self.span.start != self.item_start;
        if self.at(Kind::Eof) || (begun && self.at_line_start()) {
            let cause = if matches!(cause, Cause::UnknownWord(_)) { Cause::Other } else { cause };
            return self.fail(
                self.previous,
                cause,
                format!("expected {what} after {}", quote(&self.text[self.previous])),
            );
        }
        let glued = &self.text[self.previous.end as usize..];
        if self.text[self.previous].starts_with(['@', '%'])
            && (glued.starts_with("::") || glued.starts_with(|c: char| c == '<' || c.is_alphanumeric()))
        {
            let message = "this name needs quotes: without them, a name holds only ASCII letters, digits and `-$._`";
            return self.fail(self.previous.cover(self.span), Cause::UnquotedName, message.to_owned());
        }
        self.fail(self.span, cause, format!("expected {what}, found {}", quote(self.current_text())))
    }
}
