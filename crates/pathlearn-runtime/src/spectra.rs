//! The spectrum of a whole case and of its envelope, by Welch's method, and the lines that stand out in them.
//!
//! A damaged bearing or gear knocks at a rate that its geometry and speed fix. What rings after each knock differs from
//! fault to fault, but the rate shows as a line in the envelope's spectrum.

use crate::analyser::Analyser;
use crate::case::Case;
#[allow(unused_imports)]
use crate::float::Float;
use crate::fourier::{Bands, Frames, add_power, mean};
use crate::grid::Grid;

/// A line is compared with so many frequencies on each side.
const NEIGHBOURS: usize = 4;
/// Noise alone makes the power in one frame deviate by as much as its mean, and in n frames by 1/√n of that. A line
/// counts by how far it passes so many of those deviations.
const CHANCE: f32 = 1.5;
/// Before its logarithm is taken, the envelope is raised by this share of its mean.
const ENVELOPE_FLOOR: f32 = 0.1;
/// The points of the envelope that are made from one reading of samples.
const ENVELOPE_STRIP: usize = 32;

/// The numbers of scratch space that [`features`] needs.
pub fn room(analyser: &Analyser<'_>) -> usize {
    let for_samples = ENVELOPE_STRIP * analyser.envelope_block + 1;
    for_samples + 3 * analyser.segment.size().max(analyser.envelope.size()) / 2
}

/// Writes the spectrum of each channel that is heard, then the tones of each, and then the rhythms of each.
pub fn features(analyser: &Analyser<'_>, grid: &Grid<'_>, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
    let Analyser { channels, segment, envelope, envelope_block: block, .. } = *analyser;
    let samples = analyser.samples(case);
    let (for_samples, scratch) = scratch.split_at_mut(ENVELOPE_STRIP * block + 1);
    let (levels, rest) = out.split_at_mut(channels.len() * segment.count());
    let (tones, rhythms) = rest.split_at_mut(levels.len());
    for (index, &channel) in channels.iter().enumerate() {
        let read = |first: usize, out: &mut [f32]| grid.sample_part(case, channel as usize, samples, first, out);

        let frames = Frames::new(samples, segment.size());
        let (spectrum, spare) = mean_spectrum(segment.size(), frames, scratch, read);
        let levels = &mut levels[index * segment.count()..][..segment.count()];
        segment.means(spectrum, levels);
        levels.iter_mut().for_each(|level| *level = level.ln());
        lines(segment, spectrum, frames, spare, &mut tones[index * segment.count()..]);

        let frames = Frames::new((samples - 1) / block, envelope.size());
        let (spectrum, spare) = mean_spectrum(envelope.size(), frames, scratch, |first, points| {
            for (strip, points) in points.chunks_mut(ENVELOPE_STRIP).enumerate() {
                let values = &mut for_samples[..points.len() * block + 1];
                read((first + strip * ENVELOPE_STRIP) * block, values);
                travel(values, block, points);
            }
            // The logarithm keeps a few hard knocks from hiding the regular ones.
            let floor = ENVELOPE_FLOOR * mean(points) + 1e-6;
            points.iter_mut().for_each(|point| *point = (*point / floor + 1.0).ln());
        });
        lines(envelope, spectrum, frames, spare, &mut rhythms[index * envelope.count()..]);
    }
}

/// The mean power at each frequency, over the `frames`, and as many spare numbers.
/// `read` writes the points from a given one on. The power is raised to hide rounding noise, so it is never 0.
fn mean_spectrum(
    size: usize,
    frames: Frames,
    scratch: &mut [f32],
    mut read: impl FnMut(usize, &mut [f32]),
) -> (&[f32], &mut [f32]) {
    let (spectrum, rest) = scratch.split_at_mut(size / 2);
    let frame = &mut rest[..size];
    spectrum.fill(0.0);
    for index in 0..frames.count {
        read(frames.start(index), &mut frame[..frames.filled]);
        add_power(frame, frames.filled, 1.0 / frames.count as f32, spectrum);
    }
    let floor = 1e-7 * mean(spectrum) + 1e-10;
    spectrum.iter_mut().for_each(|power| *power += floor);
    (spectrum, &mut frame[..size / 2])
}

/// Writes how far the values move in each `block` of steps. Steps favour the high frequencies, where knocks ring.
fn travel(values: &[f32], block: usize, out: &mut [f32]) {
    for (travel, (before, after)) in out.iter_mut().zip(values.chunks(block).zip(values[1..].chunks(block))) {
        *travel = before.iter().zip(after).map(|(before, after)| (after - before).abs()).sum();
    }
}

/// Writes each band's mean of how far the power, as a multiple of the mean power nearby, passes what noise gives.
fn lines(bands: Bands<'_>, spectrum: &[f32], frames: Frames, heights: &mut [f32], out: &mut [f32]) {
    let threshold = 1.0 + CHANCE / (frames.count as f32).sqrt();
    for (at, height) in heights.iter_mut().enumerate() {
        let nearby = &spectrum[at.saturating_sub(NEIGHBOURS)..spectrum.len().min(at + NEIGHBOURS + 1)];
        *height = (spectrum[at] * nearby.len() as f32 / nearby.iter().sum::<f32>() - threshold).max(0.0);
    }
    bands.means(heights, out);
}
