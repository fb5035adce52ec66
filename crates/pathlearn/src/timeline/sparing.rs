//! Predicts only those of a recording's windows that could change its segments.
//!
//! Most of a recording is steady. Where two windows cover all the rows between them and are both sure of one class,
//! the windows in between take the mean of their answers.

use fitting::argmax;
use paths::Cut;

use super::options::Plan;
use crate::{Answer, Error};

/// The probability from which a window is sure.
const SURE: f64 = 0.9;

/// An answer for each of `cuts`, which are in order. `predict` gives those for some of them, by their positions.
pub(super) fn answer_sparingly(
    plan: &Plan,
    cuts: &[Cut],
    mut predict: impl FnMut(&[usize]) -> Result<Vec<Option<Answer>>, Error>,
) -> Result<Vec<Option<Answer>>, Error> {
    let (mut answers, mut chosen) = (vec![None; cuts.len()], covering(plan, cuts));
    let mut gaps = Vec::from_iter(chosen.windows(2).map(|ends| (ends[0], ends[1])));
    while !chosen.is_empty() {
        for (&window, answer) in chosen.iter().zip(predict(&chosen)?) {
            answers[window] = answer;
        }
        chosen.clear();
        for (first, last) in std::mem::take(&mut gaps).into_iter().filter(|(first, last)| last - first > 1) {
            if let Some(mean) = agreement(plan, answers[first].as_ref(), answers[last].as_ref()) {
                answers[first + 1..last].fill(Some(mean));
            } else {
                let middle = first.midpoint(last);
                chosen.push(middle);
                gaps.extend([(first, middle), (middle, last)]);
            }
        }
    }
    Ok(answers)
}

/// The windows that are always predicted. The first and the last are among them, and they leave out no row.
fn covering(plan: &Plan, cuts: &[Cut]) -> Vec<usize> {
    let reach = |cut: &Cut| match plan.background {
        _ if plan.classes.is_none() || plan.novel_below.is_some() || plan.change_cost == 0.0 => 0,
        // An event is faint at the edge of a window, so each row must lie well within one.
        Some(_) => cut.rows.div_ceil(2),
        None => cut.rows,
    };
    let next = |&window: &usize| {
        let limit = cuts[window].first_row + reach(&cuts[window]);
        let furthest = cuts.partition_point(|cut| cut.first_row <= limit) - 1;
        Some(furthest.max(window + 1)).filter(|&next| next < cuts.len())
    };
    std::iter::successors((!cuts.is_empty()).then_some(0), next).collect()
}

/// The mean of two familiar answers that are sure of one class.
fn agreement(plan: &Plan, first: Option<&Answer>, last: Option<&Answer>) -> Option<Answer> {
    let (first, last) = (first?, last?);
    let class = argmax(first.outputs.iter().copied());
    let is_sure = |answer: &Answer| answer.outputs[class] >= SURE && plan.is_familiar(Some(answer));
    (is_sure(first) && is_sure(last)).then(|| Answer {
        outputs: first.outputs.iter().zip(&last.outputs).map(|(first, last)| first.midpoint(*last)).collect(),
        familiarity: first.familiarity.zip(last.familiarity).map(|(first, last)| first.midpoint(last)),
        excess: None,
        odd_covariate: None,
    })
}

#[cfg(test)]
mod tests {
    use paths::Windowing;

    use super::*;

    #[test]
    fn only_windows_between_two_sure_ones_are_spared() {
        // Windows of 8 rows, 2 apart. The class changes at window 6, window 12 is unsure, and an outage precedes 18.
        let cut =
            |at: usize| Cut { recording: 0, first_row: 2 * at + if at < 18 { 0 } else { 6 }, rows: 8, stretch: 0 };
        let cuts = Vec::from_iter((0..23).map(cut));
        let chance = |at: usize| {
            if at < 6 {
                0.0
            } else if at == 12 {
                0.8
            } else {
                1.0
            }
        };
        let answer = |&at: &usize| {
            Some(Answer {
                outputs: vec![1.0 - chance(at), chance(at)],
                familiarity: None,
                excess: None,
                odd_covariate: None,
            })
        };
        let predicted = |change_cost, background| {
            let windowing = Windowing { window: 8.into(), stride: 2.into() };
            let plan = Plan {
                windowing,
                steps_a_window: 4.0,
                change_cost,
                background,
                classes: Some(2),
                reject: None,
                novel_below: None,
            };
            let mut asked: Vec<usize> = Vec::new();
            let answers = answer_sparingly(&plan, &cuts, |chosen| {
                asked.extend(chosen);
                Ok(chosen.iter().map(answer).collect())
            });
            assert_eq!(answers.unwrap(), Vec::from_iter((0..23).map(|at| answer(&at))));
            asked.sort_unstable();
            asked
        };
        assert_eq!(predicted(1.0, None), [0, 4, 5, 6, 8, 10, 11, 12, 13, 14, 16, 17, 18, 22]);
        assert_eq!(predicted(1.0, Some(0)), [0, 2, 4, 5, 6, 8, 10, 11, 12, 13, 14, 16, 17, 18, 20, 22]);
        assert_eq!(predicted(0.0, None), Vec::from_iter(0..23));
    }
}
