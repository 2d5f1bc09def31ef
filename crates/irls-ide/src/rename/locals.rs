//! Renaming an argument, a block or a result.

use irls_edit::{
    Editor, Refusal, TextEdit,
    draft::{Naming, Val},
    refuse, repair,
};
use irls_ir::{BlockId, Body, Function, Value};
use irls_syntax::Name;
use rustc_hash::FxHashMap;

use super::{comments::preds_comments, not_a_name, taken};
use crate::View;

/// LLVM cuts a longer one short, and then rejects it.
const LONGEST_NAME: usize = 1024;

impl View {
    pub(super) fn rename_local(&self, index: usize, value: Value, new: &Name<'_>) -> Result<Vec<TextEdit>, Refusal> {
        let Name::Text(text) = new else { return Err(not_a_name()) };
        if text.len() > LONGEST_NAME {
            refuse!("a local name has at most {LONGEST_NAME} bytes");
        }
        let rename = |function: Function<'_>| {
            let body = function.body;
            if body.find(new).is_some() {
                return Err(taken('%', new));
            }
            let mut checks = self.checks(index);
            checks.retain(|check| check.function.as_ref() == Some(function.header.name()));
            if value == Value::Block(BlockId::ENTRY) && !body.binding(value).is_written() && !checks.is_empty() {
                refuse!("LLVM would print a line for the label, which the FileCheck lines do not expect");
            }
            let mut edits = match body.name(value) {
                Some(old @ Name::Text(_)) => self.respell(index, value, &old, new),
                _ => self.name_a_number(index, function, value, text)?,
            };
            if checks.is_empty() {
                return Ok(edits);
            }
            let renamed = renamed(body, value, new);
            // The numbers and labels that `llc` prints are not the IR's.
            let prints_ir = !self.head().lines().any(|line| line.contains("RUN:") && line.contains("llc"));
            let renamed = |name: Name<'_>| match name {
                Name::Number(_) if !prints_ir => None,
                _ => renamed.get(&name.into_owned()).cloned(),
            };
            for check in &checks {
                edits.extend(check.follow('%', renamed));
                edits.extend(check.follow_label(renamed).filter(|_| prints_ir));
            }
            Ok(edits)
        };
        self.with_function(index, rename).unwrap_or_else(|| refuse!("the function has no name yet"))
    }

    /// Changes nothing but the name, and so works however broken the function is.
    fn respell(&self, index: usize, value: Value, old: &Name<'_>, new: &Name<'_>) -> Vec<TextEdit> {
        let spell = |is_label| if is_label { format!("{new}:") } else { format!("%{new}") };
        let found = self.with_block_addresses(index, value).into_iter();
        let mut edits: Vec<_> =
            found.map(|at| TextEdit::replace(at.span, spell(at.is_definition && value.block().is_some()))).collect();
        for comment in preds_comments(&self.chunks()[index]) {
            edits.extend(comment.follow('%', |name| (name == *old).then(|| new.to_string())));
        }
        edits
    }

    fn name_a_number(
        &self,
        index: usize,
        function: Function<'_>,
        value: Value,
        name: &[u8],
    ) -> Result<Vec<TextEdit>, Refusal> {
        let (source, chunk) = (self.source_at(index), function.scope.chunk);
        let mut editor = Editor::new(&source)?;
        editor.function(chunk, |draft| {
            repair::renumber(draft)?;
            Val::local(value).into_iter().for_each(|local| draft.set_naming(local, Naming::Text(name.to_vec().into())));
            Ok(())
        })?;
        Ok(editor.finish().into_file_edits(&source))
    }
}

/// The new spelling of each name that changes when `value` is given the name `new`.
fn renamed(body: &Body, value: Value, new: &Name<'_>) -> FxHashMap<Name<'static>, String> {
    let is_numbered = |local| body.binding(local).number.is_some();
    let moved = body.locals().filter(|&local| local != value && is_numbered(local) && is_numbered(value));
    let names = moved.zip((0..).map(Name::Number)).chain([(value, new.clone())]);
    let changed = |(local, new): (Value, Name<'_>)| {
        body.name(local).filter(|old| *old != new).map(|old| (old.into_owned(), new.to_string()))
    };
    names.filter_map(changed).collect()
}
