//! Joins consecutive pieces of a channel without their samples.

use crate::Error;
use crate::clock::positive;
use crate::signature::taylor_terms;

/// The moments of one channel on [0, T₁ + T₂], from (moments, T) of its two pieces, each on its own [0, T]. O(terms²).
pub fn join_moments(first: (&[f64], f64), second: (&[f64], f64)) -> Result<Vec<f64>, Error> {
    check_terms(first.0, second.0)?;
    let total = positive("duration", positive("duration", first.1)? + positive("duration", second.1)?)?;
    let mut joined = vec![0.0; first.0.len()];
    add_piece(first.0, 0.0, first.1 / total, &mut joined);
    add_piece(second.0, first.1 / total, second.1 / total, &mut joined);
    Error::check_finite(joined)
}

/// The signature of one channel over two pieces, from the first one's and (signature, T) of the second.
///
/// This is Chen's identity: Ŝₖ = Ŝₖ(second) + Σⱼ Tʲ/j! Ŝₖ₋ⱼ(first). O(terms²).
pub fn join_signatures(first: &[f64], (second, duration): (&[f64], f64)) -> Result<Vec<f64>, Error> {
    check_terms(first, second)?;
    let shifts: Vec<f64> = taylor_terms(positive("duration", duration)?).take(first.len()).collect();
    let carried = |level: usize| first[..=level].iter().rev().zip(&shifts).map(|(a, b)| a * b).sum::<f64>();
    Error::check_finite(second.iter().enumerate().map(|(level, own)| own + carried(level)).collect())
}

fn check_terms(first: &[f64], second: &[f64]) -> Result<(), Error> {
    if first.len() == second.len() { Ok(()) } else { Err(Error::TermCount { terms: first.len(), found: second.len() }) }
}

/// Adds a piece's `moments` to those of the `whole`, of which it takes this `share`, from the share `start` on.
///
/// On the piece, the whole's variable is u′ = share · u + shift. Multiplying by u acts on moments as the symmetric
/// Jacobi matrix, so the polynomials' own recurrence, run on that matrix, gives the moments of φₖ(u′) x; the first is
/// wanted.
pub(crate) fn add_piece(moments: &[f64], start: f64, share: f64, whole: &mut [f64]) {
    let (terms, shift, root) = (whole.len(), 2.0 * start + share - 1.0, share.sqrt());
    let coupling = |k: f64| if k > 0.0 { k / (4.0 * k * k - 1.0).sqrt() } else { 0.0 };
    let couplings: Vec<f64> = (0..=terms).map(|k| coupling(k as f64)).collect();
    // Degree j is at index j + 1, between two zeros.
    let (mut current, mut below) = (vec![0.0; terms + 2], vec![0.0; terms + 2]);
    current[1..=moments.len()].copy_from_slice(moments);
    for (k, moment) in whole.iter_mut().enumerate() {
        *moment += root * current[1];
        let (lag, gain) = (couplings[k], 1.0 / couplings[k + 1]);
        for ((out, near), pair) in below[1..terms - k].iter_mut().zip(current.windows(3)).zip(couplings.windows(2)) {
            *out = gain * (share * (pair[0] * near[0] + pair[1] * near[2]) + shift * near[1] - lag * *out);
        }
        std::mem::swap(&mut current, &mut below);
    }
}
