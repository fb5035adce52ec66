//! Parses rows by a plan. This is the part of reading a table that threads share.

use std::borrow::Cow;
use std::ops::Range;

use paths::Value;

use super::turns::in_turns;
use super::{Cell, Plan, Reading, Rows, Scan, Table, Totals};
use crate::error::Place;
use crate::{Error, Layout, Stamp, several};

/// A batch is parsed in so many pieces.
const PIECES: usize = 16;

/// Parsed rows: a stamp for each if the table has them, and a value for each of the plan's value columns.
#[derive(Default)]
pub(super) struct Piece<'a> {
    pub runs: Vec<Run<'a>>,
    pub stamps: Vec<Stamp>,
    pub values: Vec<f64>,
    /// The covariates of each run, if the plan has any. They are kept apart so that a run is quick to move and to drop.
    covariates: Vec<Vec<Value>>,
}

impl Piece<'_> {
    pub fn covariates(&self, run: usize) -> &[Value] {
        self.covariates.get(run).map_or(&[], Vec::as_slice)
    }
}

/// Consecutive rows with the same id, channel, label, group and covariates. A wide table's rows are runs of one.
/// A row that names a covariate as its channel is a run of none.
pub(super) struct Run<'a> {
    pub place: Place,
    pub rows: Range<usize>,
    pub id: Cow<'a, str>,
    pub channel: Cow<'a, str>,
    pub label: Cow<'a, str>,
    pub group: Cow<'a, str>,
}

impl Plan {
    /// Hands over every piece of the table, in order.
    pub(super) fn each_piece(
        &self,
        table: Table<'_>,
        take: impl FnMut(Piece<'_>) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        in_turns([Ok(table.first)].into_iter().chain(table.rest), take, |rows, turn| {
            Totals::check_end(&**rows)?;
            let (size, mut parsed) = (rows.len().div_ceil(PIECES).max(1), Vec::new());
            for start in (0..rows.len()).step_by(size) {
                parsed.push(self.parse(&**rows, start..rows.len().min(start + size)));
                // A piece is best taken at once, while it is still in the cache.
                let is_last = start + size >= rows.len();
                if let Some(take) = if is_last { turn.get() } else { turn.try_get() } {
                    parsed.drain(..).try_for_each(|piece| take(piece?))?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn parse<'a>(&self, rows: &'a dyn Rows, range: Range<usize>) -> Result<Piece<'a>, Error> {
        let keys = self.id.iter().chain(&self.channel).chain(&self.group).copied().chain(self.labels());
        let keys: Vec<usize> = keys.chain(self.covariates.columns()).collect();
        let naming_covariates =
            self.channel.filter(|_| self.layout == Layout::FullyLong && self.covariates.absent().next().is_some());
        let readings = self.readings(&keys).filter(|_| naming_covariates.is_none());
        let (mut piece, mut cells, mut before, mut count) = (Piece::default(), Vec::new(), Vec::new(), 0);
        let (notation, width) = (&self.notation, self.values.len());
        piece.runs.reserve(range.len());
        piece.stamps.reserve(if self.time.is_empty() { 0 } else { range.len() });
        for index in range.clone() {
            if piece.values.len() < (count + 1) * width {
                // Room is made for many rows at once, but not for all, since rows may be wide and hold no data.
                piece.values.resize((count + (range.end - index).min(count + 1)) * width, 0.0);
            }
            let values = &mut piece.values[count * width..][..width];
            cells.resize(self.names.len(), Cell::EMPTY);
            let scan = |readings| rows.scan(index, Scan { readings, notation, cells: &mut cells, values });
            let scanned = readings.as_deref().and_then(scan);
            let place = match scanned {
                Some(place) => place,
                None => {
                    cells.clear();
                    let Some(place) = rows.row(index, &mut cells)? else { continue };
                    place
                }
            };
            if let Some(covariate) = naming_covariates.and_then(|channel| self.covariates.named_by(cells[channel])) {
                self.add_covariate_run(&mut piece, &cells, place, count, covariate).map_err(|error| error.at(place))?;
                std::mem::swap(&mut cells, &mut before);
                continue;
            }
            if !self.time.is_empty() {
                piece.stamps.push(self.stamp(&cells).map_err(|error| error.at(place))?);
            }
            if scanned.is_none() {
                self.parse_values(&cells, values).map_err(|error| error.at(place))?;
            }
            count += 1;
            match piece.runs.last_mut() {
                Some(run)
                    if self.layout != Layout::Wide && keys.iter().all(|&key| cells[key].repeats(&before[key])) =>
                {
                    run.rows.end = count;
                }
                _ => self.add_run(&mut piece, &cells, place, count - 1..count).map_err(|error| error.at(place))?,
            }
            std::mem::swap(&mut cells, &mut before);
        }
        piece.values.truncate(count * width);
        Ok(piece)
    }

    /// How each column is scanned. Rows cannot be if a value's cell is also one of the `keys` or a time.
    fn readings(&self, keys: &[usize]) -> Option<Vec<Reading>> {
        let mut readings = vec![Reading::Text; self.names.len()];
        if !(self.notation.only_dates || self.notation.compact_dates || self.notation.serial_days) {
            let times = self.time.iter().filter(|column| !keys.contains(column));
            times.for_each(|&column| readings[column] = Reading::Stamp);
        }
        (0..).zip(&self.values).for_each(|(at, &column)| readings[column] = Reading::Value(at));
        let is_value = |&column: &usize| matches!(readings[column], Reading::Value(_));
        (!keys.iter().chain(&self.time).any(is_value)).then_some(readings)
    }

    #[inline(always)]
    fn stamp(&self, cells: &[Cell<'_>]) -> Result<Stamp, Error> {
        let part =
            |column: usize| cells[column].stamp(&self.notation).map_err(|error| error.in_column(&self.names[column]));
        let mut stamp = part(self.time[0])?;
        for &column in &self.time[1..] {
            let part = part(column)?;
            stamp = Stamp { whole: stamp.whole.saturating_add(part.whole), part: stamp.part + part.part };
        }
        Ok(stamp)
    }

    fn parse_values(&self, cells: &[Cell<'_>], values: &mut [f64]) -> Result<(), Error> {
        for (value, &column) in values.iter_mut().zip(&self.values) {
            *value = cells[column].value(&self.notation).map_err(|error| error.in_column(&self.names[column]))?;
        }
        Ok(())
    }

    fn add_covariate_run<'a>(
        &self,
        piece: &mut Piece<'a>,
        cells: &[Cell<'a>],
        place: Place,
        row: usize,
        at: usize,
    ) -> Result<(), Error> {
        self.add_run(piece, cells, place, row..row)?;
        piece.covariates[piece.runs.len() - 1][at] = cells[self.values[0]].covariate(&self.notation)?;
        Ok(())
    }

    #[inline(always)]
    fn add_run<'a>(
        &self,
        piece: &mut Piece<'a>,
        cells: &[Cell<'a>],
        place: Place,
        rows: Range<usize>,
    ) -> Result<(), Error> {
        if let Some(&column) = self.id.iter().chain(&self.channel).find(|&&column| cells[column].is_empty()) {
            return Err(Error::new("the cell is empty", "fill it in on every row").in_column(&self.names[column]));
        }
        let plain = |column: Option<&usize>| column.map_or(Some(""), |&column| cells[column].plain_name());
        // Interleaved rows are each a run. The usual one is written straight to its place, which is quicker than to move it.
        if self.id.len() <= 1
            && self.more_labels.is_empty()
            && let (Some(id), Some(channel)) = (plain(self.id.first()), plain(self.channel.as_ref()))
            && let (Some(label), Some(group)) = (plain(self.label.as_ref()), plain(self.group.as_ref()))
        {
            piece.runs.extend(std::iter::once_with(|| Run {
                place,
                rows,
                id: id.into(),
                channel: channel.into(),
                label: label.into(),
                group: group.into(),
            }));
        } else {
            piece.runs.push(self.unusual_run(cells, place, rows));
        }
        if !self.covariates.is_empty() {
            piece.covariates.push(self.covariates.read(cells, &self.notation)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn unusual_run<'a>(&self, cells: &[Cell<'a>], place: Place, rows: Range<usize>) -> Run<'a> {
        let name = |column: Option<usize>| column.map_or(Cow::Borrowed(""), |column| cells[column].name());
        let id = self.id.iter().map(|&column| cells[column].name()).collect::<Vec<_>>().join("/").into();
        let label = match self.more_labels.is_empty() {
            true => name(self.label),
            false => several::join(self.labels().map(|column| cells[column].name())),
        };
        Run { place, rows, id, channel: name(self.channel), label, group: name(self.group) }
    }
}
