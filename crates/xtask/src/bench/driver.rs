//! A real server process with one module open, and places in that module to work at.

use std::fs;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use irls_oracle::lsp::{Client, requests};
use serde_json::json;

use super::inputs::Input;
use super::measure::{Cost, best_of};
use super::{Bench, llvm_as};

/// A line and a column, from 0.
pub type Position = (u32, u32);

pub const EVERYWHERE: Range<u32> = 0..u32::MAX;

pub struct Driver {
    pub client: Client,
    text: String,
    rng: Rng,
}

/// What `llvm-as` takes for a module.
pub fn baseline(bench: &Bench, input: &Input) -> Result<Cost> {
    eprintln!("Timing {}", input.name);
    Ok(best_of(bench.runs, [llvm_as(&input.path)])?[0])
}

impl Driver {
    pub fn start(bench: &Bench, input: &Input) -> Result<Driver> {
        Ok(Driver::with_text(bench, fs::read_to_string(&input.path)?))
    }

    pub fn with_text(bench: &Bench, text: String) -> Driver {
        let client = Client::new(&bench.irls, json!({ "capabilities": requests::capabilities() }));
        Driver { client, text, rng: Rng::with_seed(7) }
    }

    /// The time from `didOpen` to all the diagnostics.
    pub fn open(&mut self) -> Duration {
        self.client.open(&self.text);
        self.client.diagnostics();
        self.client.latency()
    }

    pub fn close(&mut self) {
        self.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.client.uri } }));
    }

    pub fn end(self) {
        self.client.finish(true);
    }

    /// The place that `column` chooses from each of `lines`, where it chooses one.
    fn all_places(&self, lines: Range<u32>, mut column: impl FnMut(&str) -> Option<usize>) -> Vec<Position> {
        let lines = self.text.lines().zip(0..lines.end).skip(lines.start as usize);
        lines.filter_map(|(line, at)| Some((at, column(line)? as u32))).collect()
    }

    /// `count` random ones of those.
    pub fn places(
        &mut self,
        count: usize,
        lines: Range<u32>,
        column: impl FnMut(&str) -> Option<usize>,
    ) -> Vec<Position> {
        let all = self.all_places(lines, column);
        (0..count).filter_map(|_| self.rng.choice(&all).copied()).collect()
    }

    /// `count` random names in bodies, of any kind.
    pub fn names(&mut self, count: usize, lines: Range<u32>) -> Vec<Position> {
        let mut rng = self.rng.fork();
        self.places(count, lines, |line| {
            let starts = line.strip_prefix("  ").map(|_| line.match_indices([' ', '(']))?.map(|(at, _)| at + 1);
            rng.choice(starts.filter(|&at| line[at..].starts_with(['%', '@'])).collect::<Vec<_>>()).map(|at| at + 1)
        })
    }

    /// The lines of each function.
    pub fn functions(&self) -> Vec<Range<u32>> {
        let starts = self.all_places(EVERYWHERE, |line| line.starts_with("define").then_some(0));
        let ends = self.all_places(EVERYWHERE, |line| (line == "}").then_some(0));
        starts.into_iter().zip(ends).map(|(start, end)| start.0..end.0 + 1).collect()
    }

    pub fn largest_function(&self) -> Range<u32> {
        self.functions().into_iter().max_by_key(Range::len).unwrap_or_default()
    }

    /// In the largest function: its name, random names, and its first label, result, branch and callee, where a change renumbers
    /// all that follows.
    pub fn hardest_places(&mut self) -> Vec<Position> {
        let kinds: [fn(&str) -> Option<usize>; 5] = [
            |line| line.find('@'),
            |line| line.contains("; preds").then_some(0),
            |line| line.starts_with("  %").then_some(2),
            |line| line.starts_with("  br i1").then(|| line.rfind('%'))?,
            |line| line.contains(" call ").then(|| line.find('@'))?,
        ];
        let lines = self.largest_function();
        let mut places = self.names(5, lines.clone());
        places.extend(kinds.into_iter().filter_map(|kind| self.all_places(lines.clone(), kind).first().copied()));
        places
    }

    /// Types a space and takes it back, so that the server has to read that chunk again, and gives it time to end its check.
    pub fn touch(&mut self, at: Position) {
        self.client.backlog.clear();
        self.client.change((at.0, 0), (at.0, 0), " ");
        self.mend((at.0, 0));
        std::thread::sleep(Duration::from_millis(50));
    }

    /// Types a character that breaks the line, and gives the time until its error comes.
    pub fn slip(&mut self, at: Position) -> Result<Duration> {
        self.client.backlog.clear();
        self.client.change(at, at, "?");
        let is_there =
            self.client.diagnostics().iter().any(|it| it["severity"] == 1 && it["range"]["start"]["line"] == at.0);
        ensure!(is_there, "the first answer has no error on line {}", at.0 + 1);
        Ok(self.client.latency())
    }

    /// Takes the character away again.
    pub fn mend(&mut self, at: Position) -> Duration {
        self.client.change(at, (at.0, at.1 + 1), "");
        self.client.diagnostics();
        self.client.latency()
    }

    /// The times of a slip and of its repair at each place, with no pause between them.
    pub fn type_at(&mut self, places: &[Position]) -> Result<Vec<Duration>> {
        places.iter().try_fold(Vec::new(), |mut times, &at| {
            times.extend([self.slip(at)?, self.mend(at)]);
            Ok(times)
        })
    }

    /// Waits until the server has stopped working.
    pub fn settle(&mut self) -> Result<()> {
        let stat = format!("/proc/{}/stat", self.client.process_id());
        let ticks =
            || Ok::<_, anyhow::Error>(fs::read_to_string(&stat)?.split(' ').skip(13).take(2).collect::<String>());
        loop {
            let before = ticks()?;
            std::thread::sleep(Duration::from_millis(300));
            if ticks()? == before {
                return Ok(());
            }
        }
    }

    /// The bytes that are resident: `VmHWM` for the most there have been, or `VmRSS` for now.
    pub fn memory(&self, key: &str) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.client.process_id()))?;
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().nth(1)?.parse::<u64>().ok());
        Ok(1024 * kilobytes.with_context(|| format!("the process has no {key}"))?)
    }
}

/// The time that this share of `times` does not exceed.
pub fn percentile(times: &[Duration], share: f64) -> Option<Duration> {
    let mut sorted = times.to_vec();
    sorted.sort();
    sorted.get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}
