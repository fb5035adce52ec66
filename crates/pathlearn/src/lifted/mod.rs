//! The default model: a [`Lift`] and a ridge readout, with calibrated probabilities.

mod file;
mod fit;
mod passes;
mod supervision;

use faer::Mat;
use fitting::Calibration;
use fitting::ridge::Readout;
use lift::{Lift, Workspace};
use paths::Paths;
use rayon::prelude::*;

pub use file::{lift_from_bytes, lift_to_bytes};
pub use fit::{Report, Settings, Target};
pub use passes::{Pass, run_job};

use crate::Error;

/// A fitted lifted model. It scales its input for itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifted {
    lift: Lift,
    readout: Readout,
    output: Output,
}

/// What turns the readout's scores into predictions.
#[derive(Clone, Debug, PartialEq)]
enum Output {
    Classes(Calibration),
    /// The readout gives (value − centre) / spread.
    Values {
        centre: f64,
        spread: f64,
    },
}

impl Lifted {
    /// The number of channels that it takes, and of columns that it gives.
    pub fn shape(&self) -> (usize, usize) {
        (self.lift.parts().grid.channels(), self.readout.intercepts().len())
    }

    /// A row a case: each class's probability, or the one predicted value.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.outputs(paths, true)
    }

    /// As [`Self::predict`], but a classifier's scores are not calibrated.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.outputs(paths, false)
    }

    fn outputs(&self, paths: &Paths<'_>, calibrated: bool) -> Result<Mat<f64>, Error> {
        let columns = self.shape().1;
        let mut rows = vec![0.0; paths.len() * columns];
        let batches = rows.par_chunks_mut(Readout::BATCH * columns);
        score_batches(&self.lift, &self.readout, paths, batches, |out, _, scores| {
            out.copy_from_slice(scores);
            match &self.output {
                Output::Classes(calibration) if calibrated => {
                    out.chunks_mut(columns).for_each(|row| calibration.apply(row))
                }
                Output::Classes(_) => {}
                Output::Values { centre, spread } => out.iter_mut().for_each(|value| *value = centre + spread * *value),
            }
        })?;
        Ok(Mat::from_fn(paths.len(), columns, |case, column| rows[case * columns + column]))
    }
}

/// Lifts and scores [`Readout::BATCH`] cases at a time, so that the whole feature matrix never exists.
/// `visit` gets the batch's item, its standardised features and its scores.
fn score_batches<T: Send>(
    lift: &Lift,
    readout: &Readout,
    paths: &Paths<'_>,
    batches: impl IndexedParallelIterator<Item = T>,
    visit: impl Fn(T, &[f32], &[f64]) + Sync,
) -> Result<(), Error> {
    lift.check(paths)?;
    let (width, most) = (lift.width(), paths.len().min(Readout::BATCH));
    let buffers = || (Workspace::default(), vec![0.0; most * width], vec![0.0; most * readout.intercepts().len()]);
    batches.enumerate().for_each_init(buffers, |(workspace, features, scores), (batch, item)| {
        let first = batch * Readout::BATCH;
        let count = most.min(paths.len() - first);
        let (features, scores) = (&mut features[..count * width], &mut scores[..count * readout.intercepts().len()]);
        for (case, row) in (first..).zip(features.chunks_mut(width)) {
            lift.features(paths.get(case), workspace, row);
        }
        readout.apply(features, scores);
        visit(item, features, scores);
    });
    Ok(())
}
