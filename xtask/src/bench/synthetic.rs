//! Seeded cases of any shape, for benchmarks of size.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use fitting::{Seed, normal};
use path_io::{Dataset, Targets};
use paths::PathsBuilder;
use rand::RngExt;

/// The size of a data set.
#[derive(Clone, Copy)]
pub struct Shape {
    pub cases: usize,
    pub channels: usize,
    /// Lengths are drawn evenly in logarithm between these.
    pub points: [usize; 2],
    pub classes: usize,
}

impl Shape {
    /// Classes come in order, the worst case for sampling.
    fn class(&self, case: usize) -> usize {
        case * self.classes / self.cases
    }

    /// Noisy waves of random phase, whose frequency and drift overlap with those of the neighbouring classes.
    fn case(&self, seed: u64, case: usize) -> Vec<Vec<f64>> {
        let mut rng = Seed(seed).child(case as u64).rng();
        let [least, most] = self.points.map(|points| points as f64);
        let points = (least * (most / least).powf(rng.random())).round() as usize;
        let class = (self.class(case) as f64 + 0.5 * normal(&mut rng)) / self.classes as f64;
        let channel = |channel: usize| {
            let (phase, turns) = (rng.random_range(0.0..6.3), 12.0 + 30.0 * class + (channel % 3) as f64);
            let value = |share: f64| (phase + turns * share).sin() + class * share + normal(&mut rng);
            (0..points).map(|point| point as f64 / points as f64).map(value).collect()
        };
        (0..self.channels).map(channel).collect()
    }

    pub fn dataset(&self, seed: u64) -> Result<Dataset> {
        let mut builder = PathsBuilder::new(self.channels);
        for case in 0..self.cases {
            builder.push_even(&Vec::from_iter(self.case(seed, case).iter().map(Vec::as_slice)))?;
        }
        let targets = Targets::Labels((0..self.cases).map(|case| format!("c{}", self.class(case))).collect());
        Ok(Dataset { targets, ..Dataset::new(builder.finish()) })
    }

    /// Writes the cases as `.ts` with three decimals, one at a time, unless the file is there.
    pub fn write(&self, seed: u64, file: &Path) -> Result<()> {
        let write = |out: &mut dyn Write| {
            let classes: String = (0..self.classes).map(|class| format!(" c{class}")).collect();
            writeln!(out, "@problemName waves\n@timeStamps false\n@missing false\n@univariate {}", self.channels == 1)?;
            writeln!(out, "@equalLength {}\n@classLabel true{classes}\n@data", self.points[0] == self.points[1])?;
            for case in 0..self.cases {
                for values in self.case(seed, case) {
                    let ends = (1..=values.len()).map(|point| if point < values.len() { ',' } else { ':' });
                    values.iter().zip(ends).try_for_each(|(value, end)| write!(out, "{value:.3}{end}"))?;
                }
                writeln!(out, "c{}", self.class(case))?;
            }
            Ok(())
        };
        Ok(if file.exists() { Ok(()) } else { path_io::write_atomically(file, write) }?)
    }
}
