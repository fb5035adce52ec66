//! The exact L¹ and L² norms of a path on [0, T], with the Euclidean norm across channels.

use crate::{Channel, Clock, Path};

impl Clock {
    /// (∫₀ᵀ ‖x(s)‖² ds)^(1/2). An unobserved channel counts as 0.
    pub fn l2_norm(&self, path: Path<'_>) -> f64 {
        let unit = largest(path);
        let energy = |channel: Channel<'_>| {
            let Some(first) = channel.values.first() else { return 0.0 };
            let (mut before, mut a, mut sum) = (1.0, first / unit, 0.0);
            for (time, value) in channel.points() {
                let (after, b) = (self.remaining(path.duration(), time), value / unit);
                (before, a, sum) = (after, b, sum + (before - after) * (a * a + a * b + b * b) / 3.0);
            }
            sum + before * a * a
        };
        unit * (self.horizon() * path.channels().map(energy).sum::<f64>()).sqrt()
    }

    /// ∫₀ᵀ ‖x(s)‖ ds. An unobserved channel counts as 0. O(channels) for each distinct stamp.
    pub fn l1_norm(&self, path: Path<'_>) -> f64 {
        let (unit, channels) = (largest(path), path.channels().filter(|channel| !channel.is_empty()));
        let channels: Vec<Channel<'_>> = channels.collect();
        let mut from: Vec<f64> = channels.iter().map(|channel| channel.values[0] / unit).collect();
        let (mut to, mut passed) = (from.clone(), vec![0; channels.len()]);
        let (mut before, mut sum) = (1.0, 0.0);
        loop {
            let waiting = channels.iter().zip(&passed).filter(|(channel, passed)| **passed < channel.len());
            let Some(time) = waiting.map(|(channel, &passed)| channel.time(passed)).reduce(f64::min) else { break };
            for ((channel, passed), to) in channels.iter().zip(&mut passed).zip(&mut to) {
                *passed += usize::from(*passed < channel.len() && channel.time(*passed) == time);
                *to = channel.value_after(*passed, time) / unit;
            }
            let after = self.remaining(path.duration(), time);
            (before, sum) = (after, sum + (before - after) * mean_length(&from, &to));
            std::mem::swap(&mut from, &mut to);
        }
        unit * (self.horizon() * (sum + before * mean_length(&from, &from)))
    }
}

/// The largest magnitude, or the least normal number: the unit in which no square overflows or vanishes.
fn largest(path: Path<'_>) -> f64 {
    path.channels().flat_map(|channel| channel.values).fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()))
}

/// The mean of ‖x‖ on the straight line from `a` to `b`, arranged so that nothing cancels on a short line.
fn mean_length(a: &[f64], b: &[f64]) -> f64 {
    let sum = |term: fn(f64, f64) -> f64| a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f64>();
    let (start, end, step) = (sum(|a, _| a * a).sqrt(), sum(|_, b| b * b).sqrt(), sum(|a, b| (b - a) * (b - a)).sqrt());
    let ends = start + end;
    if step == 0.0 || ends == 0.0 {
        return start;
    }
    // Twice the midpoint's coordinate along the line, and the line's squared distance from the origin.
    let along = sum(|a, b| (a + b) * (b - a)) / step;
    let across = (sum(|a, b| (a + b) * (a + b)) - along * along).max(0.0) / 4.0;
    let bend = if step < ends { across * (step / ends).atanh() / step } else { 0.0 };
    (ends + along * along / ends) / 4.0 + bend
}
