//! Labels a sequence of windows, at a cost for each change of label.

#[allow(unused_imports)]
use crate::float::Float;

/// It is added to each probability, so that no single window can rule a class out.
const DOUBT: f64 = 1e-3;

/// The Viterbi algorithm with a fixed lag.
///
/// A labelling of windows scores Σₜ `weight` · ln(pₜ(its label) + 0.001), less `change_cost` for each change of label.
/// A window gets its label in the best labelling of all windows up to `lag` after it. O(`lag` · `classes`) a window.
///
/// It keeps its state in [`Self::room`] numbers of the caller's, which must be the same in every call.
///
/// ```
/// use pathlearn_runtime::Smoother;
///
/// let mut smoother = Smoother::new(2, 2, 1.0, 1.0);
/// let mut state = vec![0.0; smoother.room()];
/// let windows = [[0.9, 0.1], [0.3, 0.7], [0.9, 0.1], [0.1, 0.9], [0.1, 0.9]];
/// let mut labels = Vec::from_iter(windows.iter().filter_map(|window| smoother.push(window, &mut state)));
/// labels.extend(std::iter::from_fn(|| smoother.finish(&mut state)));
/// assert_eq!(labels, [0, 0, 0, 1, 1]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoother {
    classes: usize,
    lag: usize,
    weight: f32,
    change_cost: f32,
    /// The windows without a label lie in a ring, from the place `oldest` on.
    oldest: usize,
    waiting: usize,
    /// The label of the window before them, unless they start a sequence.
    latest: Option<usize>,
}

impl Smoother {
    /// Windows that overlap repeat their evidence, so `weight` is usually the stride over the window.
    pub fn new(classes: usize, lag: usize, weight: f32, change_cost: f32) -> Self {
        Self { classes, lag, weight, change_cost, oldest: 0, waiting: 0, latest: None }
    }

    /// The numbers of state that it needs. They may start as anything.
    pub fn room(&self) -> usize {
        (self.lag + 3) * self.classes
    }

    /// Takes the next window's probability of each class. Returns the label of the window `lag` before it.
    pub fn push(&mut self, probabilities: &[f64], state: &mut [f32]) -> Option<usize> {
        let (_, _, ring) = self.split(state);
        for (evidence, probability) in ring[self.place(self.waiting)..][..self.classes].iter_mut().zip(probabilities) {
            *evidence = self.weight * (probability + DOUBT).ln() as f32;
        }
        self.waiting += 1;
        (self.waiting > self.lag).then(|| self.decide(state))
    }

    /// Ends the sequence. Each call labels one more window, and after `None` a new sequence may start.
    pub fn finish(&mut self, state: &mut [f32]) -> Option<usize> {
        if self.waiting == 0 {
            self.latest = None;
            return None;
        }
        Some(self.decide(state))
    }

    /// For each class, the best score up to and with the oldest window and the best after it; and then the ring.
    fn split<'s>(&self, state: &'s mut [f32]) -> (&'s mut [f32], &'s mut [f32], &'s mut [f32]) {
        let (past, rest) = state.split_at_mut(self.classes);
        let (future, ring) = rest.split_at_mut(self.classes);
        (past, future, ring)
    }

    /// Where the evidence of the window so many after the oldest starts in the ring.
    fn place(&self, after_oldest: usize) -> usize {
        (self.oldest + after_oldest) % (self.lag + 1) * self.classes
    }

    /// Labels the oldest window.
    fn decide(&mut self, state: &mut [f32]) -> usize {
        let (past, future, ring) = self.split(state);
        if self.latest.is_none() {
            past.fill(0.0);
        }
        self.allow_change(past);
        add(past, &ring[self.place(0)..]);
        future.fill(0.0);
        for later in (1..self.waiting).rev() {
            add(future, &ring[self.place(later)..]);
            self.allow_change(future);
        }
        let score = |class: usize| past[class] + future[class];
        let better = |best: usize, class: usize| if score(class) > score(best) { class } else { best };
        let label = (0..self.classes).fold(self.latest.unwrap_or(0), better);
        (self.oldest, self.waiting, self.latest) = ((self.oldest + 1) % (self.lag + 1), self.waiting - 1, Some(label));
        label
    }

    /// Lets each class take the best score at the cost of a change. The best becomes 0, so that sums stay small.
    fn allow_change(&self, scores: &mut [f32]) {
        let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - best).max(-self.change_cost));
    }
}

fn add(scores: &mut [f32], evidence: &[f32]) {
    scores.iter_mut().zip(evidence).for_each(|(score, evidence)| *score += evidence);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The best of all labellings, by trying each.
    fn search(windows: &[[f64; 3]], weight: f64, cost: f64) -> Vec<usize> {
        let labelling = |code: usize| Vec::from_iter((0..windows.len() as u32).map(|at| code / 3usize.pow(at) % 3));
        let score = |labels: &Vec<usize>| {
            let evidence: f64 = windows.iter().zip(labels).map(|(window, &label)| (window[label] + 1e-3).ln()).sum();
            weight * evidence - cost * labels.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64
        };
        (0..3usize.pow(windows.len() as u32)).map(labelling).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap()
    }

    #[test]
    fn each_label_is_that_of_the_best_labelling_up_to_the_lag() {
        for (lag, cost) in [(0, 0.4), (1, 0.0), (2, 0.3), (3, 0.8), (9, 0.5)] {
            let mut smoother = Smoother::new(3, lag, 0.5, cost as f32);
            let mut state = vec![f32::NAN; smoother.room()];
            for sequence in 0..8 {
                let chance = |at: usize| ((1 + at + 21 * sequence) as f64).powi(2).sin().powi(2);
                let windows = Vec::from_iter((0..7).map(|at| [0, 1, 2].map(|class| chance(3 * at + class))));
                let mut labels = Vec::from_iter(windows.iter().filter_map(|window| smoother.push(window, &mut state)));
                assert_eq!(labels.len(), 7usize.saturating_sub(lag));
                labels.extend(std::iter::from_fn(|| smoother.finish(&mut state)));
                let expected = (0..7).map(|at| search(&windows[..7.min(at + lag + 1)], 0.5, cost)[at]);
                assert_eq!(labels, Vec::from_iter(expected), "lag {lag}, sequence {sequence}");
            }
        }
    }
}
