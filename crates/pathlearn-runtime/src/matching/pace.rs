//! How far apart the rows of a case are. All of this is for a case with two observations in a channel.

use super::given::Given;
use crate::case::Times;
#[allow(unused_imports)]
use crate::float::Float;
use crate::order::nth_least;

/// The most steps that are looked at. Scratch space for them holds this many, or one for each row if those are fewer.
pub const MAX_STEPS: usize = 1024;

impl Given<'_> {
    /// The duration over the number of steps.
    pub fn mean_step(&self) -> f64 {
        self.duration / (self.length() - 1) as f64
    }

    pub(super) fn median_step(&self, scratch: &mut [f64]) -> f64 {
        quantile(self.steps(scratch), 2)
    }

    /// The step of the grid that the rows lie on, whatever its gaps. Where they lie on none, the mean step.
    pub fn usual_step(&self, scratch: &mut [f64]) -> f64 {
        let steps = self.steps(scratch);
        let lower = quantile(steps, 1);
        let is_whole = |count: f64| count >= 0.5 && (count - count.round()).abs() < 0.01;
        let is_grid = 10 * steps.iter().filter(|&step| is_whole(step / lower)).count() >= 9 * steps.len();
        if is_grid { lower } else { self.mean_step() }
    }

    /// Whether the times are those that a case without stamps gets, perhaps with gaps.
    pub fn could_be_rows(&self, scratch: &mut [f64]) -> bool {
        self.start == 0.0 && self.steps(scratch).iter().all(|&step| step == step.round())
    }

    /// The steps between the first observations of the longest channel.
    fn steps<'s>(&self, scratch: &'s mut [f64]) -> &'s mut [f64] {
        let even;
        let times = match self.longest().map(|channel| channel.times) {
            Some(Times::Even { step }) => {
                even = [0.0, step];
                &even[..]
            }
            Some(Times::At(times)) => times,
            None => &[],
        };
        let steps = &mut scratch[..times.len().saturating_sub(1).min(MAX_STEPS)];
        steps.iter_mut().zip(times.windows(2)).for_each(|(step, pair)| *step = pair[1] - pair[0]);
        steps
    }
}

/// The quantile at so many `quarters`, which is linear between the numbers.
fn quantile(numbers: &mut [f64], quarters: usize) -> f64 {
    let Some(last) = numbers.len().checked_sub(1) else { return f64::NAN };
    let (rank, beyond) = (last * quarters / 4, last * quarters % 4);
    let below = nth_least(numbers, rank);
    if beyond == 0 { below } else { below + (nth_least(numbers, rank + 1) - below) * (beyond as f64 / 4.0) }
}
