//! Legendre moments, beside NumPy's matrix product on a shared grid and a numba loop on irregular stamps.

use anyhow::{Result, ensure};
use paths::{Clock, Legendre};
use serde_json::json;

use super::curves::Curves;
use super::harness::{Bench, at_least, fastest, number, with_threads};

/// The cases, channels and points, and the number of terms.
const SIZES: [([usize; 3], usize); 5] =
    [([200, 12, 20], 14), ([2000, 3, 100], 16), ([20_000, 3, 100], 24), ([2000, 1, 2000], 24), ([1, 2, 1_000_000], 16)];

pub fn run(bench: &Bench) -> Result<()> {
    for (irregular, peer, target) in [(false, "NumPy", 1.0), (true, "numba", 2.0)] {
        for (shape, terms) in SIZES {
            let (curves, legendre) = (Curves::draw(shape, irregular), Legendre::new(terms, Clock::UNIT)?);
            let (paths, request) = (curves.paths()?, json!({ "curves": curves.share(bench)?, "terms": terms }));
            for &threads in &bench.options.threads {
                let (moments, seconds) = with_threads(threads, || fastest(|| legendre.moments(&paths)))?;
                let answer = bench.peer("moments.py", threads, &request)?;
                let norm = fitting::linalg::norm(&moments?);
                ensure!((number(&answer, "norm")? / norm - 1.0).abs() < 1e-8, "{peer} found other moments");
                let what = format!("{shape:?}, {terms} terms, {threads} threads: {:.3} ms, over {peer}", 1e3 * seconds);
                at_least(&what, number(&answer, "seconds")? / seconds, target);
            }
        }
    }
    Ok(())
}
