//! How large a model's blob may be.

use std::fmt;
use std::str::FromStr;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

/// A number of bytes, written as in `64KB` for 64,000 or `64KiB` for 65,536.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct Size(pub usize);

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a whole number of bytes, or a size such as \"64KB\"")]
enum Written {
    Bytes(usize),
    Text(String),
}

impl TryFrom<Written> for Size {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Bytes(bytes) => Ok(Self(bytes)),
            Written::Text(text) => text.parse(),
        }
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes: ByteSize = text.trim().parse().map_err(|_| "give a size such as 64KB, 32KiB or 1MB")?;
        Ok(Self(bytes.as_u64().try_into().unwrap_or(usize::MAX)))
    }
}

impl fmt::Display for Size {
    /// Exactly, so that it reads back as the same size.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 > 0 && self.0.is_multiple_of(1000) {
            write!(out, "{}KB", self.0 / 1000)
        } else {
            write!(out, "{}B", self.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_people_write_them() {
        for (text, bytes) in [("64KB", 64_000), ("64k", 64_000), (" 32 KiB", 32_768), ("0.5mb", 500_000), ("900", 900)]
        {
            assert_eq!(text.parse(), Ok(Size(bytes)));
            assert_eq!(Size(bytes).to_string().parse(), Ok(Size(bytes)));
        }
        assert!(["-1KB", "KB", "2XB", "nan", ""].iter().all(|text| text.parse::<Size>().is_err()));
    }
}
