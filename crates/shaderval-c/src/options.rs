//! The handle of options.

use std::ffi::c_char;

use shaderval_core::Options;

use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{
    Outcome, borrowed, borrowed_mut, cleared, destroy, guarded, handle, optional_text, slice, text,
};

/// What a file is checked under. Any number of threads may read one, but none while another changes it. Whatever
/// takes options copies them, and takes null for the defaults.
pub struct shaderval_options(Options);

pub unsafe fn or_default(options: *const shaderval_options) -> Outcome<Options> {
    // SAFETY: the header's rules for pointers.
    if options.is_null() {
        Ok(Options::default())
    } else {
        Ok(unsafe { borrowed(options, "options") }?.0.clone())
    }
}

/// Makes the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_options_create(options: *mut *mut shaderval_options) -> shaderval_result {
    guarded(|| {
        // SAFETY: the header's rules for pointers.
        let place = unsafe { cleared(options, std::ptr::null_mut(), "options") }?;
        *place = handle(shaderval_options(Options::default()));
        Ok(SHADERVAL_OK)
    })
}

/// Sets an option by the name of its flag, such as "target-env" or "allow". A switch takes "true" or "false".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_options_set(
    options: *mut shaderval_options,
    name: *const c_char,
    value: *const c_char,
) -> shaderval_result {
    guarded(|| {
        // SAFETY: the header's rules for pointers.
        unsafe { borrowed_mut(options, "options")?.0.set(text(name, "name")?, text(value, "value")?) }?;
        Ok(SHADERVAL_OK)
    })
}

/// Also checks against a device, given as the text of a Vulkan profile. `name` picks one of several, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_options_add_profile(
    options: *mut shaderval_options,
    json: *const c_char,
    name: *const c_char,
) -> shaderval_result {
    guarded(|| {
        // SAFETY: the header's rules for pointers.
        unsafe {
            borrowed_mut(options, "options")?.0.add_profile(text(json, "json")?, optional_text(name, "name")?)
        }?;
        Ok(SHADERVAL_OK)
    })
}

/// Checks WESL under every combination of `count` features, or under a sample if they make more than `limit` shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_options_vary(
    options: *mut shaderval_options,
    features: *const *const c_char,
    count: usize,
    limit: u32,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let names = slice(features, count, "features")?.iter().map(|&name| text(name, "features"));
        borrowed_mut(options, "options")?.0.vary(names.collect::<Outcome<Vec<_>>>()?, limit);
        Ok(SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_options_destroy(options: *mut shaderval_options) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(options) }
}
