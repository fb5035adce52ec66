//! How much memory a job may use.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use bytesize::ByteSize;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A number of bytes, written as in `2GB`, `500MB` or `1.5GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(pub usize);

impl Default for Memory {
    /// Half of the least of the machine's memory, its control group's limit and the process's limit.
    fn default() -> Self {
        static AVAILABLE: LazyLock<Option<u64>> = LazyLock::new(available);
        #[cfg(target_os = "linux")]
        let limits = [*AVAILABLE, rlimit::Resource::AS.get_soft().ok()];
        #[cfg(not(target_os = "linux"))]
        let limits = [*AVAILABLE];
        Self(limits.into_iter().flatten().min().and_then(|least| (least / 2).try_into().ok()).unwrap_or(usize::MAX))
    }
}

fn available() -> Option<u64> {
    let (mut system, process) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let only_this = ProcessesToUpdate::Some(&[process]);
    system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing().without_tasks());
    let group = system.process(process).and_then(|process| process.cgroup_limits());
    Some(group.map_or(system.total_memory(), |limits| limits.total_memory)).filter(|&bytes| bytes > 0)
}

impl Memory {
    /// The bytes that one open file may keep in memory. A job has at most two, and a fit has the rest.
    pub fn for_file(self) -> usize {
        self.0 / 8
    }

    /// What a fit needs in all, if it takes `bytes` of its own beside the program and what is known of each case.
    pub(crate) fn for_fit(bytes: usize, cases: usize) -> Self {
        Self((bytes + 300 * cases + 20_000_000).div_ceil(3) * 4)
    }
}

impl FromStr for Memory {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = text.trim().parse::<ByteSize>().ok().filter(|&size| size >= ByteSize::mb(1));
        let bytes = bytes.ok_or("give at least 1MB, written as in 2GB or 500MB")?;
        Ok(Self(bytes.as_u64().try_into().unwrap_or(usize::MAX)))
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
