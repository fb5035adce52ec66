//! The order of everything in a blob. A change here needs a new [`VERSION`](super::VERSION) once one is released.

use super::contents::{Blob, Predictor};
use super::names::Names;
use super::part::{Part, Reader, Writer, enums, records};
use super::targets::Targets;
use crate::committee::{Committee, Forests, Intervals, Network, Profile};
use crate::cutter::{Length, Windowing};
use crate::familiarity::{Familiarity, Landmarks, Reference};
use crate::matching::{Axis, Bounds, Expectations};
use crate::{
    Analyser, Bands, Bundles, Detector, Grid, Layer, Lift, Model, Output, Readout, RoundedReadout, Scorer, Sound,
    Standardiser,
};

records! {
    Blob<'a> { channel_names, covariate_names, level_names, output_names, places, targets, expectations, change_cost, background, unfamiliar_below, predictor }
    Names<'a> { text }
    Targets<'a> { names, outputs, margins, coverage }
    Expectations<'a> { windowing, has_stamps, descending, time_unit, time_scale, spacing, spacings, durations, axis }
    Bounds { least, greatest }
    Windowing { window, stride }
    Axis<'a> { start, duration, points, uneven, is_anchored, curves, curve_values }

    Model<'a> { lift, readout, committee, output, familiarity }
    Detector<'a> { lift, standardiser, familiarity, spreads }

    Lift<'a> { first, sound, covariates }
    Layer<'a> { grid, banks, terms, bundles, profile_halvings, knots }
    Grid<'a> { cells, duration, centres, spreads }
    Sound<'a> { analyser, second }
    Analyser<'a> { channels, step, column, most_columns, segment, envelope, envelope_block }
    Bands<'a> { corners }

    Readout<'a> { standardiser, coefficients, intercepts }
    RoundedReadout<'a> { kept, features, weights, intercepts }
    Standardiser<'a> { centres, scales }

    Committee<'a> { mixing, network, forests, links }
    Network<'a> { profile, centres, direct, offsets, limits, weights, biases, outputs }
    Profile<'a> { channels, stretches }
    Forests<'a> { intervals, forests, roots, nodes }
    Intervals<'a> { channels, views, levels }

    Familiarity<'a> { landmarks, indecision_weight, reference, ranges }
    Landmarks<'a> { columns, bytes, spacings }
    Reference<'a> { quantiles, tail_share, tail_start, tail_length }
}

enums! {
    Predictor<'a> { 0 => Model(model), 1 => Detector(detector) }
    Length { 0 => Rows(rows), 1 => Time(duration) }
    Scorer<'a> { 0 => Full(readout), 1 => Rounded(readout) }
    Bundles<'a> { 0 => Full(bundles), 1 => Rounded(bundles) }
    Output<'a> { 0 => Probabilities { slope, offsets }, 1 => Values { centres, spreads }, 2 => Labels { classes, slopes, offsets } }
}
