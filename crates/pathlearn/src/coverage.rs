//! Sets and intervals from the errors that a fit made on its own held-out cases.

use fitting::{Goal, Supervision};
use pathlearn_runtime::margins::{LEVELS, Margins};
use paths::pick;

use crate::report::Findings;
use crate::{Conformal, Error, Guarantee, Model, Outcome, Unit};

/// The level at which an evaluation measures the coverage, unless the model has one of its own.
pub const DEFAULT_COVERAGE: f64 = 0.9;

/// What a fit's held-out errors showed.
#[derive(Clone, Debug)]
pub(crate) struct HeldOutErrors {
    /// For each of the model's outcomes.
    pub margins: Vec<Margins>,
    /// What was held out together.
    pub unit: Unit,
    /// For each outcome, how many of those had their errors measured.
    pub units: Vec<usize>,
}

impl HeldOutErrors {
    /// There are none if nothing was held out.
    pub fn fit(findings: &Findings, supervision: &Supervision, unit: Unit) -> Option<Self> {
        let held_out = &findings.held_out.as_ref()?.predictions;
        let familiarity = findings.familiarity.clone().unwrap_or_else(|| vec![1.0; held_out.cases.len()]);
        let fit = |held_out: &fitting::HeldOut, familiarity: &[f64], own: &Supervision| {
            let margins = fitting::margins::fit(held_out, familiarity, &own.goal, &own.blocks);
            (margins, own.blocks.select(&held_out.cases).count())
        };
        let (margins, units) = match &supervision.goal {
            Goal::Several(aims) => {
                let of_aim = |aim| {
                    let (rows, own) = held_out.of_aim(aim);
                    fit(&own, &pick(&familiarity, &rows), &supervision.of_aim(aim))
                };
                aims.iter().map(of_aim).unzip()
            }
            _ => [fit(held_out, &familiarity, supervision)].into_iter().unzip(),
        };
        // Values near the largest float can have errors beyond it.
        Some(Self { margins, unit, units }).filter(|errors: &Self| errors.margins.iter().all(|it| it.check().is_ok()))
    }

    pub fn check(&self, outcomes: usize) -> Result<(), Error> {
        Error::check_count("margins of error", outcomes, self.margins.len())?;
        Error::check_count("counts of held-out cases", outcomes, self.units.len())?;
        self.margins.iter().try_for_each(|margins| margins.check().map_err(|flaw| lift::Error::Flawed(flaw).into()))
    }
}

impl Model {
    /// For each of [`Self::outcomes`], the sets or intervals that hold about the share `coverage` of new cases' truth.
    ///
    /// They rest on the fit's own held-out errors, so they cost no cases. [`Self::hold_out`] gives an exact guarantee.
    pub fn conformal(&self, coverage: f64) -> Result<Vec<Conformal>, Error> {
        self.refuse_detector("sets or intervals")?;
        if !(coverage > 0.0 && coverage <= LEVELS[LEVELS.len() - 1]) {
            return Err(Error::setting("coverage", coverage, "use a number above 0 and at most 0.999"));
        }
        let errors = self.errors.as_ref().ok_or_else(|| {
            let reason = self.report.figures.get("nothing_held_out").and_then(|reason| reason.as_str());
            Error::NoHeldOutErrors {
                reason: reason.unwrap_or("its fit kept none, as no fit of the first release did").into(),
            }
        })?;
        let of_outcome = |(at, outcome): (usize, Outcome<'_>)| {
            let (margins, unit, units) = (&errors.margins[at], errors.unit, errors.units[at]);
            let threshold = margins.threshold(coverage).ok_or_else(|| {
                let highest = (margins.highest_level() * 1000.0 + 1e-6).floor() / 1000.0;
                let cause = Error::FewHeldOut {
                    coverage,
                    needed: fewest_cases(coverage),
                    worth: margins.worth as usize,
                    units,
                    unit: unit.plural(),
                    highest,
                };
                outcome.name.into_iter().fold(cause, Error::in_target)
            })?;
            Ok(Conformal {
                guarantee: Guarantee { coverage, is_exact: false, unit, units },
                threshold,
                widths: margins.widths,
                first_column: outcome.columns.start,
                columns: outcome.columns.len(),
            })
        };
        self.outcomes().into_iter().enumerate().map(of_outcome).collect()
    }

    /// The same model with another [`Settings::coverage`](crate::Settings::coverage), if one is given.
    pub fn with_coverage(mut self, coverage: Option<f64>) -> Result<Self, Error> {
        if let Some(coverage) = coverage {
            self.conformal(coverage)?;
            self.settings.coverage = Some(coverage);
        }
        Ok(self)
    }

    /// The level that its fit was asked for, or else [`DEFAULT_COVERAGE`].
    pub fn usual_coverage(&self) -> f64 {
        self.settings.coverage.unwrap_or(DEFAULT_COVERAGE)
    }

    /// The sets or intervals whose coverage an evaluation measures, if the model has any at that level.
    pub fn usual_conformal(&self) -> Option<Vec<Conformal>> {
        self.conformal(self.usual_coverage()).ok()
    }
}

/// The fewest independent cases that can show a coverage.
pub(crate) fn fewest_cases(coverage: f64) -> usize {
    (coverage / (1.0 - coverage) - 1e-9).ceil() as usize
}
