//! Builds the C library for each machine into `target/libraries`, laid out as in an exported folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::tools::{ARM_64, CORTEX_M4, Need, Rust, WASM, cross_folder, require};
use crate::{program, root, run, target};

/// One build of `pathlearn-c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Static and shared, for this machine.
    Host,
    /// For firmware, with each choice of parts.
    CortexM4,
    /// For Linux on 64-bit Arm.
    Arm64,
    /// For the JavaScript package.
    Wasm,
}

pub(super) fn folder() -> PathBuf {
    target().join("libraries")
}

impl Library {
    pub(super) fn needs(self) -> Vec<Need> {
        let own = match self {
            Self::Host => vec![Need::Program("cc", "gcc")],
            Self::CortexM4 => {
                let gcc = Need::Program("arm-none-eabi-gcc", "gcc-arm-none-eabi libnewlib-arm-none-eabi");
                vec![gcc, Need::Target(CORTEX_M4)]
            }
            Self::Arm64 => {
                let gcc = Need::Program("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross");
                vec![gcc, Need::Target(ARM_64)]
            }
            Self::Wasm => vec![Need::Target(WASM)],
        };
        [own, vec![Need::Program("make", "make")]].concat()
    }

    /// Builds it, and returns the folder that it lies in.
    pub fn build(self) -> Result<PathBuf> {
        require(self.needs())?;
        match self {
            Self::Host => make(None, "", &format!("lib/{}", host()?)),
            Self::CortexM4 => {
                let with = |parts: &str| {
                    let arguments = format!("TARGET={CORTEX_M4} CROSS=arm-none-eabi- PARTS={parts}");
                    make(Some(CORTEX_M4), &arguments, &format!("lib/cortex-m4-{parts}"))
                };
                with("lean").and(with("medium")).and(with("full"))
            }
            Self::Arm64 => make(Some(ARM_64), &format!("TARGET={ARM_64} CROSS=aarch64-linux-gnu-"), "arm-64"),
            Self::Wasm => make(Some(WASM), "wasm", ""),
        }
    }
}

/// This machine, as in `Linux-x86_64`.
pub(super) fn host() -> Result<String> {
    Ok(String::from_utf8(program("uname", "-s -m").output()?.stdout)?.trim().replace(' ', "-"))
}

fn make(triple: Option<&str>, arguments: &str, out: &str) -> Result<PathBuf> {
    let rust = triple.map_or(Some(Rust::Own), Rust::find).context("the Rust target is missing")?;
    let (mut make, out) = (program("make", "--silent --directory crates/pathlearn-c"), folder().join(out));
    make.args(arguments.split_whitespace()).env("OUT", &out).env("BUILD", cross_folder());
    run(make.envs(rust.variables())).map(|()| out)
}

/// Builds the WebAssembly module, and returns a folder that holds the whole package.
pub fn javascript_package() -> Result<PathBuf> {
    let (wasm, package) = (Library::Wasm.build()?.join("pathlearn.wasm"), target().join("pathlearn-js"));
    make_empty(&package)?;
    run(program("cp", "-R crates/pathlearn-js/.").arg(root().join("LICENSE")).arg(wasm).arg(&package))?;
    Ok(package)
}

pub(super) fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    Ok(std::fs::create_dir_all(folder)?)
}
