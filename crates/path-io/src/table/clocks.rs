//! Finds second clocks and counters in a table.
//!
//! They say when a case was recorded. Where classes were recorded one after another, that gives the label away.

use std::collections::{BTreeMap, HashMap};

use super::axis::Line;
use super::names;
use super::roles::Columns;

/// How many rows are looked at.
const ROWS: usize = 4096;
/// Values alone say nothing in fewer steps, or fewer cases.
const ENOUGH: usize = 8;

/// The columns among `candidates` that are clocks or counters. `time` gives the time of a row.
pub(super) fn find(
    columns: &Columns<'_>,
    candidates: &[usize],
    id: &[usize],
    time: impl Fn(usize) -> Option<f64>,
) -> Vec<usize> {
    let suspects: Vec<usize> =
        candidates.iter().copied().filter(|&at| !names::is_measurement(&columns.names[at])).collect();
    if suspects.is_empty() || candidates.len() < 2 {
        return Vec::new();
    }
    let cases = cases_of(columns, id, 0..columns.rows().min(ROWS), &time);
    let is_clock = |&at: &usize| {
        let is_named = names::is_clock(&columns.names[at]);
        Series::new(columns, at, &cases).is_some_and(|series| series.is_clock(is_named))
            || numbers_cases(columns, at, id)
    };
    let mut clocks: Vec<usize> = suspects.into_iter().filter(is_clock).collect();
    if clocks.len() == candidates.len() {
        // Nothing else was measured, so these ramps are the data.
        clocks.retain(|&at| names::is_clock(&columns.names[at]));
    }
    clocks
}

/// The same among the channels of a fully long table, by their names.
pub(super) fn find_channels(
    columns: &Columns<'_>,
    [channel, value]: [usize; 2],
    id: &[usize],
    time: impl Fn(usize) -> Option<f64>,
) -> Vec<String> {
    let mut rows = BTreeMap::<_, Vec<usize>>::new();
    for (row, cell) in columns.cells(channel).enumerate().take(ROWS) {
        rows.entry(cell.name()).or_default().push(row);
    }
    let is_clock = |name: &str, rows: &[usize]| {
        let series = || Series::new(columns, value, &cases_of(columns, id, rows.iter().copied(), &time));
        !names::is_measurement(name) && series().is_some_and(|series| series.is_clock(names::is_clock(name)))
    };
    let clocks: Vec<String> =
        rows.iter().filter(|(name, rows)| is_clock(name, rows)).map(|(name, _)| name.to_string()).collect();
    if clocks.len() < rows.len() { clocks } else { Vec::new() }
}

/// Whether the column numbers the rows of a wide table.
pub(super) fn numbers_rows(columns: &Columns<'_>, column: usize) -> bool {
    let line = |rows| Line::of(columns.cells(column).take(rows));
    line(ENOUGH).is_even(0.0)
        && line(ENOUGH).len() == ENOUGH
        && line(ROWS).is_whole()
        && line(ROWS).direction().is_some()
}

/// The time and number of each of the `rows`, by case and in time order.
fn cases_of(
    columns: &Columns<'_>,
    id: &[usize],
    rows: impl Iterator<Item = usize>,
    time: impl Fn(usize) -> Option<f64>,
) -> Vec<Vec<(f64, usize)>> {
    let (mut numbers, mut cases) = (HashMap::new(), Vec::<Vec<_>>::new());
    let (mut case, mut before) = (0, None);
    for row in rows {
        let key = |row| id.iter().map(move |&at| columns.row(row)[at]);
        if !before.replace(row).is_some_and(|before| key(before).eq(key(row))) {
            case = *numbers.entry(Vec::from_iter(key(row).map(|cell| cell.name()))).or_insert(cases.len());
            cases.resize_with(numbers.len(), Vec::new);
        }
        cases[case].extend(time(row).map(|time| (time, row)));
    }
    cases.iter_mut().for_each(|rows| rows.sort_by(|a, b| a.0.total_cmp(&b.0)));
    cases
}

/// Whether the column gives each case one whole number, which is greater than that of the case before.
fn numbers_cases(columns: &Columns<'_>, column: usize, id: &[usize]) -> bool {
    let mut cases = 1;
    let rises_with_id = (1..columns.rows()).all(|row| {
        let (before, now) = (columns.row(row - 1), columns.row(row));
        if id.iter().all(|&at| before[at] == now[at]) {
            return before[column] == now[column];
        }
        cases += 1;
        before[column].number().zip(now[column].number()).is_some_and(|(a, b)| a < b && b.fract() == 0.0)
    });
    rises_with_id && cases >= ENOUGH
}

/// One column's values.
struct Series {
    /// The times and values of each case, in time order.
    cases: Vec<Vec<(f64, f64)>>,
    /// The changes from one value to the next within cases, and down the whole table.
    steps: Vec<f64>,
    table_steps: Vec<f64>,
}

impl Series {
    /// `None` for a column that goes down too often to count anything, as nearly every measurement does.
    fn new(columns: &Columns<'_>, column: usize, cases: &[Vec<(f64, usize)>]) -> Option<Self> {
        let point = |&(time, row): &(f64, usize)| Some((time, columns.row(row)[column].number()?));
        let start: Vec<_> = cases[0].iter().take(64).filter_map(point).collect();
        if start.windows(2).filter(|pair| pair[1].1 < pair[0].1).count() > ENOUGH {
            return None;
        }
        let mut rows: Vec<usize> = cases.iter().flatten().map(|(_, row)| *row).collect();
        rows.sort_unstable();
        let values: Vec<f64> = rows.into_iter().filter_map(|row| columns.row(row)[column].number()).collect();
        let cases: Vec<Vec<_>> = cases.iter().map(|rows| rows.iter().filter_map(point).collect()).collect();
        let steps = cases.iter().flat_map(|case| case.windows(2).map(|pair| pair[1].1 - pair[0].1)).collect();
        Some(Self { cases, steps, table_steps: values.windows(2).map(|pair| pair[1] - pair[0]).collect() })
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.cases.iter().flatten().map(|(_, value)| *value)
    }

    fn is_clock(&self, is_named: bool) -> bool {
        let steps = if self.steps.is_empty() { &self.table_steps } else { &self.steps };
        let is_shown = !self.steps.is_empty() || steps.len() >= ENOUGH;
        let goes_up = is_shown && steps.iter().any(|&step| step > 0.0) && share(steps, |step| step < 0.0) <= 0.05;
        let is_whole = self.values().all(|value| value.fract() == 0.0);
        goes_up && (is_named || self.values().all(is_unix_time))
            || is_whole && (self.counts(&self.steps) || self.counts(&self.table_steps))
            || goes_up && self.follows_time()
    }

    /// Whether it goes on from each case to the next.
    fn runs_through(&self) -> bool {
        self.table_steps.iter().all(|&step| step >= 0.0)
    }

    /// Whether whole numbers go up by one, but for lost rows and overflow, or run through the table at a steady pace.
    fn counts(&self, steps: &[f64]) -> bool {
        let usual = median(steps.to_vec());
        let is_by_one = share(steps, |step| step == 1.0) >= 0.75 && share(steps, |step| step <= 0.0) < 0.02;
        // A timer that is read in a loop has some jitter, which only many steps tell from a measurement.
        let jitter = if steps.len() < 4 * ENOUGH { 0.0 } else { 0.25 * usual };
        let is_steady = usual > 0.0 && share(steps, |step| (step - usual).abs() <= jitter) >= 0.9;
        steps.len() >= ENOUGH && (is_by_one || is_steady && self.runs_through())
    }

    /// Whether it is the time in another unit, or runs through the table in exact proportion to the time.
    fn follows_time(&self) -> bool {
        let ends = || self.cases.iter().filter_map(|case| case.first().zip(case.last()));
        let rise: f64 = ends().map(|(first, last)| last.1 - first.1).sum();
        let slope = rise / ends().map(|(first, last)| last.0 - first.0).sum::<f64>();
        let rises: Vec<f64> = self.steps.iter().copied().filter(|&step| step > 0.0).collect();
        // A coarse clock lags by up to a tick, and a fine one jitters by less.
        let allowed_steps = match is_ratio_of_units(slope) {
            true if rises.len() < self.steps.len() => 1.0,
            true => 0.5,
            false if self.runs_through() => 0.05,
            false => return false,
        };
        let (count, allowed) = (rises.len(), allowed_steps * median(rises));
        let keeps_pace = |case: &Vec<(f64, f64)>| {
            case.iter().all(|(time, value)| (value - case[0].1 - slope * (time - case[0].0)).abs() <= allowed)
        };
        count >= ENOUGH && self.cases.iter().all(keeps_pace)
    }
}

/// Whether it is a moment from 2000 to 2040, in seconds or in thousandths, millionths or billionths of one.
fn is_unix_time(value: f64) -> bool {
    [1.0, 1e3, 1e6, 1e9].iter().any(|per_second| (9.4e8..2.2e9).contains(&(value / per_second)))
}

/// Whether it turns one unit of time into another, to within 0.5%.
fn is_ratio_of_units(slope: f64) -> bool {
    let is_power_of_ten = |ratio: f64| (ratio / 10f64.powf(ratio.log10().round()) - 1.0).abs() < 0.005;
    [1.0, 60.0, 3600.0, 86_400.0].iter().any(|unit| is_power_of_ten(slope * unit) || is_power_of_ten(slope / unit))
}

fn share(steps: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    steps.iter().filter(|&&step| test(step)).count() as f64 / steps.len() as f64
}

fn median(mut numbers: Vec<f64>) -> f64 {
    let middle = numbers.len() / 2;
    if numbers.is_empty() { f64::NAN } else { *numbers.select_nth_unstable_by(middle, f64::total_cmp).1 }
}
