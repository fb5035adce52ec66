//! The cases of a long table: their names, and how their stored rows become paths.

use std::borrow::Cow;
use std::collections::HashMap;

use super::cell::same;
use super::pieces::Run;
use crate::error::list;
use crate::store::{About, Collector};
use crate::{Error, Stamp};

/// Distinct texts, numbered in the order that they came.
#[derive(Default)]
pub(super) struct Names {
    pub list: Vec<String>,
    index: HashMap<String, usize>,
    latest: usize,
    /// The name that last came after each. Interleaved rows tend to repeat their order, which spares hashing.
    successors: Vec<usize>,
}

impl Names {
    #[inline]
    pub fn number(&mut self, name: &str) -> usize {
        let is_named = |number: &usize| self.list.get(*number).is_some_and(|known| same(known, name));
        let guess = self.successors.get(self.latest).copied().filter(is_named);
        if guess.is_none() && is_named(&self.latest) {
            return self.latest;
        }
        let number = guess.or_else(|| self.index.get(name).copied()).unwrap_or(self.list.len());
        if number == self.list.len() {
            self.index.insert(name.into(), number);
            self.list.push(name.into());
            self.successors.push(number);
        }
        self.successors[self.latest] = number;
        self.latest = number;
        number
    }
}

/// A case, or a recording that is to be cut into cases.
pub(super) struct Case {
    pub about: About,
    /// The stamp of its first row, whose whole part the stored times count from.
    pub origin: Option<Stamp>,
    /// Its rows are stored as a time and this many values. With `None` they are a time, a channel and a value.
    pub width: Option<usize>,
    pub rows: usize,
    pub latest: f64,
}

impl Case {
    /// Whether a further run only repeats the label and the group of the case.
    #[inline]
    pub fn learns_nothing_from(&self, run: &Run<'_>) -> bool {
        let agrees = |known: &Option<String>, found: &str| known.as_ref().is_none_or(|known| same(known, found));
        self.rows > 0 && agrees(&self.about.label, &run.label) && agrees(&self.about.group, &run.group)
    }
}

/// Turns stored rows into one case at a time.
pub(crate) struct Builder {
    /// The stamps and values of each channel.
    channels: Vec<(Vec<f64>, Vec<f64>)>,
    /// So many of the first channels have the stamps of the very first, and none of their own.
    sharing: usize,
    /// Whether each channel has ever changed within a case, once one has observed it twice.
    varies: Vec<Option<bool>>,
}

impl Builder {
    pub fn new(channels: usize) -> Self {
        Self { channels: vec![Default::default(); channels], sharing: 0, varies: vec![None; channels] }
    }

    /// Warns of the channels that never changed within a case.
    pub fn note_constants(&self, names: &[String], collector: &mut Collector) {
        let constant: Vec<&String> = names
            .iter()
            .zip(&self.varies)
            .filter_map(|(name, varies)| (*varies == Some(false)).then_some(name))
            .collect();
        if !constant.is_empty() && constant.len() < names.len() {
            let remedy =
                "use `static` for a covariate, and `drop` or `group` for any that is an id or gives the label away";
            collector.note(format!("read as channels, though constant within each case: {}; {remedy}", list(constant)));
        }
    }

    /// Adds rows as [`Case::width`] describes them, each followed by `skip` other floats.
    pub fn extend(&mut self, floats: &[f64], width: Option<usize>, skip: usize) {
        let Some(width) = width else {
            for &[time, channel, value] in floats.as_chunks().0 {
                let (stamps, values) = &mut self.channels[channel as usize];
                stamps.push(time);
                values.push(value);
            }
            return;
        };
        let rows = floats.chunks_exact(1 + width + skip);
        self.sharing = width;
        for (channel, (stamps, values)) in self.channels[..width].iter_mut().enumerate() {
            if channel == 0 {
                stamps.extend(rows.clone().map(|row| row[0]));
            }
            values.extend(rows.clone().map(|row| row[1 + channel]));
        }
    }

    pub fn finish(&mut self, origin: Option<Stamp>, about: About, collector: &mut Collector) -> Result<(), Error> {
        for ((_, values), varies) in
            self.channels.iter().zip(&mut self.varies).filter(|(_, varies)| **varies != Some(true))
        {
            let mut observed = values.iter().filter(|value| !value.is_nan()).peekable();
            if let (Some(first), Some(_)) = (observed.next(), observed.peek()) {
                *varies = Some(observed.any(|value| value != first));
            }
        }
        // Channels that share one slice of stamps are quicker to build.
        let first = self.channels.first().map_or(&[][..], |(stamps, _)| stamps);
        let sharing = std::mem::take(&mut self.sharing);
        let channels = self.channels.iter().enumerate().map(|(channel, (stamps, values))| {
            (if channel < sharing || stamps == first { first } else { stamps }, &values[..])
        });
        match origin {
            Some(origin) => collector.stamped(&channels.collect::<Vec<_>>(), origin.whole, about)?,
            None => collector.even(&channels.map(|(_, values)| values).collect::<Vec<_>>(), about)?,
        }
        self.channels.iter_mut().for_each(|(stamps, values)| _ = (stamps.clear(), values.clear()));
        Ok(())
    }
}

/// The id of a case in a file: the file's name, and then its `own` id or else its `row`, if it has either.
pub(super) fn id_in_file<'a>(file: &'a str, own: &str, row: Option<usize>) -> Cow<'a, str> {
    match (file, row.map_or(own.into(), |row| row.to_string())) {
        ("", own) => own.into(),
        (file, own) if own.is_empty() => file.into(),
        (file, own) => format!("{file}/{own}").into(),
    }
}

/// Pads the rows of a recording with gaps for the channels that it lacks, and gives them any `code` for a label.
pub(super) fn widen(floats: Vec<f64>, width: usize, channels: usize, code: Option<f64>) -> Vec<f64> {
    if width == channels && code.is_none() {
        return floats;
    }
    let mut widened = Vec::with_capacity(floats.len() / (width + 2) * (channels + 2));
    for row in floats.chunks(width + 2) {
        widened.extend(&row[..=width]);
        widened.extend(std::iter::repeat_n(f64::NAN, channels - width));
        widened.push(code.unwrap_or(row[width + 1]));
    }
    widened
}
