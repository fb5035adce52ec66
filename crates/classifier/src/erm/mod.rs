//! Empirical risk minimisation, problem (6).

mod design;
mod objective;
mod response;
mod search;
mod settings;
mod state;

use fitting::lbfgs::Ending;
use linsde::Law;

pub(crate) use self::design::Design;
pub(crate) use self::response::Response;
pub(crate) use self::search::Point;
pub use self::settings::{Erm, Penalty};
pub(crate) use self::state::Search;
use crate::svm::Means;
use crate::whitening::Whitening;
use crate::{Error, Readout, Sample};

/// A fitted readout, and how its search ended.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The best readout found. Outside the accurate regime it has ωᵀAω = 1.
    pub readout: Readout,
    /// Its empirical risk.
    pub risk: f64,
    /// Whether ω lies in Ker A.
    pub accurate: bool,
    /// How often the risk was evaluated.
    pub evaluations: usize,
    /// Why the search stopped.
    pub ending: Ending,
}

impl Erm {
    /// Fits one binary task.
    pub fn fit(&self, law: &Law, sample: &Sample) -> Result<Fit, Error> {
        self.check(law.units(), sample.moments.channels)?;
        let (cases, labels) = sample.for_fitting(law)?;
        let Whitening { noisy, silent } = Whitening::new(law.covariance())?;
        let mut best: Option<Fit> = None;
        for (directions, accurate) in [(noisy, false), (silent, true)].into_iter().filter(|pair| pair.0.nrows() > 0) {
            let response = Response::new(law, directions, &sample.moments, &cases, 1e-4)?;
            let design = Design::new(&sample.moments, &cases, response.terms);
            let search = Search::new(self, &response, &design, &labels)?;
            // With no noise, a stand-in for it lets the search choose u.
            let point = search.minimise(if accurate { search.gentle_noise() } else { 1.0 }, None, 1e-4);
            let mut readout = search.readout(&point);
            if accurate {
                let means = Means::new(law, response.directions.as_ref(), readout.input_map, &sample.moments, &cases)?;
                readout = means.solve(&labels, 1e3 / means.spread(), 1e-6).0.readout.normalised();
                readout.bias = self.bias_bound.map_or(readout.bias, |bound| readout.bias.clamp(-bound, bound));
            }
            let risk = readout.risk(law, sample)?;
            if best.as_ref().is_none_or(|best| risk <= best.risk) {
                best = Some(Fit { readout, risk, accurate, evaluations: point.evaluations, ending: point.ending });
            }
        }
        best.ok_or(Error::Empty)
    }
}
