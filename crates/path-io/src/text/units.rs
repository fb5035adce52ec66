//! Units of time in the names of columns.

/// The seconds in each unit, and its spellings. The first is the one that is written.
const UNITS: [(f64, &str); 8] = [
    (1e-9, "ns nsec nanos nanosecond nanoseconds"),
    (1e-6, "us µs μs usec micros microsecond microseconds"),
    (1e-3, "ms msec msecs millis millisec millisecond milliseconds"),
    (1.0, "s sec secs second seconds"),
    (60.0, "min mins minute minutes"),
    (3600.0, "h hr hrs hour hours"),
    (86_400.0, "days d day mjd"),
    (604_800.0, "weeks week wk"),
];

/// The seconds in a unit such as "ms" or "Hours".
pub(crate) fn seconds_in(unit: &str) -> Option<f64> {
    let is_spelt = |spellings: &str| spellings.split(' ').any(|spelling| spelling.eq_ignore_ascii_case(unit));
    UNITS.iter().find(|(_, spellings)| is_spelt(spellings)).map(|(seconds, _)| *seconds)
}

/// The seconds in the unit that a time column's name gives: "time_ms", "Time (s)", "elapsedMillis" or "hours".
pub(crate) fn unit_in_name(name: &str) -> Option<f64> {
    // The words of the lower-case name are tried first, so that "mS" is not taken for the two words "m" and "S".
    let words = [words(name), words(&name.to_lowercase())].concat();
    // "1/s", "per day" and "10 ms" are not these units, and a lone "s" or "d" could be anything.
    let is_compound = words.iter().any(|word| word == "per" || word.starts_with(|first: char| first.is_ascii_digit()));
    if is_compound || name.chars().count() < 2 {
        return None;
    }
    words.iter().rev().find_map(|word| seconds_in(word))
}

/// The name of a time column from which [`unit_in_name`] gets the unit back. Seconds go without saying.
pub(crate) fn time_column(unit: Option<f64>) -> String {
    match UNITS.iter().find(|(seconds, _)| Some(*seconds) == unit && *seconds != 1.0) {
        Some((_, spellings)) => format!("time_{}", spellings.split(' ').next().unwrap_or_default()),
        None => "time".into(),
    }
}

/// The words of a name in lower case, divided at punctuation and where a capital follows a small letter.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_small) = (String::new(), false);
    for letter in name.chars() {
        if after_small && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        after_small = letter.is_lowercase();
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
