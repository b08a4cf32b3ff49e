//! Prepares glibc's heap, as the kernel's work on fresh pages is otherwise up to a fifth of a run.

use std::hint::black_box;

use rustix::mm::{Advice, madvise};

const LARGE_BLOCK: usize = 8 << 20;
/// A few small shaders fit in this much, and should not pay for the clearing of a huge page.
const SMALL_RUN: usize = 512 << 10;
/// A multiple of every size of ordinary page.
const PAGE_ALIGNMENT: usize = 64 << 10;

pub fn prepare() {
    // glibc returns free memory to the system until it has seen a larger block freed.
    drop(black_box(Vec::<u8>::with_capacity(LARGE_BLOCK)));
    ask_for_huge_pages();
}

/// The block comes from the heap's end and goes back there, so later allocations get its pages.
/// That saves a tenth of the time for real WGSL.
#[allow(unsafe_code, reason = "it is a call of the kernel, with a measured gain")]
fn ask_for_huge_pages() {
    let mut block = black_box(Vec::<u8>::with_capacity(LARGE_BLOCK - PAGE_ALIGNMENT));
    let later = &mut block.spare_capacity_mut()[SMALL_RUN..];
    let unaligned = later.as_ptr().addr().wrapping_neg() % PAGE_ALIGNMENT;
    let pages = &mut later[unaligned..];
    // SAFETY: the range lies in `block`, and this advice changes neither its contents nor its permissions.
    // A kernel without huge pages refuses it, which is harmless.
    let _ = unsafe { madvise(pages.as_mut_ptr().cast(), pages.len(), Advice::LinuxHugepage) };
}
