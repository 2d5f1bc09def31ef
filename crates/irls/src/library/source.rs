//! A text of IR, and what can be done to the whole of it.

use irls_check::{Options as Settings, Safety, Severity, fixing};
use irls_db::{Encoding, File, LineCol, ModuleSource};
use irls_edit::{
    Draft, Editor, Refusal, TextEdit, refuse,
    transform::{Options, Target, Transform},
};
use irls_ir::Function;
use irls_syntax::Text;

/// A text of IR, parsed. It may have errors.
pub struct Source {
    file: File,
    judge: Settings,
}

/// What [`Source::check`] finds. Lines and columns count from 1, and columns are in characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    /// The name that `irls explain` takes.
    pub code: &'static str,
    pub message: String,
}

/// A place that a transform left as it was, in the text before the transform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    pub line: u32,
    pub column: u32,
    pub reason: Refusal,
}

impl Source {
    /// Judged as the newest release, or as the older clang that the text names.
    pub fn new(text: impl Into<Text>) -> Source {
        Source::with_settings(text, Settings::default())
    }

    /// `judge` chooses the release, among other things.
    pub fn with_settings(text: impl Into<Text>, judge: Settings) -> Source {
        Source { file: File::new(text.into(), judge.release()), judge }
    }

    pub fn text(&self) -> &str {
        &self.file.text
    }

    /// The model of the text: its modules, with their globals, types and metadata.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The errors and warnings, in the order of the text.
    pub fn check(&self) -> Vec<Finding> {
        let of_module =
            |module| irls_check::check(module, &self.judge).into_iter().map(|it| (module.span(it.place).start, it));
        let finding = |(line, column, it): (u32, u32, irls_check::Diagnostic)| Finding {
            line,
            column,
            severity: it.severity,
            code: it.code.name,
            message: it.message,
        };
        self.located(self.file.modules.iter().flat_map(of_module).collect()).map(finding).collect()
    }

    /// Applies the fixes that are no less safe than `allowed`, until none is left or the rounds run out. Returns how many.
    pub fn fix(&mut self, allowed: Safety) -> usize {
        let fixed = fixing::fix(&self.file.text, &self.judge, allowed);
        self.file = File::new(fixed.text, self.judge.release());
        fixed.count
    }

    /// Lays the text out as LLVM prints it. What has a syntax error stays as it is.
    pub fn format(&mut self) -> Result<(), Refusal> {
        let formatted = irls_edit::format::file(self.text()).map_err(|exempt| Refusal(exempt.to_string()))?;
        self.apply(&formatted.edits)
    }

    /// The names of the functions that are defined, without `@` or quotes.
    pub fn function_names(&self) -> impl Iterator<Item = String> {
        self.functions().map(|(name, ..)| name)
    }

    /// Lends out the function of this name, if there is one.
    pub fn inspect<T>(&self, function: &str, work: impl FnOnce(Function<'_>) -> T) -> Option<T> {
        let (module, chunk) = self.find(function).ok()?;
        self.file.modules[module].with_function(chunk, work)
    }

    /// Lets `work` change a draft of the function of this name. Nothing changes if it refuses, or if the result has more errors.
    ///
    /// Each call parses and checks the whole text again. To change many functions, use [`edit_all`](Self::edit_all).
    pub fn edit<T>(
        &mut self,
        function: &str,
        work: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (module, chunk) = self.find(function)?;
        let (result, edits) = edits_of(&self.file.modules[module], |editor| editor.function(chunk, work))?;
        self.apply(&edits).map(|()| result)
    }

    /// The same for each function, in one pass.
    pub fn edit_all(&mut self, mut work: impl FnMut(&mut Draft<'_>) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let mut edits = Vec::new();
        for module in &self.file.modules {
            let each =
                |editor: &mut Editor| module.function_chunks().try_for_each(|chunk| editor.function(chunk, &mut work));
            edits.extend(edits_of(module, each)?.1);
        }
        self.apply(&edits)
    }

    /// Applies the transform that the command line calls `name` to one function, or else wherever it can.
    pub fn transform(&mut self, name: &str, function: Option<&str>, options: &Options) -> Result<Vec<Skip>, Refusal> {
        let Some(transform) = Transform::named(name) else { refuse!("there is no transform called `{name}`") };
        let targets = match function.map(|function| self.find(function)).transpose()? {
            Some((module, chunk)) => vec![(module, Target::Function(chunk))],
            None => (0..self.file.modules.len()).map(|module| (module, Target::Module)).collect(),
        };
        Ok(self.transform_at(transform, &targets, options))
    }

    /// Applies a transform at one target in each of some modules, which are given by their positions in the [`file`](Self::file).
    pub fn transform_at(&mut self, transform: &Transform, targets: &[(usize, Target)], options: &Options) -> Vec<Skip> {
        let (mut edits, mut skipped) = (Vec::new(), Vec::new());
        for (module, target) in targets {
            let source = &self.file.modules[*module];
            match transform.apply(source, target, options) {
                Ok(outcome) => {
                    edits.extend(outcome.change.into_file_edits(source));
                    skipped.extend(outcome.skipped.into_iter().map(|it| (source.span(it.place).start, it.reason)));
                }
                Err(reason) => skipped.push((source.offsets[0], reason)),
            }
        }
        let skipped = self.located(skipped).map(|(line, column, reason)| Skip { line, column, reason }).collect();
        self.apply(&edits).map_or_else(|reason| vec![Skip { line: 1, column: 1, reason }], |()| skipped)
    }

    fn apply(&mut self, edits: &[TextEdit]) -> Result<(), Refusal> {
        if !edits.is_empty() {
            let new = File::new(irls_edit::apply(self.text(), edits).into(), self.judge.release());
            if let Some(fault) = fixing::regression_in(&self.file, &new, &self.judge) {
                refuse!("nothing is changed, because the result would have a new fault: {fault}");
            }
            self.file = new;
        }
        Ok(())
    }

    /// Each definition's name, module and chunk.
    fn functions(&self) -> impl Iterator<Item = (String, usize, u32)> {
        self.file.modules.iter().enumerate().flat_map(|(index, source)| {
            source
                .function_chunks()
                .filter_map(move |chunk| Some((source.module.header(chunk)?.name().plain(), index, chunk)))
        })
    }

    fn find(&self, function: &str) -> Result<(usize, u32), Refusal> {
        let found = self.functions().find(|(name, ..)| name == function).map(|(_, module, chunk)| (module, chunk));
        found.ok_or_else(|| Refusal(format!("the text defines no function named `{function}`")))
    }

    /// Each item with the line and the column of its offset.
    fn located<T>(&self, items: Vec<(u32, T)>) -> impl Iterator<Item = (u32, u32, T)> + use<T> {
        let offsets: Vec<u32> = items.iter().map(|(offset, _)| *offset).collect();
        let positions = LineCol::of_offsets(self.text(), &offsets, Encoding::Chars);
        positions.into_iter().zip(items).map(|(at, (_, item))| (at.line + 1, at.col + 1, item))
    }
}

fn edits_of<T>(
    module: &ModuleSource,
    work: impl FnOnce(&mut Editor) -> Result<T, Refusal>,
) -> Result<(T, Vec<TextEdit>), Refusal> {
    let mut editor = Editor::new(module)?;
    Ok((work(&mut editor)?, editor.finish().into_file_edits(module)))
}
