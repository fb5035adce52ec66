//! Writes `.ts` and long CSV, whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;
use paths::{Channel, Times};

use crate::error::quote;
use crate::formats::has_extension;
use crate::text::time_column;
use crate::{Dataset, Error, Stamp, Targets, escape};

/// Writes `.ts` or long `.csv` by the file's name, gzipped if it ends in `.gz`. `-` is long CSV on standard output.
pub fn write(path: impl AsRef<Path>, data: &Dataset) -> Result<(), Error> {
    let path = path.as_ref();
    let is_ts = has_extension(path, "ts");
    check(path, is_ts, data).map_err(|error| error.in_output(path))?;
    let write_text = |out: &mut dyn Write| if is_ts { write_ts(out, data) } else { write_csv(out, data) };
    write_atomically(path, |out| {
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("gz")) {
            return write_text(out);
        }
        let mut packed = BufWriter::new(GzEncoder::new(out, Compression::default()));
        write_text(&mut packed)?;
        packed.into_inner().map_err(io::IntoInnerError::into_error)?.try_finish()
    })
}

/// Replaces the file only once `fill` has succeeded. Standard output (`-`), pipes and devices are written directly.
pub fn write_atomically(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = if path == "-" {
        buffered(&mut io::stdout().lock())
    } else if path.exists() && !path.is_file() {
        std::fs::File::create(path).and_then(|mut file| buffered(&mut file))
    } else {
        // Through a link, it is the file that is replaced.
        let file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path));
        file.and_then(|mut file| buffered(&mut file).and_then(|()| file.commit()))
    };
    written.map_err(|error| Error::from(error).in_output(path))
}

/// Refuses what would not read back as it is.
fn check(path: &Path, is_ts: bool, data: &Dataset) -> Result<(), Error> {
    if !is_ts && path != "-" && !has_extension(path, "csv") {
        return Err(Error::new(
            "the name does not say which format to write",
            "end it in .ts or .csv, with or without .gz",
        ));
    }
    if !is_ts {
        let is_key =
            |name: &&String| ["id", "time", &time_column(data.time_unit), "label", "target"].contains(&name.as_str());
        let Some(name) = data.channels.iter().flatten().find(is_key) else { return Ok(()) };
        return Err(Error::new(
            format!("long CSV has its own use for the column {}", quote(name)),
            "rename the channel",
        ));
    }
    match &data.targets {
        Targets::Either(_) => {
            let problem = "a .ts file says whether its targets are classes or numbers, and these could be either";
            Err(Error::new(problem, "name their column with `label` or `target`"))
        }
        Targets::Labels(labels) => {
            labels.iter().find(|label| label.contains([':', '\n', '\r', '"'])).map_or(Ok(()), |label| {
                let problem =
                    format!("a .ts label cannot hold a colon, a quote or a line break, as {} does", quote(label));
                Err(Error::new(problem, "write CSV, or rename the class"))
            })
        }
        _ => Ok(()),
    }
}

/// The shortest text that reads back as the same float.
struct Number(f64);

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 == 0.0 || (1e-7..1e21).contains(&self.0.abs()) {
            self.0.fmt(out)
        } else {
            write!(out, "{:e}", self.0)
        }
    }
}

fn target(data: &Dataset, case: usize) -> Option<String> {
    match &data.targets {
        Targets::Absent => None,
        Targets::Labels(labels) | Targets::Either(labels) => Some(labels[case].clone()),
        Targets::Numbers(numbers) => Some(Number(numbers[case]).to_string()),
    }
}

fn start(data: &Dataset, case: usize) -> Stamp {
    data.starts.as_ref().map_or_else(|| Stamp::from_float(data.paths.get(case).start()), |starts| starts[case])
}

/// Text as a CSV cell that no spreadsheet will run and no reader will take for a remark or divide.
fn cell(text: &str) -> String {
    let text = escape(text);
    let is_plain = !text.contains([',', ';', '\t', '|', '"', '\n', '\r']) && !text.starts_with(['#', '%']);
    if is_plain { text.into() } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

/// A row for each time at which a channel was observed, and for the ends of the case.
fn write_csv(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let names: String =
        (0..data.paths.channel_count()).map(|at| format!(",{}", cell(&data.channel_name(at)))).collect();
    let last = match data.targets {
        Targets::Absent => "",
        Targets::Labels(_) => ",label",
        Targets::Numbers(_) | Targets::Either(_) => ",target",
    };
    writeln!(out, "id,{}{names}{last}", time_column(data.time_unit))?;
    for (case, path) in data.paths.iter().enumerate() {
        let (id, start) = (cell(&data.id(case)), start(data, case));
        let last = target(data, case).map_or(String::new(), |target| format!(",{}", cell(&target)));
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
            writeln!(out, "{last}")?;
            if next <= time {
                break;
            }
            time = next;
        }
    }
    Ok(())
}

fn write_ts(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let counts = |path: paths::Path<'_>| {
        let whole = |channel: Channel<'_>| channel.points().all(|(time, _)| time.fract() == 0.0);
        let is_dense = path.duration().fract() == 0.0 && path.duration() < (4 * path.length() + 1000) as f64;
        path.start() == 0.0
            && is_dense
            && path.channels().any(whole)
            && path.channels().all(|channel| whole(channel) || is_spread(channel, path.duration()))
    };
    let stamped = !data.paths.iter().all(counts);
    let (channels, span) = (data.paths.channel_count(), data.paths.iter().next().map_or(0.0, |path| path.duration()));
    let is_full = |path: paths::Path<'_>| path.channels().all(|channel| channel.len() as f64 == path.duration() + 1.0);
    let equal = !stamped && data.paths.iter().all(|path| path.duration() == span);
    writeln!(out, "@problemName data\n@timeStamps {stamped}\n@missing {}", !data.paths.iter().all(is_full))?;
    writeln!(out, "@univariate {}\n@dimensions {channels}\n@equalLength {equal}", channels == 1)?;
    if equal {
        writeln!(out, "@seriesLength {}", span + 1.0)?;
    }
    match &data.targets {
        Targets::Absent => writeln!(out, "@classLabel false")?,
        Targets::Numbers(_) => writeln!(out, "@targetLabel true")?,
        Targets::Labels(labels) | Targets::Either(labels) => {
            let classes: std::collections::BTreeSet<&str> = labels.iter().map(String::as_str).collect();
            writeln!(out, "@classLabel true {}", Vec::from_iter(classes).join(" "))?;
        }
    }
    writeln!(out, "@data")?;
    for (case, path) in data.paths.iter().enumerate() {
        for (index, channel) in path.channels().enumerate() {
            out.write_all(if index > 0 { b":" } else { b"" })?;
            if stamped {
                write_pairs(out, channel, start(data, case), path.duration(), index == 0)?;
            } else {
                write_values(out, channel, path.duration())?;
            }
        }
        target(data, case).map_or(Ok(()), |target| write!(out, ":{target}"))?;
        writeln!(out)?;
    }
    Ok(())
}

/// Whether the channel is spread evenly over its case, as a shorter channel without stamps is.
fn is_spread(channel: Channel<'_>, duration: f64) -> bool {
    channel.len() > 1 && channel.times == Times::Even { step: duration / (channel.len() - 1) as f64 }
}

/// A value or a gap at each whole time. A channel between whole times is left short, and relies on another's length.
fn write_values(out: &mut dyn Write, channel: Channel<'_>, duration: f64) -> io::Result<()> {
    let short = channel.points().any(|(time, _)| time.fract() != 0.0);
    let mut points = channel.points().peekable();
    for at in 0..if short { channel.len() } else { duration as usize + 1 } {
        out.write_all(if at > 0 { b"," } else { b"" })?;
        match points.next_if(|&(time, _)| short || time == at as f64) {
            Some((_, value)) => write!(out, "{}", Number(value))?,
            None => out.write_all(b"?")?,
        }
    }
    Ok(())
}

/// With `marks_ends`, gaps are added where the channel does not reach the ends of its case.
fn write_pairs(
    out: &mut dyn Write,
    channel: Channel<'_>,
    start: Stamp,
    duration: f64,
    marks_ends: bool,
) -> io::Result<()> {
    let (first, last) = (channel.points().next(), channel.points().next_back());
    let gap = |time: f64, end: Option<(f64, f64)>| {
        (marks_ends && end.is_none_or(|end| end.0 != time)).then_some((time, f64::NAN))
    };
    for (at, (time, value)) in
        gap(0.0, first).into_iter().chain(channel.points()).chain(gap(duration, last)).enumerate()
    {
        write!(out, "{}({},", if at > 0 { "," } else { "" }, start.after(time, duration))?;
        if value.is_nan() { write!(out, "?)") } else { write!(out, "{})", Number(value)) }?;
    }
    Ok(())
}
