//! The search for the penalty.

use rayon::prelude::*;

use crate::Error;

/// Penalties are 4 to a power within these, which span near-interpolation to a nearly constant readout.
const POWERS: std::ops::RangeInclusive<i32> = -5..=6;
/// Where a search starts when nothing better is known.
pub(super) const START: i32 = -3;

pub(super) fn penalty(power: i32) -> f64 {
    4f64.powi(power)
}

/// The inverse of [`penalty`].
pub(super) fn power(penalty: f64) -> i32 {
    penalty.log(4.0).round() as i32
}

/// Tries the powers `start` and `start` + 1, walks on while the error falls by 0.2% or more, and returns the last
/// power with its result. `solve` takes a penalty, and gives the error and a result.
pub(super) fn search<T: Send>(
    start: i32,
    solve: impl Fn(f64) -> Result<(f64, T), Error> + Sync,
) -> Result<(i32, T), Error> {
    let start = start.clamp(*POWERS.start(), POWERS.end() - 1);
    let (low, high) = (|| solve(penalty(start)), || solve(penalty(start + 1)));
    let (mut power, step, mut best) = match rayon::join(low, high) {
        (Ok(low), Ok(high)) if low.0 <= high.0 => (start, -1, low),
        (_, high) => (start + 1, 1, high?),
    };
    while POWERS.contains(&(power + step)) {
        match solve(penalty(power + step)) {
            Ok(next) if next.0 < 0.998 * best.0 => (power, best) = (power + step, next),
            _ => break,
        }
    }
    Ok((power, best.1))
}

/// The power of least `error` among all. Where cases depend on one another, the error can be flat over many low
/// penalties before it falls, and a walk would stop there.
pub(super) fn scan(error: impl Fn(f64) -> Result<f64, Error> + Sync) -> i32 {
    let errors: Vec<f64> = POWERS.into_par_iter().map(|power| error(penalty(power)).unwrap_or(f64::INFINITY)).collect();
    let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
    if least == 0.0 {
        return START;
    }
    // Of those that are as good, the highest leaves a later walk on a slope.
    POWERS.zip(errors).filter(|(_, error)| *error <= 1.002 * least).map(|(power, _)| power).last().unwrap_or(START)
}
