//! Recordings that have been read, and are still to be cut.

use paths::{Cut, Extent, Windowing};

use super::slider::{Slider, Window};
use crate::error::{list, quote};
use crate::store::{About, Collector, Recorded};
use crate::table::{Builder, Interval};
use crate::targets::Kind;
use crate::text::Spelling;
use crate::{Dataset, Error, ReadOptions, Stamp};

/// Whole recordings, in memory while they fit and in a temporary file after that.
pub struct Recordings {
    /// What the file says of them, with an entry a recording. `targets` has only labels that hold for a whole one.
    pub data: Dataset<()>,
    /// How they will be cut.
    pub windowing: Windowing,
    pub(super) recorded: Recorded,
    /// The intervals of each recording, if those give the labels.
    pub(super) intervals: Option<Vec<Vec<Interval>>>,
    /// The position of the background among the labels.
    pub(super) background: Option<usize>,
    /// The seconds in one unit of the stored times, if they are known or assumed.
    pub(super) seconds_per_unit: Option<f64>,
    pub(super) checkpoint: Option<fn()>,
}

impl Recordings {
    pub(crate) fn new(collector: Collector, options: &ReadOptions) -> Result<Self, Error> {
        let (Some(windowing), (data, Some(recorded))) = (options.windowing(), collector.finish_recordings()?) else {
            return Err(Error::new("recordings are read to be cut into windows", "give `window`"));
        };
        let has_stamps = recorded.list.iter().all(|recording| recording.origin.is_some());
        let assumed = if has_stamps { options.assumed_unit } else { options.assumed_spacing };
        let seconds_per_unit = data.time_unit.or(assumed);
        Ok(Self {
            data,
            windowing,
            seconds_per_unit,
            recorded,
            intervals: None,
            background: None,
            checkpoint: options.checkpoint,
        })
    }

    /// The number of recordings.
    pub fn len(&self) -> usize {
        self.recorded.list.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of channels in every recording.
    pub fn channel_count(&self) -> usize {
        self.recorded.channels
    }

    /// The number of rows in a recording.
    pub fn rows(&self, recording: usize) -> usize {
        self.recorded.list[recording].rows
    }

    /// The labels that rows have, which [`Truth::Labels`](crate::Truth::Labels) gives by position.
    pub fn labels(&self) -> &[String] {
        &self.recorded.labels.names
    }

    /// Whether the rows have stamps of their own.
    pub fn has_stamps(&self) -> bool {
        self.recorded.list.iter().all(|recording| recording.origin.is_some())
    }

    /// Whether the labels of the rows come from intervals.
    pub fn has_intervals(&self) -> bool {
        self.intervals.is_some()
    }

    /// A stamp as the recordings write theirs: a number, a date or a time of day.
    pub fn spell(&self, stamp: Stamp) -> String {
        self.data.spelling.write(stamp)
    }

    /// [`Self::spell`], for use while the recordings are being visited.
    pub fn spelling(&self) -> impl Fn(Stamp) -> String + use<> {
        let spelling = self.data.spelling.clone();
        move |stamp| spelling.write(stamp)
    }

    /// Whether the stamps are dates or times of day.
    pub fn has_dates(&self) -> bool {
        self.data.spelling != Spelling::Number
    }

    /// Checks what the options ask against what has been read, once the labels are there.
    pub(crate) fn settle(&mut self, options: &ReadOptions) -> Result<(), Error> {
        let Windowing { window, stride } = self.windowing;
        let duration = [window, stride].into_iter().find(|extent| matches!(extent, Extent::Seconds(_)));
        if let Some(duration) = duration.filter(|_| self.seconds_per_unit.is_none()) {
            if self.recorded.list.iter().any(|recording| recording.origin.is_none()) {
                let problem = format!("the rows have no times, so it is not known how many make {duration}");
                return Err(Error::new(problem, "give their `rate`, or give `window` and `stride` in rows"));
            }
            let note = "the times name no unit, and were taken as seconds; for another, name the column as in time_ms";
            self.data.notes.push(note.into());
        }
        let Some(background) = options.background.as_deref() else { return Ok(()) };
        let labels = &mut self.recorded.labels;
        match labels.kind {
            Some(_) if labels.columns.len() > 1 => Err(Error::new(
                "`background` is for a single label",
                "leave it out, and fill in every label on every row",
            )),
            Some(Kind::Labels) if self.intervals.is_some() || labels.names.iter().any(|name| name == background) => {
                self.background = Some(labels.position(background));
                Ok(())
            }
            Some(Kind::Labels) => {
                let problem = format!("no row has the `background` label {}", quote(background));
                Err(Error::new(
                    problem,
                    format!("name one of {}, or fill it in where no event is", list(&labels.names)),
                ))
            }
            None if options.no_labels || options.skip_label_column => Ok(()),
            _ => {
                let problem = "`background` needs class labels that change along a recording";
                Err(Error::new(problem, "name their column with `label`, or give intervals as `labels`"))
            }
        }
    }

    pub(super) fn slider(&self, number: usize) -> Slider {
        let has_classes = self.recorded.labels.kind == Some(Kind::Labels);
        let mut slider = Slider::new(self.windowing, self.seconds_per_unit, self.recorded.row_size(), has_classes);
        if let Some(intervals) = &self.intervals {
            let origin = self.recorded.list[number].origin.unwrap_or_default();
            slider.label_by(&intervals[number], origin, self.background);
        }
        slider
    }

    /// A collector for windows of these recordings.
    pub(super) fn collector(&self, budget: usize) -> Collector {
        let mut collector = Collector::new(budget);
        (collector.rate, collector.checkpoint) = (self.recorded.rate, self.checkpoint);
        let data = &mut collector.data;
        (data.channels, data.time_unit) = (self.data.channels.clone(), self.data.time_unit);
        data.covariates = self.data.covariates.iter().map(|covariate| covariate.select(&[])).collect();
        data.spelling = self.data.spelling.clone();
        data.background = self.background.map(|label| self.labels()[label].clone());
        (data.cuts, data.windowing) = (Some(Vec::new()), Some(self.windowing));
        collector
    }

    pub(super) fn origin(&self, number: usize) -> Origin {
        let id = (self.data.ids.is_some() || self.len() > 1).then(|| self.data.id(number).into_owned());
        let group = self.data.groups.as_ref().map(|groups| groups[number].clone());
        let recording = &self.recorded.list[number];
        let covariates = self.data.covariates.iter().map(|covariate| covariate.values[number].clone()).collect();
        let about = About { place: recording.place, id, label: None, group, covariates };
        Origin { number, about, stamp: recording.origin, channels: self.channel_count() }
    }
}

/// What a window takes from its recording.
pub(super) struct Origin {
    number: usize,
    about: About,
    stamp: Option<Stamp>,
    channels: usize,
}

impl Origin {
    /// The stamp of a stored time.
    pub fn stamp(&self, time: f64) -> Stamp {
        Stamp::from_offset(self.stamp.unwrap_or_default(), time)
    }

    /// Adds a window as a case, named by its recording and its first row.
    pub fn add(
        &self,
        window: &Window<'_>,
        stretch: usize,
        label: Option<String>,
        builder: &mut Builder,
        collector: &mut Collector,
    ) -> Result<(), Error> {
        let first_row = window.rows.start;
        let id = self.about.id.as_ref().map_or(first_row.to_string(), |id| format!("{id}/{first_row}"));
        let cut = Cut { recording: self.number, first_row, rows: window.rows.len(), stretch };
        collector.data.cuts.get_or_insert_default().push(cut);
        builder.extend(window.floats, Some(self.channels), 1);
        let about = About { id: Some(id), label, ..self.about.clone() };
        builder.finish(self.stamp, about, collector)
    }
}
