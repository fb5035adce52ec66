//! Lines of a file, by their numbers.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;
use crate::error::quote;

/// Line numbers from 1, written as in `1-13,15`. `90-` reaches to the end of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct LineRanges(Vec<RangeInclusive<u64>>);

impl LineRanges {
    /// Whether the line is among them.
    pub fn contains(&self, line: u64) -> bool {
        let after = self.0.partition_point(|range| *range.start() <= line);
        after > 0 && self.0[after - 1].contains(&line)
    }

    /// The line at which the last range starts.
    pub(crate) fn last_start(&self) -> u64 {
        self.0.last().map_or(0, |range| *range.start())
    }
}

impl FromStr for LineRanges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let first: u64 = first.trim().parse().ok()?;
            let last = if last.trim().is_empty() { u64::MAX } else { last.trim().parse().ok()? };
            (1..=last).contains(&first).then_some(first..=last)
        };
        let Some(mut ranges) = text.split(',').map(range).collect::<Option<Vec<_>>>() else {
            let problem = format!("{} is not a list of lines", quote(text));
            return Err(Error::in_options(problem, "number them from 1, as in 1-13,15"));
        };
        ranges.sort_by_key(|range| *range.start());
        let mut joined: Vec<RangeInclusive<u64>> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if range.start() <= last.end() => *last = *last.start()..=*last.end().max(range.end()),
                _ => joined.push(range),
            }
        }
        Ok(Self(joined))
    }
}
