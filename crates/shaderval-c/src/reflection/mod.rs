//! The handle of a file's reflection.

mod convert;
mod views;

use std::ptr::null;

use shaderval_core::reflection::{EntryNeeds, Layout};

use self::views::shaderval_entry_point;
use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{Failure, borrowed, cleared, destroy, guarded};
use crate::views::Storage;

/// A file's entry points. It never changes, so any number of threads may read one.
pub struct shaderval_reflection {
    entry_points: Vec<shaderval_entry_point>,
    _storage: Storage,
}

impl shaderval_reflection {
    pub fn new(layout: &Layout, needs: &[EntryNeeds]) -> Self {
        let mut storage = Storage::default();
        let entries =
            layout.entry_points.iter().map(|entry| convert::entry_point(&mut storage, entry, needs));
        Self { entry_points: entries.collect(), _storage: storage }
    }
}

/// The number of its entry points, which is 0 for a null reflection. One comes once for each interface that its
/// permutations have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_reflection_count(reflection: *const shaderval_reflection) -> usize {
    // SAFETY: the header's rules for pointers.
    unsafe { borrowed(reflection, "reflection") }.map_or(0, |reflection| reflection.entry_points.len())
}

/// Points to one of its entry points, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_reflection_entry_point(
    reflection: *const shaderval_reflection,
    index: usize,
    entry_point: *mut *const shaderval_entry_point,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let place = cleared(entry_point, null(), "entry_point")?;
        let absent =
            || Failure(SHADERVAL_ERROR_NOT_FOUND, format!("the reflection has no entry point {index}"));
        *place = borrowed(reflection, "reflection")?.entry_points.get(index).ok_or_else(absent)?;
        Ok(SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_reflection_destroy(reflection: *mut shaderval_reflection) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(reflection) }
}
