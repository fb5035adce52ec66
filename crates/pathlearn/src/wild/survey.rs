//! The most extreme cases of a store, in a fixed amount of memory.

use paths::{ChunkSize, Store};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The distinct values that a ranking keeps, and the cases that it names for each.
const PLACES: usize = 8;
const NAMED: usize = 20;

/// The extremes of some cases. Those of consecutive parts can be merged, with the result of surveying the whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey {
    pub(super) cases: usize,
    /// For each channel: the cases' highest values, their lowest with the sign changed, and their largest jumps.
    pub(super) channels: Vec<[Ranking; 3]>,
    pub(super) durations: Ranking,
}

/// The largest distinct values, from the top down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ranking(pub Vec<Place>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub value: f64,
    /// How many cases have this value, and the first few of them.
    pub count: usize,
    pub cases: Vec<usize>,
}

impl Survey {
    /// Goes once over the cases.
    pub fn of(store: &dyn Store) -> Result<Self, Error> {
        let channels = store.channels();
        let mut survey = Self { cases: store.cases(), channels: vec![<_>::default(); channels], ..Self::default() };
        for chunk in store.chunks(&Vec::from_iter(0..store.cases()), ChunkSize::FIT) {
            let paths = store.load(chunk)?;
            let of_series = |series: usize| extremes(paths.get(series / channels).channel(series % channels).values);
            let all: Vec<[f64; 3]> =
                (0..chunk.len() * channels).into_par_iter().with_min_len(256).map(of_series).collect();
            for (series, extremes) in all.into_iter().enumerate().filter(|(_, extremes)| extremes[0].is_finite()) {
                for (ranking, value) in survey.channels[series % channels].iter_mut().zip(extremes) {
                    ranking.add(value, 1, [chunk[series / channels]]);
                }
            }
            paths.iter().zip(chunk).for_each(|(path, &case)| survey.durations.add(path.duration(), 1, [case]));
        }
        Ok(survey)
    }

    /// The survey of these cases followed by the `next`.
    pub fn merge(mut self, next: Self) -> Self {
        self.channels.resize(self.channels.len().max(next.channels.len()), <_>::default());
        let by_channel = self.channels.iter_mut().flatten().zip(next.channels.into_iter().flatten());
        for (ranking, more) in by_channel.chain([(&mut self.durations, next.durations)]) {
            for Place { value, count, cases } in more.0 {
                ranking.add(value, count, cases.into_iter().map(|case| self.cases + case));
            }
        }
        self.cases += next.cases;
        self
    }
}

impl Ranking {
    fn add(&mut self, value: f64, count: usize, cases: impl IntoIterator<Item = usize>) {
        let at = self.0.partition_point(|place| place.value > value);
        if at == PLACES {
            return;
        }
        if self.0.get(at).is_none_or(|place| place.value != value) {
            self.0.truncate(PLACES - 1);
            self.0.insert(at, Place { value, count: 0, cases: Vec::new() });
        }
        let place = &mut self.0[at];
        place.count += count;
        let room = NAMED - place.cases.len();
        place.cases.extend(cases.into_iter().take(room));
    }
}

/// The highest value, the lowest with its sign changed, and the largest jump from one value to the next.
/// The first two are −∞ if there are no values.
fn extremes(values: &[f64]) -> [f64; 3] {
    let later = values.get(1..).unwrap_or_default();
    let jump = largest(&values[..later.len()], later, |a, b| (b - a).abs()).clamp(0.0, f64::MAX);
    [largest(values, values, |a, _| a), largest(values, values, |a, _| -a), jump]
}

/// The largest term of two lists of one length. It goes in interleaved parts, so that it vectorises.
fn largest(first: &[f64], second: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let ((first, first_rest), (second, second_rest)) = (first.as_chunks::<8>(), second.as_chunks::<8>());
    let mut parts = [f64::NEG_INFINITY; 8];
    for (first, second) in first.iter().zip(second) {
        parts = std::array::from_fn(|lane| larger(parts[lane], term(first[lane], second[lane])));
    }
    let rest = first_rest.iter().zip(second_rest).map(|(&a, &b)| term(a, b));
    parts.into_iter().chain(rest).fold(f64::NEG_INFINITY, larger)
}
