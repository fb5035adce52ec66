//! B-splines on equal cells of [0, 1], with repeated knots at the ends.

use paths::Family;

pub(super) const MAX_DEGREE: usize = 5;

/// Coefficients by rising power of the place within a cell, which runs from 0 to 1.
type Polynomial = [f64; MAX_DEGREE + 2];

/// Splines `cell` to `cell + degree` are those that live on a cell.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Splines {
    degree: usize,
    /// The living splines of each cell.
    pieces: Vec<Vec<Polynomial>>,
    /// Their integrals from 0.
    antiderivatives: Vec<Vec<Polynomial>>,
    totals: Vec<f64>,
    /// The Cholesky factor of the Gram matrix. Entry j of row k is Lₖ,ₖ₋ⱼ / Lₖₖ, but entry 0 is 1 / Lₖₖ.
    factor: Vec<[f64; MAX_DEGREE + 1]>,
}

impl Splines {
    pub(super) fn new(degree: usize, cells: usize) -> Self {
        let pieces: Vec<_> = (0..cells).map(|cell| cox_de_boor(degree, cells, cell)).collect();
        let (mut totals, width) = (vec![0.0; cells + degree], 1.0 / cells as f64);
        let mut gram = vec![[0.0; MAX_DEGREE + 1]; cells + degree];
        let mut antiderivatives = pieces.clone();
        for (cell, (living, integrals)) in pieces.iter().zip(&mut antiderivatives).enumerate() {
            for (j, (piece, integral)) in living.iter().zip(integrals).enumerate() {
                let term = |power| if power == 0 { totals[cell + j] } else { width * piece[power - 1] / power as f64 };
                *integral = std::array::from_fn(term);
                totals[cell + j] = integral.iter().sum();
                (0..=j).for_each(|lag| gram[cell + j][lag] += width * inner_product(piece, &living[j - lag]));
            }
        }
        Self { degree, pieces, antiderivatives, totals, factor: banded_cholesky(gram, degree) }
    }

    pub(super) fn degree(&self) -> usize {
        self.degree
    }

    pub(super) fn cells(&self) -> usize {
        self.pieces.len()
    }

    pub(super) fn values_at(&self, position: f64) -> Vec<f64> {
        let (mut values, (cell, place)) = (vec![0.0; self.totals.len()], self.locate(position));
        values[cell..].iter_mut().zip(&self.pieces[cell]).for_each(|(value, piece)| *value = evaluate(piece, place));
        values
    }

    /// Turns values of the splines, or integrals against them, into those of the orthonormal basis L⁻¹B.
    pub(super) fn orthonormalise(&self, values: &mut [f64]) {
        let mut solved = [0.0; MAX_DEGREE];
        for (value, row) in values.iter_mut().zip(&self.factor) {
            *value =
                solved.iter().zip(&row[1..]).rev().fold(*value * row[0], |rest, (known, entry)| rest - known * entry);
            solved = std::array::from_fn(|lag| if lag == 0 { *value } else { solved[lag - 1] });
        }
    }

    #[inline]
    fn locate(&self, position: f64) -> (usize, f64) {
        let scaled = position * self.cells() as f64;
        let cell = (scaled as u32 as usize).min(self.cells() - 1);
        (cell, scaled - cell as f64)
    }

    /// [`Family::segment_means`], for antiderivatives of `TERMS` coefficients.
    fn fill<const TERMS: usize>(&self, from: &[f64], to: &[f64], means: &mut [f64]) {
        let stride = from.len();
        means.fill(0.0);
        let mut ended = 0;
        for (at, (&from, &to)) in from.iter().zip(to).enumerate() {
            let ((first, start), (last, end)) = (self.locate(from), self.locate(to));
            // From this segment on, the antiderivatives of the splines before cell `first` are constant.
            for spline in ended..first {
                means[spline * stride..][at..stride].fill(self.totals[spline]);
            }
            ended = first;
            if first == last {
                self.add_means::<TERMS>(first, (start, end), 1.0, &mut means[at..], stride);
                continue;
            }
            let length = (1.0 - start) + (last - first - 1) as f64 + end;
            for cell in first..=last {
                let (a, b) = (if cell == first { start } else { 0.0 }, if cell == last { end } else { 1.0 });
                self.add_means::<TERMS>(cell, (a, b), (b - a) / length, &mut means[at..], stride);
                if cell < last {
                    means[cell * stride + at] += self.totals[cell] * ((last - cell - 1) as f64 + end) / length;
                }
            }
        }
    }

    /// Adds `share` of the means over [a, b] within a cell. The mean of tᵐ is Σⱼ aʲ bᵐ⁻ʲ / (m + 1).
    #[inline(always)]
    fn add_means<const TERMS: usize>(
        &self,
        cell: usize,
        (a, b): (f64, f64),
        share: f64,
        out: &mut [f64],
        stride: usize,
    ) {
        let (mut powers, mut sum, mut leading) = ([share; TERMS], share, share);
        for (m, power) in powers.iter_mut().enumerate().skip(1) {
            leading *= a;
            sum = sum * b + leading;
            *power = sum * (1.0 / (m + 1) as f64);
        }
        for (j, integral) in self.antiderivatives[cell][..TERMS - 1].iter().enumerate() {
            out[(cell + j) * stride] += powers.iter().zip(integral).map(|(power, entry)| power * entry).sum::<f64>();
        }
    }
}

impl Family for Splines {
    fn totals(&self) -> &[f64] {
        &self.totals
    }

    fn segment_means(&self, from: &[f64], to: &[f64], means: &mut [f64]) {
        let by_degree: [_; MAX_DEGREE + 1] =
            [Self::fill::<2>, Self::fill::<3>, Self::fill::<4>, Self::fill::<5>, Self::fill::<6>, Self::fill::<7>];
        by_degree[self.degree](self, from, to, means);
    }
}

/// The splines that live on `cell`, raised from degree 0 one degree at a time.
fn cox_de_boor(degree: usize, cells: usize, cell: usize) -> Vec<Polynomial> {
    let mut living = vec![std::array::from_fn(|power| f64::from(power == 0))];
    for raised in 1..=degree {
        let mut next: Vec<Polynomial> = vec![Polynomial::default(); raised + 1];
        for (j, lower) in living.iter().enumerate() {
            // The ends of the lower spline's support, counted from this cell.
            let (left, right) = (-((raised - 1 - j).min(cell) as f64), (j + 1).min(cells - cell) as f64);
            let lower: &Polynomial = lower;
            for power in 0..=raised {
                let times_place = if power == 0 { 0.0 } else { lower[power - 1] };
                next[j][power] += (right * lower[power] - times_place) / (right - left);
                next[j + 1][power] += (times_place - left * lower[power]) / (right - left);
            }
        }
        living = next;
    }
    living
}

fn evaluate(polynomial: &Polynomial, place: f64) -> f64 {
    polynomial.iter().rfold(0.0, |sum, coefficient| sum * place + coefficient)
}

fn inner_product(a: &Polynomial, b: &Polynomial) -> f64 {
    static RULE: std::sync::LazyLock<Vec<(f64, f64)>> =
        std::sync::LazyLock::new(|| paths::gauss_legendre(MAX_DEGREE + 1, 0.0, 1.0));
    RULE.iter().map(|&(place, weight)| weight * evaluate(a, place) * evaluate(b, place)).sum()
}

/// Factors a band matrix whose row k holds the entries (k, k − j), into the form of [`Splines::factor`].
fn banded_cholesky(mut rows: Vec<[f64; MAX_DEGREE + 1]>, width: usize) -> Vec<[f64; MAX_DEGREE + 1]> {
    for k in 0..rows.len() {
        for lag in (0..=width.min(k)).rev() {
            let rest = rows[k][lag] - (lag + 1..=width).map(|far| rows[k][far] * rows[k - lag][far - lag]).sum::<f64>();
            rows[k][lag] = if lag == 0 { rest.sqrt() } else { rest / rows[k - lag][0] };
        }
    }
    rows.iter().map(|row| std::array::from_fn(|lag| if lag == 0 { 1.0 } else { row[lag] } / row[0])).collect()
}
