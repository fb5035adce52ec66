//! `time BLOB ROWS` prints the least seconds that one prediction takes. `cargo xtask bench devices` runs it.

use std::time::Instant;

use pathlearn_runtime::{Blob, Case, Channel, Times};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, rows] = &Vec::from_iter(std::env::args())[..] else { return Err("give a blob and its rows".into()) };
    let (bytes, rows): (_, usize) = (std::fs::read(file)?, rows.parse()?);
    let blob = Blob::open(&bytes)?;
    let step = blob.expectations.and_then(|expects| expects.spacing).unwrap_or(1.0);
    let values = Vec::from_iter((0..blob.channels() * rows).map(|at| (at as f64).powi(2).sin()));
    let channels = Vec::from_iter(values.chunks(rows).map(|values| Channel { times: Times::Even { step }, values }));
    let case = Case { duration: (rows - 1) as f64 * step, channels: &channels, covariates: &[] };
    let (mut scratch, mut outputs) = (vec![0.0; blob.room(case.duration)], vec![0.0; blob.outputs()]);
    let mut least = f64::INFINITY;
    for _ in 0..3000 {
        let start = Instant::now();
        std::hint::black_box(blob.predict(case, &mut scratch, &mut outputs)?);
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{least}");
    Ok(())
}
