//! One prediction of 3 × 128 samples from Rust, C and JavaScript, with a default model and with one of 32 KB.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::devices::{Library, javascript_package};
use xtask::{cargo, program};

use super::harness::{Bench, at_most};
use super::process::pathlearn;
use super::timeline::{WINDOW, write};

/// The seconds that a timing program prints.
fn seconds(mut command: Command, blob: &Path) -> Result<f64> {
    let output = command.arg(blob).arg(WINDOW.to_string()).output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

pub fn run(bench: &Bench) -> Result<()> {
    let (library, package, in_c) = (Library::Host.build()?, javascript_package()?, bench.folder.join("time"));
    let mut compile = program("cc", "-O2 -I crates/pathlearn-c/include xtask/src/bench/devices/time.c -o");
    xtask::run(compile.arg(&in_c).arg(library.join("libpathlearn.a")).args(["-lm", "-lpthread", "-ldl"]))?;

    let (train, model, blob) =
        (write(bench, 0, 1)?, bench.folder.join("model.safetensors"), bench.folder.join("model.blob"));
    for (name, limit) in [("default", ""), ("32 KB", " --max-size 32KB")] {
        pathlearn(&format!("fit --window {WINDOW}{limit} -o"), &[&model, &train])?;
        pathlearn("export --to blob", &[&model])?;
        let rust =
            seconds(cargo("run --quiet --release --package pathlearn-runtime --features std --example time"), &blob)?;
        let mut node = program("node", "xtask/src/bench/devices/time.mjs");
        node.arg(&package);
        let (c, js) = (seconds(Command::new(&in_c), &blob)?, seconds(node, &blob)?);
        println!("{name} model: Rust {:.1} µs, C {:.1} µs, WebAssembly {:.1} µs", 1e6 * rust, 1e6 * c, 1e6 * js);
        at_most(&format!("C over Rust, {name} model"), c / rust, 1.1);
        at_most(&format!("WebAssembly over Rust, {name} model"), js / rust, 4.0);
    }
    Ok(())
}
