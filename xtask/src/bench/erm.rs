//! The twelve instances of `tests/reference/erm`, beside the paper's own method of training, on one thread each.

use anyhow::{Context, Result};
use classifier::{Erm, Fit, Sample};
use faer::Mat;
use linsde::Network;
use paths::{Clock, Paths};
use serde_json::{Value, from_value, json};

use super::harness::{Bench, at_least, at_most, fastest, number, with_threads};
use crate::paper;

/// The most that a risk may be, as a multiple of that of the paper's method.
const ALLOWANCE: f64 = 1.001;
/// The starts that the paper's method takes the best of.
const STARTS: f64 = 5.0;

struct Instance {
    name: String,
    network: Network,
    paths: Paths<'static>,
    positive: Vec<bool>,
}

impl Instance {
    /// Set-up, moments and training.
    fn fit(&self) -> Result<Fit> {
        let law = self.network.law()?;
        Ok(Erm::default().fit(&law, &Sample::new(&law, &self.paths, &self.positive, None)?)?)
    }
}

fn read(name: &str) -> Result<Value> {
    Ok(serde_json::from_slice(&std::fs::read(xtask::root().join(format!("tests/reference/erm/{name}.json")))?)?)
}

fn matrix(value: &Value) -> Result<Mat<f64>> {
    let rows: Vec<Vec<f64>> = from_value(value.clone())?;
    Ok(Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]))
}

fn instances() -> Result<Vec<Instance>> {
    let (stored, mut instances) = (read("network")?, Vec::new());
    for task in ["vowels", "trigonometric"] {
        let spec = read(task)?;
        let all = if task == "vowels" {
            paper::vowels()?.0
        } else {
            let (cos, sin): (Vec<Vec<Vec<f64>>>, Vec<Vec<_>>) = from_value(json!([spec["cos"], spec["sin"]]))?;
            let waves: Vec<_> = cos.into_iter().zip(sin).map(|(cos, sin)| [cos, sin].concat()).collect();
            paper::polynomials(waves.len(), |case, wave, channel| waves[case][wave][channel])?
        };
        let paths = all.select(from_value::<Vec<usize>>(spec["train"].clone())?).into_owned();
        let network = Network::new(
            matrix(&stored["w"])?,
            matrix(&stored["sigma"])?,
            Clock::stretched(number(&spec, "horizon")?)?,
        )?;
        for noise in from_value::<Vec<f64>>(spec["noise"].clone())? {
            for (variant, key) in [("clean", "train_labels"), ("flipped", "flipped_train_labels")] {
                let positive = from_value::<Vec<f64>>(spec[key].clone())?.iter().map(|&label| label > 0.0).collect();
                let name = format!("{task}-{noise}-{variant}");
                instances.push(Instance { name, network: network.scale_noise(noise)?, paths: paths.clone(), positive });
            }
        }
    }
    Ok(instances)
}

pub fn run(bench: &Bench) -> Result<()> {
    let (mut ours, mut theirs, mut excess) = (0.0, 0.0, f64::NEG_INFINITY);
    println!("{:<26} {:>11} {:>11} {:>11} {:>8} {:>9}", "instance", "risk", "paper's", "evaluations", "ms", "paper's");
    for instance in instances()? {
        let Instance { name, network, paths, positive } = &instance;
        let (fit, seconds) = with_threads(1, || fastest(|| instance.fit()))?;
        let rows = |matrix: faer::MatRef<'_, f64>| {
            matrix.row_iter().map(|row| row.iter().copied().collect()).collect::<Vec<Vec<_>>>()
        };
        let values: Vec<Vec<_>> =
            paths.iter().map(|path| path.channels().map(|channel| channel.values).collect()).collect();
        let file = bench.folder.join("instance.json");
        let (drift, noise, horizon) = (rows(network.drift()), rows(network.noise()), network.clock().horizon());
        let content =
            json!({ "drift": drift, "noise": noise, "horizon": horizon, "paths": values, "positive": positive });
        std::fs::write(&file, content.to_string())?;
        let answer = bench.peer("erm.py", 1, &json!(file))?;
        let (Fit { risk, evaluations, .. }, peer_risk) = (fit.context("the fit failed")?, number(&answer, "risk")?);
        let (ms, peer_ms) = (1e3 * seconds, 1e3 * number(&answer, "seconds")?);
        println!("{name:<26} {risk:>11.4e} {peer_risk:>11.4e} {evaluations:>11} {ms:>8.3} {peer_ms:>9.0}");
        (ours, theirs, excess) = (ours + ms, theirs + peer_ms, excess.max(risk / peer_risk));
    }
    at_most("largest ratio of our risk to that of the paper's method", excess, ALLOWANCE);
    at_least(&format!("times faster over the twelve: {ours:.1} ms against {theirs:.0} ms"), theirs / ours, 300.0);
    println!("times faster than one of its {STARTS} starts: {:.0}", theirs / STARTS / ours);
    Ok(())
}

#[cfg(test)]
mod tests {
    use classifier::Readout;

    use super::*;

    #[test]
    fn the_twelve_instances_reach_the_risk_of_the_papers_method() -> Result<()> {
        let (results, best_known) = (read("results")?, read("best_known")?);
        for (at, instance) in instances()?.iter().enumerate() {
            let (stored, best) = (&results["cases"][at], &best_known["cases"][at]);
            assert_eq!(stored["name"], instance.name);
            assert!(instance.fit()?.risk <= number(&stored["paper_method"], "risk")? * ALLOWANCE, "{}", instance.name);

            let (law, direction) = (instance.network.law()?, from_value(best["omega"].clone())?);
            let readout = Readout { input_map: matrix(&best["u"])?, direction, bias: number(best, "b")? };
            let risk = readout.risk(&law, &Sample::new(&law, &instance.paths, &instance.positive, None)?)?;
            assert!((risk / number(best, "risk")? - 1.0).abs() < 1e-10, "{}: {risk}", instance.name);
        }
        Ok(())
    }
}
