//! Random curves, for us and for a peer.

use anyhow::Result;
use fitting::{Seed, normal};
use paths::{Paths, PathsBuilder};
use rand::RngExt;
use serde_json::{Value, json};

use super::harness::Bench;

/// Noisy waves on [0, 1], laid out as (case, channel, point).
pub struct Curves {
    channels: usize,
    points: usize,
    values: Vec<f64>,
    /// Each case's own stamps, which its channels share, unless all are equally spaced.
    stamps: Option<Vec<f64>>,
}

impl Curves {
    /// `shape` is the cases, channels and points.
    pub fn draw([cases, channels, points]: [usize; 3], irregular: bool) -> Self {
        let (mut rng, mut values, mut stamps) = (Seed(1).rng(), Vec::new(), Vec::new());
        for _ in 0..cases {
            let mut stamp = |point: usize| {
                let moves = irregular && point > 0 && point < points - 1;
                (point as f64 + if moves { rng.random_range(-0.49..0.49) } else { 0.0 }) / (points - 1) as f64
            };
            let times: Vec<f64> = (0..points).map(&mut stamp).collect();
            for _ in 0..channels {
                let frequency = rng.random_range(1.0..10.0);
                values.extend(times.iter().map(|time| (frequency * time).sin() + 0.01 * normal(&mut rng)));
            }
            stamps.extend(times);
        }
        Self { channels, points, values, stamps: irregular.then_some(stamps) }
    }

    /// The curves as we take them.
    pub fn paths(&self) -> Result<Paths<'_>> {
        let Some(stamps) = &self.stamps else { return Ok(Paths::regular(&self.values, self.channels, self.points)?) };
        let mut builder = PathsBuilder::new(self.channels);
        for (stamps, case) in stamps.chunks(self.points).zip(self.values.chunks(self.channels * self.points)) {
            builder.push_stamped(&case.chunks(self.points).map(|values| (stamps, values)).collect::<Vec<_>>())?;
        }
        Ok(builder.finish())
    }

    /// The curves as a peer's script takes them.
    pub fn share(&self, bench: &Bench) -> Result<Value> {
        let stamps = self.stamps.as_ref().map(|stamps| bench.share("stamps", stamps)).transpose()?;
        let values = bench.share("values", &self.values)?;
        Ok(json!({ "values": values, "stamps": stamps, "channels": self.channels, "points": self.points }))
    }
}
