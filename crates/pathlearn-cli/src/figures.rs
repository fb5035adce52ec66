//! The figures that the commands draw.

use pathlearn::{ClassResults, Detections, Evaluation, Explanation, Model, Task, ValueResults};

use crate::data::count;
use crate::plot::{Figure, Panel};
use crate::summary::number;

/// The most points of a scatter plot, and the most channels of an explanation, that are drawn.
const MOST_POINTS: usize = 5000;
const MOST_CHANNELS: usize = 6;
/// The most of several targets that are drawn.
const MOST_TARGETS: usize = 12;

/// Confusion and calibration, or predictions and errors against the truth.
pub(crate) fn evaluation(evaluation: &Evaluation) -> Figure {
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

fn confusion(results: &ClassResults) -> Panel {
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

fn calibration(results: &ClassResults, cases: usize) -> Panel {
    let curve = results.reliability((cases / 15).clamp(2, 10));
    let from = (curve.iter().map(|(stated, met)| stated.min(*met)).fold(0.8, f64::min) * 10.0).floor() / 10.0 - 0.02;
    Panel::new("Calibration", "probability given to the predicted class", "share of predictions that were right")
        .x_range(from, 1.02)
        .y_range(from, 1.02)
        .dashed("", [(0.0, 0.0), (1.0, 1.0)])
        .line("equal groups of cases", curve.iter().copied())
        .points("equal groups of cases", curve)
}

fn regression(ValueResults { truth, predicted, .. }: &ValueResults) -> [Panel; 2] {
    let pairs = || truth.iter().copied().zip(predicted.iter().copied()).step_by(truth.len().div_ceil(MOST_POINTS));
    let ends = |values: &[f64]| [0.0, 1.0].map(|level| pathlearn::fitting::metrics::quantile(values, level));
    [
        Panel::new("Predictions", "true value", "predicted value")
            .dashed("", ends(truth).map(|end| (end, end)))
            .points("cases", pairs()),
        Panel::new("Errors", "predicted value", "true value less predicted")
            .dashed("", ends(predicted).map(|end| (end, 0.0)))
            .points("cases", pairs().map(|(truth, predicted)| (predicted, truth - predicted))),
    ]
}

/// The share of novel cases found against that of false alarms, and each case's novelty.
fn detection(Detections { is_normal, novelty, limit }: &Detections) -> [Panel; 2] {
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

/// What an explanation says, in a line.
pub(crate) fn verdict(model: &Model, id: &str, explanation: &Explanation) -> String {
    let prediction = number(explanation.prediction);
    match model.classes().zip(explanation.classes) {
        Some((names, (class, rival))) => {
            format!("Case {id}: {:?} (probability {prediction}) against {:?}", names[class], names[rival])
        }
        None if model.task() == Task::Novelty => format!("Case {id}: novelty {prediction}"),
        None => format!("Case {id}: predicted {prediction}"),
    }
}

/// The strongest channels, each over the tint of its stretches' contributions.
pub(crate) fn explanation(model: &Model, id: &str, explanation: &Explanation) -> Figure {
    let Explanation { leading, edges, contributions, by_channel, mean_curves, .. } = explanation;
    let path = explanation.path.get(0);
    // Ticks as large as Unix time cannot be read.
    let (origin, time) = if path.start().abs() < 1e7 { (path.start(), "time") } else { (0.0, "time since the start") };
    let key = if model.classes().is_some() {
        "blue speaks for the class, orange against"
    } else {
        "blue raises the value, orange lowers it"
    };
    let (shown, largest) = (leading.len().min(MOST_CHANNELS), contributions.norm_max().max(f64::MIN_POSITIVE));
    let step = path.duration() / (mean_curves.ncols() - 1) as f64;
    let panel = |(row, &channel): (usize, &usize)| {
        let title = format!("{} (contribution {})", model.channels().name(channel), number(by_channel[channel]));
        let stretch = |at: usize| (origin + edges[at], origin + edges[at + 1], contributions[(row, at)] / largest);
        let series = path.channel(channel);
        let points = || series.points().map(|(time, value)| (origin + time, value));
        Panel::new(
            title,
            if row + 1 == shown { format!("{time} ({key}; dashed is the training mean)") } else { String::new() },
            "",
        )
        .x_range(origin, origin + path.duration())
        .shade((0..edges.len() - 1).map(stretch))
        .dashed("", mean_curves.row(row).iter().enumerate().map(|(at, &mean)| (origin + at as f64 * step, mean)))
        .line("", points())
        .points("", points().filter(|_| series.len() <= 60))
    };
    let panels = leading.iter().take(shown).enumerate().map(panel);
    Figure::new(verdict(model, id, explanation), panels)
        .columns(1)
        .panel_size(720.0, if shown > 2 { 100.0 } else { 220.0 })
}
