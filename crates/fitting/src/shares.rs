//! Each class's share of the cases, and how well the blocks pin it down.

use faer::Mat;

use crate::{Blocks, Supervision};

/// A block counts for at most so many cases, so that two or three that agree do not make a model certain.
const BLOCK_WORTH: f64 = 50.0;

/// The class shares of some training cases.
pub(crate) struct Shares {
    pub(crate) of_class: Vec<f64>,
    /// Whether some share is over three standard errors from equal.
    pub(crate) are_unequal: bool,
    /// The number of independent cases that would give the shares the same variance, or the number of cases if that is
    /// less. Where each block has one label, it is about the number of blocks.
    pub(crate) effective_cases: f64,
}

impl Shares {
    pub(crate) fn new(labels: &[usize], classes: usize, Supervision { weights, blocks, .. }: &Supervision) -> Self {
        let (total, of_class) = (weights.iter().sum::<f64>(), shares(labels, classes, weights));
        // Each block's part in a share's error is its weight in the class less that share of its whole weight. The
        // squares are summed over the (block, class) pairs that occur, and then over the blocks.
        let mut cases: Vec<usize> = (0..labels.len()).collect();
        cases.sort_by_key(|&case| (blocks.of_cases()[case], labels[case]));
        let (mut variances, mut squared_weights) = (vec![0.0; classes], 0.0);
        for block in cases.chunk_by(|&a, &b| blocks.of_cases()[a] == blocks.of_cases()[b]) {
            let weight = |cases: &[usize]| cases.iter().map(|&case| weights[case]).sum::<f64>() / total;
            let whole = weight(block);
            for of_one_class in block.chunk_by(|&a, &b| labels[a] == labels[b]) {
                let (class, part) = (labels[of_one_class[0]], weight(of_one_class));
                variances[class] += part * (part - 2.0 * of_class[class] * whole);
            }
            squared_weights += whole * whole;
        }
        variances.iter_mut().zip(&of_class).for_each(|(variance, share)| *variance += share * share * squared_weights);
        let is_far = |(share, variance): (&f64, &f64)| (share - 1.0 / classes as f64).powi(2) > 9.0 * variance + 1e-12;
        let of_one_case: f64 = of_class.iter().map(|share| share * (1.0 - share)).sum();
        let effective_cases = match blocks.is_independent() {
            true => labels.len() as f64,
            false => (of_one_case / variances.iter().sum::<f64>().max(1e-300)).min(labels.len() as f64),
        };
        Self { are_unequal: of_class.iter().zip(&variances).any(is_far), of_class, effective_cases }
    }

    /// The independent cases that the `covered` part of them is worth, if they lie in so many `blocks`, and the draws
    /// of the classes' offsets.
    pub(crate) fn worth(&self, covered: f64, blocks: usize) -> (f64, f64) {
        let cases = covered * self.effective_cases;
        // Scores that lean to one class in a held-out block are one draw, however many cases it has. Only unequal
        // shares are a reason for a new block to lean the same way.
        let blocks = if self.are_unequal { cases } else { blocks as f64 };
        (cases.min(BLOCK_WORTH * blocks), cases.min(blocks))
    }
}

fn shares(labels: &[usize], classes: usize, weights: &[f64]) -> Vec<f64> {
    let (total, mut shares) = (weights.iter().sum::<f64>(), vec![0.0; classes]);
    labels.iter().zip(weights).for_each(|(&label, weight)| shares[label] += weight / total);
    shares
}

/// Holding a block out makes its classes rarer, and a least-squares fit lowers their scores by just as much. Where
/// there is nothing to learn, every held-out case would then be wrong. This adds the difference back to the `scores`
/// of `cases`, which were held out in the given `blocks`.
pub(crate) fn restore(scores: &mut Mat<f64>, cases: &[usize], labels: &[usize], weights: &[f64], blocks: &Blocks) {
    let (total, shares, list) = (weights.iter().sum::<f64>(), shares(labels, scores.ncols(), weights), blocks.list());
    let mut rows: Vec<usize> = (0..cases.len()).collect();
    rows.sort_by_key(|&row| blocks.of_cases()[cases[row]]);
    for rows in rows.chunk_by(|&a, &b| blocks.of_cases()[cases[a]] == blocks.of_cases()[cases[b]]) {
        let block = &list[blocks.of_cases()[cases[rows[0]]]];
        let mut left = shares.clone();
        block.cases.iter().chain(&block.bordering).for_each(|&case| left[labels[case]] -= weights[case] / total);
        let all_left: f64 = left.iter().sum();
        for (class, (share, left)) in shares.iter().zip(left).enumerate().filter(|_| all_left > 1e-9) {
            rows.iter().for_each(|&row| scores[(row, class)] += share - left / all_left);
        }
    }
}
