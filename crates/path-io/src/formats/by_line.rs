//! What the formats with a line a case share: comments, tags, and parsing on all threads.

use std::ops::Range;

use crate::error::{Place, quote};
use crate::store::{About, Collector};
use crate::table::{Totals, in_pieces, pipeline};
use crate::text::{Batch, Lines, unpadded};
use crate::{Error, ReadOptions, Stamp, limits};

/// The lower-case name and the rest of a line such as `@classLabel true`.
pub(super) fn tag_of(line: &[u8]) -> Option<(String, String)> {
    let text = String::from_utf8_lossy(line.trim_ascii().strip_prefix(b"@")?);
    let (name, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    Some((name.to_lowercase(), rest.trim().into()))
}

pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..] | [b'`', b'`', b'`', ..])
}

/// Hands over each tag above `@data`, and leaves `batch` at the line after it.
pub(super) fn read_tags(
    batch: &mut Batch,
    lines: &mut Lines,
    mut take: impl FnMut(&str, &str) -> Result<(), Error>,
) -> Result<(), Error> {
    let remedy = "put the cases under a line that says @data";
    while batch.len() > 0 {
        for index in (0..batch.len()).filter(|&index| !is_comment(batch.get(index).1)) {
            let (place, line) = batch.get(index);
            let Some((name, rest)) = tag_of(line) else {
                let text = quote(&String::from_utf8_lossy(line));
                return Err(Error::new(format!("{text} is in the header, and is no tag or comment"), remedy).at(place));
            };
            if name == "data" {
                batch.skip(index + 1);
                return Ok(());
            }
            take(&name, &rest).map_err(|error| error.at(place))?;
        }
        *batch = lines.batch()?;
    }
    Err(Error::new("the file is empty, or ends within its header", remedy))
}

/// Refuses a `label` or `target` that is not one of the `names` for the last field. With no names, there is no label.
pub(super) fn check_label_name(names: &[&str], options: &ReadOptions) -> Result<(), Error> {
    let Some(given) = options.label.as_ref().or(options.target.as_ref()) else { return Ok(()) };
    if options.labels.is_some() || names.iter().any(|name| name.eq_ignore_ascii_case(given)) {
        return Ok(());
    }
    let option = if options.label.is_some() { "label" } else { "target" };
    let remedy = if names.is_empty() {
        "leave it out".into()
    } else {
        format!("only the last can be that: pass `{option}=last`")
    };
    Err(Error::new(format!("there is no field {} for `{option}`", quote(given)), remedy))
}

/// One line of a format that has a line a case.
#[derive(Default)]
pub(super) struct Case {
    pub values: Vec<f64>,
    /// The stamps of the values, counted from the whole part of `origin`, if there is one.
    pub stamps: Vec<f64>,
    pub origin: Option<Stamp>,
    /// The stamps were written as dates, so they count seconds.
    pub has_dates: bool,
    /// Where each channel's values are.
    pub channels: Vec<Range<usize>>,
    pub label: Option<String>,
    /// The line is a row of a table, which could end with a row of totals.
    pub is_table_row: bool,
}

impl Case {
    /// Makes a channel of the values since the last one.
    pub fn end_channel(&mut self) -> Result<(), Error> {
        self.channels.push(self.channels.last().map_or(0, |last| last.end)..self.values.len());
        limits::check_channels(self.channels.len())
    }

    pub fn remove_padding(&mut self) {
        let len = unpadded(self.channels.iter().map(|range| &self.values[range.clone()]));
        self.channels.iter_mut().for_each(|range| range.end = range.end.min(range.start + len));
    }

    fn collect(self, place: Place, collector: &mut Collector) -> Result<(), Error> {
        let (about, ranges) = (About::labelled(place, self.label), self.channels.iter().cloned());
        if let Some(origin) = self.origin.filter(|_| self.has_dates) {
            (collector.data.time_unit, collector.data.spelling) = (Some(1.0), crate::Spelling::iso(origin.value()));
        }
        match self.origin {
            Some(origin) => {
                let channels: Vec<_> = ranges.map(|range| (&self.stamps[range.clone()], &self.values[range])).collect();
                collector.stamped(&channels, origin.whole, about)
            }
            None => collector.even(&ranges.map(|range| &self.values[range]).collect::<Vec<_>>(), about),
        }
    }
}

/// Parses lines on all threads, and collects their cases in order. `parse` gives `None` for a line that holds none.
pub(super) fn read_cases(
    first: Batch,
    lines: Lines,
    collector: &mut Collector,
    parse: impl Fn(&[u8]) -> Result<Option<Case>, Error> + Sync,
) -> Result<(), Error> {
    read_and_complete_cases(first, lines, collector, parse, |_| {})
}

/// As [`read_cases`], with each case passing through `complete` in the order of the file.
pub(super) fn read_and_complete_cases(
    first: Batch,
    lines: Lines,
    collector: &mut Collector,
    parse: impl Fn(&[u8]) -> Result<Option<Case>, Error> + Sync,
    mut complete: impl FnMut(&mut Case) + Send,
) -> Result<(), Error> {
    let mut totals = Totals::default();
    pipeline(first, lines.batches(), |batch| {
        let parse_line = |(place, line)| if is_comment(line) { (place, Ok(None)) } else { (place, parse(line)) };
        let pieces =
            in_pieces(batch.len(), |range| range.map(|index| parse_line(batch.get(index))).collect::<Vec<_>>());
        for (place, case) in pieces.into_iter().flatten() {
            if let Some(mut case) = case.map_err(|error| error.at(place))? {
                complete(&mut case);
                if case.is_table_row {
                    totals.add(case.label.as_deref().unwrap_or_default(), &case.values, place);
                }
                case.collect(place, collector)?;
            }
        }
        Ok(())
    })?;
    totals.finish()
}
