//! The product of two panels of bytes. It is exact, so every processor gives the same result.

use super::panels::{Column, SIDE, Tile};

/// Four consecutive entries of a row, each from −127 to 127. One instruction multiplies and sums them.
pub(super) type Quad = [i8; 4];

/// The most quads whose products are sure to add up within 32 bits.
pub(super) const MOST_QUADS: usize = 1 << 15;

/// Gives a bᵀ.
pub(super) type Product = fn(a: &[Column<Quad>], b: &[Column<Quad>]) -> Tile<i32>;

/// The fastest form that this processor has.
pub(super) fn fastest() -> Product {
    available().next().unwrap_or(portable)
}

/// The forms with special instructions that can run here, the fastest first.
fn available() -> impl Iterator<Item = Product> {
    #[cfg(target_arch = "x86_64")]
    return x86::available().into_iter().flatten();
    #[cfg(not(target_arch = "x86_64"))]
    std::iter::empty()
}

/// Two products add up within 16 bits, in which any vector unit multiplies.
fn portable(a: &[Column<Quad>], b: &[Column<Quad>]) -> Tile<i32> {
    let mut tile = [[0; SIDE]; SIDE];
    for (a, b) in a.iter().zip(b) {
        let a: [Column<i16>; 4] = std::array::from_fn(|at| std::array::from_fn(|row| a[row][at].into()));
        for (sums, b) in tile.iter_mut().zip(b) {
            let b = b.map(i16::from);
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum += i32::from(a[0][row] * b[0] + a[1][row] * b[1]) + i32::from(a[2][row] * b[2] + a[3][row] * b[3]);
            }
        }
    }
    tile
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use pulp::{Arch, bytemuck::cast};

    use super::*;

    pub(super) fn available() -> [Option<Product>; 2] {
        let instructions = pathlearn_runtime::instructions();
        let has_vnni = matches!(instructions, Arch::V4(_)) && is_x86_feature_detected!("avx512vnni");
        // SAFETY: it is returned only if the processor has AVX-512 and VNNI.
        let vnni: Product = |a, b| unsafe { with_vnni(a, b) };
        // SAFETY: it is returned only if the processor has AVX2.
        let avx2: Product = |a, b| unsafe { with_avx2(a, b) };
        [has_vnni.then_some(vnni), is_x86_feature_detected!("avx2").then_some(avx2)]
    }

    /// The instruction wants one side unsigned. So it multiplies by a + 128, and 128 Σ b is taken off at the end.
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn with_vnni(a: &[Column<Quad>], b: &[Column<Quad>]) -> Tile<i32> {
        let offset = _mm512_set1_epi8(i8::MIN);
        let (mut tile, mut excess) = ([_mm512_setzero_si512(); SIDE], _mm512_setzero_si512());
        for (a, b) in a.iter().zip(b) {
            let unsigned = _mm512_xor_si512(cast(*a), offset);
            for (sums, &quad) in tile.iter_mut().zip(b) {
                *sums = _mm512_dpbusd_epi32(*sums, unsigned, _mm512_set1_epi32(cast(quad)));
            }
            excess = _mm512_dpbusd_epi32(excess, offset, cast(*b));
        }
        for (sums, excess) in tile.iter_mut().zip(cast::<_, Column<i32>>(excess)) {
            *sums = _mm512_sub_epi32(*sums, _mm512_set1_epi32(excess));
        }
        cast(tile)
    }

    /// Here a + 128 would overflow 16 bits. So it multiplies |a| by b with the sign of a.
    #[target_feature(enable = "avx2")]
    fn with_avx2(a: &[Column<Quad>], b: &[Column<Quad>]) -> Tile<i32> {
        const AT_ONCE: usize = 8;
        let (mut tile, ones) = ([[_mm256_setzero_si256(); 2]; SIDE], _mm256_set1_epi16(1));
        for (group, columns) in tile.as_chunks_mut::<AT_ONCE>().0.iter_mut().enumerate() {
            for half in 0..2 {
                let mut sums = [_mm256_setzero_si256(); AT_ONCE];
                for (a, b) in a.iter().zip(b) {
                    let a: __m256i = cast(a.as_chunks::<{ SIDE / 2 }>().0[half]);
                    let sizes = _mm256_abs_epi8(a);
                    for (sums, &quad) in sums.iter_mut().zip(&b.as_chunks::<AT_ONCE>().0[group]) {
                        let pairs = _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(_mm256_set1_epi32(cast(quad)), a));
                        *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(pairs, ones));
                    }
                }
                columns.iter_mut().zip(sums).for_each(|(column, sums)| column[half] = sums);
            }
        }
        cast(tile)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_form_is_exact_even_on_the_largest_bytes() {
        let mut rng = crate::Seed(0).rng();
        let mut drawn = || std::array::from_fn(|_| std::array::from_fn(|_| rng.random_range(-127..=127)));
        let random: [Vec<Column<Quad>>; 2] = std::array::from_fn(|_| (0..37).map(|_| drawn()).collect());
        let extreme = vec![std::array::from_fn(|row| [if row % 3 == 0 { -127 } else { 127 }; 4]); MOST_QUADS];
        for [a, b] in [random, [extreme.clone(), extreme]] {
            for product in available().chain([portable as Product]) {
                let tile = product(&a, &b);
                for (row, column) in [(0, 0), (1, 15), (9, 2), (15, 8), (7, 7)] {
                    let pairs = a.iter().zip(&b).flat_map(|(a, b)| a[row].into_iter().zip(b[column]));
                    assert_eq!(i64::from(tile[column][row]), pairs.map(|(a, b)| i64::from(a) * i64::from(b)).sum());
                }
            }
        }
    }
}
