//! Every request at random positions, in whole files and in broken ones: none may panic, or name a place that is not there.

use std::{fs, path::PathBuf};

use fastrand::Rng;
use irls_oracle::{corpus, lsp::requests};
use serde_json::{Value, json};

use super::{Client, initialize};

#[test]
fn in_the_fixtures() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/rules");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    Rng::with_seed(1).shuffle(&mut files);
    files.truncate(20);
    sweep(files);
}

#[test]
#[ignore = "needs the corpus"]
fn in_the_corpus() {
    sweep(corpus::valid_sample(60));
}

fn sweep(files: Vec<PathBuf>) {
    let hints = json!({ "inlayHints": { "uses": true, "sourceLines": true } });
    let mut client = initialize(json!({ "capabilities": requests::capabilities(), "initializationOptions": hints }));
    for (path, seed) in files.iter().zip(0..) {
        let rng = &mut Rng::with_seed(seed);
        let mut text = String::from_utf8_lossy(&fs::read(path).unwrap()).replace('\r', "");
        for round in 0..3 {
            client.open(&text);
            if let Err(fault) = ask_everything(&mut client, &text, rng) {
                panic!("{}, seed {seed}, round {round}: {fault}", path.display());
            }
            (0..=4 * round).for_each(|_| slip(&mut text, rng));
        }
    }
}

/// Drops a little of the text, or types something into it.
fn slip(text: &mut String, rng: &mut Rng) {
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    let end = text.ceil_char_boundary(start + rng.usize(..8));
    text.replace_range(
        start..end,
        rng.choice(["", "", "%", "@", "!", "\"", "{", "}", "(", ",", "\n", "𝄞", ":", "phi "]).unwrap(),
    );
}

fn ask_everything(client: &mut Client, text: &str, rng: &mut Rng) -> Result<(), String> {
    let lines: Vec<&str> = text.split('\n').collect();
    let code: Vec<_> = (0..lines.len()).filter(|&line| !lines[line].trim_start().starts_with(';')).collect();
    let diagnostics = client.diagnostics();
    if diagnostics.iter().any(|found| found["code"] == "internal-error") {
        return Err("the check panics".to_owned());
    }
    check_ranges(&diagnostics.into(), &lines)?;
    for (method, _) in requests::ALL {
        let line = rng.choice(&code).copied().unwrap_or(0);
        let at = (line as u32, lines[line].floor_char_boundary(rng.usize(..=lines[line].len())) as u32);
        let checked = match requests::send(client, method, at, at.1 as usize) {
            Some(Ok(reply)) if method.contains("semanticTokens") => check_tokens(&reply["data"], &lines),
            Some(Ok(reply)) => check_ranges(&reply, &lines),
            // A refusal, with its reason.
            Some(Err(error)) if error["code"] != -32803 => Err(error.to_string()),
            _ => Ok(()),
        };
        checked.map_err(|fault| format!("{method} at {at:?}: {fault}"))?;
    }
    client.backlog.clear();
    Ok(())
}

fn is_in(lines: &[&str], (line, column): (u64, u64)) -> bool {
    lines.get(line as usize).is_some_and(|line| line.is_char_boundary(column as usize))
}

fn check_ranges(reply: &Value, lines: &[&str]) -> Result<(), String> {
    let position = |at: &Value| at["line"].as_u64().zip(at["character"].as_u64());
    match reply {
        Value::Array(items) => items.iter().try_for_each(|item| check_ranges(item, lines)),
        // A place in a source file.
        Value::Object(_) if reply["uri"].as_str().is_some_and(|uri| uri.starts_with("file:")) => Ok(()),
        Value::Object(fields) => {
            let is_backward = position(&reply["start"]) > position(&reply["end"]);
            let is_lost = position(reply).is_some_and(|at| !is_in(lines, at));
            let folds_badly = reply["endLine"]
                .as_u64()
                .is_some_and(|end| end as usize >= lines.len() || reply["startLine"].as_u64() > Some(end));
            if is_backward || is_lost || folds_badly {
                return Err(format!("{reply} is not in the text"));
            }
            fields.values().try_for_each(|field| check_ranges(field, lines))
        }
        _ => Ok(()),
    }
}

fn check_tokens(data: &Value, lines: &[&str]) -> Result<(), String> {
    let numbers: Vec<u64> = data.as_array().into_iter().flatten().filter_map(Value::as_u64).collect();
    let (mut line, mut start, mut end) = (0, 0, 0);
    for &[down, right, length, ..] in numbers.as_chunks::<5>().0 {
        (line, start) = (line + down, if down == 0 { start + right } else { right });
        if (down == 0 && start < end) || !is_in(lines, (line, start)) || !is_in(lines, (line, start + length)) {
            return Err(format!("the token at {line}:{start} overlaps another, or is not in the text"));
        }
        end = start + length;
    }
    Ok(())
}
