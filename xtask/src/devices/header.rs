//! The C header, which cbindgen makes from the library's source.

use std::process::Command;

use anyhow::{Context, Result};

use crate::{cargo, program, run, target};

const CBINDGEN: &str = "0.29.4";

/// Writes `crates/pathlearn-c/include/pathlearn.h`.
pub fn write_header() -> Result<()> {
    run(&mut cbindgen()?)
}

/// Fails if that would change it.
pub(super) fn check_header() -> Result<()> {
    run(cbindgen()?.arg("--verify")).context("the C header was out of date, and has been written again")
}

/// It is installed under `target/tools` the first time.
fn cbindgen() -> Result<Command> {
    let tools = target().join("tools");
    run(cargo("install --quiet --debug --locked cbindgen --version").arg(CBINDGEN).arg("--root").arg(&tools))?;
    let arguments = "--quiet --config crates/pathlearn-c/cbindgen.toml --output crates/pathlearn-c/include/pathlearn.h";
    let mut command = program(tools.join("bin/cbindgen"), arguments);
    command.arg("crates/pathlearn-c/src/lib.rs");
    Ok(command)
}
