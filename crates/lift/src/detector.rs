//! The novelty detector: the default model's features and familiarity, with no readout.

use fitting::Blocks;
use fitting::familiarity::{Example, Familiarity, STEPS, bytes_of, spread_columns};
use fitting::ridge::Standardiser;
use pathlearn_runtime::familiarity::{MAX_COMPARED, Measure, Ranges, Verdict};
use pathlearn_runtime::{BATCH, CovariateKind};
use paths::{Paths, Scaling, Store, Subset, pick};
use rayon::prelude::*;

use crate::case::{Borrowed, grown};
use crate::familiar::{Memory, ranges};
use crate::lift::{Lift, sampling_order};
use crate::recipe::novelty_emphasis;
use crate::small::budget::{self, Budget, bare_familiarity};
use crate::small::catalogue::{self, Catalogue};
use crate::small::choice::{Choice, evenly};
use crate::{Error, Settings};

/// The most cases that are held out to learn what oddness is usual, and the most that are kept to compare with.
const EXAMPLES: usize = 4096;
const LANDMARKS: usize = 1024;
/// The cases whose features are held at once. The first so many fix the standardisation.
const HELD: usize = 512;
/// Each end of a range moves out by so many mean gaps between blocks. A range's ends count as at most this far apart.
const MARGIN: f64 = 4.0;
const WIDEST_RATIO: f64 = 3.0;
/// The share of its value by which a channel that was constant in training must move to be far out of range.
const LEAST_CHANGE: f64 = 1e-6;

/// A model of normal cases alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Detector {
    lift: Lift,
    standardiser: Standardiser,
    familiarity: Familiarity,
    /// That of the channels' ranges.
    scaling: Scaling,
}

/// A detector's fit whose neurons are drawn, so that it can say how much memory the rest will take.
#[derive(Debug)]
pub struct DetectorFit<'a> {
    store: &'a dyn Store,
    lift: Lift,
    sample: Vec<usize>,
    memory: Memory,
}

impl<'a> DetectorFit<'a> {
    /// The default effort. Distances need fewer neurons than a readout, and are no better with more.
    pub const EFFORT: f64 = 0.25;

    /// Draws the neurons.
    pub fn start(store: &'a dyn Store, Settings { effort, seed }: Settings) -> Result<Self, Error> {
        let mut sample = sampling_order(store.cases(), seed);
        sample.truncate(EXAMPLES);
        let memory = Memory { compared: MAX_COMPARED, landmarks: LANDMARKS, steps: STEPS };
        Ok(Self { store, lift: Lift::fit(store, effort, seed)?, sample, memory })
    }

    /// Says that the store's cases have covariates, of these `kinds`.
    pub fn with_covariates(self, kinds: &[CovariateKind]) -> Result<Self, Error> {
        Ok(Self { lift: self.lift.with_covariates(self.store, kinds)?, ..self })
    }

    /// As [`Fit::bare`](crate::Fit::bare).
    pub fn bare(&self) -> Result<Detector, Error> {
        let familiarity = bare_familiarity(self.store.channels());
        let nothing = vec![0.0; familiarity.columns.len()];
        Detector::new(
            catalogue::bare(&self.lift)?,
            Standardiser { centres: nothing.clone(), scales: nothing },
            familiarity,
        )
    }

    /// The fewest bytes beyond [`Self::bare`] that [`Self::within`] can make a detector of.
    pub fn least_spare(&self) -> usize {
        budget::least_spare(1)
    }

    /// Makes the detector's blob at most `spare` bytes larger than that of [`Self::bare`].
    pub fn within(self, spare: usize) -> Result<Self, Error> {
        let (lift, catalogue) = (catalogue::with_rounded_neurons(&self.lift)?, Catalogue::of(&self.lift));
        let budget = Budget::for_detector(spare, self.sample.len().min(LANDMARKS));
        let Choice { staying, columns } = Choice::new(&catalogue, &evenly(&catalogue, &weights(&lift)), budget);
        Ok(Self { lift: staying.of(&lift)?, memory: Memory { compared: columns.len(), ..budget.memory }, ..self })
    }

    /// About the most bytes that [`Self::finish`] needs, on rayon's current pool of threads.
    pub fn bytes(&self) -> usize {
        let (cases, scratch) = (self.sample.len(), 4 * self.lift.view().room(f64::INFINITY));
        let features = 8 * cases.min(HELD) * self.lift.width() + cases * (2 * MAX_COMPARED + 4 * LANDMARKS);
        features + 3 * self.store.chunk_bytes() + (rayon::current_num_threads() + 4) * scratch
    }

    /// Learns how odd a normal case is beside those of other `blocks`.
    pub fn finish(self, blocks: &Blocks) -> Result<Detector, Error> {
        let Self { store, lift, sample, memory } = self;
        let (expected, found) = (store.cases(), blocks.of_cases().len());
        if expected != found {
            return Err(fitting::Error::Count { what: "cases in blocks", expected, found }.into());
        }
        let features = |cases| lift.transform(&Subset { whole: store, cases });
        let (first, others) = sample.split_at(sample.len().min(HELD));
        let first_rows = features(first)?;
        let standardiser = Standardiser::fit(&first_rows, &lift.feature_sets());
        let if_varying = |(weight, &scale): (f64, &f32)| if scale > 0.0 { weight } else { 0.0 };
        let weights = Vec::from_iter(weights(&lift).into_iter().zip(&standardiser.scales).map(if_varying));
        let columns = spread_columns(&weights, memory.compared);

        let mut examples = Vec::with_capacity(sample.len());
        let mut add = |cases: &[usize], mut rows: Vec<f32>| {
            standardiser.view().apply(&mut rows);
            examples.extend(cases.iter().zip(rows.chunks(lift.width())).map(|(&case, row)| Example {
                bytes: bytes_of(row, &columns),
                block: blocks.of_cases()[case],
                class: 0,
                indecision: None,
            }));
        };
        add(first, first_rows);
        for cases in others.chunks(HELD) {
            add(cases, features(cases)?);
        }
        let mut ranges = ranges(store, &sample, &watchful_scaling(&lift)?)?;
        ranges.iter_mut().for_each(|ranges| add_margin(ranges, blocks.count()));
        let places = Vec::from_iter(columns.iter().map(|&column| column as usize));
        let standardiser =
            Standardiser { centres: pick(&standardiser.centres, &places), scales: pick(&standardiser.scales, &places) };
        Detector::new(
            lift,
            standardiser,
            Familiarity::fit(columns, &examples, memory.landmarks, ranges).in_steps(memory.steps),
        )
    }
}

/// How much each feature should count in a distance.
fn weights(lift: &Lift) -> Vec<f64> {
    // The covariates come last, and may have more sets than the layout has kinds.
    let emphases = Vec::from_iter(lift.view().layout().map(|(kind, _)| novelty_emphasis(kind)));
    let sets = lift.feature_sets().into_iter().zip(emphases.into_iter().chain(std::iter::repeat(1.0)));
    sets.flat_map(|(set, emphasis)| vec![emphasis * set.weight / set.columns.len() as f64; set.columns.len()]).collect()
}

/// The ranges of a few blocks fall well short of those of all normal cases. A spread or a roughness widens by a factor.
fn add_margin(ranges: &mut Ranges, blocks: usize) {
    let share = MARGIN / (blocks.max(2) - 1) as f64;
    for (measure, [least, greatest]) in Measure::ALL.into_iter().zip(ranges) {
        (*least, *greatest) = if measure == Measure::Level {
            let margin = share * (*greatest - *least);
            (*least - margin, *greatest + margin)
        } else {
            // One flat case must not widen the range without end.
            let factor = (*greatest / *least).min(WIDEST_RATIO).powf(share);
            (*least / factor, *greatest * factor)
        };
    }
}

/// The lift is blind to a channel that was constant in training, but any change in one is news.
fn watchful_scaling(lift: &Lift) -> Result<Scaling, Error> {
    let scaling = &lift.parts().first.scaling;
    let spread = |(&centre, &spread): (&f64, &f64)| match (centre, spread) {
        (0.0, 0.0) => LEAST_CHANGE,
        (_, 0.0) => LEAST_CHANGE * centre.abs(),
        _ => spread,
    };
    Ok(Scaling::new(scaling.centres().to_vec(), scaling.centres().iter().zip(scaling.spreads()).map(spread).collect())?)
}

impl Detector {
    /// Checks that the parts belong together.
    pub fn new(lift: Lift, standardiser: Standardiser, familiarity: Familiarity) -> Result<Self, Error> {
        let detector = Self { scaling: watchful_scaling(&lift)?, lift, standardiser, familiarity };
        detector.view().check().map_err(Error::Flawed)?;
        Ok(detector)
    }

    /// What [`Self::new`] takes.
    pub fn parts(&self) -> (&Lift, &Standardiser, &Familiarity) {
        (&self.lift, &self.standardiser, &self.familiarity)
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Detector<'_> {
        pathlearn_runtime::Detector {
            lift: self.lift.view(),
            standardiser: self.standardiser.view(),
            familiarity: self.familiarity.view(),
            spreads: self.scaling.spreads(),
        }
    }

    /// The novelty of each case, and its verdict.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<(Vec<f64>, Vec<Verdict>), Error> {
        self.lift.check(paths)?;
        let detector = self.view();
        let judge = |scratch: &mut Vec<f32>, case: usize| {
            fitting::interrupt::check();
            let path = paths.get(case);
            detector.judge(Borrowed::new(path).case(), grown(scratch, detector.room(path.duration())))
        };
        Ok((0..paths.len()).into_par_iter().with_min_len(BATCH).map_init(Vec::new, judge).unzip())
    }
}
