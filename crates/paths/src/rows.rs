//! A path as the rows of a recording, to be cut into windows.

use std::ops::Range;

use crate::{Cut, Cutter, Error, Path, PathsBuilder, Windowing};

/// A path with a row for each time at which any channel was observed.
#[derive(Clone, Debug)]
pub struct Rows<'a> {
    path: Path<'a>,
    times: Vec<f64>,
}

impl<'a> Rows<'a> {
    /// The rows of a path.
    pub fn new(path: Path<'a>) -> Self {
        let mut times: Vec<f64> = Vec::new();
        for channel in path.channels() {
            let own = || channel.points().map(|(time, _)| time);
            if !own().eq(times.iter().copied()) {
                times.extend(own());
                times.sort_by(f64::total_cmp);
                times.dedup();
            }
        }
        Self { path, times }
    }

    /// The time of each row since the start of the path.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// A channel's value at each of these rows, which must exist, or NaN where it was not observed.
    pub fn values(&self, channel: usize, rows: Range<usize>) -> Vec<f64> {
        let (channel, times) = (self.path.channel(channel), &self.times[rows]);
        let mut next = times.first().map_or(0, |&first| channel.count_before(first));
        let value = |&time: &f64| {
            if next == channel.len() || channel.time(next) != time {
                return f64::NAN;
            }
            next += 1;
            channel.values[next - 1]
        };
        times.iter().map(value).collect()
    }

    /// The windows that a [`Cutter`] finds, as cuts from the recording with this number.
    pub fn cut(&self, recording: usize, windowing: Windowing, seconds_per_unit: f64) -> Result<Vec<Cut>, Error> {
        Ok(self.cut_with_outages(recording, windowing, seconds_per_unit)?.0)
    }

    /// As [`Self::cut`], and also the rows that follow an outage.
    pub fn cut_with_outages(
        &self,
        recording: usize,
        windowing: Windowing,
        seconds_per_unit: f64,
    ) -> Result<(Vec<Cut>, Vec<usize>), Error> {
        let mut cutter = Cutter::new(windowing, seconds_per_unit, &self.times)?;
        let after_outages: Vec<usize> = (0..self.times.len()).filter(|&row| cutter.push(self.times[row])).collect();
        cutter.finish();
        let cut = |rows: Range<usize>| {
            let stretch = after_outages.partition_point(|&row| row <= rows.start);
            Cut { recording, first_row: rows.start, rows: rows.len(), stretch }
        };
        Ok((std::iter::from_fn(|| cutter.pop()).map(cut).collect(), after_outages))
    }

    /// Adds one of the windows that [`Self::cut`] gave to `builder`. Its start is on the clock of the path's own.
    pub fn push_window(&self, cut: Cut, builder: &mut PathsBuilder) -> Result<(), Error> {
        let rows = cut.first_row..cut.first_row + cut.rows;
        let values: Vec<_> = (0..self.path.channel_count()).map(|channel| self.values(channel, rows.clone())).collect();
        let times = &self.times[rows];
        builder.push_stamped(&values.iter().map(|values| (times, &values[..])).collect::<Vec<_>>())?;
        builder.set_start(self.path.start() + self.times[cut.first_row]);
        Ok(())
    }
}
