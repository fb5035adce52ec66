//! The choice of vector instructions.

use pulp::Arch;

/// The widest vector instructions that this processor has.
///
/// With `std`, setting `PATHLEARN_NO_AVX512` in the environment holds them to AVX2, so that one machine can time both.
#[inline]
pub fn instructions() -> Arch {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    {
        extern crate std;
        static CHOSEN: std::sync::LazyLock<Arch> = std::sync::LazyLock::new(|| match Arch::new() {
            Arch::V4(simd) if std::env::var_os("PATHLEARN_NO_AVX512").is_some() => Arch::V3(*simd),
            widest => widest,
        });
        *CHOSEN
    }
    // Asking at run time would keep a second copy of every kernel, which could never run.
    #[cfg(target_feature = "simd128")]
    {
        // SAFETY: the whole module is compiled for these instructions.
        Arch::Simd128(unsafe { pulp::wasm::Simd128::new_unchecked() })
    }
    #[cfg(not(any(all(feature = "std", target_arch = "x86_64"), target_feature = "simd128")))]
    Arch::new()
}

/// Runs `work`, an `#[inline(always)]` closure, compiled for the widest vector instructions that this machine has.
///
/// Taking it as `FnOnce` matters: any other closure is called through a shim that is compiled without them.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    instructions().dispatch(work)
}
