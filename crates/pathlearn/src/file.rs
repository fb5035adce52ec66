//! Saving and loading a [`Model`].

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::archive::{self, Archive, MAX_MODEL_BYTES};
use crate::explain::Typical;
use crate::kinds::Fitted;
use crate::{Error, Model, Settings};

impl Model {
    /// The model file's contents. The same model always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut archive = Archive::default();
        archive.put_value("settings", &self.settings);
        archive.put_value("channels", &self.channels);
        archive.put_value("classes", &self.classes);
        archive.put_value("report", &self.report);
        archive.put("fingerprints", self.seen.as_slice());
        archive.put_matrix("mean_curves", self.typical.0.as_ref());
        self.fitted.store(&mut archive);
        archive.into_bytes()
    }

    /// The model in a model file's contents, checked as a new one is.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let archive = Archive::from_bytes(bytes)?;
        let restore = || {
            let settings: Settings = archive.value("settings")?;
            let model = Self {
                fitted: Fitted::restore(settings.kind, &archive)?,
                settings,
                channels: archive.value("channels")?,
                classes: archive.value("classes")?,
                report: archive.value("report")?,
                seen: archive.get("fingerprints")?.into_iter().collect(),
                typical: Typical(archive.matrix("mean_curves")?),
            };
            model.checked()
        };
        restore().map_err(|error| if matches!(error, Error::Damaged { .. }) { error } else { Error::damaged(error) })
    }

    /// Writes the model file. On any failure, what was at `path` stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let bytes = self.to_bytes().map_err(in_file(path.as_ref()))?;
        Ok(path_io::write_atomically(path.as_ref(), |out| out.write_all(&bytes))?)
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let load = || {
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            (&mut file).take(archive::OPENING_BYTES as u64).read_to_end(&mut bytes)?;
            // The rest of any other file is never read, however large it is.
            if archive::opens_as_model(&bytes) {
                let size = file.metadata()?.len();
                if size > MAX_MODEL_BYTES as u64 {
                    return Err(archive::too_large());
                }
                bytes.reserve(size as usize);
                file.take(MAX_MODEL_BYTES as u64).read_to_end(&mut bytes)?;
            }
            Self::from_bytes(&bytes)
        };
        load().map_err(in_file(path.as_ref()))
    }

    /// Whether a file is named or begins like a model file, sound or not. Nothing is read from a pipe.
    pub fn is_file(path: impl AsRef<Path>) -> bool {
        let (path, mut start) = (path.as_ref(), [0; archive::OPENING_BYTES]);
        path.extension().is_some_and(|extension| extension == "safetensors")
            || path.is_file()
                && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && archive::opens_as_model(&start)
    }
}

fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    |cause| Error::File { path: path.to_owned(), cause: Box::new(cause) }
}
