//! Each transform on a whole module, beside `opt-22 -S`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use irls_syntax::{Kind, tokenize};

use super::Bench;
use super::measure::{best_of, best_of_allowing};
use super::table::{Table, geometric_mean, times};

pub fn report(bench: &Bench) -> Result<String> {
    // For each transform, its ratio on each module.
    let mut rows: Vec<(&str, Vec<(f64, &str)>)> = variants("").iter().map(|(name, _)| (*name, Vec::new())).collect();
    for input in &bench.modules {
        eprintln!("Timing {}", input.name);
        let mut opt = Command::new("opt-22");
        opt.arg("-S").arg(&input.path);
        let [opt] = best_of(bench.runs, [opt])?;
        for ((name, options), (_, ratios)) in variants(&first_function(&input.path)?).into_iter().zip(&mut rows) {
            let mut irls = bench.irls();
            irls.arg("transform").args(name.split(' ')).args(options).arg(&input.path);
            // A transform that skips a place exits with 1.
            let [irls] = best_of_allowing(bench.runs, [irls], &[0, 1])?;
            ratios.push((opt.cpu.div_duration_f64(irls.cpu), &input.name));
        }
    }
    let mut table = Table::new(["Transform", "Geometric mean", "Worst", "On"]);
    for (name, ratios) in rows {
        let (worst, module) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0)).context("there is no module")?;
        let mean = geometric_mean(ratios.iter().map(|ratio| ratio.0));
        table.push([format!("`{name}`"), times(mean), times(*worst), module.to_string()]);
    }
    Ok(format!(
        "## irls transform\n\n{table}\nHow many times faster irls reads a module, transforms all of it, checks the result and prints it \
         than `opt-22 -S` with no\npasses, in CPU time over all threads. Best of {} runs.\n",
        bench.runs
    ))
}

/// Every transform, with the options that it needs.
pub fn variants(function: &str) -> Vec<(&'static str, Vec<String>)> {
    let options = |name| match name {
        "extract-function" => vec![format!("--function={function}")],
        "replace-uses" => vec![format!("--value={function}"), "--with=null".to_owned()],
        _ => Vec::new(),
    };
    let names = irls_edit::transform::Transform::all().map(|transform| transform.name);
    ["split-loop --acyclic"].into_iter().chain(names).map(|name| (name, options(name))).collect()
}

/// The name of a module's first definition, as IR spells it.
pub fn first_function(path: &Path) -> Result<String> {
    let lines = BufReader::new(File::open(path)?).lines().map_while(Result::ok);
    let name = |line: String| {
        let mut tokens = tokenize(&line).skip_while(|token| token.kind != Kind::Define);
        let token = tokens.find(|token| token.kind == Kind::GlobalName)?;
        Some(line[token.span.range()].to_owned())
    };
    let mut definitions = lines.filter(|line| line.contains("define "));
    definitions.find_map(name).with_context(|| format!("{} defines no function", path.display()))
}
