//! The actions that go over the whole file.

use std::time::{Duration, Instant};

use irls_check::{Options, Safety, Severity, fixing};
use irls_edit::{
    TextEdit,
    transform::{Site, Transform},
};
use irls_ir::{Function, Place};
use irls_syntax::{Span, Text};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Applied;
use crate::View;

impl View {
    /// What `irls check --fix` would do. It leaves hints alone, since code that is being written is often unused.
    pub(super) fn fix_all(&self) -> Vec<TextEdit> {
        let has_safe_fix = self.diagnostics().iter().any(|found| {
            found.severity != Severity::Hint && found.fixes.first().is_some_and(|fix| fix.safety == Safety::Safe)
        });
        if !has_safe_fix {
            return Vec::new();
        }
        let old = Text::from(self.text(self.span()));
        let options = Options { hints: false, ..Options::clone(&self.options) };
        let fixed = fixing::fix_until(&old, &options, Safety::Safe, &self.interrupt);
        self.poll();
        changed_lines(&old, &fixed.text)
    }

    pub(super) fn renumber(&self) -> Applied {
        let transform = Transform::named("renumber").expect("the table has it");
        let mut applied = Applied::default();
        for module in self.modules() {
            let source = self.source(module);
            let targets = self.sweep(module.chunks.clone(), |db, entry| {
                let place = Place { chunk: entry.input.index(db), span: Span::default() };
                let offers = |function: Function<'_>| {
                    transform.offers(&Site { source: &source, place, function: Some(function) })
                };
                Some(source.with_function(place.chunk, offers)?.pop()?.target)
            });
            let targets = targets.iter().flatten();
            if let Ok(outcome) = transform.apply_each(&source, targets, &Default::default()) {
                applied.edits.extend(outcome.change.into_file_edits(&source));
                applied.skipped.extend(outcome.skipped.into_iter().map(|skipped| skipped.reason));
            }
        }
        applied
    }
}

/// Edits that turn `old` into `new` and leave other lines alone, so that the editor keeps its cursor and its folds.
fn changed_lines(old: &str, new: &str) -> Vec<TextEdit> {
    let [before, after]: [Vec<&str>; 2] = [old, new].map(|text| text.split_inclusive('\n').collect());
    // Past the deadline the edits are coarser, and still right.
    let deadline = Instant::now() + Duration::from_millis(200);
    let (mut edits, mut offset) = (Vec::new(), 0);
    for operation in capture_diff_slices_deadline(Algorithm::Myers, &before, &after, Some(deadline)) {
        let end = offset + before[operation.old_range()].iter().map(|line| line.len()).sum::<usize>();
        if operation.tag() != DiffTag::Equal {
            edits.push(TextEdit::replace((offset..end).into(), after[operation.new_range()].concat()));
        }
        offset = end;
    }
    edits
}
