//! Running the network on paths: exact means and draws, and the Euler–Maruyama scheme.

use faer::{Mat, MatRef};
use fitting::linalg::{add_scaled, norm};
use fitting::{Rng, Seed, normal, normal_matrix};
use paths::{Path, Paths};
use rayon::prelude::*;

use crate::exponential::finite;
use crate::network::scaled;
use crate::{Error, Network, exponential};

/// A network with an input map u and one path x. Trajectories have a row for each time.
#[derive(Clone, Debug)]
pub struct Driven<'a> {
    network: &'a Network,
    input_map: Mat<f64>,
    path: Path<'a>,
}

impl Network {
    /// Feeds `path` to the network through `input_map` (n × channels).
    pub fn drive<'a>(&'a self, input_map: MatRef<'_, f64>, path: Path<'a>) -> Result<Driven<'a>, Error> {
        Error::check_matrix("the input map", input_map, self.units(), Some(path.channel_count()))?;
        Ok(Driven { network: self, input_map: input_map.to_owned(), path })
    }

    /// ν = ∫₀ᵀ exp(W₀(T − s)) u x(s) ds of each case, as rows (Notation 3.2).
    ///
    /// It is read from the Legendre moments. A network too stiff for that is stepped from stamp to stamp.
    pub fn means(&self, input_map: MatRef<'_, f64>, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        match self.law() {
            Err(Error::Stiff) => {
                let mean = |case| self.drive(input_map, paths.get(case))?.mean_trajectory(&[self.clock().horizon()]);
                let rows: Vec<_> = (0..paths.len()).into_par_iter().map(mean).collect::<Result<_, _>>()?;
                Ok(Mat::from_fn(rows.len(), self.units(), |case, unit| rows[case][(0, unit)]))
            }
            law => law?.means(input_map, paths),
        }
    }

    /// One exact draw of y(T) ~ N(ν, A) for each case, as rows. Case i draws from child i of `seed`.
    pub fn sample(&self, input_map: MatRef<'_, f64>, paths: &Paths<'_>, seed: Seed) -> Result<Mat<f64>, Error> {
        let (means, root) = (self.means(input_map, paths)?, self.covariance_root(self.clock().horizon())?);
        let draw = |case| draw(&root, &mut seed.child(case as u64).rng());
        let noise: Vec<_> = (0..paths.len()).into_par_iter().map(draw).collect();
        Ok(Mat::from_fn(paths.len(), self.units(), |case, unit| means[(case, unit)] + noise[case][unit]))
    }

    /// The increments of B over `steps` equal steps of [0, T], as rows.
    pub fn brownian_increments(&self, steps: usize, seed: Seed) -> Mat<f64> {
        let deviation = (self.clock().horizon() / steps as f64).sqrt();
        scaled(normal_matrix(steps, self.noise().ncols(), &mut seed.rng()).as_ref(), deviation)
    }
}

impl Driven<'_> {
    /// The noiseless state at ascending `times` in [0, T], stepped exactly along each linear piece of the path.
    pub fn mean_trajectory(&self, times: &[f64]) -> Result<Mat<f64>, Error> {
        let (clock, duration) = (self.network.clock(), self.path.duration());
        let horizon = clock.horizon();
        if let Some((_, time)) = steps(times).find(|&(from, to)| !(from..=horizon).contains(&to)) {
            return Err(Error::Time { time, horizon });
        }
        let mut stamps: Vec<f64> = self.path.channels().flat_map(|c| (0..c.len()).map(move |at| c.time(at))).collect();
        stamps.sort_by(f64::total_cmp);
        stamps.dedup();
        let mut knots = stamps.into_iter().map(|stamp| (clock.position(duration, stamp), stamp)).peekable();

        let (drift, rate) = (self.network.drift().to_owned(), self.network.rate());
        let (mut now, mut input) = (0.0, self.input(clock.time(duration, 0.0)));
        let (mut state, mut states) = (vec![0.0; drift.nrows()], Mat::zeros(times.len(), drift.nrows()));
        for (row, &time) in times.iter().enumerate() {
            let passed = std::iter::from_fn(|| knots.next_if(|knot| knot.0 <= time));
            for (position, stamp) in passed.chain([(time, clock.time(duration, time))]) {
                fitting::interrupt::check();
                let (next, step) = (self.input(stamp), position - now);
                let advance = if rate * step <= 2.0 { taylor_step } else { exponential_step };
                advance(&drift, step, [&input, &next], &mut state)?;
                (now, input) = (position, next);
            }
            states.row_mut(row).iter_mut().zip(&state).for_each(|(entry, value)| *entry = *value);
        }
        finite(states)
    }

    /// One draw from the exact joint law of the state at ascending `times` in [0, T]. O(n³) for each change of step.
    pub fn sample_trajectory(&self, times: &[f64], seed: Seed) -> Result<Mat<f64>, Error> {
        let (mut states, mut rng) = (self.mean_trajectory(times)?, seed.rng());
        let mut noise = vec![0.0; states.ncols()];
        let (mut step, mut flow, mut root) = (f64::INFINITY, Mat::new(), Mat::new());
        for (row, (from, to)) in steps(times).enumerate() {
            // The steps of an even grid differ by the rounding of its times.
            if (to - from - step).abs() > 4.0 * f64::EPSILON * to {
                step = to - from;
                (flow, root) = (self.network.flow(step)?, self.network.covariance_root(step)?);
            }
            let mut next = draw(&root, &mut rng);
            add_product(&mut next, 1.0, &flow, noise);
            states.row_mut(row).iter_mut().zip(&next).for_each(|(entry, noise)| *entry += noise);
            noise = next;
        }
        finite(states)
    }

    /// yₖ₊₁ = yₖ + h (−yₖ + W φ(yₖ) + u x(kh)) + Σ ΔBₖ, with a step for each row of `increments`. Row 0 is y(0).
    ///
    /// The noise is additive, so the strong order is 1. `std::convert::identity` gives the linear network.
    pub fn euler_maruyama(
        &self,
        activation: impl Fn(f64) -> f64,
        increments: MatRef<'_, f64>,
    ) -> Result<Mat<f64>, Error> {
        let (network, count) = (self.network, increments.nrows());
        Error::check_matrix("the matrix of increments", increments, count, Some(network.noise().ncols()))?;
        if count == 0 {
            return Err(Error::NoSteps);
        }
        let (connectivity, noise) = (network.connectivity().to_owned(), network.noise().to_owned());
        let step = network.clock().horizon() / count as f64;
        let mut states = Mat::<f64>::zeros(count + 1, network.units());
        for k in 0..count {
            fitting::interrupt::check();
            let mut next = self.input(network.clock().time(self.path.duration(), k as f64 * step));
            next.iter_mut().zip(states.row(k).iter()).for_each(|(next, state)| *next = state + step * (*next - state));
            add_product(&mut next, step, &connectivity, states.row(k).iter().map(|&state| activation(state)));
            add_product(&mut next, 1.0, &noise, increments.row(k).iter().copied());
            states.row_mut(k + 1).iter_mut().zip(next).for_each(|(entry, value)| *entry = value);
        }
        finite(states)
    }

    /// u x at a time of the case.
    fn input(&self, time: f64) -> Vec<f64> {
        let mut input = vec![0.0; self.input_map.nrows()];
        add_product(&mut input, 1.0, &self.input_map, self.path.channels().map(|c| c.value_at(time).unwrap_or(0.0)));
        input
    }
}

/// Each time with the one before it, starting from 0.
fn steps(times: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    std::iter::once(0.0).chain(times.iter().copied()).zip(times.iter().copied())
}

/// `out` ← `out` + `factor` · `matrix` · `vector`.
fn add_product(out: &mut [f64], factor: f64, matrix: &Mat<f64>, vector: impl IntoIterator<Item = f64>) {
    vector.into_iter().enumerate().for_each(|(j, entry)| add_scaled(out, factor * entry, matrix.col_as_slice(j)));
}

fn draw(root: &Mat<f64>, rng: &mut Rng) -> Vec<f64> {
    let mut noise = vec![0.0; root.nrows()];
    add_product(&mut noise, 1.0, root, (0..root.ncols()).map(|_| normal(rng)));
    noise
}

/// Solves y′ = W₀y + p over a short step in which p is linear between `ends`, by the Taylor series of y. O(n²).
fn taylor_step(drift: &Mat<f64>, step: f64, ends: [&[f64]; 2], state: &mut [f64]) -> Result<(), Error> {
    let mut term = state.to_vec();
    for order in 1..60 {
        let factor = step / f64::from(order);
        let mut next: Vec<f64> = match order {
            1 => ends[0].iter().map(|from| factor * from).collect(),
            2 => ends[0].iter().zip(ends[1]).map(|(from, to)| factor * (to - from)).collect(),
            _ => vec![0.0; state.len()],
        };
        add_product(&mut next, factor, drift, term);
        add_scaled(state, 1.0, &next);
        if order >= 2 && norm(&next) <= 1e-17 * norm(state) {
            break;
        }
        term = next;
    }
    Ok(())
}

/// The same over any step: with the time and a constant as two more states, the equation is autonomous. O(n³).
fn exponential_step(drift: &Mat<f64>, step: f64, ends: [&[f64]; 2], state: &mut [f64]) -> Result<(), Error> {
    let n = state.len();
    let size = ends.into_iter().flatten().fold(f64::MIN_POSITIVE, |size, entry| size.max(entry.abs()));
    let generator = Mat::from_fn(n + 2, n + 2, |i, j| match j.checked_sub(n) {
        _ if i >= n => f64::from(j == i + 1),
        None => step * drift[(i, j)],
        Some(0) => (ends[1][i] - ends[0][i]) / size,
        Some(_) => ends[0][i] / size,
    });
    let mut next = vec![0.0; n + 2];
    add_product(&mut next, 1.0, &exponential(generator.as_ref())?, state.iter().copied().chain([0.0, size * step]));
    state.copy_from_slice(&next[..n]);
    Ok(())
}
