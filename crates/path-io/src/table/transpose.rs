//! Turns a table's columns into rows.

use super::axis::Line;
use super::names::{self, Role};
use super::roles::Columns;
use super::{Cell, Table, pipeline};
use crate::{Error, ReadOptions, limits};

impl Table<'_> {
    /// The transposed table as delimited text, with the options that remain to be applied to it.
    ///
    /// The column that holds the axis, or names of channels, becomes the header. `time` and `drop` may name columns of
    /// the table as it was.
    pub(crate) fn transpose(self, options: &ReadOptions) -> Result<(Vec<u8>, ReadOptions), Error> {
        let mut columns = Columns::new(&self)?;
        let mut options = ReadOptions { transpose: false, skip: None, columns: Vec::new(), ..options.clone() };
        let is_here = |name: &String| columns.position(name).is_some();
        let dropped: Vec<String> = options.drop.extract_if(.., |name| is_here(name)).collect();
        columns.named("drop", &dropped)?;
        let named = options.time.first().and_then(|name| columns.position(name)).filter(|&at| !columns.is_text(at));
        if named.is_some() {
            options.time.clear();
        }
        let heading = named.or_else(|| find_heading(&mut columns));
        let rest = columns.unused().filter(|&at| Some(at) != heading);
        let is_kept = |&at: &usize| !self.names[at].is_empty() || columns.filled(at).next().is_some();
        let order: Vec<usize> = heading.into_iter().chain(rest.filter(is_kept)).collect();

        let has_names = !self.heading.is_numbered;
        let has_axis = heading.is_some_and(|at| !columns.is_text(at) || columns.cells(at).all(|cell| cell.is_date()));
        let delimiter = self.delimiter.filter(|&byte| byte != b' ').map_or(',', char::from);
        let is_label = |name| names::is(Role::Label, name) || names::is(Role::Target, name);
        let mut lines = vec![String::new(); order.len()];
        if has_names {
            for (line, &at) in lines.iter_mut().zip(&order) {
                let name =
                    if has_axis && Some(at) == heading && !is_label(&self.names[at]) { "id" } else { &self.names[at] };
                push_cell(line, Cell::Text(name), delimiter);
            }
        }
        let mut count = 0;
        pipeline(self.first, self.rest, |rows| {
            let mut cells = Vec::new();
            for index in 0..rows.len() {
                cells.clear();
                if rows.row(index, &mut cells)?.is_some() {
                    count += 1;
                    limits::check_columns(count)?;
                    lines.iter_mut().zip(&order).for_each(|(line, &at)| push_cell(line, cells[at], delimiter));
                }
            }
            Ok(())
        })?;
        if has_names && heading.is_none() {
            let points: String = (0..count).map(|point| format!("{point}{delimiter}")).collect();
            lines.insert(0, format!("id{delimiter}{points}"));
        }
        let mut text = Vec::new();
        for line in lines {
            text.extend(line.strip_suffix(delimiter).unwrap_or_default().bytes().chain([b'\n']));
        }
        // Without a header, numbers down the side would be taken for the first case.
        let format = if heading.is_some() { Some(crate::Format::Csv) } else { None };
        Ok((text, ReadOptions { delimiter: Some(delimiter), encoding: None, format, ..options }))
    }
}

/// The first column after any row index, if it holds names or an axis.
fn find_heading(columns: &mut Columns<'_>) -> Option<usize> {
    let is_heading = |columns: &Columns<'_>, at: usize| {
        let name = &columns.names[at];
        let is_named = names::is_axis(name) || names::is(Role::Time, name) || Role::Time.rank(name, 1).is_some();
        let line = |at| Line::of(columns.cells(at));
        let others: Vec<Line> = columns.unused().filter(|&other| other > at).take(50).map(line).collect();
        let own = line(at);
        let is_alone = own.len() >= Line::LONG && others.iter().all(|other| other.direction().is_none());
        let has_words = columns.filled(at).any(|cell| cell.number().is_none());
        is_named || has_words || own.is_axis_of(&others) || own.direction().is_some() && is_alone
    };
    let (first, second) = (columns.unused().next()?, columns.unused().nth(1));
    if columns.is_index(first, &[]) {
        columns.take(first);
        return second.filter(|&at| columns.counts_rows(first) && is_heading(columns, at)).or(Some(first));
    }
    is_heading(columns, first).then_some(first)
}

fn push_cell(line: &mut String, cell: Cell<'_>, delimiter: char) {
    let text = cell.name();
    if text.contains([delimiter, ';', '"', '\n', '\r']) || text.starts_with(['#', '%', '@']) {
        line.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        line.push_str(&text);
    }
    line.push(delimiter);
}
