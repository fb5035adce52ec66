//! What a model asks of a device.

use pathlearn_runtime::blob::Predictor;
use pathlearn_runtime::committee::{Committee, Forests, Network};
use pathlearn_runtime::{Bank, Blob, Bundle, Layer, Lift, Pace, Scorer, Sound};

use crate::{Error, Model};

/// The cost of a model's blob, for a case as long as the longest of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The size of the blob.
    pub blob_bytes: usize,
    /// The scratch space of a prediction. The case itself and the stack come on top.
    pub working_bytes: usize,
    /// About how many arithmetic operations a prediction takes, where a multiply-add counts as one.
    pub operations: usize,
}

impl Model {
    /// What its blob needs. Only the default kind of model has one.
    pub fn footprint(&self) -> Result<Footprint, Error> {
        self.with_blob(|blob| {
            let typical = blob.lift().first.grid.duration;
            let duration = self.expectations().map_or(typical, |expects| expects.durations.greatest.max(typical));
            let working_bytes = size_of::<f32>() * blob.room(duration);
            Footprint { blob_bytes: blob.size(), working_bytes, operations: operations(blob, duration) }
        })
    }
}

fn operations(blob: &Blob<'_>, duration: f64) -> usize {
    let (lift, outputs) = (blob.lift(), blob.places.len());
    let (of_readout, familiarity) = match &blob.predictor {
        Predictor::Model(model) => match model.readout {
            Scorer::Full(_) => (lift.width() * (outputs + 2), model.familiarity),
            Scorer::Rounded(readout) => (readout.features.len() * (outputs + 3), model.familiarity),
        },
        Predictor::Detector(detector) => (0, Some(detector.familiarity)),
    };
    let of_committee = match &blob.predictor {
        Predictor::Model(model) => of_committee(&model.committee, lift),
        Predictor::Detector(_) => 0,
    };
    let of_familiarity = familiarity.map_or(0, |familiarity| 2 * familiarity.landmarks.bytes.len());
    let of_sound = lift.sound.as_ref().map_or(0, |sound| of_sound(sound, duration));
    of_layer(&lift.first, lift.first.grid.paced_cells(duration)) + of_sound + of_readout + of_committee + of_familiarity
}

/// For a case that has so many cells at its real pace.
fn of_layer(layer: &Layer<'_>, paced_cells: usize) -> usize {
    // Scaling a value, its slope, its activity and their means, and its part in the summary and the ranges.
    const OF_CELL: usize = 30;
    let of_bank = |bank: &Bank| {
        let cells = if bank.pace == Pace::Real { paced_cells } else { layer.grid.cells };
        cells.div_ceil(1 << bank.halvings) * (bank.operations() + usize::from(bank.bundles) * Bundle::OPERATIONS)
    };
    layer.grid.channels() * paced_cells * OF_CELL + layer.banks.iter().map(of_bank).sum::<usize>()
}

fn of_sound(Sound { analyser, second }: &Sound<'_>, duration: f64) -> usize {
    let samples = (duration / analyser.step) as usize + 1;
    // Frames overlap by half, and a real transform of n points takes about 2 n log₂ n.
    let transform = |points: usize, frame: usize| 4 * points * frame.ilog2() as usize;
    let of_channel = transform(samples, analyser.column.size())
        + transform(samples, analyser.segment.size())
        + transform(samples / analyser.envelope_block, analyser.envelope.size());
    let columns = (2 * samples / analyser.column.size()) as f64;
    analyser.channels.len() * of_channel + of_layer(second, second.grid.paced_cells(columns))
}

fn of_committee(Committee { mixing, network, forests, .. }: &Committee<'_>, lift: &Lift<'_>) -> usize {
    // A cell's part in the statistics of one interval.
    const OF_CELL: usize = 8;
    let of_network = |network: Network<'_>| network.direct.len() + network.weights.len() + network.outputs.len();
    let of_forests = |Forests { intervals, roots, nodes, .. }: Forests<'_>| {
        let depth = (nodes.len() / roots.len().max(1)).max(1).ilog2() as usize;
        let cells = intervals.channels.len() * intervals.views * lift.first.grid.cells;
        cells * OF_CELL + intervals.width(lift) + roots.len() * depth
    };
    mixing.len() + network.map_or(0, of_network) + forests.map_or(0, of_forests)
}
