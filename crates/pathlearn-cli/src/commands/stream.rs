use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use pathlearn::path_io::{Extent, ReadOptions, RowReader, Stamp};
use pathlearn::{Error, Model};

use crate::console::Console;
use crate::data::{Matching, name_of, report_matching};
use crate::predictions::{Table, output};

/// Read rows of long CSV as they arrive, and answer after each
#[derive(clap::Args)]
#[command(mut_arg("window", |window| window.help("Answer from each case's latest so many rows only")))]
#[command(mut_arg("stride", |stride| stride.help("The same as --every").conflicts_with("every")))]
#[command(after_help = "\
Cases may be interleaved, but each one's rows must come in time order. Each answer is flushed, and equals what `predict`
gives for the case's rows so far. rnn and svm models need constant memory a case. The others read all of a case's rows
for each answer, so give long cases a --window.

Examples:
  tail -n +1 -f sensors.csv | pathlearn stream walks.safetensors
  pathlearn stream walks.safetensors sensors.csv --window 128 --every 16")]
pub(crate) struct Stream {
    /// A saved model
    model: PathBuf,
    /// The rows
    #[arg(default_value = "-")]
    data: PathBuf,
    /// Answer after every so many rows of a case, and after its last [default: 1]
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    #[command(flatten, next_help_heading = "Reading data")]
    options: ReadOptions,
    #[command(flatten)]
    matching: Matching,
}

/// How far a case has come.
struct Seen {
    first: Stamp,
    latest: Stamp,
    rows: usize,
    /// The number of the latest row among those of all cases.
    order: usize,
}

impl Stream {
    pub fn run(mut self, console: Console) -> Result<()> {
        let (model, name) = (Arc::new(Model::load(&self.model)?), name_of(&self.data));
        let rows = |length: Option<Extent>| match length {
            Some(Extent::Seconds(_)) => bail!("a stream counts its window and its stride in rows; give a whole number"),
            Some(Extent::Rows(rows)) => Ok(Some(rows)),
            None => Ok(None),
        };
        let (window, stride) = (rows(self.options.window.take())?, rows(self.options.stride.take())?);
        let every = self.every.map(|every| every as usize).or(stride).unwrap_or(1).max(1);
        let mut reader = RowReader::open(&self.data, &self.options)?;
        console.note(format_args!("{name}: {}", reader.layout()));
        let channels = Some(reader.channels());
        report_matching(&model, reader.channels().len(), channels, self.matching, console).context(name.clone())?;
        let mut stream = pathlearn::Stream::matching(model.clone(), channels, window, self.matching.allow_missing)?;

        output(None, |out| {
            let mut table = Table::new(out, model.classes());
            table.header(&["id", "time"], &[])?;
            table.flush()?;
            let mut answer = |stream: &mut pathlearn::Stream, id: &str, seen: &Seen| -> Result<()> {
                let prediction = stream.predict(id)?;
                table.texts(&[id, &seen.latest.to_string()])?.prediction(&prediction)?.end_row()?;
                Ok(table.flush()?)
            };
            let (mut cases, mut order) = (HashMap::<String, Seen>::new(), 0);
            while let Some(row) = reader.next_row()? {
                let (id, line, stamp) = (&row.id, row.line, row.stamp);
                let seen = cases.entry(id.clone()).or_insert(Seen { first: stamp, latest: stamp, rows: 0, order });
                match stream.push(id, stamp.since(seen.first), &row.values) {
                    Err(Error::OutOfOrder { .. }) => bail!(
                        "{name}:{line}: case {id:?} goes back from time {} to {stamp}; send each case's rows in time order",
                        seen.latest
                    ),
                    pushed => pushed.with_context(|| format!("{name}:{line}"))?,
                }
                (*seen, order) = (Seen { latest: stamp, rows: seen.rows + 1, order, ..*seen }, order + 1);
                if seen.rows.is_multiple_of(every) {
                    answer(&mut stream, id, seen)?;
                }
            }
            let mut unanswered: Vec<_> = cases.iter().filter(|(_, seen)| !seen.rows.is_multiple_of(every)).collect();
            unanswered.sort_by_key(|(_, seen)| seen.order);
            unanswered.into_iter().try_for_each(|(id, seen)| answer(&mut stream, id, seen))
        })
    }
}
