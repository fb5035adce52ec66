//! The plot of a timeline. What it keeps of a recording does not grow with the recording's length.

use pathlearn::path_io::{Recordings, Stamp, Truth};
use pathlearn::{Model, Progress};

use pathlearn_report::plot::{Figure, Panel};
use pathlearn_report::words::rounded;

const MOST_RECORDINGS: usize = 6;
const MOST_CHANNELS: usize = 6;
/// A signal is kept as the extremes of so many runs of rows, which is about one for each pixel.
const BUCKETS: usize = 1000;
/// Of its lane's height of 1, a band or a signal takes this much on either side of the middle.
const REACH: f64 = 0.42;

/// The first recordings, as they are drawn.
pub(crate) struct Tracks {
    tracks: Vec<Track>,
    recordings: usize,
    /// The name of each channel that is drawn, its place in a row, and the length of a row.
    channels: Vec<(String, usize)>,
    width: usize,
    /// The model's classes, and then any other true labels. A regressor has none.
    labels: Vec<String>,
    is_curve: bool,
    axis: Axis,
}

/// How stamps become positions.
enum Axis {
    /// As they are, under this name.
    Own(&'static str),
    /// As the time since the recording's first stamp, which is spelt by this, in units of so many seconds if known.
    Since(Box<dyn Fn(Stamp) -> String>, Option<f64>),
}

#[derive(Default)]
struct Track {
    id: String,
    bucket_rows: usize,
    first: Option<Stamp>,
    /// Times count from the first stamp.
    latest: f64,
    signals: Vec<Outline>,
    /// For a regressor.
    values: Outline,
    targets: Outline,
    /// For a classifier. An unfamiliar segment has no label.
    given: Vec<Band>,
    truth: Vec<Band>,
}

struct Band {
    from: f64,
    to: f64,
    label: Option<usize>,
}

/// The lowest and the highest point of each bucket. A point of NaN breaks the line.
#[derive(Clone, Default)]
struct Outline {
    points: Vec<(f64, f64)>,
    bucket: Option<usize>,
}

impl Outline {
    fn add(&mut self, bucket: usize, point: (f64, f64)) {
        if point.1.is_nan() {
            return;
        }
        match &mut self.points[..] {
            [.., low, high] if self.bucket == Some(bucket) => {
                *low = if point.1 < low.1 { point } else { *low };
                *high = if point.1 > high.1 { point } else { *high };
            }
            _ => self.points.extend([point, point]),
        }
        self.bucket = Some(bucket);
    }

    fn interrupt(&mut self) {
        if self.bucket.take().is_some() {
            self.points.extend([(f64::NAN, f64::NAN); 2]);
        }
    }

    fn in_time_order(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points
            .chunks(2)
            .flat_map(|ends| if ends[0].0 <= ends[1].0 { [ends[0], ends[1]] } else { [ends[1], ends[0]] })
    }

    fn range(&self) -> (f64, f64) {
        self.points.iter().fold((f64::NAN, f64::NAN), |(low, high), point| (low.min(point.1), high.max(point.1)))
    }
}

impl Tracks {
    pub fn new(model: &Model, recordings: &Recordings) -> Self {
        let (data, width) = (&recordings.data, recordings.channel_count());
        let places = model.channels().find(width, data.channels.as_deref(), true).unwrap_or_default();
        let places = places.into_iter().flatten().take(MOST_CHANNELS);
        let channels = Vec::from_iter(places.map(|place| (data.channel_name(place).into_owned(), place)));
        let track = |recording: usize| Track {
            id: data.ids.as_ref().map_or(String::new(), |ids| ids[recording].clone()),
            bucket_rows: recordings.rows(recording).div_ceil(BUCKETS).max(1),
            signals: vec![Outline::default(); channels.len()],
            ..Track::default()
        };
        let tracks = (0..recordings.len().min(MOST_RECORDINGS)).map(track).collect();
        let axis = match (recordings.has_stamps(), data.time_unit) {
            (true, unit) => Axis::Since(Box::new(recordings.spelling()), unit),
            (false, Some(_)) => Axis::Own("seconds"),
            (false, None) => Axis::Own("row"),
        };
        let is_curve = model.task() == pathlearn::Task::Regression;
        Self { tracks, recordings: recordings.len(), channels, width, labels: Vec::new(), is_curve, axis }
    }

    pub fn add(&mut self, Progress { part, labels, timeline }: Progress<'_>) {
        let Some(track) = self.tracks.get_mut(part.recording) else { return };
        let Some(first) = track.first.or(part.stamps.first().copied()) else { return };
        track.first = Some(first);
        self.labels.clone_from(&labels.names);
        for (index, (stamp, values)) in part.stamps.iter().zip(part.values.chunks(self.width)).enumerate() {
            let (row, time) = (part.first_row + index, stamp.since(first));
            let (bucket, follows_outage) = (row / track.bucket_rows, part.outages.binary_search(&row).is_ok());
            if follows_outage {
                track.signals.iter_mut().chain([&mut track.targets]).for_each(Outline::interrupt);
            }
            for (signal, (_, place)) in track.signals.iter_mut().zip(&self.channels) {
                signal.add(bucket, (time, values[*place]));
            }
            if let Truth::Numbers(targets) = &part.truth {
                track.targets.add(bucket, (time, targets[index]));
            }
            let label = labels.at(part, index);
            let open = track.truth.last_mut().filter(|_| !follows_outage);
            if open.map(|band| (band.to = time, band.label).1) != Some(label) {
                track.truth.push(Band { from: time, to: time, label });
            }
            track.latest = time;
        }
        for segment in timeline.segments() {
            track.given.push(Band {
                from: segment.start.since(first),
                to: segment.end.since(first),
                label: segment.class,
            });
        }
        for point in timeline.points() {
            track.values.add(point.row / track.bucket_rows, (point.time.since(first), point.value));
        }
    }

    pub fn figure(&self, name: &str) -> Figure {
        let title = match self.recordings {
            count if count > self.tracks.len() => {
                format!("{name}: the first {} of {count} recordings", self.tracks.len())
            }
            _ => name.into(),
        };
        let has_truth = self.tracks.iter().flat_map(|track| &track.truth).any(|band| band.label.is_some());
        let bands: &[&str] = if self.is_curve {
            &[]
        } else if has_truth {
            &["predicted", "true"]
        } else {
            &["predicted"]
        };
        let panels = self.tracks.iter().flat_map(|track| {
            let curve = self.is_curve.then(|| self.curve(track));
            curve.into_iter().chain([self.lanes(track, bands)])
        });
        let height = (34.0 * (bands.len() + self.channels.len()) as f64).max(140.0);
        Figure::new(title, panels).columns(1).panel_size(900.0, height)
    }

    /// An empty panel across a recording, and the position on it of a time.
    fn panel(&self, track: &Track, title: &str, y_label: &str) -> (Panel, impl Fn(f64) -> f64) {
        let first = track.first.unwrap_or_default();
        let (label, origin, scale) = match &self.axis {
            Axis::Own(label) => (label.to_string(), first.value(), 1.0),
            // Plain numbers near zero read best as they are.
            Axis::Since(spell, _) if first.value().abs() < 1e5 && spell(first) == first.to_string() => {
                ("time".into(), first.value(), 1.0)
            }
            Axis::Since(spell, None) => (format!("time since {}", spell(first)), 0.0, 1.0),
            Axis::Since(spell, Some(unit)) => {
                let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
                let fitting = units.into_iter().find(|(_, seconds)| track.latest * unit >= 3.0 * seconds);
                let (name, seconds) = fitting.unwrap_or(("seconds", 1.0));
                (format!("{name} since {}", spell(first)), 0.0, unit / seconds)
            }
        };
        let position = move |time: f64| origin + scale * time;
        (Panel::new(title, label, y_label).x_range(position(0.0), position(track.latest)), position)
    }

    fn curve(&self, track: &Track) -> Panel {
        let (panel, position) = self.panel(track, &track.id, "value");
        let line =
            |outline: &Outline| Vec::from_iter(outline.in_time_order().map(|(time, value)| (position(time), value)));
        let panel = panel.line("predicted", line(&track.values));
        if track.targets.points.is_empty() { panel } else { panel.line("true", line(&track.targets)) }
    }

    /// A lane for each kind of band, and below them one for each channel, named with its range.
    fn lanes(&self, track: &Track, bands: &[&str]) -> Panel {
        let (mut panel, position) = self.panel(track, if self.is_curve { "" } else { &track.id }, "");
        let mut names = Vec::from_iter(bands.iter().map(|name| name.to_string()));
        for (signal, (name, _)) in track.signals.iter().zip(&self.channels) {
            let (lane, (low, high)) = (names.len() as f64, signal.range());
            let height = |value: f64| if high > low { 2.0 * (value - low) / (high - low) - 1.0 } else { 0.0 * value };
            panel = panel
                .line("", signal.in_time_order().map(|(time, value)| (position(time), lane - REACH * height(value))));
            names.push(if low <= high {
                format!("{name}: {} to {}", rounded(low), rounded(high))
            } else {
                name.clone()
            });
        }
        let blocks = |bands: &[Band], lane: f64, label: Option<usize>| {
            let corners = |band: &Band| ((position(band.from), lane - REACH), (position(band.to), lane + REACH));
            Vec::from_iter(bands.iter().filter(|band| band.label == label).map(corners))
        };
        for (label, name) in self.labels.iter().enumerate().filter(|(label, _)| self.shows(Some(*label))) {
            panel = panel.blocks(
                name,
                [blocks(&track.given, 0.0, Some(label)), blocks(&track.truth, 1.0, Some(label))].concat(),
            );
        }
        if self.tracks.iter().flat_map(|track| &track.given).any(|band| band.label.is_none()) {
            panel = panel.hollow_blocks("(unfamiliar)", blocks(&track.given, 0.0, None));
        }
        panel.y_categories(names)
    }

    fn shows(&self, label: Option<usize>) -> bool {
        self.tracks.iter().flat_map(|track| track.given.iter().chain(&track.truth)).any(|band| band.label == label)
    }
}
