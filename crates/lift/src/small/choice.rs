//! Chooses the parts of a lift and the features that are worth most within a budget.
//!
//! A byte is given a price. A feature is bought if it is worth more than its bytes cost, and a bundle or a bank if what its
//! features gain pays for its own bytes too. Bisection finds the price at which the purchases just fit.
//! Where time is short too, operations count as so many more bytes.

use pathlearn_runtime::BUNDLE;

use super::budget::Budget;
use super::catalogue::{BUNDLE_BYTES, BankEntry, Catalogue, Staying};

/// A device with little memory is slow too. So a byte allows this many operations, but any size those that a Cortex-M4
/// does in a few hundredths of a second. Both are for a case of up to so many cells, and grow with a longer one.
const OPERATIONS_A_BYTE: f64 = 22.0;
const ALWAYS_ALLOWED: f64 = 600_000.0;
const USUAL_CELLS: f64 = 128.0;
/// The bytes that an operation may count as, if the choice takes this share of the operations without.
const BYTES_AN_OPERATION: [f64; 3] = [0.01, 0.025, 0.06];
const NEARLY_ALL: f64 = 0.85;

const BISECTIONS: usize = 16;
/// The lowest price that is tried, as a share of the greatest worth.
const CHEAPEST: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub staying: Staying,
    /// The features that are kept, in rising order. There is at least one.
    pub columns: Vec<usize>,
}

impl Choice {
    /// `worth` has a number for each feature of the lift. One of no worth is not kept.
    pub fn new(catalogue: &Catalogue, worth: &[f64], budget: Budget) -> Self {
        let on_usual_case = (OPERATIONS_A_BYTE * budget.bytes as f64).max(ALWAYS_ALLOWED);
        let most_operations = on_usual_case * (catalogue.cells as f64 / USUAL_CELLS).max(1.0);
        let shop = Shop { catalogue, worth, budget, most_operations, bytes_an_operation: 0.0 };
        let mut best = shop.buy();
        if catalogue.operations(&best.staying) as f64 > NEARLY_ALL * most_operations {
            let others = BYTES_AN_OPERATION.map(|bytes_an_operation| Shop { bytes_an_operation, ..shop }.buy());
            best = others.into_iter().fold(best, |best, other| shop.better(best, other));
        }
        if best.columns.is_empty() {
            best.columns.push(catalogue.others[0]);
        }
        best
    }
}

#[derive(Clone, Copy)]
struct Shop<'a> {
    catalogue: &'a Catalogue,
    worth: &'a [f64],
    budget: Budget,
    most_operations: f64,
    bytes_an_operation: f64,
}

impl Shop<'_> {
    fn buy(&self) -> Choice {
        let mut dear = self.worth.iter().copied().fold(f64::MIN_POSITIVE / CHEAPEST, f64::max);
        let mut cheap = CHEAPEST * dear;
        for _ in 0..BISECTIONS {
            let price = cheap.sqrt() * dear.sqrt();
            if self.fits(price) { dear = price } else { cheap = price }
        }
        // One more bank may be worth more than the features that must make room for it.
        self.better(self.filled(self.staying(dear)), self.filled(self.staying(cheap)))
    }

    fn better(&self, first: Choice, second: Choice) -> Choice {
        let total = |choice: &Choice| choice.columns.iter().map(|&column| self.worth[column]).sum::<f64>();
        if total(&second) > total(&first) { second } else { first }
    }

    fn cost(&self, bytes: usize, operations: usize) -> f64 {
        bytes as f64 + self.bytes_an_operation * operations as f64
    }

    /// What a feature is worth beyond its cost, or 0.
    fn profit(&self, column: usize, price: f64) -> f64 {
        (self.worth[column] - price * self.budget.feature_bytes as f64).max(0.0)
    }

    fn staying(&self, price: f64) -> Staying {
        let summaries = self.catalogue.summaries.iter().map(|summary| {
            summary.columns.clone().map(|column| self.profit(column, price)).sum::<f64>()
                > price * self.cost(summary.bytes, summary.operations)
        });
        let pairs = self.catalogue.banks.iter().map(|bank| self.pairs(bank, price)).collect();
        Staying { pairs, summaries: summaries.collect() }
    }

    /// The bank's best pairs, in as many bundles as pay.
    fn pairs(&self, bank: &BankEntry, price: f64) -> Vec<usize> {
        let of_pair = |columns: &[usize]| columns.iter().map(|&column| self.profit(column, price)).sum::<f64>();
        let profits = Vec::from_iter(bank.pairs.iter().map(|columns| of_pair(columns)));
        let mut pairs = Vec::from_iter(0..profits.len());
        pairs.sort_by(|&a, &b| profits[b].total_cmp(&profits[a]));
        let of_bundle = |pairs: &[usize]| {
            pairs.iter().map(|&pair| profits[pair]).sum::<f64>()
                - price * self.cost(BUNDLE_BYTES, bank.bundle_operations)
        };
        let paying = Vec::from_iter(pairs.chunks(BUNDLE).map(of_bundle).take_while(|&profit| profit > 0.0));
        let pays = paying.iter().sum::<f64>() > price * self.cost(bank.bytes, bank.operations);
        pairs.truncate(if pays { paying.len() * BUNDLE } else { 0 });
        pairs
    }

    /// The features that there is room for beside what stays.
    fn room(&self, staying: &Staying) -> Option<usize> {
        let left = self.budget.bytes.checked_sub(self.catalogue.bytes(staying))?;
        let is_in_time = self.catalogue.operations(staying) as f64 <= self.most_operations;
        is_in_time.then_some((left / self.budget.feature_bytes).min(self.budget.most_features))
    }

    fn fits(&self, price: f64) -> bool {
        let staying = self.staying(price);
        let bought = self.catalogue.columns(&staying).into_iter().filter(|&column| self.profit(column, price) > 0.0);
        self.room(&staying).is_some_and(|room| bought.count() <= room)
    }

    /// Spends what is left on the best features of what stays.
    fn filled(&self, staying: Staying) -> Choice {
        let mut columns = self.catalogue.columns(&staying);
        columns.retain(|&column| self.worth[column] > 0.0);
        columns.sort_by(|&a, &b| self.worth[b].total_cmp(&self.worth[a]));
        columns.truncate(self.room(&staying).unwrap_or(0));
        columns.sort_unstable();
        Choice { staying, columns }
    }
}

/// A worth that needs no labels. It spreads the choice evenly over banks and features, with more where `gains` are high.
pub(crate) fn evenly(catalogue: &Catalogue, gains: &[f64]) -> Vec<f64> {
    // Multiples of the golden ratio cover the unit interval evenly, as no random draw would.
    let luck = |turn: usize| ((turn + 1) as f64 * std::f64::consts::GOLDEN_RATIO).fract().sqrt().recip();
    let mut worth = Vec::from_iter(gains.iter().enumerate().map(|(column, gain)| gain * luck(column)));
    for (turn, bank) in catalogue.banks.iter().enumerate() {
        bank.pairs.as_flattened().iter().for_each(|&column| worth[column] *= luck(turn));
    }
    worth
}
