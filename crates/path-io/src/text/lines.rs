//! Numbered lines of text, singly or in batches.

use std::io::{BufRead, BufReader};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr2, memchr2_iter};

use super::Bytes;
use crate::error::{Place, quote};
use crate::{Error, LineRanges, ReadOptions, limits};

/// Lines that are not blank. A quoted cell with line breaks in it stays within one line.
#[derive(Clone, Default)]
pub(crate) struct Batch {
    text: Vec<u8>,
    /// The number, start and end of each line.
    lines: Vec<(u64, usize, usize)>,
    /// The bytes in all lines that were added. The text may also hold the breaks between them.
    bytes: usize,
}

impl Batch {
    /// Large enough to share among threads, and small enough to stay in cache.
    const BYTES: usize = 1 << 19;

    /// A few long lines are let in, so that a header comes with some data.
    fn is_full(&self) -> bool {
        self.bytes >= Self::BYTES * if self.len() < 8 { 32 } else { 1 }
    }

    fn add(&mut self, number: u64, start: usize, end: usize) {
        self.lines.push((number, start, end));
        self.bytes += end - start;
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn get(&self, index: usize) -> (Place, &[u8]) {
        let (number, start, end) = self.lines[index];
        (Place::Line(number), &self.text[start..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Place, &[u8])> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Adds the lines of another batch.
    pub fn extend(&mut self, other: &Self) {
        let before = self.text.len();
        self.text.extend_from_slice(&other.text);
        other.lines.iter().for_each(|&(number, start, end)| self.add(number, before + start, before + end));
    }

    /// Forgets the first `count` lines.
    pub fn skip(&mut self, count: usize) {
        self.lines.drain(..count);
    }
}

/// Reads lines that end in LF, CRLF or CR, and never asks for input past the line that it returns.
pub(crate) struct Lines {
    reader: BufReader<Bytes>,
    number: u64,
    after_return: bool,
    skip: Option<LineRanges>,
    /// The latest line was over the limit, and the rest of it is still to come.
    is_within_line: bool,
    has_failed: bool,
    /// A little more than the latest batch had.
    usual_lines: usize,
}

impl Lines {
    pub fn new(bytes: Bytes, options: &ReadOptions) -> Result<Self, Error> {
        let named = |name: &String| {
            let unknown = || format!("the encoding {} is not known", quote(name));
            Encoding::for_label(name.as_bytes())
                .ok_or_else(|| Error::new(unknown(), "use a name such as windows-1252, latin1 or shift_jis"))
        };
        let encoding = options.encoding.as_ref().map(named).transpose()?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(true);
        let reader = BufReader::with_capacity(1 << 16, Box::new(decoder.build(bytes)) as Bytes);
        Ok(Self {
            reader,
            number: 0,
            after_return: false,
            skip: options.skip.clone(),
            is_within_line: false,
            has_failed: false,
            usual_lines: 0,
        })
    }

    /// The next lines, or none at the end.
    pub fn batch(&mut self) -> Result<Batch, Error> {
        let mut batch = Batch::default();
        batch.lines.reserve(self.usual_lines);
        batch.text.reserve(if self.usual_lines > 0 { Batch::BYTES + Batch::BYTES / 4 } else { 0 });
        while !batch.is_full() && self.push_line(&mut batch)? {
            self.push_buffered_lines(&mut batch);
        }
        self.usual_lines = batch.len() + batch.len() / 8;
        Ok(batch)
    }

    /// Adds at once the whole lines that have been read already, up to the first that has a quote.
    fn push_buffered_lines(&mut self, batch: &mut Batch) {
        if self.skip.is_some() {
            return;
        }
        let (buffer, offset, mut start) = (self.reader.buffer(), batch.text.len(), 0);
        let unquoted = &buffer[..memchr(b'"', buffer).unwrap_or(buffer.len())];
        for end in memchr2_iter(b'\n', b'\r', unquoted) {
            if batch.is_full() {
                break;
            }
            let completes_break = self.after_return && end == start && buffer[end] == b'\n';
            self.after_return = buffer[end] == b'\r';
            self.number += u64::from(!completes_break);
            if !buffer[start..end].trim_ascii_start().is_empty() {
                batch.add(self.number, offset + start, offset + end);
            }
            start = end + 1;
        }
        batch.text.extend_from_slice(&buffer[..start]);
        self.reader.consume(start);
    }

    /// Every batch that is left.
    pub fn batches(mut self) -> impl Iterator<Item = Result<Batch, Error>> + Send {
        std::iter::from_fn(move || self.batch().map(|batch| (batch.len() > 0).then_some(batch)).transpose())
    }

    /// Adds the next line to `batch`, or returns false at the end.
    pub fn push_line(&mut self, batch: &mut Batch) -> Result<bool, Error> {
        let (start, text) = (batch.text.len(), &mut batch.text);
        while text[start..].trim_ascii_start().is_empty() {
            text.truncate(start);
            if !self
                .read_line(text, start + limits::LINE_BYTES)
                .map_err(|error| error.at(Place::Line(self.number + 1)))?
            {
                return Ok(false);
            }
        }
        let (number, mut scanned) = (self.number, start);
        let is_table_row = !matches!(text[start], b'#' | b'%' | b'@');
        let mut open = is_table_row && ends_in_quotes(&text[start..], false);
        while open {
            text.push(b'\n');
            scanned = scanned.max(text.len());
            if !self.read_line(text, start + limits::LINE_BYTES).map_err(|error| error.at(Place::Line(number)))? {
                let problem = format!("a quote is never closed in {}", quote(&String::from_utf8_lossy(&text[start..])));
                return Err(Error::new(problem, "close it, or remove it").at(Place::Line(number)));
            }
            open = ends_in_quotes(&text[scanned..], true);
        }
        batch.add(number, start, batch.text.len());
        Ok(true)
    }

    /// The next line by itself. One that is over the limit or leaves a quote open is an error, and is passed over.
    pub fn next_row(&mut self) -> Result<Option<Batch>, Error> {
        let mut text = Vec::new();
        while !self.has_failed {
            text.clear();
            let was_within_line = std::mem::take(&mut self.is_within_line);
            match self.read_line(&mut text, limits::ROW_BYTES) {
                Ok(false) => break,
                Ok(true) if was_within_line || text.trim_ascii().is_empty() => {}
                Ok(true) if ends_in_quotes(&text, false) => {
                    let problem = format!("a quote is never closed in {}", quote(&String::from_utf8_lossy(&text)));
                    return Err(Error::new(problem, "close it within its line").at(Place::Line(self.number)));
                }
                Ok(true) => {
                    return Ok(Some(Batch { lines: vec![(self.number, 0, text.len())], bytes: text.len(), text }));
                }
                Err(_) if was_within_line && self.is_within_line => {}
                Err(error) => {
                    self.has_failed = !self.is_within_line;
                    return Err(error.at(Place::Line(self.number + 1)));
                }
            }
        }
        Ok(None)
    }

    /// Whether [`Self::next_row`] met an error of the input itself.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Appends the next line that the caller has not left out.
    fn read_line(&mut self, text: &mut Vec<u8>, limit: usize) -> Result<bool, Error> {
        let before = text.len();
        while self.read_any_line(text, limit)? {
            if !self.skip.as_ref().is_some_and(|skip| skip.contains(self.number)) {
                return Ok(true);
            }
            text.truncate(before);
        }
        match self.skip.take().map(|skip| skip.last_start()).filter(|&line| line > self.number) {
            Some(line) => Err(Error::new(format!("the file ends before line {line}"), "leave that out of `skip`")),
            None => Ok(false),
        }
    }

    /// Appends up to the next line break, unless that would make `text` longer than `limit`.
    fn read_any_line(&mut self, text: &mut Vec<u8>, limit: usize) -> Result<bool, Error> {
        let before = text.len();
        loop {
            let buffer = self.reader.fill_buf()?;
            let Some(&first) = buffer.first() else {
                self.number += u64::from(text.len() > before);
                return Ok(text.len() > before);
            };
            if std::mem::take(&mut self.after_return) && first == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr2(b'\n', b'\r', buffer);
            let part = &buffer[..end.unwrap_or(buffer.len())];
            if text.len() + part.len() > limit {
                self.is_within_line = true;
                let problem =
                    format!("the line is longer than the limit of {} MiB", limit.min(limits::LINE_BYTES) >> 20);
                return Err(Error::new(problem, "close any open quote, or store so long a case as a long table"));
            }
            text.extend_from_slice(part);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = part.len() + usize::from(end.is_some());
            self.reader.consume(used);
            if end.is_some() {
                self.number += 1;
                return Ok(true);
            }
        }
    }
}

/// Whether a cell's quotes are open at the end of `text`. Only a quote at the start of a cell opens them.
fn ends_in_quotes(mut text: &[u8], mut open: bool) -> bool {
    let mut at_start = !open;
    loop {
        let Some(at) = (if open { closing_quote(text) } else { memchr(b'"', text) }) else { return open };
        let before = text[..at].iter().rfind(|&&byte| byte != b' ');
        open = !open && before.map_or(at_start, |byte| b",;\t|".contains(byte));
        (text, at_start) = (&text[at + 1..], false);
    }
}

/// The first quote that is not doubled.
pub(crate) fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + memchr(b'"', &text[from..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        from = at + 2;
    }
}

#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|error| {
        let near = &bytes[error.valid_up_to().saturating_sub(20)..bytes.len().min(error.valid_up_to() + 20)];
        let problem = format!("the text {} is not UTF-8", quote(&String::from_utf8_lossy(near)));
        Error::new(problem, "save the file as UTF-8, or name its encoding, as in `encoding=windows-1252`")
    })
}
