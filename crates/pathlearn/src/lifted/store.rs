//! Where a fit gets its cases from.

use lift::Lift;
use paths::Paths;

use super::Pass;
use crate::Error;

/// A fit loads at most this many cases at once, and no more than first reach this many observations.
pub(super) const RUN_CASES: usize = 2048;
const RUN_OBSERVATIONS: usize = 1 << 21;

/// Training cases that can be loaded a few at a time: from memory, from disk or from other machines.
pub trait Store {
    /// The number of cases.
    fn cases(&self) -> usize;

    /// The number of observations in a case, over all its channels.
    fn observations(&self, case: usize) -> usize;

    /// The given cases, in the given order.
    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error>;

    /// Runs the one pass over all cases. That is `pass.over(self)`, unless the cases lie on other machines: see
    /// [`Pass::job`].
    fn run(&self, pass: &mut Pass<'_>) -> Result<(), Error>;
}

impl Store for Paths<'_> {
    fn cases(&self) -> usize {
        self.len()
    }

    fn observations(&self, case: usize) -> usize {
        self.get(case).channels().map(|channel| channel.len()).sum()
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        Ok(self.select(cases.iter().copied()))
    }

    fn run(&self, pass: &mut Pass<'_>) -> Result<(), Error> {
        pass.over(self)
    }
}

/// Divides `cases` into runs to load. They depend on the data alone, never on free memory.
pub(super) fn runs<'a>(store: &'a dyn Store, mut cases: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    std::iter::from_fn(move || {
        let mut observations = 0;
        let fits = |case: &&usize| {
            let before = observations;
            observations += store.observations(**case);
            before < RUN_OBSERVATIONS
        };
        let run;
        (run, cases) = cases.split_at(cases.iter().take(RUN_CASES).take_while(fits).count());
        (!run.is_empty()).then_some(run)
    })
}

/// About the most bytes that one run needs, with its stamps, while it is loaded and lifted.
pub(super) fn run_bytes(store: &dyn Store, lift: &Lift) -> usize {
    let sizes = (0..store.cases()).map(|case| store.observations(case));
    let (total, largest) = sizes.fold((0, 0), |(total, largest), size| (total + size, size.max(largest)));
    let series = store.cases().min(RUN_CASES) * lift.parts().grid.channels();
    24 * total.min(RUN_OBSERVATIONS + largest) + 64 * series + lift.working_bytes() * (rayon::current_num_threads() + 4)
}
