//! Functions on a box in ℝᵈ, under a measure with a density.

use faer::{Mat, MatMut, MatRef};
use fitting::linalg::{cholesky, dot, product, solve_lower};

use crate::error::{check_count, check_finite, check_positive, check_setting, check_size};
use crate::{Basis, Error};

/// One side of the box, with the basis along it.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The functions of this variable.
    pub basis: Basis,
    /// Where the side starts.
    pub from: f64,
    /// Where it ends.
    pub to: f64,
}

type Density = Box<dyn Fn(&[f64]) -> f64 + Send + Sync>;

/// The products of one basis function an axis, made orthonormal in L²(μ). One axis gives a weighted space of curves.
///
/// Integrals are by Gauss–Legendre quadrature on the cells of the bases and of the data's grid. That is accurate to
/// rounding for a density that is smooth on those cells. The cost is that of one evaluation at each node of the product
/// rule.
pub struct TensorSpace {
    axes: Vec<Axis>,
    density: Density,
    /// The Cholesky factor of the products' Gram matrix under μ.
    factor: Mat<f64>,
}

impl TensorSpace {
    /// The space under the measure μ with this density. `|_| 1.0` gives Lebesgue's.
    pub fn new(axes: Vec<Axis>, density: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Result<Self, Error> {
        axes.iter().try_for_each(|axis| check_positive("length of an axis", axis.to - axis.from))?;
        let longest = axes.iter().map(|axis| axis.basis.dimension()).max().unwrap_or(0);
        check_setting(longest <= 128, "dimension of an axis", longest as f64, "at most 128")?;
        let sizes: Vec<usize> = axes.iter().map(|axis| axis.basis.dimension()).collect();
        let dimension = sizes.iter().fold(usize::from(!axes.is_empty()), |product, &size| product.saturating_mul(size));
        check_size("dimension of the product space", dimension)?;
        let mut space = Self { axes, density: Box::new(density), factor: Mat::new() };
        let pairs = |values: Vec<f64>| values.iter().flat_map(|a| values.iter().map(move |b| a * b)).collect();
        let integrals = space.integrals(&vec![&[][..]; sizes.len()], &|_| 1.0, &pairs)?;
        let pair_index = |row: usize, column: usize| {
            let digits = sizes.iter().zip(digits(row, &sizes).zip(digits(column, &sizes)));
            digits.fold(0, |index, (size, (i, j))| (index * size + i) * size + j)
        };
        space.factor = cholesky(Mat::from_fn(dimension, dimension, |i, j| integrals[pair_index(i, j)]).as_ref())?;
        Ok(space)
    }

    /// The product of the axes' dimensions.
    pub fn dimension(&self) -> usize {
        self.factor.nrows()
    }

    /// πₚ of a smooth function.
    pub fn project(&self, function: impl Fn(&[f64]) -> f64) -> Result<Vec<f64>, Error> {
        let integrals = self.integrals(&vec![&[][..]; self.axes.len()], &function, &|values| values)?;
        Ok(self.orthonormalise(integrals))
    }

    /// πₚ of values on a grid, with the last axis running fastest: multilinear between the stamps, and flat beyond
    /// them.
    pub fn project_grid(&self, stamps: &[&[f64]], values: &[f64]) -> Result<Vec<f64>, Error> {
        check_count("axes", self.axes.len(), stamps.len())?;
        let rising = |stamps: &[f64]| stamps.iter().all(|at| at.is_finite()) && stamps.is_sorted_by(|a, b| a < b);
        if let Some(axis) = stamps.iter().position(|stamps| stamps.is_empty() || !rising(stamps)) {
            return Err(Error::Axis { axis });
        }
        check_count("grid values", stamps.iter().fold(1, |size, axis| axis.len().saturating_mul(size)), values.len())?;
        let integrals = self.integrals(stamps, &|point| interpolate(stamps, values, point), &|values| values)?;
        Ok(self.orthonormalise(integrals))
    }

    /// The function with these coordinates, at a point of the box.
    pub fn value_at(&self, coordinates: &[f64], point: &[f64]) -> Result<f64, Error> {
        check_count("axes", self.axes.len(), point.len())?;
        check_count("coordinates", self.dimension(), coordinates.len())?;
        let products = self.axes.iter().zip(point).fold(vec![1.0], |products: Vec<f64>, (axis, at)| {
            let values = axis.basis.values_at((at - axis.from) / (axis.to - axis.from));
            products.iter().flat_map(|product| values.iter().map(move |value| product * value)).collect()
        });
        Ok(dot(&self.orthonormalise(products), coordinates))
    }

    fn orthonormalise(&self, mut values: Vec<f64>) -> Vec<f64> {
        solve_lower(self.factor.as_ref(), MatMut::from_column_major_slice_mut(&mut values, self.dimension(), 1));
        values
    }

    /// ∫ function · Πₐ gₐ dμ for each choice of one gₐ an axis, among the `factors` made from that axis's basis values.
    fn integrals(
        &self,
        breaks: &[&[f64]],
        function: &dyn Fn(&[f64]) -> f64,
        factors: &dyn Fn(Vec<f64>) -> Vec<f64>,
    ) -> Result<Vec<f64>, Error> {
        let rule = |(axis, breaks): (&Axis, &&[f64])| {
            axis.basis.quadrature(breaks.iter().map(|at| (at - axis.from) / (axis.to - axis.from)))
        };
        let rules: Vec<_> = self.axes.iter().zip(breaks).map(rule).collect();
        let sizes: Vec<usize> = rules.iter().map(Vec::len).collect();
        let nodes: f64 = sizes.iter().map(|&size| size as f64).product();
        check_setting(nodes <= 2e8, "number of quadrature nodes", nodes, "smaller bases or grids, to stay under 2e8")?;
        let mut point = vec![0.0; sizes.len()];
        let integrand = |node: usize| {
            for (((at, axis), rule), digit) in point.iter_mut().zip(&self.axes).zip(&rules).zip(digits(node, &sizes)) {
                *at = axis.from + rule[digit].0 * (axis.to - axis.from);
            }
            let density = (self.density)(&point);
            check_setting(density >= 0.0, "density", density, "one that is nowhere negative")?;
            Ok(density * function(&point))
        };
        let mut sums = (0..nodes as usize).map(integrand).collect::<Result<Vec<f64>, Error>>()?;
        // Each round sums out the slowest index, and appends the axis's factor as the fastest.
        for (axis, rule) in self.axes.iter().zip(&rules) {
            let rows: Vec<_> = rule.iter().map(|&(node, _)| factors(axis.basis.values_at(node))).collect();
            let table =
                Mat::from_fn(rows[0].len(), rule.len(), |k, at| rows[at][k] * rule[at].1 * (axis.to - axis.from));
            let summed =
                product(table.as_ref(), MatRef::from_row_major_slice(&sums, rule.len(), sums.len() / rule.len()));
            sums = summed.col_iter().flat_map(|column| column.iter().copied()).collect();
        }
        check_finite("an integral over the box", sums.iter().all(|sum| sum.is_finite()))?;
        Ok(sums)
    }
}

/// The digits of `index` in mixed radix, slowest first.
fn digits(index: usize, sizes: &[usize]) -> impl Iterator<Item = usize> {
    (0..sizes.len()).map(move |axis| index / sizes[axis + 1..].iter().product::<usize>() % sizes[axis])
}

fn interpolate(stamps: &[&[f64]], values: &[f64], point: &[f64]) -> f64 {
    let Some((axis, rest)) = stamps.split_first() else { return values[0] };
    let slice = values.len() / axis.len();
    let on_slice = |index: usize| interpolate(rest, &values[index * slice..][..slice], &point[1..]);
    let passed = axis.partition_point(|&stamp| stamp <= point[0]);
    if passed == 0 || passed == axis.len() {
        return on_slice(passed.saturating_sub(1));
    }
    let along = (point[0] - axis[passed - 1]) / (axis[passed] - axis[passed - 1]);
    on_slice(passed - 1) * (1.0 - along) + on_slice(passed) * along
}
