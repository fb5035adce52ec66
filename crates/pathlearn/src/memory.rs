//! How much memory a job may use.

use std::fmt;
use std::str::FromStr;

use crate::Error;

const UNITS: [(&str, f64); 4] = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("t", 1e12)];

/// A number of bytes, written as in `2GB`, `500MB` or `1.5GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub usize);

impl Default for Memory {
    /// Half of the least of the machine's memory, the container's limit and the process's limit. Linux states these;
    /// elsewhere it is 4 GB.
    fn default() -> Self {
        let stated = |file: &str, line: &str| {
            let text = std::fs::read_to_string(file).ok()?;
            text.lines().find_map(|text| text.strip_prefix(line))?.split_whitespace().next()?.parse::<usize>().ok()
        };
        let limits = [
            stated("/proc/meminfo", "MemTotal:").map(|kibibytes| kibibytes.saturating_mul(1024)),
            stated("/sys/fs/cgroup/memory.max", ""),
            stated("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
            stated("/proc/self/limits", "Max address space"),
        ];
        Self(limits.into_iter().flatten().min().map_or(4_000_000_000, |least| least / 2))
    }
}

impl Memory {
    /// The bytes that one open file may keep in memory. A job has at most two, and a fit has the rest.
    pub fn for_file(self) -> usize {
        self.0 / 8
    }

    /// Refuses a fit that needs `bytes` of its own, beside the program and what is known of each case.
    pub(crate) fn check_fit(self, bytes: usize, cases: usize) -> Result<(), Error> {
        let needed = Self((bytes + 300 * cases + 20_000_000).div_ceil(3) * 4);
        if needed <= self { Ok(()) } else { Err(Error::Memory { needed, allowed: self }) }
    }
}

impl FromStr for Memory {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        let (number, unit) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
        let size = (1..).zip(UNITS).find_map(|(power, (letter, decimal))| match unit.strip_prefix(letter)? {
            "" | "b" => Some(decimal),
            "ib" => Some(1024f64.powi(power)),
            _ => None,
        });
        let size = size.or(matches!(unit, "" | "b").then_some(1.0));
        match number.trim().parse::<f64>().ok().zip(size).map(|(number, size)| number * size) {
            Some(bytes) if bytes >= 1e6 => Ok(Self(bytes as usize)),
            _ => Err(Error::Setting {
                name: "--max-memory",
                value: format!("{text:?}"),
                remedy: "give at least 1MB, written as in 2GB or 500MB",
            }),
        }
    }
}

impl fmt::Display for Memory {
    /// Rounds up, so that a size that is said to be needed is enough.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.div_ceil(1_000_000) {
            megabytes @ ..1000 => write!(f, "{megabytes}MB"),
            megabytes => write!(f, "{}GB", megabytes.div_ceil(100) as f64 / 10.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_people_write_them() {
        for (text, bytes) in [("2GB", 2e9), ("2g", 2e9), ("1.5 GiB", 1.5 * 2f64.powi(30)), ("500000000", 5e8)] {
            assert_eq!(text.parse::<Memory>().unwrap(), Memory(bytes as usize));
        }
        assert!(["2", "-1GB", "GB", "2XB", "nan", ""].iter().all(|text| text.parse::<Memory>().is_err()));
        assert_eq!([Memory(1_210_000_000).to_string(), Memory(3).to_string()], ["1.3GB", "1MB"]);
    }
}
