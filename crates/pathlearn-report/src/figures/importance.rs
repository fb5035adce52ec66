//! What a model's predictions depend on, drawn.

use pathlearn::path_io::Spelling;
use pathlearn::{Importance, InputKind, Shares};

use super::ruler::Ruler;
use crate::plot::{Figure, Panel};
use crate::words::percent;

const MOST_CHANNELS: usize = 6;
const MOST_BARS: usize = 10;
/// A channel with less than this share of the strongest channel's is not drawn along the axis.
const NEGLIGIBLE: f64 = 0.05;

/// The share of each input, and of each stretch of the strongest channels.
pub fn importance(importance: &Importance, spelling: &Spelling) -> Figure {
    let mut panels = Vec::new();
    let inputs = importance.inputs(&importance.shares);
    if inputs.len() > 1 {
        let bars = inputs.iter().take(MOST_BARS).map(|input| (input.name.clone(), 100.0 * input.amount));
        panels.push(Panel::new("The largest shares", "% of the differences between predictions", "").bars(bars));
    }
    panels.extend(stretches(importance, &importance.shares, spelling, MOST_CHANNELS));
    let height = if panels.len() > 2 { 130.0 } else { 220.0 };
    Figure::new("What the predictions depend on", panels).columns(1).panel_size(720.0, height)
}

/// At `most` so many channels that are worth drawing, strongest first.
pub(crate) fn leading_channels(importance: &Importance, shares: &Shares, most: usize) -> Vec<usize> {
    let channel = |input: pathlearn::Input| if let InputKind::Channel(at) = input.kind { Some(at) } else { None };
    let mut channels = Vec::from_iter(importance.inputs(shares).into_iter().filter_map(channel).take(most));
    let strongest = shares.by_channel[channels[0]].abs();
    channels.retain(|&channel| shares.by_channel[channel].abs() >= NEGLIGIBLE * strongest);
    channels
}

/// A panel for each of those channels, on one scale, with a column for each stretch's share.
pub(crate) fn stretches(importance: &Importance, shares: &Shares, spelling: &Spelling, most: usize) -> Vec<Panel> {
    let (ruler, channels) = (Ruler::new(importance.span, spelling), leading_channels(importance, shares, most));
    let percents = |channel: usize| shares.by_stretch.row(channel).iter().map(|share| 100.0 * share);
    let all = || channels.iter().flat_map(|&channel| percents(channel));
    let (low, high) = (all().fold(0.0, f64::min), all().fold(0.0, f64::max));
    let panel = |&channel: &usize| {
        let title = format!("{}: {}", importance.channels[channel], percent(shares.by_channel[channel]));
        let is_only_input =
            importance.channels.len() == 1 && shares.by_covariate.is_empty() && shares.duration.is_none();
        let column = |(at, percent): (usize, f64)| {
            let (from, to) = ruler.stretch(at, shares.by_stretch.ncols());
            (from, to, percent)
        };
        ruler
            .panel(if is_only_input { "" } else { &title }, "share, %", channels.last() == Some(&channel))
            .y_range(1.05 * low, 1.05 * high)
            .columns(percents(channel).enumerate().map(column))
    };
    channels.iter().map(panel).collect()
}
