//! `irls transform`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use irls::{Skip, Source};
use irls_db::{Encoding, File, LineCol};
use irls_edit::transform::{Options, Target, Transform};
use irls_syntax::Span;

use super::{FunctionArg, ReleaseArg};
use crate::{Outcome, input::Input, report::printable, rewrite::Rewrite};

/// Restructure a file, and print the result
#[derive(Args)]
pub struct TransformCommand {
    /// What to do
    #[arg(value_name = "NAME", value_parser = transforms())]
    transform: &'static Transform,
    /// A file, or `-` for standard input
    file: PathBuf,
    #[command(flatten)]
    function: FunctionArg,
    /// Only at this line, or over these lines, as in `12-20`
    #[arg(long, value_name = "N", value_parser = lines)]
    line: Option<(u32, u32)>,
    /// Replace the file, and print nothing
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    release: ReleaseArg,
    /// split-loop: leave no cycle in any function
    #[arg(long)]
    acyclic: bool,
    /// replace-uses: the value whose uses to replace, such as `%x` or `@f` [default: the one that --line defines]
    #[arg(long, value_name = "VALUE")]
    value: Option<String>,
    /// replace-uses: the value or constant to put in their place
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    with: Option<String>,
}

fn transforms() -> impl TypedValueParser<Value = &'static Transform> {
    let names = Transform::all().map(|transform| PossibleValue::new(transform.name).help(transform.summary));
    PossibleValuesParser::new(names).try_map(|name| Transform::named(&name).context("no such transform"))
}

fn lines(text: &str) -> Result<(u32, u32)> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (first.parse()?, last.parse()?);
    ensure!(0 < first && first <= last, "lines count from 1, and the first may not come after the last");
    Ok((first, last))
}

impl TransformCommand {
    pub fn run(&self) -> Result<Outcome> {
        let options = Options { acyclic: self.acyclic, value: self.value.clone(), with: self.with.clone() };
        ensure!(!self.acyclic || self.transform.name == "split-loop", "only split-loop takes --acyclic");
        let replaces = self.transform.name == "replace-uses";
        ensure!(
            replaces || (self.value.is_none() && self.with.is_none()),
            "only replace-uses takes --value and --with"
        );
        let input = Input { path: self.file.clone() };
        let contents = input.read()?;
        let mut source = Source::with_settings(contents.text.clone(), self.release.options(&input)?);
        let skipped = source.transform_at(self.transform, &self.targets(source.file())?, &options);

        let rewrite = Rewrite::new(&input, &contents, source.text())?;
        if self.write {
            rewrite.write()?
        } else {
            io::stdout().write_all(rewrite.text().as_bytes())?
        }
        let (name, mut stderr) = (input.name(), io::BufWriter::new(io::stderr()));
        for Skip { line, column, reason } in &skipped {
            _ = writeln!(stderr, "{}:{line}:{column}: skipped: {}", printable(&name), printable(&reason.0));
        }
        Ok(if skipped.is_empty() { Outcome::Clean } else { Outcome::Faults })
    }

    /// Where to apply the transform, each with its module.
    fn targets(&self, file: &File) -> Result<Vec<(usize, Target)>> {
        let functions = self.function.function.is_some().then(|| self.function.select(file)).transpose()?;
        let Some((first, last)) = self.line else {
            return Ok(match functions {
                Some(mut functions) => {
                    // A name that is defined twice means the first, as it does to every use.
                    functions.dedup_by_key(|(module, _)| *module);
                    functions.into_iter().map(|(module, chunk)| (module, Target::Function(chunk))).collect()
                }
                None => (0..file.modules.len()).map(|module| (module, Target::Module)).collect(),
            });
        };
        let offset =
            |line: u32, col| LineCol { line: line - 1, col }.offset_in(&file.text, LineCol::default(), Encoding::Utf8);
        let (start, end) =
            offset(first, 0).zip(offset(last, u32::MAX)).with_context(|| format!("the file has no line {last}"))?;
        let start = end - file.text[start..end].trim_start().len();
        let place =
            |(module, source): (usize, &irls_db::ModuleSource)| Some((module, source.place(Span::from(start..end))?));
        let Some((module, place)) = file.modules.iter().enumerate().rev().find_map(place) else {
            bail!("the lines are not all in one function")
        };
        ensure!(
            functions.is_none_or(|functions| functions.contains(&(module, place.chunk))),
            "line {first} is not in that function"
        );
        Ok(vec![(module, Target::Selection(place))])
    }
}
