//! Prepares glibc's heap, as the kernel's work on fresh pages is otherwise up to a third of a run.

use std::hint::black_box;

use rustix::mm::{Advice, madvise};

/// glibc learns from no block of 32 MiB or more. Only the pages that are touched take memory.
const LARGE_BLOCK: usize = 30 << 20;
/// A few small shaders fit in this much, and should not pay for the clearing of a huge page.
const SMALL_RUN: usize = 512 << 10;
/// A multiple of every size of ordinary page.
const PAGE_ALIGNMENT: usize = 64 << 10;

pub fn prepare() {
    // glibc returns free memory to the system until it has seen a larger block freed.
    drop(reserved(LARGE_BLOCK));
    // So this one comes from the heap's end and goes back there, and later allocations get its pages.
    if let Some(mut block) = reserved(LARGE_BLOCK - PAGE_ALIGNMENT) {
        ask_for_huge_pages(&mut block);
    }
}

/// `None` under a tight limit on the address space.
fn reserved(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok()?;
    Some(black_box(block))
}

#[allow(unsafe_code, reason = "this call of the kernel saves a tenth of the time for real WGSL")]
fn ask_for_huge_pages(block: &mut Vec<u8>) {
    let later = &mut block.spare_capacity_mut()[SMALL_RUN..];
    let unaligned = later.as_ptr().addr().wrapping_neg() % PAGE_ALIGNMENT;
    let pages = &mut later[unaligned..];
    // SAFETY: the range lies in `block`, and this advice changes neither its contents nor its permissions.
    // A kernel without huge pages refuses it, which is harmless.
    let _ = unsafe { madvise(pages.as_mut_ptr().cast(), pages.len(), Advice::LinuxHugepage) };
}
