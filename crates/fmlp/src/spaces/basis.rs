//! Orthonormal bases of an interval, and the exact projection of paths on them.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt;
use std::str::FromStr;

use faer::Mat;
use paths::{Clock, Family, Legendre, Paths, gauss_legendre};
use rayon::prelude::*;

use super::by_case;
use super::fourier::Fourier;
use super::splines::{MAX_DEGREE, Splines};
use crate::Error;
use crate::error::{check_setting, check_size};

/// A kind of projection space. As text it is `legendre`, `fourier`, `haar` or, for cubic splines, `spline3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The polynomials of degree below the dimension.
    Legendre,
    /// The constant, then the cosine and sine of each harmonic.
    Fourier,
    /// The constant, then the Haar wavelets from coarse to fine.
    Haar,
    /// Splines on equal cells, of which there are `degree` fewer than the dimension.
    Spline {
        /// From 0 to 5.
        degree: usize,
    },
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Legendre => f.write_str("legendre"),
            Self::Fourier => f.write_str("fourier"),
            Self::Haar => f.write_str("haar"),
            Self::Spline { degree } => write!(f, "spline{degree}"),
        }
    }
}

impl FromStr for Space {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let splines = (0..=MAX_DEGREE).map(|degree| Self::Spline { degree });
        let mut spaces = [Self::Legendre, Self::Fourier, Self::Haar].into_iter().chain(splines);
        spaces.find(|space| space.to_string() == name).ok_or_else(|| Error::UnknownSpace { name: name.into() })
    }
}

/// Functions φ₁ … φₚ that are orthonormal on [0, 1]. On [0, T] they stand for φₖ(s/T)/√T.
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    dimension: usize,
    functions: Functions,
}

/// The functions that paths are integrated against, of which the basis is a cheap linear transform.
#[derive(Clone, Debug, PartialEq)]
enum Functions {
    Legendre(Legendre),
    Fourier(Fourier),
    /// Steps on a power of two cells.
    Haar(Splines),
    Splines(Splines),
}

impl Basis {
    /// The first `dimension` functions of a space, up to 4,096.
    pub fn new(space: Space, dimension: usize) -> Result<Self, Error> {
        check_size("dimension of the basis", dimension)?;
        let functions = match space {
            Space::Legendre => Functions::Legendre(Legendre::new(dimension, Clock::UNIT)?),
            Space::Fourier => Functions::Fourier(Fourier::new(dimension)),
            Space::Haar => Functions::Haar(Splines::new(0, dimension.next_power_of_two())),
            Space::Spline { degree } => {
                let valid = degree <= MAX_DEGREE && degree < dimension;
                check_setting(valid, "spline degree", degree as f64, "at most 5, and less than the dimension")?;
                Functions::Splines(Splines::new(degree, dimension - degree))
            }
        };
        Ok(Self { dimension, functions })
    }

    /// The kind of space.
    pub fn space(&self) -> Space {
        match &self.functions {
            Functions::Legendre(_) => Space::Legendre,
            Functions::Fourier(_) => Space::Fourier,
            Functions::Haar(_) => Space::Haar,
            Functions::Splines(splines) => Space::Spline { degree: splines.degree() },
        }
    }

    /// p.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Each function's value at `position` in [0, 1]. Steps take their value from the right, but at 1.
    pub fn values_at(&self, position: f64) -> Vec<f64> {
        let mut values = match &self.functions {
            Functions::Legendre(legendre) => legendre.basis_at(position),
            Functions::Fourier(fourier) => fourier.values_at(position),
            Functions::Haar(splines) | Functions::Splines(splines) => splines.values_at(position),
        };
        self.orthonormalise(&mut values);
        values.truncate(self.dimension);
        values
    }

    /// The curve with these coordinates, at `position` in [0, T].
    pub fn curve_at(&self, coordinates: &[f64], clock: Clock, position: f64) -> f64 {
        let values = self.values_at(position / clock.horizon());
        values.iter().zip(coordinates).map(|(value, coordinate)| value * coordinate).sum::<f64>()
            / clock.horizon().sqrt()
    }

    /// πₚ of each channel, exactly, on any stamps: a row a case, with the channels side by side.
    ///
    /// An unobserved channel has zero coordinates. O(p) an observation.
    pub fn project(&self, paths: &Paths<'_>, clock: Clock) -> Result<Mat<f64>, Error> {
        Ok(by_case(&self.coordinates(paths, clock)?, paths.len(), paths.channel_count() * self.dimension))
    }

    /// As [`Self::project`], as a flat array laid out as (case, channel, function).
    pub fn coordinates(&self, paths: &Paths<'_>, clock: Clock) -> Result<Vec<f64>, Error> {
        let family: &dyn Family = match &self.functions {
            Functions::Legendre(legendre) => legendre,
            Functions::Fourier(fourier) => fourier,
            Functions::Haar(splines) | Functions::Splines(splines) => splines,
        };
        let (mut integrals, width) = (paths::integrate(paths, clock, family)?, family.totals().len());
        if matches!(self.functions, Functions::Haar(_) | Functions::Splines(_)) {
            integrals.par_chunks_mut(width).with_min_len(512).for_each(|series| self.orthonormalise(series));
        }
        if width > self.dimension {
            return Ok(integrals.chunks_exact(width).flat_map(|series| &series[..self.dimension]).copied().collect());
        }
        Ok(integrals)
    }

    /// How many equal cells the functions are smooth on.
    pub(super) fn cells(&self) -> usize {
        match &self.functions {
            Functions::Legendre(_) | Functions::Fourier(_) => 1,
            Functions::Haar(splines) | Functions::Splines(splines) => splines.cells(),
        }
    }

    /// A rule on [0, 1] for products of the functions with something that is smooth between the `breaks`.
    pub(super) fn quadrature(&self, breaks: impl Iterator<Item = f64>) -> Vec<(f64, f64)> {
        let cells = self.cells().max(self.dimension.div_ceil(2));
        let nodes = if self.space() == Space::Legendre { self.dimension + 8 } else { 14 };
        let cells = if self.space() == Space::Legendre { 1 } else { cells.next_multiple_of(self.cells()) };
        let own = (0..=cells).map(|edge| edge as f64 / cells as f64);
        let mut edges: Vec<f64> = own.chain(breaks.filter(|at| (0.0..1.0).contains(at))).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        let rule = gauss_legendre(nodes, 0.0, 1.0);
        let on_cell =
            |from: f64, width: f64| rule.iter().map(move |(node, weight)| (from + width * node, width * weight));
        edges.windows(2).flat_map(|ends| on_cell(ends[0], ends[1] - ends[0])).collect()
    }

    fn orthonormalise(&self, values: &mut [f64]) {
        match &self.functions {
            Functions::Legendre(_) | Functions::Fourier(_) => {}
            Functions::Splines(splines) => splines.orthonormalise(values),
            Functions::Haar(steps) => {
                steps.orthonormalise(values);
                let mut fine = values.to_vec();
                for half in (0..values.len().ilog2()).rev().map(|level| 1 << level) {
                    for cell in 0..half {
                        let (left, right) = (fine[2 * cell], fine[2 * cell + 1]);
                        (fine[cell], values[half + cell]) =
                            ((left + right) * FRAC_1_SQRT_2, (left - right) * FRAC_1_SQRT_2);
                    }
                }
                values[0] = fine[0];
            }
        }
    }
}
