//! The order of everything in a blob. A change here needs a new [`VERSION`](super::VERSION) once one is released.

use super::contents::{Blob, Predictor};
use super::names::Names;
use super::part::{Part, Reader, UNKNOWN, Writer, enums, records};
use super::timing::{Axis, Extent, Timing, Windowing};
use crate::familiarity::{Familiarity, Landmarks, Reference};
use crate::{Analyser, Bands, Bundles, Detector, Flaw, Grid, Layer, Lift, Model, Output, Readout, Sound, Standardiser};

records! {
    Blob<'a> { channel_names, output_names, places, timing, change_cost, background, unfamiliar_below, predictor }
    Names<'a> { text }
    Timing<'a> { has_stamps, descending, time_unit, spacing, spacings, durations, windowing, axis }
    Windowing { window, stride, timeline_stride }
    Axis<'a> { start, duration, points, uneven, is_anchored }

    Model<'a> { lift, readout, output, familiarity }
    Detector<'a> { lift, standardiser, familiarity, spreads }

    Lift<'a> { first, sound, covariates }
    Layer<'a> { grid, banks, terms, bundles, profile_halvings, knots }
    Grid<'a> { cells, duration, centres, spreads }
    Sound<'a> { analyser, second }
    Analyser<'a> { channels, step, column, most_columns, segment, envelope, envelope_block }
    Bands<'a> { corners }

    Readout<'a> { standardiser, coefficients, intercepts }
    Standardiser<'a> { centres, scales }

    Familiarity<'a> { landmarks, indecision_weight, reference, ranges }
    Landmarks<'a> { columns, bytes, spacings }
    Reference<'a> { quantiles, tail_share, tail_start, tail_length }
}

enums! {
    Predictor<'a> { 0 => Model(model), 1 => Detector(detector) }
    Extent { 0 => Rows(rows), 1 => Seconds(seconds) }
    Bundles<'a> { 0 => Full(bundles), 1 => Rounded(bundles) }
    Output<'a> { 0 => Probabilities { slope, offsets }, 1 => Values { centres, spreads } }
}
