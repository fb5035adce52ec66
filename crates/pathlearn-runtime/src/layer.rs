//! One layer: a grid, the windows that slide along it, and the features of their neurons.

use pulp::{Simd, WithSimd};

use crate::bank::{Bank, Family, MAX_TAPS, MOMENTS, Pace, Signal, Term};
use crate::bundle::{Bundle, Bundles};
use crate::case::Case;
use crate::flaw::Flaw;
use crate::grid::{Grid, MAX_CELLS, MAX_HALVINGS, MIN_CELLS};
use crate::moments::Moments;
use crate::neurons::{self, Pooling};
use crate::signals::Signals;
use crate::sink::Sink;
use crate::summary::{self, Knots, RAMPS};

/// The signals that have a profile.
const PROFILES: [Signal; 2] = [Signal::Value, Signal::Slope];
const BUNDLE_FEATURES: usize = Pooling::Share.features() + Pooling::Peak.features() + Pooling::Timing.features();

/// What some consecutive features of a layer measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerFeature {
    /// One family's neurons, pooled one way.
    Neurons(Family, Pooling),
    /// A signal itself, at evenly spaced places.
    Profile(Signal),
    /// Ramps on the [`summary`] statistics.
    Summary,
}

/// A map from any case to a fixed number of features. Once it passes [`Self::check`], they are always finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer<'a> {
    /// The grid and the scaling.
    pub grid: Grid<'a>,
    /// The sliding windows, in order of family.
    pub banks: &'a [Bank],
    /// The terms of each bank in turn.
    pub terms: &'a [Term],
    /// The neurons of each bank in turn.
    pub bundles: Bundles<'a>,
    /// The profile holds means of 2^`profile_halvings` cells.
    pub profile_halvings: usize,
    /// The knots of each summary statistic, or none for a layer without a summary.
    pub knots: &'a [Knots],
}

impl Layer<'_> {
    /// Refuses parts that do not belong together, or whose numbers could overflow.
    pub fn check(&self) -> Result<(), Flaw> {
        let Self { grid, banks, mut terms, bundles, profile_halvings, knots } = *self;
        // With no early exit, this vectorises.
        let within = |numbers: &[f32], limit| numbers.iter().fold(true, |all, number| all & (number.abs() <= limit));
        let is_scale = |number: &f64| number.is_finite() && *number >= 0.0;
        Flaw::unless((MIN_CELLS..=MAX_CELLS).contains(&grid.cells), "the grid has too few cells or too many")?;
        Flaw::unless(is_scale(&grid.duration), "the typical duration is negative or not finite")?;
        let bytes_a_channel = 64 * self.most_cells(f64::INFINITY);
        Flaw::unless(grid.channels().checked_mul(bytes_a_channel).is_some(), "the grid is too large to address")?;
        Flaw::unless(grid.spreads.len() == grid.channels(), "the channels' centres and spreads differ in number")?;
        Flaw::unless(grid.centres.iter().all(|centre| centre.is_finite()), "a channel's centre is not finite")?;
        Flaw::unless(grid.spreads.iter().all(is_scale), "a channel's spread is negative or not finite")?;
        Flaw::unless(profile_halvings <= MAX_HALVINGS, "the profile is halved too often")?;
        Flaw::unless([0, summary::count(grid.channels())].contains(&knots.len()), "the summary is for other channels")?;
        Flaw::unless(within(knots.as_flattened(), 1e31), "a knot of the summary is too large")?;
        Flaw::unless(banks.is_sorted_by_key(|bank| bank.family), "the banks are out of order")?;
        for bank in banks {
            Flaw::unless(usize::from(bank.halvings) <= MAX_HALVINGS, "a bank is halved too often")?;
            Flaw::unless(
                (MOMENTS + 1..=MAX_TAPS).contains(&bank.taps.into()),
                "a bank's window is too short or too long",
            )?;
            Flaw::unless([1, 2, 4, 8].contains(&bank.inputs), "a bank does not have 1, 2, 4 or 8 inputs")?;
            Flaw::unless(within(bank.whitening.as_flattened(), 1e7), "a bank's whitening is too large")?;
            for term in terms.split_off(..bank.terms.into()).ok_or(Flaw("a bank's terms are missing"))? {
                Flaw::unless(term.input < bank.inputs.into(), "a term names an input that does not exist")?;
                Flaw::unless((term.channel as usize) < grid.channels(), "a term names a channel that does not exist")?;
                Flaw::unless(term.weight.abs() <= 10.0, "a term's weight is too large")?;
            }
            Flaw::unless(bank.bundles > 0, "a bank has no neurons")?;
        }
        Flaw::unless(count_bundles(banks) <= bundles.count(), "a bank's neurons are missing")?;
        let mut spare = Bundle::default();
        for index in 0..bundles.count() {
            let bundle = bundles.get(index, &mut spare);
            Flaw::unless(within(bundle.weights.as_flattened(), 1e7), "a neuron's weight is too large")?;
            Flaw::unless(within(bundle.thresholds.as_flattened(), 1e7), "a neuron's threshold is too large")?;
        }
        let are_all_used = terms.is_empty() && count_bundles(banks) == bundles.count();
        Flaw::unless(are_all_used, "some terms or neurons belong to no bank")
    }

    /// The kinds of feature in their order, each with its count.
    pub fn layout(&self) -> impl Iterator<Item = (LayerFeature, usize)> {
        let of_family = |banks: &[Bank]| {
            let (family, bundles) = (banks[0].family, count_bundles(banks));
            Pooling::ALL.map(|pooling| (LayerFeature::Neurons(family, pooling), bundles * pooling.features()))
        };
        let profiles = PROFILES.map(|signal| (LayerFeature::Profile(signal), self.profile_width()));
        let summary = (!self.knots.is_empty()).then_some((LayerFeature::Summary, RAMPS * self.knots.len()));
        self.families().flat_map(of_family).chain(profiles).chain(summary)
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.bundles.count() * BUNDLE_FEATURES + PROFILES.len() * self.profile_width() + RAMPS * self.knots.len()
    }

    /// The numbers of scratch space that a case of this duration needs. An infinite duration gives the most.
    pub fn room(&self, duration: f64) -> usize {
        let cells = self.most_cells(duration);
        let for_neurons =
            Moments::room(cells, self.inputs()) + Signals::room(self.grid.channels(), cells, self.halvings());
        for_neurons.max((1 + RAMPS) * self.knots.len())
    }

    /// Gives `sink` the [`Self::width`] features of a case with the grid's channels, numbered from the `first` on.
    /// It works in [`Self::room`] numbers.
    pub(crate) fn features(&self, case: Case<'_>, scratch: &mut [f32], first: usize, sink: &mut Sink<'_>) {
        crate::instructions().dispatch(Features { layer: self, case, scratch, first, sink });
    }

    fn profile_width(&self) -> usize {
        self.grid.channels() * self.grid.cells.div_ceil(1 << self.profile_halvings)
    }

    fn families(&self) -> impl Iterator<Item = &[Bank]> {
        self.banks.chunk_by(|a, b| a.family == b.family)
    }

    fn halvings(&self) -> usize {
        self.banks.iter().map(|bank| bank.halvings.into()).fold(self.profile_halvings, usize::max)
    }

    fn inputs(&self) -> usize {
        self.banks.iter().map(|bank| bank.inputs.into()).fold(0, usize::max)
    }

    fn most_cells(&self, duration: f64) -> usize {
        self.grid.cells.max(self.grid.paced_cells(duration))
    }
}

fn count_bundles(banks: &[Bank]) -> usize {
    banks.iter().map(|bank| usize::from(bank.bundles)).sum()
}

struct Features<'a, 's> {
    layer: &'a Layer<'a>,
    case: Case<'a>,
    scratch: &'a mut [f32],
    first: usize,
    sink: &'a mut Sink<'s>,
}

impl WithSimd for Features<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { layer, case, scratch, first, sink } = self;
        let (grid, halvings, most_cells) = (&layer.grid, layer.halvings(), layer.most_cells(case.duration));
        let (for_moments, for_signals) = scratch.split_at_mut(Moments::room(most_cells, layer.inputs()));
        let mut walk =
            Walk { layer, moments: Moments::new(most_cells, for_moments), spare: Bundle::default(), first, sink };
        let first_of_profiles = first + layer.bundles.count() * BUNDLE_FEATURES;

        // A case of typical duration is the same at both paces, so one reading serves all banks.
        let readings: &[(usize, &[Pace])] = match grid.paced_cells(case.duration) {
            cells if cells == grid.cells => &[(cells, &[Pace::Stretched, Pace::Real])],
            cells => &[(grid.cells, &[Pace::Stretched]), (cells, &[Pace::Real])],
        };
        for &(cells, paces) in readings {
            let mut signals = Signals::new(grid, case, cells, halvings, for_signals);
            for (turn, signal) in Signal::ALL.into_iter().enumerate() {
                signals.turn_to(simd, signal);
                walk.pool_banks(simd, signal, paces, &signals);
                if paces.contains(&Pace::Stretched) && PROFILES.contains(&signal) {
                    let profile = signals.halved(layer.profile_halvings);
                    walk.sink.put(first_of_profiles + turn * profile.len(), profile);
                }
            }
        }
        if !layer.knots.is_empty() {
            let (statistics, ramps) = scratch[..(1 + RAMPS) * layer.knots.len()].split_at_mut(layer.knots.len());
            summary::statistics(grid, case, statistics);
            summary::ramps(statistics, layer.knots, ramps);
            sink.put(first_of_profiles + PROFILES.len() * layer.profile_width(), ramps);
        }
    }
}

/// What the banks of a layer share while they read one case.
struct Walk<'a, 's> {
    layer: &'a Layer<'a>,
    moments: Moments<'a>,
    spare: Bundle,
    /// The number of the layer's first feature.
    first: usize,
    sink: &'a mut Sink<'s>,
}

impl Walk<'_, '_> {
    /// Gives the sink the features of the banks that read this `signal` at one of these `paces`.
    #[inline(always)]
    fn pool_banks<S: Simd>(&mut self, simd: S, signal: Signal, paces: &[Pace], signals: &Signals<'_>) {
        let (mut terms, mut earlier_bundles) = (self.layer.terms, 0);
        for family in self.layer.families() {
            let count = count_bundles(family);
            let shares = self.first + earlier_bundles * BUNDLE_FEATURES;
            let peaks = shares + count * Pooling::Share.features();
            let timings = peaks + count * Pooling::Peak.features();
            let mut bundles = 0..0;
            for bank in family {
                let own_terms;
                (own_terms, terms) = terms.split_at(bank.terms.into());
                bundles = bundles.end..bundles.end + usize::from(bank.bundles);
                if bank.family.kind.signal() != signal || !paces.contains(&bank.pace) {
                    continue;
                }
                self.moments.take(simd, bank, own_terms, signals);
                for at in bundles.clone() {
                    let bundle = self.layer.bundles.get(earlier_bundles + at, &mut self.spare);
                    let pooled = neurons::pool(simd, bundle, &self.moments);
                    self.sink.put(shares + at * Pooling::Share.features(), pooled.shares.as_flattened());
                    self.sink.put(peaks + at * Pooling::Peak.features(), pooled.peaks.as_flattened());
                    self.sink.put(timings + at * Pooling::Timing.features(), &pooled.timing);
                }
            }
            earlier_bundles += count;
        }
    }
}
