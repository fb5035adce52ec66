//! What each bound says about the risk on the trigonometric task, beside the risk itself.

use anyhow::Result;
use classifier::{Erm, Sample};
use fitting::Seed;
use learning_theory::{PacBayes, UniformBound, estimate_rademacher, holdout_bound, rademacher_bound};
use pathlearn_report::plot::{Figure, Panel};

use super::{CONFIDENCE, Spread, independent_polynomials, polynomial_network, repeat};
use crate::reproduce::section::{Section, figure};

const SIZES: [usize; 4] = [49, 98, 196, 392];
/// Which of them is the paper's.
const PAPERS: usize = 1;
const NAMES: [&str; 5] =
    ["Theorem 3.8", "Theorem 3.7, estimated", "PAC-Bayes", "Hold-out on 30% of the cases", "Risk of the PAC-Bayes fit"];

/// The five figures at each size, for one network.
fn bounds(seed: Seed) -> Result<Vec<[f64; 5]>> {
    let (network, erm) = (polynomial_network(seed.child(0))?, Erm::default());
    let (law, (all, labels)) = (network.law()?, independent_polynomials(SIZES[3], seed.child(1))?);
    let (fresh, fresh_labels) = independent_polynomials(2000, seed.child(2))?;
    let fresh = Sample::new(&law, &fresh, &fresh_labels, None)?;
    let sample = |cases: std::ops::Range<usize>| Sample::new(&law, &all.select(cases.clone()), &labels[cases], None);
    let radius = all.iter().map(|path| network.clock().l2_norm(path)).fold(0.0, f64::max);
    let bias_bound = erm.fit(&law, &sample(0..SIZES[PAPERS])?)?.readout.normalised().bias.abs();
    let uniform = UniformBound::new(&network, bias_bound, 1.0, radius)?;
    let at_size = |&cases: &usize| {
        let (class, training) = (Erm { bias_bound: Some(bias_bound), ..Erm::default() }, sample(0..cases)?);
        let risk = class.fit(&law, &training)?.risk;
        let (complexity, _) = estimate_rademacher(&class, &law, &training, 4, seed.child(3))?;
        let pac_bayes = PacBayes { confidence: CONFIDENCE, priors: None };
        let (fit, certificate) = pac_bayes.fit_readout(&erm, &law, &all.select(0..cases), &labels[..cases])?;
        let (kept, mut rng) = (cases * 7 / 10, seed.child(4).rng());
        let margins = erm.fit(&law, &sample(0..kept)?)?.readout.signed_margins(&law, &sample(kept..cases)?)?;
        let errors = margins.iter().filter(|&margin| margin + fitting::normal(&mut rng) < 0.0).count();
        Ok([
            risk + uniform.gap(cases, CONFIDENCE)?,
            risk + rademacher_bound(complexity.max(0.0), cases, CONFIDENCE)?,
            certificate.bound,
            holdout_bound(errors, margins.len(), CONFIDENCE)?,
            fit.readout.risk(&law, &fresh)?,
        ])
    };
    SIZES.iter().map(at_size).collect()
}

/// Theorem 3.8 beside the bounds that say something.
pub fn certificates(section: &mut Section) -> Result<()> {
    let runs = repeat(section, 50, bounds)?;
    section.text(format!(
        "Bounds on the stochastic network's risk at noise 2 and confidence {CONFIDENCE}, over {} networks and i.i.d. \
         samples: the median and the middle 80%. Theorem 3.8 takes Θ and R from the data, and Theorem 3.7 a Monte Carlo \
         estimate of the complexity, so both are flattered. The other two are valid, and the PAC-Bayes priors are the \
         defaults, which know only the network and the number of channels. The risk is measured on 2,000 new cases.",
        runs.len()
    ));
    let spread = |size: usize, which: usize| Spread::of(&runs, |run| run[size][which]);
    let panel = Panel::new("", "cases", "risk").log_x().log_y();
    let panel = NAMES.iter().enumerate().fold(panel, |panel, (which, name)| {
        Spread::plot(panel, name, (0..SIZES.len()).map(|size| (SIZES[size] as f64, spread(size, which))))
    });
    section.figure("certificates", &Figure::new("Bounds on the risk", [panel]).panel_size(720.0, 400.0))?;
    let row = |size: usize| {
        [SIZES[size].to_string()].into_iter().chain((0..5).map(|which| spread(size, which).text())).collect()
    };
    section.table("certificates", &[&["Cases"], &NAMES[..]].concat(), (0..SIZES.len()).map(row).collect())?;

    let [theorem, certificate] = [0, 2].map(|which| spread(PAPERS, which).median);
    let broken = runs.iter().flatten().filter(|figures| figures[4] > figures[2]).count();
    let measured = format!(
        "{} at m = 98, where Theorem 3.8 gives {}; {broken} of {} risks exceed their certificate",
        figure(certificate),
        figure(theorem),
        runs.len() * SIZES.len()
    );
    let holds = certificate <= 0.25 && broken == 0;
    section.finding("Beyond the paper: the training sample alone certifies a risk of 0.25 or less", measured, holds);
    Ok(())
}
