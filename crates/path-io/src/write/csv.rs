//! Long CSV.

use std::io::{self, Write};

use paths::{Channel, Value};

use super::fields::{Number, start, targets};
use crate::text::time_column;
use crate::{Dataset, Targets, escape};

/// Text as a CSV cell that no spreadsheet will run and no reader will take for a remark or divide.
fn cell(text: &str) -> String {
    let text = escape(text);
    let is_plain = !text.contains([',', ';', '\t', '|', '"', '\n', '\r']) && !text.starts_with(['#', '%']);
    if is_plain { text.into() } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

/// A covariate's cell, with the comma before it.
fn covariate_cell(value: &Value) -> String {
    match value {
        Value::Gap => ",".into(),
        Value::Number(number) => format!(",{}", Number(*number)),
        Value::Text(text) => format!(",{}", cell(text)),
    }
}

/// A row for each time at which a channel was observed, and for the ends of the case.
pub(super) fn write_csv(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let names: String =
        (0..data.paths.channel_count()).map(|at| format!(",{}", cell(&data.channel_name(at)))).collect();
    let last = match &data.targets {
        Targets::Absent => String::new(),
        Targets::Labels(_) => ",label".into(),
        Targets::Numbers(_) | Targets::Either(_) => ",target".into(),
        Targets::Several(columns) => columns.iter().map(|(name, _)| format!(",{}", cell(name))).collect(),
    };
    let covariates: String = data.covariates.iter().map(|covariate| format!(",{}", cell(&covariate.name))).collect();
    writeln!(out, "id,{}{names}{covariates}{last}", time_column(data.time_unit))?;
    for (case, path) in data.paths.iter().enumerate() {
        let (id, start) = (cell(&data.id(case)), start(data, case));
        let last: String = targets(&data.targets, case).iter().map(|target| format!(",{}", cell(target))).collect();
        let covariates: String =
            data.covariates.iter().map(|covariate| covariate_cell(&covariate.values[case])).collect();
        let mut channels: Vec<(Channel<'_>, usize)> = path.channels().map(|channel| (channel, 0)).collect();
        let mut time = 0.0;
        loop {
            write!(out, "{id},{}", start.after(time, path.duration()))?;
            let mut next = path.duration();
            for (channel, at) in &mut channels {
                out.write_all(b",")?;
                if *at < channel.len() && channel.time(*at) <= time {
                    write!(out, "{}", Number(channel.values[*at]))?;
                    *at += 1;
                }
                if *at < channel.len() {
                    next = next.min(channel.time(*at));
                }
            }
            writeln!(out, "{covariates}{last}")?;
            if next <= time {
                break;
            }
            time = next;
        }
    }
    Ok(())
}
