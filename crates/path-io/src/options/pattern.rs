//! Patterns that divide a file's name into named parts.

use std::str::FromStr;

use crate::Error;
use crate::error::quote;

/// A pattern such as `{label}_{speaker}_{take}`, for a file's name without its extension.
///
/// A part ends at the first place where the text after it occurs. One that is marked as in `{label*}` ends at the last.
/// With `/`, the pattern covers the folders above the file too.
#[derive(Clone, Debug, PartialEq)]
pub struct NamePattern {
    text: String,
    /// The text before the first part.
    start: String,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
struct Part {
    name: String,
    takes_most: bool,
    /// The text up to the next part.
    after: String,
}

/// How a name fits a pattern.
pub(crate) struct Fit<'a> {
    /// The folders above what the pattern covers, ending in "/".
    pub folders: &'a str,
    /// The text of each part.
    pub texts: Vec<&'a str>,
    /// How often the text between parts also occurs within them, so that the name could be divided another way.
    pub spare_separators: usize,
}

impl FromStr for NamePattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |problem: &str| {
            let remedy = "write it as in \"{label}_{speaker}_{take}\"";
            Err(Error::in_options(format!("the pattern {} {problem}", quote(text)), remedy))
        };
        let mut pieces = text.split('{');
        let (start, mut parts) = (pieces.next().unwrap_or_default().to_owned(), Vec::<Part>::new());
        for piece in pieces {
            let Some((name, after)) = piece.split_once('}').filter(|(_, after)| !after.contains('}')) else {
                return refuse("has a brace without its partner");
            };
            let (takes_most, name) = (name.ends_with('*'), name.trim_end_matches('*').trim());
            if name.is_empty() || parts.iter().any(|part| part.name.eq_ignore_ascii_case(name)) {
                return refuse("does not give each part a name of its own");
            }
            if parts.last().is_some_and(|part| part.after.is_empty()) {
                return refuse("has nothing between two parts");
            }
            parts.push(Part { name: name.into(), takes_most, after: after.into() });
        }
        match parts.iter().filter(|part| part.takes_most).count() {
            _ if parts.is_empty() => refuse("has no part in braces"),
            0 | 1 => Ok(Self { text: text.into(), start, parts }),
            _ => refuse("marks more than one part with *"),
        }
    }
}

impl NamePattern {
    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|part| part.name.as_str())
    }

    /// Whether it has words of its own, as in `acc_{channel}_train`, and so chooses among files.
    pub(crate) fn has_words(&self) -> bool {
        let mut between = self.parts.iter().map(|part| &part.after).chain([&self.start]);
        between.any(|text| text.contains(char::is_alphanumeric))
    }

    /// Divides the end of a path, whose folders are joined by "/".
    pub(crate) fn fit<'a>(&self, path: &'a str) -> Option<Fit<'a>> {
        let depth = self.text.matches('/').count();
        let (folders, name) = path.split_at(path.rmatch_indices('/').nth(depth).map_or(0, |(at, _)| at + 1));
        let last = self.parts.len() - 1;
        let mut rest = name.strip_prefix(&self.start)?.strip_suffix(&self.parts[last].after)?;
        // The parts before the open one are cut from the front, and those after it from the back.
        let open = self.parts.iter().position(|part| part.takes_most).unwrap_or(last);
        let mut texts = vec![""; self.parts.len()];
        for (text, part) in texts.iter_mut().zip(&self.parts[..open]) {
            (*text, rest) = rest.split_once(&part.after)?;
        }
        for at in (open..last).rev() {
            (rest, texts[at + 1]) = rest.rsplit_once(&self.parts[at].after)?;
        }
        texts[open] = rest;
        let spare_separators = match self.parts[..last].last() {
            Some(before) if !self.parts[open].takes_most => rest.matches(&before.after).count(),
            _ => 0,
        };
        texts.iter().all(|text| !text.is_empty()).then_some(Fit { folders, texts, spare_separators })
    }

    /// The pattern with its first part marked to take the spare separators.
    pub(crate) fn with_first_marked(&self) -> String {
        self.text.replacen('}', "*}", 1)
    }
}
