//! Keeps users' text from becoming a formula in a spreadsheet.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Puts an apostrophe before text that a spreadsheet would run, such as `=1+1`. Numbers such as `-1` stay as they are.
pub fn escape(text: &str) -> Cow<'_, str> {
    if needs_escape(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`escape`]. Any other leading apostrophe stays.
#[inline]
pub fn unescape(text: &str) -> Cow<'_, str> {
    text.strip_prefix('\'').filter(|rest| needs_escape(rest)).unwrap_or(text).into()
}

/// Looks past apostrophes, so that text which seems escaped already is escaped again and comes back whole.
fn needs_escape(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start_matches([' ', '\n']);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !bare.parse().is_ok_and(f64::is_finite)
}

/// Composes accents, so that a name typed on macOS equals the same name typed elsewhere.
#[inline]
pub(crate) fn normalise(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() { text } else { text.nfc().collect() }
}
