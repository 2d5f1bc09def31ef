//! The release files for this machine: an archive, a VS Code extension and a Python wheel, all of one binary.

mod notices;

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::{
    checkout,
    process::{build_irls, stdout},
};

/// Each shell, and the name under which it looks for the completions of `irls`.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "irls.bash"),
    ("elvish", "irls.elv"),
    ("fish", "irls.fish"),
    ("powershell", "_irls.ps1"),
    ("zsh", "_irls"),
];

/// The crates' licences. While the files are built it stands beside irls's own, where `pyproject.toml` finds it.
const NOTICES: &str = "LICENSE-THIRD-PARTY";

#[derive(Args)]
pub struct Options {
    /// The cargo profile to build with. A build that is up to date is reused.
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

pub fn run(Options { profile }: Options) -> Result<()> {
    let platform = platform()?;
    let name = format!("irls-{}-{platform}", env!("CARGO_PKG_VERSION"));
    let binary = build_irls(&profile)?;

    let dist = checkout().join("target/dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir_all(&dist)?;
    fs::write(checkout().join(NOTICES), notices::text()?)?;
    archive(&binary, &dist, &name)?;
    extension(&binary, &platform, &dist.join(format!("{name}.vsix")))?;
    wheel(&profile, &dist)?;
    fs::remove_file(checkout().join(NOTICES))?;
    for entry in fs::read_dir(&dist)? {
        println!("{}", entry?.path().display());
    }
    Ok(())
}

/// This machine, as VS Code names it.
fn platform() -> Result<String> {
    let system = match OS {
        "linux" if cfg!(target_env = "musl") => "alpine",
        "linux" => "linux",
        "macos" => "darwin",
        "windows" => "win32",
        _ => bail!("there are no release files for {OS}"),
    };
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        _ => bail!("there are no release files for {ARCH}"),
    };
    Ok(format!("{system}-{processor}"))
}

fn archive(binary: &Path, dist: &Path, name: &str) -> Result<()> {
    let stage = dist.join(name);
    fs::create_dir_all(stage.join("completions"))?;
    fs::copy(binary, stage.join(format!("irls{EXE_SUFFIX}")))?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", NOTICES] {
        fs::copy(checkout().join(file), stage.join(file))?;
    }
    for (shell, file) in COMPLETIONS {
        fs::write(stage.join("completions").join(file), stdout(Command::new(binary).args(["completions", shell]))?)?;
    }
    stdout(Command::new(binary).arg("manual").arg(stage.join("man/man1")))?;

    // Only the `tar` that comes with Windows writes a zip file, and Git's may be before it on the PATH.
    let (tar, extension) = if cfg!(windows) {
        let windows = std::env::var_os("SystemRoot").context("SystemRoot is not set")?;
        (PathBuf::from(windows).join("System32/tar.exe"), "zip")
    } else {
        ("tar".into(), "tar.gz")
    };
    // On macOS, `COPYFILE_DISABLE` keeps out the `._` files that hold extended attributes.
    let file = format!("{name}.{extension}");
    stdout(Command::new(tar).args(["-caf", &file, name]).env("COPYFILE_DISABLE", "1").current_dir(dist))?;
    Ok(fs::remove_dir_all(stage)?)
}

fn extension(binary: &Path, platform: &str, vsix: &Path) -> Result<()> {
    let npm = || {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.current_dir(checkout().join("editors/vscode"));
        npm
    };
    stdout(npm().args(["ci", "--no-audit", "--no-fund"]))?;
    let mut package = npm();
    package.args(["run", "package", "--", "--target", platform, "--server"]).arg(binary);
    stdout(package.arg("--notices").arg(checkout().join(NOTICES)).arg("--out").arg(vsix))?;
    Ok(())
}

/// maturin asks cargo for the binary, and so finds the one that is already built.
fn wheel(profile: &str, dist: &Path) -> Result<()> {
    stdout(Command::new("maturin").args(["build", "--profile", profile, "--out"]).arg(dist).current_dir(checkout()))?;
    Ok(())
}
