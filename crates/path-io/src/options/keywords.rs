//! The forms that a keyword's value may take when options are deserialised.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a number, or a list of those")]
enum Given {
    Text(String),
    Whole(i64),
    Number(f64),
    List(Vec<Given>),
}

impl Given {
    fn texts(self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text],
            Self::Whole(number) => vec![number.to_string()],
            Self::Number(number) => vec![number.to_string()],
            Self::List(items) => items.into_iter().flat_map(Self::texts).collect(),
        }
    }
}

/// Names of columns: a list, or one text with commas between them.
pub(super) fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(Given::deserialize(from)?.texts().iter().flat_map(|text| text.split(',')).map(String::from).collect())
}

/// One value, read from its text. So `128` and `"128"` are the same window, and `3` may name a column.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<Option<T>, D::Error> {
    match &Given::deserialize(from)?.texts()[..] {
        [] => Ok(None),
        [text] => text.parse().map(Some).map_err(Error::custom),
        _ => Err(Error::custom("expected one value")),
    }
}

/// A value that is written with commas, or given as a list of its pieces.
pub(super) fn joined<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<Option<T>, D::Error> {
    let texts = Given::deserialize(from)?.texts();
    (!texts.is_empty()).then(|| texts.join(",").parse().map_err(Error::custom)).transpose()
}
