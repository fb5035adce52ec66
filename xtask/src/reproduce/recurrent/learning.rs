//! Figures 5 and 6, and Tables 1 and 2: accuracy, the bound of Theorem 3.8, and wrong labels.

use std::f64::consts::TAU;

use anyhow::Result;
use classifier::{Erm, Sample};
use fitting::Seed;
use fitting::metrics::mean;
use learning_theory::UniformBound;
use linsde::Network;
use pathlearn_report::plot::{Figure, Panel};
use paths::{Clock, Paths};
use rand::seq::SliceRandom;

use super::{CONFIDENCE, Spread, UNITS, listed, repeat};
use crate::paper;
use crate::reproduce::section::{Section, Verdict, figure};

const REPEATS: u64 = 50;
const SIMULATIONS: usize = 10;
/// The training sizes, as shares of the training set.
const SHARES: [f64; 7] = [0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0];
/// An effect on accuracy below this is not observable: it is a twentieth of a case in a test set, or less.
const OBSERVABLE: f64 = 1e-3;
const FLIPS: [f64; 8] = [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4];

struct Setting {
    name: &'static str,
    horizon: f64,
    noises: [f64; 3],
    /// Which of the shares of wrong labels the paper's table uses.
    tabled: usize,
}

/// How one fit did on the test cases.
struct Outcome {
    cases: f64,
    noiseless: f64,
    /// The least, the mean and the greatest accuracy of the simulations.
    simulated: [f64; 3],
    /// The exact expected error of the noisy network.
    risk: f64,
    gap: f64,
    bias: f64,
}

/// One network and split, at one noise scale.
struct Run {
    by_size: Vec<Outcome>,
    by_flips: Vec<Outcome>,
    /// Theorem 3.8 at each size.
    bounds: Vec<f64>,
}

/// Speakers 1 and 2.
pub fn vowels(section: &mut Section) -> Result<()> {
    let (paths, positive) = paper::two_speakers()?;
    let setting = Setting { name: "vowels", horizon: 1.0, noises: [1.0, 1.5, 2.5], tabled: 2 };
    let runs = repeat(section, REPEATS, |seed| setting.runs(&paths, &positive, seed))?;
    setting.report(section, &runs)
}

/// Seventy polynomials of each class, drawn afresh for each repeat.
pub fn polynomials(section: &mut Section) -> Result<()> {
    let positive: Vec<bool> = (0..140).map(|case| case < 70).collect();
    let setting = Setting { name: "polynomials", horizon: TAU, noises: [2.0, 4.0, 6.0], tabled: 3 };
    let runs = repeat(section, REPEATS, |seed| {
        setting.runs(&paper::draw_polynomials(&positive, seed.child(3))?, &positive, seed)
    })?;
    setting.report(section, &runs)
}

impl Setting {
    /// One network and one 70/30 split, at each noise scale.
    fn runs(&self, paths: &Paths<'_>, positive: &[bool], seed: Seed) -> Result<Vec<Run>> {
        let (clock, mut order, mut rng) =
            (Clock::stretched(self.horizon)?, Vec::from_iter(0..paths.len()), seed.child(0).rng());
        let training = (0.7 * paths.len() as f64).round() as usize;
        let size = |share: f64| (share * training as f64).round() as usize;
        while !order[..size(SHARES[0])].iter().any(|&case| positive[case] != positive[order[0]]) || order.is_sorted() {
            order.shuffle(&mut rng);
        }
        let (paths, positive) =
            (paths.select(order.iter().copied()), Vec::from_iter(order.iter().map(|&case| positive[case])));
        let (test_paths, truth) = (paths.select(training..paths.len()), &positive[training..]);
        let radius = paths.iter().map(|path| clock.l2_norm(path)).fold(0.0, f64::max);

        let run = |&noise: &f64| {
            let network = Network::random(UNITS, noise, clock, seed.child(1))?;
            let law = network.law()?;
            let (test, moments) = (Sample::new(&law, &test_paths, truth, None)?, law.legendre().moments(&test_paths)?);
            let outcome = |cases: usize, flipped: usize| {
                let labels: Vec<bool> = (0..cases).map(|case| positive[case] != (case < flipped)).collect();
                let fit = Erm::default().fit(&law, &Sample::new(&law, &paths.select(0..cases), &labels, None)?)?;
                let (filter, mut rng) =
                    (fit.readout.filter(&law)?, seed.child(2).child(cases as u64).child(flipped as u64).rng());
                // ⟨y(T), ω⟩ + b is Gaussian, so one draw a case is an exact run of the network.
                let mut accuracy = |deviation: f64| {
                    let scores = moments.chunks_exact(filter.weights.len()).map(|moments| filter.score(moments));
                    let right =
                        |(score, &label): (f64, &bool)| (score + deviation * fitting::normal(&mut rng) >= 0.0) == label;
                    mean(scores.zip(truth).map(right).map(f64::from))
                };
                let mut simulated: Vec<f64> = (0..SIMULATIONS).map(|_| accuracy(filter.deviation)).collect();
                simulated.sort_by(f64::total_cmp);
                let risk = fit.readout.risk(&law, &test)?;
                anyhow::Ok(Outcome {
                    cases: cases as f64,
                    noiseless: accuracy(0.0),
                    simulated: [simulated[0], mean(simulated.iter().copied()), simulated[SIMULATIONS - 1]],
                    risk,
                    gap: (risk - fit.risk).abs(),
                    bias: fit.readout.normalised().bias.abs(),
                })
            };
            let by_size: Vec<_> = SHARES.iter().map(|&share| outcome(size(share), 0)).collect::<Result<_>>()?;
            let by_flips = FLIPS.iter().map(|&share| outcome(training, size(share))).collect::<Result<_>>()?;
            let bound =
                UniformBound::new(&network, by_size.iter().fold(0.0, |most, fit| fit.bias.max(most)), 1.0, radius)?;
            let bounds = SHARES.iter().map(|&share| bound.gap(size(share), CONFIDENCE)).collect::<Result<_, _>>()?;
            Ok(Run { by_size, by_flips, bounds })
        };
        self.noises.iter().map(run).collect()
    }

    fn report(&self, section: &mut Section, runs: &[Vec<Run>]) -> Result<()> {
        let (name, percent) = (self.name, 100.0 * FLIPS[self.tabled]);
        section.text(format!(
            "{} networks of {UNITS} units, each with its own split. Lines are medians, and bands hold the middle 80%. \
             A simulated accuracy is the mean of {SIMULATIONS} runs of the noisy network. As in the paper, Θ and R are \
             read off the data afterwards, which voids the guarantee of the bound.",
            runs.len()
        ));
        let panels = (0..3).flat_map(|noise| self.panels(runs, noise));
        section.figure(name, &Figure::new(format!("The RNN on {name}"), panels).columns(3))?;

        let average = |noise: usize, value: &dyn Fn(&Run) -> f64| mean(runs.iter().map(|run| value(&run[noise])));
        let ratio = |run: &Run| run.by_flips[self.tabled].simulated[1] / run.by_flips[0].simulated[1];
        let row = |noise: usize| {
            let mut row = vec![self.noises[noise].to_string()];
            for flips in [0, self.tabled] {
                row.push(figure(average(noise, &|run| run.by_flips[flips].noiseless)));
                row.extend([0, 2, 1].map(|which| figure(average(noise, &|run| run.by_flips[flips].simulated[which]))));
            }
            row.push(figure(average(noise, &ratio)));
            row
        };
        section.text(format!(
            "Mean test accuracy over the networks: noiseless, and the least, greatest and mean of the simulations. The \
             second group is after training with {percent:.0}% of the labels flipped. The ratio is \
             the mean of each network's second mean over its first."
        ));
        let headers = ["Noise", "Noiseless", "Min", "Max", "Mean", "Flipped: noiseless", "Min", "Max", "Mean", "Ratio"];
        section.table(name, &headers, (0..3).map(row).collect())?;

        let pairs = runs.iter().flatten().flat_map(|run| run.by_size.iter().zip(&run.bounds));
        let least = pairs.clone().map(|(_, &bound)| bound).fold(f64::INFINITY, f64::min);
        let (fits, broken) = (pairs.clone().count(), pairs.filter(|(fit, bound)| fit.gap > **bound).count());
        let (measurement, verdict) = match least > 1.0 {
            true => (
                format!("the least of {fits} bounds is {}, and no gap can exceed 1", figure(least)),
                Verdict::CannotFail,
            ),
            false => (format!("{broken} of {fits} gaps exceed it"), (broken == 0).into()),
        };
        section.finding(format!("Theorem 3.8 bounds the gap ({name})"), measurement, verdict);
        let mut finding = |claim: &str, what: &str, value: &dyn Fn(&Run) -> f64, holds: fn([f64; 3]) -> bool| {
            let values = [0, 1, 2].map(|noise| average(noise, value));
            section.finding(
                format!("{claim} ({name})"),
                format!("{what} by noise scale: {}", listed(values)),
                if values.iter().all(|value| value.abs() < OBSERVABLE) {
                    Verdict::NotObservable
                } else {
                    holds(values).into()
                },
            );
        };
        let last = SHARES.len() - 1;
        let falls: fn([f64; 3]) -> bool = |[a, b, c]| a >= b && b >= c && a > c;
        let slack = |run: &Run| run.bounds[last] - run.by_size[last].gap;
        finding("The bound is loose, and less so with more noise", "bound less gap", &slack, falls);
        let high: fn([f64; 3]) -> bool = |values| values.iter().all(|&value| value >= 0.97);
        finding(
            "Noiseless accuracy is almost perfect: 0.97 or more",
            "accuracy",
            &|run| run.by_flips[0].noiseless,
            high,
        );
        finding("Wrong labels cost little: a ratio of 0.97 or more", "ratio", &ratio, high);
        let gain = |run: &Run| run.by_size[0].risk - run.by_size[last].risk;
        finding("More training cases raise the accuracy", "expected gain", &gain, |gains| {
            gains.iter().all(|&gain| gain > 0.0)
        });
        finding("More noise costs accuracy", "expected error", &|run| run.by_flips[0].risk, |[a, b, c]| a < b && b < c);
        let loss = |run: &Run| run.by_flips[0].noiseless - run.by_flips[6].noiseless;
        finding("More noise buys robustness", "noiseless accuracy lost to 30% of wrong labels", &loss, falls);
        Ok(())
    }

    /// One row of the figure.
    fn panels(&self, runs: &[Vec<Run>], noise: usize) -> [Panel; 3] {
        let title = |what: &str| format!("Noise {}: {what}", self.noises[noise]);
        let sizes: Vec<f64> = runs[0][noise].by_size.iter().map(|fit| fit.cases).collect();
        let curve = |panel, name: &str, positions: &[f64], value: &dyn Fn(&Run, usize) -> f64| {
            let spreads =
                (0..positions.len()).map(|at| (positions[at], Spread::of(runs, |run| value(&run[noise], at))));
            Spread::plot(panel, name, spreads)
        };
        let accuracies = |panel: Panel, positions: &[f64], fits: fn(&Run) -> &[Outcome]| {
            let panel = curve(panel, "noiseless", positions, &|run, at| fits(run)[at].noiseless);
            curve(panel, "simulated", positions, &|run, at| fits(run)[at].simulated[1]).y_range(0.6, 1.01)
        };
        let gaps = Panel::new(title("bound and gap"), "training cases", "gap between the risks").log_y();
        let gaps = curve(gaps, "Theorem 3.8", &sizes, &|run, at| run.bounds[at]);
        [
            curve(gaps, "measured gap", &sizes, &|run, at| run.by_size[at].gap),
            accuracies(Panel::new(title("training size"), "training cases", "test accuracy"), &sizes, |run| {
                &run.by_size
            }),
            accuracies(Panel::new(title("wrong labels"), "share flipped", "test accuracy"), &FLIPS, |run| {
                &run.by_flips
            }),
        ]
    }
}
