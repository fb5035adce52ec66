//! A model as a blob, which `pathlearn-runtime` applies on a device.

use pathlearn_runtime::blob::{Blob, Names, Predictor, Targets};
use pathlearn_runtime::labeller::DEFAULT_COST;

use crate::kinds::Fitted;
use crate::{Error, Expectations, Model, Task, UNFAMILIAR};

impl Model {
    /// What [`Blob::open`] reads. It holds no id or hash of a training case. Only the default kind of model has one.
    pub fn to_blob(&self) -> Result<Vec<u8>, Error> {
        self.with_blob(|blob| {
            let mut bytes = vec![0; blob.size()];
            blob.write(&mut bytes);
            bytes
        })
    }

    /// Writes [`Self::to_blob`] to a file. On any failure, what was at `path` stays as it was.
    #[cfg(feature = "path-io")]
    pub fn save_blob(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let bytes = self.to_blob()?;
        Ok(path_io::write_atomically(path, |out| out.write_all(&bytes))?)
    }

    /// Gives `visit` the contents of its blob, without writing them.
    pub fn with_blob<T>(&self, visit: impl FnOnce(&Blob<'_>) -> T) -> Result<T, Error> {
        match &self.fitted {
            Fitted::Lifted(model) => model.with_packed(|model| self.blob_around(Predictor::Model(model), visit)),
            Fitted::Novelty(novelty) => {
                novelty.detector.with_packed(|detector| self.blob_around(Predictor::Detector(detector), visit))
            }
            Fitted::Linear(_) | Fitted::Functional(_) => {
                Err(Error::Unsupported { kind: self.settings.kind, what: "export", instead: "`kind=lifted`" })
            }
        }
    }

    fn blob_around<T>(&self, predictor: Predictor<'_>, visit: impl FnOnce(&Blob<'_>) -> T) -> Result<T, Error> {
        let (outcomes, single) = (self.outcomes(), if self.task() == Task::Novelty { "novelty" } else { "target" });
        let (mut target_names, mut output_names, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (at, outcome) in outcomes.iter().enumerate() {
            let name = outcome.name.unwrap_or(single);
            let classes = self.labels().get(at);
            let of_output = classes.map_or(&[0][..], |classes| &classes.of_output);
            places.extend(of_output.iter().map(|class| (outcome.columns.start + class) as u16));
            output_names.extend(outcome.classes.map_or(vec![name.to_string()], <[String]>::to_vec));
            target_names.push(name);
        }
        let background = self.expectations().and_then(|expects| expects.background.as_ref());
        Ok(visit(&Blob {
            channel_names: Names { text: &joined(self.channels.names().unwrap_or_default())? },
            output_names: Names { text: &joined(&output_names)? },
            covariate_names: Names { text: &joined(&Vec::from_iter(self.covariates.iter().map(|it| &it.name)))? },
            level_names: Names {
                text: &joined(&Vec::from_iter(self.covariates.iter().flat_map(|it| it.levels.iter().flatten())))?,
            },
            places: &places,
            targets: Targets {
                names: Names { text: &joined(&target_names)? },
                outputs: &Vec::from_iter(outcomes.iter().map(|outcome| outcome.columns.len() as u32)),
                margins: self.errors.as_ref().map_or(&[], |errors| &errors.margins),
                coverage: self.settings.coverage,
            },
            expectations: self.expectations().map(Expectations::view),
            change_cost: self.change_cost.unwrap_or(DEFAULT_COST),
            background: self.classes().unwrap_or_default().iter().position(|class| Some(class) == background),
            unfamiliar_below: self.novel_below().unwrap_or(UNFAMILIAR),
            predictor,
        }))
    }
}

/// The text of some [`Names`].
fn joined(names: &[impl AsRef<str>]) -> Result<String, Error> {
    let ended = |name: &str| match name.contains('\0') {
        true => Err(Error::ZeroInName { name: name.into() }),
        false => Ok(format!("{name}\0")),
    };
    names.iter().map(|name| ended(name.as_ref())).collect()
}
