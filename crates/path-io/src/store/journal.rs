//! The rows of interleaved cases, in the order that they came.
//!
//! Adding each row to its own case would miss the cache every time. Here rows are written in turn, and cases that are
//! gathered in turn read neighbouring memory.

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

/// A journal that is complete, and knows the entries of each case.
#[derive(Default)]
pub(super) struct Indexed {
    journal: Journal,
    /// The numbers of the entries, case by case, and where each case ends among them.
    order: Vec<u32>,
    ends: Vec<u32>,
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

    /// Sorts the entries by counting.
    pub fn indexed(self) -> Indexed {
        // Each case's end starts where the case does, and moves on with each of its entries.
        let starts = self.counts.iter().scan(0, |total, &count| Some(std::mem::replace(total, *total + count)));
        let (mut ends, mut order) = (Vec::from_iter(starts), vec![0; self.entries.len()]);
        for (number, entry) in (0..).zip(&self.entries) {
            let end = &mut ends[entry.case as usize];
            order[*end as usize] = number;
            *end += 1;
        }
        Indexed { journal: self, order, ends }
    }
}

impl Indexed {
    /// Appends the floats of a case, in the order that they came.
    pub fn gather(&self, case: usize, out: &mut Vec<f64>) {
        let Journal { floats, entries, counts } = &self.journal;
        let Some(&end) = self.ends.get(case) else { return };
        for &number in &self.order[(end - counts[case]) as usize..end as usize] {
            let end = entries.get(number as usize + 1).map_or(floats.len(), |next| next.start as usize);
            out.extend_from_slice(&floats[entries[number as usize].start as usize..end]);
        }
    }
}
