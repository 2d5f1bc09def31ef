//! Every request on the shapes that break a slow algorithm, each at two sizes.

use std::time::Duration;

use anyhow::Result;
use irls_oracle::lsp::requests::{self, Reach};

use super::Bench;
use super::driver::{Driver, Position};
use super::shapes::{expand, shapes};
use super::table::{Table, milliseconds, times};

/// A shorter time is mostly noise, and counts as this long.
const SHORTEST: Duration = Duration::from_millis(5);

pub fn report(bench: &Bench) -> Result<String> {
    let mut all: Vec<_> = shapes().map(|(name, shape)| (name.to_owned(), shape.to_owned())).collect();
    all.push((format!("{}, on one line", all[0].0), all[0].1.replace('\n', " ")));
    let mut timed = Vec::new();
    for (name, shape) in &all {
        eprintln!("Timing: {name}");
        timed.push((name, time_all(bench, shape, 20_000)?, time_all(bench, shape, 200_000)?));
    }
    let mut table = Table::new(["Request", "Worst growth", "On", "Longest", "On"]);
    let methods = requests::ALL.iter().map(|(method, _)| method.trim_start_matches("textDocument/"));
    for (row, method) in ["didOpen", "didChange"].into_iter().chain(methods).enumerate() {
        let growths =
            timed.iter().map(|(name, small, large)| (large[row].div_duration_f64(small[row].max(SHORTEST)), name));
        let (growth, grows_on) = growths.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are shapes");
        let (time, longest_on) =
            timed.iter().map(|(name, _, large)| (large[row], name)).max().expect("there are shapes");
        table.push([
            format!("`{method}`"),
            times(growth),
            grows_on.to_string(),
            milliseconds(time),
            longest_on.to_string(),
        ]);
    }
    Ok(format!(
        "## The server's growth\n\n{table}\nEach shape is repeated 200,000 times, and asked about at its start, middle and end. \
         Growth is against a tenth of\nthe size, so 10x is linear and 100x quadratic.\n"
    ))
}

/// The times to open a shape, to take a keystroke, and for each request, at the slowest of its places.
fn time_all(bench: &Bench, shape: &str, count: usize) -> Result<Vec<Duration>> {
    let mut text = Vec::new();
    expand(shape, count, &mut text)?;
    let text = String::from_utf8(text)?;
    // At either size it is the same place in a repetition.
    let middle = text.find(&(count / 2).to_string()).unwrap_or(0);
    let places = [0, middle, text.len()].map(|offset| name_near(&text, offset));
    let mut driver = Driver::with_text(bench, text);
    // A slow answer is a result here.
    driver.client.patience *= 10;
    let mut all = vec![driver.open()];
    let middle = places[1];
    driver.client.change(middle, middle, "?");
    driver.client.diagnostics();
    all.push(driver.mend(middle));
    driver.settle()?;
    for &(method, reach) in requests::ALL {
        let time = |(&at, choice)| {
            let once = |_| requests::send(&mut driver.client, method, at, choice).map(|_| driver.client.latency());
            (0..bench.runs.min(2)).filter_map(once).min()
        };
        let places = if reach == Reach::Whole { &places[..1] } else { &places };
        all.push(places.iter().zip(0..).filter_map(time).max().unwrap_or_default());
    }
    driver.end();
    Ok(all)
}

/// Within the first name from `offset` on, or else within the last.
fn name_near(text: &str, offset: usize) -> Position {
    const SIGILS: [char; 3] = ['%', '@', '!'];
    let sigil = text[offset..].find(SIGILS).map(|at| offset + at).or_else(|| text.rfind(SIGILS));
    let before = &text[..sigil.map_or(0, |at| at + 1)];
    (before.matches('\n').count() as u32, before.rsplit('\n').next().unwrap_or_default().len() as u32)
}
