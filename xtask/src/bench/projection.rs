//! Projection on a basis, beside scikit-fda's `to_basis`.

use anyhow::{Result, ensure};
use fmlp::{Basis, Space};
use paths::Clock;
use serde_json::json;

use super::curves::Curves;
use super::harness::{Bench, at_least, fastest, number, with_threads};

const SPACES: [(Space, usize); 2] = [(Space::Spline { degree: 3 }, 32), (Space::Fourier, 21)];
/// The cases, channels and points, and whether each case has its own stamps.
const SIZES: [([usize; 3], bool); 5] = [
    ([215, 1, 100], false),
    ([20_000, 1, 100], false),
    ([2000, 1, 2000], false),
    ([500, 1, 100], true),
    ([100, 1, 2000], true),
];

pub fn run(bench: &Bench) -> Result<()> {
    for (shape, irregular) in SIZES {
        let curves = Curves::draw(shape, irregular);
        let (shared, stamped) = (curves.share(bench)?, curves.paths()?);
        for (space, dimension) in SPACES {
            let request = json!({ "curves": shared, "space": space.to_string(), "dimension": dimension });
            for &threads in &bench.options.threads {
                let project = || Basis::new(space, dimension)?.project(&stamped, Clock::UNIT);
                let (coordinates, seconds) = with_threads(threads, || fastest(project))?;
                let answer = bench.peer("projection.py", threads, &request)?;
                // Least squares at the stamps is near the projection of the straight pieces, and not equal to it.
                ensure!(
                    (number(&answer, "norm")? / coordinates?.norm_l2() - 1.0).abs() < 0.01,
                    "the projections differ"
                );
                let stamps = if irregular { "irregular" } else { "regular" };
                let what = format!("{space} {stamps} {shape:?}, {threads} threads: {:.3} ms", 1e3 * seconds);
                at_least(&what, number(&answer, "seconds")? / seconds, 5.0);
            }
        }
    }
    Ok(())
}
