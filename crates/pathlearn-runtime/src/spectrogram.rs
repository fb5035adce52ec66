//! How a case's energy moves between bands, as a case of its own for the second layer.
//!
//! Each column holds the log power in [`COLUMN_BANDS`] bands, relative to the loudest in the case, so the gain of a
//! recording does not matter. Their first [`COSINES`] cosine coefficients keep the column's outline and drop its pitch.

use core::f32::consts::PI;
use core::ops::Range;

use crate::analyser::{Analyser, COLUMN_BANDS, COSINES, MAX_HEARD};
use crate::case::{Case, Channel, Times};
#[allow(unused_imports)]
use crate::float::Float;
use crate::fourier::{Frames, add_power};
use crate::grid::Grid;

/// The power that is added to each band, as a share of the loudest: 50 dB down.
const FLOOR: f32 = 1e-5;
/// No case is taken to be quieter than this, so that rounding noise stays below the floor.
const QUIETEST: f32 = 1e-7;

/// A column is silent if its power is less than this share of the loudest column's: 27 dB down.
const SILENT: f32 = 2e-3;
/// So is one that is within this factor of the quietest, which is the background,
const BACKGROUND: f32 = 4.0;
/// unless it has this share of the loudest.
const NEVER_SILENT: f32 = 0.05;

type Column = [f32; COLUMN_BANDS];

/// The numbers of scratch space that [`with`] takes for itself.
pub fn room(analyser: &Analyser<'_>) -> usize {
    let columns = analyser.channels.len() * analyser.most_columns;
    room_for_coefficients(columns) + columns * COLUMN_BANDS + 3 * analyser.column.size() / 2
}

/// They are in double precision, and the first may have to move up to be aligned.
fn room_for_coefficients(columns: usize) -> usize {
    2 * COSINES * columns + 1
}

/// Calls `visit` with the spectrogram of `case`, and with the scratch space that it does not lie in.
///
/// It has [`COSINES`] channels for each one that is heard, and its unit of time is one frame. Silence at either end is
/// left out, so it does not matter how tightly a clip was cut.
pub fn with<T>(
    analyser: &Analyser<'_>,
    grid: &Grid<'_>,
    case: Case<'_>,
    scratch: &mut [f32],
    visit: impl FnOnce(Case<'_>, &mut [f32]) -> T,
) -> T {
    let (heard, samples, size) = (analyser.channels.len(), analyser.samples(case), analyser.column.size());
    let frames = Frames::new(samples, size);
    let columns = frames.count.min(analyser.most_columns);
    let (coefficients, scratch) = scratch.split_at_mut(room_for_coefficients(heard * columns));
    let (powers, rest) = scratch.split_at_mut(heard * columns * COLUMN_BANDS);
    let (frame, rest) = rest.split_at_mut(size);
    let spectrum = &mut rest[..size / 2];

    // The powers lie as (column, channel, band).
    let powers: &mut [Column] = powers.as_chunks_mut().0;
    let first_frame = |column: usize| (column as u64 * frames.count as u64 / columns as u64) as usize;
    for (column, powers) in powers.chunks_mut(heard).enumerate() {
        let own = first_frame(column)..first_frame(column + 1);
        for (&channel, powers) in analyser.channels.iter().zip(powers) {
            spectrum.fill(0.0);
            for index in own.clone() {
                grid.sample_part(case, channel as usize, samples, frames.start(index), &mut frame[..frames.filled]);
                add_power(frame, frames.filled, 1.0 / own.len() as f32, spectrum);
            }
            analyser.column.means(spectrum, powers);
        }
    }

    let kept = without_silent_ends(powers, heard);
    let coefficients = &mut bytemuck::pod_align_to_mut(coefficients).1[..heard * COSINES * kept.len()];
    cosine_coefficients(&powers[heard * kept.start..heard * kept.end], heard, coefficients);

    let step = frames.count as f64 / columns as f64;
    let mut channels = [Channel { times: Times::Even { step }, values: &[] }; MAX_HEARD * COSINES];
    channels.iter_mut().zip(coefficients.chunks(kept.len())).for_each(|(channel, values)| channel.values = values);
    visit(
        Case { duration: (kept.len() - 1) as f64 * step, channels: &channels[..heard * COSINES], covariates: &[] },
        scratch,
    )
}

/// The columns from the first that is not silent to the last, with one more at each end.
fn without_silent_ends(powers: &[Column], heard: usize) -> Range<usize> {
    let totals = powers.chunks(heard).map(|column| column.as_flattened().iter().sum::<f32>());
    let (quietest, loudest) = (totals.clone().fold(f32::MAX, f32::min), totals.clone().fold(0.0, f32::max));
    let threshold = (BACKGROUND * quietest).clamp(SILENT * loudest, NEVER_SILENT * loudest);
    let first = totals.clone().position(|total| total >= threshold).unwrap_or(0);
    let last = totals.clone().rposition(|total| total >= threshold).unwrap_or(0);
    first.saturating_sub(1)..(last + 2).min(totals.len())
}

/// Writes, as (channel, degree, column), the mean over the bands b of log power · cos(π · degree · (b + ½) / bands).
fn cosine_coefficients(powers: &[Column], heard: usize, out: &mut [f64]) {
    let cosine = |band: usize, degree: usize| (PI * degree as f32 * (band as f32 + 0.5) / COLUMN_BANDS as f32).cos();
    let cosines: [[f32; COSINES]; COLUMN_BANDS] =
        core::array::from_fn(|band| core::array::from_fn(|degree| cosine(band, degree) / COLUMN_BANDS as f32));
    let (loudest, columns) = (powers.as_flattened().iter().copied().fold(QUIETEST, f32::max), powers.len() / heard);
    for (column, powers) in powers.chunks(heard).enumerate() {
        for (powers, out) in powers.iter().zip(out.chunks_mut(COSINES * columns)) {
            let mut sums = [0.0; COSINES];
            for (power, cosines) in powers.iter().zip(&cosines) {
                let level = (power / loudest + FLOOR).ln();
                sums.iter_mut().zip(cosines).for_each(|(sum, cosine)| *sum += level * cosine);
            }
            out.chunks_mut(columns).zip(sums).for_each(|(row, sum)| row[column] = f64::from(sum));
        }
    }
}
