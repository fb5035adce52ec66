//! Gives each recording its intervals.

use std::collections::BTreeMap;

use paths::Extent;

use super::whole::Recordings;
use crate::error::{list, quote};
use crate::table::IntervalTable;
use crate::{Dataset, Error};

impl Recordings {
    /// Labels the rows by intervals, in place of any labels that the data have.
    pub(crate) fn label_by(&mut self, mut table: IntervalTable) -> Result<(), Error> {
        table.convert(self.data.time_unit);
        let only = table.by_id.keys().next().filter(|_| table.by_id.len() == 1);
        let keys: Vec<Option<&str>> = match (&self.data.ids, only) {
            (ids, Some(only)) if self.len() == 1 && (ids.is_none() || only.is_empty()) => vec![Some(only)],
            (_, Some(only)) if only.is_empty() => {
                let problem = format!("the intervals do not say which of the {} recordings they are of", self.len());
                return Err(Error::new(problem, "add a column \"id\""));
            }
            (None, _) if self.len() == 1 => {
                let problem = format!("the intervals are of {}, and the recording has no id", table.list_ids());
                return Err(Error::new(
                    problem,
                    "give it a column of ids, put it in a folder, or keep only its intervals",
                ));
            }
            _ => (0..self.len()).map(|recording| key_of(&self.data.id(recording), &table)).collect(),
        };
        let without: Vec<_> =
            (0..self.len()).filter(|&at| keys[at].is_none()).map(|at| self.data.id(at).into_owned()).collect();
        let missing = format!("there are no intervals for {}", list(&without));
        if without.len() == self.len() || !without.is_empty() && !table.groups.is_empty() && self.data.groups.is_none()
        {
            let problem = format!("{missing}; the ids here are {}", table.list_ids());
            return Err(Error::new(problem, "spell the ids as in the data"));
        }
        if !without.is_empty() {
            self.data.notes.push(missing);
        }
        if !table.groups.is_empty() && self.data.groups.is_none() {
            self.data.groups = keys.iter().map(|key| table.groups.get((*key)?).cloned()).collect();
        }
        let rows = keys.iter().map(|key| key.map_or(&[][..], |key| &table.covariate_rows[key]));
        table.covariates.add_to(&mut self.data.covariates, rows);
        let intervals: Vec<_> = keys.iter().map(|key| key.map_or(Vec::new(), |key| table.by_id[key].clone())).collect();
        let mut apart = Vec::new();
        for (number, (recording, intervals)) in self.recorded.list.iter().zip(&intervals).enumerate() {
            let (Some(first), Some(last)) = (intervals.first(), intervals.last()) else { continue };
            let origin = recording.origin.unwrap_or_default();
            if last.end.offset(origin) <= recording.earliest || first.start.offset(origin) > recording.latest {
                let [start, end] = [recording.earliest, recording.latest].map(|time| self.origin(number).stamp(time));
                let [start, end, first, last] = [start, end, first.start, last.end].map(|stamp| self.spell(stamp));
                let id = quote(&self.data.id(number));
                apart.push(format!(
                    "recording {id} runs from {start} to {end}, and its intervals from {first} to {last}"
                ));
            }
        }
        if apart.len() + without.len() == self.len() {
            return Err(Error::new(apart.swap_remove(0), "give the intervals in the recording's own time"));
        }
        self.data.notes.extend(apart.into_iter().take(3));
        (self.intervals, self.recorded.labels) = (Some(intervals), table.labels);
        Ok(())
    }
}

/// A recording in a subfolder may go by the name of its file alone.
fn key_of<'a>(id: &str, table: &'a IntervalTable) -> Option<&'a str> {
    let name = id.rsplit('/').next().unwrap_or(id);
    [id, name].into_iter().find_map(|id| Some(table.by_id.get_key_value(id)?.0.as_str()))
}

/// The error for intervals without a window. It suggests about half the median interval of the shortest label.
pub(super) fn refuse_uncut(table: &IntervalTable, data: &Dataset<()>) -> Error {
    let mut lengths: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
    for interval in table.by_id.values().flatten() {
        lengths.entry(interval.code.to_bits()).or_default().push(interval.end.since(interval.start));
    }
    let medians = lengths.into_values().map(|mut lengths| {
        lengths.sort_by(f64::total_cmp);
        lengths[(lengths.len() - 1) / 2]
    });
    let half = medians.fold(f64::INFINITY, f64::min) / 2.0;
    let window = if data.starts.is_some() || data.time_unit.is_some() {
        let seconds = half * table.time_unit.or(data.time_unit).unwrap_or(1.0);
        Extent::Seconds(format!("{seconds:.1e}").parse().unwrap_or(seconds))
    } else {
        Extent::Rows((half as usize).max(2))
    };
    let remedy =
        format!("cut the recordings with `window={window}`, which is half as long as the shortest label lasts");
    Error::new("these labels are intervals, so they change along a recording", remedy)
}
