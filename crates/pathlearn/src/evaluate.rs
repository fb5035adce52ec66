//! Applying a [`Model`] to cases whose truth is known.

use crate::{Cases, Detections, Error, Evaluation, Model, Predictions, Target, Unfamiliar};

impl Model {
    /// Compares the predictions for `cases` with their `target`. A label that the model does not know is an error made.
    /// To a detector, it is a novel case.
    pub fn evaluate<'a>(&self, cases: impl Into<Cases<'a>>, target: &Target) -> Result<Evaluation, Error> {
        self.evaluate_counting(cases.into(), target, &mut Unfamiliar::default())
    }

    /// As [`Self::evaluate`], and counts the unfamiliar cases.
    pub fn evaluate_counting(
        &self,
        cases: Cases<'_>,
        target: &Target,
        unfamiliar: &mut Unfamiliar,
    ) -> Result<Evaluation, Error> {
        self.evaluate_with(cases, target, |first, predictions| {
            unfamiliar.add(self, predictions, |case| cases.id(first + case))
        })
    }

    /// As [`Self::evaluate`]. `visit` gets the predictions of each chunk, with the position of its first case.
    pub(crate) fn evaluate_with(
        &self,
        cases: Cases<'_>,
        target: &Target,
        mut visit: impl FnMut(usize, &Predictions),
    ) -> Result<Evaluation, Error> {
        let conformal = self.usual_conformal();
        let mut evaluation = Evaluation::of(&self.outcomes());
        target.check(cases.len())?;
        if let Some(level) = self.novel_below() {
            evaluation = Evaluation::Novelty(Detections::at_level(level));
        }
        let by_label = self.normal_labels().filter(|_| target.classes().is_some());
        let by_label = by_label.map(|normal| target.normal_if(normal)).transpose()?;
        let target = by_label.as_ref().unwrap_or(target);
        for chunk in self.predict_in_chunks(cases)? {
            let (range, predictions) = chunk?;
            visit(range.start, &predictions);
            evaluation.add(predictions.as_ref(), &target.select(&Vec::from_iter(range)))?;
            conformal.iter().for_each(|conformal| evaluation.cover(&predictions, |_| conformal));
        }
        Ok(evaluation)
    }
}
