//! How near each kernel comes to this machine's limit, on one thread.

use std::hint::black_box;

use anyhow::Result;
use faer::Mat;
use fitting::ridge::Sums;
use fitting::{Goal, Seed, Supervision};
use pathlearn::lift::Lift;
use pathlearn::runtime::{BUNDLE, Bank};
use paths::{Clock, Legendre};
use pulp::{Arch, Simd, WithSimd};

use super::harness::{Bench, fastest, with_threads};
use super::synthetic::Shape;

/// Runs independent chains of fused multiply-adds, and returns how many single-precision ones that was.
struct Chains;

impl WithSimd for Chains {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const ROUNDS: usize = 1 << 20;
        let (mut chains, half) = (black_box([simd.splat_f32s(1.0); 12]), simd.splat_f32s(black_box(0.5)));
        for _ in 0..ROUNDS {
            for chain in &mut chains {
                *chain = simd.mul_add_e_f32s(*chain, half, half);
            }
        }
        ROUNDS * black_box(chains).len() * S::F32_LANES
    }
}

pub fn run(_: &Bench) -> Result<()> {
    with_threads(1, || {
        let (count, seconds) = fastest(|| Arch::new().dispatch(Chains));
        let limit = count as f64 / seconds;
        println!(
            "the limit is {:.0} billion single-precision multiply-adds a second, and half that in double",
            limit / 1e9
        );
        let report = |what: &str, count: usize, seconds: f64| {
            println!("{what:<44}{:>4.0}% of it", 100.0 * count as f64 / seconds / limit)
        };

        let (cases, points) = (200, 1024);
        let paths = Shape { cases, channels: 1, points: [points; 2], classes: 2 }.dataset(0)?.paths;
        let lift = Lift::fit(&paths, 1.0, Seed(0))?;
        // At each position: a folded window's 8 moments, the whitening, and 8 products for each pair of neurons.
        let of_bank = |bank: &Bank| {
            (points >> bank.halvings) * (4 * usize::from(bank.taps) + 64 + 8 * BUNDLE * usize::from(bank.bundles))
        };
        let seconds = fastest(|| lift.transform(&paths)).1;
        report("lifting", cases * lift.parts().first.banks.iter().map(of_bank).sum::<usize>(), seconds);

        let (rows, size) = (2048, 3072);
        let targets = Supervision::new(Goal::Values(Mat::zeros(rows, 1)), None, None)?;
        let (mut sums, mut features) = (Sums::new(size, 1), vec![1.0; rows * size]);
        report(
            "the Gram matrix of the features",
            rows * size * size / 2,
            fastest(|| sums.add(&mut features, &targets)).1,
        );

        let (terms, legendre) = (24, Legendre::new(24, Clock::UNIT)?);
        let paths = Shape { cases: 20_000, channels: 1, points: [200; 2], classes: 2 }.dataset(0)?.paths;
        report("moments on a shared grid", 2 * terms * paths.observations(), fastest(|| legendre.moments(&paths)).1);
        Ok(())
    })?
}
