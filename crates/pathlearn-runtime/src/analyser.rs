//! Which channels of a case are read as sound, at what rate, and in which bands.

use crate::case::Case;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::fourier::{Bands, MAX_FRAME};
use crate::grid::MAX_CELLS;

/// The most channels that are read as sound.
pub const MAX_HEARD: usize = 8;
/// The cosine coefficients that describe a column of one channel's spectrogram.
pub const COSINES: usize = 8;
/// The most bands in such a column.
pub const COLUMN_BANDS: usize = 24;
/// A case that fills the longest spectrogram is read as at most so many samples an observation.
const MOST_UPSAMPLING: usize = 16;

/// A spectrum analyser. It reads a case at the rate of training however long it is, and so sees what the grid averages away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Analyser<'a> {
    /// The channels that it reads.
    pub channels: &'a [u32],
    /// The time between samples.
    pub step: f64,
    /// The bands of the short frames that make the spectrogram.
    pub column: Bands<'a>,
    /// The most columns in a spectrogram. Beyond that, each is the mean of several frames.
    pub most_columns: usize,
    /// The bands of the long frames that make the spectrum of the whole case.
    pub segment: Bands<'a>,
    /// The bands of the envelope's spectrum.
    pub envelope: Bands<'a>,
    /// The samples that make one point of the envelope.
    pub envelope_block: usize,
}

impl Analyser<'_> {
    pub(crate) fn check(&self, channels: usize) -> Result<(), Flaw> {
        let Self { channels: heard, step, column, most_columns, segment, envelope, envelope_block } = *self;
        Flaw::unless((1..=MAX_HEARD).contains(&heard.len()), "too few channels are read as sound, or too many")?;
        Flaw::unless(heard.iter().all(|&channel| (channel as usize) < channels), "a channel of sound does not exist")?;
        Flaw::unless(step.is_finite() && step > 0.0, "the time between samples of sound is not positive and finite")?;
        Flaw::unless([column, segment, envelope].iter().all(Bands::is_valid), "some bands fit no frame")?;
        Flaw::unless(column.count() == COLUMN_BANDS, "the spectrogram has too few bands or too many")?;
        Flaw::unless((1..=MAX_CELLS).contains(&most_columns), "the spectrogram has too few columns or too many")?;
        Flaw::unless((1..=MAX_FRAME).contains(&envelope_block), "the envelope's blocks are too short or too long")
    }

    /// The evenly spaced samples that a case is read as, from its start to its end.
    pub(crate) fn samples(&self, case: Case<'_>) -> usize {
        let observed =
            self.channels.iter().map(|&channel| case.channels[channel as usize].values.len()).fold(2, usize::max);
        let at_step = (case.duration / self.step).round() + 1.0;
        // Interpolating would dull the high frequencies, which is worse than to move them all by 1%.
        if (at_step / observed as f64 - 1.0).abs() < 0.01 {
            return observed;
        }
        // A few observations far apart must not cost unbounded time.
        let most = observed.saturating_mul(MOST_UPSAMPLING).max(self.most_columns * self.column.size() / 2);
        (at_step as usize).clamp(2, most)
    }
}
