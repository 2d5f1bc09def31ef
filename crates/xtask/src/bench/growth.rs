//! `irls check` on the shapes that break a slow algorithm, each at two sizes.

use std::fs;

use anyhow::Result;

use super::Bench;
use super::measure::best_of_allowing;
use super::shapes::{ORDINARY, generate, shapes};
use super::table::{Table, megabytes, milliseconds, times};
use crate::checkout;

/// More would take minutes, and times this long vary little.
const MOST_RUNS: usize = 2;

pub fn report(bench: &Bench) -> Result<String> {
    let folder = checkout().join("target/bench/growth");
    let mut table = Table::new(["Shape", "Size", "CPU", "Memory", "CPU growth", "Memory growth"]);
    let mut time = |name: &str, shape: &str, [small, large]: [(usize, usize); 2]| {
        eprintln!("Timing: {name}");
        let measure = |(files, count)| {
            let bytes = generate(&folder, files, shape, count)?;
            let mut check = bench.irls();
            check.args(["check", "--hints", "--format=short", "--llvm=22"]).arg(&folder);
            let [cost] = best_of_allowing(bench.runs.min(MOST_RUNS), [check], &[0, 1])?;
            fs::remove_dir_all(&folder)?;
            anyhow::Ok((bytes, cost))
        };
        let ((_, small), (bytes, large)) = (measure(small)?, measure(large)?);
        let [cpu, memory] =
            [large.cpu.div_duration_f64(small.cpu), large.peak_bytes as f64 / small.peak_bytes as f64].map(times);
        table.push([name.into(), megabytes(bytes), milliseconds(large.cpu), megabytes(large.peak_bytes), cpu, memory]);
        anyhow::Ok(())
    };
    for (name, shape) in shapes() {
        time(name, shape, [(1, 20_000), (1, 200_000)])?;
    }
    time("A module of 500 MB", ORDINARY, [(1, 58_500), (1, 585_000)])?;
    time("A folder of 20,000 files", ORDINARY, [(2_000, 3), (20_000, 3)])?;
    Ok(format!(
        "## Growth\n\n{table}\n`irls check --hints` on all cores, with each shape repeated 200,000 times. Growth is against a \
         tenth of the size,\nso 10x is linear and 100x quadratic.\n"
    ))
}
