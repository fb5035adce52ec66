//! Frames of samples, their power at each frequency, and its means in bands.

use microfft::real;

/// The fewest samples in a frame.
pub const MIN_FRAME: usize = 64;
/// The most samples in a frame.
pub const MAX_FRAME: usize = 4096;

/// Overlapping triangular bands over the frequencies of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bands<'a> {
    /// Frequencies in cycles a frame, which rise to half the frame's size. A band starts at one, peaks at the next and
    /// ends at the third.
    pub corners: &'a [u16],
}

impl Bands<'_> {
    /// The number of bands.
    pub fn count(&self) -> usize {
        self.corners.len() - 2
    }

    /// The samples in a frame.
    pub fn size(&self) -> usize {
        2 * usize::from(self.corners[self.corners.len() - 1])
    }

    pub(crate) fn is_valid(&self) -> bool {
        let [_, _, .., last] = *self.corners else { return false };
        let has_transform = last.is_power_of_two() && (MIN_FRAME / 2..=MAX_FRAME / 2).contains(&last.into());
        has_transform && self.corners.is_sorted_by(|a, b| a < b)
    }

    /// Writes each band's weighted mean of `values`, which has one for each frequency.
    pub(crate) fn means(&self, values: &[f32], out: &mut [f32]) {
        // The sums over the stretch between two corners, with rising and with falling weights.
        let sides = |from: u16, to: u16| {
            let (step, mut weight) = (1.0 / f32::from(to - from), 0.0);
            let (mut rising, mut falling) = (0.0, 0.0);
            for value in &values[from.into()..to.into()] {
                rising += weight * value;
                falling += (1.0 - weight) * value;
                weight += step;
            }
            (rising, falling)
        };
        let mut rising = sides(self.corners[0], self.corners[1]).0;
        for (mean, &[start, peak, end]) in out.iter_mut().zip(self.corners.array_windows()) {
            let (next_rising, falling) = sides(peak, end);
            *mean = (rising + falling) * 2.0 / f32::from(end - start);
            rising = next_rising;
        }
    }
}

/// Frames that overlap by half or a little more, and reach from the first of some samples to the last.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    /// How many there are: at least one.
    pub count: usize,
    /// The samples in each. It is less than the frame's size if there are no more.
    pub(crate) filled: usize,
    last_start: usize,
}

impl Frames {
    /// Frames of the given `size` over so many `samples`.
    pub fn new(samples: usize, size: usize) -> Self {
        let filled = size.min(samples);
        let last_start = samples - filled;
        Self { count: last_start.div_ceil(size / 2) + 1, filled, last_start }
    }

    /// The first sample of a frame.
    pub(crate) fn start(&self, frame: usize) -> usize {
        (frame as u64 * self.last_start as u64 / (self.count as u64 - 1).max(1)) as usize
    }
}

/// Adds `weight` times the power spectrum of the first `filled` samples of `frame`, which is overwritten, to `sums`.
///
/// The samples lose their mean, and are tapered by (1 − t²)² for t from −1 to 1, which is close to Hann's window and
/// needs no cosine. Zeros fill the frame. White noise of variance 1 has a power of 1 at each frequency.
pub(crate) fn add_power(frame: &mut [f32], filled: usize, weight: f32, sums: &mut [f32]) {
    const MEAN_SQUARE_OF_TAPER: f32 = 128.0 / 315.0;
    let (samples, padding) = frame.split_at_mut(filled);
    let (mean, spacing) = (mean(samples), 2.0 / filled as f32);
    for (sample, index) in samples.iter_mut().zip(0_i32..) {
        let time = (index as f32 + 0.5) * spacing - 1.0;
        *sample = (*sample - mean) * (1.0 - time * time) * (1.0 - time * time);
    }
    padding.fill(0.0);

    fn array<const SIZE: usize>(frame: &mut [f32]) -> &mut [f32; SIZE] {
        frame.try_into().expect("a frame has one of the sizes that the bands' check allows")
    }
    let amplitudes: &mut [_] = match frame.len() {
        64 => real::rfft_64(array(frame)),
        128 => real::rfft_128(array(frame)),
        256 => real::rfft_256(array(frame)),
        512 => real::rfft_512(array(frame)),
        1024 => real::rfft_1024(array(frame)),
        2048 => real::rfft_2048(array(frame)),
        _ => real::rfft_4096(array(frame)),
    };
    // microfft keeps the highest frequency here, which no band reaches.
    amplitudes[0].im = 0.0;
    let factor = weight / (MEAN_SQUARE_OF_TAPER * filled.max(1) as f32);
    sums.iter_mut().zip(amplitudes).for_each(|(sum, amplitude)| *sum += factor * amplitude.norm_sqr());
}

/// The mean, or 0 of no values. It is summed in interleaved parts, so that it vectorises.
pub(crate) fn mean(values: &[f32]) -> f32 {
    let (eights, rest) = values.as_chunks::<8>();
    let parts = eights.iter().fold([0.0; 8], |parts, eight| core::array::from_fn(|lane| parts[lane] + eight[lane]));
    parts.iter().chain(rest).sum::<f32>() / values.len().max(1) as f32
}
