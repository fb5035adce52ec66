//! The programs and Rust targets that these tasks need, and what to say if one is missing.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::{program, root, target};

pub const CORTEX_M4: &str = "thumbv7em-none-eabihf";
pub const WASM: &str = "wasm32-unknown-unknown";
pub const ARM_64: &str = "aarch64-unknown-linux-gnu";

/// Something that must be installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A program, and the Debian packages that bring it.
    Program(&'static str, &'static str),
    /// Rust's library for a target.
    Target(&'static str),
}

/// Fails with a list of all that is missing.
pub fn require(needs: impl IntoIterator<Item = Need>) -> Result<()> {
    let remedy = |need: Need| match need {
        Need::Program(name, packages) => find(name).is_none().then(|| format!("  {name}: apt install {packages}")),
        Need::Target(name) => {
            Rust::find(name).is_none().then(|| format!("  Rust for {name}: rustup target add {name}"))
        }
    };
    let missing = Vec::from_iter(std::collections::BTreeSet::from_iter(needs).into_iter().filter_map(remedy));
    if !missing.is_empty() {
        bail!("these are missing, and .ci/install installs them all on Debian:\n{}", missing.join("\n"));
    }
    Ok(())
}

/// Where a program is: by the variable of its name in capitals, as in `CHROMIUM`, or else on the path.
pub fn find(name: &str) -> Option<PathBuf> {
    let on_path = || env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|it| it.is_file());
    env::var_os(name.to_uppercase()).map(PathBuf::from).or_else(on_path)
}

/// A Rust toolchain that can build for some target.
#[derive(Clone, Debug)]
pub enum Rust {
    /// The workspace's own.
    Own,
    /// The one in `target/tools/rust`, for machines on which rustup cannot add targets.
    Spare {
        /// The standard library that it builds from source, if it lacks the target.
        builds: Option<&'static str>,
    },
}

impl Rust {
    pub fn find(triple: &str) -> Option<Self> {
        let folder = program("rustc", "--print target-libdir --target").arg(triple).output().ok()?.stdout;
        let has = |part: &str| spare().join("lib/rustlib").join(part).exists();
        if Path::new(String::from_utf8_lossy(&folder).trim()).exists() {
            Some(Self::Own)
        } else if has(triple) {
            Some(Self::Spare { builds: None })
        } else {
            has("src").then_some(Self::Spare { builds: Some(if triple.contains("-none") { "core" } else { "std" }) })
        }
    }

    /// The variables under which cargo, and the C library's Makefile, use it.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let Self::Spare { builds } = self else { return Vec::new() };
        let tool = |name: &str| spare().join("bin").join(name).display().to_string();
        let mut variables = vec![("CARGO", tool("cargo")), ("RUSTC", tool("rustc"))];
        if let Some(library) = builds {
            variables.extend([("RUSTC_BOOTSTRAP", "1".into()), ("CARGO_UNSTABLE_BUILD_STD", library.to_string())]);
        }
        variables
    }

    /// Its cargo, with a build folder apart from the workspace's.
    pub fn cargo(&self, arguments: &str) -> Command {
        let mut command = match self {
            Self::Own => crate::cargo(arguments),
            Self::Spare { .. } => program(spare().join("bin/cargo"), arguments),
        };
        command.envs(self.variables()).env("CARGO_TARGET_DIR", cross_folder());
        command
    }
}

/// Where all that is not for the workspace's own tests is built.
pub fn cross_folder() -> PathBuf {
    target().join("cross")
}

fn spare() -> PathBuf {
    root().join("target/tools/rust")
}
