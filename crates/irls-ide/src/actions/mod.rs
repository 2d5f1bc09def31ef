//! Quick fixes, refactorings and actions on the whole file. Listing them is quick; their edits are worked out apart.

mod source;
#[cfg(test)]
mod tests;

use irls_check::{Fix, Safety, fixing, tracked};
use irls_db::File;
use irls_edit::{
    Refusal, TextEdit, apply, refuse,
    transform::{Offer, Site, Transform},
};
use irls_syntax::{ModuleKind, Span};
use rustc_hash::FxHashSet;

use crate::{Diagnostic, View};

/// A menu that is longer helps nobody, and a client that cannot resolve actions makes each cost its edits.
const MOST_FIXES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Refactor,
    /// Every safe fix of the file.
    FixAll,
    /// Numbers the values of every function in order.
    Renumber,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// What it mends.
    pub diagnostic: Option<Diagnostic>,
    /// It is the best fix of its diagnostic, and no guess.
    pub is_preferred: bool,
    /// The name of the transform that offers it, if one does.
    pub transform: Option<&'static str>,
    work: Work,
}

enum Work {
    /// With the offset of its diagnostic, which tells the module.
    Fix(u32, Fix),
    /// With the position of the chunk that it was offered in.
    Transform(usize, &'static Transform, Offer),
    FixAll,
    Renumber,
}

#[derive(Debug, Default)]
pub struct Applied {
    pub edits: Vec<TextEdit>,
    /// Why some places were left as they are.
    pub skipped: Vec<Refusal>,
}

impl Action {
    fn new(title: impl Into<String>, kind: ActionKind, work: Work) -> Action {
        let transform = if let Work::Transform(_, transform, _) = work { Some(transform.name) } else { None };
        Action { title: title.into(), kind, diagnostic: None, is_preferred: false, transform, work }
    }
}

impl View {
    /// The actions of one kind at a selection. A pass log has none.
    pub fn actions(&self, kind: ActionKind, selection: Span) -> Vec<Action> {
        if self.modules()[0].input.kind(&self.db) == ModuleKind::Partial {
            return Vec::new();
        }
        match kind {
            ActionKind::QuickFix => self.quick_fixes(selection),
            ActionKind::Refactor => self.refactorings(selection, Transform::all()),
            ActionKind::FixAll if tracked::is_test(self) => Vec::new(),
            ActionKind::FixAll => vec![Action::new("Apply all safe fixes", kind, Work::FixAll)],
            ActionKind::Renumber => vec![Action::new("Renumber values in every function", kind, Work::Renumber)],
        }
    }

    /// Those of the refactorings at a selection that the transform of this name offers.
    pub fn offers_of(&self, transform: &str, selection: Span) -> Vec<Action> {
        self.refactorings(selection, Transform::named(transform).into_iter())
    }

    /// The edits of an action that was listed for this same text.
    pub fn apply(&self, action: &Action) -> Result<Applied, Refusal> {
        let mut applied = match &action.work {
            Work::Fix(offset, fix) => {
                let source = self.source_at(self.chunk_at(*offset));
                Applied { edits: fix.change(&source)?.into_file_edits(&source), skipped: Vec::new() }
            }
            Work::Transform(index, transform, offer) => self.transform(*index, transform, offer)?,
            Work::FixAll => Applied { edits: self.fix_all(), skipped: Vec::new() },
            Work::Renumber => self.renumber(),
        };
        if applied.edits.is_empty() && !applied.skipped.is_empty() {
            return Err(applied.skipped.swap_remove(0));
        }
        applied.edits.sort_by_key(|edit| edit.span);
        Ok(applied)
    }

    /// The fixes of what is wrong on the selected lines, those under the selection first.
    fn quick_fixes(&self, selection: Span) -> Vec<Action> {
        let index = self.chunk_at(selection.start);
        let chunk = &self.chunks()[index];
        let (text, local) = (&*chunk.text.text, self.place(index, selection).span);
        let start = text[..local.start as usize].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let end = text[local.end as usize..].find(['\n', '\r']).map_or(text.len(), |at| local.end as usize + at);
        let lines = Span::from(start..end).shifted(chunk.offset).cover(selection);
        let meets = |a: Span, b: Span| a.start <= b.end && b.start <= a.end;

        // What spans the module is left out rather than waited for.
        let mut found = if self.is_small() { self.diagnostics() } else { self.known_diagnostics().unwrap_or_default() };
        found.extend(self.chunk_diagnostics(index));
        found.retain(|diagnostic| meets(diagnostic.span, lines));
        found.sort_by_key(|diagnostic| (!meets(diagnostic.span, selection), diagnostic.severity));

        let mut seen = FxHashSet::default();
        let fixes = found.iter().flat_map(|found| found.fixes.iter().enumerate().map(move |fix| (found, fix)));
        let action = |(found, (rank, fix)): (&Diagnostic, (usize, &Fix))| Action {
            diagnostic: Some(found.clone()),
            is_preferred: rank == 0 && fix.safety == Safety::Safe,
            ..Action::new(&fix.title, ActionKind::QuickFix, Work::Fix(found.span.start, fix.clone()))
        };
        fixes.filter(|(found, (_, fix))| seen.insert((found.span, &fix.title))).take(MOST_FIXES).map(action).collect()
    }

    fn refactorings(&self, selection: Span, transforms: impl Iterator<Item = &'static Transform>) -> Vec<Action> {
        let transforms: Vec<_> = transforms.collect();
        let index = self.chunk_at(selection.start);
        let (source, place) = (self.source_at(index), self.place(index, selection));
        let offers = |site: Site<'_>| -> Vec<Action> {
            let of = |transform: &'static Transform| {
                self.poll();
                transform.offers(&site).into_iter().map(move |offer| {
                    Action::new(offer.title.clone(), ActionKind::Refactor, Work::Transform(index, transform, offer))
                })
            };
            transforms.iter().copied().flat_map(of).collect()
        };
        self.with_function(index, |function| offers(Site { source: &source, place, function: Some(function) }))
            .unwrap_or_else(|| offers(Site { source: &source, place, function: None }))
    }

    fn transform(&self, index: usize, transform: &Transform, offer: &Offer) -> Result<Applied, Refusal> {
        let source = self.source_at(index);
        let outcome = transform.apply(&source, &offer.target, &offer.options)?;
        let edits = outcome.change.into_file_edits(&source);
        let skipped: Vec<_> = outcome.skipped.into_iter().map(|skipped| skipped.reason).collect();
        if edits.is_empty() && skipped.is_empty() {
            refuse!("there is nothing to change");
        }
        if self.is_small() && !edits.is_empty() {
            let old = File::until(self.text(self.span()).into(), source.release, &self.interrupt);
            if let Some(fault) = fixing::regression(&old, &apply(&old.text, &edits).into(), &self.options) {
                refuse!("the result would have a new fault: {fault}");
            }
        }
        Ok(Applied { edits, skipped })
    }
}
