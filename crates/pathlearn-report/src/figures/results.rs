//! Predictions beside the truth, drawn.

use pathlearn::{ClassResults, Detections, Evaluation, ValueResults};

use crate::plot::{Figure, Panel};
use crate::words::{count, number};

/// The most points of a scatter plot that are drawn.
const MOST_POINTS: usize = 5000;
/// The most of several targets that are drawn.
const MOST_TARGETS: usize = 12;

/// Confusion and calibration, or predictions and errors against the truth.
pub fn evaluation(evaluation: &Evaluation) -> Figure {
    let ((figure, value), cases) = (evaluation.headline(), evaluation.cases());
    let (panels, side) = panels(evaluation);
    Figure::new(format!("{figure} {} on {}", number(value), count(cases, "case")), panels)
        .columns(2)
        .panel_size(side, side)
}

/// Two panels for each of the first few targets, and the length of their sides.
fn panels(evaluation: &Evaluation) -> (Vec<Panel>, f64) {
    match evaluation {
        Evaluation::Classes(results) => (
            vec![confusion(results), calibration(results, evaluation.cases())],
            (26.0 * results.labels().len() as f64).clamp(300.0, 640.0),
        ),
        Evaluation::Values(results) => (regression(results).into(), 340.0),
        Evaluation::Novelty(results) => (detection(results).into(), 340.0),
        Evaluation::Several(results) => {
            let drawn = results.targets.iter().filter(|target| !target.cases.is_empty()).take(MOST_TARGETS);
            let named = drawn.flat_map(|target| panels(&target.evaluation).0.into_iter().map(|it| it.of(&target.name)));
            (named.collect(), 340.0)
        }
    }
}

pub(crate) fn confusion(results: &ClassResults) -> Panel {
    let (labels, confusion) = (results.labels(), results.confusion());
    let supports: Vec<usize> = (0..labels.len()).map(|class| confusion.support(class)).collect();
    Panel::new("Confusion", "predicted class", "true class").heat_map(labels, labels, |truth, given| {
        match confusion.row(truth)[given] {
            0 => (0.0, String::new()),
            cases => {
                let strength = 0.12 + 0.88 * cases as f64 / supports[truth] as f64;
                (if truth == given { strength } else { -strength }, cases.to_string())
            }
        }
    })
}

pub(crate) fn calibration(results: &ClassResults, cases: usize) -> Panel {
    let curve = results.reliability((cases / 15).clamp(2, 10));
    let from = (curve.iter().map(|(stated, met)| stated.min(*met)).fold(0.8, f64::min) * 10.0).floor() / 10.0 - 0.02;
    Panel::new("Calibration", "probability given to the predicted class", "share of predictions that were right")
        .x_range(from, 1.02)
        .y_range(from, 1.02)
        .dashed("", [(0.0, 0.0), (1.0, 1.0)])
        .line("equal groups of cases", curve.iter().copied())
        .points("equal groups of cases", curve)
}

pub(crate) fn regression(ValueResults { truth, predicted, .. }: &ValueResults) -> [Panel; 2] {
    let pairs = || truth.iter().copied().zip(predicted.iter().copied()).step_by(truth.len().div_ceil(MOST_POINTS));
    let ends = |values: &[f64]| [0.0, 1.0].map(|level| pathlearn::fitting::metrics::quantile(values, level));
    [
        Panel::new("Predictions", "true value", "predicted value")
            .points("cases", pairs())
            .dashed("", ends(truth).map(|end| (end, end))),
        Panel::new("Errors", "predicted value", "true value less predicted")
            .points("cases", pairs().map(|(truth, predicted)| (predicted, truth - predicted)))
            .dashed("", ends(predicted).map(|end| (end, 0.0))),
    ]
}

/// The share of novel cases found against that of false alarms, and each case's novelty.
pub(crate) fn detection(Detections { is_normal, novelty, limit }: &Detections) -> [Panel; 2] {
    let mut order = Vec::from_iter(0..novelty.len());
    order.sort_by(|&a, &b| novelty[b].total_cmp(&novelty[a]));
    let (step, normal) = (order.len().div_ceil(MOST_POINTS), is_normal.iter().filter(|&&normal| normal).count());
    let (mut false_alarms, mut curve) = (0, vec![(0.0, 0.0)]);
    for (passed, &case) in (1..).zip(&order) {
        false_alarms += usize::from(is_normal[case]);
        let found = (passed - false_alarms) as f64 / (order.len() - normal).max(1) as f64;
        curve.push((false_alarms as f64 / normal.max(1) as f64, found));
    }
    let cases = |normal: bool| {
        let cases = (0..order.len()).step_by(step).filter(move |&case| is_normal[case] == normal);
        cases.map(|case| (case as f64, novelty[case]))
    };
    [
        Panel::new("At each level", "share of normal cases called novel", "share of novel cases found")
            .line("detector", curve.into_iter().step_by(step)),
        Panel::new("Each case", "position", "novelty")
            .points("normal", cases(true))
            .points("novel", cases(false))
            .line("limit", [(0.0, *limit), (order.len() as f64, *limit)]),
    ]
}
