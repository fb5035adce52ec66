//! Recognises the cases that a model was trained on, without keeping them.

use paths::{ChunkSize, Path, Store};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Error;

/// The sorted, distinct fingerprints of some cases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprints(Vec<u64>);

impl Fingerprints {
    pub fn as_slice(&self) -> &[u64] {
        &self.0
    }

    pub fn contains(&self, fingerprint: u64) -> bool {
        self.0.binary_search(&fingerprint).is_ok()
    }
}

impl FromIterator<u64> for Fingerprints {
    fn from_iter<I: IntoIterator<Item = u64>>(fingerprints: I) -> Self {
        let mut sorted = Vec::from_iter(fingerprints);
        sorted.sort_unstable();
        sorted.dedup();
        Self(sorted)
    }
}

/// The fingerprint of each case. Model files hold these, so the function can never change.
pub fn fingerprints(store: &dyn Store) -> Result<Vec<u64>, Error> {
    let mut all = Vec::with_capacity(store.cases());
    for chunk in store.chunks(&Vec::from_iter(0..store.cases()), ChunkSize::FIT) {
        let (paths, cases) = (store.load(chunk)?, (0..chunk.len()).into_par_iter().with_min_len(16));
        all.par_extend(cases.map_init(Vec::new, |bytes, case| fingerprint(paths.get(case), bytes)));
    }
    Ok(all)
}

/// Hashes each channel's values, and roughly where in the case its middle one lies. So a case is recognised under any
/// id, label, file format, time unit and starting time.
fn fingerprint(path: Path<'_>, bytes: &mut Vec<[u8; 8]>) -> u64 {
    path.channels().fold(0, |hash, channel| {
        let middle = if channel.is_empty() { 0.0 } else { channel.time(channel.len() / 2) / path.duration() };
        bytes.clear();
        // The odd offset keeps simple fractions away from the edges of the steps.
        bytes.push(((middle * 256.0 + 0.371_293) as u64).to_le_bytes());
        // Adding zero makes −0 and 0 one value.
        bytes.extend(channel.values.iter().map(|value| (value + 0.0).to_le_bytes()));
        xxh3_64_with_seed(bytes.as_flattened(), hash)
    })
}
