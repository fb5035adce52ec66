//! The choices that a caller can make about a fit. Whatever is left out is chosen from the training cases.

use fmlp::{Basis, Space};
use serde::{Deserialize, Serialize};

use crate::{Error, Kind, Size, Task};

/// What to fit, and how. Giving a setting that the kind does not use is an error.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The kind of model.
    pub kind: Kind,
    /// The seed of every random draw.
    pub seed: u64,
    /// Weight cases so that every class counts the same.
    pub balanced: bool,
    /// Multiply the weight of one class's cases.
    pub class_weights: Vec<(String, f64)>,
    /// lifted: trades time for accuracy, from 0.1 to 16 (1 by default, and 0.25 for novelty).
    pub effort: Option<f64>,
    /// lifted: the most that the model's blob may take, as in 64KB.
    pub max_size: Option<Size>,
    /// For novelty: the familiarity below which a case is novel (0.01 by default).
    pub reject: Option<f64>,
    /// The level of the model's sets or intervals, where none is asked for later.
    pub coverage: Option<f64>,
    /// rnn, svm: the scale of the network's noise (chosen by cross-validation by default).
    pub noise: Option<f64>,
    /// rnn, svm: the size of the network; fmlp: its hidden units.
    pub units: Option<usize>,
    /// svm: the weight of margin violations; fmlp: the weight decay (chosen by cross-validation by default).
    pub penalty: Option<f64>,
    /// rnn, svm, fmlp: keep real elapsed time, in place of stretching each case to one length.
    pub elapsed_time: bool,
    /// rnn, svm: the length T of the network's time interval (2π by default).
    pub horizon: Option<f64>,
    /// rnn, svm: the bound on the spectral norm of the input map (1 by default).
    pub input_bound: Option<f64>,
    /// rnn: the bound on the size of the bias (none by default).
    pub bias_bound: Option<f64>,
    /// rnn, svm: draw the input map and hold it fixed, as in reservoir computing.
    pub reservoir: bool,
    /// rnn: train for a PAC-Bayes bound on the error rate, at this confidence; needs `spread`.
    pub pac_bayes: Option<f64>,
    /// rnn, svm, fmlp: what to divide all channels by, or each, in place of a fitted scaling.
    pub spread: Vec<f64>,
    /// rnn, svm, fmlp: what to subtract first, with `spread` (0 by default).
    pub centre: Vec<f64>,
    /// fmlp: the functions to project on, as in legendre:16, fourier:21, haar:32 or spline3:32.
    pub basis: Option<String>,
    /// fmlp: the number of principal components (chosen by cross-validation by default).
    pub components: Option<usize>,
}

/// Whether a number is allowed, and what to use if not.
type Rule = (fn(f64) -> bool, &'static str);

const POSITIVE: Rule = (|value| value > 0.0, "use a positive number");
const NOT_NEGATIVE: Rule = (|value| value >= 0.0, "use a number from 0 up");
const ANY: Rule = (|_| true, "use a finite number");
const PROBABILITY: Rule = (|value| value > 0.0 && value < 1.0, "use a number between 0 and 1");
const EFFORT: Rule = (|value| lift::EFFORTS.contains(&value), "use 0.1 to 16");
const UNITS: Rule = (|value| (1.0..=2000.0).contains(&value), "use 1 to 2000");

impl Settings {
    /// The seed, and every setting that is not its kind's default, by name.
    pub fn chosen(&self) -> serde_json::Map<String, serde_json::Value> {
        let defaults = serde_json::json!(Self::new(self.kind));
        let mut chosen = serde_json::json!(self).as_object().cloned().unwrap_or_default();
        chosen.retain(|name, value| name == "seed" || *value != defaults[name]);
        chosen
    }

    /// The defaults for one kind.
    pub fn new(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Refuses what no data could make right: a value out of range, or a setting of another kind.
    pub fn check(&self) -> Result<(), Error> {
        use Kind::*;
        // Without noise, the RNN too is fitted by the soft margin.
        let penalised: &[Kind] = if self.noise == Some(0.0) { &[Rnn, Svm] } else { &[Svm, Fmlp] };
        let class_weights = self.class_weights.iter().map(|(_, weight)| *weight);
        self.check_numbers("class_weights", class_weights, &[self.kind], NOT_NEGATIVE)?;
        self.check_numbers("effort", self.effort, &[Lifted], EFFORT)?;
        self.check_numbers("reject", self.reject, &[Lifted], PROBABILITY)?;
        self.check_numbers("coverage", self.coverage, &[self.kind], PROBABILITY)?;
        self.check_numbers("noise", self.noise, &[Rnn, Svm], NOT_NEGATIVE)?;
        self.check_numbers("units", self.units.map(|count| count as f64), &[Rnn, Svm, Fmlp], UNITS)?;
        self.check_numbers("components", self.components.map(|count| count as f64), &[Fmlp], POSITIVE)?;
        self.check_numbers("penalty", self.penalty, penalised, POSITIVE)?;
        self.check_numbers("horizon", self.horizon, &[Rnn, Svm], POSITIVE)?;
        self.check_numbers("input_bound", self.input_bound, &[Rnn, Svm], POSITIVE)?;
        self.check_numbers("bias_bound", self.bias_bound, &[Rnn], NOT_NEGATIVE)?;
        self.check_numbers("spread", self.spread.iter().copied(), &[Rnn, Svm, Fmlp], POSITIVE)?;
        self.check_numbers("centre", self.centre.iter().copied(), &[Rnn, Svm, Fmlp], ANY)?;
        self.check_numbers("pac_bayes", self.pac_bayes, &[Rnn], PROBABILITY)?;
        self.check_used("max_size", self.max_size.is_some(), &[Lifted])?;
        self.check_used("reservoir", self.reservoir, &[Rnn, Svm])?;
        self.check_used("elapsed_time", self.elapsed_time, &[Rnn, Svm, Fmlp])?;
        self.check_used("basis", self.basis.is_some(), &[Fmlp])?;
        if !self.centre.is_empty() && self.spread.is_empty() {
            return Err(Error::setting("centre", "given alone", "give `spread` too"));
        }
        if self.pac_bayes.is_some() && (self.spread.is_empty() || self.elapsed_time) {
            let remedy = "the bound is void if scaling or timing is fitted to the same cases, so give a `spread` (and \
                          `centre`) known beforehand, and no `elapsed_time`";
            return Err(Error::setting("pac_bayes", "used here", remedy));
        }
        self.parsed_basis().map(drop)
    }

    pub(crate) fn check_for(&self, task: Task) -> Result<(), Error> {
        self.check()?;
        match (task, self.kind) {
            (Task::Classification | Task::Regression, _) if self.reject.is_some() => {
                Err(Error::setting("reject", "used in this fit", "it is for `task=novelty`; give it when you predict"))
            }
            (Task::Classification, _) => Ok(()),
            (Task::Novelty, kind @ (Kind::Rnn | Kind::Svm | Kind::Fmlp)) => {
                Err(Error::Unsupported { kind, what: "novelty detection", instead: "`kind=lifted`" })
            }
            (_, kind @ (Kind::Rnn | Kind::Svm)) => {
                Err(Error::Unsupported { kind, what: "regression", instead: "`kind=lifted` or `kind=fmlp`" })
            }
            _ if self.balanced => Err(Error::setting("balanced", "used", "only a classifier has classes")),
            _ if !self.class_weights.is_empty() => {
                Err(Error::setting("class_weights", "used", "only a classifier has classes"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn parsed_basis(&self) -> Result<Option<Basis>, Error> {
        let Some(text) = &self.basis else { return Ok(None) };
        let parse =
            |(space, dimension): (&str, &str)| Basis::new(space.parse::<Space>().ok()?, dimension.parse().ok()?).ok();
        let remedy = "give legendre, fourier, haar or spline3 with a dimension that suits it, as in spline3:32";
        text.split_once(':')
            .and_then(parse)
            .map(Some)
            .ok_or_else(|| Error::setting("basis", format!("{text:?}"), remedy))
    }

    fn check_used(&self, name: &'static str, given: bool, kinds: &[Kind]) -> Result<(), Error> {
        if given && !kinds.contains(&self.kind) { Err(Error::UnusedSetting { kind: self.kind, name }) } else { Ok(()) }
    }

    fn check_numbers(
        &self,
        name: &'static str,
        values: impl IntoIterator<Item = f64>,
        kinds: &[Kind],
        (allowed, remedy): Rule,
    ) -> Result<(), Error> {
        values.into_iter().try_for_each(|value| {
            self.check_used(name, true, kinds)?;
            if value.is_finite() && allowed(value) { Ok(()) } else { Err(Error::setting(name, value, remedy)) }
        })
    }
}
