//! The times of evenly spaced cases in a `.ts` file. They stand in remarks at its top, which other readers pass over.

use std::fmt;

use super::by_line::Case;
use crate::text::{Batch, Notation};
use crate::{Error, Stamp};

const STEP: &str = "# pathlearn time step: ";
const STARTS: &str = "# pathlearn start times: ";
const UNIT: &str = "# pathlearn seconds in a unit of time: ";

pub(crate) struct Spacing {
    step: f64,
    /// The first stamp of each case. The last holds for any cases after it.
    starts: Vec<Stamp>,
    pub unit: Option<f64>,
}

impl Spacing {
    pub fn new(step: f64, starts: impl Iterator<Item = Stamp>, unit: Option<f64>) -> Self {
        let mut starts: Vec<Stamp> = starts.collect();
        while matches!(starts[..], [.., before, last] if before == last) {
            starts.pop();
        }
        Self { step, starts, unit }
    }

    /// Whether the times are 0, 1, 2, …, which goes without saying.
    pub fn only_counts(&self) -> bool {
        self.step == 1.0 && self.starts == [Stamp::default()] && self.unit.is_none()
    }

    pub(super) fn read(first: &Batch) -> Result<Option<Self>, Error> {
        let remark = |start: &str| {
            first.iter().take(8).find_map(|(_, line)| Some(str::from_utf8(line).ok()?.strip_prefix(start)?.trim()))
        };
        let damaged =
            || Error::new("a remark about the times is damaged", "remove the lines that start with \"# pathlearn\"");
        let positive = |text: &str| {
            text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or_else(damaged)
        };
        let Some(step) = remark(STEP) else { return Ok(None) };
        let stamp = |text: &str| Stamp::parse(text, &Notation::default()).map_err(|_| damaged());
        let starts = remark(STARTS).unwrap_or("0").split(' ').map(stamp).collect::<Result<_, _>>()?;
        Ok(Some(Self { step: positive(step)?, starts, unit: remark(UNIT).map(positive).transpose()? }))
    }

    /// Gives stamps to the case at this position in the file, unless it has its own.
    pub(super) fn stamp(&self, position: usize, case: &mut Case) {
        if case.origin.is_some() {
            return;
        }
        let start = self.starts[position.min(self.starts.len() - 1)];
        let longest = case.channels.iter().map(|channel| channel.len()).max().unwrap_or(0).saturating_sub(1);
        // 3 / 10 is the 0.3 that a file would give, and 3 × 0.1 is not.
        let rate = self.step.recip().round();
        let time = |steps: f64| if rate.recip() == self.step { steps / rate } else { steps * self.step };
        for channel in &case.channels {
            let intervals = channel.len().saturating_sub(1).max(1) as f64;
            case.stamps.extend((0..channel.len()).map(|at| start.part + time((at * longest) as f64 / intervals)));
        }
        case.origin = Some(start);
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starts: Vec<String> = self.starts.iter().map(Stamp::to_string).collect();
        writeln!(out, "{STEP}{}", self.step)?;
        self.unit.iter().try_for_each(|unit| writeln!(out, "{UNIT}{unit}"))?;
        writeln!(out, "{STARTS}{}", starts.join(" "))
    }
}
