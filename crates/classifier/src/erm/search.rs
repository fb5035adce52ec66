//! The search of one binary task: where it starts, and how it reaches a low noise scale.

use faer::{Accum, Mat, MatMut, MatRef};
use fitting::lbfgs::{Ending, Lbfgs, Minimum, Problem};
use fitting::linalg::{
    add_scaled, dot, into_cholesky, norm, orthonormal_columns, product, product_into, solve_cholesky, symmetric_eigen,
};

use super::design::Design;
use super::objective::Objective;
use super::response::Response;
use super::settings::Erm;
use super::state::Search;
use crate::readout::{apply, columns, multiply};
use crate::sample::Labels;
use crate::{Error, Readout};

/// The root mean square margin at which most cases still have a slope.
const GENTLE_MARGIN: f64 = 4.0;
/// Past this one nearly none has, so the search first runs at higher noise scales.
const SATURATED_MARGIN: f64 = 16.0;

/// Where a search ended.
#[derive(Clone)]
pub(crate) struct Point {
    /// The minimum with b free, from which a search at another noise scale can start.
    free: Vec<f64>,
    /// The minimum under |b| ≤ Θ, if the free one breaks that.
    bounded: Option<Vec<f64>>,
    noise: f64,
    pub(crate) log_risk: f64,
    pub(crate) evaluations: usize,
    pub(crate) ending: Ending,
}

impl<'a> Search<'a> {
    /// Both classes must have weight.
    pub(crate) fn new(
        erm: &'a Erm,
        response: &'a Response,
        design: &'a Design,
        labels: &'a Labels,
    ) -> Result<Self, Error> {
        let (units, channels) = (response.units(), design.mean.len() / response.terms);
        let totals = labels.totals();
        let shares =
            labels.signs.iter().zip(&labels.weights).map(|(&sign, w)| w / totals[usize::from(sign > 0.0)] / 2.0);
        let mut centre = design.combine(&shares.clone().collect::<Vec<_>>());
        add_scaled(&mut centre, 1.0, &design.mean);
        let difference =
            design.combine(&shares.zip(&labels.signs).map(|(share, sign)| share * sign).collect::<Vec<_>>());
        let frame = if erm.input_map.is_some() { (0, 0) } else { (units + channels, units.min(channels)) };
        let (total, start) = (totals[0] + totals[1], Vec::new());
        let mut search =
            Self { erm, response, design, labels, total, units, channels, frame, centre, difference, unit: 1.0, start };
        search.start = search.parting(columns(&search.difference, response.terms))?;
        let size = search.typical_margin(search.objective(search.input_scale(), false), &search.start);
        search.unit = if size > 1e-100 { size / 2.0 } else { 1.0 };
        Ok(search)
    }

    /// The point whose margin best parts the class means, by a few steps of the power method.
    fn parting(&self, difference: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        let best_input = |a: &[f64]| {
            let free = || product(columns(&apply(self.response.whitened.transpose(), a), self.units), difference);
            self.erm.input_map.clone().unwrap_or_else(free)
        };
        let rank = self.response.directions.nrows();
        let mut a = vec![1.0 / (rank as f64).sqrt(); rank];
        for _ in 0..3 {
            let pull = self.pull_on_a(best_input(&a).as_ref(), difference);
            let length = norm(&pull);
            if length.is_normal() {
                a = pull.iter().map(|entry| entry / length).collect();
            }
        }
        let (height, width) = self.frame;
        if width == 0 {
            // The steepest margin is a saddle if a gentler one is wanted, and with u fixed only a can leave it.
            a.iter_mut().for_each(|entry| *entry += 0.2 / (rank as f64).sqrt());
            let length = norm(&a);
            a.iter_mut().for_each(|entry| *entry /= length);
        }
        let mut point = vec![0.0; height * width];
        if width > 0 {
            // The polar factor of [10 Z/‖Z‖; I] has nearly the polar factor of Z on top, and stays off the boundary.
            let input = best_input(&a);
            let (top, size) =
                (if self.is_wide() { input.transpose() } else { input.as_ref() }, input.norm_l2().max(1e-300));
            let entry = |i: usize, j| {
                i.checked_sub(top.nrows()).map_or_else(|| 10.0 * top[(i, j)] / size, |i| f64::from(i == j))
            };
            let stacked = Mat::from_fn(height, width, entry);
            let (values, vectors) = symmetric_eigen(product(stacked.transpose(), stacked.as_ref()).as_ref())?;
            let shrunk = Mat::from_fn(width, width, |i, j| vectors[(i, j)] / values[j].sqrt());
            multiply(&mut point, stacked.as_ref(), product(shrunk.as_ref(), vectors.transpose()).as_ref());
        }
        point.extend(a.into_iter().chain([0.0]));
        Ok(point)
    }

    /// The noise scale at which the start has gentle margins.
    pub(crate) fn gentle_noise(&self) -> f64 {
        2.0 * self.unit * self.input_scale() / GENTLE_MARGIN
    }

    /// The point with the same u whose a and b would be best if both classes were Gaussian: Fisher's discriminant, with
    /// the network's noise added to their scatter. It reaches at once the weak directions that a descent crawls along.
    fn discriminant(&self, noise: f64, point: &[f64]) -> Option<Vec<f64>> {
        let (whitened, terms) = (&self.response.whitened, self.response.terms);
        let (input_map, rank) = (self.input_map(self.split(point).0), whitened.nrows());
        let mut map = Mat::zeros(rank, self.centre.len());
        for k in 0..terms {
            let part = product(whitened.subcols(k * self.units, self.units), input_map);
            (0..self.channels).for_each(|c| map.col_as_slice_mut(c * terms + k).copy_from_slice(part.col_as_slice(c)));
        }
        // The discriminant lies in the range of the map, which is small if the channels are few.
        let range = (2 * map.ncols() < rank).then(|| orthonormal_columns(map.as_ref()));
        if let Some(range) = &range {
            map = product(range.transpose(), map.as_ref());
        }
        let rank = map.nrows();
        let centre: Vec<f64> = self.centre.iter().zip(&self.design.mean).map(|(centre, mean)| centre - mean).collect();
        let mut scatter = self.design.scatter(map.as_ref(), &centre, &self.labels.weights);
        (0..rank).for_each(|i| scatter[(i, i)] += self.total * (noise / self.input_scale()).powi(2));
        let mut a = apply(map.as_ref(), &self.difference);
        solve_cholesky(into_cholesky(scatter).ok()?.as_ref(), MatMut::from_column_major_slice_mut(&mut a, rank, 1));
        if let Some(range) = &range {
            a = apply(range.as_ref(), &a);
        }
        let length = Some(norm(&a)).filter(|length| length.is_normal())?;
        Some(self.split(point).0.iter().copied().chain(a.iter().map(|entry| entry / length)).chain([0.0]).collect())
    }

    /// Searches with Σ multiplied by `noise`, from the start or from where a search of a like task ended.
    pub(crate) fn minimise(&self, noise: f64, from: Option<&Point>, tolerance: f64) -> Point {
        let (lbfgs, mut evaluations) = (Lbfgs { tolerance, ..Lbfgs::default() }, 0);
        let mut descend = |mut objective: Objective<'_>, at: Vec<f64>| {
            let mut found = lbfgs.minimise(&mut objective, at);
            evaluations += found.evaluations + 1;
            let mut gradient = vec![0.0; found.point.len()];
            let jump = (!objective.bounded).then(|| self.discriminant(objective.noise, &found.point)).flatten();
            if let Some(jump) = jump.filter(|jump| objective.evaluate(jump, &mut gradient) < found.value) {
                found = lbfgs.minimise(&mut objective, jump);
                evaluations += found.evaluations;
            }
            found
        };
        let mut anneal = |objective: Objective<'_>, mut at: Vec<f64>, cold: bool| {
            let size = if cold { self.typical_margin(objective, &at) } else { 0.0 };
            let stages = if size > SATURATED_MARGIN { (size / GENTLE_MARGIN).log(3.0).min(12.0) as i32 } else { 0 };
            for stage in 0..stages {
                at = descend(Objective { noise: size / GENTLE_MARGIN * noise / 3f64.powi(stage), ..objective }, at)
                    .point;
            }
            descend(objective, at)
        };
        let objective = self.objective(noise, false);
        let free = anneal(objective, from.map_or(&self.start, |from| &from.free).clone(), from.is_none());
        let (intercept, reach) = (objective.margin(&free.point).intercept, objective.reach(&free.point));
        let bounded = (intercept.abs() > reach).then(|| {
            let mut start = free.point.clone();
            // Just inside the bound, where the sine still has a slope.
            *self.split_mut(&mut start).2 = 1.3f64.copysign(intercept);
            anneal(self.objective(noise, true), start, true)
        });
        let &Minimum { value: log_risk, ending, .. } = bounded.as_ref().unwrap_or(&free);
        Point { free: free.point, bounded: bounded.map(|found| found.point), noise, log_risk, evaluations, ending }
    }

    /// Where a search ended that may have confined u, as a point of this one. `readout` is what that search found.
    pub(crate) fn resumed(&self, point: &Point, readout: &Readout) -> Result<Point, Error> {
        let (height, width) = self.frame;
        let rank = self.response.directions.nrows();
        if point.free.len() == height * width + rank + 1 {
            return Ok(point.clone());
        }
        let input = if self.is_wide() { readout.input_map.transpose() } else { readout.input_map.as_ref() };
        // Just inside the bound, the rows that complete the frame are a Cholesky factor.
        let top = Mat::from_fn(height - width, width, |i, j| 0.9999 * input[(i, j)] / self.input_scale());
        let mut rest = Mat::identity(width, width);
        product_into(rest.as_mut(), Accum::Add, top.transpose(), top.as_ref(), -1.0);
        let lower = into_cholesky(rest)?;
        let column = |j: usize| top.col(j).iter().chain(lower.row(j).iter()).copied();
        let a_and_t = &point.free[point.free.len() - (rank + 1)..];
        let free = (0..width).flat_map(column).chain(a_and_t.iter().copied()).collect();
        Ok(Point { free, bounded: None, ..*point })
    }

    pub(crate) fn readout(&self, point: &Point) -> Readout {
        let (objective, at) = self.end(point);
        let input = self.input_map(self.split(at).0);
        let input_map = Mat::from_fn(self.units, self.channels, |i, j| self.input_scale() * input[(i, j)]);
        let input_map = match &self.response.basis {
            Some(basis) => product(basis.as_ref(), input_map.as_ref()),
            None => input_map,
        };
        Readout { input_map, direction: objective.direction(at), bias: objective.margin(at).intercept }
    }

    /// See [`Labels::odds_factor`].
    pub(crate) fn odds_factor(&self, point: &Point) -> f64 {
        let (objective, at) = self.end(point);
        self.labels.odds_factor(&Vec::from_iter(self.design.scores(&objective.margin(at).weights)), 1.0)
    }

    fn end<'p>(&self, point: &'p Point) -> (Objective<'_>, &'p [f64]) {
        (self.objective(point.noise, point.bounded.is_some()), point.bounded.as_ref().unwrap_or(&point.free))
    }

    fn objective(&self, noise: f64, bounded: bool) -> Objective<'_> {
        Objective { search: self, noise, bounded }
    }

    /// The root mean square of the margins.
    fn typical_margin(&self, objective: Objective<'_>, point: &[f64]) -> f64 {
        let margin = objective.margin(point);
        let offset = margin.intercept + dot(&margin.weights, &self.design.mean);
        self.labels.mean(self.design.scores(&margin.weights).map(|score| (score + offset).powi(2))).sqrt()
    }
}
