//! How the papers' models take the units out of times and values.

use paths::{Clock, Paths, Scaling};

use crate::{Error, Settings};

/// The clock that the settings ask for, onto [0, `horizon`].
pub(super) fn clock(horizon: f64, paths: &Paths<'_>, settings: &Settings) -> Result<Clock, Error> {
    Ok(if settings.elapsed_time { Clock::elapsed_over(horizon, paths) } else { Clock::stretched(horizon) }?)
}

/// The scaling that the settings give, or else one fitted to `paths`.
pub(super) fn scaling(paths: &Paths<'_>, settings: &Settings) -> Result<Scaling, Error> {
    if settings.spread.is_empty() {
        return Ok(Scaling::fit(paths));
    }
    let channels = paths.channel_count();
    let each = |what, given: &[f64]| match *given {
        [] => Ok(vec![0.0; channels]),
        [all] => Ok(vec![all; channels]),
        _ => Error::check_count(what, channels, given.len()).map(|()| given.to_vec()),
    };
    Ok(Scaling::new(each("values of `centre`", &settings.centre)?, each("values of `spread`", &settings.spread)?)?)
}
