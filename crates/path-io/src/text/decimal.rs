//! The commonest numbers, which are read quicker here than by a general parser (see docs/performance.md).

/// The most digits on either side of the point. Both sides then make a whole number that a float holds exactly.
const MOST_DIGITS: usize = 7;
const POWERS_OF_TEN: [u64; MOST_DIGITS + 1] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// A number such as 12 or 0.345 at the start of the text, and its length. Any other is left to a general parser.
///
/// The quotient of two exact floats is correctly rounded, so the result is the nearest float.
#[inline(always)]
pub(super) fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    let (mut whole, mut end) = (0, 0);
    while end <= MOST_DIGITS
        && let Some(digit @ b'0'..=b'9') = text.get(end)
    {
        (whole, end) = (10 * whole + u64::from(digit - b'0'), end + 1);
    }
    if !(1..=MOST_DIGITS).contains(&end) {
        return None;
    }
    let mut number = whole as i64 as f64;
    if text.get(end) == Some(&b'.') {
        let (fraction, digits) = leading_digits(*text[end + 1..].first_chunk()?)?;
        let scale = POWERS_OF_TEN[digits];
        (number, end) = ((whole * scale + fraction) as i64 as f64 / scale as i64 as f64, end + 1 + digits);
    }
    (!matches!(text.get(end), Some(b'e' | b'E'))).then_some((number, end))
}

/// The value and the count of the digits that eight bytes start with, if there are from one to seven.
///
/// All bytes are treated at once, so no branch depends on the count.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> Option<(u64, usize)> {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // A digit becomes its value. Any other byte becomes 10 or more, and so has its top bit set in one of the two terms.
    let values = u64::from_le_bytes(bytes) ^ each(b'0');
    let others = (values | values.wrapping_add(each(0x80 - 10))) & each(0x80);
    let count = others.trailing_zeros() as usize / 8;
    if !(1..=MOST_DIGITS).contains(&count) {
        return None;
    }
    // Zeros are shifted in before the digits. Then neighbours are joined: into pairs, fours, and all eight.
    let digits = values << (8 * (8 - count));
    let pairs = (10 * digits + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (100 * pairs + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32), count))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::short_decimal;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn short_decimals_equal_the_standard_librarys(number in r"[0-9]{1,7}(\.[0-9]{1,7})?", rest in "[,:/é][0-9]{8}") {
            let text = format!("{number}{rest}");
            prop_assert_eq!(short_decimal(text.as_bytes()), Some((number.parse().unwrap(), number.len())));
        }
    }

    #[test]
    fn other_numbers_are_left_alone() {
        for number in ["1e5", "1.5E3", "12345678", "0.12345678", "1.", ".5", "nan", ""] {
            assert_eq!(short_decimal(format!("{number},12345678").as_bytes()), None, "{number}");
        }
    }
}
