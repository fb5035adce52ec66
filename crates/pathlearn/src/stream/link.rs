//! Screens the times of one case's rows for the faults of a real link.

use crate::Time;

/// A row that comes so many times later than the step before it waits for the next row to bear it out.
const LEAP: f64 = 10.0;
/// After so many late rows in turn, each later than the last, the sender's clock has been set back.
const LATE_ROWS: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Link<T> {
    /// The first and the latest row that were taken, and the latest step between two that was above 0.
    pub first: T,
    pub latest: T,
    step: f64,
    /// A row that leapt ahead. If its time is garbled, taking it would make every later row late.
    pub held: Option<(T, Vec<f64>)>,
    /// How many late rows have come in turn, and the last of them.
    late: Option<(usize, T)>,
}

impl<T: Time> Link<T> {
    pub fn new(time: T) -> Self {
        Self { first: time, latest: time, step: f64::INFINITY, held: None, late: None }
    }

    pub fn is_late(&self, time: T) -> bool {
        time.since(self.latest) < 0.0
    }

    pub fn is_leap(&self, time: T) -> bool {
        time.since(self.latest) > LEAP * self.step
    }

    /// Counts a late row, and returns whether the clock has been set back.
    pub fn count_late(&mut self, time: T) -> bool {
        let before = self.late.filter(|&(_, last)| time.since(last) >= 0.0).map_or(0, |(count, _)| count);
        self.late = Some((before + 1, time));
        before >= LATE_ROWS
    }

    pub fn take(&mut self, time: T) {
        let step = time.since(self.latest);
        if step > 0.0 {
            self.step = step;
        }
        (self.latest, self.late) = (time, None);
    }
}
