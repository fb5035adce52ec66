//! The kernels against plain versions, and the grid and the summary against values worked out by hand.

use pulp::{Arch, Simd, WithSimd};

use crate::neurons::pool;
use crate::*;

const UNIT: Grid<'static> = Grid { cells: 17, duration: 8.0, centres: &[0.0], spreads: &[1.0] };

/// A number in [−1, 1] that follows no pattern in `index`.
pub(crate) fn noise(index: usize) -> f32 {
    (index as f64).powi(2).sin() as f32
}

/// The discrete Legendre polynomial by its explicit sum, scaled to length 1 with a positive leading coefficient.
fn discrete_legendre(degree: usize, taps: usize) -> Vec<f64> {
    let choose = |n: usize, k: usize| (0..k).map(|at| (n as f64 - at as f64) / (at + 1) as f64).product::<f64>();
    let term = |tap, k| {
        (-1f64).powi((k + degree) as i32) * choose(degree, k) * choose(degree + k, k) * choose(tap, k)
            / choose(taps - 1, k)
    };
    let values: Vec<f64> = (0..taps).map(|tap| (0..=degree).map(|k| term(tap, k)).sum()).collect();
    let length = values.iter().map(|value| value * value).sum::<f64>().sqrt();
    values.iter().map(|value| value / length).collect()
}

fn plain_moments(bank: &Bank, terms: &[Term], signals: &Signals<'_>, position: usize) -> [f64; MOMENTS] {
    let [halvings, taps, inputs] = [bank.halvings, bank.taps, bank.inputs].map(usize::from);
    let (kind, cells, each) = (bank.family.kind, signals.cells(halvings), MOMENTS / inputs);
    let moment = |entry: usize| {
        let (input, degree) = (entry / each, entry % each + usize::from(!kind.sees_mean()));
        let value = |tap: usize| {
            let cell = (position + tap) as isize - (taps / 2) as isize;
            let held = cell.clamp(0, cells as isize - 1);
            let terms = terms.iter().filter(|term| term.input as usize == input && (kind.sees_mean() || held == cell));
            let part =
                |term: &Term| term.weight * signals.halved(halvings)[term.channel as usize * cells + held as usize];
            f64::from(terms.map(part).sum::<f32>())
        };
        discrete_legendre(degree, taps).iter().enumerate().map(|(tap, weight)| weight * value(tap)).sum::<f64>()
    };
    let moments: [f64; MOMENTS] = std::array::from_fn(moment);
    let whitened = bank.whitening.map(|row| row.iter().zip(moments).map(|(&a, b)| f64::from(a) * b).sum::<f64>());
    let energy = whitened.iter().map(|entry| entry * entry).sum::<f64>() + 0.05;
    whitened.map(|entry| if kind.ignores_size() { entry / energy.sqrt() } else { entry })
}

#[derive(Clone, Copy)]
struct Kernels(Bank);

impl WithSimd for Kernels {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (bank, cells) = (self.0, 101);
        let values: Vec<f64> = (0..2 * cells).map(|at| f64::from(noise(at))).collect();
        let channels =
            [0, cells].map(|at| Channel { times: Times::Even { step: 1.0 }, values: &values[at..][..cells] });
        let grid = Grid { cells, duration: 100.0, centres: &[0.1, 0.0], spreads: &[1.0, 2.0] };
        let (mut for_signals, mut for_moments) =
            (vec![f32::NAN; Signals::room(2, cells, 4)], vec![f32::NAN; Moments::room(cells, MOMENTS)]);
        let mut signals = Signals::new(
            &grid,
            Case { duration: 100.0, covariates: &[], channels: &channels },
            cells,
            4,
            &mut for_signals,
        );
        signals.turn_to(simd, bank.family.kind.signal());
        let terms = Vec::from_iter((0..2 * u32::from(bank.inputs)).map(|at| Term {
            input: at / 2,
            channel: at % 2,
            weight: noise(at as usize),
        }));
        let mut moments = Moments::new(cells, &mut for_moments);
        moments.take(simd, &bank, &terms, &signals);
        let positions = moments.positions();
        for position in [0, positions / 2, positions - 1] {
            for (fast, plain) in moments.at(position).into_iter().zip(plain_moments(&bank, &terms, &signals, position))
            {
                assert!((f64::from(fast) - plain).abs() < 2e-5, "{bank:?}: {fast} and {plain}");
            }
        }

        let row = |row: usize| std::array::from_fn(|pair| noise(BUNDLE * row + pair));
        let bundle = Bundle { weights: std::array::from_fn(row), thresholds: std::array::from_fn(|at| row(at + 9)) };
        let (pooled, share) = (pool(simd, &bundle, &moments), 1.0 / positions as f32);
        for pair in 0..BUNDLE {
            let (mut shares, mut peaks, mut timing) = ([0.0; THRESHOLDS], [f32::MIN; 2], 0.0);
            for position in 0..positions {
                let responses = bundle.respond(pair, &moments.at(position));
                let fired = |at: usize| f32::from(responses[at % 2] > bundle.thresholds[at][pair]);
                (0..THRESHOLDS).for_each(|at| shares[at] += fired(at) * share);
                (0..2).for_each(|at| peaks[at] = responses[at].max(peaks[at]));
                timing += fired(0) * share * (0.5 - (position as f32 + 0.5) * share);
            }
            let fast = pooled.shares.iter().chain(&pooled.peaks).chain([&pooled.timing]).map(|row| row[pair]);
            for (fast, plain) in fast.zip(shares.into_iter().chain(peaks).chain([timing])) {
                assert!((fast - plain).abs() < 1e-5, "{bank:?}: {fast} and {plain}");
            }
        }
    }
}

#[test]
fn the_kernels_match_plain_versions_on_every_instruction_set() {
    for taps in MOMENTS + 1..=MAX_TAPS {
        for (kind, keeps_parity) in NeuronKind::ALL.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
            let entry =
                |row: usize, at: usize| if keeps_parity && row % 2 != at % 2 { 0.0 } else { noise(MOMENTS * row + at) };
            let kernels = Kernels(Bank {
                family: Family { kind, span: Span::Short },
                pace: Pace::Stretched,
                halvings: taps as u8 % 5,
                taps: taps as u8,
                inputs: if keeps_parity && taps % 5 > 0 { 1 } else { [1, 2, 4, 8][taps % 4] },
                terms: 0,
                bundles: 1,
                whitening: std::array::from_fn(|row| std::array::from_fn(|at| entry(row, at))),
            });
            assert_eq!(kernels.0.keeps_parity(), keeps_parity && kernels.0.inputs == 1);
            Arch::new().dispatch(kernels);
            Arch::Scalar.dispatch(kernels);
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().into_iter().for_each(|simd| Simd::vectorize(simd, kernels));
        }
    }
}

fn sampled(duration: f64, stamps: &[f64], values: &[f64], cells: usize) -> Vec<f32> {
    let mut out = vec![0.0; cells];
    UNIT.sample(
        Case { duration, covariates: &[], channels: &[Channel { times: Times::At(stamps), values }] },
        0,
        &mut out,
    );
    out
}

#[test]
fn the_grid_interpolates_sparse_cases_and_averages_dense_ones() {
    assert_eq!(sampled(4.0, &[1.0, 3.0], &[2.0, 6.0], 5), [2.0, 2.0, 4.0, 6.0, 6.0]);
    assert_eq!(sampled(0.0, &[0.0], &[3.0], 3), [3.0; 3]);
    // The middle cell is the mean over [2.5, 5.5], which holds a spike of area 3.
    let stamps: Vec<f64> = (0..9).map(f64::from).collect();
    assert_eq!(sampled(8.0, &stamps, &[0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 0.0], 3), [0.0, 1.0, 0.0]);
}

#[test]
fn a_case_keeps_its_pace_within_a_factor_of_four() {
    let durations = [8.0, 12.0, 4.2, 0.0, 33.0, f64::INFINITY];
    assert_eq!(durations.map(|duration| UNIT.paced_cells(duration)), [17, 25, 9, 5, 65, 65]);
    assert_eq!(Grid { duration: 0.0, ..UNIT }.paced_cells(3.0), 17);
    assert_eq!(Grid { cells: MAX_CELLS, ..UNIT }.paced_cells(16.0), MAX_CELLS);
}

#[test]
fn the_summary_matches_a_count_by_hand() {
    let grid = Grid { centres: &[10.0, 0.0], spreads: &[2.0, 1.0], ..UNIT };
    let channel = |values| Channel { times: Times::Even { step: 1.0 }, values };
    let channels = [channel(&[12.0, 20.0, 12.0, 20.0]), channel(&[])];
    let mut statistics = [0.0; 17];
    summary::statistics(&grid, Case { duration: 4.0, covariates: &[], channels: &channels }, &mut statistics);
    // The scaled values are 1, 5, 1, 5. They travel 12 in half the typical duration.
    assert_eq!(statistics[..9], [4.0, 3.0, 2.0, 1.0, 5.0, 1.0, 5.0, 24.0, 0.0]);
    assert!(statistics[9..16].iter().all(|statistic| statistic.is_nan()));
    assert_eq!(statistics[16], 0.5);

    let (knots, mut ramps) = ([0.0, 1.0, 3.0, 3.0, 7.0], [0.0; 12]);
    summary::ramps(&[2.0, f32::NAN, 9.0], &[knots; 3], &mut ramps);
    assert_eq!(ramps, [1.0, 0.5, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
}
