//! What every development task shares: running programs, and Python environments.

pub mod devices;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Cargo's build folder, found from the running program, which lies in one of its profiles.
pub fn target() -> PathBuf {
    let program = env::current_exe().ok();
    program.and_then(|program| Some(program.parent()?.parent()?.to_owned())).unwrap_or_else(|| root().join("target"))
}

/// A program that cargo built in the folder `profile` (`debug` or `release`).
pub fn built(profile: &str, name: &str) -> PathBuf {
    target().join(profile).join(name).with_extension(env::consts::EXE_EXTENSION)
}

/// Cargo with the given space-separated arguments, at the root.
pub fn cargo(arguments: &str) -> Command {
    program(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments)
}

/// The same for any program.
pub fn program(name: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(name);
    command.current_dir(root()).args(arguments.split_whitespace());
    // `cargo run` sets these for xtask itself, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let shown = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = command.status().with_context(|| format!("cannot start `{shown}`"))?;
    ensure!(status.success(), "`{shown}` failed ({status})");
    Ok(())
}

/// Builds the extension in `profile` (`debug` or `release`), and returns a folder from which Python can import the
/// package. Unlike a wheel, it shares the workspace's build.
pub fn python_package(profile: &str) -> Result<PathBuf> {
    run(cargo("build --workspace --lib --locked").arg(if profile == "debug" { "--tests" } else { "--release" }))?;
    let folder = target().join("python").join(profile);
    let package = folder.join("pathlearn");
    if package.exists() {
        std::fs::remove_dir_all(&package)?;
    }
    std::fs::create_dir_all(&package)?;
    for entry in root().join("crates/pathlearn-py/python/pathlearn").read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            std::fs::copy(entry.path(), package.join(entry.file_name()))?;
        }
    }
    let library = format!("{}pathlearn_py{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    let module = if cfg!(windows) { "_core.pyd" } else { "_core.abi3.so" };
    std::fs::copy(target().join(profile).join(library), package.join(module))?;
    Ok(folder)
}

/// A Python interpreter with certain packages.
#[derive(Clone, Debug)]
pub struct Python(PathBuf);

impl Python {
    /// The environment `target/python/<name>`, holding the packages in `xtask/requirements/<name>.txt`.
    ///
    /// It is made when it is missing or the list has changed. The variable `XTASK_PYTHON` names an interpreter to use
    /// in its place, into which none of the list is installed.
    pub fn environment(name: &str) -> Result<Self> {
        if let Some(interpreter) = env::var_os("XTASK_PYTHON") {
            return Ok(Self(interpreter.into()));
        }
        let folder = target().join("python").join(name);
        let python = Self(folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }));
        let list = root().join(format!("xtask/requirements/{name}.txt"));
        let (wanted, installed) = (std::fs::read(&list)?, folder.join("installed.txt"));
        if !python.0.exists() || std::fs::read(&installed).ok().as_ref() != Some(&wanted) {
            eprintln!("Making the Python environment {}", folder.display());
            let system = if cfg!(windows) { "python" } else { "python3" };
            run(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))
                .context("this task needs Python 3.11 or later, with its venv module")?;
            run(python.module("pip install --quiet --disable-pip-version-check --requirement").arg(&list))?;
            std::fs::write(installed, wanted)?;
        }
        Ok(python)
    }

    /// The interpreter, at the root.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.0);
        command.current_dir(root());
        command
    }

    /// `python -m` with the given space-separated arguments.
    pub fn module(&self, arguments: &str) -> Command {
        let mut command = self.command();
        command.arg("-m").args(arguments.split_whitespace());
        command
    }
}
