//! Brings together the rows of each case, however they were interleaved.

use super::journal::{Indexed, Journal};
use super::scratch::Scratch;
use crate::Error;

/// The room that a journal starts with. Growing would copy it, whereas room that is never written costs nothing.
const JOURNAL_BYTES: usize = 64 << 20;

/// A list of floats for each case. Past the budget the lists go to disk, each piece linked to the one before it.
pub(crate) struct Regroup {
    cases: Vec<Case>,
    budget: usize,
    held: usize,
    /// The cases that have been added to since the last spill.
    touched: Vec<usize>,
    file: Option<Scratch>,
    /// What a case gets after another has come between follows its own floats here.
    journal: Journal,
    /// The journal, once cases are being handed over.
    indexed: Indexed,
}

#[derive(Default)]
struct Case {
    floats: Vec<f64>,
    is_touched: bool,
    /// Where its latest piece starts in the file. A piece is the start of the one before, its length, and its floats.
    latest: Option<u64>,
}

impl AsMut<Vec<f64>> for Case {
    fn as_mut(&mut self) -> &mut Vec<f64> {
        &mut self.floats
    }
}

impl Regroup {
    pub fn new(budget: usize) -> Self {
        let (journal, indexed) = Default::default();
        Self { cases: Vec::new(), budget, held: 0, touched: Vec::new(), file: None, journal, indexed }
    }

    /// Lets `add` append at most `count` floats to a case. They stay together in one piece.
    #[inline]
    pub fn extend(&mut self, case: usize, count: usize, add: impl FnOnce(&mut Vec<f64>)) -> Result<(), Error> {
        if self.journal.has(case) || self.touched.last() != Some(&case) && self.is_touched(case) {
            if self.journal.is_empty() {
                self.journal.reserve(self.budget.min(JOURNAL_BYTES));
            }
            self.journal.add(case, add);
        } else {
            if case >= self.cases.len() {
                self.cases.resize_with(case + 1, Case::default);
            }
            if !std::mem::replace(&mut self.cases[case].is_touched, true) {
                self.touched.push(case);
            }
            let floats = &mut self.cases[case].floats;
            let before = floats.capacity();
            if floats.len() + count > before {
                floats.reserve_exact(count.max(before / 4).max(before.min(128)));
            }
            add(floats);
            self.held += 8 * floats.capacity().saturating_sub(before);
        }
        if self.held + self.journal.bytes() > self.budget || self.journal.is_full() { self.spill() } else { Ok(()) }
    }

    fn is_touched(&self, case: usize) -> bool {
        self.cases.get(case).is_some_and(|case| case.is_touched)
    }

    /// As [`Self::extend`], but takes over the floats without a copy where it can.
    pub fn append(&mut self, case: usize, floats: Vec<f64>) -> Result<(), Error> {
        let is_first = !self.is_touched(case);
        self.extend(case, if is_first { 0 } else { floats.len() }, |held| {
            if is_first { *held = floats } else { held.extend(floats) }
        })
    }

    /// Hands over a case's floats in the order that they came, piece by piece. Nothing may be added afterwards.
    pub fn drain<E: From<Error>>(
        &mut self,
        case: usize,
        mut take: impl FnMut(Vec<f64>) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.journal.is_empty() {
            self.indexed = std::mem::take(&mut self.journal).indexed();
        }
        self.indexed.deal(case, &mut self.cases);
        let Case { floats, mut latest, .. } = self.cases.get_mut(case).map(std::mem::take).unwrap_or_default();
        if let Some(file) = &self.file {
            let (mut pieces, mut link) = (Vec::new(), Vec::new());
            while let Some(start) = latest {
                file.read(start..start + 2, &mut link)?;
                pieces.push(start + 2..start + 2 + link[1] as u64);
                latest = (link[0] >= 0.0).then_some(link[0] as u64);
            }
            for range in pieces.into_iter().rev() {
                let mut piece = Vec::new();
                file.read(range, &mut piece)?;
                take(piece)?;
            }
        }
        take(floats)
    }

    fn spill(&mut self) -> Result<(), Error> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(Scratch::new()?),
        };
        let mut indexed = std::mem::take(&mut self.journal).indexed();
        for case in self.touched.drain(..) {
            indexed.deal(case, &mut self.cases);
            let case = &mut self.cases[case];
            case.is_touched = false;
            let before = case.latest.replace(file.len());
            file.append(&[before.map_or(-1.0, |start| start as f64), case.floats.len() as f64])?;
            file.append(&std::mem::take(&mut case.floats))?;
        }
        self.held = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_case_gets_its_floats_back_in_order(
            runs in prop::collection::vec((prop_oneof![0..5usize, 195..200usize], 0..4usize, any::<bool>()), 0..60),
            budget in 0..1500usize,
        ) {
            let (mut regroup, mut expected) = (Regroup::new(budget), vec![Vec::new(); 201]);
            for (number, (case, count, is_whole)) in runs.into_iter().enumerate() {
                let floats = Vec::from_iter((0..count).map(|at| (10 * number + at) as f64));
                expected[case].extend_from_slice(&floats);
                match is_whole {
                    true => regroup.append(case, floats).unwrap(),
                    false => regroup.extend(case, count, |held| held.extend(floats)).unwrap(),
                }
            }
            for (case, expected) in expected.into_iter().enumerate() {
                let mut found = Vec::new();
                let take = |piece: Vec<f64>| {
                    found.extend(piece);
                    Ok::<(), Error>(())
                };
                regroup.drain(case, take).unwrap();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
