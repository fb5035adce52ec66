//! Axes: their ranges, their ticks, and where a value falls on them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// An axis as it was asked for.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub label: String,
    pub log: bool,
    pub range: Option<(f64, f64)>,
    pub categories: Vec<String>,
}

/// An axis fitted to its values. The ends are logarithms on a log axis.
pub(super) struct Scale {
    log: bool,
    from: f64,
    to: f64,
    /// Each tick's share of the way along the axis, and its text.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn new(label: String) -> Self {
        Self { label, log: false, range: None, categories: Vec::new() }
    }

    /// Covers `values`, with no more than `room` ticks.
    pub fn fit(&self, values: impl Iterator<Item = f64>, room: usize) -> Scale {
        let place = |value: f64| if self.log { value.log10() } else { value };
        let given = self.range.map(|(from, to)| (place(from), place(to)));
        let given = given.filter(|(from, to)| (to - from).is_normal());
        let (from, to) = given.unwrap_or_else(|| cover(values.map(place)));
        let mut scale = Scale { log: self.log, from, to, ticks: Vec::new() };
        let (low, high, room) = (from.min(to), from.max(to), room.max(3));
        let ticks = if !self.categories.is_empty() {
            let named = self.categories.iter().enumerate().map(|(at, name)| (at as f64, name.clone()));
            named.step_by(self.categories.len().div_ceil(room)).collect()
        } else if self.log && high - low > 0.6 {
            log_ticks(low, high, room)
        } else if self.log {
            linear_ticks(10f64.powf(low), 10f64.powf(high), room)
        } else {
            linear_ticks(low, high, room)
        };
        let ticks = ticks.into_iter().map(|(value, text)| (scale.share(value), text));
        scale.ticks = ticks.filter(|(share, _)| (-1e-9..=1.0 + 1e-9).contains(share)).collect();
        scale
    }
}

impl Scale {
    /// 0 at the start of the axis and 1 at its end.
    pub fn share(&self, value: f64) -> f64 {
        let placed = if self.log && value.is_finite() { value.log10() } else { value };
        (placed - self.from) / (self.to - self.from)
    }
}

/// A range a little wider than the finite values, and wide enough for its ticks to differ.
fn cover(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.abs() < 1e300);
    let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high {
        return (0.0, 1.0);
    }
    let size = low.abs().max(high.abs());
    let margin = match (high - low) * 0.04 {
        _ if size < 1e-290 => 1.0,
        margin if margin < 1e-12 * size => 0.1 * size,
        margin => margin,
    };
    (low - margin, high + margin)
}

fn linear_ticks(low: f64, high: f64, room: usize) -> Vec<(f64, String)> {
    // plotters rounds ticks to a fixed number of places, so it is given a range whose width is near 1.
    let unit = 10f64.powf((high - low).log10().floor());
    let ticks = RangedCoordf64::from(low / unit..high / unit).key_points(room);
    let step = if let [first, second, ..] = ticks[..] { (second - first) * unit } else { unit };
    let (places, size) = (-(step * 1.01).log10().floor(), low.abs().max(high.abs()));
    let text = |value: f64| match value {
        _ if value.abs() < step / 2.0 => "0".into(),
        _ if (1e-3..1e6).contains(&size) => format!("{value:.0$}", places.max(0.0) as usize),
        _ => format!("{value:.0$e}", (value.abs().log10().floor() + places).max(0.0) as usize),
    };
    ticks.into_iter().map(|tick| (tick * unit, text(tick * unit).replace('-', "−"))).collect()
}

fn log_ticks(low: f64, high: f64, room: usize) -> Vec<(f64, String)> {
    let per_decade = room as f64 / (high - low);
    let leads: &[u8] = match per_decade {
        2.5.. => &[1, 2, 5],
        1.8.. => &[1, 3],
        _ => &[1],
    };
    let stride = per_decade.recip().ceil() as i32;
    let plain = low > -4.0 && high < 6.0;
    let tick = |lead: u8, power: i32| {
        let value = f64::from(lead) * 10f64.powi(power);
        let text = if plain { format!("{value:.0$}", (-power).max(0) as usize) } else { format!("{lead}e{power}") };
        (value, text.replace('-', "−"))
    };
    let powers = (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
    powers.flat_map(|power| leads.iter().map(move |&lead| tick(lead, power))).collect()
}
