//! The choices that a caller can make about a fit. Whatever is left out is chosen from the training cases.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Task};

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Sliding functional neurons with a ridge readout: the most accurate in general
    #[default]
    Lifted,
    /// The stochastic linear RNN, trained by risk minimisation: linear in the path, with guarantees
    Rnn,
    /// The same network with a support vector machine as its readout
    Svm,
    /// The functional MLP: for smooth curves such as spectra
    Fmlp,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What to fit, and how. Giving a setting that the kind does not use is an error.
///
/// Error messages call each field by its flag: `input_bound` is `--input-bound`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None, allow_negative_numbers = true))]
#[serde(default)]
pub struct Settings {
    /// lifted suits most data, fmlp smooth curves such as spectra; rnn and svm are linear in the path
    #[cfg_attr(feature = "clap", arg(long = "model", value_name = "KIND", default_value_t))]
    pub kind: Kind,
    /// The seed of every random draw
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t))]
    pub seed: u64,
    /// Weight cases so that every class counts the same
    #[cfg_attr(feature = "clap", arg(long))]
    pub balanced: bool,
    /// Multiply the weight of one class's cases; may be repeated
    #[cfg_attr(feature = "clap", arg(long = "class-weight", value_name = "LABEL=X", value_parser = class_weight, allow_hyphen_values = true))]
    pub class_weights: Vec<(String, f64)>,
    /// lifted: trades time for accuracy, from 0.1 to 16 (1 by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub effort: Option<f64>,
    /// rnn, svm: the scale of the network's noise (chosen by cross-validation by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub noise: Option<f64>,
    /// rnn, svm: the size of the network; fmlp: its hidden units
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub units: Option<usize>,
    /// svm: the weight of margin violations; fmlp: the weight decay (chosen by cross-validation by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub penalty: Option<f64>,
    /// rnn, svm, fmlp: keep real elapsed time, in place of stretching each case to one length
    #[cfg_attr(feature = "clap", arg(long))]
    pub elapsed_time: bool,
    /// rnn, svm: the length T of the network's time interval (2π by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub horizon: Option<f64>,
    /// rnn, svm: the bound on the spectral norm of the input map (1 by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub input_bound: Option<f64>,
    /// rnn: the bound on the size of the bias (none by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X"))]
    pub bias_bound: Option<f64>,
    /// rnn, svm: draw the input map and hold it fixed, as in reservoir computing
    #[cfg_attr(feature = "clap", arg(long))]
    pub reservoir: bool,
    /// rnn: train for a PAC-Bayes bound on the error rate, at this confidence; needs --spread
    #[cfg_attr(feature = "clap", arg(long, value_name = "LEVEL"))]
    pub pac_bayes: Option<f64>,
    /// rnn, svm, fmlp: what to divide all channels by, or each, in place of a fitted scaling
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,X", value_delimiter = ','))]
    pub spread: Vec<f64>,
    /// rnn, svm, fmlp: what to subtract first, with --spread (0 by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,X", value_delimiter = ',', allow_hyphen_values = true))]
    pub centre: Vec<f64>,
    /// fmlp: the functions to project on, as in legendre:16, fourier:21, haar:32 or spline3:32
    #[cfg_attr(feature = "clap", arg(long, value_name = "SPACE:N"))]
    pub basis: Option<String>,
    /// fmlp: the number of principal components (chosen by cross-validation by default)
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub components: Option<usize>,
}

impl Settings {
    /// The defaults for one kind.
    pub fn new(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Refuses what no data could make right: a value out of range, or a setting of another kind.
    pub fn check(&self) -> Result<(), Error> {
        use Kind::*;
        let used = |name, given: bool, kinds: &[Kind]| {
            if given && !kinds.contains(&self.kind) {
                Err(Error::UnusedSetting { kind: self.kind, name })
            } else {
                Ok(())
            }
        };
        let number = |name, value: Option<f64>, kinds: &[Kind], sound: &dyn Fn(f64) -> bool, remedy| {
            used(name, value.is_some(), kinds)?;
            let unsound = value.filter(|&value| !(value.is_finite() && sound(value)));
            unsound.map_or(Ok(()), |value| Err(Error::Setting { name, value: value.to_string(), remedy }))
        };
        for (_, weight) in &self.class_weights {
            number("--class-weight", Some(*weight), &[self.kind], &|weight| weight >= 0.0, "use a number from 0 up")?;
        }
        number("--effort", self.effort, &[Lifted], &|effort| (0.1..=16.0).contains(&effort), "use 0.1 to 16")?;
        number("--noise", self.noise, &[Rnn, Svm], &|noise| noise >= 0.0, "use a number from 0 up")?;
        let (units, components) = (self.units.map(|n| n as f64), self.components.map(|n| n as f64));
        number("--units", units, &[Rnn, Svm, Fmlp], &|units| (1.0..=2000.0).contains(&units), "use 1 to 2000")?;
        number("--components", components, &[Fmlp], &|components| components >= 1.0, "use 1 or more")?;
        let positive = |name, value, kinds| number(name, value, kinds, &|value| value > 0.0, "use a positive number");
        // Without noise, the RNN too is fitted by the soft margin.
        positive("--penalty", self.penalty, if self.noise == Some(0.0) { &[Rnn, Svm] } else { &[Svm, Fmlp] })?;
        positive("--horizon", self.horizon, &[Rnn, Svm])?;
        positive("--input-bound", self.input_bound, &[Rnn, Svm])?;
        number("--bias-bound", self.bias_bound, &[Rnn], &|bound| bound >= 0.0, "use a number from 0 up")?;
        self.spread.iter().try_for_each(|&spread| positive("--spread", Some(spread), &[Rnn, Svm, Fmlp]))?;
        for &centre in &self.centre {
            number(
                "--centre",
                Some(centre),
                &[Rnn, Svm, Fmlp],
                &|_| !self.spread.is_empty(),
                "give a number, and --spread too",
            )?;
        }
        number(
            "--pac-bayes",
            self.pac_bayes,
            &[Rnn],
            &|level| level > 0.0 && level < 1.0,
            "use a number between 0 and 1",
        )?;
        let remedy = "the bound is void if scaling or timing is fitted to the same cases, so give a --spread (and \
                      --centre) known beforehand, and no --elapsed-time";
        number("--pac-bayes", self.pac_bayes, &[Rnn], &|_| !self.spread.is_empty() && !self.elapsed_time, remedy)?;
        used("--reservoir", self.reservoir, &[Rnn, Svm])?;
        used("--elapsed-time", self.elapsed_time, &[Rnn, Svm, Fmlp])?;
        used("--basis", self.basis.is_some(), &[Fmlp])?;
        self.basis.as_deref().map(crate::kinds::basis).transpose().map(drop)
    }

    pub(crate) fn check_for(&self, task: Task) -> Result<(), Error> {
        self.check()?;
        match (task, self.kind) {
            (Task::Classification, _) => Ok(()),
            (_, kind @ (Kind::Rnn | Kind::Svm)) => {
                Err(Error::Unsupported { kind, what: "regression", instead: "lifted or fmlp" })
            }
            _ if self.balanced || !self.class_weights.is_empty() => Err(Error::Setting {
                name: "class weights",
                value: "used".into(),
                remedy: "a regressor has no classes",
            }),
            _ => Ok(()),
        }
    }
}

#[cfg(feature = "clap")]
fn class_weight(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(label, weight)| Some((label.into(), weight.trim().parse().ok()?)));
    parsed.ok_or("write a label, = and a number, as in fall=5")
}
