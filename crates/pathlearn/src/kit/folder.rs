//! Writes the model, the library, its source and the examples.

use std::io;
use std::path::Path;

use super::c;
use crate::{Error, Model};

/// A path within the folder, and the bytes that go there.
type File<'a> = (&'a str, &'a [u8]);

// `build.rs` makes these lists.
include!(concat!(env!("OUT_DIR"), "/kit_files.rs"));

/// What a model is exported for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C and C++, with or without an operating system.
    C,
    /// Node and browsers.
    JavaScript,
}

/// What [`Model::save_kit`] wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kit {
    /// Whether the library came ready built. If not, it is built from its source in the folder, which needs Rust.
    pub is_built: bool,
}

impl Model {
    /// Writes a folder with the model's blob, the library, examples and a README.
    ///
    /// The folder must be new or empty, or be from an earlier export. Its examples then stay, as they may have been edited.
    pub fn save_kit(&self, language: Language, folder: impl AsRef<Path>) -> Result<Kit, Error> {
        let (folder, blob) = (folder.as_ref(), self.to_blob()?);
        let (mark, library, examples, generated) = match language {
            Language::C => ("pathlearn.h", C_LIBRARY, C_EXAMPLES, self.with_blob(|it| c::model_files(it, &blob))?),
            Language::JavaScript => ("pathlearn.js", JS_LIBRARY, JS_EXAMPLES, Vec::new()),
        };
        let is_in_use = folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        if folder == "-" || is_in_use && !(folder.join(mark).exists() && folder.join("source/Cargo.toml").exists()) {
            return Err(Error::FolderInUse { folder: folder.into() });
        }
        let generated = Vec::from_iter(generated.iter().map(|(name, text)| (*name, text.as_bytes())));
        let new_examples = examples.iter().filter(|(name, _)| !folder.join(name).exists());
        for (name, bytes) in library.iter().chain(SOURCE).chain(new_examples).chain(&generated) {
            write(&folder.join(name), bytes)?;
        }
        write(&folder.join("model.blob"), &blob)?;
        Ok(Kit { is_built: library.iter().any(|(name, _)| name.starts_with("lib/") || name.ends_with(".wasm")) })
    }
}

/// A file that is already right is left alone, so that nothing is built again.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if std::fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let parent = path.parent().unwrap_or(path);
    let failed = |cause: io::Error| Error::Folder { folder: parent.into(), cause: cause.to_string() };
    std::fs::create_dir_all(parent).map_err(failed)?;
    Ok(path_io::write_atomically(path, |out| out.write_all(bytes))?)
}
