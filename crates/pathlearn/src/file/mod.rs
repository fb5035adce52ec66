//! Saving and loading a [`Model`].

pub(crate) mod archive;
mod committee;
mod covariates;
mod expectations;
mod familiarity;
pub(crate) mod lifted;
mod margins;
mod novelty;
mod papers;
mod settings;
mod version_1;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use archive::Archive;
pub use archive::{FORMAT_VERSION, MAX_MODEL_BYTES};
use lift::Lift;

use crate::kinds::Fitted;
use crate::mean_curves::MeanCurves;
use crate::seen::{Hashes, Seen};
use crate::{Error, Kind, Model};

/// A lift alone, stored as in a model file.
pub fn lift_to_bytes(lift: &Lift) -> Result<Vec<u8>, Error> {
    let mut archive = Archive::default();
    lifted::put_lift(&mut archive, lift);
    archive.into_bytes()
}

/// The lift that [`lift_to_bytes`] stored.
pub fn lift_from_bytes(bytes: &[u8]) -> Result<Lift, Error> {
    open(bytes, lifted::lift)
}

/// Brings a file's contents up to the current version, and reads them. Whatever is wrong with them is damage.
fn open<T>(bytes: &[u8], read: impl FnOnce(&Archive<'_>) -> Result<T, Error>) -> Result<T, Error> {
    let mut archive = Archive::from_bytes(bytes)?;
    let upgrade_and_read = || {
        if archive.value::<u64>("version")? == 1 {
            version_1::upgrade(&mut archive)?;
        }
        read(&archive)
    };
    upgrade_and_read()
        .map_err(|error| if matches!(error, Error::Damaged { .. }) { error } else { Error::damaged(error) })
}

impl Model {
    /// The model file's contents. The same model always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut archive = Archive::default();
        archive.put_value("settings", settings::Stored(self.settings.clone()));
        archive.put_value("channels", &self.channels);
        archive.put_value("covariates", &self.covariates);
        archive.put_value("group_column", &self.group_column);
        self.expectations.iter().for_each(|expects| expectations::put(&mut archive, expects));
        archive.put_value("classes", &self.classes);
        self.several.iter().for_each(|several| archive.put_value("targets", several));
        self.change_cost.iter().for_each(|cost| archive.put_value("change_cost", cost));
        self.errors.iter().for_each(|errors| margins::put(&mut archive, errors));
        archive.put_value("report", &self.report);
        archive.put("seen.cases", self.seen.cases.as_slice());
        archive.put("seen.exact_cases", self.seen.exact_cases.as_slice());
        archive.put("seen.passages", self.seen.passages.as_slice());
        archive.put("seen.groups", self.seen.groups.as_slice());
        archive.put_matrix("mean_curves", self.mean_curves.0.as_ref());
        match &self.fitted {
            Fitted::Lifted(model) => lifted::put_model(&mut archive, model),
            Fitted::Linear(model) => papers::put_linear(&mut archive, model),
            Fitted::Functional(model) => papers::put_functional(&mut archive, model),
            Fitted::Novelty(model) => novelty::put(&mut archive, model),
        }
        archive.into_bytes()
    }

    /// The model in a model file's contents, checked as a new one is.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        open(bytes, |archive| {
            let settings::Stored(settings) = archive.value("settings")?;
            let fitted = match settings.kind {
                Kind::Lifted => match novelty::get(archive)? {
                    Some(novelty) => Fitted::Novelty(novelty.into()),
                    None => Fitted::Lifted(lifted::model(archive)?.into()),
                },
                Kind::Rnn | Kind::Svm => Fitted::Linear(papers::linear(archive)?.into()),
                Kind::Fmlp => Fitted::Functional(papers::functional(archive)?.into()),
            };
            let hashes = |name| archive.get::<u64>(name).map(Hashes::from_iter);
            let model = Self {
                settings,
                fitted,
                channels: archive.value("channels")?,
                covariates: archive.value::<Option<_>>("covariates")?.unwrap_or_default(),
                group_column: archive.value("group_column")?,
                change_cost: archive.value("change_cost")?,
                expectations: expectations::get(archive)?,
                classes: archive.value("classes")?,
                several: archive.value("targets")?,
                errors: margins::get(archive)?,
                report: archive.value("report")?,
                seen: Seen {
                    cases: hashes("seen.cases")?,
                    exact_cases: hashes("seen.exact_cases")?,
                    passages: hashes("seen.passages")?,
                    groups: hashes("seen.groups")?,
                },
                mean_curves: MeanCurves(archive.matrix("mean_curves")?),
            };
            model.checked()
        })
    }

    /// Writes the model file. On any failure, what was at `path` stays as it was.
    #[cfg(feature = "path-io")]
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
