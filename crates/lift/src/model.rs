//! The fitted default model. It owns its numbers, and hands batches of cases to the runtime on several threads.

use faer::{Mat, MatRef};
use fitting::familiarity::Familiarity;
use fitting::ridge::Readout;
use fitting::{Assessment, Calibration};
use pathlearn_runtime::familiarity::Verdict;
use pathlearn_runtime::{BATCH, Case, Scorer};
use paths::Paths;
use rayon::prelude::*;

use crate::Error;
use crate::case::{Borrowed, grown};
use crate::committee::Committee;
use crate::lift::Lift;
use crate::small::catalogue::Catalogue;

/// A [`Lift`] and a ridge readout, with calibrated probabilities. It scales its input for itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifted {
    lift: Lift,
    readout: Readout,
    committee: Committee,
    output: Output,
    familiarity: Option<Familiarity>,
}

/// What turns the readout's scores into predictions.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Output {
    Probabilities(Calibration),
    /// A calibration for each of several labels, which have so many classes.
    Labels {
        classes: Vec<u32>,
        slopes: Vec<f64>,
        offsets: Vec<f64>,
    },
    /// Each value is its centre, plus its spread times its score.
    Values {
        centres: Vec<f64>,
        spreads: Vec<f64>,
    },
}

impl Output {
    /// The calibration that held-out cases gave, if they were of classes.
    pub fn calibrated(assessment: &Assessment) -> Option<Self> {
        if assessment.aims.is_empty() {
            return assessment.calibration.clone().map(Self::Probabilities);
        }
        let each: Vec<&Calibration> =
            assessment.aims.iter().map(|aim| aim.calibration.as_ref()).collect::<Option<_>>()?;
        Some(Self::Labels {
            classes: each.iter().map(|label| label.offsets().len() as u32).collect(),
            slopes: each.iter().map(|label| label.slope()).collect(),
            offsets: each.iter().flat_map(|label| label.offsets()).copied().collect(),
        })
    }
}

impl Lifted {
    /// Checks that the parts belong together.
    pub fn new(lift: Lift, readout: Readout, output: Output, familiarity: Option<Familiarity>) -> Result<Self, Error> {
        let model = Self { lift, readout, committee: Committee::default(), output, familiarity };
        model.view().check().map_err(Error::Flawed)?;
        Ok(model)
    }

    /// The same model, with other members beside its readout.
    pub fn with_committee(mut self, committee: Committee) -> Result<Self, Error> {
        committee.view().check(&self.lift.view(), self.readout.intercepts.len()).map_err(Error::Flawed)?;
        self.committee = committee;
        Ok(self)
    }

    /// The members beside its readout.
    pub fn committee(&self) -> &Committee {
        &self.committee
    }

    /// The same model, without the banks that neither it nor the `wanted` columns read. Returns those columns' new
    /// numbers too.
    pub(crate) fn without_idle_banks(mut self, wanted: &[usize]) -> Result<(Self, Vec<usize>), Error> {
        let mut is_used = vec![false; self.lift.width()];
        for row in self.readout.coefficients.chunks(is_used.len()) {
            is_used.iter_mut().zip(row).for_each(|(is_used, &coefficient)| *is_used |= coefficient != 0.0);
        }
        let compared = self.familiarity.as_mut().map_or(&mut [][..], |familiarity| &mut familiarity.columns);
        compared.iter().for_each(|&column| is_used[column as usize] = true);
        wanted.iter().for_each(|&column| is_used[column] = true);
        let catalogue = Catalogue::of(&self.lift);
        let staying = catalogue.in_use(&is_used);
        let lift = staying.of(&self.lift)?;
        let columns = catalogue.sources(&staying, &lift);
        let renumbered = |old: usize| columns.partition_point(|&column| column < old);
        compared.iter_mut().for_each(|column| *column = renumbered(*column as usize) as u32);
        let readout = self.readout.select(&columns);
        Ok((Self { lift, readout, ..self }, wanted.iter().copied().map(renumbered).collect()))
    }

    /// What [`Self::new`] takes.
    pub fn parts(&self) -> (&Lift, &Readout, &Output, Option<&Familiarity>) {
        (&self.lift, &self.readout, &self.output, self.familiarity.as_ref())
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Model<'_> {
        let output = match &self.output {
            Output::Probabilities(calibration) => calibration.view(),
            Output::Labels { classes, slopes, offsets } => {
                pathlearn_runtime::Output::Labels { classes, slopes, offsets }
            }
            Output::Values { centres, spreads } => pathlearn_runtime::Output::Values { centres, spreads },
        };
        let familiarity = self.familiarity.as_ref().map(Familiarity::view);
        pathlearn_runtime::Model {
            lift: self.lift.view(),
            readout: Scorer::Full(self.readout.view()),
            committee: self.committee.view(),
            output,
            familiarity,
        }
    }

    /// A row a case: each class's probability, or the predicted values. Then each case's verdict, if the model has a
    /// familiarity.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<(Mat<f64>, Option<Vec<Verdict>>), Error> {
        let (model, outputs) = (self.view(), self.readout.intercepts.len());
        let (mut rows, mut verdicts) = (vec![0.0; paths.len() * outputs], vec![Verdict::default(); paths.len()]);
        let batches = rows.par_chunks_mut(BATCH * outputs).zip(verdicts.par_chunks_mut(BATCH));
        self.each_batch(paths, batches, |cases, scratch, (out, verdicts)| {
            model.predict(cases, scratch, out, verdicts)
        })?;
        Ok((MatRef::from_row_major_slice(&rows, paths.len(), outputs).to_owned(), model.familiarity.map(|_| verdicts)))
    }

    /// A row a case: a classifier's scores before calibration, or the predicted values.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        let (model, outputs) = (self.view(), self.readout.intercepts.len());
        let mut rows = vec![0.0; paths.len() * outputs];
        self.each_batch(paths, rows.par_chunks_mut(BATCH * outputs), |cases, scratch, out| {
            model.scores(cases, scratch, out);
            for (&case, row) in cases.iter().zip(out.chunks_mut(outputs)) {
                model.committee.apply(&model.lift, case, scratch, row);
            }
            if matches!(self.output, Output::Values { .. }) {
                out.chunks_mut(outputs).for_each(|row| model.output.apply(row));
            }
        })?;
        Ok(MatRef::from_row_major_slice(&rows, paths.len(), outputs).to_owned())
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
