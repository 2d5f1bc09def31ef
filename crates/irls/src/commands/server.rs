//! `irls server`

use std::path::Path;

use anyhow::{Result, anyhow};
use irls_lsp::{Ending, Host};

use crate::{Outcome, input::Input, memory, report};

pub fn run(stack_bytes: usize) -> Result<Outcome> {
    memory::release_in_small_steps();
    Ok(match irls_lsp::serve(Host { stack_bytes, read, release_memory: memory::release })? {
        Ending::Orderly => Outcome::Clean,
        Ending::Abrupt => {
            report::failure(&anyhow!("the client sent a malformed message, or `exit` without `shutdown`"));
            Outcome::Faults
        }
    })
}

/// The text of a file that is too large for the editor to send.
fn read(path: &Path) -> Result<String, String> {
    let contents = Input { path: path.to_owned() }.read();
    memory::use_huge_pages(false);
    Ok(contents.map_err(|error| format!("{error:#}"))?.text.to_string())
}
