//! Chooses the parts of a lift and the features that are worth most within a budget.
//!
//! A byte is given a price. A feature is bought if it is worth more than its bytes cost, and a bundle or a bank if what its
//! features gain pays for its own bytes too. Bisection finds the price at which the purchases just fit.

use pathlearn_runtime::BUNDLE;

use super::budget::Budget;
use super::catalogue::{BUNDLE_BYTES, BankEntry, Catalogue, Staying};

const BISECTIONS: usize = 20;
/// The lowest price that is tried, as a share of the greatest worth.
const CHEAPEST: f64 = 1e-15;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub staying: Staying,
    /// The features that are kept, in rising order. There is at least one.
    pub columns: Vec<usize>,
}

impl Choice {
    /// `worth` has a number for each feature of the lift. One of no worth is not kept.
    pub fn new(catalogue: &Catalogue, worth: &[f64], budget: Budget) -> Self {
        let shop = Shop { catalogue, worth, budget };
        let mut dear = worth.iter().copied().fold(f64::MIN_POSITIVE / CHEAPEST, f64::max);
        let mut cheap = CHEAPEST * dear;
        for _ in 0..BISECTIONS {
            let price = cheap.sqrt() * dear.sqrt();
            if shop.fits(price) { dear = price } else { cheap = price }
        }
        // One more bank may be worth more than the features that must make room for it.
        let total = |choice: &Self| choice.columns.iter().map(|&column| worth[column]).sum::<f64>();
        let [fewer, more] = [dear, cheap].map(|price| shop.filled(shop.staying(price)));
        let mut best = if total(&more) > total(&fewer) { more } else { fewer };
        if best.columns.is_empty() {
            best.columns.push(catalogue.others[0]);
        }
        best
    }
}

struct Shop<'a> {
    catalogue: &'a Catalogue,
    worth: &'a [f64],
    budget: Budget,
}

impl Shop<'_> {
    /// What a feature is worth beyond its cost, or 0.
    fn profit(&self, column: usize, price: f64) -> f64 {
        (self.worth[column] - price * self.budget.feature_bytes as f64).max(0.0)
    }

    fn staying(&self, price: f64) -> Staying {
        let summaries = self.catalogue.summaries.iter().map(|summary| {
            summary.columns.clone().map(|column| self.profit(column, price)).sum::<f64>() > price * summary.bytes as f64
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
        let of_bundle =
            |pairs: &[usize]| pairs.iter().map(|&pair| profits[pair]).sum::<f64>() - price * BUNDLE_BYTES as f64;
        let paying = Vec::from_iter(pairs.chunks(BUNDLE).map(of_bundle).take_while(|&profit| profit > 0.0));
        let pays = paying.iter().sum::<f64>() > price * bank.bytes as f64;
        pairs.truncate(if pays { paying.len() * BUNDLE } else { 0 });
        pairs
    }

    /// The features that there is room for beside what stays.
    fn room(&self, staying: &Staying) -> Option<usize> {
        let left = self.budget.bytes.checked_sub(self.catalogue.bytes(staying))?;
        Some((left / self.budget.feature_bytes).min(self.budget.most_features))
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
    let luck = |turn: usize| ((turn + 1) as f64 * 0.618_033_988_749_895).fract().sqrt().recip();
    let mut worth = Vec::from_iter(gains.iter().enumerate().map(|(column, gain)| gain * luck(column)));
    for (turn, bank) in catalogue.banks.iter().enumerate() {
        bank.pairs.as_flattened().iter().for_each(|&column| worth[column] *= luck(turn));
    }
    worth
}
