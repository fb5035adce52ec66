//! Labels and other names, as a blob keeps them.

use core::ffi::CStr;

/// Some names in one text. A zero byte ends each, so C reads them in place too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Names<'a> {
    /// The names with their ends.
    pub text: &'a str,
}

impl<'a> Names<'a> {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.text.bytes().filter(|&byte| byte == 0).count()
    }

    /// Each name in turn.
    pub fn iter(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split_inclusive('\0').filter_map(|name| name.strip_suffix('\0'))
    }

    /// One name with its end.
    pub fn for_c(&self, index: usize) -> Option<&'a CStr> {
        CStr::from_bytes_with_nul(self.text.as_bytes().split_inclusive(|&byte| byte == 0).nth(index)?).ok()
    }
}
