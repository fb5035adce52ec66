//! Numbers and axes, as people read them.

use pathlearn::AxisKind;

/// Four decimals or four significant digits, whichever says more.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "n/a".into(),
        0.0 | 0.1..1e3 => format!("{value:.4}"),
        1e3..1e9 => format!("{value:.1}"),
        size @ 1e-3..0.1 => format!("{value:.0$}", (3.0 - size.log10().floor()) as usize),
        _ => format!("{value:.3e}"),
    }
}

/// As [`number`], unless the exact value is shorter.
pub fn brief(value: f64) -> String {
    std::cmp::min_by_key(value.to_string(), number(value), String::len)
}

/// As in `1 case` and `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// To three significant digits.
pub fn rounded(value: f64) -> String {
    brief(format!("{value:.2e}").parse().unwrap_or(value))
}

/// A figure on the page: three decimals from 0.1 to 10, and three or four significant digits otherwise.
pub fn figure(value: f64) -> String {
    match value.abs() {
        // Three decimals would make it look perfect.
        0.999..1.0 => format!("{value:.5}"),
        0.0 | 0.1..10.0 => format!("{:.3}", value + 0.0),
        10.0..100.0 => format!("{value:.2}"),
        100.0..1e3 => format!("{value:.1}"),
        1e3..1e7 => format!("{value:.0}"),
        size @ 1e-4..0.1 => format!("{value:.0$}", (2.0 - size.log10().floor()) as usize),
        size if size.is_nan() => "n/a".into(),
        _ => format!("{value:.2e}"),
    }
}

/// Two values, with enough decimals to show two digits of their difference.
pub fn apart(a: f64, b: f64) -> (String, String) {
    match (a - b).abs() {
        gap @ 1e-9..1e9 => {
            let decimals = (1.0 - gap.log10().floor()).max(0.0) as usize;
            (format!("{a:.decimals$}"), format!("{b:.decimals$}"))
        }
        _ => (figure(a), figure(b)),
    }
}

/// A share, as in `12.5%`.
pub fn percent(share: f64) -> String {
    if share.is_nan() {
        return "n/a".into();
    }
    // Adding zero turns −0 into 0.
    format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0)
}

/// What the numbers along an axis are.
pub fn axis_name(kind: AxisKind) -> String {
    match kind {
        AxisKind::Stamps { time_unit: None } => "time or position".into(),
        AxisKind::Stamps { time_unit: Some(unit) } => time_unit(unit),
        AxisKind::Dates => "date".into(),
        AxisKind::Rows => "row".into(),
        AxisKind::Elapsed { time_unit: unit } => format!("{} since the start", unit.map_or("time".into(), time_unit)),
        AxisKind::Share => "share of the case's duration".into(),
    }
}

/// The name of the unit of so many seconds, in the plural.
pub fn time_unit(seconds: f64) -> String {
    const NAMES: [(f64, &str); 8] = [
        (1e-9, "nanoseconds"),
        (1e-6, "microseconds"),
        (1e-3, "milliseconds"),
        (1.0, "seconds"),
        (60.0, "minutes"),
        (3600.0, "hours"),
        (86_400.0, "days"),
        (604_800.0, "weeks"),
    ];
    let named = NAMES.iter().find(|(size, _)| *size == seconds);
    named.map_or_else(|| format!("units of {seconds} s"), |(_, name)| name.to_string())
}
