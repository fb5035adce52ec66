//! The rows of interleaved cases, in the order that they came.
//!
//! Adding each row to its own case would miss the cache every time. Here rows are written in turn, and are later
//! dealt to a few neighbouring cases at a time, whose rows tend to lie side by side.

use std::ops::Range;

use paths::prefer_huge_pages;

/// The most cases in a group that is dealt together.
const MOST_IN_GROUP: usize = 32;
/// Groups are smaller where they would be fewer than this, since a group's floats are held twice.
const LEAST_GROUPS: usize = 64;

/// Floats in the order that they came, and whose they are.
#[derive(Default)]
pub(super) struct Journal {
    floats: Vec<f64>,
    entries: Vec<Entry>,
    /// How many floats each case has, if it is in any entry.
    counts: Vec<Option<u32>>,
}

/// Equally many floats for each of some consecutive cases. Where cases take turns, one entry has a whole round.
struct Entry {
    cases: Range<u32>,
    /// Where its floats start, and how many each case has.
    start: u32,
    each: u32,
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
        prefer_huge_pages(&mut self.floats);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, case: usize) -> bool {
        self.counts.get(case).is_some_and(Option::is_some)
    }

    /// About what it will hold once it is indexed.
    pub fn bytes(&self) -> usize {
        size_of::<f64>() * self.floats.len() + (size_of::<Entry>() + size_of::<u32>()) * self.entries.len()
    }

    /// Whether a further entry might not be numbered in 32 bits.
    pub fn is_full(&self) -> bool {
        self.floats.len().max(self.entries.len()) >= u32::MAX as usize
    }

    /// Lets `add` append some floats of a case.
    #[inline]
    pub fn add(&mut self, case: usize, add: impl FnOnce(&mut Vec<f64>)) {
        if case >= self.counts.len() {
            self.counts.resize(case + 1, None);
        }
        let start = self.floats.len();
        add(&mut self.floats);
        let (each, number) = ((self.floats.len() - start) as u32, case as u32);
        self.counts[case] = Some(self.counts[case].unwrap_or(0).saturating_add(each));
        match self.entries.last_mut() {
            Some(last) if last.cases.end == number && last.each == each => last.cases.end += 1,
            _ => self.entries.push(Entry { cases: number..number + 1, start: start as u32, each }),
        }
    }

    pub fn indexed(self) -> Indexed {
        let cases_in_group = (self.counts.len() / LEAST_GROUPS).clamp(1, MOST_IN_GROUP);
        let mut groups = vec![Vec::new(); self.counts.len().div_ceil(cases_in_group)];
        for (number, Entry { cases, .. }) in (0..).zip(&self.entries) {
            let [first, last] = [cases.start, cases.end - 1].map(|case| case as usize / cases_in_group);
            groups[first..=last].iter_mut().for_each(|group| group.push(number));
        }
        Indexed { journal: self, cases_in_group, groups }
    }
}

impl Indexed {
    /// Appends the floats of a case and of its neighbours to their `lists`, unless that has been done.
    pub fn deal(&mut self, case: usize, lists: &mut [impl AsMut<Vec<f64>>]) {
        let (journal, group) = (&self.journal, case / self.cases_in_group.max(1));
        if !journal.has(case) || self.groups[group].is_empty() {
            return;
        }
        let own = group * self.cases_in_group..journal.counts.len().min((group + 1) * self.cases_in_group);
        for case in own.clone() {
            journal.counts[case].inspect(|&count| lists[case].as_mut().reserve_exact(count as usize));
        }
        for number in std::mem::take(&mut self.groups[group]) {
            let Entry { cases, start, each } = &journal.entries[number as usize];
            let (first, each) = (cases.start as usize, *each as usize);
            let shared = first.max(own.start)..own.end.min(cases.end as usize);
            for (case, list) in shared.clone().zip(&mut lists[shared]) {
                list.as_mut().extend_from_slice(&journal.floats[*start as usize + (case - first) * each..][..each]);
            }
        }
    }
}
