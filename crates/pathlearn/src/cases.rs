//! The input of every fit and prediction.

use path_io::Dataset;
use paths::Paths;

use crate::Error;

/// Paths, with whatever names they came with. Made by `.into()` from `&Paths` or `&Dataset`, with no copy.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'a> {
    /// The observations.
    pub paths: &'a Paths<'a>,
    /// The name of each channel. Without names, channels are matched by position.
    pub channels: Option<&'a [String]>,
    /// The id of each case, for reports and errors. Without ids, a case is known by its position.
    pub ids: Option<&'a [String]>,
    /// Whether a channel that the model knows and these cases lack counts as never observed. If not, it is an error.
    pub allow_missing: bool,
}

impl Cases<'_> {
    /// The id of a case, or its position.
    pub fn id(&self, case: usize) -> String {
        self.ids.and_then(|ids| ids.get(case)).map_or_else(|| case.to_string(), String::clone)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(names) = self.channels {
            Error::check_count("channel names", self.paths.channel_count(), names.len())?;
        }
        self.ids.map_or(Ok(()), |ids| Error::check_count("ids", self.paths.len(), ids.len()))
    }
}

impl<'a> From<&'a Paths<'_>> for Cases<'a> {
    fn from(paths: &'a Paths<'_>) -> Self {
        Self { paths, channels: None, ids: None, allow_missing: false }
    }
}

impl<'a> From<&'a Dataset> for Cases<'a> {
    fn from(data: &'a Dataset) -> Self {
        Self { channels: data.channels.as_deref(), ids: data.ids.as_deref(), ..Self::from(&data.paths) }
    }
}
