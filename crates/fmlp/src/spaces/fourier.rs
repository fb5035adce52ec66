//! The trigonometric basis 1, √2 cos 2πs, √2 sin 2πs, √2 cos 4πs, ….

use std::array::from_fn;
use std::f64::consts::{PI, SQRT_2, TAU};

use fitting::linalg::vectorised;
use paths::Family;

const LANES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fourier {
    totals: Vec<f64>,
}

impl Fourier {
    pub(super) fn new(dimension: usize) -> Self {
        Self { totals: (0..dimension).map(|k| f64::from(k == 0)).collect() }
    }

    pub(super) fn values_at(&self, position: f64) -> Vec<f64> {
        let harmonics = (1..).map(|k| (TAU * f64::from(k) * position).sin_cos());
        let waves = harmonics.flat_map(|(sin, cos)| [SQRT_2 * cos, SQRT_2 * sin]);
        std::iter::once(1.0).chain(waves).take(self.totals.len()).collect()
    }
}

impl Family for Fourier {
    fn totals(&self) -> &[f64] {
        &self.totals
    }

    /// A wave's mean on a segment is its value at the middle times sin(kθ)/(kθ), where θ is π times the length.
    fn segment_means(&self, from: &[f64], to: &[f64], means: &mut [f64]) {
        let stride = from.len();
        vectorised(
            #[inline(always)]
            || {
                for (at, (from, to)) in from.as_chunks::<LANES>().0.iter().zip(to.as_chunks::<LANES>().0).enumerate() {
                    let middle: [f64; LANES] = from_fn(|lane| (from[lane] + to[lane]) / 2.0);
                    let half_angle: [f64; LANES] = from_fn(|lane| (PI * (to[lane] - from[lane])).max(1e-100));
                    let (turn, spread) = (Turn::by(middle.map(|middle| TAU * middle)), Turn::by(half_angle));
                    let (mut wave, mut window, inverse) = (turn, spread, half_angle.map(f64::recip));
                    let mut rows = means.chunks_exact_mut(stride).map(|row| &mut row.as_chunks_mut::<LANES>().0[at]);
                    rows.next().into_iter().for_each(|row| *row = middle);
                    for k in 1.. {
                        let (Some(cosine), reciprocal) = (rows.next(), 1.0 / f64::from(k)) else { break };
                        let size = SQRT_2 / TAU * reciprocal;
                        let damping: [f64; LANES] =
                            from_fn(|lane| size * reciprocal * window.sin[lane] * inverse[lane]);
                        *cosine = from_fn(|lane| damping[lane] * wave.sin[lane]);
                        let Some(sine) = rows.next() else { break };
                        *sine = from_fn(|lane| size - damping[lane] * wave.cos[lane]);
                        (wave, window) = (wave.then(&turn), window.then(&spread));
                    }
                }
            },
        );
    }
}

/// Several rotations side by side.
#[derive(Clone, Copy)]
struct Turn {
    cos: [f64; LANES],
    sin: [f64; LANES],
}

impl Turn {
    #[inline(always)]
    fn by(angles: [f64; LANES]) -> Self {
        let both = angles.map(f64::sin_cos);
        Self { cos: both.map(|(_, cos)| cos), sin: both.map(|(sin, _)| sin) }
    }

    #[inline(always)]
    fn then(&self, next: &Self) -> Self {
        Self {
            cos: from_fn(|lane| self.cos[lane] * next.cos[lane] - self.sin[lane] * next.sin[lane]),
            sin: from_fn(|lane| self.sin[lane] * next.cos[lane] + self.cos[lane] * next.sin[lane]),
        }
    }
}
