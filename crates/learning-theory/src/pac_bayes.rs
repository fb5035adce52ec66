//! A PAC-Bayes certificate for the stochastic RNN, from its training sample alone.
//!
//! The margin is ⟨w, φ⟩, with φ = (x, c) and w = (θ, β/c). Let w be blurred by N(0, S/ρ²). Where ⟨φ, Sφ⟩ < ρ², that
//! blur plus some independent noise is exactly the network's own noise, so the loss (3) is the mean loss of a Gibbs
//! classifier. Maurer's bound (*A note on the PAC Bayesian theorem*) then holds for every u, ω and b at once, and so
//! does Catoni's.

use classifier::{Classifier, Erm, Estimator, Fit, Method, Parts, Penalty, Readout, Report, Sample, Task, normal};
use faer::Mat;
use fitting::Calibration;
use fitting::lbfgs::Ending;
use linsde::Law;
use paths::Paths;
use rayon::prelude::*;

use crate::{Error, error, kl_inverse};

/// A Gaussian prior of mean 0 on the margin. It must be fixed before the sample is seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior {
    /// ρ. A path with ⟨φ, Sφ⟩ ≥ ρ² counts as an error.
    pub radius: f64,
    /// c, the constant that is appended to each path to carry the bias.
    pub constant: f64,
    /// S, as a variance for each Legendre degree. The last holds for all later ones, so `[1.0]` is the plain L² norm.
    pub profile: Vec<f64>,
}

/// With this `confidence`, the stochastic network's error rate on new cases is at most `bound`.
///
/// It assumes that the cases and their labels were drawn i.i.d., with no fixed class sizes, and that nothing else, such
/// as a scaling, a centring or a time window, was fitted on them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Certificate {
    /// The bound on the risk.
    pub bound: f64,
    /// The bound on the error rate of the noiseless network, which is twice the other.
    pub noiseless_bound: f64,
    /// 1 − δ.
    pub confidence: f64,
    /// The empirical risk, with each path outside the prior's radius counted as an error.
    pub clipped_risk: f64,
    /// The Kullback–Leibler divergence of the blurred readout from the prior.
    pub divergence: f64,
    /// How many paths lie outside the radius.
    pub outside: usize,
    /// m.
    pub cases: usize,
}

/// Trains the RNN to have a small certificate, and returns it.
#[derive(Clone, Debug, PartialEq)]
pub struct PacBayes {
    /// 1 − δ.
    pub confidence: f64,
    /// The priors to try, each at the price δ/J. By default they suit channels whose values are of size 1.
    pub priors: Option<Vec<Prior>>,
}

/// The shares of δ that one prior spends on each bound.
#[derive(Clone, Copy)]
struct Shares {
    maurer: f64,
    catoni: f64,
}

/// The C of Catoni's bound (1 − exp(−C R̂ − (KL + ln(1/δ))/m))/(1 − exp(−C)). It must be fixed beforehand, and in return
/// saves Maurer's ln(2√m). This one suits few errors on few cases, where that term costs most.
const CATONI_SLOPE: f64 = 3.0;

/// A sample with the L² norms of its paths.
struct Evidence {
    sample: Sample,
    norms: Vec<f64>,
}

impl Evidence {
    fn new(law: &Law, paths: &Paths<'_>, positive: &[bool]) -> Result<Self, Error> {
        error::at_least(8, paths.len())?;
        let norms =
            (0..paths.len()).into_par_iter().map(|case| law.legendre().clock().l2_norm(paths.get(case))).collect();
        Ok(Self { sample: Sample::new(law, paths, positive, None)?, norms })
    }
}

impl Prior {
    /// Ten radii for channels of size 1, with variances that fall by degree as the network's response does.
    ///
    /// They depend on the network and the number of channels alone.
    pub fn ladder(law: &Law, channels: usize) -> Vec<Self> {
        let (n, terms) = (law.units(), law.legendre().terms());
        let sizes: Vec<f64> = (0..terms).map(|k| law.response().subcols(k * n, n).norm_l2()).collect();
        let largest = sizes.iter().copied().fold(0.0, f64::max);
        let profile: Vec<f64> = sizes.iter().map(|size| (size / largest).sqrt().max(1e-3)).collect();
        let typical = (channels as f64 * law.legendre().clock().horizon()).sqrt();
        let radii = (0..10).map(|rung| 0.6 * 1.2f64.powi(rung) * typical);
        radii.map(|radius| Self { radius, constant: radius / 6.0, profile: profile.clone() }).collect()
    }

    /// The certificate of any readout, however it was fitted on these `paths`. See [`Certificate`] for what it assumes.
    pub fn certify(
        &self,
        law: &Law,
        readout: &Readout,
        paths: &Paths<'_>,
        positive: &[bool],
        confidence: f64,
    ) -> Result<Certificate, Error> {
        self.check()?;
        self.certificate(
            law,
            readout,
            &Evidence::new(law, paths, positive)?,
            confidence,
            Shares { maurer: 1.0, catoni: 0.0 },
        )
    }

    fn check(&self) -> Result<(), Error> {
        error::positive("the prior's radius", self.radius)?;
        error::positive("the prior's constant", self.constant)?;
        error::positive("the length of the prior's profile", self.profile.len() as f64)?;
        self.profile.iter().try_for_each(|&variance| error::positive("a variance of the prior", variance).map(drop))
    }

    fn variance(&self, degree: usize) -> f64 {
        self.profile[degree.min(self.profile.len() - 1)]
    }

    /// `factor` times the divergence, as a function of the margin.
    fn divergence(&self, factor: f64) -> Penalty {
        let factor = factor * self.radius.powi(2) / 2.0;
        Penalty {
            degrees: self.profile.iter().map(|variance| factor / variance).collect(),
            intercept: factor / self.constant.powi(2),
        }
    }

    /// The smaller of the two bounds, each at its share of δ.
    fn certificate(
        &self,
        law: &Law,
        readout: &Readout,
        evidence: &Evidence,
        confidence: f64,
        shares: Shares,
    ) -> Result<Certificate, Error> {
        let (filter, Evidence { sample, norms }, terms) = (readout.filter(law)?, evidence, law.legendre().terms());
        if filter.deviation == 0.0 {
            return Err(Error::Noiseless);
        }
        let rest = self.variance(terms);
        let is_inside = |case: usize| {
            let moments = sample.moments().row(case).iter().enumerate();
            let known: f64 = moments.map(|(at, moment)| (self.variance(at % terms) - rest) * moment * moment).sum();
            known + rest * norms[case].powi(2) + self.constant.powi(2) < self.radius.powi(2)
        };
        let margins = readout.signed_margins(law, sample)?.into_iter().enumerate();
        let losses: Vec<f64> =
            margins.filter(|&(case, _)| is_inside(case)).map(|(_, margin)| normal::cdf(-margin)).collect();
        let (cases, outside, m) = (norms.len(), norms.len() - losses.len(), norms.len() as f64);
        let clipped_risk = (losses.iter().sum::<f64>() + outside as f64) / m;
        let divergence = self.divergence(filter.deviation.powi(-2)).of(&filter.weights, filter.intercept, terms);
        let failure = error::failure(confidence)?;
        let budget = |share: f64| (divergence - (share * failure).ln()) / m;
        let maurer = kl_inverse(clipped_risk, budget(shares.maurer / (2.0 * m.sqrt())))?;
        let bound =
            maurer.min((-CATONI_SLOPE * clipped_risk - budget(shares.catoni)).exp_m1() / (-CATONI_SLOPE).exp_m1());
        Ok(Certificate {
            bound,
            noiseless_bound: (2.0 * bound).min(1.0),
            confidence,
            clipped_risk,
            divergence,
            outside,
            cases,
        })
    }
}

impl Default for PacBayes {
    fn default() -> Self {
        Self { confidence: 0.95, priors: None }
    }
}

impl PacBayes {
    /// Minimises the bound over the readouts of `erm` and the priors. See [`Certificate`] for what it assumes.
    pub fn fit_readout(
        &self,
        erm: &Erm,
        law: &Law,
        paths: &Paths<'_>,
        positive: &[bool],
    ) -> Result<(Fit, Certificate), Error> {
        let priors = self.priors.clone().unwrap_or_else(|| Prior::ladder(law, paths.channel_count()));
        error::positive("the number of priors", priors.len() as f64)?;
        let evidence = Evidence::new(law, paths, positive)?;
        let shares = Shares { maurer: 0.25 / priors.len() as f64, catoni: 0.75 / priors.len() as f64 };
        // Near its minimum the bound moves as `slope` · risk + divergence/m, where the slope is a log odds ratio.
        let train = |prior: &Prior, slope: f64| {
            prior.check()?;
            let penalty = Some(prior.divergence(1.0 / (slope * paths.len() as f64)));
            let fit = Erm { penalty, ..erm.clone() }.fit(law, &evidence.sample)?;
            let certificate = prior.certificate(law, &fit.readout, &evidence, self.confidence, shares)?;
            Ok::<_, Error>((fit, certificate))
        };
        let mut trained: Vec<_> = priors.par_iter().map(|prior| train(prior, 2.0)).collect::<Result<_, _>>()?;
        let at = fitting::argmax(trained.iter().map(|(_, certificate)| -certificate.bound));
        let first = trained.swap_remove(at);
        let odds = |risk: f64| risk.clamp(1e-3, 0.999) / (1.0 - risk.clamp(1e-3, 0.999));
        let second = train(&priors[at], (odds(first.1.bound) / odds(first.1.clipped_risk)).ln().max(0.1))?;
        Ok(if second.1.bound < first.1.bound { second } else { first })
    }

    /// The same for the network that `estimator` draws, at noise scale 1 unless it gives one. `labels` are 0 and 1.
    ///
    /// The classifier predicts the sign of the certified margin. No case is held out, so its probabilities come from
    /// the training cases.
    pub fn fit(
        &self,
        estimator: &Estimator,
        paths: &Paths<'_>,
        labels: &[usize],
    ) -> Result<(Classifier, Report, Certificate), Error> {
        let unsupported = [
            (labels.iter().any(|&label| label > 1), "is for two classes"),
            (estimator.method != Method::Erm || estimator.lambda.is_some(), "is not for the SVM"),
            (estimator.class_weights.is_some(), "takes no class weights"),
            (estimator.blocks.as_ref().is_some_and(|blocks| !blocks.is_independent()), "is for independent cases"),
        ];
        if let Some((_, reason)) = unsupported.into_iter().find(|check| check.0) {
            return Err(Error::Unsupported { reason });
        }
        let noise_scale = estimator.noise_scale.unwrap_or(1.0);
        let (network, positive): (_, Vec<bool>) =
            (estimator.network(noise_scale)?, labels.iter().map(|&label| label == 1).collect());
        let law = network.law()?;
        let (fit, certificate) = self.fit_readout(&estimator.erm(paths.channel_count())?, &law, paths, &positive)?;

        let (filter, moments) = (fit.readout.filter(&law)?, law.legendre().moments(paths)?);
        let margins: Vec<f64> =
            moments.chunks_exact(filter.weights.len()).map(|moments| filter.score(moments)).collect();
        let scores = Mat::from_fn(labels.len(), 2, |case, class| margins[case] * [-1.0, 1.0][class]);
        // An offset would move the decision off the certified hyperplane.
        let slope = Calibration::fit(scores.as_ref(), labels, &vec![1.0; labels.len()])?.slope();
        let (tasks, calibration) =
            (vec![Task { readout: fit.readout, filter }], Calibration::new(slope, vec![0.0; 2])?);
        let classifier = Classifier::from_parts(Parts { network, tasks, calibration })?;
        let report = Report {
            noise_scale,
            lambda: None,
            risk: fit.risk,
            held_out: None,
            evaluations: fit.evaluations,
            unfinished: usize::from(fit.ending == Ending::IterationLimit),
        };
        Ok((classifier, report, certificate))
    }
}
