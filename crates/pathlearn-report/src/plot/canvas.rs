//! Shapes and text at fractional pixel positions, through plotters.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Point;

/// plotters takes whole coordinates, so everything is drawn this many times larger and shown at its true size.
const ZOOM: f64 = 10.0;
/// plotters divides a font's size by this.
const FONT_FACTOR: f64 = 1.24;

pub(super) const INK: RGBColor = RGBColor(0x22, 0x27, 0x2e);

/// How a piece of text looks, and which part of it lies at its position.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub bold: bool,
    pub upright: bool,
    pub align: HPos,
}

impl Font {
    pub const fn new(size: f64, align: HPos) -> Self {
        Self { size, colour: INK, bold: false, upright: false, align }
    }

    /// An estimate: the viewer chooses the typeface.
    pub fn width(&self, text: &str) -> f64 {
        let share = |c: char| match c {
            ' ' | '.' | ',' | ':' | ';' | '(' | ')' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' => 0.35,
            'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 1.0,
            'A'..='Z' => 0.72,
            _ => 0.62,
        };
        self.size * if self.bold { 1.1 } else { 1.0 } * text.chars().map(share).sum::<f64>()
    }

    /// The text, cut short if it is wider than `room`.
    pub fn shorten(&self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let mut used = self.size;
        let fits = |c: &char| {
            used += self.width(c.encode_utf8(&mut [0; 4]));
            used <= room
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }
}

pub(super) struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// The SVG document of whatever `paint` draws on a white page.
pub(super) fn document(size: Point, paint: impl FnOnce(&Canvas<'_>)) -> String {
    let (mut svg, size) = (String::new(), (size.0.ceil(), size.1.ceil()));
    let (width, height) = zoom(size);
    {
        let canvas = Canvas(SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area());
        canvas.rectangle((0.0, 0.0), size, WHITE.into());
        paint(&canvas);
    }
    let shown = format!(r#"width="{}" height="{}" stroke-linejoin="round""#, size.0, size.1);
    svg.replacen(&format!(r#"width="{width}" height="{height}""#), &shown, 1)
}

impl<'a> Canvas<'a> {
    pub fn line(&self, points: &[Point], colour: impl Color, width: f64, dashed: bool) {
        let (points, style) = (thin(points), colour.stroke_width((width * ZOOM) as u32));
        if dashed {
            self.draw(DashedPathElement::new(points, 6.0 * ZOOM, 4.0 * ZOOM, style));
        } else {
            self.draw(PathElement::new(points, style));
        }
    }

    pub fn dot(&self, at: Point, radius: f64, colour: RGBAColor) {
        self.draw(Circle::new(zoom(at), radius * ZOOM, colour.filled()));
    }

    pub fn polygon(&self, corners: &[Point], colour: RGBAColor) {
        self.draw(Polygon::new(thin(corners), colour.filled()));
    }

    pub fn rectangle(&self, a: Point, b: Point, colour: RGBAColor) {
        self.draw(Rectangle::new([zoom(a), zoom(b)], colour.filled()));
    }

    /// plotters escapes markup. Characters that XML cannot hold at all are replaced here.
    pub fn text(&self, text: &str, at: Point, font: Font) {
        let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
        let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if font.upright { FontTransform::Rotate270 } else { FontTransform::None };
        let face = FontDesc::new(FontFamily::SansSerif, font.size * ZOOM * FONT_FACTOR, weight).transform(turn);
        if !text.is_empty() {
            self.draw(Text::new(text, zoom(at), face.color(&font.colour).pos(Pos::new(font.align, VPos::Center))));
        }
    }

    fn draw<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.0.draw(&element).expect("drawing into a string cannot fail");
    }
}

fn zoom((x, y): Point) -> (i32, i32) {
    ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32)
}

/// Of each run of points within one pixel's width, keeps the ends and the extremes.
fn thin(points: &[Point]) -> Vec<(i32, i32)> {
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| a.0.floor() == b.0.floor()) {
        let by_height = |a: &usize, b: &usize| run[*a].1.total_cmp(&run[*b].1);
        let (low, high) = ((0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height));
        let mut chosen = [0, low.unwrap_or(0), high.unwrap_or(0), run.len() - 1];
        chosen.sort_unstable();
        kept.extend(chosen.map(|at| zoom(run[at])));
    }
    kept.dedup();
    kept
}
