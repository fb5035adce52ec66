//! Cuts recordings into cases of a fixed number of rows.

use paths::{Cut, Windowing};

use super::Plan;
use super::cases::{Builder, Case, Names};
use crate::store::{About, Collector, Regroup};
use crate::targets::Kind;
use crate::{Error, ReadOptions};

/// Each stored row ends with its target, or with the number of its label. NaN is neither.
pub(super) struct Windows {
    rows: usize,
    stride: usize,
    /// `None` while no label has been seen, as with numeric targets.
    labels: Option<Names>,
    has_targets: bool,
    left_out: usize,
    /// There is only one recording.
    pub is_alone: bool,
}

impl Windows {
    pub fn new(options: &ReadOptions) -> Result<Option<Self>, Error> {
        let Some(rows) = options.window else { return Ok(None) };
        let stride = options.stride.unwrap_or(rows);
        if rows == 0 || stride == 0 {
            return Err(Error::new("a window or stride of 0 rows is empty", "give `window` and `stride` at least 1"));
        }
        Ok(Some(Self { rows, stride, labels: None, has_targets: false, left_out: 0, is_alone: false }))
    }

    /// What is stored for a row's label.
    pub fn code(&mut self, label: &str, plan: &Plan) -> Result<f64, Error> {
        self.has_targets |= !label.is_empty();
        match plan.label {
            Some(column) if plan.kind == Kind::Numbers => {
                plan.notation.number(label).map_err(|error| error.in_column(&plan.names[column]))
            }
            _ if label.is_empty() => Ok(f64::NAN),
            _ => Ok(self.labels.get_or_insert_default().number(label) as f64),
        }
    }

    /// Cuts one recording. Only one whose rows came out of time order is held whole.
    pub fn cut(
        &mut self,
        case: &Case,
        number: usize,
        stored: &mut Regroup,
        builder: &mut Builder,
        collector: &mut Collector,
    ) -> Result<(), Error> {
        let size = case.width.unwrap_or(0) + 2;
        // `held` starts at row `first` of the recording, and the next window at row `next`.
        let (mut held, mut first, mut next) = (Vec::new(), 0, 0usize);
        let (mut stretches, mut latest) = (0, None);
        let mut take = |floats: Vec<f64>| {
            held = if held.is_empty() { floats } else { [&held[..], &floats].concat() };
            while next.saturating_add(self.rows) <= first + held.len() / size {
                let window = &held[(next - first) * size..][..self.rows * size];
                let about = self.about(case, window, size, next);
                let label = about.as_ref().map(|about| about.label.clone().filter(|_| self.labels.is_some()));
                stretches += usize::from(label.is_some() && label != latest);
                latest = label;
                if let Some(about) = about {
                    let cut = Cut { recording: number, first_row: next, rows: self.rows, stretch: stretches - 1 };
                    collector.data.cuts.get_or_insert_default().push(cut);
                    builder.extend(window, case.width, 1);
                    builder.finish(case.origin, about, collector)?;
                }
                next = next.saturating_add(self.stride);
            }
            let done = (next - first).min(held.len() / size);
            held.drain(..done * size);
            first += done;
            Ok(())
        };
        if case.is_sorted {
            return stored.drain(number, take);
        }
        let mut whole = Vec::new();
        stored.drain(number, |floats| {
            whole.extend(floats);
            Ok(())
        })?;
        let mut rows: Vec<&[f64]> = whole.chunks(size).collect();
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        take(rows.concat())
    }

    /// Names, labels and groups the window that starts at row `start`, or leaves it out for want of one label.
    fn about(&mut self, case: &Case, window: &[f64], size: usize, start: usize) -> Option<About> {
        let code = window[window.len() - 1];
        let is_mixed = self.labels.is_some() && window.chunks(size).any(|row| row[size - 1] != code);
        if is_mixed || self.has_targets && code.is_nan() {
            self.left_out += 1;
            return None;
        }
        let label = match &self.labels {
            Some(labels) => Some(labels.list[code as usize].clone()),
            None if self.has_targets => Some(code.to_string()),
            None => case.about.label.clone(),
        };
        let group = case.about.group.clone().or(case.about.id.clone().filter(|_| !self.is_alone));
        let id = case.about.id.as_ref().map_or(start.to_string(), |id| format!("{id}/{start}"));
        Some(About { place: case.about.place, id: Some(id), label, group })
    }

    pub fn report(self, collector: &mut Collector) -> Result<(), Error> {
        if collector.len() == 0 {
            let problem = format!("no recording has a window of {} rows with one label", self.rows);
            return Err(Error::new(problem, "pass a shorter `window`"));
        }
        collector.targets.notation = Default::default();
        collector.data.layout += &format!("; windows of {} rows, every {}", self.rows, self.stride);
        collector.data.windowing = Some(Windowing { window: self.rows.into(), stride: self.stride.into() });
        if self.left_out > 0 {
            collector.note(format!("left out {} of the windows, whose rows do not share one label", self.left_out));
        }
        Ok(())
    }
}
