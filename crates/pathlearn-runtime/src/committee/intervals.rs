//! What the trees read: statistics of a channel's whole, its halves, its quarters and so on.

use super::shared::{check_channels, coarsened};
use crate::case::Case;
use crate::covariate::Covariate;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::fourier::{MAX_FRAME, MIN_FRAME, add_power};
use crate::lift::Lift;

/// The most levels of intervals. The last has 16, and a grid has at least as many cells.
pub const MAX_LEVELS: usize = 5;

/// A way to look at a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Its scaled values.
    Values,
    /// The amplitude of each frequency in them.
    Spectrum,
    /// Their differences from cell to cell.
    Slopes,
    /// The differences of those.
    Curvature,
}

impl View {
    /// Every view, in the order of their inputs.
    pub const ALL: [Self; 4] = [Self::Values, Self::Spectrum, Self::Slopes, Self::Curvature];
}

/// What is measured on an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Statistic {
    Mean,
    /// The rise of the least-squares line over the interval, divided by 12.
    Trend,
    Deviation,
    Least,
    Greatest,
}

impl Statistic {
    /// Every statistic, in the order of their inputs.
    pub const ALL: [Self; 5] = [Self::Mean, Self::Trend, Self::Deviation, Self::Least, Self::Greatest];
}

/// What one of the trees' inputs is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Input {
    /// A feature of a covariate.
    Covariate,
    /// The case's duration, as a share of the typical one.
    Duration,
    /// The number of a channel's observations.
    Count { channel: u32 },
    /// A statistic of one of the 2^`level` intervals of a view.
    Interval { channel: u32, view: View, level: usize, statistic: Statistic },
}

impl Input {
    /// The channel that it is of, if any.
    pub fn channel(self) -> Option<usize> {
        match self {
            Self::Covariate | Self::Duration => None,
            Self::Count { channel } | Self::Interval { channel, .. } => Some(channel as usize),
        }
    }
}

/// A map from any case to a fixed number of finite inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intervals<'a> {
    /// They ascend.
    pub channels: &'a [u32],
    /// It takes the first so many of [`View::ALL`].
    pub views: usize,
    /// From 1 to [`MAX_LEVELS`].
    pub levels: usize,
}

impl Intervals<'_> {
    /// Every input, in order. Fewer views give the start of the same list.
    pub fn layout(&self, lift: &Lift<'_>) -> impl Iterator<Item = Input> {
        let of_channel = move |view, channel| {
            let levels = (0..self.levels).rev().flat_map(|level| core::iter::repeat_n(level, 1 << level));
            levels.flat_map(move |level| {
                Statistic::ALL.map(|statistic| Input::Interval { channel, view, level, statistic })
            })
        };
        let of_view = move |&view| self.channels.iter().flat_map(move |&channel| of_channel(view, channel));
        core::iter::repeat_n(Input::Covariate, lift.covariates.iter().map(Covariate::width).sum())
            .chain([Input::Duration])
            .chain(self.channels.iter().map(|&channel| Input::Count { channel }))
            .chain(View::ALL[..self.views].iter().flat_map(of_view))
    }

    /// The number of inputs.
    pub fn width(&self, lift: &Lift<'_>) -> usize {
        let of_covariates: usize = lift.covariates.iter().map(Covariate::width).sum();
        of_covariates + 1 + self.channels.len() * (1 + self.views * self.of_one_view())
    }

    /// The numbers of scratch space that [`Self::write`] needs.
    pub fn room(&self, lift: &Lift<'_>) -> usize {
        let cells = lift.first.grid.cells;
        cells + if self.views > 1 { 3 * frame_size(cells.min(MAX_FRAME)) / 2 } else { 0 }
    }

    /// Writes the inputs of a case. O(cells · log cells) a channel.
    pub fn write(&self, lift: &Lift<'_>, case: Case<'_>, scratch: &mut [f32], mut out: &mut [f32]) {
        for (covariate, &value) in lift.covariates.iter().zip(case.covariates) {
            covariate.features(value, out.split_off_mut(..covariate.width()).unwrap_or_default());
        }
        let (grid, (extents, out)) = (&lift.first.grid, out.split_at_mut(1 + self.channels.len()));
        extents[0] = if grid.duration > 0.0 { (case.duration / grid.duration).min(1e30) as f32 } else { 0.0 };
        let (for_values, for_spectrum) = scratch.split_at_mut(grid.cells);
        for (at, &channel) in self.channels.iter().enumerate() {
            extents[1 + at] = case.channels[channel as usize].values.len() as f32;
            let signal = coarsened(grid, case, channel, MAX_FRAME, for_values);
            let places = out.chunks_mut(self.of_one_view()).skip(at).step_by(self.channels.len());
            for (view, out) in View::ALL.into_iter().zip(places) {
                let viewed = match view {
                    View::Values => &*signal,
                    View::Spectrum => amplitudes(signal, for_spectrum),
                    View::Slopes | View::Curvature => differences(signal),
                };
                statistics(viewed, self.levels, out);
            }
        }
    }

    pub(super) fn check(&self, lift: &Lift<'_>) -> Result<(), Flaw> {
        check_channels(self.channels, &lift.first.grid)?;
        let exist = (1..=View::ALL.len()).contains(&self.views) && (1..=MAX_LEVELS).contains(&self.levels);
        Flaw::unless(exist, "the trees read intervals that do not exist")
    }

    fn of_one_view(&self) -> usize {
        Statistic::ALL.len() * ((1 << self.levels) - 1)
    }
}

fn frame_size(cells: usize) -> usize {
    cells.next_power_of_two().max(MIN_FRAME)
}

fn amplitudes<'r>(signal: &[f32], room: &'r mut [f32]) -> &'r [f32] {
    let (frame, rest) = room.split_at_mut(frame_size(signal.len()));
    let amplitudes = &mut rest[..frame.len() / 2];
    frame[..signal.len()].copy_from_slice(signal);
    amplitudes.fill(0.0);
    add_power(frame, signal.len(), 1.0, amplitudes);
    amplitudes.iter_mut().for_each(|power| *power = power.sqrt());
    amplitudes
}

/// Replaces a signal by its differences. The last is there twice.
fn differences(signal: &mut [f32]) -> &[f32] {
    let last = signal.len() - 1;
    (0..last).for_each(|at| signal[at] = signal[at + 1] - signal[at]);
    signal[last] = signal[last - 1];
    signal
}

/// Writes the statistics of each interval, from the shortest to the whole.
fn statistics(signal: &[f32], levels: usize, out: &mut [f32]) {
    let (mut count, mut rows) = (1 << (levels - 1), out.as_chunks_mut().0.iter_mut());
    let mut intervals = [Interval::default(); 1 << (MAX_LEVELS - 1)];
    for (at, interval) in intervals[..count].iter_mut().enumerate() {
        *interval = Interval::of(&signal[at * signal.len() / count..(at + 1) * signal.len() / count]);
    }
    while count > 0 {
        intervals[..count].iter().zip(&mut rows).for_each(|(interval, row)| *row = interval.statistics());
        count /= 2;
        (0..count).for_each(|at| intervals[at] = intervals[2 * at].followed_by(&intervals[2 * at + 1]));
    }
}

/// The sums over an interval, in a form that joins with its neighbour's without loss of precision.
#[derive(Clone, Copy, Default)]
struct Interval {
    count: f32,
    mean: f32,
    /// Σ (value − mean)².
    squares: f32,
    /// Σ (value − mean) · index.
    products: f32,
    least: f32,
    greatest: f32,
}

impl Interval {
    fn of(values: &[f32]) -> Self {
        let (first, count) = (values[0], values.len() as f32);
        let (mut sum, mut squares, mut products, mut index) = (0.0, 0.0, 0.0, 0.0);
        let (mut least, mut greatest) = (first, first);
        for &value in values {
            let offset = value - first;
            sum += offset;
            squares += offset * offset;
            products += offset * index;
            index += 1.0;
            least = if value < least { value } else { least };
            greatest = if value > greatest { value } else { greatest };
        }
        let (squares, products) = (squares - sum * (sum / count), products - sum * (count - 1.0) / 2.0);
        Self { count, mean: first + sum / count, squares: squares.max(0.0), products, least, greatest }
    }

    fn followed_by(&self, next: &Self) -> Self {
        let (count, rise) = (self.count + next.count, next.mean - self.mean);
        let shift = rise * next.count / count;
        Self {
            count,
            mean: self.mean + shift,
            squares: self.squares + next.squares + rise * shift * self.count,
            // The middles of the two lie half their joint count apart.
            products: self.products + next.products + count / 2.0 * shift * self.count,
            least: self.least.min(next.least),
            greatest: self.greatest.max(next.greatest),
        }
    }

    /// In the order of [`Statistic::ALL`].
    fn statistics(&self) -> [f32; 5] {
        let share = 1.0 / self.count;
        [self.mean, self.products * share * share, (self.squares * share).sqrt(), self.least, self.greatest]
    }
}
