//! What every function does with the pointers that it is given, and with its own failure.

use core::mem::MaybeUninit;

use pathlearn_runtime::Memory;

use crate::status::Status;

/// Runs `work`. No input makes it panic, but if a defect did, that would end here.
#[cfg(not(any(target_os = "none", target_os = "unknown")))]
pub(crate) fn guarded(work: impl FnOnce() -> Result<(), Status>) -> Status {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    outcome.unwrap_or(Err(Status::PathlearnDefect)).err().unwrap_or(Status::PathlearnOk)
}

/// Runs `work`. Nothing can unwind here, so a defect would trap.
#[cfg(any(target_os = "none", target_os = "unknown"))]
pub(crate) fn guarded(work: impl FnOnce() -> Result<(), Status>) -> Status {
    work().err().unwrap_or(Status::PathlearnOk)
}

#[cfg(any(target_os = "none", target_os = "unknown"))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    #[cfg(target_arch = "wasm32")]
    core::arch::wasm32::unreachable();
    #[cfg(not(target_arch = "wasm32"))]
    loop {
        #[cfg(target_arch = "arm")]
        // SAFETY: this instruction only raises a fault, which the firmware's own handler takes.
        unsafe {
            core::arch::asm!("udf #0")
        };
    }
}

/// Refuses a pointer that cannot be the start of `count` items.
fn check<T>(pointer: *const T, count: usize) -> Result<(), Status> {
    let fits = size_of::<T>().saturating_mul(count) <= isize::MAX as usize;
    if !pointer.is_null() && pointer.is_aligned() && fits { Ok(()) } else { Err(Status::PathlearnBadArgument) }
}

/// Safety: unless it is null, the pointer is to a `T` that does not change during `'a`.
pub(crate) unsafe fn input<'a, T>(pointer: *const T) -> Result<&'a T, Status> {
    // SAFETY: the caller vouches for all that `check` cannot see.
    check(pointer, 1).map(|()| unsafe { &*pointer })
}

/// Safety: as for [`input`], with `count` items.
pub(crate) unsafe fn inputs<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Status> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: the caller vouches for all that `check` cannot see.
    check(pointer, count).map(|()| unsafe { core::slice::from_raw_parts(pointer, count) })
}

/// Safety: unless it is null, the pointer is to room for a `T` that nothing else uses during `'a`.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Status> {
    // SAFETY: the caller vouches for all that `check` cannot see, and the room may hold anything.
    check(pointer, 1).map(|()| unsafe { &mut *pointer.cast() })
}

/// Safety: as for [`output`], with `size` bytes.
pub(crate) unsafe fn working_memory<'a>(pointer: *mut core::ffi::c_void, size: usize) -> Result<Memory<'a>, Status> {
    let bytes = pointer.cast::<MaybeUninit<u8>>();
    // SAFETY: the caller vouches for all that `check` cannot see, and the bytes may hold anything.
    check(bytes, size).map(|()| Memory::new(unsafe { core::slice::from_raw_parts_mut(bytes, size) }))
}

/// A Rust value in a struct of the caller's, with a mark that tells it from a struct that is zeroed or failed to open.
#[repr(C)]
pub(crate) struct Slot<T> {
    mark: usize,
    value: MaybeUninit<T>,
}

const OPEN: usize = 0x4e45_504f;

impl<T> Slot<T> {
    /// The slot that lies in an opaque struct.
    pub(crate) fn within<Opaque>(opaque: *const Opaque) -> *mut Self {
        const { assert!(size_of::<Self>() <= size_of::<Opaque>() && align_of::<Self>() <= align_of::<Opaque>()) };
        opaque.cast::<Self>().cast_mut()
    }

    /// Leaves it closed, unless `make` succeeds. Safety: as for [`output`].
    pub(crate) unsafe fn open(slot: *mut Self, make: impl FnOnce() -> Result<T, Status>) -> Result<(), Status> {
        // SAFETY: the caller vouches for it.
        let slot = unsafe { output(slot) }?.write(Self { mark: 0, value: MaybeUninit::uninit() });
        slot.value.write(make()?);
        slot.mark = OPEN;
        Ok(())
    }

    /// Safety: as for [`input`], and the slot is zeroed or has been through [`Self::open`].
    pub(crate) unsafe fn get<'a>(slot: *const Self) -> Result<&'a T, Status> {
        // SAFETY: the caller vouches for it.
        let slot = unsafe { input(slot) }?;
        // SAFETY: only `open` sets the mark, once it has written the value.
        (slot.mark == OPEN).then(|| unsafe { slot.value.assume_init_ref() }).ok_or(Status::PathlearnNotOpen)
    }

    /// Safety: as for [`Self::get`], and nothing else uses it during `'a`.
    pub(crate) unsafe fn get_mut<'a>(slot: *mut Self) -> Result<&'a mut T, Status> {
        // SAFETY: the caller vouches for it, and `get` has found the value to be there.
        unsafe { Self::get(slot).map(|_| ()).map(|()| (*slot).value.assume_init_mut()) }
    }
}

/// A number for which 0 means that it is not given.
pub(crate) fn given<T: Default + PartialEq>(number: T) -> Option<T> {
    (number != T::default()).then_some(number)
}
