//! One case's explanation, in words and drawn.

use pathlearn::path_io::Spelling;
use pathlearn::{Explanation, Model, Task};

use super::ruler::Ruler;
use crate::plot::{Figure, Panel};
use crate::words::{count, number, rounded};

/// The most that are drawn of each.
const MOST_CHANNELS: usize = 6;
const MOST_REFERENCES: usize = 8;
const MOST_BARS: usize = 8;
/// A curve of at most so many observations has a dot at each.
const FEW_POINTS: usize = 60;

/// What the model said of the case, in a line.
pub fn verdict(model: &Model, id: &str, explanation: &Explanation) -> String {
    let (prediction, outcome) = (number(explanation.prediction), &model.outcomes()[explanation.outcome]);
    let case = outcome.name.map_or(format!("Case {id}"), |name| format!("Case {id}, target {name:?}"));
    match outcome.classes.zip(explanation.classes) {
        Some((names, (class, rival))) => {
            format!("{case}: {:?} (probability {prediction}) against {:?}", names[class], names[rival])
        }
        None if model.task() == Task::Novelty => format!("{case}: novelty {prediction}"),
        None => format!("{case}: predicted {prediction}"),
    }
}

/// What the contributions add up to, in a line.
pub fn sum(model: &Model, Explanation { output, baseline, reference_ids, .. }: &Explanation) -> String {
    let (quantity, cases) = match model.task() {
        Task::Classification => ("Log odds", " on the other side"),
        Task::Regression => ("Prediction", ""),
        Task::Novelty => ("Novelty", " taken for normal"),
    };
    let references = match reference_ids {
        Some(ids) => count(ids.len(), "reference case") + cases,
        None => "a made-up reference".into(),
    };
    let (lead, output, baseline) = (rounded(output - baseline), rounded(*output), rounded(*baseline));
    format!("{quantity} {output} = {baseline} for {references} + contributions of {lead}")
}

/// The strongest channels over their references and the tint of their stretches, and then each input's contribution.
pub fn explanation(model: &Model, id: &str, explanation: &Explanation, spelling: &Spelling) -> Figure {
    let Explanation { leading, contributions, by_channel, references, .. } = explanation;
    let (path, mut ruler) = (explanation.path.get(0), Ruler::new(explanation.span, spelling));
    ruler.label += match model.task() {
        Task::Classification => " (blue speaks for the class, orange against; grey are the references)",
        _ => " (blue raises the value, orange lowers it; grey are the references)",
    };
    let (shown, largest) = (leading.len().min(MOST_CHANNELS), contributions.norm_max().max(f64::MIN_POSITIVE));
    let panel = |(row, &channel): (usize, &usize)| {
        let title = format!("{} (contribution {})", model.channels().name(channel), rounded(by_channel[channel]));
        let tint = |at: usize| {
            let (from, to) = ruler.stretch(at, contributions.ncols());
            (from, to, contributions[(row, at)] / largest)
        };
        let panel = ruler.panel(&title, "", row + 1 == shown).shade((0..contributions.ncols()).map(tint));
        let curve = ruler.curve(path, channel);
        let dots = if curve.len() <= FEW_POINTS { curve.clone() } else { Vec::new() };
        let panel = references
            .iter()
            .step_by(references.len().div_ceil(MOST_REFERENCES))
            .fold(panel, |panel, other| panel.faint("", ruler.curve(other, channel)));
        panel.line("", curve).points("", dots)
    };
    let mut panels = Vec::from_iter(leading.iter().take(shown).enumerate().map(panel));
    let mut inputs = explanation.inputs(model);
    if inputs.len() > shown {
        inputs.truncate(MOST_BARS);
        let bars = inputs.iter().map(|input| (input.name.clone(), input.amount));
        panels.push(Panel::new("The largest contributions", "", "").bars(bars));
    }
    Figure::new(verdict(model, id, explanation), panels)
        .subtitle(sum(model, explanation))
        .columns(1)
        .panel_size(720.0, if shown > 2 { 110.0 } else { 220.0 })
}
