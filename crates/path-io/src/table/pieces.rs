//! Parses rows by a plan. This is the part of reading a table that threads share.

use std::borrow::Cow;
use std::ops::Range;

use paths::Value;

use super::{Cell, Plan, Rows, Table, Totals, in_pieces, pipeline};
use crate::error::Place;
use crate::{Error, Layout, Stamp, several};

/// Parsed rows: a stamp for each if the table has them, and a value for each of the plan's value columns.
#[derive(Default)]
pub(super) struct Piece<'a> {
    pub runs: Vec<Run<'a>>,
    pub stamps: Vec<Stamp>,
    pub values: Vec<f64>,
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
    pub covariates: Vec<Value>,
}

impl Plan {
    /// Hands over every piece of the table, in order.
    pub(super) fn each_piece(
        &self,
        table: Table<'_>,
        mut take: impl FnMut(Piece<'_>) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        pipeline(table.first, table.rest, |rows| {
            Totals::check_end(&**rows)?;
            in_pieces(rows.len(), |range| self.parse(&**rows, range)).into_iter().try_for_each(|piece| take(piece?))
        })
    }

    pub(super) fn parse<'a>(&self, rows: &'a dyn Rows, range: Range<usize>) -> Result<Piece<'a>, Error> {
        let keys = self.id.iter().chain(&self.channel).chain(&self.group).copied().chain(self.labels());
        let keys: Vec<usize> = keys.chain(self.covariates.columns()).collect();
        let naming_covariates =
            self.channel.filter(|_| self.layout == Layout::FullyLong && self.covariates.absent().next().is_some());
        let (mut piece, mut cells, mut before, mut count) = (Piece::default(), Vec::new(), Vec::new(), 0);
        piece.runs.reserve(range.len());
        piece.values.reserve(range.len() * self.values.len().min(64));
        for index in range {
            cells.clear();
            let Some(place) = rows.row(index, &mut cells)? else { continue };
            if let Some(covariate) = naming_covariates.and_then(|channel| self.covariates.named_by(cells[channel])) {
                piece.runs.push(self.covariate_run(&cells, place, count, covariate).map_err(|error| error.at(place))?);
                std::mem::swap(&mut cells, &mut before);
                continue;
            }
            self.parse_numbers(&cells, &mut piece).map_err(|error| error.at(place))?;
            count += 1;
            match piece.runs.last_mut() {
                Some(run)
                    if self.layout != Layout::Wide && keys.iter().all(|&key| cells[key].repeats(&before[key])) =>
                {
                    run.rows.end = count;
                }
                _ => piece.runs.push(self.run(&cells, place, count - 1).map_err(|error| error.at(place))?),
            }
            std::mem::swap(&mut cells, &mut before);
        }
        Ok(piece)
    }

    fn parse_numbers(&self, cells: &[Cell<'_>], piece: &mut Piece<'_>) -> Result<(), Error> {
        let mut stamp = Stamp::default();
        for &column in &self.time {
            let part = cells[column].stamp(&self.notation).map_err(|error| error.in_column(&self.names[column]))?;
            stamp = Stamp { whole: stamp.whole.saturating_add(part.whole), part: stamp.part + part.part };
        }
        if !self.time.is_empty() {
            piece.stamps.push(stamp);
        }
        for &column in &self.values {
            let value = cells[column].value(&self.notation).map_err(|error| error.in_column(&self.names[column]))?;
            piece.values.push(value);
        }
        Ok(())
    }

    fn covariate_run<'a>(&self, cells: &[Cell<'a>], place: Place, row: usize, at: usize) -> Result<Run<'a>, Error> {
        let mut run = Run { rows: row..row, ..self.run(cells, place, row)? };
        run.covariates[at] = cells[self.values[0]].covariate(&self.notation)?;
        Ok(run)
    }

    #[inline]
    fn run<'a>(&self, cells: &[Cell<'a>], place: Place, row: usize) -> Result<Run<'a>, Error> {
        if let Some(&column) = self.id.iter().chain(&self.channel).find(|&&column| cells[column].is_empty()) {
            return Err(Error::new("the cell is empty", "fill it in on every row").in_column(&self.names[column]));
        }
        let name = |column: Option<usize>| column.map_or(Cow::Borrowed(""), |column| cells[column].name());
        let id = match self.id[..] {
            [column] => cells[column].name(),
            _ => self.id.iter().map(|&column| cells[column].name()).collect::<Vec<_>>().join("/").into(),
        };
        let (channel, group) = (name(self.channel), name(self.group));
        let label = several::join(self.labels().map(|column| cells[column].name()));
        let covariates = self.covariates.read(cells, &self.notation)?;
        Ok(Run { place, rows: row..row + 1, id, channel, label, group, covariates })
    }
}
