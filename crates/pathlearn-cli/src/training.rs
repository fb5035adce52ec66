//! The flags that say what to fit.

use anyhow::{Result, ensure};
use pathlearn::{Kind, Settings, Size, Target, Task};

use crate::data::Data;

/// A value of `--model`.
#[derive(Clone, Copy, clap::ValueEnum)]
enum KindFlag {
    /// Sliding functional neurons with a ridge readout: the most accurate in general
    Lifted,
    /// The stochastic linear RNN, trained by risk minimisation: linear in the path, with guarantees
    Rnn,
    /// The same network with a support vector machine as its readout
    Svm,
    /// The functional MLP: for smooth curves such as spectra
    Fmlp,
}

/// A value of `--task`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum TaskFlag {
    /// Class labels
    Classification,
    /// A number
    Regression,
    /// Whether a case is unlike the training cases, which are all normal
    Novelty,
}

impl From<TaskFlag> for Task {
    fn from(flag: TaskFlag) -> Self {
        match flag {
            TaskFlag::Classification => Self::Classification,
            TaskFlag::Regression => Self::Regression,
            TaskFlag::Novelty => Self::Novelty,
        }
    }
}

/// What to fit.
#[derive(clap::Args)]
#[command(next_help_heading = "Model", allow_negative_numbers = true)]
pub(crate) struct Training {
    /// What to predict, where the file leaves doubt; novelty needs no labels
    #[arg(long)]
    task: Option<TaskFlag>,
    /// For --task novelty: the labels of the cases to learn from, if there are others
    #[arg(long, value_name = "LABEL,LABEL", value_delimiter = ',', allow_hyphen_values = true)]
    normal: Vec<String>,
    /// For --task novelty: the familiarity below which a case is novel [default: 0.01]
    #[arg(long, value_name = "LEVEL", value_parser = crate::commands::level)]
    reject: Option<f64>,
    /// lifted suits most data, fmlp smooth curves such as spectra; rnn and svm are linear in the path
    #[arg(long = "model", value_name = "KIND", value_enum, default_value = "lifted")]
    kind: KindFlag,
    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Weight cases so that every class counts the same
    #[arg(long)]
    balanced: bool,
    /// Multiply the weight of one class's cases; may be repeated
    #[arg(long = "class-weight", value_name = "LABEL=X", value_parser = class_weight, allow_hyphen_values = true)]
    class_weights: Vec<(String, f64)>,
    /// lifted: trades time for accuracy, from 0.1 to 16 (1 by default, and 0.25 for novelty)
    #[arg(long, value_name = "X")]
    effort: Option<f64>,
    /// lifted: fit the best model whose exported blob takes at most this, as in 64KB
    #[arg(long, value_name = "SIZE")]
    max_size: Option<Size>,
    /// The level of the sets or intervals that predict then gives; cv and evaluate measure it, or else 0.9
    #[arg(long, value_name = "LEVEL")]
    coverage: Option<f64>,
    /// rnn, svm: the scale of the network's noise (chosen by cross-validation by default)
    #[arg(long, value_name = "X")]
    noise: Option<f64>,
    /// rnn, svm: the size of the network; fmlp: its hidden units
    #[arg(long, value_name = "N")]
    units: Option<usize>,
    /// svm: the weight of margin violations; fmlp: the weight decay (chosen by cross-validation by default)
    #[arg(long, value_name = "X")]
    penalty: Option<f64>,
    /// rnn, svm, fmlp: keep real elapsed time, in place of stretching each case to one length
    #[arg(long)]
    elapsed_time: bool,
    /// rnn, svm: the length T of the network's time interval (2π by default)
    #[arg(long, value_name = "X")]
    horizon: Option<f64>,
    /// rnn, svm: the bound on the spectral norm of the input map (1 by default)
    #[arg(long, value_name = "X")]
    input_bound: Option<f64>,
    /// rnn: the bound on the size of the bias (none by default)
    #[arg(long, value_name = "X")]
    bias_bound: Option<f64>,
    /// rnn, svm: draw the input map and hold it fixed, as in reservoir computing
    #[arg(long)]
    reservoir: bool,
    /// rnn: train for a PAC-Bayes bound on the error rate, at this confidence; needs --spread
    #[arg(long, value_name = "LEVEL")]
    pac_bayes: Option<f64>,
    /// rnn, svm, fmlp: what to divide all channels by, or each, in place of a fitted scaling
    #[arg(long, value_name = "X,X", value_delimiter = ',')]
    spread: Vec<f64>,
    /// rnn, svm, fmlp: what to subtract first, with --spread (0 by default)
    #[arg(long, value_name = "X,X", value_delimiter = ',', allow_hyphen_values = true)]
    centre: Vec<f64>,
    /// fmlp: the functions to project on, as in legendre:16, fourier:21, haar:32 or spline3:32
    #[arg(long, value_name = "SPACE:N")]
    basis: Option<String>,
    /// fmlp: the number of principal components (chosen by cross-validation by default)
    #[arg(long, value_name = "N")]
    components: Option<usize>,
}

impl Training {
    /// What is to be learnt of the `data`.
    pub fn target(&self, data: &Data) -> Result<Target> {
        let is_novelty = self.task() == Some(Task::Novelty);
        ensure!(is_novelty || self.normal.is_empty(), "--normal is for --task novelty");
        if is_novelty { data.normal_cases(&self.normal) } else { data.training_target(self.task()) }
    }

    pub fn task(&self) -> Option<Task> {
        self.task.map(Task::from)
    }

    /// The library's settings, once they are known to be sound.
    pub fn settings(&self) -> Result<Settings, pathlearn::Error> {
        let kind = match self.kind {
            KindFlag::Lifted => Kind::Lifted,
            KindFlag::Rnn => Kind::Rnn,
            KindFlag::Svm => Kind::Svm,
            KindFlag::Fmlp => Kind::Fmlp,
        };
        let settings = Settings {
            kind,
            seed: self.seed,
            balanced: self.balanced,
            class_weights: self.class_weights.clone(),
            effort: self.effort,
            max_size: self.max_size,
            reject: self.reject,
            coverage: self.coverage,
            noise: self.noise,
            units: self.units,
            penalty: self.penalty,
            elapsed_time: self.elapsed_time,
            horizon: self.horizon,
            input_bound: self.input_bound,
            bias_bound: self.bias_bound,
            reservoir: self.reservoir,
            pac_bayes: self.pac_bayes,
            spread: self.spread.clone(),
            centre: self.centre.clone(),
            basis: self.basis.clone(),
            components: self.components,
        };
        settings.check().map(|()| settings)
    }
}

fn class_weight(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(label, weight)| Some((label.into(), weight.trim().parse().ok()?)));
    parsed.ok_or("write a label, = and a number, as in fall=5")
}
