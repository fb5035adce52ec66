//! One covariate of a model, and the number that it makes of a value.

use std::collections::HashMap;

use pathlearn_runtime::CovariateKind;
use paths::Value;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A covariate that a model was fitted on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownCovariate {
    /// New cases must have a covariate of this name.
    pub name: String,
    /// Its levels in the order of their indices, or `None` if it is a number.
    pub levels: Option<Vec<String>>,
}

impl KnownCovariate {
    /// Whether it is a number or has levels.
    pub fn kind(&self) -> CovariateKind {
        self.levels.as_ref().map_or(CovariateKind::Number, |levels| CovariateKind::Levels(levels.len()))
    }

    pub(crate) fn encoder(&self) -> Encoder<'_> {
        let levels = self.levels.iter().flatten().enumerate();
        // A level's own spelling comes last, so that it wins over another level in small letters.
        let spellings = levels.clone().map(|(at, level)| (level.to_lowercase(), at));
        Encoder { known: self, indices: spellings.chain(levels.map(|(at, level)| (level.clone(), at))).collect() }
    }
}

pub(crate) fn kinds(covariates: &[KnownCovariate]) -> Vec<CovariateKind> {
    covariates.iter().map(KnownCovariate::kind).collect()
}

/// The name of the level that a value stands for, with single spaces, and a number in its shortest form.
pub(super) fn level_name(value: &Value) -> Option<String> {
    let name = Vec::from_iter(value.to_string().split_whitespace()).join(" ");
    match name.parse::<f64>() {
        Ok(number) if number.is_nan() => None,
        Ok(number) if number.is_finite() => Some(Value::Number(number).to_string()),
        _ => (!name.is_empty()).then_some(name),
    }
}

/// Turns the values of one covariate into numbers.
pub(crate) struct Encoder<'a> {
    known: &'a KnownCovariate,
    indices: HashMap<String, usize>,
}

impl Encoder<'_> {
    /// The value itself or the index of its level, and NaN for a gap or an unknown level. `case` is for an error.
    pub fn encode(&self, value: &Value, case: impl Fn() -> String) -> Result<f64, Error> {
        if self.known.levels.is_some() {
            return Ok(level_name(value).and_then(|name| self.index(&name)).map_or(f64::NAN, |index| index as f64));
        }
        let number = match value {
            Value::Number(number) => Some(*number),
            _ => level_name(value).map_or(Some(f64::NAN), |text| text.parse().ok()),
        };
        number.filter(|number| number.is_nan() || number.abs() <= 1e300).ok_or_else(|| Error::CovariateValue {
            case: case(),
            name: self.known.name.clone(),
            value: value.to_string(),
        })
    }

    /// That of the level with this name, in any letter case.
    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).or_else(|| self.indices.get(&name.to_lowercase())).copied()
    }
}
