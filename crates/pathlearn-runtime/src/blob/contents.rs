//! What a blob holds, and the checks that it passes when it is opened.

use core::ops::Range;

use super::names::Names;
use super::targets::Targets;
use crate::detector::Detector;
use crate::flaw::Flaw;
use crate::labeller::is_cost;
use crate::lift::Lift;
use crate::matching::Expectations;
use crate::model::Model;
use crate::output::Output;
use crate::parts::{FULL, Parts};
use crate::scorer::Scorer;

/// A model with all that a program needs to apply it. Its arrays lie in the bytes that [`Self::open`] was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blob<'a> {
    /// The name of each channel, in the order that a case gives them. There are none if training had none.
    pub channel_names: Names<'a>,
    /// The name of each covariate, in the order that a case gives them.
    pub covariate_names: Names<'a>,
    /// The levels of each covariate in turn. [`Self::levels`] says which are whose.
    pub level_names: Names<'a>,
    /// The name of each number that [`Self::predict`] writes: a class's label, a target's name, or "novelty".
    pub output_names: Names<'a>,
    /// The place among those of each of the predictor's own outputs. A class with no training case has no output.
    pub places: &'a [u16],
    /// Which of those numbers belong together, and their intervals or sets.
    pub targets: Targets<'a>,
    /// How the training cases were made. A model of format version 1 does not know.
    pub expectations: Option<Expectations<'a>>,
    /// What a change of label costs in a timeline.
    pub change_cost: f64,
    /// The class between events, if one was named.
    pub background: Option<usize>,
    /// A case of a lower familiarity is unfamiliar, or to a detector novel.
    pub unfamiliar_below: f64,
    /// The model itself.
    pub predictor: Predictor<'a>,
}

/// What answers for a case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "there is no heap for a box")]
pub enum Predictor<'a> {
    /// A classifier or a regressor.
    Model(Model<'a>),
    /// A novelty detector.
    Detector(Detector<'a>),
}

impl<'a> Blob<'a> {
    /// The map from a case to its features.
    pub fn lift(&self) -> &Lift<'a> {
        match &self.predictor {
            Predictor::Model(model) => &model.lift,
            Predictor::Detector(detector) => &detector.lift,
        }
    }

    /// The channels of a case.
    pub fn channels(&self) -> usize {
        self.lift().first.grid.channels()
    }

    /// The places among [`Self::level_names`] of one covariate's levels, in the order of their indices. A number has none.
    pub fn levels(&self, covariate: usize) -> Range<usize> {
        let before = |end: usize| self.lift().known().iter().take(end).map(|it| it.levels as usize).sum();
        before(covariate)..before(covariate.saturating_add(1))
    }

    /// The numbers that [`Self::predict`] writes.
    pub fn outputs(&self) -> usize {
        self.output_names.count()
    }

    /// Whether those are the probabilities of the classes of a single label.
    pub fn classifies(&self) -> bool {
        matches!(self.predictor, Predictor::Model(Model { output: Output::Probabilities { .. }, .. }))
    }

    /// Whether they are those of one label or of several.
    pub fn has_classes(&self) -> bool {
        matches!(&self.predictor, Predictor::Model(model) if !matches!(model.output, Output::Values { .. }))
    }

    /// How much of the runtime it needs.
    pub fn parts(&self) -> Parts {
        let axis = self.expectations.as_ref().and_then(|expects| expects.axis.as_ref());
        let is_anchored = axis.is_some_and(|axis| axis.is_anchored || !axis.curves.is_empty());
        let Predictor::Model(Model { lift, readout, committee, .. }) = &self.predictor else { return Parts::Full };
        if lift.sound.is_some() || committee.network.is_some() || committee.forests.is_some() || is_anchored {
            Parts::Full
        } else if matches!(readout, Scorer::Full(_))
            || axis.is_some()
            || !lift.covariates.is_empty()
            || !committee.links.is_empty()
        {
            Parts::Medium
        } else {
            Parts::Lean
        }
    }

    /// How many labels a timeline chooses among: the classes, or normal and novel. A regressor has none.
    pub fn segment_labels(&self) -> Option<usize> {
        if matches!(self.predictor, Predictor::Detector(_)) {
            Some(2)
        } else {
            self.classifies().then(|| self.outputs())
        }
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let own_outputs = match &self.predictor {
            Predictor::Model(model) => model.check().map(|()| model.outputs())?,
            Predictor::Detector(_) if !FULL => 0,
            Predictor::Detector(detector) => detector.check().map(|()| 1)?,
        };
        let (names, outputs) = (self.channel_names.count(), self.outputs());
        Flaw::unless(names == 0 || names == self.channels(), "the names are of other channels")?;
        let has_names = own_outputs == outputs || own_outputs < outputs && self.has_classes();
        let covariates = self.lift().covariates.len();
        let are_named =
            self.covariate_names.count() == covariates && self.level_names.count() == self.levels(covariates).end;
        Flaw::unless(are_named, "the names are of other covariates")?;
        Flaw::unless(has_names && self.places.len() == own_outputs, "the names are of other outputs")?;
        for (output, place) in self.places.iter().enumerate() {
            let is_free = usize::from(*place) < outputs && !self.places[..output].contains(place);
            Flaw::unless(is_free, "an output has no name, or two have the same one")?;
        }
        self.targets.check(outputs)?;
        Flaw::unless(is_cost(self.change_cost), "the cost of a change is not from 0 to a million")?;
        Flaw::unless(self.background.is_none_or(|class| class < outputs), "the background is no class")?;
        Flaw::unless((0.0..=1.0).contains(&self.unfamiliar_below), "the least familiarity is not from 0 to 1")?;
        self.expectations.iter().try_for_each(|expects| expects.check(self.channels()))
    }
}
