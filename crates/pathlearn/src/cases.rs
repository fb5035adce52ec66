//! The input of every fit and prediction.

use std::ops::Range;

use paths::{ChunkSize, Covariate, Cut, Paths, Store, Windowing};

use crate::{Error, Memory, Timing};

/// The most bytes of cases and their predictions in one chunk. Larger chunks are no faster.
const CHUNK_BYTES: usize = 16 << 20;

/// Paths, with all that is known of them but their targets. Each list has one entry a case, or a channel.
///
/// Made by `.into()` from a `&Paths`, a `&Dataset` or a `&Source`, with no copy.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'a> {
    /// The observations, which need not be in memory.
    pub paths: &'a dyn Store,
    /// The name of each channel. Without names, channels are matched by position.
    pub channels: Option<&'a [String]>,
    /// The id of each case, for reports and errors. Without ids, a case is known by its position.
    pub ids: Option<&'a [String]>,
    /// The group of each case, such as its subject or machine.
    pub groups: Option<&'a [String]>,
    /// The column that the groups came from. A model remembers it, and reads new files with it.
    pub group_column: Option<&'a str>,
    /// What is known of each case as a whole, such as an age or a site. They are matched to a model's by name.
    pub covariates: &'a [Covariate],
    /// Where each case was cut from, if the cases are windows of recordings.
    pub cuts: Option<&'a [Cut]>,
    /// How they were cut, if they are.
    pub windowing: Option<Windowing>,
    /// The label of the rows between events, if one was named for the cutting.
    pub background: Option<&'a str>,
    /// What their times mean.
    pub timing: Timing,
    /// Whether a channel or a covariate that the model knows and these cases lack counts as never observed. If not, it is an error.
    pub allow_missing: bool,
    /// Work on these cases that would need more memory is refused before it starts. It never changes a result.
    pub max_memory: Option<Memory>,
}

impl<'a> Cases<'a> {
    /// Cases of which nothing else is known.
    pub fn new(paths: &'a dyn Store) -> Self {
        Self {
            paths,
            channels: None,
            ids: None,
            groups: None,
            group_column: None,
            covariates: &[],
            cuts: None,
            windowing: None,
            background: None,
            timing: Timing::default(),
            allow_missing: false,
            max_memory: None,
        }
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.paths.cases()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of a case, or its position.
    pub fn id(&self, case: usize) -> String {
        self.ids.and_then(|ids| ids.get(case)).map_or_else(|| case.to_string(), String::clone)
    }

    /// Divides the cases into runs that can be held at once, with so many `outputs` for each.
    pub fn chunks(&self, outputs: usize) -> Vec<Range<usize>> {
        let bytes = self.max_memory.map_or(CHUNK_BYTES, |memory| CHUNK_BYTES.min(memory.0 / 16));
        // An output is held in a few forms on its way to the caller.
        let size = ChunkSize { cases: (bytes / (32 * outputs.max(1))).max(1), bytes };
        self.paths.chunks(&Vec::from_iter(0..self.len()), size).map(|chunk| chunk[0]..chunk[0] + chunk.len()).collect()
    }

    /// The group of a case, or else the name of the recording that it was cut from, if that has one.
    pub fn group_of(&self, case: usize) -> Option<String> {
        let of_window = || Some(self.ids.filter(|_| self.cuts.is_some())?[case].rsplit_once('/')?.0.into());
        self.groups.map(|groups| groups[case].clone()).or_else(of_window)
    }

    /// The covariates of the given cases, in the given order.
    pub fn select_covariates(&self, cases: &[usize]) -> Vec<Covariate> {
        self.covariates.iter().map(|covariate| covariate.select(cases)).collect()
    }

    /// Refuses a fit that needs `bytes` of its own, if that is more than is allowed.
    pub(crate) fn check_memory(&self, bytes: usize) -> Result<(), Error> {
        let needed = Memory::for_fit(bytes, self.len());
        self.max_memory
            .filter(|&allowed| allowed < needed)
            .map_or(Ok(()), |allowed| Err(Error::Memory { needed, allowed }))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.timing.check()?;
        let check =
            |what, expected, found: Option<usize>| Error::check_count(what, expected, found.unwrap_or(expected));
        check("channel names", self.paths.channels(), self.channels.map(<[_]>::len))?;
        check("ids", self.len(), self.ids.map(<[_]>::len))?;
        check("groups", self.len(), self.groups.map(<[_]>::len))?;
        self.covariates.iter().try_for_each(|it| check("values of a covariate", self.len(), Some(it.values.len())))?;
        Error::check_distinct("covariate", &Vec::from_iter(self.covariates.iter().map(|it| it.name.clone())))?;
        check("cuts", self.len(), self.cuts.map(<[_]>::len))
    }
}

impl<'a> From<&'a Paths<'_>> for Cases<'a> {
    fn from(paths: &'a Paths<'_>) -> Self {
        Self::new(paths)
    }
}

#[cfg(feature = "path-io")]
impl<'a> From<&'a path_io::Dataset> for Cases<'a> {
    fn from(data: &'a path_io::Dataset) -> Self {
        described(&data.paths, data)
    }
}

#[cfg(feature = "path-io")]
impl<'a> From<&'a path_io::Source> for Cases<'a> {
    fn from(source: &'a path_io::Source) -> Self {
        described(source, source)
    }
}

#[cfg(feature = "path-io")]
fn described<'a, P>(paths: &'a dyn Store, data: &'a path_io::Dataset<P>) -> Cases<'a> {
    Cases {
        channels: data.channels.as_deref(),
        ids: data.ids.as_deref(),
        groups: data.groups.as_deref(),
        group_column: data.group_column.as_deref(),
        covariates: &data.covariates,
        cuts: data.cuts.as_deref(),
        windowing: data.windowing,
        background: data.background.as_deref(),
        timing: data.into(),
        ..Cases::new(paths)
    }
}
