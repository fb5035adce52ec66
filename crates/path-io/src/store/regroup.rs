//! Brings together the rows of each case, however they were interleaved.

use super::scratch::Scratch;
use crate::Error;

/// A list of floats for each case. Past the budget the lists go to disk, each piece linked to the one before it.
pub(crate) struct Regroup {
    cases: Vec<Case>,
    budget: usize,
    held: usize,
    /// The cases that have floats in memory.
    touched: Vec<usize>,
    file: Option<Scratch>,
}

#[derive(Default)]
struct Case {
    floats: Vec<f64>,
    /// Where its latest piece starts in the file. A piece is the start of the one before, its length, and its floats.
    latest: Option<u64>,
}

impl Regroup {
    pub fn new(budget: usize) -> Self {
        Self { cases: Vec::new(), budget, held: 0, touched: Vec::new(), file: None }
    }

    /// Lets `add` append at most `count` floats to a case. They stay together in one piece.
    pub fn extend(&mut self, case: usize, count: usize, add: impl FnOnce(&mut Vec<f64>)) -> Result<(), Error> {
        if case >= self.cases.len() {
            self.cases.resize_with(case + 1, Case::default);
        }
        let floats = &mut self.cases[case].floats;
        if floats.is_empty() {
            self.touched.push(case);
        }
        let before = floats.capacity();
        if floats.len() + count > before {
            floats.reserve_exact(count.max(before / 4).max(before.min(128)));
        }
        add(floats);
        self.held += 8 * floats.capacity().saturating_sub(before);
        if self.held > self.budget { self.spill() } else { Ok(()) }
    }

    /// As [`Self::extend`], but takes over the floats without a copy where it can.
    pub fn append(&mut self, case: usize, floats: Vec<f64>) -> Result<(), Error> {
        let is_first = self.cases.get(case).is_none_or(|case| case.floats.is_empty());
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
        let Case { floats, mut latest } = self.cases.get_mut(case).map(std::mem::take).unwrap_or_default();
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
        for case in self.touched.drain(..) {
            let case = &mut self.cases[case];
            let before = case.latest.replace(file.len());
            file.append(&[before.map_or(-1.0, |start| start as f64), case.floats.len() as f64])?;
            file.append(&std::mem::take(&mut case.floats))?;
        }
        self.held = 0;
        Ok(())
    }
}
