//! A functional MLP's weight functions, drawn.

use pathlearn::path_io::Spelling;
use pathlearn::{Model, WeightFunctions};

use super::ruler::Ruler;
use crate::plot::Figure;

const MOST_UNITS: usize = 4;
const MOST_CHANNELS: usize = 6;

/// Those of the units with the largest effects, with a panel for each of the first channels.
pub fn weight_functions(model: &Model, functions: &WeightFunctions) -> Figure {
    let (ruler, channels) =
        (Ruler::new(functions.span, &Spelling::Number), model.channels().count().min(MOST_CHANNELS));
    let (units, steps) = (functions.weights.len(), functions.positions.len() - 1);
    let panel = |channel: usize| {
        let mut panel = ruler.panel(&model.channels().name(channel), "weight", channel + 1 == channels);
        for (unit, weights) in functions.weights.iter().enumerate().take(MOST_UNITS) {
            let point = |at: usize| (ruler.at(at as f64 / steps as f64), weights[(channel, at)]);
            panel = panel.line(&format!("unit {unit}"), (0..=steps).map(point));
        }
        panel
    };
    let title = format!("Weight functions of the strongest {} of {units} units", units.min(MOST_UNITS));
    Figure::new(title, (0..channels).map(panel)).columns(1).panel_size(720.0, if channels > 2 { 130.0 } else { 280.0 })
}
