//! Order statistics.

/// The number that would be at `rank` if these were sorted. It moves them about, and none may be NaN.
///
/// This is Hoare's selection, which takes a tenth of the code of the standard library's. Callers give it a few thousand
/// numbers at most, so its quadratic worst case does no harm.
pub(crate) fn nth_least(mut numbers: &mut [f64], mut rank: usize) -> f64 {
    loop {
        let pivot = numbers[numbers.len() / 2];
        // The numbers before `less` are below the pivot, and those from `greater` on are above it.
        let (mut less, mut at, mut greater) = (0, 0, numbers.len());
        while at < greater {
            if numbers[at] > pivot {
                greater -= 1;
                numbers.swap(at, greater);
                continue;
            }
            if numbers[at] < pivot {
                numbers.swap(at, less);
                less += 1;
            }
            at += 1;
        }
        if rank < less {
            numbers = &mut numbers[..less];
        } else if rank >= greater {
            (numbers, rank) = (&mut numbers[greater..], rank - greater);
        } else {
            return pivot;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_sorting() {
        for count in 1..40 {
            let numbers = Vec::from_iter((0..count).map(|at| (5.0 * f64::from(at * count).sin()).round()));
            let mut sorted = numbers.clone();
            sorted.sort_by(f64::total_cmp);
            let selected = (0..numbers.len()).map(|rank| nth_least(&mut numbers.clone(), rank));
            assert_eq!(Vec::from_iter(selected), sorted);
        }
    }
}
