//! `cargo xtask`: runs the tests and the lints, and hands the other tasks to the `experiments` program.

use std::process::{Command, ExitCode};

use anyhow::Result;
use xtask::{Python, built, cargo, python_package, root, run};

const USAGE: &str = "\
Usage: cargo xtask <TASK>

Tasks:
  test       Run every test
  lint       Check formatting, clippy, rustdoc, ruff and mypy
  devices    Test the C library, firmware, JavaScript, pages and other processors (--help for what they need)
  dist       Build the command, the wheel, the C library and the JavaScript package under target/dist
  header     Write the C header from the library's source
  reproduce  Reproduce both papers under target/reproduction (--help for options)
  bench      Time the project beside its peers (--help for options)";

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test"] => test()?,
        ["lint"] => lint()?,
        ["devices", ref suites @ ..] => xtask::devices::test(suites)?,
        ["dist"] => xtask::devices::dist().map(drop)?,
        ["header"] => xtask::devices::write_header()?,
        ["reproduce" | "bench", ..] => return experiments(&arguments),
        ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn test() -> Result<()> {
    run(&mut cargo("test --workspace --locked"))?;
    let package = python_package("debug")?;
    run(Python::environment("checks")?.module("pytest --quiet crates/pathlearn-py").env("PYTHONPATH", package))
}

fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    run(&mut cargo("clippy --package pathlearn-c --no-default-features --locked -- --deny warnings"))?;
    run(cargo("doc --workspace --no-deps --locked").env("RUSTDOCFLAGS", "--deny warnings"))?;
    let python = Python::environment("checks")?;
    run(&mut python.module("ruff format --check"))?;
    run(&mut python.module("ruff check"))?;
    run(python.module("mypy").current_dir(root().join("crates/pathlearn-py")))?;
    run(&mut python.module("mypy --strict --ignore-missing-imports --allow-untyped-decorators xtask/peers"))
}

/// A quick run shares the tests' build. Any other is built for speed.
fn experiments(arguments: &[String]) -> Result<ExitCode> {
    let quick = arguments[0] == "reproduce" && arguments.iter().any(|argument| argument == "--quick");
    let (profile, flag) = if quick { ("debug", "--tests") } else { ("release", "--release") };
    run(cargo("build --workspace --bin experiments").arg(flag))?;
    let status = Command::new(built(profile, "experiments")).args(arguments).status()?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}
