//! Weka's ARFF, flat (an attribute a time point) or relational (a quoted string a case).

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use super::by_line::{Case, check_label_name, read_cases, read_tags};
use crate::error::quote;
use crate::store::Collector;
use crate::targets::Kind;
use crate::text::{Batch, Lines, normalise, push_values, utf8};
use crate::{Error, ReadOptions};

#[derive(Default)]
struct Attributes {
    /// The name of each attribute outside a relation, and whether it is numeric.
    outer: Vec<(String, bool)>,
    relational: bool,
    inside: bool,
}

pub(super) fn read(
    mut first: Batch,
    mut lines: Lines,
    options: &ReadOptions,
    collector: &mut Collector,
) -> Result<(), Error> {
    options.allow_only("an ARFF file", &["format", "encoding", "skip", "label", "target"])?;
    let mut attributes = Attributes::default();
    read_tags(&mut first, &mut lines, |name, rest| attributes.read(name, rest))?;
    let names: Vec<&str> = attributes.outer.last().into_iter().flat_map(|(name, _)| [name, "last"]).collect();
    check_label_name(&names, options)?;
    let kind = attributes.label_kind(options);
    let points = attributes.outer.len() - usize::from(kind.is_some());
    if let Some((name, _)) = attributes.outer[..points].iter().find(|(_, numeric)| attributes.relational || !numeric) {
        let problem = format!("the attribute {} is neither a time point nor the last, which is the label", quote(name));
        return Err(Error::new(problem, "remove it, or save the data as CSV"));
    }
    collector.targets.kind = kind.unwrap_or_default().unless_named(options);
    collector.data.layout = format!("{} ARFF", if attributes.relational { "relational" } else { "flat" });
    read_cases(first, lines, collector, |line| {
        let line = utf8(line)?.trim();
        if line.starts_with('{') {
            return Err(Error::new(format!("{} is a sparse row", quote(line)), "save the file as dense ARFF"));
        }
        let line = with_commas(line)?;
        let line = line.trim_end_matches(',');
        let mut case = Case::default();
        let (values, label) = if kind.is_some() { split_label(line)? } else { (line, None) };
        case.label = label;
        for channel in unquote(values).filter(|_| attributes.relational).unwrap_or(values).split_terminator("\\n") {
            // Within the quotes, each channel is a row like any other.
            let channel = unescape_blanks(channel);
            push_values(with_commas(&channel)?.as_bytes(), &mut case.values)?;
            case.end_channel()?;
        }
        if attributes.relational && unquote(values).is_none() || case.channels.is_empty() {
            return Err(Error::new(format!("{} is not a quoted list of channels", quote(values)), "close its quotes"));
        }
        if !attributes.relational && case.values.len() != points {
            let problem = format!("the row {} has {} values for {points} attributes", quote(line), case.values.len());
            return Err(Error::new(problem, "pad a shorter case with ?"));
        }
        case.remove_padding();
        Ok(Some(case))
    })
}

impl Attributes {
    fn read(&mut self, tag: &str, rest: &str) -> Result<(), Error> {
        self.inside &= tag != "end";
        if tag != "attribute" || self.inside {
            return Ok(());
        }
        let end = match rest.chars().next() {
            Some('\'' | '"') => closing_mark(rest).map(|at| at + 1),
            _ => rest.find([' ', '\t', '{']),
        };
        let Some((name, kind)) = end.map(|end| rest.split_at(end)) else {
            return Err(Error::new(format!("the attribute {} has no type", quote(rest)), "add one, such as numeric"));
        };
        let kind = kind.trim().to_lowercase();
        if kind.starts_with("relational") {
            (self.relational, self.inside) = (true, true);
        } else {
            let numeric = ["numeric", "real", "integer"].iter().any(|word| kind.starts_with(word));
            self.outer.push((unquote(name).unwrap_or(name).into(), numeric));
        }
        Ok(())
    }

    /// The last attribute is the label, unless it is numeric and named like the one before it, as "att9" after "att8".
    fn label_kind(&self, options: &ReadOptions) -> Option<Kind> {
        let stem = |name: &'_ String| name.trim_end_matches(|digit: char| digit.is_ascii_digit()).to_owned();
        let named = options.labels.is_none() && (options.label.is_some() || options.target.is_some());
        match &self.outer[..] {
            [] => None,
            [.., (_, false)] => Some(Kind::Labels),
            [.., (before, _), (last, _)] if stem(before) == stem(last) && !named => None,
            [.., (last, _)] if last.to_lowercase().starts_with("class") => Some(Kind::Codes),
            _ => Some(Kind::Unknown),
        }
    }
}

/// A row's fields, divided by commas alone. Weka also takes blanks, and lets a weight and a remark follow.
fn with_commas(row: &str) -> Result<Cow<'_, str>, Error> {
    if memchr3(b' ', b'\t', b'%', row.as_bytes()).or(memchr(b'{', row.as_bytes())).is_none() {
        return Ok(row.into());
    }
    let (mut fields, mut rest) = (String::with_capacity(row.len()), row.trim_start());
    while let Some(first) = rest.chars().next().filter(|&first| first != '%') {
        let end = match first {
            '\'' | '"' => closing_mark(rest).map_or(rest.len(), |at| at + 1),
            '{' => rest.find('}').map_or(rest.len(), |at| at + 1),
            _ => rest.find([',', ' ', '\t', '%', '{']).unwrap_or(rest.len()),
        };
        let (field, after) = rest.split_at(end);
        if first != '{' {
            fields.extend([field, ","]);
        } else if field.trim_matches(['{', '}', ' ', '\t']).parse() != Ok(1.0) {
            let problem = format!("the row has the instance weight {}, and cases cannot be weighted", quote(field));
            return Err(Error::new(problem, "remove the weights"));
        }
        let after = after.trim_start();
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    }
    // An open quote in a remark has joined the next lines to it.
    if rest.contains('\n') {
        return Err(Error::new(format!("the remark {} leaves a quote open", quote(rest)), "close it, or remove it"));
    }
    fields.pop();
    Ok(fields.into())
}

/// Where the quote that starts the text is closed. A backslash escapes what follows it.
fn closing_mark(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at)
}

fn unescape_blanks(text: &str) -> Cow<'_, str> {
    if text.contains('\\') { text.replace("\\t", " ").replace("\\r", " ").into() } else { text.into() }
}

/// Divides a row at the comma before its last field, which may be quoted and hold commas.
fn split_label(line: &str) -> Result<(&str, Option<String>), Error> {
    let field = match line.as_bytes() {
        [inside @ .., mark @ (b'\'' | b'"')] => {
            (1..inside.len()).rfind(|&at| inside[at] == *mark && inside[at - 1] != b'\\').unwrap_or(0)
        }
        _ => line.len(),
    };
    let Some(comma) = line[..field].rfind(',') else {
        return Err(Error::new(
            format!("the row {} has no label", quote(line)),
            "end it with a comma and the label, or ?",
        ));
    };
    let label = line[comma + 1..].trim();
    let unescape = |text: &str| text.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\");
    let label = if label == "?" { String::new() } else { unquote(label).map_or(label.into(), unescape) };
    Ok((line[..comma].trim_end(), Some(normalise(label.trim().into()).into())))
}

fn unquote(text: &str) -> Option<&str> {
    ['\'', '"'].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark))
}
