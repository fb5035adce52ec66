//! The horizontal axis of a figure that runs along a case.

use pathlearn::path_io::Spelling;
use pathlearn::{AxisKind, Span};

use crate::plot::Panel;
use crate::words::{axis_name, time_unit};

/// Ticks as large as Unix time cannot be read.
const LARGEST_TICK: f64 = 1e7;

/// How places on a span are written where no file says how: dates in ISO 8601 and UTC.
pub(crate) fn plain_spelling(span: Span) -> Spelling {
    if span.kind == AxisKind::Dates { Spelling::iso(span.start) } else { Spelling::Number }
}

/// Places shares of a span on a figure's axis.
pub(crate) struct Ruler {
    start: f64,
    length: f64,
    pub label: String,
}

impl Ruler {
    /// Dates and huge stamps are drawn as the time since the first, which the label gives in this `spelling`.
    pub fn new(span: Span, spelling: &Spelling) -> Self {
        let first = || spelling.write_time(span.start);
        match span.kind {
            AxisKind::Dates => {
                let fits = |&seconds: &f64| span.length >= 3.0 * seconds;
                let unit = [86_400.0, 3600.0, 60.0].into_iter().find(fits).unwrap_or(1.0);
                Self { start: 0.0, length: span.length / unit, label: format!("{} since {}", time_unit(unit), first()) }
            }
            _ if span.start.abs() > LARGEST_TICK => {
                Self { start: 0.0, length: span.length, label: format!("{} since {}", axis_name(span.kind), first()) }
            }
            _ => Self { start: span.start, length: span.length, label: axis_name(span.kind) },
        }
    }

    pub fn at(&self, share: f64) -> f64 {
        self.start + share * self.length
    }

    /// The ends of one of so many equal stretches.
    pub fn stretch(&self, stretch: usize, stretches: usize) -> (f64, f64) {
        (self.at(stretch as f64 / stretches as f64), self.at((stretch + 1) as f64 / stretches as f64))
    }

    /// A channel of a case, laid along the whole axis.
    pub fn curve(&self, path: pathlearn::paths::Path<'_>, channel: usize) -> Vec<(f64, f64)> {
        let share = |time: f64| if path.duration() > 0.0 { time / path.duration() } else { 0.5 };
        path.channel(channel).points().map(|(time, value)| (self.at(share(time)), value)).collect()
    }

    /// An empty panel along this axis. Of panels above each other, only the last has the axis's label.
    pub fn panel(&self, title: &str, y_label: &str, is_last: bool) -> Panel {
        Panel::new(title, if is_last { &self.label } else { "" }, y_label).x_range(self.at(0.0), self.at(1.0))
    }
}
