//! Hashes by which a case, or a passage of a recording, is known again. Model files hold them, so they can never change.

use std::collections::HashSet;

use paths::{Channel, Path};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Added before rounding down, so that round numbers lie well inside their steps.
const ODD_OFFSET: f64 = 0.371_293;
/// A passage with fewer different values than this could recur by chance.
pub(crate) const TELLING_VALUES: usize = 8;

/// Hashes each channel's values to about 1/256 of their mean deviation, and roughly where in the case the middle one
/// lies. So a case is known under any id, label, file format, time unit and starting time, and saved with fewer digits.
pub(crate) fn of_case(path: Path<'_>, words: &mut Vec<[u8; 8]>) -> u64 {
    hash_channels(path, words, |values, words| {
        let count = values.len() as f64;
        let mean = sum(values, |value| value / count);
        let scale = sum(values, |value| (value / 2.0 - mean / 2.0).abs() / count).max(1e-7 * mean.abs());
        // A power of two, which rounding the values hardly ever changes.
        let exponent = (scale / ODD_OFFSET).clamp(1e-290, 1e290).log2().floor();
        let factor = 256.0 / exponent.exp2();
        words.push(exponent.to_le_bytes());
        words.extend(values.iter().map(|value| nearest_whole(value * factor + ODD_OFFSET).to_le_bytes()));
    })
}

/// The `hash` of a case, with its row of covariates to about four digits. It stays as it is if there are none.
pub(crate) fn with_covariates(hash: u64, covariates: &[f64]) -> u64 {
    let word = |value: f64| if value.is_nan() { u64::MAX } else { leading_bits(value) };
    covariates.iter().fold(hash, |hash, &value| xxh3_64_with_seed(&word(value).to_le_bytes(), hash))
}

fn leading_bits(value: f64) -> u64 {
    (value * (1.0 + ODD_OFFSET) + 0.0).to_bits() >> 38
}

/// The hash of a case in a file of format version 1, for which every bit of each value counts.
pub(crate) fn of_exact_case(path: Path<'_>, words: &mut Vec<[u8; 8]>) -> u64 {
    // Adding zero makes −0 and 0 one value.
    hash_channels(path, words, |values, words| words.extend(values.iter().map(|value| (value + 0.0).to_le_bytes())))
}

fn hash_channels(path: Path<'_>, words: &mut Vec<[u8; 8]>, spell: impl Fn(&[f64], &mut Vec<[u8; 8]>)) -> u64 {
    path.channels().fold(0, |hash, channel| {
        let middle = if channel.is_empty() { 0.0 } else { channel.time(channel.len() / 2) / path.duration() };
        words.clear();
        words.push(((middle * 256.0 + ODD_OFFSET) as u64).to_le_bytes());
        spell(channel.values, words);
        xxh3_64_with_seed(words.as_flattened(), hash)
    })
}

/// Sums in four interleaved parts, so that it vectorises.
fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let parts = fours.iter().fold([0.0; 4], |parts, four| std::array::from_fn(|lane| parts[lane] + term(four[lane])));
    parts.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}

/// Adding and removing 1.5 · 2⁵² rounds in two instructions, on any processor.
fn nearest_whole(value: f64) -> f64 {
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    (value + ROUNDER) - ROUNDER
}

/// The channels that were observed at every row of a case.
pub(crate) fn full_channels(path: Path<'_>) -> Vec<&[f64]> {
    let is_full = |channel: &Channel<'_>| channel.len() == path.length();
    path.channels().filter(is_full).map(|channel| channel.values).collect()
}

/// Whether some rows of `channels` are too varied to recur by chance.
pub(crate) fn is_telling(channels: &[&[f64]], rows: std::ops::Range<usize>) -> bool {
    let mut distinct = HashSet::new();
    let values = channels.iter().flat_map(|values| values[rows.clone()].windows(2));
    // Steps, not values: a ramp has many values and says little.
    values
        .into_iter()
        .any(|pair| distinct.insert(((pair[1] - pair[0]) as f32).to_bits() >> 8) && distinct.len() >= TELLING_VALUES)
}

/// The hashes that `wanted` accepts, among those of every telling run of consecutive rows of a case. A window cut at any
/// other place shares some of them. Values count to about four digits.
pub(crate) fn of_passages(path: Path<'_>, wanted: impl Fn(u64) -> bool) -> Vec<u64> {
    let (channels, rows) = (full_channels(path), path.length());
    let length = if rows >= 32 { 16 } else { rows.min(9) };
    let mut row_hashes = vec![0u64; rows];
    for values in &channels {
        for (hash, value) in row_hashes.iter_mut().zip(*values) {
            *hash = (hash.rotate_left(29) ^ leading_bits(*value)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let words: Vec<[u8; 8]> = row_hashes.into_iter().map(u64::to_le_bytes).collect();
    let hashes = words.windows(length.max(1)).map(|run| xxh3_64_with_seed(run.as_flattened(), 0)).enumerate();
    hashes
        .filter(|&(row, hash)| wanted(hash) && is_telling(&channels, row..row + length))
        .map(|(_, hash)| hash)
        .collect()
}
