//! The usual names of columns.

use super::Cell;
use crate::Stamp;
use crate::text::{Notation, normalise, seconds_in, words};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Id,
    Time,
    Channel,
    Value,
    Label,
    Target,
    /// A count of rows, which says nothing about the data.
    Index,
}

impl Role {
    /// The names that mean this role and nothing else, best first; then those that do so when none of these is there.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Id => [
                "id caseid case seriesid series uniqueid instanceid instance instances itemid sequenceid sequence \
                 recordingid recording recordid tsid curveid curve pathid trajectoryid trajectory trackid",
                "sample trial run session subject patient participant user person record file filename name",
            ],
            Self::Time => [
                "time timestamp datetime date timepoint timepoints timeindex timeidx timestep times stamp ds elapsed \
                 elapsedtime zeit datum zeitstempel tiempo fecha",
                "t ts step seconds sec secs ms millis minutes hours hour days day week month year mjd epoch frame \
                 tick wavelength wavenumber sample readingid measurementnumber temps xvalue",
            ],
            Self::Channel => [
                "channel variable channelname variablename channelid dimid",
                "dim dimension sensor signal feature parameter kind metric band passband measure var",
            ],
            Self::Value => ["value values val", ""],
            Self::Label => [
                "label class labels classlabel classval classvals classname classid labelid",
                "activity gesture category outcome diagnosis species classe klasse",
            ],
            Self::Target => ["target targets", "y response"],
            Self::Index => ["index indexlevel0 unnamed0 level0 row rowid rownr rownumber rowindex idx", ""],
        }
    }

    /// Where a name stands among the sure names (`tier` 0) or the possible ones (1).
    pub fn rank(self, name: &str, tier: usize) -> Option<usize> {
        // A wide table may have a million names such as "t17".
        if name.ends_with(|digit: char| digit.is_ascii_digit()) && !(self == Self::Index && name.ends_with('0')) {
            return None;
        }
        let key = key(name, self == Self::Time);
        let is_id = || ["_id", " id", ".id", "-id", "Id", "ID"].iter().any(|end| name.ends_with(end));
        let listed = self.names()[tier].split_ascii_whitespace().position(|usual| usual == key);
        listed.or_else(|| (self == Self::Id && tier == 1 && is_id()).then_some(usize::MAX))
    }
}

/// Whether the name means the role and nothing else.
pub(crate) fn is(role: Role, name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit()) && role.rank(name, 0).is_some()
}

/// Whether a name that the caller gave is this one, in any letter case.
pub(crate) fn same(given: &str, name: &str) -> bool {
    let given = normalise(given.trim().into());
    if given.is_ascii() { given.eq_ignore_ascii_case(name) } else { given.to_lowercase() == name.to_lowercase() }
}

/// Whether the name has one of these words in it.
fn has_word(name: &str, known: &str) -> bool {
    words(name).iter().any(|word| known.split_ascii_whitespace().any(|known| known == word))
}

/// Whether a column of this name is a clock or a counter, if its values go up.
pub(super) fn is_clock(name: &str) -> bool {
    let clocks = "time timestamp stamp ts clock uptime elapsed epoch tick ticks millis micros nanos seconds frame counter \
                  seq sequence packet sample record";
    has_word(name, clocks) || name.len() > 1 && seconds_in(name).is_some()
}

/// Whether a column of this name was measured, however evenly it goes up.
pub(super) fn is_measurement(name: &str) -> bool {
    let measured = "x y z value age odometer odo mileage distance km position depth altitude angle steps energy volume \
                    voltage temperature temp frequency freq hz";
    has_word(name, measured)
}

/// Whether a column of this name holds the axis of spectra.
pub(super) fn is_axis(name: &str) -> bool {
    has_word(
        name,
        "wavelength wavelengths wavenumber wavenumbers wl wn lambda nm µm frequency freq hz shift mz 2theta ev",
    )
}

/// Whether names such as "sample1", "sample2" with this prefix tend to number cases.
pub(super) fn is_specimen(prefix: &str) -> bool {
    has_word(prefix, "s sample specimen spec spectrum scan curve")
}

/// Whether a channel of this name numbers the records.
pub(super) fn is_record_number(name: &str) -> bool {
    name.len() > 1 && has_word(name, "id recordid") || is(Role::Index, name)
}

/// Whether a column of this name tells the repeats of one measurement apart.
pub(super) fn is_repeat(name: &str) -> bool {
    has_word(name, "rep repeat repetition replicate take cycle block visit scan sweep")
}

/// Whether R gives this name to the row names of a file that it reads: "X", "X.1" or "...1".
pub(super) fn is_row_names(name: &str) -> bool {
    name == "X" || matches!(name.trim_end_matches(|digit: char| digit.is_ascii_digit()), "X." | "...")
}

/// Whether names such as "ch1", "ch2" with this prefix tend to number channels.
pub(super) fn is_sensor(prefix: &str) -> bool {
    ["ch", "chan", "channel", "sensor", "electrode"].contains(&key(prefix, false).as_str())
}

/// Whether a prefix of time points, such as "t" or "att", says nothing of what was measured.
pub(super) fn is_generic(prefix: &str) -> bool {
    let key = key(prefix, false);
    let usual = "att attr attribute col column feat point pt tp obs lag data bin wl nm unnamed";
    let roles = [Role::Id, Role::Time, Role::Channel, Role::Value, Role::Label, Role::Target];
    let mut words = roles.into_iter().flat_map(Role::names).chain([usual]).flat_map(str::split_ascii_whitespace);
    key.len() < 2 || is_sensor(prefix) || words.any(|word| word == key)
}

/// What comes before the month in "Jan" or "sales_January".
pub(super) fn before_month(name: &str) -> Option<&str> {
    let (before, last) = name.rsplit_once(['_', ' ', '-', '.']).unwrap_or(("", name));
    let months = "january february march april may june july august september october november december";
    let last = last.to_lowercase();
    (last.len() > 2 && months.split(' ').any(|month| month.starts_with(&last))).then_some(before)
}

/// The letters and digits of a name in lower case, without a unit such as "(s)" or, for a time, "_ms".
fn key(name: &str, is_time: bool) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name).to_lowercase();
    let is_unit = |unit: &str| unit == "utc" || seconds_in(unit).is_some();
    let bare = name.rsplit_once(['_', ' ', '/', '.']).filter(|(_, unit)| is_time && is_unit(unit));
    bare.map_or(name.as_str(), |(bare, _)| bare).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The channel and stamp that a wide table's column stands for: "850", "850 nm", "2024-03-01", "t0", "x_12" or "t0_x".
pub(super) fn point(name: &str) -> Option<(String, Stamp)> {
    point_with(name, &Notation::lenient())
}

/// The same, where it is known how numbers or dates are written.
pub(super) fn point_with(name: &str, notation: &Notation) -> Option<(String, Stamp)> {
    let (head, suffix) = name.split_at(name.rfind(|digit: char| digit.is_ascii_digit())? + 1);
    let notation = Notation { compact_dates: is_compact_date(head), ..*notation };
    let could_be_stamp = !head.starts_with(char::is_alphabetic) || head.contains(' ');
    if could_be_stamp && let Ok(stamp) = Cell::Text(head).stamp(&notation) {
        return Some((suffix.strip_prefix('_').unwrap_or("").into(), stamp));
    }
    // A date after the channel's name, as in "sales_2024-01-28".
    for (end, _) in head.match_indices(['_', ' ']).take(8) {
        let date = Cell::Text(&head[end + 1..]);
        if head[end..].contains(['-', ':'])
            && date.is_date()
            && let Ok(stamp) = date.stamp(&notation)
        {
            return Some((format!("{}{suffix}", &head[..end]), stamp));
        }
    }
    let prefix = head.trim_end_matches(|digit: char| digit.is_ascii_digit() || digit == '.');
    let number = head[prefix.len()..].trim_start_matches('.').parse().ok().filter(|number: &f64| number.is_finite())?;
    let is_negative = prefix.eq_ignore_ascii_case("t-") || ["_-", "=-", " -"].iter().any(|end| prefix.ends_with(end));
    let channel = format!("{}{suffix}", prefix.trim_end_matches(['_', ' ', '-', ':', '=', '+']));
    let stamp = Stamp::from_float(if is_negative { -number } else { number });
    (!name.starts_with(|digit: char| digit.is_ascii_digit())).then_some((channel, stamp))
}

/// The seconds in one unit of a wide table's time point: 1 for a date, and 0.001 for "20 ms".
pub(super) fn unit_of_point(name: &str) -> Option<f64> {
    let after_blanks = name.match_indices(['_', ' ']).map(|(at, _)| &name[at + 1..]);
    let is_date =
        std::iter::once(name).chain(after_blanks).any(|text| Cell::Text(text).is_date()) || is_compact_date(name);
    let suffix = name.rsplit(|digit: char| digit.is_ascii_digit()).next().unwrap_or_default();
    if is_date { Some(1.0) } else { seconds_in(suffix.trim()) }
}

fn is_compact_date(name: &str) -> bool {
    name.len() >= 8 && name.starts_with(['1', '2']) && Notation::is_date(name, true)
}
