//! What a model's predictions were found to depend on.

use faer::Mat;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::axis::Span;
use super::inputs::{Input, ranked};
use super::parts::Parts;

/// A stretch stands out if it has this many times the share that an even spread over its channel would give it.
const STANDS_OUT: f64 = 1.5;
/// The least share of a region: of everything, and of its own channel.
const LEAST_OF_ALL: f64 = 0.02;
const LEAST_OF_CHANNEL: f64 = 0.05;

/// What makes a model's predictions differ from one case to the next.
///
/// Two predictions differ by the square of their difference, or for probabilities by their symmetric Kullback–Leibler
/// divergence. Each part's share of that is its Shapley value, over pairs of real cases.
#[derive(Clone, Debug)]
pub struct Importance {
    /// The names of the model's channels.
    pub channels: Vec<String>,
    /// The names of its covariates.
    pub covariates: Vec<String>,
    /// What the cases cover of their axis.
    pub span: Span,
    /// Where the stretches meet on that axis, and its ends.
    pub edges: Vec<f64>,
    /// The share of each part. With several targets it is the mean over them.
    pub shares: Shares,
    /// The name and the shares of each of several targets, unless its prediction never varied.
    pub by_target: Vec<(String, Shares)>,
}

/// Those of all channels, all covariates and the duration add up to 1. A part that works against the others, as a
/// baseline does that is subtracted from a peak, has a share below 0.
#[derive(Clone, Debug)]
pub struct Shares {
    /// That of each channel as a whole.
    pub by_channel: Vec<f64>,
    /// A row a channel, and a column a stretch. A row adds up to its channel's share.
    pub by_stretch: Mat<f64>,
    /// That of each covariate.
    pub by_covariate: Vec<f64>,
    /// That of the cases' duration, if they differ in it.
    pub duration: Option<f64>,
}

/// Neighbouring stretches of one channel that all stand out.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Region {
    pub channel: usize,
    pub from: f64,
    pub to: f64,
    pub share: f64,
}

impl Shares {
    pub(super) fn new(parts: Parts, shares: &[f64]) -> Self {
        let by_stretch =
            Mat::from_fn(parts.channels, parts.stretches, |channel, at| shares[parts.stretch(channel, at)]);
        Self {
            by_channel: by_stretch.row_iter().map(|row| row.sum()).collect(),
            by_stretch,
            by_covariate: shares[parts.covariate(0)..parts.duration()].to_vec(),
            duration: Some(shares[parts.duration()]).filter(|&share| share != 0.0),
        }
    }
}

impl Importance {
    /// Every input with its share, largest first. `shares` are [`Self::shares`], or one of [`Self::by_target`].
    pub fn inputs(&self, shares: &Shares) -> Vec<Input> {
        ranked((&self.channels, &shares.by_channel), (&self.covariates, &shares.by_covariate), shares.duration)
    }

    /// The regions whose share is too large for chance, largest first. There are none if every share is spread evenly.
    pub fn regions(&self, shares: &Shares) -> Vec<Region> {
        let mut regions = Vec::new();
        for (channel, row) in shares.by_stretch.row_iter().enumerate() {
            let least = STANDS_OUT * row.norm_l1() / row.ncols() as f64;
            let standing_out = Vec::from_iter((0..row.ncols()).filter(|&at| row[at] > least));
            regions.extend(standing_out.chunk_by(|a, b| a + 1 == *b).map(|run| Region {
                channel,
                from: self.edges[run[0]],
                to: self.edges[run[0] + run.len()],
                share: run.iter().map(|&at| row[at]).sum(),
            }));
        }
        regions.retain(|region| region.share >= LEAST_OF_ALL.max(LEAST_OF_CHANNEL * shares.by_channel[region.channel]));
        regions.sort_by(|a, b| b.share.total_cmp(&a.share));
        regions
    }

    /// As it serialises, with each place on the axis as `place` writes it.
    pub fn to_json(&self, place: impl Fn(f64) -> Value) -> Value {
        let of = |shares: &Shares| {
            let channel = |at: usize| {
                let stretches = Vec::from_iter(shares.by_stretch.row(at).iter());
                json!({ "name": self.channels[at], "share": shares.by_channel[at], "stretches": stretches })
            };
            let covariate = |(name, share)| json!({ "name": name, "share": share });
            let region = |Region { channel, from, to, share }| json!({ "channel": self.channels[channel], "from": place(from), "to": place(to), "share": share });
            json!({
                "channels": Value::from_iter((0..self.channels.len()).map(channel)),
                "covariates": Value::from_iter(self.covariates.iter().zip(&shares.by_covariate).map(covariate)),
                "duration": shares.duration,
                "regions": Value::from_iter(self.regions(shares).into_iter().map(region)),
            })
        };
        let target = |(name, shares): &(String, Shares)| {
            let mut target = of(shares);
            target["name"] = json!(name);
            target
        };
        let mut all = of(&self.shares);
        all["axis"] = json!(self.span.kind.name());
        all["edges"] = self.edges.iter().map(|&edge| place(edge)).collect();
        all["targets"] = self.by_target.iter().map(target).collect();
        all
    }
}

impl Serialize for Importance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json(Value::from).serialize(serializer)
    }
}
