//! What a limit on the size of the blob leaves for a fit to spend.

use lift::{DetectorFit, Fit};
use pathlearn_runtime::margins::Margins;

use crate::kinds::Fitted;
use crate::kinds::novelty::Novelty;
use crate::{Error, Expectations, Model, Size};

/// The curves that complete a part of a spectrum are kept if they take no more than this share of the blob.
const FOR_CURVES: f64 = 0.125;

/// Leaves out what a small model expects but cannot afford.
pub(crate) fn afford(expectations: &mut Expectations, max_size: Size) {
    if let Some(axis) = &mut expectations.axis
        && size_of_val(&axis.curve_values[..]) as f64 > FOR_CURVES * max_size.0 as f64
    {
        (axis.curves, axis.curve_values) = (Vec::new(), Vec::new());
    }
}

/// A limit on the size of the blob, or none.
pub(crate) struct Limit<'a> {
    pub max_size: Option<Size>,
    /// The model that a fit would be part of. Its names and expectations take room too.
    pub around: &'a dyn Fn(Fitted) -> Model,
}

impl Limit<'_> {
    pub fn bound<'f>(&self, fit: Fit<'f>) -> Result<Fit<'f>, Error> {
        let Some(max_size) = self.max_size else { return Ok(fit) };
        let bare = (self.around)(Fitted::Lifted(fit.bare()?.into()));
        let taken = bare.footprint()?.blob_bytes + bare.outcomes().len() * size_of::<Margins>();
        let spare = spare(max_size, taken, fit.least_spare())?;
        Ok(fit.within(spare)?)
    }

    pub fn bound_detector<'f>(&self, fit: DetectorFit<'f>) -> Result<DetectorFit<'f>, Error> {
        let Some(max_size) = self.max_size else { return Ok(fit) };
        let bare = (self.around)(Fitted::Novelty(Novelty { detector: fit.bare()?, normal: Vec::new() }.into()));
        let spare = spare(max_size, bare.footprint()?.blob_bytes, fit.least_spare())?;
        Ok(fit.within(spare)?)
    }
}

/// The bytes that `max_size` leaves beyond those that are `taken`. Fewer than `least` are refused.
fn spare(max_size: Size, taken: usize, least: usize) -> Result<usize, Error> {
    let spare = max_size.0.checked_sub(taken).filter(|&spare| spare >= least);
    spare.ok_or(Error::TooSmall { max_size, least: Size(taken + least) })
}
