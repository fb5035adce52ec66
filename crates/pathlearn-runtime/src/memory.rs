//! Memory that the caller supplies.

use core::mem::MaybeUninit;

use crate::refusal::Refusal;

/// Hands out consecutive parts of a block of bytes, which may lie anywhere and hold anything.
#[derive(Debug)]
pub struct Memory<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> Memory<'a> {
    /// None of it is taken yet.
    pub fn new(bytes: &'a mut [MaybeUninit<u8>]) -> Self {
        Self(bytes)
    }

    /// The most bytes that [`Self::take`] uses for so many of `T`.
    pub fn size_of<T>(count: usize) -> usize {
        size_of::<T>().saturating_mul(count).saturating_add(align_of::<T>() - 1)
    }

    /// So many copies of `value`.
    pub fn take<T: Copy>(&mut self, count: usize, value: T) -> Result<&'a mut [T], Refusal> {
        let slots = self.reserve(count)?;
        slots.fill(MaybeUninit::new(value));
        // SAFETY: every slot has just been written.
        Ok(unsafe { slots.assume_init_mut() })
    }

    /// Room for so many of `T`.
    pub fn reserve<T>(&mut self, count: usize) -> Result<&'a mut [MaybeUninit<T>], Refusal> {
        let padding = self.0.as_ptr().addr().wrapping_neg() % align_of::<T>();
        let size = size_of::<T>().saturating_mul(count).saturating_add(padding);
        let bytes = &mut self.0.split_off_mut(..size).ok_or(Refusal::Memory)?[padding..];
        // SAFETY: these bytes are aligned for `T`, are as many as `count` of it, and are handed out only once.
        Ok(unsafe { core::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), count) })
    }

    /// The rest, for work whose results are not kept.
    pub fn lend(&mut self) -> Memory<'_> {
        Memory(self.0)
    }
}

/// A sum of sizes that no memory can hold if it overflows.
pub(crate) fn total<const N: usize>(sizes: [usize; N]) -> usize {
    sizes.into_iter().fold(0, usize::saturating_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_aligned_and_apart_wherever_the_block_starts() {
        let mut block = [MaybeUninit::uninit(); 64];
        for start in 0..8 {
            let size = Memory::size_of::<u8>(3) + Memory::size_of::<f64>(4);
            let mut memory = Memory::new(&mut block[start..][..size]);
            let (bytes, numbers) = (memory.take(3, 7u8).unwrap(), memory.take(4, 1.5f64).unwrap());
            assert!(numbers.as_ptr().is_aligned());
            assert_eq!((&*bytes, &*numbers), (&[7; 3][..], &[1.5; 4][..]));
            assert_eq!(memory.take(1, 0.0f64), Err(Refusal::Memory));
            assert_eq!(memory.take(usize::MAX, 0.0f64), Err(Refusal::Memory));
        }
    }
}
