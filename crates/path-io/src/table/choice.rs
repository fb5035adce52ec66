//! Chooses among the channels of a table whose rows name their channel.

use super::cases::Names;
use super::names::{self, Role};
use crate::Error;
use crate::error::{list, quote};
use crate::store::Collector;

/// The names given to `channels` and `drop` that are not columns, and so must be channels.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub wanted: Vec<String>,
    pub dropped: Vec<String>,
    /// The channels that a model needs, whatever they are called.
    pub needed: Vec<String>,
    /// The channels whose values show them to be second clocks or counters.
    pub clocks: Vec<String>,
}

/// Follows a choice while rows are read.
#[derive(Default)]
pub(super) struct Chooser {
    pub choice: Choice,
    seen: Names,
    /// For each name seen, its number among the channels that are kept.
    kept: Vec<Option<usize>>,
    left_out: Vec<String>,
}

impl Chooser {
    /// The channel's number in `channels`, or `None` if its rows are left out.
    pub fn number(&mut self, name: &str, channels: &mut Names) -> Option<usize> {
        let seen = self.seen.number(name);
        if seen == self.kept.len() {
            let is_kept = self.keeps(name);
            self.kept.push(is_kept.then(|| channels.number(name)));
        }
        self.kept[seen]
    }

    fn keeps(&mut self, name: &str) -> bool {
        let Choice { wanted, dropped, needed, clocks } = &self.choice;
        if has(dropped, name) || has(clocks, name) || !wanted.is_empty() {
            return has(wanted, name);
        }
        // A record's number or a clock among the channels can give the label away.
        let is_key = !has(needed, name) && (names::is(Role::Time, name) || names::is_record_number(name));
        self.left_out.extend(is_key.then(|| name.into()));
        !is_key
    }

    /// Refuses a name that no row had.
    pub fn finish(self, collector: &mut Collector) -> Result<(), Error> {
        for (option, names) in [("channels", &self.choice.wanted), ("drop", &self.choice.dropped)] {
            if let Some(name) = names.iter().find(|name| !has(&self.seen.list, name)) {
                let problem = format!("there is no column or channel {} for `{option}`", quote(name));
                return Err(Error::new(problem, format!("name one of {}", list(&self.seen.list))));
            }
        }
        if !self.left_out.is_empty() {
            let names = list(self.left_out);
            collector.note(format!("left out {names}, named like an id or a time; `channels` lists those to read"));
        }
        Ok(())
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|known| names::same(known, name))
}
