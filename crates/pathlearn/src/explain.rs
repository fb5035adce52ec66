//! Which channels and which stretches of time drove a prediction, found by occlusion.

use faer::Mat;
use fitting::metrics::quantile;
use pathlearn_runtime::familiarity::trust;
use paths::{Channel, Path, Paths, PathsBuilder, Store};
use rayon::prelude::*;

use crate::kinds::Fitted;
use crate::mean_curves::CURVE_POINTS;
use crate::target::class_of;
use crate::{Cases, Error, Model, Predictions};
use pathlearn_runtime::margins::deficit;

/// The most stretches of a case, and the fewest observations that each should hold.
const STRETCHES: usize = 24;
const STRETCH_POINTS: usize = 3;
/// The most channels that are divided into stretches. Each costs [`STRETCHES`] predictions.
const LEADING: usize = 32;

/// How much of one case's output each part of it accounts for.
///
/// A part's contribution is how far the output falls when that part alone is replaced by the training cases' mean
/// curve. The output is the predicted value, or the log odds of a class against its strongest rival. For the linear
/// models, the contributions add up to the case's lead over the mean curve. For the others, a stretch keeps the
/// channel's overall level, whose own contribution is shared evenly among the stretches.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The class that is explained and its rival, or `None` for a regressor.
    pub classes: Option<(usize, usize)>,
    /// The probability of that class, or the predicted value.
    pub prediction: f64,
    /// The contribution of each of the model's channels as a whole.
    pub by_channel: Vec<f64>,
    /// The observed channels, strongest first and 32 at most.
    pub leading: Vec<usize>,
    /// Where the stretches meet, in time since the start of the case.
    pub edges: Vec<f64>,
    /// A row for each of `leading`, and a column a stretch.
    pub contributions: Mat<f64>,
    /// A row for each of `leading`: the mean curve, at even steps from the start of the case to its end.
    pub mean_curves: Mat<f64>,
    /// The case alone, with the model's channels.
    pub path: Paths<'static>,
}

/// The case, with each observation of `channel` lowered by its own amount.
fn lowered(path: Path<'_>, channel: usize, amounts: &[f64]) -> Result<Paths<'static>, Error> {
    let column = |(at, series): (usize, Channel)| -> (Vec<f64>, Vec<f64>) {
        let amount = |point: usize| if at == channel { amounts[point] } else { 0.0 };
        let points = series.points().enumerate().map(|(point, (time, value))| (time, value - amount(point)));
        // Gaps at both ends keep the case's span.
        [(0.0, f64::NAN)].into_iter().chain(points).chain([(path.duration(), f64::NAN)]).unzip()
    };
    let columns: Vec<_> = path.channels().enumerate().map(column).collect();
    let mut builder = PathsBuilder::new(columns.len());
    builder.push_stamped(&Vec::from_iter(columns.iter().map(|(times, values)| (&times[..], &values[..]))))?;
    let covariates = paths::CovariateRows::new(path.covariates().len(), path.covariates().to_vec());
    Ok(builder.finish().with_covariates(covariates)?)
}

impl Model {
    /// Explains the prediction for the case at position `case`, or how it stands to the class with the given `label`.
    ///
    /// It costs one prediction for each channel, and 25 more for each of the leading ones.
    pub fn explain<'a>(
        &self,
        cases: impl Into<Cases<'a>>,
        case: usize,
        label: Option<&str>,
    ) -> Result<Explanation, Error> {
        self.refuse_several("explanations of a case")?;
        let cases = cases.into();
        if case >= cases.len() {
            return Err(Error::setting("case", case, "there is no such case"));
        }
        let alone = self.matched(self.channels.align(cases)?.load(&[case])?, cases, case)?.into_owned();
        let path = alone.get(0);
        let predict = |paths: &Paths<'_>| self.answer(paths, |_| cases.id(case));
        let whole = predict(&alone)?;
        let classes = self.contest(&whole.of(0), label)?;
        // Occlusion makes a case less familiar, which says nothing of the class. So the flattening is undone.
        let output = |answer: &Predictions| match classes {
            Some((class, rival)) => {
                -deficit(answer[(0, class)], answer[(0, rival)]) / answer.familiarity(0).map_or(1.0, trust)
            }
            None => answer[(0, 0)],
        };
        let excess = Vec::from_iter((0..path.channel_count()).map(|channel| self.mean_curves.excess(path, channel)));
        let fall = |channel: usize, amount: &dyn Fn(f64, f64) -> f64| -> Result<f64, Error> {
            let amounts: Vec<f64> = excess[channel].iter().map(|&(share, excess)| amount(share, excess)).collect();
            if amounts.iter().all(|&amount| amount == 0.0) {
                return Ok(0.0);
            }
            Ok(output(&whole) - output(&predict(&lowered(path, channel, &amounts)?)?))
        };

        let by_channel = (0..path.channel_count()).into_par_iter().map(|channel| fall(channel, &|_, excess| excess));
        let by_channel: Vec<f64> = by_channel.collect::<Result<_, _>>()?;
        let mut leading: Vec<usize> = (0..by_channel.len()).filter(|&at| !path.channel(at).is_empty()).collect();
        leading.sort_by(|&a, &b| by_channel[b].abs().total_cmp(&by_channel[a].abs()));
        leading.truncate(LEADING);

        let count = (path.length() / STRETCH_POINTS).clamp(1, STRETCHES);
        let stretches = |&channel: &usize| -> Result<Vec<f64>, Error> {
            // Moving one stretch to another level would make a bump, which a model that sees shape would react to.
            let level = match self.fitted {
                Fitted::Linear(_) => 0.0,
                _ => quantile(&Vec::from_iter(excess[channel].iter().map(|point| point.1)), 0.5),
            };
            let of_level = fall(channel, &|_, _| level)? / count as f64;
            let of_shape = |at| fall(channel, &|share, excess| membership(share, at, count) * (excess - level));
            (0..count).into_par_iter().map(|at| Ok(of_level + of_shape(at)?)).collect()
        };
        let parts: Vec<Vec<f64>> = leading.par_iter().map(stretches).collect::<Result<_, _>>()?;
        Ok(Explanation {
            classes,
            prediction: whole[(0, classes.map_or(0, |(class, _)| class))],
            by_channel,
            edges: (0..=count).map(|edge| path.duration() * edge as f64 / count as f64).collect(),
            contributions: Mat::from_fn(leading.len(), count, |row, stretch| parts[row][stretch]),
            mean_curves: Mat::from_fn(leading.len(), CURVE_POINTS, |row, point| {
                self.mean_curves.0[(leading[row], point)]
            }),
            leading,
            path: alone,
        })
    }

    /// The class to explain, and the most probable of the others.
    fn contest(&self, probabilities: &[f64], label: Option<&str>) -> Result<Option<(usize, usize)>, Error> {
        let class = match (self.classes(), label) {
            (Some(names), Some(label)) => class_of(names, label)?,
            (Some(_), None) => fitting::argmax(probabilities.iter().copied()),
            (None, Some(label)) => {
                return Err(Error::UnknownClass { label: label.into(), known: "none in this model".into() });
            }
            (None, None) => return Ok(None),
        };
        let others = probabilities.iter().enumerate().map(|(at, &p)| if at == class { -1.0 } else { p });
        Ok(Some((class, fitting::argmax(others))))
    }
}

/// How far the point at `share` of the span belongs to one of `count` stretches. Neighbours fade into each other over
/// half a stretch, so that occlusion adds no sharp step, and a point's memberships add up to 1.
fn membership(share: f64, stretch: usize, count: usize) -> f64 {
    let past = |edge: usize| match edge {
        0 => 1.0,
        _ if edge == count => 0.0,
        _ => (0.5 + 2.0 * (share * count as f64 - edge as f64)).clamp(0.0, 1.0),
    };
    past(stretch) - past(stretch + 1)
}
