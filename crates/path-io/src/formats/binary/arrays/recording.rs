//! Arrays as the columns of a table: vectors of one length, or the channels of a single recording.

use super::array::{Array, Items};
use super::named::Arrays;
use crate::error::{list, setting};
use crate::table::{Role, Table, is_named_as};
use crate::{Column, Error, ReadOptions};

impl Arrays {
    /// Whether the arrays are columns, and not an array of cases.
    pub fn is_table(&self, options: &ReadOptions) -> bool {
        let is_wanted = |array: &&Array| !is_among(&options.drop, &array.name);
        let mut wanted = self.free.iter().filter(is_wanted);
        if options.one_case {
            true
        } else if options.channels_last || options.channels_first {
            wanted.all(|array| array.shape.len() < 3 && !matches!(array.items, Items::Cases(_)))
        } else {
            !self.is_bare() && wanted.all(Array::is_vector)
        }
    }

    pub fn into_table(self, options: &ReadOptions) -> Result<Table<'static>, Error> {
        let for_text = ["format", "delimiter", "encoding", "sheet", "skip", "columns", "transpose"];
        options.refuse("the arrays of a recording", &for_text)?;
        if self.free.iter().all(Array::is_vector) {
            options.refuse("vectors", &["channels_first", "channels_last"])?;
        }
        let mut columns: Vec<(String, Column<'static>)> = Vec::new();
        for array in self.free {
            let name = if array.name.is_empty() { "dim" } else { &array.name }.to_owned();
            let is_named = options.names_column(&name);
            let is_setting = array.is_setting() && !array.name.is_empty();
            let is_key = [Role::Time, Role::Id, Role::Label, Role::Target].iter().any(|&role| is_named_as(role, &name));
            let has_chosen = options.channels.iter().any(|chosen| chosen.starts_with(&format!("{name}_")));
            let is_unchosen = !options.channels.is_empty() && !has_chosen;
            if is_among(&options.drop, &name) {
                // The table must still find a name that `drop` gives.
                columns.push((name, Column::gaps(1)));
            } else if !is_named && !is_key && (is_setting || is_unchosen) {
                continue;
            } else if array.is_vector() && !array.name.is_empty() {
                columns.push((name, array.into_column()?));
            } else {
                let array = array.readable()?;
                let axes = array.axes(true, options)?;
                let channels = array.into_cases(axes)?.next().transpose()?.unwrap_or_default();
                let numbered = channels.into_iter().enumerate();
                columns.extend(numbered.map(|(at, values)| (format!("{name}_{at}"), Column::Floats(values.into()))));
            }
        }
        let rows = columns.iter().map(|(_, column)| column.len()).max().unwrap_or(0);
        if rows == 0 {
            let problem = format!("none of the arrays {} is left to hold a series", list(&self.names));
            return Err(Error::new(
                problem,
                "check the names in `channels` and `drop`, and that the file was saved whole",
            ));
        }
        let shorter: Vec<&String> =
            columns.iter().filter(|(_, column)| ![1, rows].contains(&column.len())).map(|(name, _)| name).collect();
        if !shorter.is_empty() {
            let problem = format!("{} cannot be in one table with arrays of {rows} values", list(&shorter));
            return Err(Error::new(
                problem,
                format!("pass {}, or choose arrays with `channels`", setting("drop", shorter)),
            ));
        }
        let has_ids = !options.id.is_empty() || columns.iter().any(|(name, _)| is_named_as(Role::Id, name));
        Ok(Table { is_recording: !has_ids, ..Table::of_whole_columns(self.format, columns, rows)? })
    }
}

fn is_among(names: &[String], name: &str) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
