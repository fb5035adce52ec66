//! The weight functions of a functional MLP, on the axis and in the units of its training cases.

use faer::Mat;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::axis::{AxisKind, Span};
use crate::kinds::Fitted;
use crate::{Error, Expectations, Model};

/// The fewest points at which the functions are given, and how many each function of the basis adds.
const FEWEST_POINTS: usize = 200;
const POINTS_PER_FUNCTION: usize = 4;

/// A functional MLP as curves. With T the logistic function, and means taken along the axis, its output is
///
/// offset + Σₗ effectₗ T(biasₗ + Σ over channels of the mean of wₗ x).
///
/// The channels x are in their own units. The output is the predicted value, or a score for each class before calibration.
#[derive(Clone, Debug)]
pub struct WeightFunctions {
    /// The names of the channels.
    pub channels: Vec<String>,
    /// What the functions cover of the axis.
    pub span: Span,
    /// The points at which they are given, at even steps from its start to its end.
    pub positions: Vec<f64>,
    /// For each hidden unit, wₗ: a row a channel, and a column a point. The unit with the largest effect comes first.
    pub weights: Vec<Mat<f64>>,
    /// One for each unit.
    pub biases: Vec<f64>,
    /// A row a unit, and a column for each of the model's outputs.
    pub effects: Mat<f64>,
    /// One for each output. A class that had no training case has −∞.
    pub offsets: Vec<f64>,
}

impl Serialize for WeightFunctions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { channels, span, positions, weights, biases, effects, offsets } = self;
        let rows =
            |matrix: &Mat<f64>| Value::from_iter(matrix.row_iter().map(|row| Value::from_iter(row.iter().copied())));
        let all = json!({
            "channels": channels,
            "axis": span.kind.name(),
            "positions": positions,
            "weights": Value::from_iter(weights.iter().map(rows)),
            "biases": biases,
            "effects": rows(effects),
            "offsets": offsets,
        });
        all.serialize(serializer)
    }
}

impl Model {
    /// The weight functions of a functional MLP. The other kinds have none.
    pub fn weight_functions(&self) -> Result<WeightFunctions, Error> {
        let Fitted::Functional(fitted) = &self.fitted else {
            let instead = "`kind=fmlp`; importance works for every kind";
            return Err(Error::Unsupported { kind: self.settings.kind, what: "weight functions", instead });
        };
        let fmlp::Parts { basis, clock, network, .. } = fitted.model.parts();
        let (centres, spreads) = (fitted.scaling.centres(), fitted.scaling.spreads());
        let steps = FEWEST_POINTS.max(POINTS_PER_FUNCTION * basis.dimension());
        let shares = Vec::from_iter((0..=steps).map(|point| point as f64 / steps as f64));
        let mut units = Vec::from_iter(0..network.biases().len());
        let strength = |unit: usize| network.outputs().row(unit).norm_l2();
        units.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));

        let weights_of = |&unit: &usize| {
            Mat::from_fn(spreads.len(), shares.len(), |channel, point| {
                let weight = fitted.model.weight_function(unit, channel, shares[point] * clock.horizon());
                if spreads[channel] > 0.0 { weight * clock.horizon() / spreads[channel] } else { 0.0 }
            })
        };
        let weights = Vec::from_iter(units.iter().map(weights_of));
        // The network subtracts each channel's centre, which here goes into the bias, by the trapezoidal rule.
        let bias_of = |(&unit, weights): (&usize, &Mat<f64>)| {
            let means = weights.row_iter().map(|row| (row.sum() - (row[0] + row[steps]) / 2.0) / steps as f64);
            network.biases()[unit] - means.zip(centres).map(|(mean, centre)| mean * centre).sum::<f64>()
        };
        let outputs = network.offsets().len();
        let effects = Mat::from_fn(units.len(), outputs, |at, output| network.outputs()[(units[at], output)]);
        let offsets = Mat::from_fn(1, outputs, |_, output| network.offsets()[output]);
        let span = span(self.expectations(), clock.window());
        Ok(WeightFunctions {
            channels: self.channel_names(),
            span,
            positions: shares.iter().map(|&share| span.at(share)).collect(),
            biases: units.iter().zip(&weights).map(bias_of).collect(),
            weights,
            effects: self.arrange(effects, 0.0, |unit| unit.to_string())?,
            offsets: self
                .arrange(offsets, f64::NEG_INFINITY, |unit| unit.to_string())?
                .row(0)
                .iter()
                .copied()
                .collect(),
        })
    }
}

/// What the network's interval stands for. With a `window` it is real time, and every case ends where it does.
fn span(expects: Option<&Expectations>, window: Option<f64>) -> Span {
    let time_unit = expects.and_then(|expects| expects.time_unit);
    let has_stamps = expects.is_some_and(|expects| expects.has_stamps);
    let durations = expects.map(|expects| expects.durations);
    let same_duration = durations.filter(|it| it.least == it.greatest).map(|it| it.least);
    // Dates of training cases mean nothing for new ones, so an axis of time counts from the start.
    let axis = expects.and_then(Expectations::axis).filter(|_| time_unit.is_none());
    let (kind, start, length) = match (axis, window.or(same_duration)) {
        (Some(axis), _) => (AxisKind::Stamps { time_unit }, axis.least, axis.greatest - axis.least),
        (None, Some(length)) if has_stamps => (AxisKind::Elapsed { time_unit }, 0.0, length),
        (None, Some(length)) if expects.is_some() => (AxisKind::Rows, 0.0, length),
        (None, _) => (AxisKind::Share, 0.0, 1.0),
    };
    Span { kind, start, length }
}
