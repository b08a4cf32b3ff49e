//! Imports from a callback, and the cache on disk.

use std::ffi::{c_char, c_void};
use std::path::Path;

use shaderval_core::Setup;

use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{
    Failure, Outcome, borrowed, borrowed_mut, c_string, contents, guarded, optional_text, slice,
};

/// Takes the answer to an import. It lasts only for the call of the callback.
pub struct shaderval_import(Option<Vec<u8>>);

/// What a library or a checker may reach outside itself. Zero it, and set what you need.
///
/// A later release may add members at the end, for which zero means what happens today. The functions that take a setup
/// are also macros that pass its size, so a program and a library of different releases work together.
#[repr(C)]
pub struct shaderval_setup {
    /// A folder in which results outlive the process. They are written when the handle is destroyed.
    pub cache_folder: *const c_char,
    /// Is asked once for each path that an import looks for. It calls `shaderval_import_supply` if there is such a
    /// file, and no other function of shaderval. It runs on the thread of the check, and must not throw.
    pub find_import:
        Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, answer: *mut shaderval_import)>,
    /// Is passed to `find_import`. It must outlive the handle.
    pub user: *mut c_void,
}

/// Gives the contents of the file that was asked for. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_import_supply(
    answer: *mut shaderval_import,
    bytes: *const c_void,
    size: usize,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        borrowed_mut(answer, "answer")?.0 = Some(contents(bytes, size)?);
        Ok(SHADERVAL_OK)
    })
}

/// The size of the members that every release has: `cache_folder`, `find_import` and `user`.
pub(crate) const FIRST_SIZE: usize = 3 * size_of::<*const c_void>();

/// Copies a setup of `size` bytes. The members that the caller's release lacks are zero.
unsafe fn copied(given: *const shaderval_setup, size: usize) -> Outcome<shaderval_setup> {
    let refuse = |message: &str| Err(Failure(SHADERVAL_ERROR_ARGUMENT, message.into()));
    if size < FIRST_SIZE {
        return refuse("`setup_size` is smaller than any release's setup");
    }
    // SAFETY: every setup begins with a pointer. This checks the alignment.
    unsafe { borrowed(given.cast::<*const c_char>(), "setup") }?;
    let known = size.min(size_of::<shaderval_setup>());
    // SAFETY: the caller vouches for `size` bytes, and has zeroed them before setting members.
    if unsafe { slice(given.cast::<u8>().add(known), size - known, "setup") }?.iter().any(|&byte| byte != 0) {
        return refuse("`setup` sets a member that this release of shaderval does not have");
    }
    // SAFETY: zero is a value of each member, and `known` bytes are within both setups.
    unsafe {
        let mut setup: shaderval_setup = std::mem::zeroed();
        given.cast::<u8>().copy_to_nonoverlapping((&raw mut setup).cast(), known);
        Ok(setup)
    }
}

pub unsafe fn or_nothing(given: *const shaderval_setup, size: usize) -> Outcome<Setup> {
    let mut setup = Setup::default();
    if given.is_null() {
        return Ok(setup);
    }
    // SAFETY: the header's rules for pointers.
    let given = unsafe { copied(given, size) }?;
    // SAFETY: the same.
    if let Some(folder) = unsafe { optional_text(given.cache_folder, "cache_folder") }? {
        setup = setup.cache(folder);
    }
    if let Some(find) = given.find_import {
        // An address, unlike a pointer, may pass between threads.
        let user = given.user.expose_provenance();
        setup = setup.imports(move |path: &Path| {
            let path = c_string(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
            let mut answer = shaderval_import(None);
            // SAFETY: the caller gave the function and its argument for this.
            unsafe { find(std::ptr::with_exposed_provenance_mut(user), path.as_ptr(), &mut answer) };
            answer.0
        });
    }
    Ok(setup)
}
