//! Figures as SVG: panels of lines, points, bands and heat maps.
//!
//! ```
//! use pathlearn_report::plot::{Figure, Panel};
//!
//! let panel = Panel::new("Accuracy", "training cases", "accuracy")
//!     .log_x()
//!     .band("ERM", [(10.0, 0.6, 0.8), (100.0, 0.85, 0.95)])
//!     .line("ERM", [(10.0, 0.7), (100.0, 0.9)]);
//! assert!(Figure::new("Learning curve", [panel]).svg().contains("<polyline"));
//! ```
//!
//! Marks of one name share a colour throughout a figure, and one legend entry. Marks named `""` are grey and have no
//! entry. A point that an axis cannot show (NaN, or zero on a log axis) is left out. All text is escaped.

mod axis;
mod canvas;
mod draw;

use std::path::Path;

use axis::Axis;

type Point = (f64, f64);

/// A titled grid of panels.
#[derive(Clone, Debug)]
pub struct Figure {
    title: String,
    subtitle: String,
    panels: Vec<Panel>,
    columns: usize,
    panel_size: Point,
}

impl Figure {
    /// The panels in rows of up to three. An empty title takes no room.
    pub fn new(title: impl Into<String>, panels: impl IntoIterator<Item = Panel>) -> Self {
        let panels: Vec<Panel> = panels.into_iter().collect();
        let columns = if panels.len() == 4 { 2 } else { panels.len().clamp(1, 3) };
        let panel_size = if columns == 1 { (560.0, 320.0) } else { (340.0, 240.0) };
        Self { title: title.into(), subtitle: String::new(), panels, columns, panel_size }
    }

    /// Puts a line of plain text under the title.
    pub fn subtitle(self, subtitle: String) -> Self {
        Self { subtitle, ..self }
    }

    /// Sets the number of panels in a row.
    pub fn columns(self, columns: usize) -> Self {
        Self { columns: columns.max(1), ..self }
    }

    /// Sets the size in pixels of each panel's plotting area. Titles and labels are laid out around it.
    pub fn panel_size(self, width: f64, height: f64) -> Self {
        Self { panel_size: (width, height), ..self }
    }

    /// The SVG document.
    pub fn svg(&self) -> String {
        draw::figure(self)
    }

    /// Writes the SVG document, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), pathlearn::path_io::Error> {
        pathlearn::path_io::write_atomically(path, |out| out.write_all(self.svg().as_bytes()))
    }
}

/// One pair of axes and the marks on them, drawn in the order given.
#[derive(Clone, Debug)]
pub struct Panel {
    title: String,
    x: Axis,
    y: Axis,
    marks: Vec<(String, Mark)>,
}

#[derive(Clone, Debug)]
enum Mark {
    Line {
        points: Vec<Point>,
        dashed: bool,
    },
    /// A thin and pale line.
    Faint(Vec<Point>),
    Points(Vec<Point>),
    Band(Vec<(f64, f64, f64)>),
    /// Opposite corners, which may be infinite, and a strength in [−1, 1].
    Cells(Vec<(Point, Point, f64)>),
    /// Opposite corners, and whether the bar is of a negative amount.
    Bars(Vec<(Point, Point, bool)>),
    /// Rectangles by their opposite corners.
    Blocks {
        corners: Vec<(Point, Point)>,
        hollow: bool,
    },
    /// Text beside a point.
    Note(Point, String),
    /// Text in the middle of a cell of the given strength.
    Entry(Point, String, f64),
}

impl Panel {
    /// An empty panel with linear axes that fit their marks.
    pub fn new(title: impl Into<String>, x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        Self { title: title.into(), x: Axis::new(x_label.into()), y: Axis::new(y_label.into()), marks: Vec::new() }
    }

    /// Puts the name of what it shows before its title.
    pub fn of(self, name: &str) -> Self {
        Self { title: format!("{name}: {}", self.title), ..self }
    }

    /// Makes the horizontal axis logarithmic.
    pub fn log_x(mut self) -> Self {
        self.x.log = true;
        self
    }

    /// Makes the vertical axis logarithmic.
    pub fn log_y(mut self) -> Self {
        self.y.log = true;
        self
    }

    /// Fixes the horizontal range. Marks are clipped to it.
    pub fn x_range(mut self, from: f64, to: f64) -> Self {
        self.x.range = Some((from, to));
        self
    }

    /// Fixes the vertical range. Marks are clipped to it.
    pub fn y_range(mut self, from: f64, to: f64) -> Self {
        self.y.range = Some((from, to));
        self
    }

    /// Names the horizontal positions 0, 1, 2, … in place of numbers.
    pub fn x_categories(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.x.categories = names.into_iter().map(Into::into).collect();
        let count = self.x.categories.len() as f64;
        self.x_range(-0.5, count - 0.5)
    }

    /// Names the vertical positions 0, 1, 2, …, from the top down.
    pub fn y_categories(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.y.categories = names.into_iter().map(Into::into).collect();
        let count = self.y.categories.len() as f64;
        self.y_range(count - 0.5, -0.5)
    }

    /// A solid line through (x, y) points.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.mark(name, Mark::Line { points: points.into_iter().collect(), dashed: false })
    }

    /// A dashed line, as for a bound or a reference.
    pub fn dashed(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.mark(name, Mark::Line { points: points.into_iter().collect(), dashed: true })
    }

    /// A thin and pale line, as one of many behind another.
    pub fn faint(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.mark(name, Mark::Faint(points.into_iter().collect()))
    }

    /// A named horizontal bar for each amount, from the top down: blue above zero, and orange below.
    pub fn bars(self, amounts: impl IntoIterator<Item = (String, f64)>) -> Self {
        let (names, amounts): (Vec<String>, Vec<f64>) = amounts.into_iter().unzip();
        let bar = |(at, &amount): (usize, &f64)| ((0.0, at as f64 - 0.35), (amount, at as f64 + 0.35), amount < 0.0);
        self.y_categories(names).mark("", Mark::Bars(amounts.iter().enumerate().map(bar).collect()))
    }

    /// An upright bar for each (from, to, amount), coloured as in [`Self::bars`].
    pub fn columns(self, amounts: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let column = |(from, to, amount): (f64, f64, f64)| {
            let margin = 0.06 * (to - from);
            ((from + margin, 0.0), (to - margin, amount), amount < 0.0)
        };
        self.mark("", Mark::Bars(amounts.into_iter().map(column).collect()))
    }

    /// A dot at each (x, y).
    pub fn points(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.mark(name, Mark::Points(points.into_iter().collect()))
    }

    /// A translucent band through (x, low, high), for the spread around a line.
    pub fn band(self, name: &str, spread: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        self.mark(name, Mark::Band(spread.into_iter().collect()))
    }

    /// Solid rectangles, each given by two opposite corners.
    pub fn blocks(self, name: &str, corners: Vec<(Point, Point)>) -> Self {
        self.mark(name, Mark::Blocks { corners, hollow: false })
    }

    /// As [`Self::blocks`], in grey and crossed out.
    pub fn hollow_blocks(self, name: &str, corners: Vec<(Point, Point)>) -> Self {
        self.mark(name, Mark::Blocks { corners, hollow: true })
    }

    /// Text beside a point.
    pub fn note(self, at: Point, text: impl Into<String>) -> Self {
        self.mark("", Mark::Note(at, text.into()))
    }

    /// Tints each (from, to, strength) over the panel's height: blue up to a strength of 1, orange down to −1.
    pub fn shade(self, stretches: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let cell = |(from, to, strength): (f64, f64, f64)| {
            ((from, f64::NEG_INFINITY), (to, f64::INFINITY), 0.6 * strength.clamp(-1.0, 1.0))
        };
        self.mark("", Mark::Cells(stretches.into_iter().map(cell).collect()))
    }

    /// A grid of named rows and columns. `cell(row, column)` gives a strength, as in [`Self::shade`], and a text,
    /// which is shown where it fits.
    pub fn heat_map(self, rows: &[String], columns: &[String], cell: impl Fn(usize, usize) -> (f64, String)) -> Self {
        let (mut cells, mut entries) = (Vec::new(), Vec::new());
        for (row, column) in (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (row, column))) {
            let ((strength, text), x, y) = (cell(row, column), column as f64, row as f64);
            cells.push(((x - 0.5, y - 0.5), (x + 0.5, y + 0.5), strength));
            entries.extend((!text.is_empty()).then(|| (String::new(), Mark::Entry((x, y), text, strength))));
        }
        let mut panel = self.x_categories(columns).y_categories(rows).mark("", Mark::Cells(cells));
        panel.marks.extend(entries);
        panel
    }

    fn mark(mut self, name: &str, mark: Mark) -> Self {
        self.marks.push((name.into(), mark));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let names = ["<b>&\u{0}".to_string()];
        let panel = Panel::new("<i>", "</svg>", "y").heat_map(&names, &names, |_, _| (1.0, "<u>".into()));
        let svg = Figure::new("<script>", [panel.line("<a>", [(0.0, 0.0), (0.4, 0.4)])]).svg();
        assert!(["<b>", "<i>", "<u>", "<a>", "<script>", "\u{0}"].iter().all(|raw| !svg.contains(raw)), "{svg}");
        assert!(svg.contains("&lt;b&gt;&amp;") && svg.matches("</svg>").count() == 1);
    }

    #[test]
    fn awkward_numbers_are_drawn_or_left_out() {
        for values in [[0.0, 0.0], [1e9, 1e9 + 1e-6], [f64::NAN, f64::INFINITY], [-1e308, 1e308], [1e-320, 2e-320]] {
            let panel = Panel::new("", "", "").line("a", values.map(|value| (value, value)));
            let svg = Figure::new("", [panel.clone().log_y(), panel]).svg();
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}");
        }
    }

    #[test]
    fn a_long_line_costs_no_more_than_its_pixels() {
        let points = (0..300_000).map(|at| (f64::from(at), f64::from(at).sin()));
        assert!(Figure::new("", [Panel::new("", "", "").line("", points)]).svg().len() < 100_000);
    }
}
