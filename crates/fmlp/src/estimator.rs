//! The default estimator, which needs no tuning.

use faer::{Mat, MatRef};
use fitting::{Calibration, Goal, Supervision, case_weights};
use paths::Paths;

use crate::error::{check_count, check_positive, check_size};
use crate::search::{Committee, MAX_COMPONENTS, Search};
use crate::sieve::{check_targets, standardised};
use crate::spaces::shares;
use crate::training::merge;
use crate::{Basis, Error, Estimator, Fmlp, Network, Parts, PrincipalComponents, Report, Space};

/// The training cases that show how large a network's scores are.
const SCORED: usize = 256;

impl Estimator {
    /// Least squares for `targets`, which have a row a case and a column an output.
    pub fn regress(
        &self,
        paths: &Paths<'_>,
        targets: MatRef<'_, f64>,
        weights: Option<&[f64]>,
    ) -> Result<(Fmlp, Report), Error> {
        self.on_paths(paths, |coordinates| {
            self.regress_coordinates(coordinates, targets, weights).map(|(network, report)| (network, None, report))
        })
    }

    /// Class probabilities, calibrated on held-out cases, for `labels` below `classes`.
    pub fn classify(
        &self,
        paths: &Paths<'_>,
        labels: &[usize],
        classes: usize,
        weights: Option<&[f64]>,
    ) -> Result<(Fmlp, Report), Error> {
        self.on_paths(paths, |coordinates| {
            let (network, calibration, report) = self.classify_coordinates(coordinates, labels, classes, weights)?;
            Ok((network, Some(calibration), report))
        })
    }

    /// As [`Self::regress`], on orthonormal coordinates from any space, a row a case.
    pub fn regress_coordinates(
        &self,
        coordinates: MatRef<'_, f64>,
        targets: MatRef<'_, f64>,
        weights: Option<&[f64]>,
    ) -> Result<(Network, Report), Error> {
        check_targets(coordinates.nrows(), targets)?;
        let weights = case_weights(weights, targets.nrows())?;
        let counted = |column: faer::ColRef<'_, f64>| {
            column
                .iter()
                .zip(&weights)
                .filter(|(_, weight)| **weight > 0.0)
                .map(|(value, _)| *value)
                .collect::<Vec<_>>()
        };
        let columns: Vec<_> = targets.col_iter().map(counted).collect();
        let scaling = paths::Scaling::fit(&Paths::regular(columns.concat(), columns.len(), columns[0].len())?);
        let units: Vec<_> = scaling.centres().iter().copied().zip(scaling.spreads().iter().copied()).collect();
        let (network, _, report) = self.fit(coordinates, standardised(targets, &units), &weights, &units)?;
        Ok((network, report))
    }

    /// As [`Self::classify`], on orthonormal coordinates from any space, a row a case.
    pub fn classify_coordinates(
        &self,
        coordinates: MatRef<'_, f64>,
        labels: &[usize],
        classes: usize,
        weights: Option<&[f64]>,
    ) -> Result<(Network, Calibration, Report), Error> {
        check_count("labels", coordinates.nrows(), labels.len())?;
        if let Some(case) = labels.iter().position(|&label| label >= classes) {
            return Err(Error::Label { case, label: labels[case], classes });
        }
        check_size("number of classes", classes)?;
        let weights = case_weights(weights, labels.len())?;
        let mut counted = labels.iter().zip(&weights).filter(|(_, weight)| **weight > 0.0).map(|(label, _)| label);
        let first = counted.next().ok_or(Error::Empty)?;
        if counted.all(|label| label == first) {
            return Err(Error::OneClass);
        }
        let goal = Goal::Classes { labels: labels.to_vec(), classes };
        let (network, calibration, report) = self.fit(coordinates, goal, &weights, &vec![(0.0, 1.0); classes])?;
        Ok((network, calibration.ok_or(Error::Empty)?, report))
    }

    fn on_paths(
        &self,
        paths: &Paths<'_>,
        fit: impl FnOnce(MatRef<'_, f64>) -> Result<(Network, Option<Calibration>, Report), Error>,
    ) -> Result<(Fmlp, Report), Error> {
        if paths.is_empty() || paths.channel_count() == 0 {
            return Err(Error::Empty);
        }
        let basis = self.basis.clone().map_or_else(|| default_basis(paths), Ok)?;
        let (network, calibration, report) = fit(basis.project(paths, self.clock)?.as_ref())?;
        Ok((Fmlp::from_parts(Parts { basis, clock: self.clock, network, calibration })?, report))
    }

    /// Fits the cases of positive weight. `units` has each output's centre and spread.
    fn fit(
        &self,
        coordinates: MatRef<'_, f64>,
        goal: Goal,
        weights: &[f64],
        units: &[(f64, f64)],
    ) -> Result<(Network, Option<Calibration>, Report), Error> {
        self.units.map_or(Ok(()), |units| check_size("number of units", units))?;
        self.networks.map_or(Ok(()), |networks| check_size("number of networks", networks))?;
        self.penalty.map_or(Ok(()), |penalty| check_positive("penalty", penalty))?;
        let components =
            PrincipalComponents::fit(coordinates, Some(weights), self.components.unwrap_or(MAX_COMPONENTS))?;
        let (shares, mut scores) = (shares(weights), components.scores(coordinates)?);
        let cases: Vec<usize> = (0..shares.len()).filter(|&case| shares[case] > 0.0).collect();
        if cases.len() < shares.len() {
            scores = Mat::from_fn(cases.len(), scores.ncols(), |i, k| scores[(cases[i], k)]);
        }
        self.blocks
            .iter()
            .try_for_each(|blocks| check_count("cases in blocks", shares.len(), blocks.of_cases().len()))?;
        let blocks = self.blocks.as_ref().map(|blocks| blocks.select(&cases));
        let search = Search {
            settings: self,
            scores,
            deviations: components.deviations(),
            supervision: Supervision::new(goal.select(&cases), Some(&paths::pick(&shares, &cases)), blocks)?,
            unit: units.iter().map(|(_, spread)| spread / units.len() as f64).sum(),
        };
        let Committee { members, mut report } = search.run()?;
        let (centres, spreads): (Vec<f64>, Vec<f64>) = units.iter().copied().unzip();
        report.held_out = report.held_out.renumbered(&cases).in_units(&centres, &spreads);
        let network = merge(&members, &components, units)?;
        let sample = &cases[..cases.len().min(SCORED)];
        let sample = Mat::from_fn(sample.len(), coordinates.ncols(), |row, k| coordinates[(sample[row], k)]);
        let scores = network.evaluate(sample.as_ref())?;
        Ok((network, report.held_out.calibration_of_best(report.trials.len(), scores.as_ref())?, report))
    }
}

/// Cubic splines as many as a longish case has points: at most 128, and fewer where there are many channels.
fn default_basis(paths: &Paths<'_>) -> Result<Basis, Error> {
    let lengths: Vec<f64> = paths.iter().map(|path| path.length() as f64).collect();
    let most = (8192 / paths.channel_count()).clamp(4, 128);
    Basis::new(Space::Spline { degree: 3 }, (fitting::metrics::quantile(&lengths, 0.75) as usize).clamp(4, most))
}
