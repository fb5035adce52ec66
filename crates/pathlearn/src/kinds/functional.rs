//! The functional MLP, behind its scaling.

use faer::{Mat, MatRef};
use fitting::Seed;
use fmlp::{Basis, Estimator, Fmlp, Network, Parts, Space};
use paths::{Paths, Scaling};

use crate::archive::Archive;
use crate::report::Findings;
use crate::training::{Goal, Training};
use crate::{Error, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Functional {
    scaling: Scaling,
    model: Fmlp,
}

impl Functional {
    pub fn fit(paths: &Paths<'_>, training: &Training, settings: &Settings) -> Result<(Self, Findings), Error> {
        let estimator = Estimator {
            seed: Seed(settings.seed),
            clock: super::clock(1.0, paths, settings)?,
            basis: settings.basis.as_deref().map(basis).transpose()?,
            components: settings.components,
            units: settings.units,
            penalty: settings.penalty,
            ..Estimator::default()
        };
        let (scaling, weights) = (super::scaling(paths, settings)?, training.weights.as_deref());
        let scaled = scaling.apply(paths)?;
        let (figure, (model, report)) = match &training.goal {
            Goal::Classes { labels, count } => {
                ("held_out_log_loss", estimator.classify(&scaled, labels, *count, weights)?)
            }
            Goal::Values(values) => {
                let targets = MatRef::from_column_major_slice(values, values.len(), 1);
                ("held_out_rmse", estimator.regress(&scaled, targets, weights)?)
            }
        };
        let (basis, best) = (&model.parts().basis, report.chosen.first());
        let findings = Findings::default()
            .with("basis", format!("{}:{}", basis.space(), basis.dimension()))
            .with("components", best.map(|best| best.components))
            .with("units", best.map(|best| best.units))
            .with("penalty", best.and_then(|best| best.penalty))
            .with("networks", report.networks)
            .with("networks_converged", report.converged)
            .with("networks_left_out", report.stuck)
            .with(figure, report.held_out_loss);
        Ok((Self { scaling, model }, findings))
    }

    pub fn scaling(&self) -> &Scaling {
        &self.scaling
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.model.channels(), self.model.parts().network.offsets().len())
    }

    pub fn outputs(&self, scaled: &Paths<'_>, calibrated: bool) -> Result<Mat<f64>, Error> {
        Ok(if calibrated { self.model.predict(scaled) } else { self.model.scores(scaled) }?)
    }

    pub fn store(&self, archive: &mut Archive<'_>) {
        let Parts { basis, clock, network, calibration } = self.model.parts();
        archive.put_scaling(&self.scaling);
        archive.put_clock(*clock);
        archive.put_calibration(calibration.as_ref());
        archive.put_value("fmlp.space", basis.space().to_string());
        archive.put_value("fmlp.dimension", basis.dimension());
        archive.put_matrix("fmlp.weights", network.weights());
        archive.put("fmlp.biases", network.biases());
        archive.put_matrix("fmlp.outputs", network.outputs());
        archive.put("fmlp.offsets", network.offsets());
    }

    pub fn restore(archive: &Archive<'_>) -> Result<Self, Error> {
        let (weights, outputs) = (archive.matrix("fmlp.weights")?, archive.matrix("fmlp.outputs")?);
        let model = Fmlp::from_parts(Parts {
            basis: Basis::new(archive.value::<String>("fmlp.space")?.parse()?, archive.value("fmlp.dimension")?)?,
            clock: archive.clock()?,
            network: Network::new(weights, archive.get("fmlp.biases")?, outputs, archive.get("fmlp.offsets")?)?,
            calibration: archive.calibration()?,
        })?;
        Ok(Self { scaling: archive.scaling(model.channels())?, model })
    }
}

/// Reads a basis written as in `fourier:21`.
pub(crate) fn basis(text: &str) -> Result<Basis, Error> {
    let read =
        |(space, dimension): (&str, &str)| Basis::new(space.parse::<Space>().ok()?, dimension.parse().ok()?).ok();
    let remedy = "give legendre, fourier, haar or spline3 with a dimension that suits it, as in spline3:32";
    text.split_once(':').and_then(read).ok_or_else(|| Error::Setting { name: "--basis", value: text.into(), remedy })
}
