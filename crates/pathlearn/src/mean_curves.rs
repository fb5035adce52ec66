//! Mean curves of the training cases, which an explanation falls back on where it has no real case to compare with.

use faer::Mat;
use paths::{Channel, Path, Paths, Store, Times};
use rayon::prelude::*;

use crate::Error;
use crate::assembly::{assemble, spanning};

/// The points on each curve, and the most cases that it averages.
const CURVE_POINTS: usize = 64;
const CURVE_CASES: usize = 64;
/// A class has its own curves if it has so many cases, which hides each of them, and while the curves are few.
const FEWEST_CASES: usize = 5;
const MOST_CURVES: usize = 256;
/// How many times a difference from the mean of all cases is added to a case, to make others that stand in.
const MOVES: [f64; 3] = [1.0, 2.0, 4.0];

/// A row a channel: its mean over the training cases, at even steps through each case's span. The same follows for
/// the cases of each class that has its own.
#[derive(Clone, Debug)]
pub(crate) struct MeanCurves(pub Mat<f64>);

/// Every case once, in an order that follows no pattern: the stride is prime, and larger than any data set.
pub(crate) fn scattered(cases: usize) -> impl Iterator<Item = usize> {
    (0..cases as u64).map(move |taken| (taken * 4_294_967_311 % cases as u64) as usize)
}

impl MeanCurves {
    /// `strata` has the class of each case, or the same number for all.
    pub fn fit(store: &dyn Store, strata: &[usize]) -> Result<Self, Error> {
        let order = Vec::from_iter(scattered(store.cases()));
        let paths = store.first_chunk(&order)?;
        if paths.observations() == 0 {
            return Err(Error::NoObservations);
        }
        let mut classes = vec![Vec::new(); strata.iter().max().map_or(0, |last| last + 1)];
        paths.iter().zip(&order).for_each(|(path, &case)| classes[strata[case]].push(path));
        classes.retain(|cases| (FEWEST_CASES..paths.len()).contains(&cases.len()));
        classes.truncate(MOST_CURVES / paths.channel_count());
        let of_cases = |cases: Vec<Path<'_>>| -> Vec<_> {
            (0..paths.channel_count()).into_par_iter().map(|channel| mean_curve(&cases, channel)).collect()
        };
        let curves = Vec::from_iter([paths.iter().collect()].into_iter().chain(classes).flat_map(of_cases));
        Ok(Self(Mat::from_fn(curves.len(), CURVE_POINTS, |curve, point| curves[curve][point])))
    }

    pub fn check(&self, channels: usize) -> Result<(), Error> {
        let whole_sets = self.0.nrows().max(1).checked_next_multiple_of(channels).unwrap_or(0);
        Error::check_count("mean curves", whole_sets, self.0.nrows())?;
        Error::check_count("points on a mean curve", CURVE_POINTS, self.0.ncols())?;
        if self.0.is_all_finite() { Ok(()) } else { Err(fitting::Error::NotFinite { what: "a mean curve" }.into()) }
    }

    /// Curves that can stand in for a real case beside `path`, with its stamps and unknown covariates. The first is the
    /// mean of all cases.
    ///
    /// A model may take every smooth mean for one class. So some keep the texture of the case, which is moved towards
    /// a class's mean or away from the mean of all.
    pub fn stand_ins(&self, path: Path<'_>) -> Vec<Result<Paths<'static>, Error>> {
        let mut curves = vec![self.beside(path, 0, |_, mean, _| mean)];
        for class in 1..self.0.nrows() / path.channel_count() {
            curves.push(self.beside(path, class, |_, mean, _| mean));
            curves
                .extend(MOVES.map(|far| self.beside(path, class, |value, mean, of_all| value + far * (mean - of_all))));
        }
        curves.extend(MOVES.map(|far| self.beside(path, 0, |value, mean, _| value + far * (value - mean))));
        curves
    }

    /// The case, with each value changed by a function of it, of the mean curve in this `set` of rows, and of that of all.
    fn beside(
        &self,
        path: Path<'_>,
        set: usize,
        change: impl Fn(f64, f64, f64) -> f64,
    ) -> Result<Paths<'static>, Error> {
        let column = |(channel, series): (usize, Channel<'_>)| -> (Vec<f64>, Vec<f64>) {
            let rows =
                [set, 0].map(|set| Vec::from_iter(self.0.row(set * path.channel_count() + channel).iter().copied()));
            let point = |(time, value): (f64, f64)| {
                let share = if path.duration() > 0.0 { time / path.duration() } else { 0.5 };
                let times = Times::Even { step: 1.0 / (CURVE_POINTS - 1) as f64 };
                let [mean, of_all] =
                    rows.each_ref().map(|values| Channel { times, values }.value_at(share).unwrap_or(value));
                (time, change(value, mean, of_all))
            };
            spanning(series.points().map(point), path.duration())
        };
        assemble(&Vec::from_iter(path.channels().enumerate().map(column)), vec![f64::NAN; path.covariates().len()])
    }
}

fn mean_curve(cases: &[Path<'_>], channel: usize) -> [f64; CURVE_POINTS] {
    let observed = Vec::from_iter(cases.iter().filter(|path| !path.channel(channel).is_empty()).take(CURVE_CASES));
    let (mut curve, share) = ([0.0; CURVE_POINTS], 1.0 / observed.len() as f64);
    for path in &observed {
        let (series, step) = (path.channel(channel), path.duration() / (CURVE_POINTS - 1) as f64);
        for (point, mean) in curve.iter_mut().enumerate() {
            *mean += share * series.value_at(point as f64 * step).unwrap_or(0.0);
        }
    }
    curve.map(|mean| mean.clamp(f64::MIN, f64::MAX))
}
