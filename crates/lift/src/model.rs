//! The fitted default model. It owns its numbers, and hands batches of cases to the runtime on several threads.

use faer::Mat;
use fitting::Calibration;
use fitting::ridge::Readout;
use pathlearn_runtime::{BATCH, Case};
use paths::Paths;
use rayon::prelude::*;

use crate::Error;
use crate::case::{Borrowed, grown};
use crate::lift::Lift;

/// A [`Lift`] and a ridge readout, with calibrated probabilities. It scales its input for itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifted {
    lift: Lift,
    readout: Readout,
    output: Output,
}

/// What turns the readout's scores into predictions.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Output {
    Probabilities(Calibration),
    /// Each value is its centre, plus its spread times its score.
    Values {
        centres: Vec<f64>,
        spreads: Vec<f64>,
    },
}

impl Lifted {
    /// Checks that the parts belong together.
    pub fn new(lift: Lift, readout: Readout, output: Output) -> Result<Self, Error> {
        let model = Self { lift, readout, output };
        model.view().check().map_err(Error::Flawed)?;
        Ok(model)
    }

    /// What [`Self::new`] takes.
    pub fn parts(&self) -> (&Lift, &Readout, &Output) {
        (&self.lift, &self.readout, &self.output)
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Model<'_> {
        let output = match &self.output {
            Output::Probabilities(calibration) => calibration.view(),
            Output::Values { centres, spreads } => pathlearn_runtime::Output::Values { centres, spreads },
        };
        pathlearn_runtime::Model { lift: self.lift.view(), readout: self.readout.view(), output }
    }

    /// A row a case: each class's probability, or the predicted values.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.rows(paths, |model, cases, scratch, out| model.predict(cases, scratch, out))
    }

    /// As [`Self::predict`], but a classifier's scores are not calibrated.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        match self.output {
            Output::Probabilities(_) => {
                self.rows(paths, |model, cases, scratch, out| _ = model.scores(cases, scratch, out))
            }
            Output::Values { .. } => self.predict(paths),
        }
    }

    fn rows(
        &self,
        paths: &Paths<'_>,
        fill: impl Fn(&pathlearn_runtime::Model<'_>, &[Case<'_>], &mut [f32], &mut [f64]) + Sync,
    ) -> Result<Mat<f64>, Error> {
        let (model, outputs) = (self.view(), self.readout.intercepts.len());
        let mut rows = vec![0.0; paths.len() * outputs];
        self.each_batch(paths, rows.par_chunks_mut(BATCH * outputs), |cases, scratch, out| {
            fill(&model, cases, scratch, out);
        })?;
        Ok(Mat::from_fn(paths.len(), outputs, |case, output| rows[case * outputs + output]))
    }

    /// Calls `visit` on each [`BATCH`] of cases, with enough scratch space and that batch's item of `items`. So the
    /// features of all cases never exist at once.
    pub(crate) fn each_batch<T: Send>(
        &self,
        paths: &Paths<'_>,
        items: impl IndexedParallelIterator<Item = T>,
        visit: impl Fn(&[Case<'_>], &mut [f32], T) + Sync,
    ) -> Result<(), Error> {
        self.lift.check(paths)?;
        let model = self.view();
        items.enumerate().for_each_init(Vec::new, |scratch, (batch, item)| {
            fitting::interrupt::check();
            let borrowed = (batch * BATCH..paths.len()).take(BATCH).map(|case| Borrowed::new(paths.get(case)));
            let borrowed: Vec<Borrowed<'_>> = borrowed.collect();
            let cases: Vec<Case<'_>> = borrowed.iter().map(Borrowed::case).collect();
            let longest = cases.iter().map(|case| case.duration).fold(0.0, f64::max);
            visit(&cases, grown(scratch, model.room(cases.len(), longest)), item);
        });
        Ok(())
    }
}
