//! One layer: a grid, the windows that slide along it, and the features of their neurons.

use pulp::{Arch, Simd, WithSimd};

use crate::bank::{Bank, Family, MAX_TAPS, MOMENTS, Pace, Signal, Term};
use crate::bundle::{Bundle, Bundles};
use crate::case::Case;
use crate::flaw::Flaw;
use crate::grid::{Grid, MAX_CELLS, MAX_HALVINGS, MIN_CELLS};
use crate::moments::Moments;
use crate::neurons::{self, Pooling};
use crate::signals::Signals;
use crate::summary::{self, Knots, RAMPS};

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
    /// The knots of each summary statistic.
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
        Flaw::unless(knots.len() == summary::count(grid.channels()), "the summary is for other channels")?;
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
        let profile = self.grid.channels() * self.grid.cells.div_ceil(1 << self.profile_halvings);
        self.families().flat_map(of_family).chain([
            (LayerFeature::Profile(Signal::Value), profile),
            (LayerFeature::Profile(Signal::Slope), profile),
            (LayerFeature::Summary, RAMPS * self.knots.len()),
        ])
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.layout().map(|(_, count)| count).sum()
    }

    /// The numbers of scratch space that a case of this duration needs. An infinite duration gives the most.
    pub fn room(&self, duration: f64) -> usize {
        let cells = self.most_cells(duration);
        Moments::room(cells) + Signals::room(self.grid.channels(), cells, self.halvings()) + self.knots.len()
    }

    /// Writes the [`Self::width`] features of a case with the grid's channels, working in [`Self::room`] numbers.
    pub fn features(&self, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
        Arch::new().dispatch(Features { layer: self, case, scratch, out });
    }

    fn families(&self) -> impl Iterator<Item = &[Bank]> {
        self.banks.chunk_by(|a, b| a.family == b.family)
    }

    fn halvings(&self) -> usize {
        self.banks.iter().map(|bank| bank.halvings.into()).fold(self.profile_halvings, usize::max)
    }

    fn most_cells(&self, duration: f64) -> usize {
        self.grid.cells.max(self.grid.paced_cells(duration))
    }

    /// Writes the features of the banks that have one of the given `paces`, and returns the rest of `out`.
    #[inline(always)]
    fn pool_banks<'o, S: Simd>(
        &self,
        simd: S,
        paces: &[Pace],
        signals: &Signals<'_>,
        moments: &mut Moments<'_>,
        mut out: &'o mut [f32],
    ) -> &'o mut [f32] {
        let (mut terms, mut earlier_bundles) = (self.terms, 0);
        let mut spare = Bundle::default();
        for family in self.families() {
            let count = count_bundles(family);
            let shares = take::<{ Pooling::Share.features() }>(&mut out, count);
            let peaks = take::<{ Pooling::Peak.features() }>(&mut out, count);
            let timings = take::<{ Pooling::Timing.features() }>(&mut out, count);
            let mut first = 0;
            for bank in family {
                if paces.contains(&bank.pace) {
                    moments.slide(simd, bank, &terms[..bank.terms.into()], signals);
                    moments.whiten(simd, bank);
                    for at in first..first + usize::from(bank.bundles) {
                        let pooled = neurons::pool(simd, self.bundles.get(earlier_bundles + at, &mut spare), moments);
                        shares[at].copy_from_slice(pooled.shares.as_flattened());
                        peaks[at].copy_from_slice(pooled.peaks.as_flattened());
                        timings[at] = pooled.timing;
                    }
                }
                terms = &terms[bank.terms.into()..];
                first += usize::from(bank.bundles);
            }
            earlier_bundles += count;
        }
        out
    }
}

fn count_bundles(banks: &[Bank]) -> usize {
    banks.iter().map(|bank| usize::from(bank.bundles)).sum()
}

/// Takes `count` rows of `N` numbers off the front of `rest`.
#[inline(always)]
fn take<'a, const N: usize>(rest: &mut &'a mut [f32], count: usize) -> &'a mut [[f32; N]] {
    let taken;
    (taken, *rest) = core::mem::take(rest).split_at_mut(count * N);
    taken.as_chunks_mut().0
}

struct Features<'a> {
    layer: &'a Layer<'a>,
    case: Case<'a>,
    scratch: &'a mut [f32],
    out: &'a mut [f32],
}

impl WithSimd for Features<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { layer, case, scratch, out } = self;
        let (grid, halvings, most_cells) = (&layer.grid, layer.halvings(), layer.most_cells(case.duration));
        let (for_moments, scratch) = scratch.split_at_mut(Moments::room(most_cells));
        let (statistics, for_signals) = scratch.split_at_mut(layer.knots.len());
        let mut moments = Moments::new(most_cells, for_moments);

        // A case of typical duration is the same at both paces, so one reading serves all banks.
        let readings: &[(usize, &[Pace])] = match grid.paced_cells(case.duration) {
            cells if cells == grid.cells => &[(cells, &[Pace::Stretched, Pace::Real])],
            cells => &[(grid.cells, &[Pace::Stretched]), (cells, &[Pace::Real])],
        };
        for &(cells, paces) in readings {
            let signals = Signals::new(simd, grid, case, cells, halvings, for_signals);
            let mut rest = layer.pool_banks(simd, paces, &signals, &mut moments, out);
            if paces.contains(&Pace::Stretched) {
                for signal in [Signal::Value, Signal::Slope] {
                    for channel in 0..grid.channels() {
                        let profile = signals.get(signal, channel, layer.profile_halvings);
                        rest[..profile.len()].copy_from_slice(profile);
                        rest = &mut rest[profile.len()..];
                    }
                }
                summary::statistics(grid, case, statistics);
                summary::ramps(statistics, layer.knots, rest);
            }
        }
    }
}
