//! Cases that depend on one another, and so must be held out together.

use std::collections::HashMap;
use std::hash::Hash;

use crate::Seed;
use crate::folds::{self, Fold};

/// A division of the cases into blocks. Whatever holds cases out holds out whole blocks.
///
/// A case may also *border* other blocks than its own, as a window does that shares rows with their windows. It is then
/// left out of the training cases whenever one of those is held out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// Blocks are numbered from 0, as they first appear.
    of_case: Vec<usize>,
    count: usize,
    /// A case, and a block that it borders.
    borders: Vec<(usize, usize)>,
}

/// One block as it is held out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Its own cases.
    pub cases: Vec<usize>,
    /// The cases of other blocks that border it.
    pub bordering: Vec<usize>,
}

impl Blocks {
    /// Every case is a block of its own.
    pub fn independent(cases: usize) -> Self {
        Self { of_case: (0..cases).collect(), count: cases, borders: Vec::new() }
    }

    /// Cases with equal keys share a block.
    pub fn by_key<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut numbers = HashMap::new();
        let number = |key| {
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        };
        let of_case = keys.into_iter().map(number).collect();
        Self { of_case, count: numbers.len(), borders: Vec::new() }
    }

    /// The same blocks, in which the given cases also border the given blocks.
    pub fn with_borders(mut self, borders: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let foreign = borders.into_iter().filter(|&(case, block)| self.of_case[case] != block);
        self.borders.extend(foreign);
        self.borders.sort_unstable();
        self.borders.dedup();
        self
    }

    /// The number of blocks.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The block of each case.
    pub fn of_cases(&self) -> &[usize] {
        &self.of_case
    }

    /// Whether every case can be held out alone.
    pub fn is_independent(&self) -> bool {
        self.count == self.of_case.len() && self.borders.is_empty()
    }

    /// Each block's cases.
    pub fn list(&self) -> Vec<Block> {
        let mut blocks = vec![Block::default(); self.count];
        self.of_case.iter().enumerate().for_each(|(case, &block)| blocks[block].cases.push(case));
        self.borders.iter().for_each(|&(case, block)| blocks[block].bordering.push(case));
        blocks
    }

    /// Whether each case can be held out alone.
    pub fn lone_cases(&self) -> Vec<bool> {
        let mut cases_out = vec![0; self.count];
        self.of_case.iter().chain(self.borders.iter().map(|(_, block)| block)).for_each(|&block| cases_out[block] += 1);
        self.of_case.iter().map(|&block| cases_out[block] == 1).collect()
    }

    /// The blocks of the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        if self.is_independent() {
            return Self::independent(cases.len());
        }
        let selected = Self::by_key(cases.iter().map(|&case| self.of_case[case]));
        let renumbered: HashMap<usize, usize> =
            cases.iter().zip(&selected.of_case).map(|(&case, &block)| (self.of_case[case], block)).collect();
        let mut borders = Vec::new();
        for (at, &case) in cases.iter().enumerate() {
            let own = &self.borders[self.borders.partition_point(|border| border.0 < case)..];
            let blocks =
                own.iter().take_while(|border| border.0 == case).filter_map(|border| renumbered.get(&border.1));
            borders.extend(blocks.map(|&block| (at, block)));
        }
        selected.with_borders(borders)
    }

    /// At most `count` folds that never divide a block, with the `strata` as even among them as that allows.
    pub fn folds(&self, strata: &[usize], count: usize, seed: Seed) -> Vec<Fold> {
        if self.is_independent() {
            return folds::stratified(strata, count, seed);
        }
        let mut folds = folds::grouped(&self.of_case, strata, count, seed);
        for Fold { train, test } in &mut folds {
            let (mut held_out, mut bordering) = (vec![false; self.count], vec![false; self.of_case.len()]);
            test.iter().for_each(|&case| held_out[self.of_case[case]] = true);
            self.borders.iter().for_each(|&(case, block)| bordering[case] |= held_out[block]);
            train.retain(|&case| !bordering[case]);
        }
        folds
    }

    /// For each class, whether it has cases in two blocks or more. If not, it cannot be both trained on and tested.
    pub fn recurring_classes(&self, labels: &[usize], classes: usize) -> Vec<bool> {
        let (mut first, mut recurs) = (vec![None; classes], vec![false; classes]);
        for (&label, &block) in labels.iter().zip(&self.of_case) {
            recurs[label] |= *first[label].get_or_insert(block) != block;
        }
        recurs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Case 2 borders the block of cases 3 and 4, and case 3 that of cases 0 and 2.
    fn blocks() -> Blocks {
        Blocks::by_key(["a", "c", "a", "b", "b", "d"]).with_borders([(2, 2), (3, 0), (3, 2)])
    }

    #[test]
    fn no_fold_trains_on_a_case_of_a_tested_block_or_on_its_border() {
        let mut folds = blocks().folds(&[0; 6], 9, Seed(1));
        folds.sort_by_key(|fold| fold.test[0]);
        let expected =
            [(&[0, 2][..], &[1, 4, 5][..]), (&[1], &[0, 2, 3, 4, 5]), (&[3, 4], &[0, 1, 5]), (&[5], &[0, 1, 2, 3, 4])];
        assert!(folds.iter().map(|fold| (&fold.test[..], &fold.train[..])).eq(expected), "{folds:?}");
    }

    #[test]
    fn a_selection_keeps_its_blocks_and_borders() {
        assert_eq!(blocks().select(&[4, 2, 5]), Blocks::independent(3).with_borders([(1, 0)]));
        assert_eq!(blocks().select(&[4, 2, 5]).lone_cases(), [false, true, true]);
        assert!(blocks().select(&[2, 1]).is_independent());
        assert_eq!(blocks().recurring_classes(&[0, 1, 0, 1, 1, 2], 3), [false, true, false]);
    }
}
