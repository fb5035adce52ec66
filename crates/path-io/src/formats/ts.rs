//! The `.ts` format of aeon and sktime.

use std::collections::HashSet;

use memchr::{memchr_iter, memrchr};

use super::by_line::{Case, check_label_name, read_and_complete_cases, read_tags};
use super::spacing::Spacing;
use crate::error::{list, quote};
use crate::store::Collector;
use crate::targets::Kind;
use crate::text::{Batch, Lines, Notation, normalise, push_values, utf8};
use crate::{Error, ReadOptions, Stamp};

/// What the header says. All but `kind` are hints.
#[derive(Default)]
struct Tags {
    kind: Option<Kind>,
    classes: String,
    channels: Option<usize>,
    length: Option<usize>,
    equal_length: bool,
}

pub(super) fn read(
    mut first: Batch,
    mut lines: Lines,
    options: &ReadOptions,
    collector: &mut Collector,
) -> Result<(), Error> {
    options.allow_only("a .ts file", &["format", "encoding", "skip", "date_order", "label", "target"])?;
    let (mut tags, spacing) = (Tags::default(), Spacing::read(&first)?);
    read_tags(&mut first, &mut lines, |name, rest| tags.read(name, rest))?;
    let notation = Notation { date_order: options.date_order, ..Notation::default() };
    let names: &[&str] = if tags.kind.is_some() { &["last", "label", "class", "target"] } else { &[] };
    check_label_name(names, options)?;
    collector.data.time_unit = spacing.as_ref().and_then(|spacing| spacing.unit);
    let (parse, mut position) = (|line: &[u8]| parse(line, tags.kind.is_some(), &notation).map(Some), 0);
    read_and_complete_cases(first, lines, collector, parse, |case| {
        spacing.iter().for_each(|spacing| spacing.stamp(position, case));
        position += 1;
    })?;
    if collector.data.time_unit.is_none() && options.labels.is_none() {
        options.refuse("a .ts file without dates", &["date_order"])?;
    }
    collector.targets.kind = tags.kind.unwrap_or_default().unless_named(options);
    let stamps = if collector.data.starts.is_some() { "with" } else { "without" };
    collector.data.layout = format!(".ts {stamps} time stamps");
    tags.compare(collector);
    Ok(())
}

impl Tags {
    fn read(&mut self, name: &str, rest: &str) -> Result<(), Error> {
        let (word, classes) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let is_true = word.eq_ignore_ascii_case("true");
        match name {
            "classlabel" | "classlabels" | "targetlabel" if !is_true && !word.eq_ignore_ascii_case("false") => {
                let problem = format!("@{name} is followed by {}", quote(word));
                return Err(Error::new(problem, "write true or false there"));
            }
            "classlabel" | "classlabels" if is_true => (self.kind, self.classes) = (Some(Kind::Labels), classes.into()),
            "targetlabel" if is_true => self.kind = Some(Kind::Numbers),
            "dimension" | "dimensions" => self.channels = word.parse().ok(),
            "univariate" if is_true => self.channels = Some(1),
            "serieslength" => self.length = word.parse().ok().filter(|&length| length > 0),
            "equallength" => self.equal_length = is_true,
            _ => {}
        }
        Ok(())
    }

    /// Notes where the cases differ from the hints.
    fn compare(&self, collector: &mut Collector) {
        let (channels, (shortest, longest)) = (collector.channel_count(), collector.lengths);
        if let Some(said) = self.channels.filter(|&said| said != channels) {
            collector
                .note(format!("the header gives {said} for the number of channels, and the cases have {channels}"));
        }
        let differs = self.equal_length && shortest != longest || self.length.is_some_and(|said| said != longest);
        if differs && collector.data.starts.is_none() {
            let said = self.length.map_or(String::new(), |length| format!(" of {length}"));
            collector
                .note(format!("the header gives one length{said}, and the cases have {shortest} to {longest} points"));
        }
        let mut known: HashSet<&str> = self.classes.split_whitespace().collect();
        let labels = collector.targets.texts.iter().map(|(label, _)| label.as_str());
        let unlisted: Vec<&str> = labels.filter(|label| known.insert(label) && !label.contains([' ', '?'])).collect();
        if !self.classes.is_empty() && !unlisted.is_empty() {
            collector.note(format!("the header does not list the labels {}", list(unlisted)));
        }
    }
}

fn parse(mut line: &[u8], labelled: bool, notation: &Notation) -> Result<Case, Error> {
    let mut case = Case::default();
    if labelled {
        let Some(colon) = memrchr(b':', line) else {
            let problem = format!("the case {} has no label", quote(&String::from_utf8_lossy(line)));
            return Err(Error::new(problem, "end it with a colon and the label, or write @classLabel false"));
        };
        case.label = Some(normalise(utf8(&line[colon + 1..])?.trim().into()).into());
        line = &line[..colon];
    }
    if line.iter().find(|byte| !b" \t:?".contains(byte)) == Some(&b'(') {
        parse_stamped(utf8(line)?, notation, &mut case)?;
        return Ok(case);
    }
    case.values.reserve(line.len() / 4);
    let mut start = 0;
    for end in memchr_iter(b':', line).chain([line.len()]) {
        push_values(&line[start..end], &mut case.values)?;
        case.end_channel()?;
        start = end + 1;
    }
    Ok(case)
}

/// Reads `(stamp,value)` pairs. Colons outside them divide the channels.
fn parse_stamped(mut rest: &str, notation: &Notation, case: &mut Case) -> Result<(), Error> {
    loop {
        rest = rest.trim_start_matches([' ', '\t', ',', '?']);
        if rest.is_empty() {
            return case.end_channel();
        }
        if let Some(next) = rest.strip_prefix(':') {
            case.end_channel()?;
            rest = next;
            continue;
        }
        let pair = rest.strip_prefix('(').and_then(|inside| inside.split_once(')'));
        let Some(((stamp, value), next)) = pair.and_then(|(pair, next)| Some((pair.split_once(',')?, next))) else {
            return Err(Error::new(
                format!("{} does not start with a pair", quote(rest)),
                "write each as (stamp,value)",
            ));
        };
        case.has_dates |= case.origin.is_none() && Notation::is_date(stamp.trim(), false);
        let stamp = Stamp::parse(stamp.trim(), notation)?;
        case.stamps.push(stamp.offset(*case.origin.get_or_insert(stamp)));
        case.values.push(notation.number(value.trim())?);
        rest = next;
    }
}
