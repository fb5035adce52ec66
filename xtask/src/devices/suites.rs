//! `cargo xtask devices`: builds what each suite tests, and runs its files in `tests/` with Node.

use std::process::Command;

use anyhow::{Context, Result, bail};

use super::dist::{self, dist};
use super::header::check_header;
use super::libraries::{self, Library, javascript_package};
use super::tools::{ARM_64, CORTEX_M4, Need, Rust, WASM, find, require};
use crate::{built, cargo, program, root, run};

const USAGE: &str = "\
Usage: cargo xtask devices [SUITE]...

Suites, which all run by default:
  c         The C library from C and C++, under valgrind, on damaged blobs too
  firmware  The same on an emulated Cortex-M4, within its limits on code, RAM and instructions
  js        The JavaScript package in Node, with its types and its format
  browser   The pages in Chromium
  cpus      The contract tests on AVX2 alone and on 64-bit Arm, from a Linux machine with x86-64
  dist      Each file of `cargo xtask dist`, installed and run outside the checkout

They say what is missing before they start. .ci/install installs it all on Debian.";

const SUITES: [&str; 6] = ["c", "firmware", "js", "browser", "cpus", "dist"];

struct Suite {
    libraries: &'static [Library],
    programs: &'static [(&'static str, &'static str)],
    /// Where `tests/devices/contract.test.js` runs.
    machines: &'static [&'static str],
    /// How the names of its own files start.
    files: &'static [&'static str],
}

const QEMU_ARM: (&str, &str) = ("qemu-system-arm", "qemu-system-arm");

fn suite(name: &str) -> Option<Suite> {
    let nothing = Suite { libraries: &[], programs: &[], machines: &[], files: &[] };
    Some(match name {
        "c" => Suite {
            libraries: &[Library::Host],
            programs: &[("c++", "g++"), ("valgrind", "valgrind")],
            machines: &["host"],
            files: &["devices/c."],
        },
        "firmware" => Suite {
            libraries: &[Library::CortexM4],
            programs: &[QEMU_ARM],
            machines: &["cortex-m4"],
            files: &["devices/firmware."],
        },
        "js" => Suite { libraries: &[Library::Wasm], machines: &["js"], files: &["devices/js."], ..nothing },
        "browser" => Suite {
            libraries: &[Library::Wasm],
            programs: &[("chromium", "chromium")],
            files: &["browser/"],
            ..nothing
        },
        "cpus" => Suite {
            libraries: &[Library::Host, Library::Arm64],
            programs: &[("qemu-x86_64", "qemu-user"), ("qemu-aarch64", "qemu-user")],
            machines: &["avx2", "arm-64"],
            ..nothing
        },
        "dist" => Suite { programs: &[QEMU_ARM], files: &["devices/dist."], ..nothing },
        _ => return None,
    })
}

/// Runs the suites with these `names`, or all if there are none.
pub fn test(names: &[&str]) -> Result<()> {
    if let ["--help" | "-h"] = names {
        println!("{USAGE}");
        return Ok(());
    }
    let names = if names.is_empty() { &SUITES } else { names };
    let Some(suites) = names.iter().map(|name| suite(name)).collect::<Option<Vec<_>>>() else { bail!("{USAGE}") };
    let libraries = Vec::from_iter(suites.iter().flat_map(|suite| suite.libraries).copied());
    let programs = suites.iter().flat_map(|suite| suite.programs).chain(&[("node", "nodejs"), ("npm", "npm")]);
    let mut needs = Vec::from_iter(programs.map(|&(name, packages)| Need::Program(name, packages)));
    needs.extend(libraries.iter().flat_map(|library| library.needs()));
    needs.extend(names.contains(&"dist").then(dist::needs).unwrap_or_default());
    require(needs)?;

    install_node_packages()?;
    let mut node = program("node", "--test --test-reporter=spec");
    run(&mut cargo("build --workspace --locked --bin pathlearn --test contract"))?;
    node.env("PATHLEARN", built("debug", "pathlearn")).env("PATHLEARN_LIBRARIES", libraries::folder());
    libraries.iter().try_for_each(|library| library.build().map(drop))?;
    if libraries.contains(&Library::Wasm) {
        node.env("PATHLEARN_JS", javascript_package()?);
    }
    for &name in names {
        prepare(name, &mut node)?;
    }
    let machines = suites.iter().flat_map(|suite| suite.machines).copied().collect::<Vec<_>>().join(" ");
    let contract = (!machines.is_empty()).then_some("devices/contract.");
    for start in suites.iter().flat_map(|suite| suite.files).copied().chain(contract) {
        node.args(test_files(start)?);
    }
    run(node.env("PATHLEARN_MACHINES", machines))
}

/// What a suite does before its Node tests, and the variables that those need.
fn prepare(name: &str, node: &mut Command) -> Result<()> {
    let tool = |name: &str, arguments| program(root().join("tests/node_modules/.bin").join(name), arguments);
    // An exported folder builds its library from source, with the toolchain that has the target.
    let toolchain = |triple| {
        let variables = Rust::find(triple).iter().flat_map(Rust::variables).collect::<Vec<_>>();
        Vec::from_iter(variables.iter().map(|(name, value)| format!("{name}={value}"))).join("\n")
    };
    match name {
        "c" => check_header()?,
        "firmware" => drop(node.env("PATHLEARN_RUST_FOR_CORTEX_M4", toolchain(CORTEX_M4))),
        "js" => {
            run(&mut tool("prettier", "--check --print-width 120 crates/pathlearn-js tests/browser tests/devices"))?;
            run(&mut tool("tsc", "--project tests/devices"))?;
            node.env("PATHLEARN_RUST_FOR_WASM", toolchain(WASM));
        }
        "browser" => drop(node.env("CHROMIUM", find("chromium").unwrap_or_default())),
        "cpus" => test_other_processors()?,
        _ => drop(node.env("PATHLEARN_DIST", dist()?)),
    }
    Ok(())
}

/// The models' contract suite on AVX2, and the runtime's own tests on Arm.
fn test_other_processors() -> Result<()> {
    run(cargo("test --workspace --locked --test contract").env("PATHLEARN_NO_AVX512", "1"))?;
    let rust = Rust::find(ARM_64).context("the Rust target is missing")?;
    let mut arm =
        rust.cargo("test --locked --package pathlearn-runtime --lib --features std --profile library --target");
    arm.arg(ARM_64).env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    run(arm.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu"))
}

/// The test files whose paths within `tests/` have this `start`.
fn test_files(start: &str) -> Result<Vec<String>> {
    let folder = start.split('/').next().unwrap_or(start);
    let mut files = Vec::new();
    for entry in root().join("tests").join(folder).read_dir()? {
        let path = format!("{folder}/{}", entry?.file_name().display());
        if path.starts_with(start) && path.contains(".test.") {
            files.push(format!("tests/{path}"));
        }
    }
    Ok(files)
}

/// It does nothing while `tests/node_modules` is newer than the list.
fn install_node_packages() -> Result<()> {
    let changed = |file: &str| root().join("tests").join(file).metadata().and_then(|it| it.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(&mut program("npm", "ci --silent --no-audit --no-fund --prefix tests"))?;
    }
    Ok(())
}
