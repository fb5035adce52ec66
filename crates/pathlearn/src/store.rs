//! Training cases that need not fit in memory.

use path_io::Source;
use paths::Paths;

use crate::lifted::Pass;
use crate::target::pick;
use crate::{Error, fingerprints};

/// A fit loads at most this many cases at once, and no more than first reach this many bytes.
pub(crate) const RUN_CASES: usize = 2048;
const RUN_BYTES: usize = 16 << 20;

/// Cases that can be loaded a few at a time: from memory ([`Paths`]), from disk ([`Source`]) or from other machines.
pub trait Store {
    /// The number of cases.
    fn cases(&self) -> usize;

    /// A case's [`Path::bytes`](paths::Path::bytes).
    fn bytes(&self, case: usize) -> usize;

    /// The given cases, in the given order.
    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error>;

    /// The name of each channel, if they have names.
    fn channel_names(&self) -> Option<&[String]> {
        None
    }

    /// The id of a case, for reports.
    fn id(&self, case: usize) -> String {
        case.to_string()
    }

    /// Runs the fit's one pass over all cases. A store whose cases lie on other machines sends each a [`Pass::job`].
    fn run(&self, pass: &mut Pass<'_>) -> Result<(), Error> {
        pass.over(self)
    }

    /// The [`fingerprints`] of all cases, in any order.
    fn fingerprints(&self) -> Result<Vec<u64>, Error> {
        let mut all = Vec::with_capacity(self.cases());
        for run in runs(self, &Vec::from_iter(0..self.cases())) {
            all.extend(fingerprints(&self.load(run)?));
        }
        Ok(all)
    }
}

impl Store for Paths<'_> {
    fn cases(&self) -> usize {
        self.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.get(case).bytes()
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        Ok(self.select(cases.iter().copied()))
    }
}

impl Store for crate::Cases<'_> {
    fn cases(&self) -> usize {
        self.paths.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.paths.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.paths.load(cases)
    }

    fn channel_names(&self) -> Option<&[String]> {
        self.channels
    }

    fn id(&self, case: usize) -> String {
        self.id(case)
    }
}

impl Store for Source {
    fn cases(&self) -> usize {
        self.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        Ok(self.load_paths(cases)?)
    }

    fn channel_names(&self) -> Option<&[String]> {
        self.channels.as_deref()
    }

    fn id(&self, case: usize) -> String {
        self.id(case).into_owned()
    }
}

/// Some of a store's cases.
pub(crate) struct Subset<'a>(pub &'a dyn Store, pub &'a [usize]);

impl Store for Subset<'_> {
    fn cases(&self) -> usize {
        self.1.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.0.bytes(self.1[case])
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.0.load(&pick(self.1, cases))
    }
}

/// Divides `cases` into runs to load. They depend on the data alone, never on free memory.
pub fn runs<'a, S: Store + ?Sized>(store: &'a S, mut cases: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let fits = |case: &&usize| {
            let before = bytes;
            bytes += store.bytes(**case);
            before < RUN_BYTES
        };
        let run = cases.split_off(..cases.iter().take(RUN_CASES).take_while(fits).count())?;
        (!run.is_empty()).then_some(run)
    })
}

/// The first run of `cases`.
pub(crate) fn sample<'a>(store: &'a dyn Store, cases: &[usize]) -> Result<Paths<'a>, Error> {
    store.load(runs(store, cases).next().unwrap_or_default())
}

/// The bytes of all cases, and the most of one run.
pub(crate) fn sizes(store: &dyn Store) -> (usize, usize) {
    let sizes = (0..store.cases()).map(|case| store.bytes(case));
    let (total, largest) = sizes.fold((0, 0), |(total, largest), size| (total + size, size.max(largest)));
    (total, total.min(RUN_BYTES + largest))
}
