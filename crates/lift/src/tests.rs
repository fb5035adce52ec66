//! The kernels against plain versions, and what the features must not depend on.

use fitting::{Seed, normal};
use paths::{Paths, PathsBuilder, Scaling};
use proptest::prelude::*;
use pulp::{Arch, Simd, WithSimd};

use crate::bank::STATE;
use crate::memory::Memory;
use crate::neurons::{BLOCK, FEATURES, ROWS, THRESHOLDS, pool, respond};
use crate::signals::Signals;
use crate::{Bank, Error, Grid, Lift};

fn walks(cases: usize, channels: usize, points: usize) -> Paths<'static> {
    let (mut rng, mut level) = (Seed(points as u64).rng(), 0.0);
    let step = |_| {
        level = 0.9 * level + normal(&mut rng);
        level
    };
    Paths::regular((0..cases * channels * points).map(step).collect::<Vec<_>>(), channels, points).unwrap()
}

/// The discrete Legendre polynomial by its explicit sum, scaled to length 1 with a positive leading coefficient.
fn discrete_legendre(degree: usize, taps: usize) -> Vec<f64> {
    let choose = |n: usize, k: usize| (0..k).map(|at| (n as f64 - at as f64) / (at + 1) as f64).product::<f64>();
    let term = |tap, k| {
        (-1f64).powi((k + degree) as i32) * choose(degree, k) * choose(degree + k, k) * choose(tap, k)
            / choose(taps - 1, k)
    };
    let values: Vec<f64> = (0..taps).map(|tap| (0..=degree).map(|k| term(tap, k)).sum()).collect();
    values.iter().map(|value| value / fitting::linalg::norm(&values)).collect()
}

fn plain_memory(bank: &Bank, signals: &Signals, position: usize) -> [f64; STATE] {
    let cells = signals.cells_at(bank.level);
    let moment = |entry: usize| {
        let (input, degree) =
            (entry / (STATE / bank.inputs), entry % (STATE / bank.inputs) + usize::from(!bank.reads_level));
        let value = |tap: usize| {
            let cell = (position + tap) as isize - (bank.taps / 2) as isize;
            let held = cell.clamp(0, cells as isize - 1);
            let terms = bank.terms.iter().filter(|term| term.input == input && (bank.reads_level || held == cell));
            terms
                .map(|term| f64::from(term.weight * signals.get(bank.source, term.channel, bank.level)[held as usize]))
                .sum::<f64>()
        };
        discrete_legendre(degree, bank.taps).iter().enumerate().map(|(tap, weight)| weight * value(tap)).sum::<f64>()
    };
    let moments: [f64; STATE] = std::array::from_fn(moment);
    let state: [f64; STATE] =
        std::array::from_fn(|row| (0..STATE).map(|at| f64::from(bank.whitening[row * STATE + at]) * moments[at]).sum());
    let energy = fitting::linalg::dot(&state, &state) + f64::from(bank.softness);
    state.map(|entry| if bank.softness > 0.0 { entry / energy.sqrt() } else { entry })
}

struct Kernels<'a>(&'a Bank, &'a Signals);

impl WithSimd for Kernels<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (Self(bank, signals), mut memory) = (self, Memory::default());
        memory.slide(simd, bank, signals);
        memory.condition(simd, bank);
        let positions = memory.positions();
        for position in [0, positions / 2, positions - 1] {
            for (fast, plain) in memory.at(position).into_iter().zip(plain_memory(bank, signals, position)) {
                assert!((f64::from(fast) - plain).abs() < 2e-4, "{fast} and {plain}");
            }
        }
        let block = &bank.neurons.as_chunks::<BLOCK>().0.as_chunks::<ROWS>().0[0];
        let pooled = pool(simd, block, &memory);
        for pair in 0..BLOCK {
            let (mut plain, share) = ([0.0, 0.0, 0.0, 0.0, f32::MIN, f32::MIN, 0.0], 1.0 / positions as f32);
            for position in 0..positions {
                let responses = respond(&std::array::from_fn(|row| block[row][pair]), &memory.at(position));
                let fired = |at: usize| f32::from(responses[at % 2] > block[STATE + at][pair]);
                (0..THRESHOLDS).for_each(|at| plain[at] += fired(at) * share);
                (0..2).for_each(|at| plain[THRESHOLDS + at] = responses[at].max(plain[THRESHOLDS + at]));
                plain[FEATURES - 1] += fired(0) * share * (0.5 - (position as f32 + 0.5) * share);
            }
            (0..FEATURES).for_each(|row| assert!((pooled[row][pair] - plain[row]).abs() < 1e-5, "feature {row}"));
        }
    }
}

#[test]
fn the_kernels_match_plain_versions_on_every_instruction_set() {
    for (channels, points) in [(1, 101), (7, 40)] {
        let paths = walks(6, channels, points);
        let lift = Lift::fit(&paths, 0.5, Seed(1)).unwrap();
        let mut signals = Signals::default();
        signals.load(&lift.parts().grid, paths.get(2), points, 4);
        for bank in &lift.parts().banks {
            Arch::new().dispatch(Kernels(bank, &signals));
            Arch::Scalar.dispatch(Kernels(bank, &signals));
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().into_iter().for_each(|simd| Simd::vectorize(simd, Kernels(bank, &signals)));
        }
    }
}

fn sampled(stamps: &[f64], values: &[f64], cells: usize) -> Vec<f32> {
    let (mut builder, mut out) = (PathsBuilder::new(1), vec![0.0; cells]);
    builder.push_stamped(&[(stamps, values)]).unwrap();
    Grid { cells, duration: 1.0, scaling: Scaling::identity(1) }.sample(builder.paths().get(0), 0, &mut out);
    out
}

#[test]
fn the_grid_interpolates_sparse_cases_and_averages_dense_ones() {
    assert_eq!(sampled(&[0.0, 1.0, 3.0, 4.0], &[f64::NAN, 2.0, 6.0, f64::NAN], 5), [2.0, 2.0, 4.0, 6.0, 6.0]);
    assert_eq!(sampled(&[7.0], &[3.0], 3), [3.0; 3]);
    // The middle cell is the mean over [2.5, 5.5], which holds a spike of area 3.
    let stamps: Vec<f64> = (0..9).map(f64::from).collect();
    assert_eq!(sampled(&stamps, &[0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 0.0], 3), [0.0, 1.0, 0.0]);
}

#[test]
fn features_do_not_depend_on_units() {
    let paths = walks(12, 2, 60);
    let values: Vec<f64> = paths
        .iter()
        .flat_map(|path| path.channels())
        .flat_map(|channel| channel.values)
        .map(|x| 1e200 * (x + 50.0))
        .collect();
    let other =
        Paths::on_grid(values, 2, &(0..60).map(|point| 1.7e9 + 0.25 * f64::from(point)).collect::<Vec<_>>()).unwrap();
    let features = |paths: &Paths<'_>| Lift::fit(paths, 0.3, Seed(2)).unwrap().transform(paths).unwrap();
    let (features, others) = (features(&paths), features(&other));
    assert!(features.iter().zip(&others).filter(|(a, b)| (*a - *b).abs() > 1e-3).count() < features.len() / 1000);
}

#[test]
fn bad_input_and_bad_parts_are_refused() {
    let paths = walks(3, 2, 20);
    assert!(matches!(Lift::fit(&paths, f64::NAN, Seed(0)), Err(Error::Effort { .. })));
    assert_eq!(Lift::fit(&paths.select([]), 1.0, Seed(0)), Err(Error::Empty));
    let lift = Lift::fit(&paths, 0.1, Seed(0)).unwrap();
    assert_eq!(lift.transform(&walks(1, 3, 20)), Err(Error::Channels { expected: 2, found: 3 }));
    let damages: [fn(&mut Bank); 4] =
        [|b| b.taps = 99, |b| b.terms[0].channel = 2, |b| b.neurons[5] = f32::NAN, |b| b.neurons.truncate(7)];
    for damage in damages {
        let mut parts = lift.parts().clone();
        damage(&mut parts.banks[0]);
        assert!(matches!(Lift::from_parts(parts), Err(Error::Parts { .. })));
    }
}

fn any_channel() -> impl Strategy<Value = Vec<(f64, f64)>> {
    let value = prop_oneof![8 => -5.0..5.0, 1 => Just(f64::NAN), 1 => Just(-1e300)];
    prop::collection::vec((prop_oneof![0.0..100.0, Just(3.0), Just(1e-300)], value), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_case_has_finite_features_of_its_own(cases in prop::collection::vec([any_channel(), any_channel()], 2..6)) {
        let mut builder = PathsBuilder::new(2);
        builder.push_even(&[&[1.0], &[]]).unwrap();
        for channels in cases {
            let [a, b]: [(Vec<f64>, Vec<f64>); 2] = channels.map(|points| points.into_iter().unzip());
            builder.push_stamped(&[(&a.0, &a.1), (&b.0, &b.1)]).unwrap();
        }
        let paths = builder.finish();
        let lift = Lift::fit(&paths.select(0..paths.len() - 1), 0.2, Seed(3)).unwrap();
        let features = lift.transform(&paths).unwrap();
        prop_assert!(features.iter().all(|feature| feature.is_finite()));
        for (case, row) in features.chunks(lift.width()).enumerate() {
            prop_assert!(lift.transform(&paths.select([case])).unwrap() == row);
        }
    }
}
