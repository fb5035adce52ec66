//! Lays a figure out and draws it.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor, WHITE};

use super::axis::Scale;
use super::canvas::{Canvas, Font, document};
use super::{Figure, Mark, Panel, Point};

/// The first six are Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [u32; 16] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x222222, 0xf0e442,
    0x99ddbb, 0xffb3a7, 0x8c5a2b, 0xb9a6f0, 0x115522,
];
const GREY: RGBColor = RGBColor(0x57, 0x60, 0x6a);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);

const TITLE: Font = Font { bold: true, ..Font::new(16.0, HPos::Left) };
const SUBTITLE: Font = Font::new(12.0, HPos::Left);
const HEADING: Font = Font { bold: true, ..Font::new(13.0, HPos::Left) };
const LABEL: Font = Font::new(12.0, HPos::Center);
const SMALL: Font = Font::new(11.0, HPos::Left);
const TICK: Font = Font { colour: GREY, ..Font::new(11.0, HPos::Right) };

const MARGIN: f64 = 14.0;
const ROW: f64 = 18.0;
const SWATCH: f64 = 22.0;
const LONGEST_TICK: f64 = 130.0;

pub(super) fn figure(figure: &Figure) -> String {
    let (width, height) = figure.panel_size;
    let frames: Vec<Frame> = figure.panels.iter().map(|panel| Frame::new(panel, figure.panel_size)).collect();
    let most = |size: &dyn Fn(&Frame) -> f64| frames.iter().map(size).fold(0.0, f64::max);
    let left = most(&|frame| widest(&frame.y) + if frame.panel.y.label.is_empty() { 8.0 } else { 30.0 });
    let (cell_width, columns) = (left + width + 20.0, figure.columns.min(frames.len()).max(1));
    let page_width = 2.0 * MARGIN + cell_width * columns as f64;

    // Panels with the same entries share one legend, under the title.
    let everything = names(&figure.panels);
    let shared = frames.len() > 1 && figure.panels.iter().all(|panel| names([panel]) == everything);
    let legend = |panel| Legend::new(if shared { Vec::new() } else { vec![panel] }, width);
    let common = Legend::new(figure.panels.iter().filter(|_| shared).collect(), page_width - 2.0 * MARGIN);
    let title_height =
        if figure.title.is_empty() { 0.0 } else { 28.0 } + if figure.subtitle.is_empty() { 0.0 } else { ROW };

    let (mut top, mut corners) = (MARGIN + title_height + common.height, Vec::new());
    for row in frames.chunks(columns) {
        let above = |frame: &Frame| if frame.panel.title.is_empty() { 6.0 } else { 24.0 };
        top += row.iter().map(|frame| above(frame) + legend(frame.panel).height).fold(0.0, f64::max);
        corners.extend((0..row.len()).map(|column| (MARGIN + left + column as f64 * cell_width, top)));
        top += height + row.iter().map(Frame::below).fold(0.0, f64::max) + 8.0;
    }
    let colour = |name: &str| match everything.iter().position(|known| *known == name) {
        Some(at) => rgb(PALETTE[at % PALETTE.len()]),
        None => GREY,
    };
    document((page_width, top + 4.0), |canvas| {
        canvas.text(&TITLE.shorten(&figure.title, page_width - 2.0 * MARGIN), (MARGIN, MARGIN + 8.0), TITLE);
        canvas.text(&SUBTITLE.shorten(&figure.subtitle, page_width - 2.0 * MARGIN), (MARGIN, MARGIN + 29.0), SUBTITLE);
        common.draw(canvas, (MARGIN, MARGIN + title_height), &colour);
        for (mut frame, (x, y)) in frames.into_iter().zip(corners) {
            frame.corner = (x, y);
            let legend = legend(frame.panel);
            canvas.text(&HEADING.shorten(&frame.panel.title, width + 20.0), (x, y - legend.height - 13.0), HEADING);
            legend.draw(canvas, (x, y - legend.height - 2.0), &colour);
            frame.draw_axes(canvas);
            frame.panel.marks.iter().for_each(|(name, mark)| frame.draw_mark(canvas, mark, colour(name)));
        }
    })
}

/// The names of the marks, in order of first use.
fn names<'a>(panels: impl IntoIterator<Item = &'a Panel>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (name, _) in panels.into_iter().flat_map(|panel| &panel.marks) {
        if !name.is_empty() && !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    names
}

fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

fn widest(scale: &Scale) -> f64 {
    scale.ticks.iter().map(|(_, text)| TICK.width(text).min(LONGEST_TICK)).fold(0.0, f64::max)
}

/// Named swatches in wrapped rows.
struct Legend<'a> {
    panels: Vec<&'a Panel>,
    entries: Vec<(&'a str, Point)>,
    width: f64,
    height: f64,
}

impl<'a> Legend<'a> {
    fn new(panels: Vec<&'a Panel>, width: f64) -> Self {
        let (mut x, mut height, mut entries) = (f64::INFINITY, 0.0, Vec::new());
        for name in names(panels.iter().copied()) {
            let needed = SWATCH + 5.0 + SMALL.width(name);
            if x + needed > width {
                (x, height) = (0.0, height + ROW);
            }
            entries.push((name, (x, height - ROW / 2.0)));
            x += needed + 14.0;
        }
        Self { panels, entries, width, height }
    }

    fn draw(&self, canvas: &Canvas<'_>, corner: Point, colour: &dyn Fn(&str) -> RGBColor) {
        for &(name, (x, y)) in &self.entries {
            let (x, y, colour) = (corner.0 + x, corner.1 + y, colour(name));
            let marks = || self.panels[0].marks.iter().filter(|(other, _)| other == name).map(|(_, mark)| mark);
            if marks().any(|mark| matches!(mark, Mark::Band(_))) {
                canvas.rectangle((x, y - 5.0), (x + SWATCH, y + 5.0), colour.mix(0.18));
            }
            if let Some(Mark::Blocks { hollow, .. }) = marks().find(|mark| matches!(mark, Mark::Blocks { .. })) {
                block(canvas, (x, y - 5.0), (x + SWATCH, y + 5.0), colour, *hollow);
            }
            if let Some(Mark::Line { dashed, .. }) = marks().find(|mark| matches!(mark, Mark::Line { .. })) {
                canvas.line(&[(x, y), (x + SWATCH, y)], colour, 1.8, *dashed);
            }
            if marks().any(|mark| matches!(mark, Mark::Faint(_))) {
                canvas.line(&[(x, y), (x + SWATCH, y)], colour.mix(0.5), 1.0, false);
            }
            if marks().any(|mark| matches!(mark, Mark::Points(_))) {
                canvas.dot((x + SWATCH / 2.0, y), 3.2, colour.into());
            }
            canvas.text(&SMALL.shorten(name, self.width - SWATCH), (x + SWATCH + 5.0, y), SMALL);
        }
    }
}

/// A panel with its scales and its place on the page.
struct Frame<'a> {
    panel: &'a Panel,
    x: Scale,
    y: Scale,
    corner: Point,
    size: Point,
}

impl<'a> Frame<'a> {
    fn new(panel: &'a Panel, size: Point) -> Self {
        let mut points: Vec<Point> = Vec::new();
        for (_, mark) in &panel.marks {
            match mark {
                Mark::Line { points: more, .. } | Mark::Points(more) => points.extend(more),
                Mark::Band(spread) => points.extend(spread.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)])),
                Mark::Cells(cells) => points.extend(cells.iter().flat_map(|&(a, b, _)| [a, b])),
                Mark::Blocks { corners, .. } => points.extend(corners.iter().flat_map(|&(a, b)| [a, b])),
                Mark::Faint(line) => points.extend(line),
                Mark::Bars(bars) => points.extend(bars.iter().flat_map(|&(a, b, _)| [a, b])),
                Mark::Note(at, _) | Mark::Entry(at, ..) => points.push(*at),
            }
        }
        let room = |named: &[String], length: f64, apart: f64| length / if named.is_empty() { apart } else { 12.0 };
        let x = panel.x.fit(points.iter().map(|point| point.0), room(&panel.x.categories, size.0, 42.0) as usize);
        let y = panel.y.fit(points.iter().map(|point| point.1), room(&panel.y.categories, size.1, 28.0) as usize);
        Self { panel, x, y, corner: (0.0, 0.0), size }
    }

    /// Whether the horizontal ticks stand upright, for lack of room.
    fn crowded(&self) -> bool {
        (widest(&self.x) + 3.0) * self.x.ticks.len().saturating_sub(1) as f64 > self.size.0
            || !self.panel.x.categories.is_empty() && widest(&self.x) * self.x.ticks.len() as f64 > self.size.0
    }

    /// The height of the horizontal axis's ticks and label.
    fn below(&self) -> f64 {
        let ticks = if self.crowded() { widest(&self.x) } else { 12.0 };
        8.0 + ticks + if self.panel.x.label.is_empty() { 0.0 } else { 20.0 }
    }

    fn shares(&self, (x, y): Point) -> Point {
        (self.x.share(x), self.y.share(y))
    }

    /// The nearest place in the panel to the given shares of its axes.
    fn pixel(&self, (x, y): Point) -> Point {
        (self.corner.0 + x.clamp(0.0, 1.0) * self.size.0, self.corner.1 + (1.0 - y.clamp(0.0, 1.0)) * self.size.1)
    }

    fn visible(&self, point: Point) -> Option<Point> {
        let (shares, inside) = (self.shares(point), -1e-9..=1.0 + 1e-9);
        (inside.contains(&shares.0) && inside.contains(&shares.1)).then(|| self.pixel(shares))
    }

    fn draw_axes(&self, canvas: &Canvas<'_>) {
        let ((left, bottom), (right, top)) = (self.pixel((0.0, 0.0)), self.pixel((1.0, 1.0)));
        let (panel, upright) = (self.panel, self.crowded());
        let grid = panel.x.categories.is_empty() || panel.y.categories.is_empty();
        for (share, text) in &self.x.ticks {
            let x = self.pixel((*share, 0.0)).0;
            canvas.line(&[(x, if grid { top } else { bottom }), (x, bottom + 3.0)], GRID, 1.0, false);
            let (y, align) = if upright { (bottom + 6.0, HPos::Right) } else { (bottom + 12.0, HPos::Center) };
            canvas.text(&TICK.shorten(text, LONGEST_TICK), (x, y), Font { upright, align, ..TICK });
        }
        for (share, text) in &self.y.ticks {
            let y = self.pixel((0.0, *share)).1;
            canvas.line(&[(left - 3.0, y), (if grid { right } else { left }, y)], GRID, 1.0, false);
            canvas.text(&TICK.shorten(text, LONGEST_TICK), (left - 6.0, y), TICK);
        }
        canvas.line(&[(left, top), (left, bottom), (right, bottom)], rgb(0x9aa3ad), 1.0, false);
        let x_label = LABEL.shorten(&panel.x.label, self.size.0 + 30.0);
        canvas.text(&x_label, ((left + right) / 2.0, bottom + self.below() - 8.0), LABEL);
        let y_label = LABEL.shorten(&panel.y.label, self.size.1 + 30.0);
        canvas.text(&y_label, (left - widest(&self.y) - 20.0, (top + bottom) / 2.0), Font { upright: true, ..LABEL });
    }

    /// The pixels of each stretch of a line that lies within the panel.
    fn runs(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let shares: Vec<Point> = points.iter().map(|&point| self.shares(point)).collect();
        let pieces: Vec<[Point; 2]> = shares.windows(2).filter_map(|ends| clip(ends[0], ends[1])).collect();
        let pixels = |run: &[[Point; 2]]| {
            [run[0][0]].into_iter().chain(run.iter().map(|piece| piece[1])).map(|shares| self.pixel(shares)).collect()
        };
        pieces.chunk_by(|a, b| a[1] == b[0]).map(pixels).collect()
    }

    fn draw_mark(&self, canvas: &Canvas<'_>, mark: &Mark, colour: RGBColor) {
        match mark {
            Mark::Line { points, dashed } => {
                let width = if points.len() > 300 { 1.1 } else { 1.8 };
                self.runs(points).iter().for_each(|run| canvas.line(run, colour, width, *dashed));
            }
            Mark::Faint(points) => {
                self.runs(points).iter().for_each(|run| canvas.line(run, colour.mix(0.35), 0.8, false));
            }
            Mark::Bars(bars) => {
                for &(a, b, is_negative) in bars {
                    let colour = rgb(PALETTE[usize::from(is_negative)]).into();
                    canvas.rectangle(self.pixel(self.shares(a)), self.pixel(self.shares(b)), colour);
                }
            }
            Mark::Points(points) => {
                let (radius, opacity) = if points.len() > 40 { (2.3, 0.6) } else { (3.2, 0.9) };
                let shown = points.iter().filter_map(|&point| self.visible(point));
                shown.for_each(|at| canvas.dot(at, radius, colour.mix(opacity)));
            }
            Mark::Band(spread) => {
                let lows = spread.iter().map(|&(x, low, _)| (x, low));
                let outline = lows.chain(spread.iter().rev().map(|&(x, _, high)| (x, high)));
                let outline = outline.map(|point| self.pixel(self.shares(point))).filter(|(x, y)| !(x + y).is_nan());
                canvas.polygon(&outline.collect::<Vec<_>>(), colour.mix(0.18));
            }
            Mark::Cells(cells) => {
                for &(a, b, strength) in cells.iter().filter(|cell| cell.2.abs() > 0.004) {
                    let tint = rgb(PALETTE[usize::from(strength < 0.0)]).mix((strength.abs() * 100.0).ceil() / 100.0);
                    canvas.rectangle(self.pixel(self.shares(a)), self.pixel(self.shares(b)), tint);
                }
            }
            Mark::Blocks { corners, hollow } => {
                let pixels = corners.iter().map(|&(a, b)| (self.pixel(self.shares(a)), self.pixel(self.shares(b))));
                let pixels = Vec::from_iter(pixels);
                // Blocks less than a pixel apart are drawn as one, and each is wide enough to be seen.
                for run in pixels.chunk_by(|a, b| a.0.1 == b.0.1 && (b.0.0 - a.1.0).abs() < 0.5) {
                    let (from, to) = (run[0].0, run[run.len() - 1].1);
                    block(canvas, from, (to.0.max(from.0 + 0.5), to.1), colour, *hollow);
                }
            }
            Mark::Note(at, text) => {
                let Some((x, y)) = self.visible(*at) else { return };
                let fits = x + 6.0 + SMALL.width(text) < self.corner.0 + self.size.0 + 16.0;
                let (x, align) = if fits { (x + 6.0, HPos::Left) } else { (x - 6.0, HPos::Right) };
                canvas.text(text, (x, y + 11.0), Font { align, ..SMALL });
            }
            Mark::Entry(at, text, strength) => {
                let width = self.size.0 / self.panel.x.categories.len() as f64;
                let height = self.size.1 / self.panel.y.categories.len() as f64;
                if SMALL.width(text) <= width && SMALL.size <= height {
                    let colour = if strength.abs() > 0.65 { WHITE } else { SMALL.colour };
                    canvas.text(text, self.pixel(self.shares(*at)), Font { colour, align: HPos::Center, ..SMALL });
                }
            }
        }
    }
}

fn block(canvas: &Canvas<'_>, a: Point, b: Point, colour: RGBColor, hollow: bool) {
    if hollow {
        canvas.line(&[a, (b.0, a.1), b, a, (a.0, b.1), b], GREY, 1.0, false);
        canvas.line(&[(a.0, b.1), (b.0, a.1)], GREY, 1.0, false);
    } else {
        canvas.rectangle(a, b, colour.into());
    }
}

/// The part of a segment inside the unit square (Liang and Barsky).
fn clip(a: Point, b: Point) -> Option<[Point; 2]> {
    let (mut enter, mut leave) = (0.0f64, 1.0f64);
    for (from, to) in [(a.0, b.0), (a.1, b.1)] {
        let (low, high) = ((-1e-9 - from) / (to - from), (1.0 + 1e-9 - from) / (to - from));
        (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
    }
    let at = |along: f64| (a.0 * (1.0 - along) + b.0 * along, a.1 * (1.0 - along) + b.1 * along);
    (enter <= leave && (a.0 + a.1 + b.0 + b.1).is_finite()).then(|| [at(enter), at(leave)])
}
