//! Reads a file as a model's training cases were read.

use std::path::Path;

use path_io::{ReadOptions, Source};
use paths::Store;

use crate::{Cases, Error, Mismatch, Model, Timing};

impl Model {
    /// The `options` with the model's window, stride and background where they give none.
    ///
    /// A window that is a duration also gets the model's unit for stamps that name none, after any `time_scale`, and
    /// its spacing for rows without stamps.
    pub fn cutting(&self, options: &ReadOptions, time_scale: Option<f64>) -> ReadOptions {
        let mut options = self.keeping_channels(options);
        let Some((expects, windowing)) = self.expectations().zip(self.windowing()) else { return options };
        if *options.window.get_or_insert(windowing.window) == windowing.window {
            options.stride.get_or_insert(windowing.stride);
        }
        if !(options.no_labels || options.skip_label_column) {
            options.background = options.background.or(expects.background.clone());
        }
        let seconds = |has_stamps| {
            let timing = Timing { has_stamps: Some(has_stamps), time_scale, ..Timing::default() };
            Some(expects.factor(timing)? * expects.time_unit?)
        };
        ReadOptions { assumed_unit: seconds(true), assumed_spacing: seconds(false), ..options }
    }

    /// Reads a file as [`Source::open`] does. If the model was trained on windows, recordings are cut as its own were,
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
        let path = path.as_ref();
        let cut = || Source::open(path, &self.cutting(options, time_scale), memory);
        if self.windowing().is_none() || options.window.or(options.stride).is_some() || options.background.is_some() {
            return Ok(cut()?);
        }
        let is_pipe = path == "-" || !(path.is_file() || path.is_dir());
        Ok(match Source::open(path, &self.keeping_channels(options), memory) {
            as_given if is_pipe => as_given,
            Ok(source) => match self.standing(&source, time_scale)? {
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

    fn keeping_channels(&self, options: &ReadOptions) -> ReadOptions {
        ReadOptions { needed_channels: self.channels.names().unwrap_or_default().into(), ..options.clone() }
    }

    /// Judges cases by the one that takes most room.
    fn standing(&self, source: &Source, time_scale: Option<f64>) -> Result<Standing, Error> {
        let cases = Cases::from(source);
        let largest = (0..cases.len()).max_by_key(|&case| cases.paths.bytes(case));
        let (Some(expects), Some(largest)) = (self.expectations(), largest) else { return Ok(Standing::Windows) };
        let paths = cases.paths.load(&[largest])?;
        let rows_in_window = expects.spacing.map_or(1.0, |spacing| expects.durations.least / spacing);
        let has_the_channels = self.channels.find(Store::channels(source), cases.channels, true).is_ok();
        let mismatch = expects.mismatch(paths.get(0), Timing { time_scale, ..cases.timing }, None);
        Ok(if matches!(mismatch, Some(Mismatch::Uncut { .. })) {
            Standing::Recordings
        } else if source.ids.is_some() || has_the_channels && 2.0 * paths.get(0).length() as f64 > rows_in_window {
            Standing::Windows
        } else {
            Standing::Doubtful
        })
    }
}

/// What the cases of a file are, when it is read without a window.
enum Standing {
    Windows,
    Recordings,
    /// They may be the rows of a recording that has no header.
    Doubtful,
}
