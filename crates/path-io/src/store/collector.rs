//! Receives finished cases from any reader.

use paths::{Path, PathsBuilder, Value};

use super::recorded::Recorded;
use super::spool::{Disk, Kept, Spool};
use crate::error::Place;
use crate::targets::RawTargets;
use crate::{Dataset, Error, ReadOptions, Stamp, limits};

/// What a file says about one case besides its numbers.
#[derive(Clone)]
pub(crate) struct About {
    pub place: Place,
    pub id: Option<String>,
    pub label: Option<String>,
    pub group: Option<String>,
    /// One for each of the collector's covariates.
    pub covariates: Vec<Value>,
}

impl About {
    pub fn labelled(place: Place, label: Option<String>) -> Self {
        Self { place, id: None, label, group: None, covariates: Vec::new() }
    }
}

pub(crate) struct Collector {
    /// Everything but the numbers and the targets.
    pub data: Dataset<()>,
    pub targets: RawTargets,
    /// The bytes of numbers that may be held.
    pub budget: usize,
    /// The least and the most points of the cases without stamps, gaps included.
    pub lengths: (usize, usize),
    /// The points a second in cases without stamps.
    pub rate: Option<f64>,
    pub checkpoint: Option<fn()>,
    /// The data lack the columns that `id` names, so a second file of labels must have them.
    pub id_is_elsewhere: bool,
    /// The covariates that have no column in the data. Rows may still name them as their channel.
    pub absent_covariates: Vec<String>,
    /// With this, each case is kept as the rows of a recording, to be cut later.
    pub recorded: Option<Recorded>,
    /// How many values are coming, if the reader knows.
    pub expected_values: usize,
    builder: PathsBuilder,
    held: usize,
    disk: Option<Disk>,
    cases: usize,
    repeated_stamps: usize,
    unobserved: usize,
}

impl Collector {
    pub fn new(budget: usize) -> Self {
        let (data, targets, builder) = (Dataset::new(()), RawTargets::default(), PathsBuilder::new(0));
        Self {
            data,
            targets,
            budget,
            lengths: (usize::MAX, 0),
            rate: None,
            recorded: None,
            checkpoint: None,
            id_is_elsewhere: false,
            absent_covariates: Vec::new(),
            expected_values: 0,
            builder,
            held: 0,
            disk: None,
            cases: 0,
            repeated_stamps: 0,
            unobserved: 0,
        }
    }

    /// A collector for what is read with these options.
    pub fn for_reading(options: &ReadOptions, budget: usize) -> Self {
        let recorded = options.window.map(|_| Recorded::new(budget));
        Self { rate: options.rate, checkpoint: options.checkpoint, recorded, ..Self::new(budget) }
    }

    /// Another collector like this one, which has no cases yet.
    pub fn blank_copy(&self) -> Self {
        Self { data: self.data.clone(), rate: self.rate, checkpoint: self.checkpoint, ..Self::new(self.budget) }
    }

    pub fn len(&self) -> usize {
        self.cases
    }

    pub fn channel_count(&self) -> usize {
        self.builder.paths().channel_count()
    }

    /// Adds a note, unless it is there already.
    pub fn note(&mut self, note: String) {
        if !self.data.notes.contains(&note) {
            self.data.notes.push(note);
        }
    }

    /// Adds a case without stamps.
    pub fn even(&mut self, channels: &[&[f64]], about: About) -> Result<(), Error> {
        let length = channels.iter().map(|values| values.len()).max().unwrap_or(0);
        self.lengths = (self.lengths.0.min(length), self.lengths.1.max(length));
        let step = self.rate.map_or(1.0, f64::recip);
        let place = about.place;
        self.add(channels.len(), about, |builder| builder.push_spaced(channels, step))?;
        self.record_latest(None, place)?;
        self.data.starts.iter_mut().for_each(|starts| starts.push(Stamp::default()));
        if self.rate.is_some() {
            self.data.time_unit = Some(1.0);
            self.data.starts.get_or_insert_with(|| vec![Stamp::default()]);
        }
        Ok(())
    }

    /// Adds a case whose stamps count from `whole` on the file's clock.
    pub fn stamped(&mut self, channels: &[(&[f64], &[f64])], whole: i64, about: About) -> Result<(), Error> {
        if self.rate.is_some() {
            return Err(Error::new("`rate` does not apply to cases that have time stamps", "leave it out"));
        }
        let (mut start, before, place) = (Stamp { whole, part: 0.0 }, self.cases, about.place);
        self.add(channels.len(), about, |builder| {
            builder.push_stamped(channels)?;
            start.part = builder.paths().get(builder.paths().len() - 1).start();
            builder.set_start(start.value());
            Ok(())
        })?;
        self.data.starts.get_or_insert_with(|| vec![Stamp::default(); before]).push(start);
        self.record_latest(Some(start), place)
    }

    /// Adds a copy of a case that has been built already.
    pub fn copy(&mut self, path: Path<'_>, about: About) -> Result<(), Error> {
        self.add(path.channel_count(), about, |builder| builder.push(path))
    }

    /// Starts a recording whose rows are then given to [`Self::recorded`].
    pub fn start_recording(&mut self, channels: usize, origin: Option<Stamp>, about: About) {
        if let Some(recorded) = &mut self.recorded {
            recorded.rate = self.rate;
            recorded.start(channels, origin, about.place);
        }
        self.data.time_unit = self.rate.map(|_| 1.0).or(self.data.time_unit);
        self.describe(about);
    }

    /// Moves the case that was just built to the recordings, if those are what is collected.
    fn record_latest(&mut self, start: Option<Stamp>, place: Place) -> Result<(), Error> {
        let channels = self.channel_count();
        let Some(recorded) = &mut self.recorded else { return Ok(()) };
        let built = std::mem::replace(&mut self.builder, PathsBuilder::new(channels));
        self.repeated_stamps += built.repeated_stamps();
        recorded.rate = self.rate;
        recorded.push_path(built.paths().get(0), start, place)
    }

    fn describe(&mut self, About { place, id, label, group, covariates }: About) {
        self.cases += 1;
        self.data.covariates.iter_mut().zip(covariates).for_each(|(covariate, value)| covariate.values.push(value));
        self.targets.texts.extend(label.map(|label| (label, place)));
        for (list, item) in [(&mut self.data.ids, id), (&mut self.data.groups, group)] {
            if let Some(item) = item {
                list.get_or_insert_default().push(item);
            }
        }
    }

    fn add(
        &mut self,
        channels: usize,
        about: About,
        push: impl FnOnce(&mut PathsBuilder) -> Result<(), paths::Error>,
    ) -> Result<(), Error> {
        let place = about.place;
        self.checkpoint.inspect(|checkpoint| checkpoint());
        if self.cases == 0 {
            limits::check_channels(channels).map_err(|error| error.at(place))?;
            self.builder = PathsBuilder::new(channels);
            self.builder.reserve(self.expected_values.min(self.budget / size_of::<f64>()));
        }
        push(&mut self.builder).map_err(|error| Error::from(error).at(place))?;
        let path = self.builder.paths().get(self.builder.paths().len() - 1);
        self.held += path.bytes();
        self.unobserved += usize::from(path.length() == 0);
        self.describe(about);
        let limit = if self.disk.is_some() { self.budget.min(1 << 20) } else { self.budget };
        if self.held > limit && self.recorded.is_none() { self.spill() } else { Ok(()) }
    }

    fn spill(&mut self) -> Result<(), Error> {
        let channels = self.channel_count();
        let full = std::mem::replace(&mut self.builder, PathsBuilder::new(channels));
        self.repeated_stamps += full.repeated_stamps();
        self.held = 0;
        match &mut self.disk {
            Some(disk) => disk,
            none => none.insert(Disk::new(channels)?),
        }
        .append(full.paths())
    }

    /// What is known of the recordings, and their rows.
    pub fn finish_recordings(mut self) -> Result<(Dataset<()>, Option<Recorded>), Error> {
        let recorded = self.recorded.take();
        Ok((self.finish()?.map_paths(|_| ()), recorded))
    }

    pub fn finish(mut self) -> Result<Dataset<Spool>, Error> {
        if self.cases == 0 {
            return Err(Error::new("there are no cases", "check that the data were saved whole"));
        }
        if self.unobserved == self.cases && !self.data.layout.is_empty() {
            let problem = format!("no case has a value (read as {})", self.data.layout);
            return Err(Error::new(problem, "check the delimiter and the columns"));
        }
        if self.disk.is_some() {
            self.spill()?;
        }
        match self.repeated_stamps + self.builder.repeated_stamps() {
            0 => {}
            count => self.note(format!("values at a repeated time stamp were averaged ({count} in all)")),
        }
        if self.unobserved > 0 {
            self.note(format!("{} of the cases have no values at all", self.unobserved));
        }
        if !self.targets.texts.is_empty() {
            self.data.targets = self.targets.finish(self.data.ids.as_deref())?;
        }
        let kept = self.disk.map_or_else(|| Kept::Memory(self.builder.finish()), Kept::Disk);
        Ok(self.data.map_paths(|()| Spool(kept)))
    }
}
