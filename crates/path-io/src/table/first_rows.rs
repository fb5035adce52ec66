//! What the lines at the top of a table are: names, units, or rows of data.

use std::cmp::Ordering;

use super::axis::Line;
use super::header::width;
use super::names::{self, Role};
use super::{Cell, Header, is_mostly_numbers};
use crate::error::list;
use crate::text::Batch;
use crate::{Format, Layout, ReadOptions};

/// How many rows a line is compared with.
const ROWS: usize = 50;

impl Header {
    /// Whether the line that was found is a row of data, so that the file has no header.
    pub fn is_row(&self, batch: &Batch, is_called_csv: bool, options: &ReadOptions) -> bool {
        if self.roles > 0 || self.names[0].is_empty() {
            return false;
        }
        let mut below = self.rows(batch, self.index, 1 + ROWS);
        let mut row = below.remove(0);
        below.retain(|other| *other != row && width(other) > 0);
        row.truncate(width(&row));
        let under = |at: usize| below.iter().filter_map(move |other| other.get(at));
        let words: Vec<usize> = (0..row.len()).filter(|&at| row[at].number().is_none() && !row[at].is_gap()).collect();
        let comes_again = |&at: &usize| {
            under(at).any(|cell| *cell == row[at]) || row[at].is_date() && under(at).next().is_some_and(Cell::is_date)
        };
        if words.iter().any(comes_again) && row.iter().any(|cell| cell.number().is_some()) {
            return true;
        }
        if !words.is_empty() && (!is_mostly_numbers(&row) || 2 * words.len() >= row.len()) {
            return false;
        }
        let heads_numbers = |&at: &usize| below.len() > 1 && under(at).all(|cell| cell.number().is_some());
        if words.iter().filter(|&&at| at == 0 || at + 1 == row.len()).any(heads_numbers) {
            return false;
        }
        let line = Line::of(row.iter().copied());
        let others: Vec<Line> = below.iter().map(|other| Line::of(other.iter().copied())).collect();
        let is_grid = match line.direction() {
            direction if options.format == Some(Format::Csv) => direction.is_some(),
            _ if options.is_recording() && options.layout != Some(Layout::Wide) => {
                // pandas numbers the columns that have no names.
                let next_rises = others.first().is_none_or(|next| next.direction() == Some(Ordering::Less));
                line.counts() && !next_rises || line.len() >= Line::LONG && line.is_axis_of(&others)
            }
            _ => is_grid(&line, &others, is_called_csv || !words.is_empty(), comes_again(&0)),
        };
        !is_grid
    }

    /// Passes over a row or two of words, such as units, between the names and the numbers.
    pub fn pass_units(&mut self, batch: &Batch) {
        for _ in 0..2 {
            let rows = self.rows(batch, self.first_row, 4);
            let [row, below @ ..] = &rows[..] else { return };
            let Some(data) = below.iter().find(|row| row.iter().any(|cell| cell.number().is_some())) else { return };
            let over_numbers = || row.iter().zip(data).filter(|(_, cell)| !cell.is_word() && !cell.is_gap());
            let is_unit = |cell: &Cell<'_>| cell.is_word() && (!cell.resembles_number() || cell.name().contains('/'));
            let are_units = over_numbers().all(|(cell, _)| is_unit(cell) || cell.is_gap())
                && over_numbers().any(|(cell, _)| is_unit(cell));
            // A row that shares an id or a label with the data is one of them, and has a bad cell.
            if !are_units || row.iter().zip(data).any(|(cell, other)| cell == other && !cell.is_gap()) {
                return;
            }
            if self.heading.units.is_empty() {
                self.heading.units = row.iter().map(|cell| cell.name().into_owned()).collect();
                let units = list(self.heading.units.iter().filter(|unit| !unit.is_empty()));
                self.heading.notes.push(format!("the row {units} was taken for units"));
            }
            self.first_row += 1;
        }
    }

    /// Lets rows end before the last names, if most do and none has a number there, as under "Comment".
    pub fn allow_unfilled(&mut self, batch: &Batch) {
        let is_short = |row: &&Vec<Cell<'_>>| row.len() < self.least;
        // Among blanks, too many names more likely have blanks within them.
        if self.delimiter == b' ' || !self.rows(batch, self.first_row, 2).iter().any(|row| is_short(&row)) {
            return;
        }
        let rows = self.rows(batch, self.first_row, ROWS);
        let short: Vec<usize> = rows.iter().filter(is_short).map(|row| width(row)).collect();
        let filled = short.iter().copied().max().unwrap_or(0);
        let has_role =
            |name: &String| [Role::Id, Role::Time, Role::Label, Role::Target].iter().any(|&role| names::is(role, name));
        let has_number = |row: &Vec<Cell<'_>>| row.iter().skip(filled).any(|cell| cell.number().is_some());
        let is_usual = short.len() > 1 && 2 * short.len() > rows.len();
        if is_usual && filled > 1 && !rows.iter().any(has_number) && !self.names[filled..].iter().any(has_role) {
            (self.least, self.heading.unfilled) = (filled, self.names.len() - filled);
        }
    }
}

/// Whether a first line of numbers is the grid of the others. A few numbers need some other sign that they are.
fn is_grid(line: &Line, others: &[Line], has_sign: bool, start_comes_again: bool) -> bool {
    let is_apart = line.len() > 2 && line.lies_apart_from(others);
    let Some(direction) = line.direction() else { return has_sign && is_apart && line.len() > 3 && others.len() > 2 };
    let is_axis = line.is_axis_of(others);
    if is_axis && line.len() >= Line::LONG || (has_sign || line.len() > 3) && is_apart && others.len() > 2 {
        return true;
    }
    let is_unlike_next = others.first().is_none_or(|next| next.direction() != Some(direction));
    let is_telling = match direction {
        Ordering::Less => line.len() > 2 || line.0 == [0.0, 1.0],
        _ => line.len() >= Line::LONG || is_apart,
    };
    has_sign && is_telling && is_unlike_next && (is_axis || line.counts() || !start_comes_again)
}
