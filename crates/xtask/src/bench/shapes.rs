//! Modules of any size, in the shapes that break a slow algorithm.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Each starts with `=== ` and its name. [`expand`] says what the marks in it mean.
const SHAPES: &str = include_str!("shapes.txt");

/// More of them, which are hard only for the command that follows the name.
const TRAPS: &str = include_str!("traps.txt");

/// A shape like what compilers write: many small functions.
pub const ORDINARY: &str = include_str!("ordinary.txt");

/// Each shape's name and template.
pub fn shapes() -> impl Iterator<Item = (&'static str, &'static str)> {
    entries(SHAPES)
}

/// Each trap's name, command and template.
pub fn traps() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    entries(TRAPS)
        .filter_map(|(title, template)| title.split_once(": ").map(|(name, command)| (name, command, template)))
}

fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("=== ").filter_map(|entry| entry.split_once('\n'))
}

/// Fills an emptied `folder` with copies of a shape, and gives their size.
pub fn generate(folder: &Path, files: usize, shape: &str, count: usize) -> io::Result<u64> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    (0..files).try_fold(0, |bytes, file| {
        let mut file = BufWriter::new(File::create(folder.join(format!("{file}.ll")))?);
        expand(shape, count, &mut file)?;
        Ok(bytes + file.into_inner()?.metadata()?.len())
    })
}

/// Writes what stands between `«` and `»` `count` times, and the rest once.
///
/// `$n` is the count. `$i` counts up from 0, `$j` up from 1 and `$r` down to 0. `$x` is a random one of `$i`'s values, and `$,`
/// is a comma in all but the first.
pub fn expand(shape: &str, count: usize, output: &mut impl Write) -> io::Result<()> {
    let mut rng = fastrand::Rng::with_seed(7);
    for (index, part) in shape.split(['«', '»']).enumerate() {
        let pieces: Vec<&str> = part.split('$').collect();
        for i in 0..if index % 2 == 1 { count } else { 1 } {
            output.write_all(pieces[0].as_bytes())?;
            for piece in &pieces[1..] {
                let (mark, rest) = (piece.as_bytes()[0], &piece[1..]);
                match mark {
                    b'n' => write!(output, "{count}{rest}"),
                    b'i' => write!(output, "{i}{rest}"),
                    b'j' => write!(output, "{}{rest}", i + 1),
                    b'r' => write!(output, "{}{rest}", count - 1 - i),
                    b'x' => write!(output, "{}{rest}", rng.usize(..count)),
                    b',' => write!(output, "{}{rest}", if i == 0 { "" } else { ", " }),
                    _ => panic!("`${piece}` starts with no mark"),
                }?;
            }
        }
    }
    Ok(())
}

/// A slip in a shape would have the benchmark time the recovery from it.
#[test]
fn only_the_shapes_that_are_meant_to_be_wrong_have_errors() {
    let has_error = |shape| {
        let (mut text, options) = (Vec::new(), irls_check::Options::default());
        expand(shape, 5, &mut text).unwrap();
        let file = irls_db::File::new(String::from_utf8(text).unwrap().into(), options.release());
        irls_check::check(&file.modules[0], &options).iter().any(|found| found.severity == irls_check::Severity::Error)
    };
    let wrong: Vec<_> = shapes().filter(|(_, shape)| has_error(shape)).map(|(name, _)| name).collect();
    assert_eq!(wrong, ["A cycle of named types", "An error on every line", "A syntax error on every line"]);
    assert!(!has_error(ORDINARY));
}
