//! What the members have in common: checks, a dot product, and a channel on fewer cells.

use crate::case::Case;
use crate::flaw::Flaw;
use crate::grid::Grid;

pub(super) fn are_moderate(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |all, number| all & (number.abs() <= 1e15))
}

/// Refuses a list of channels that the grid does not have, or that names one twice.
pub(super) fn check_channels(channels: &[u32], grid: &Grid<'_>) -> Result<(), Flaw> {
    let exist = channels.last().is_some_and(|&last| (last as usize) < grid.channels());
    Flaw::unless(exist && channels.is_sorted_by(|a, b| a < b), "a member reads a channel that does not exist")
}

/// ⟨a, b⟩, summed in interleaved parts so that it vectorises.
pub(super) fn ordered_dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut parts = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        parts = core::array::from_fn(|lane| parts[lane] + a[lane] * b[lane]);
    }
    parts.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// The cells that [`coarsened`] leaves.
pub(super) fn coarse_cells(grid: &Grid<'_>, most: usize) -> usize {
    grid.cells.div_ceil(grid.cells.div_ceil(most))
}

/// One channel on the grid, as means of so many neighbouring cells that at `most` so many are left.
/// They lie at the start of `room`, which must hold the whole grid.
pub(super) fn coarsened<'r>(
    grid: &Grid<'_>,
    case: Case<'_>,
    channel: u32,
    most: usize,
    room: &'r mut [f32],
) -> &'r mut [f32] {
    let (values, merged) = (&mut room[..grid.cells], grid.cells.div_ceil(most));
    grid.sample(case, channel as usize, values);
    if merged > 1 {
        for (at, start) in (0..grid.cells).step_by(merged).enumerate() {
            let cells = &values[start..grid.cells.min(start + merged)];
            values[at] = cells.iter().sum::<f32>() / cells.len() as f32;
        }
    }
    &mut values[..coarse_cells(grid, most)]
}
