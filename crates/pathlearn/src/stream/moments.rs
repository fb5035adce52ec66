//! A long case of a linear model, of which only the moments are kept.

use pathlearn_runtime::familiarity::Tally;
use paths::Online;

use super::buffer::Buffer;
use super::setup::Setup;
use crate::{Answer, Error, Time};

/// A case keeps at least so many rows. By then its times have shown how they relate to the model's.
const FIRST_ROWS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Moments {
    online: Online,
    tallies: Vec<Tally>,
    /// The factor that brings the case's times to the model's.
    factor: f64,
}

impl Moments {
    /// The moments of the rows so far, if those can now be let go. They cannot while they might yet be placed on the
    /// axis that the training cases shared.
    pub fn take_over<T: Time>(setup: &Setup, id: &str, buffer: &Buffer<T>) -> Result<Option<Self>, Error> {
        let rows = buffer.rows();
        let Some(linear) = setup.online().filter(|_| rows.len() >= FIRST_ROWS && rows.len().is_power_of_two()) else {
            return Ok(None);
        };
        let path = buffer.path(rows.clone(), setup.has_stamps())?;
        let given = path.get(0).duration();
        let Ok(duration) = setup.matched(id, path).map(|matched| matched.get(0).duration()) else { return Ok(None) };
        let axis = setup.model.expectations().and_then(|expects| expects.axis.as_ref());
        if given == 0.0 || axis.is_some_and(|axis| rows.len() <= axis.points || duration <= 2.0 * axis.duration) {
            return Ok(None);
        }
        let online = Online::new(linear.model.legendre(), setup.model.channels.count());
        let mut moments =
            Self { online, tallies: vec![Tally::default(); setup.model.channels.count()], factor: duration / given };
        for row in rows.clone() {
            moments.push(setup, id, buffer.time(row).since(buffer.time(rows.start)), &buffer.values(row))?;
        }
        Ok(Some(moments))
    }

    /// Adds a row at a time since the case's first.
    pub fn push(&mut self, setup: &Setup, id: &str, time: f64, row: &[f64]) -> Result<(), Error> {
        let mut scaled = row.to_vec();
        if setup.online().is_some_and(|linear| linear.scaling.apply_row(&mut scaled).is_err()) {
            let value = row.iter().copied().fold(0.0, |most: f64, value| most.max(value.abs()));
            return Err(Error::RowValue { case: id.into(), value });
        }
        self.online.push(self.factor * time, &scaled)?;
        for (tally, value) in self.tallies.iter_mut().zip(scaled).filter(|(_, value)| !value.is_nan()) {
            tally.add(&[value], 0.0, 1.0);
        }
        Ok(())
    }

    pub fn answer(&self, setup: &Setup, id: &str) -> Result<Answer, Error> {
        let linear = setup.online().expect("only the linear models keep moments");
        let moments = self.online.moments()?;
        let verdicts = linear.looks.as_ref().map(|looks| vec![looks.judge(&moments, self.tallies.iter().copied())]);
        Ok(Answer::of(&setup.model.arranged(linear.predict_moments(&moments, verdicts)?, |_| id.into())?, 0))
    }
}
