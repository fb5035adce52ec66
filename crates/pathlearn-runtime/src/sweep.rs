//! The sums along one channel from which its level, spread, range and roughness follow.

/// Values are summed in so many interleaved parts, which vectorises. Firmware and WebAssembly take one, for its small code.
const PARTS: usize = if cfg!(feature = "std") { 8 } else { 1 };

/// Sums over some scaled values.
pub(crate) struct Sweep {
    /// Of the values less an origin, and of the squares of that.
    pub sum: f64,
    pub squares: f64,
    /// Of the sizes of the steps.
    pub travel: f64,
    /// These take in the origin too.
    pub least: f64,
    pub greatest: f64,
}

impl Sweep {
    /// The `origin` is scaled already, and so is the value that came `before` these.
    #[inline(always)]
    pub(crate) fn new(values: &[f64], scale: impl Fn(f64) -> f64, origin: f64, mut before: f64) -> Self {
        let [mut sum, mut squares, mut travel] = [[0.0; PARTS]; 3];
        let [mut least, mut greatest] = [[origin; PARTS]; 2];
        let mut add = |part: usize, before: f64, value: f64| {
            sum[part] += value - origin;
            squares[part] += (value - origin) * (value - origin);
            travel[part] += (value - before).abs();
            least[part] = if value < least[part] { value } else { least[part] };
            greatest[part] = if value > greatest[part] { value } else { greatest[part] };
        };
        let (whole, rest) = values.as_chunks::<PARTS>();
        for values in whole {
            let scaled: [f64; PARTS] = core::array::from_fn(|part| scale(values[part]));
            for (part, &value) in scaled.iter().enumerate() {
                add(part, core::mem::replace(&mut before, value), value);
            }
        }
        for value in rest.iter().copied().map(scale) {
            add(0, core::mem::replace(&mut before, value), value);
        }
        Self {
            sum: sum.iter().sum(),
            squares: squares.iter().sum(),
            travel: travel.iter().sum(),
            least: least[1..].iter().copied().fold(least[0], f64::min),
            greatest: greatest[1..].iter().copied().fold(greatest[0], f64::max),
        }
    }
}
