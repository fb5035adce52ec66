//! The functional MLP, behind its scaling.

use fitting::{Goal, Seed, Supervision};
use fmlp::{Estimator, Fmlp};
use paths::{Legendre, Paths, Scaling};

use super::looks::{Looks, TERMS};
use super::units;
use crate::report::Findings;
use crate::{Error, Predictions, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Functional {
    pub scaling: Scaling,
    pub model: Fmlp,
    pub looks: Option<Looks>,
}

impl Functional {
    pub fn fit(paths: &Paths<'_>, supervision: &Supervision, settings: &Settings) -> Result<(Self, Findings), Error> {
        let estimator = Estimator {
            seed: Seed(settings.seed),
            clock: units::clock(1.0, paths, settings)?,
            blocks: Some(supervision.blocks.clone()),
            basis: settings.parsed_basis()?,
            components: settings.components,
            units: settings.units,
            penalty: settings.penalty,
            ..Estimator::default()
        };
        let (scaling, weights) = (units::scaling(paths, settings)?, Some(&supervision.weights[..]));
        let scaled = scaling.apply(paths)?;
        let (figure, (model, report)) = match &supervision.goal {
            Goal::Classes { labels, classes } => {
                ("held_out_log_loss", estimator.classify(&scaled, labels, *classes, weights)?)
            }
            Goal::Values(values) => ("held_out_rmse", estimator.regress(&scaled, values.as_ref(), weights)?),
            Goal::Several(_) => unreachable!("`Training` refuses several targets"),
        };
        let (basis, best) = (&model.parts().basis, report.chosen.first());
        let findings = Findings::new(Some(report.held_out.clone()))
            .with("basis", format!("{}:{}", basis.space(), basis.dimension()))
            .with("components", best.map(|best| best.components))
            .with("units", best.map(|best| best.units))
            .with("penalty", best.and_then(|best| best.penalty))
            .with("networks", report.networks)
            .with("networks_converged", report.converged)
            .with("networks_left_out", report.stuck)
            .with_held_out(figure, |held_out| held_out.loss);
        let looks = Some(Looks::fit(paths, &scaling, &legendre(&model)?, supervision)?);
        Ok((Self { scaling, model, looks }, findings))
    }

    pub fn predict(&self, paths: &Paths<'_>) -> Result<Predictions, Error> {
        let scaled = self.scaling.apply(paths)?;
        let outputs = self.model.predict(&scaled)?;
        let Some(looks) = &self.looks else { return Ok(Predictions::new(outputs, None)) };
        let verdicts = looks.judge_all(paths, &self.scaling, &legendre(&self.model)?.moments(&scaled)?);
        let predictions = Predictions::new(outputs, Some(verdicts));
        Ok(if self.model.parts().calibration.is_some() { predictions.flattened() } else { predictions })
    }
}

/// The moments by which its cases are compared.
fn legendre(model: &Fmlp) -> Result<Legendre, Error> {
    Ok(Legendre::new(TERMS, model.parts().clock)?)
}
