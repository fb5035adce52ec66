//! What a caller knows of the times in some cases.

use pathlearn_runtime::matching;

use crate::Error;

/// What the times in some cases mean. By default nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// Whether the times were given. If this is not known, a case at 0, 1, 2, … is taken to have none.
    pub has_stamps: Option<bool>,
    /// Whether they were given from the highest to the lowest, as wavenumbers often are. Cases without stamps are
    /// taken to have their values in the same order.
    pub descending: bool,
    /// Whether they were dates, which are now seconds since 1970.
    pub has_dates: bool,
    /// The seconds in one unit of the times.
    pub time_unit: Option<f64>,
    /// The factor that brings the times to the unit of the model's. It takes the place of any other conversion.
    ///
    /// With 1 the times are right as they are, and are not refused however far they are from those of training.
    pub time_scale: Option<f64>,
}

impl Timing {
    /// The timing of cases that have no stamps.
    pub const ROWS: Self =
        Self { has_stamps: Some(false), has_dates: false, descending: false, time_unit: None, time_scale: None };

    /// The runtime's form, in which it is known whether there are stamps.
    pub(crate) fn settled(self, has_stamps: bool) -> matching::Timing {
        let Self { descending, time_unit, time_scale, .. } = self;
        matching::Timing { has_stamps, descending, time_unit, time_scale }
    }

    /// Refuses a unit or a scale that is not a finite number above 0.
    pub fn check(&self) -> Result<(), Error> {
        for (name, value) in [("time_unit", self.time_unit), ("time_scale", self.time_scale)] {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                return Err(Error::setting(name, value, "use a finite number above 0"));
            }
        }
        Ok(())
    }
}

#[cfg(feature = "path-io")]
impl<P> From<&path_io::Dataset<P>> for Timing {
    fn from(data: &path_io::Dataset<P>) -> Self {
        // Paths that were put in a data set by hand may have stamps, though it lists no starts.
        let is_known = data.starts.is_some() || !data.layout.is_empty();
        Self {
            has_stamps: is_known.then_some(data.starts.is_some()),
            descending: data.descending,
            has_dates: data.spelling != path_io::Spelling::Number,
            time_unit: data.time_unit,
            time_scale: None,
        }
    }
}
