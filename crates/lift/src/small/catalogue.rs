//! The parts of a lift that can be left out, with their bytes and their features, and the lift of those that stay.

use std::array;
use std::ops::Range;

use pathlearn_runtime::summary::Knots;
use pathlearn_runtime::{BUNDLE, Bank, Bundle, FeatureKind, LayerFeature, Pooling, RoundedBundle, Term};

use crate::Error;
use crate::layer::Layer;
use crate::lift::{Lift, Parts};

/// The features of a pair of neurons.
const OF_PAIR: usize = (Pooling::Share.features() + Pooling::Peak.features() + Pooling::Timing.features()) / BUNDLE;
/// A bundle, and a bit for each of its features that says whether it is kept.
pub(super) const BUNDLE_BYTES: usize = size_of::<RoundedBundle>() + OF_PAIR * BUNDLE / 8;

/// A summary works in double precision, which a small processor does in software. So a value costs it this much.
const SUMMARY_OPERATIONS: usize = 300;

/// Banks and summaries are those of the first layer, and then those of the second.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub(super) banks: Vec<BankEntry>,
    pub(super) summaries: Vec<Summary>,
    /// The features that a bare lift has too.
    pub(super) others: Vec<usize>,
    /// Those of the first layer's grid.
    pub(super) cells: usize,
}

#[derive(Clone, Debug)]
pub(super) struct BankEntry {
    /// Without its bundles.
    pub bytes: usize,
    pub operations: usize,
    /// The operations of each of its bundles.
    pub bundle_operations: usize,
    /// The columns of each pair's features, in the order of a bundle's rows.
    pub pairs: Vec<[usize; OF_PAIR]>,
}

#[derive(Clone, Debug)]
pub(super) struct Summary {
    pub bytes: usize,
    pub operations: usize,
    pub columns: Range<usize>,
}

/// What stays of a lift.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Staying {
    /// Those of each bank, in whole bundles.
    pub(super) pairs: Vec<Vec<usize>>,
    pub(super) summaries: Vec<bool>,
}

fn layers(parts: &mut Parts) -> impl Iterator<Item = &mut Layer> {
    [&mut parts.first].into_iter().chain(parts.sound.as_mut().map(|sound| &mut sound.second))
}

/// The lift with the weights and thresholds that a [`RoundedBundle`] can hold.
pub(crate) fn with_rounded_neurons(lift: &Lift) -> Result<Lift, Error> {
    let mut parts = lift.parts().clone();
    layers(&mut parts).flat_map(|layer| &mut layer.bundles).for_each(|bundle| RoundedBundle::new(bundle).widen(bundle));
    Lift::from_parts(parts)
}

/// The lift without any bank or summary.
pub(crate) fn bare(lift: &Lift) -> Result<Lift, Error> {
    let catalogue = Catalogue::of(lift);
    let pairs = vec![Vec::new(); catalogue.banks.len()];
    Staying { pairs, summaries: vec![false; catalogue.summaries.len()] }.of(lift)
}

impl Catalogue {
    pub fn of(lift: &Lift) -> Self {
        let view = lift.view();
        let mut catalogue =
            Self { banks: Vec::new(), summaries: Vec::new(), others: Vec::new(), cells: view.first.grid.cells };
        let mut banks = view.first.banks.iter().chain(view.sound.iter().flat_map(|sound| sound.second.banks));
        let mut columns = 0..0;
        for (kind, count) in view.layout() {
            columns = columns.end..columns.end + count;
            let (FeatureKind::FirstLayer(feature) | FeatureKind::SecondLayer(feature)) = kind else {
                catalogue.others.extend(columns.clone());
                continue;
            };
            let grid = match (kind, &view.sound) {
                (FeatureKind::SecondLayer(_), Some(sound)) => &sound.second.grid,
                _ => &view.first.grid,
            };
            match feature {
                LayerFeature::Neurons(_, Pooling::Share) => {
                    catalogue.add_family(&mut banks, grid.cells, columns.start, count / Pooling::Share.features());
                }
                LayerFeature::Neurons(..) => {}
                LayerFeature::Profile(_) => catalogue.others.extend(columns.clone()),
                LayerFeature::Summary => {
                    let knots = count / (Knots::default().len() - 1);
                    let bytes = knots * size_of::<Knots>() + count.div_ceil(8);
                    let operations = SUMMARY_OPERATIONS * grid.channels() * grid.cells;
                    catalogue.summaries.push(Summary { bytes, operations, columns: columns.clone() });
                }
            }
        }
        catalogue
    }

    /// Adds the next `banks`, which are a family of so many `bundles` whose features start at the column `first`.
    fn add_family<'a>(
        &mut self,
        banks: &mut impl Iterator<Item = &'a Bank>,
        cells: usize,
        first: usize,
        bundles: usize,
    ) {
        let mut pairs = vec![[0; OF_PAIR]; bundles * BUNDLE];
        let (mut column, mut first_row) = (first, 0);
        for pooling in Pooling::ALL {
            for bundle in pairs.chunks_mut(BUNDLE) {
                for at in 0..pooling.features() {
                    bundle[at % BUNDLE][first_row + at / BUNDLE] = column;
                    column += 1;
                }
            }
            first_row += pooling.features() / BUNDLE;
        }
        let mut pairs = pairs.into_iter();
        while pairs.len() > 0
            && let Some(bank) = banks.next()
        {
            let bytes = size_of::<Bank>() + usize::from(bank.terms) * size_of::<Term>();
            let pairs = pairs.by_ref().take(usize::from(bank.bundles) * BUNDLE).collect();
            let positions = cells.div_ceil(1 << bank.halvings);
            let (operations, bundle_operations) = (positions * bank.operations(), positions * Bundle::OPERATIONS);
            self.banks.push(BankEntry { bytes, operations, bundle_operations, pairs });
        }
    }

    /// The bytes of what stays, beyond those of a bare lift.
    pub(super) fn bytes(&self, staying: &Staying) -> usize {
        self.total(staying, |bank, bundles| bank.bytes + bundles * BUNDLE_BYTES, |summary| summary.bytes)
    }

    /// The same for its operations on a typical case.
    pub(super) fn operations(&self, staying: &Staying) -> usize {
        self.total(
            staying,
            |bank, bundles| bank.operations + bundles * bank.bundle_operations,
            |summary| summary.operations,
        )
    }

    fn total(
        &self,
        staying: &Staying,
        of_bank: fn(&BankEntry, usize) -> usize,
        of_summary: fn(&Summary) -> usize,
    ) -> usize {
        let banks = self.banks.iter().zip(&staying.pairs).filter(|(_, pairs)| !pairs.is_empty());
        let summaries = self.summaries.iter().zip(&staying.summaries).filter(|(_, stays)| **stays);
        banks.map(|(bank, pairs)| of_bank(bank, pairs.len() / BUNDLE)).sum::<usize>()
            + summaries.map(|(summary, _)| of_summary(summary)).sum::<usize>()
    }

    /// The columns of all features that stay: pair by pair, then the summaries, and then the others.
    pub(super) fn columns(&self, staying: &Staying) -> Vec<usize> {
        let pairs = self.banks.iter().zip(&staying.pairs);
        let of_pairs = pairs.flat_map(|(bank, pairs)| pairs.iter().flat_map(|&pair| bank.pairs[pair]));
        let summaries = self.summaries.iter().zip(&staying.summaries).filter(|(_, stays)| **stays);
        let of_summaries = summaries.flat_map(|(summary, _)| summary.columns.clone());
        of_pairs.chain(of_summaries).chain(self.others.iter().copied()).collect()
    }

    /// The columns of each bank's features.
    pub fn columns_of_banks(&self) -> impl Iterator<Item = &[usize]> {
        self.banks.iter().map(|bank| bank.pairs.as_flattened())
    }

    /// Everything but the banks that have no feature in use.
    pub fn in_use(&self, is_used: &[bool]) -> Staying {
        let mut staying = self.all();
        for (pairs, columns) in staying.pairs.iter_mut().zip(self.columns_of_banks()) {
            if !columns.iter().any(|&column| is_used[column]) {
                pairs.clear();
            }
        }
        staying
    }

    /// Everything.
    pub(super) fn all(&self) -> Staying {
        let pairs = self.banks.iter().map(|bank| (0..bank.pairs.len()).collect()).collect();
        Staying { pairs, summaries: vec![true; self.summaries.len()] }
    }

    /// For each feature of the `narrowed` lift, its column in this one.
    pub fn sources(&self, staying: &Staying, narrowed: &Lift) -> Vec<usize> {
        let (own, mut sources) = (Self::of(narrowed), vec![0; narrowed.width()]);
        own.columns(&own.all()).into_iter().zip(self.columns(staying)).for_each(|(new, old)| sources[new] = old);
        sources
    }
}

impl Staying {
    /// The lift that is left. Each bank's pairs are gathered into new bundles.
    pub fn of(&self, lift: &Lift) -> Result<Lift, Error> {
        let (mut parts, mut pairs_of_banks, mut summaries) =
            (lift.parts().clone(), self.pairs.iter(), self.summaries.iter());
        for layer in layers(&mut parts) {
            let (mut banks, mut terms, mut bundles) = (Vec::new(), Vec::new(), Vec::new());
            let (mut later_terms, mut later_bundles) = (&layer.terms[..], &layer.bundles[..]);
            for (bank, pairs) in layer.banks.iter().zip(pairs_of_banks.by_ref()) {
                let (own_terms, own_bundles);
                (own_terms, later_terms) = later_terms.split_at(bank.terms.into());
                (own_bundles, later_bundles) = later_bundles.split_at(bank.bundles.into());
                if !pairs.is_empty() {
                    banks.push(Bank { bundles: (pairs.len() / BUNDLE) as u8, ..*bank });
                    terms.extend(own_terms);
                    bundles.extend(pairs.chunks(BUNDLE).map(|pairs| gathered(own_bundles, pairs)));
                }
            }
            (layer.banks, layer.terms, layer.bundles) = (banks, terms, bundles);
            if !layer.knots.is_empty() && summaries.next() != Some(&true) {
                layer.knots.clear();
            }
        }
        Lift::from_parts(parts)
    }
}

/// A bundle of some `pairs` of other `bundles`.
fn gathered(bundles: &[Bundle], pairs: &[usize]) -> Bundle {
    let source = |at: usize| (&bundles[pairs[at] / BUNDLE], pairs[at] % BUNDLE);
    Bundle {
        weights: array::from_fn(|row| array::from_fn(source).map(|(bundle, pair)| bundle.weights[row][pair])),
        thresholds: array::from_fn(|row| array::from_fn(source).map(|(bundle, pair)| bundle.thresholds[row][pair])),
    }
}
