//! The rows of interleaved cases, in the order that they came.
//!
//! Adding each row to its own case would miss the cache every time. Here rows are written in turn, and are later
//! dealt to a few neighbouring cases at a time, whose rows tend to lie side by side.

use std::ops::Range;

/// The most cases in a group that is dealt together.
const MOST_IN_GROUP: usize = 32;
/// Groups are smaller where they would be fewer than this, since a group's floats are held twice.
const LEAST_GROUPS: usize = 64;

/// Entries of floats, each of one case.
#[derive(Default)]
pub(super) struct Journal {
    floats: Vec<f64>,
    entries: Vec<Entry>,
    /// How many entries each case has.
    counts: Vec<u32>,
}

struct Entry {
    case: u32,
    /// Where its floats start.
    start: u32,
}

/// A journal that is complete, and knows the entries of each group of cases.
#[derive(Default)]
pub(super) struct Indexed {
    journal: Journal,
    cases_in_group: usize,
    /// The numbers of each group's entries, until they have been dealt.
    groups: Vec<Vec<u32>>,
}

impl Journal {
    /// Makes room for so many bytes of floats.
    pub fn reserve(&mut self, bytes: usize) {
        self.floats.reserve(bytes / size_of::<f64>());
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, case: usize) -> bool {
        self.counts.get(case).is_some_and(|&count| count > 0)
    }

    /// What it will hold once it is indexed.
    pub fn bytes(&self) -> usize {
        size_of::<f64>() * self.floats.len() + (size_of::<Entry>() + size_of::<u32>()) * self.entries.len()
    }

    /// Whether a further entry might not be numbered in 32 bits.
    pub fn is_full(&self) -> bool {
        self.floats.len().max(self.entries.len()) >= u32::MAX as usize
    }

    /// Lets `add` append the floats of an entry.
    #[inline]
    pub fn add(&mut self, case: usize, add: impl FnOnce(&mut Vec<f64>)) {
        if case >= self.counts.len() {
            self.counts.resize(case + 1, 0);
        }
        self.counts[case] += 1;
        self.entries.push(Entry { case: case as u32, start: self.floats.len() as u32 });
        add(&mut self.floats);
    }

    pub fn indexed(self) -> Indexed {
        let cases_in_group = (self.counts.len() / LEAST_GROUPS).clamp(1, MOST_IN_GROUP);
        let with_room = |counts: &[u32]| Vec::with_capacity(counts.iter().sum::<u32>() as usize);
        let mut groups = Vec::from_iter(self.counts.chunks(cases_in_group).map(with_room));
        for (number, entry) in (0..).zip(&self.entries) {
            groups[(entry.case / cases_in_group as u32) as usize].push(number);
        }
        Indexed { journal: self, cases_in_group, groups }
    }

    fn span(&self, entry: usize) -> Range<usize> {
        let end = self.entries.get(entry + 1).map_or(self.floats.len(), |next| next.start as usize);
        self.entries[entry].start as usize..end
    }
}

impl Indexed {
    /// Appends the floats of a case and of its neighbours to their `lists`, unless that has been done.
    pub fn deal(&mut self, case: usize, lists: &mut [impl AsMut<Vec<f64>>]) {
        let journal = &self.journal;
        if !journal.has(case) {
            return;
        }
        for number in std::mem::take(&mut self.groups[case / self.cases_in_group]) {
            let (owner, span) = (journal.entries[number as usize].case as usize, journal.span(number as usize));
            let list = lists[owner].as_mut();
            if list.capacity() < list.len() + span.len() {
                // Most entries are one row, so one step makes room for them all.
                let usual = journal.floats.len() / journal.entries.len();
                list.reserve(span.len().max(usual * journal.counts[owner] as usize));
            }
            list.extend_from_slice(&journal.floats[span]);
        }
    }
}
