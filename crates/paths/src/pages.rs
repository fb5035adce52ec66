//! Large buffers in large pages.

/// Asks Linux to back a large buffer with pages of 2 MB, as NumPy does. The first write to each ordinary page traps into
/// the kernel, which can take a quarter of the time of reading a file. Call it before the buffer is written.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn prefer_huge_pages<T>(buffer: &mut Vec<T>) {
    const PAGE: usize = 4096;
    const LEAST_BYTES: usize = 4 << 20;
    let bytes = buffer.capacity() * size_of::<T>();
    if bytes >= LEAST_BYTES {
        // The advice covers whole pages. If it left out the first, the buffer could no longer grow without a copy.
        let before = buffer.as_ptr().addr() % PAGE;
        #[cfg(target_os = "linux")]
        // SAFETY: the buffer lies in these pages, and this advice never changes what memory holds.
        unsafe {
            libc::madvise(buffer.as_mut_ptr().wrapping_byte_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE);
        }
    }
}
