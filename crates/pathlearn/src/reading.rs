//! Reads a file as a model's training cases were read.

use std::path::Path;

use path_io::{ReadOptions, Source};

use crate::{Cases, Channels, Error, Expectations, KnownCovariate, Mismatch, Model, Timing};

/// All of a model that decides how a file is read for it. It is known before the fit.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Intake<'a> {
    pub channels: &'a Channels,
    pub covariates: &'a [KnownCovariate],
    /// The names of several targets.
    pub targets: &'a [String],
    pub group_column: Option<&'a str>,
    pub expectations: Option<&'a Expectations>,
}

/// What the cases of a file are, when it is read without a window.
enum Standing {
    Windows,
    Recordings,
    /// They are so short that they may be the rows of a recording without a header.
    Doubtful,
}

impl Model {
    /// What decides how a file is read for it.
    pub fn intake(&self) -> Intake<'_> {
        Intake {
            targets: self.target_names().unwrap_or_default(),
            channels: &self.channels,
            covariates: &self.covariates,
            group_column: self.group_column(),
            expectations: self.expectations(),
        }
    }

    /// The `options` with the model's window, stride and background where they give none.
    ///
    /// A window that is a duration also gets the model's unit for stamps that name none, after any `time_scale`, and
    /// its spacing for rows without stamps.
    pub fn cutting(&self, options: &ReadOptions, time_scale: Option<f64>) -> ReadOptions {
        self.intake().cutting(options, time_scale)
    }

    /// Reads a file as [`Source::open`] does, with the model's covariates and its column of groups. If the model was trained on windows, recordings are cut as its own were,
    /// and cases that are windows already stay as they are.
    ///
    /// A pipe can be read only once, so it is cut only if the `options` have a window or a stride.
    pub fn open(
        &self,
        path: impl AsRef<Path>,
        options: &ReadOptions,
        time_scale: Option<f64>,
        memory: usize,
    ) -> Result<Source, Error> {
        self.intake().open(path.as_ref(), options, time_scale, memory)
    }
}

impl Intake<'_> {
    fn keeping_columns(&self, options: &ReadOptions) -> ReadOptions {
        ReadOptions {
            needed_channels: self.channels.names().unwrap_or_default().into(),
            known_covariates: self.covariates.iter().map(|covariate| covariate.name.clone()).collect(),
            known_targets: self.targets.into(),
            known_group: self.group_column.map(String::from),
            ..options.clone()
        }
    }

    fn cutting(&self, options: &ReadOptions, time_scale: Option<f64>) -> ReadOptions {
        let mut options = self.keeping_columns(options);
        let Some(expects @ &Expectations { windowing: Some(windowing), .. }) = self.expectations else {
            return options;
        };
        if *options.window.get_or_insert(windowing.window) == windowing.window {
            options.stride.get_or_insert(windowing.stride);
        }
        if !(options.no_labels || options.skip_label_column) {
            options.background = options.background.or(expects.background.clone());
        }
        let seconds =
            |has_stamps| expects.seconds_in(Timing { has_stamps: Some(has_stamps), time_scale, ..Timing::default() });
        ReadOptions { assumed_unit: seconds(true), assumed_spacing: seconds(false), ..options }
    }

    /// What [`Model::open`] does.
    pub fn open(
        &self,
        path: &Path,
        options: &ReadOptions,
        time_scale: Option<f64>,
        memory: usize,
    ) -> Result<Source, Error> {
        Timing { time_scale, ..Timing::default() }.check()?;
        let cut = || Source::open(path, &self.cutting(options, time_scale), memory);
        let is_told = options.window.or(options.stride).is_some() || options.background.is_some();
        let Some(expects) = self.expectations.filter(|expects| expects.windowing.is_some() && !is_told) else {
            return Ok(cut()?);
        };
        let is_pipe = path == "-" || !(path.is_file() || path.is_dir());
        Ok(match Source::open(path, &self.keeping_columns(options), memory) {
            as_given if is_pipe => as_given,
            Ok(source) => match Standing::of(&source, expects, time_scale)? {
                Standing::Windows => Ok(source),
                Standing::Recordings => {
                    drop(source);
                    cut()
                }
                Standing::Doubtful => cut().or(Ok(source)),
            },
            Err(_) => cut(),
        }?)
    }
}

impl Standing {
    /// Judges cases by the one that takes most room.
    fn of(source: &Source, expects: &Expectations, time_scale: Option<f64>) -> Result<Self, Error> {
        let cases = Cases::from(source);
        let largest = (0..cases.len()).max_by_key(|&case| source.bytes(case)).unwrap_or(0);
        let paths = source.load_paths(&[largest])?;
        let mismatch = expects.mismatch(paths.get(0), Timing { time_scale, ..cases.timing }, None);
        Ok(if matches!(mismatch, Some(Mismatch::Uncut { .. })) {
            Standing::Recordings
        } else if source.ids.is_some() || 2.0 * paths.get(0).length() as f64 > expects.usual_rows() {
            Standing::Windows
        } else {
            Standing::Doubtful
        })
    }
}
