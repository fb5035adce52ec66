//! `cargo xtask dist`: the files of a release.

use std::path::PathBuf;

use anyhow::Result;

use super::libraries::{self, Library, host, javascript_package, make_empty};
use super::tools::{Need, require};
use crate::{Python, built, cargo, program, run, target};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) fn needs() -> Vec<Need> {
    let of_libraries = [Library::Host, Library::CortexM4, Library::Wasm].map(Library::needs).concat();
    [of_libraries, vec![Need::Program("npm", "npm")]].concat()
}

/// Builds the command, the wheel, the C library and the JavaScript package, and returns the folder that they lie in.
pub fn dist() -> Result<PathBuf> {
    require(needs())?;
    let (dist, stage, host) = (target().join("dist"), target().join("stage"), host()?);
    make_empty(&dist)?;
    make_empty(&stage)?;
    let archive = |name: String, files: &[PathBuf]| {
        std::fs::create_dir(stage.join(&name))?;
        run(program("cp", "-R LICENSE").args(files).arg(stage.join(&name)))?;
        run(program("tar", "-czf").arg(dist.join(format!("{name}.tar.gz"))).arg("-C").arg(&stage).arg(name))
    };

    Library::Host.build().and(Library::CortexM4.build())?;
    let c_files = ["crates/pathlearn-c/include".into(), libraries::folder().join("lib")];
    archive(format!("pathlearn-c-{VERSION}-{host}"), &c_files)?;
    run(program("npm", "pack --silent --pack-destination").arg(&dist).current_dir(javascript_package()?))?;

    // Both carry those libraries for their exports. With the extension named here too, they share every other crate.
    let mut wheel = Python::environment("dist")?.module("maturin build --release --locked --strip --out");
    let mut command = cargo("build --release --locked --package pathlearn-cli --package pathlearn-py --bin pathlearn");
    wheel.arg(&dist).args(["--manifest-path", "crates/pathlearn-py/Cargo.toml"]);
    for build in [&mut wheel, &mut command] {
        run(build.env("PATHLEARN_LIBRARIES", libraries::folder()))?;
    }
    archive(format!("pathlearn-{VERSION}-{host}"), &[built("release", "pathlearn")])?;
    eprintln!("The release is in {}", dist.display());
    Ok(dist)
}
