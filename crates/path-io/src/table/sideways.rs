//! Refuses a wide table in which an axis would be read as a case, or cases as time points.

use super::axis::{Line, leading_axes};
use super::roles::Columns;
use super::{Plan, names};
use crate::error::quote;
use crate::text::unit_in_name;
use crate::{Error, ReadOptions};

/// How many points of a row are looked at.
const POINTS: usize = 1000;

impl Plan {
    pub(super) fn check_cases_are_rows(&self, columns: &Columns<'_>, options: &ReadOptions) -> Result<(), Error> {
        if self.channel.is_some() {
            return Ok(());
        }
        let has_ids = self.id.iter().any(|&at| !self.names[at].is_empty());
        if options.layout.is_none() && self.label.is_none() && !has_ids {
            let mut others = self.id.iter().copied().chain(columns.unused());
            let side = others.find(|&at| !self.names[at].is_empty() || !columns.counts_rows(at));
            if let Some(side) = side.filter(|&side| self.is_axis(columns, side)) {
                let problem = format!(
                    "the column {} runs like an axis, so each column could be a case",
                    quote(&self.names[side])
                );
                return Err(Error::new(problem, "pass `transpose` if it is, or `layout=wide` if each row is a case"));
            }
        }
        self.check_second_axis(columns)
    }

    /// Whether a column beside the points is the axis of cases that stand in columns.
    fn is_axis(&self, columns: &Columns<'_>, side: usize) -> bool {
        let (name, axis) = (&self.names[side], Line::of(columns.cells(side)));
        if axis.len() < 3 || axis.direction().is_none() {
            return false;
        }
        // Names that count, such as "S1" and "S2", could be those of cases. A true grid is not.
        let (prefix, stamps) = &self.points.channels[0];
        let could_name_cases = stamps.is_none() && axis.len() >= Line::LONG;
        // Cases may come one a day, or have serial numbers.
        let is_calendar = unit_in_name(name).is_some_and(|unit| unit >= 3600.0);
        let is_serial = axis.is_whole() && axis.roughness() == 1.0;
        let is_time = names::is_clock(name) || name == "t";
        let is_smoother_down = || {
            let down = self.points.columns.iter().take(8).map(|&at| Line::of(columns.cells(at)).roughness());
            let along = self.along(columns, 0).roughness().min(self.along(columns, columns.rows() / 2).roughness());
            down.fold(0.0, f64::max) < along / 2.0
        };
        let is_spaced = axis.is_even(0.1) && (!is_serial || names::is_specimen(prefix));
        names::is_axis(name) || could_name_cases && !is_calendar && (is_time || is_spaced || is_smoother_down())
    }

    /// Refuses first rows that give the axis again, perhaps in another unit.
    fn check_second_axis(&self, columns: &Columns<'_>) -> Result<(), Error> {
        let has_label = |at: usize| {
            let first = columns.row(0)[at];
            first.number().is_some() || !first.is_gap() && columns.cells(at).skip(1).any(|cell| cell == first)
        };
        if self.label.is_some_and(has_label) || self.along(columns, 0).direction().is_none() {
            return Ok(());
        }
        let grid = Line(self.points.channels[0].1.iter().flatten().take(POINTS).map(|stamp| stamp.value()).collect());
        let rows: Vec<Line> = (0..columns.rows().min(50)).map(|row| self.along(columns, row)).collect();
        match leading_axes(&rows, &grid) {
            0 => Ok(()),
            count => Err(Line::refuse_as_case(columns.places[0], columns.places[count - 1])),
        }
    }

    /// The values at the first points of a row.
    fn along(&self, columns: &Columns<'_>, row: usize) -> Line {
        Line::of(self.points.columns.iter().take(POINTS).map(|&at| columns.row(row)[at]))
    }
}
