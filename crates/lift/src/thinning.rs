//! Dropping the banks that a readout has little use for, which saves much of the time of a prediction.
//!
//! A family's banks are draws from one distribution, so a few of them stand in for all with an error that grows with
//! their gain. So a bank's chance of staying follows its gain over its cost. Most problems put their gain on a few families.

use fitting::Supervision;
use fitting::ridge::{Pilot, Solution};
use pathlearn_runtime::Bank;

use crate::lift::{Lift, Parts};
use crate::small::catalogue::Catalogue;

/// A bank of average cost is sure to stay if it has this multiple of the average gain.
const ENOUGH_GAIN: f64 = 0.8;
/// So is one with this share of all gain. Where banks are few, no other could stand in for it.
const ENOUGH_SHARE: f64 = 0.03;

/// Solves a `pilot` of the lift's features on those that are worth their time. The others get a gain of 0.
pub(crate) fn solve(lift: &Lift, pilot: &Pilot<'_>, supervision: &Supervision) -> Result<Solution, fitting::Error> {
    let weighed = pilot.weigh(supervision)?;
    weighed.solve(&worth_using(lift, &weighed.gains()))
}

fn worth_using(lift: &Lift, gains: &[f64]) -> Vec<bool> {
    let Parts { first, sound, .. } = lift.parts();
    let layers = [first].into_iter().chain(sound.as_ref().map(|sound| &sound.second));
    let costs = Vec::from_iter(layers.flat_map(|layer| layer.banks.iter().map(|bank| cost(bank, layer.cells))));
    // However much the covariates tell, familiarity still needs the neurons.
    let of_path = pathlearn_runtime::Lift { covariates: &[], ..lift.view() }.width();
    let (count, all_gain) = (costs.len() as f64, gains[..of_path].iter().sum::<f64>());
    let (mean_cost, mut is_used) = (costs.iter().sum::<f64>() / count, vec![true; gains.len()]);
    for (index, (columns, cost)) in Catalogue::of(lift).columns_of_banks().zip(costs).enumerate() {
        let share = columns.iter().map(|&column| gains[column]).sum::<f64>() / all_gain;
        let chance = share * count / ENOUGH_GAIN / (cost / mean_cost);
        // Multiples of the golden ratio serve as draws that are evenly spread over any run of banks.
        let draw = (0.5 + index as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        if chance < draw && share < ENOUGH_SHARE {
            columns.iter().for_each(|&column| is_used[column] = false);
        }
    }
    is_used
}

/// About the processor's cycles that a bank takes on so many `cells`.
fn cost(bank: &Bank, cells: usize) -> f64 {
    let positions = (cells >> bank.halvings) as f64;
    let of_moments = positions * (2.0 + 0.15 * f64::from(bank.taps)) + 100.0;
    of_moments + f64::from(bank.bundles) * (7.0 * positions + 150.0)
}
