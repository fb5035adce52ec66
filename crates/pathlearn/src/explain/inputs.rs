//! A model's inputs, ranked by a contribution or a share.

/// A channel as a whole, a covariate or the duration, with its contribution or its share.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Which it is.
    pub kind: InputKind,
    /// The name of the channel or covariate, or `(duration)`.
    pub name: String,
    /// Its contribution or its share.
    pub amount: f64,
}

/// With the place among the model's channels or covariates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum InputKind {
    Channel(usize),
    Covariate(usize),
    Duration,
}

impl InputKind {
    /// `channel`, `covariate` or `duration`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Channel(_) => "channel",
            Self::Covariate(_) => "covariate",
            Self::Duration => "duration",
        }
    }
}

/// Names and amounts as inputs, with the largest amount first, whatever its sign.
pub(super) fn ranked(
    channels: (&[String], &[f64]),
    covariates: (&[String], &[f64]),
    duration: Option<f64>,
) -> Vec<Input> {
    let mut inputs =
        Vec::from_iter(listed(channels, InputKind::Channel).chain(listed(covariates, InputKind::Covariate)));
    inputs.extend(duration.map(|amount| Input { kind: InputKind::Duration, name: "(duration)".into(), amount }));
    inputs.sort_by(|a, b| b.amount.abs().total_cmp(&a.amount.abs()));
    inputs
}

fn listed((names, amounts): (&[String], &[f64]), kind: fn(usize) -> InputKind) -> impl Iterator<Item = Input> {
    names.iter().zip(amounts).enumerate().map(move |(at, (name, &amount))| Input {
        kind: kind(at),
        name: name.clone(),
        amount,
    })
}

impl crate::Model {
    pub(super) fn channel_names(&self) -> Vec<String> {
        (0..self.channels.count()).map(|channel| self.channels.name(channel).into()).collect()
    }

    pub(super) fn covariate_names(&self) -> Vec<String> {
        self.covariates.iter().map(|covariate| covariate.name.clone()).collect()
    }
}
