//! Lists the files that an export to C or JavaScript writes, so that they are compiled in.
//!
//! If `PATHLEARN_LIBRARIES` names a folder of built libraries, as in `cargo xtask dist`, those come along too.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A path within an exported folder, and the file that goes there.
type Entry = (String, PathBuf);

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("../..");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let (c, js) = (root.join("crates/pathlearn-c"), root.join("crates/pathlearn-js"));

    let mut source = vec![("source/Cargo.toml".into(), smaller_workspace(&root, &out)?)];
    let crates = ["c/Cargo.toml", "c/Makefile", "c/src", "runtime/Cargo.toml", "runtime/src"];
    for part in crates.map(|part| format!("crates/pathlearn-{part}")).into_iter().chain(["Cargo.lock".into()]) {
        source.extend(entries(&format!("source/{part}"), &root.join(part))?);
    }
    source.extend(entries("source/LICENSE", &root.join("LICENSE"))?);

    let mut c_library = entries("", &c.join("include"))?;
    let (js_examples, mut js_library): (Vec<_>, _) =
        entries("", &js)?.into_iter().partition(|(name, _)| name.starts_with("example/") || name == "package.json");
    println!("cargo::rerun-if-env-changed=PATHLEARN_LIBRARIES");
    if let Some(built) = env::var_os("PATHLEARN_LIBRARIES").map(PathBuf::from) {
        c_library.extend(entries("lib", &built.join("lib"))?.into_iter().filter(|(name, _)| name.ends_with(".a")));
        js_library.extend(entries("pathlearn.wasm", &built.join("pathlearn.wasm"))?);
    }

    let lists = [
        ("SOURCE", source),
        ("C_LIBRARY", c_library),
        ("C_EXAMPLES", entries("", &c.join("kit"))?),
        ("JS_LIBRARY", js_library),
        ("JS_EXAMPLES", js_examples),
    ];
    let code = lists.map(|(name, entries)| {
        let items = entries.iter().map(|(name, file)| format!("({name:?}, include_bytes!({file:?})),\n"));
        format!("static {name}: &[File<'static>] = &[\n{}];\n", String::from_iter(items))
    });
    fs::write(out.join("kit_files.rs"), code.concat())
}

/// The file at `path`, or all those below it, under `name`.
fn entries(name: &str, path: &Path) -> io::Result<Vec<Entry>> {
    println!("cargo::rerun-if-changed={}", path.display());
    if !path.is_dir() {
        return Ok(vec![(name.into(), path.into())]);
    }
    let mut found = Vec::new();
    for entry in path.read_dir()? {
        let own = entry?.file_name().to_string_lossy().into_owned();
        if !own.starts_with('.') && own != "node_modules" {
            found.extend(entries(format!("{name}/{own}").trim_start_matches('/'), &path.join(own))?);
        }
    }
    found.sort();
    Ok(found)
}

/// The workspace's manifest, with only the crates that are exported as its members.
fn smaller_workspace(root: &Path, out: &Path) -> io::Result<PathBuf> {
    let (whole, smaller) = (root.join("Cargo.toml"), out.join("workspace.toml"));
    println!("cargo::rerun-if-changed={}", whole.display());
    let manifest = fs::read_to_string(whole)?;
    let shared = manifest.find("[workspace.package]").ok_or(io::ErrorKind::InvalidData)?;
    fs::write(&smaller, format!("[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n\n{}", &manifest[shared..]))?;
    Ok(smaller)
}
