//! The handle of a library.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard};

use shaderval_core::Library;

use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{
    Failure, Outcome, borrowed, c_string, cleared, contents, destroy, guarded, handle, slice, text, usable,
};
use crate::options::{or_default, shaderval_options};
use crate::reflection::shaderval_reflection;
use crate::report::{deliver, shaderval_report};
use crate::setup::{FIRST_SIZE, or_nothing, shaderval_setup};
use crate::views::shaderval_stats;

/// Shaders in memory, for hot reload: after an edit, only the functions that changed are checked again. Any thread may
/// use it, and calls take turns. To check in parallel, use a `shaderval_checker`.
pub struct shaderval_library(Mutex<Library>);

unsafe fn locked<'a>(library: *const shaderval_library) -> Outcome<MutexGuard<'a, Library>> {
    let spoilt = |_| Failure(SHADERVAL_ERROR_INTERNAL, "an earlier call on this library failed".into());
    // SAFETY: the header's rules for pointers.
    unsafe { borrowed(library, "library") }?.0.lock().map_err(spoilt)
}

fn absent(path: &str) -> Failure {
    Failure(SHADERVAL_ERROR_NOT_FOUND, format!("the library has no file {path}"))
}

/// Makes an empty library. `options` and `setup` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_create(
    options: *const shaderval_options,
    setup: *const shaderval_setup,
    library: *mut *mut shaderval_library,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    unsafe { shaderval_library_create_sized(FIRST_SIZE, options, setup, library) }
}

/// The macro `shaderval_library_create` calls this with `sizeof(shaderval_setup)`. So should a binding for another language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_create_sized(
    setup_size: usize,
    options: *const shaderval_options,
    setup: *const shaderval_setup,
    library: *mut *mut shaderval_library,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let library = cleared(library, null_mut(), "library")?;
        *library = handle(shaderval_library(
            Library::with_setup(or_default(options)?, or_nothing(setup, setup_size)?).into(),
        ));
        Ok(SHADERVAL_OK)
    })
}

/// Adds a file, or replaces it. `path` is only a name, whose extension tells the format where the first bytes do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_set_file(
    library: *mut shaderval_library,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        locked(library)?.set_file(text(path, "path")?, contents(bytes, size)?);
        Ok(SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_remove_file(
    library: *mut shaderval_library,
    path: *const c_char,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let path = text(path, "path")?;
        if locked(library)?.remove_file(path) { Ok(SHADERVAL_OK) } else { Err(absent(path)) }
    })
}

/// Asks the setup's callback again for an imported file that has changed, come or gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_reload_import(
    library: *mut shaderval_library,
    path: *const c_char,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        locked(library)?.reload_import(text(path, "path")?);
        Ok(SHADERVAL_OK)
    })
}

/// Checks a file. With `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_check(
    library: *mut shaderval_library,
    path: *const c_char,
    report: *mut *mut shaderval_report,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let (place, path) = (cleared(report, null_mut(), "report")?, text(path, "path")?);
        Ok(deliver(locked(library)?.report(path).ok_or_else(|| absent(path))?, place))
    })
}

/// Checks `count` files as the stages of one pipeline. `reports` has room for a report on each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_check_pipeline(
    library: *mut shaderval_library,
    paths: *const *const c_char,
    count: usize,
    reports: *mut *mut shaderval_report,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let paths = slice(paths, count, "paths")?;
        usable(reports, "reports")?;
        let places = (0..count).map(|stage| cleared(reports.add(stage), null_mut(), "reports"));
        let places: Vec<_> = places.collect::<Outcome<_>>()?;
        let paths: Vec<_> = paths.iter().map(|&path| text(path, "paths")).collect::<Outcome<_>>()?;
        let made = locked(library)?.pipeline(&paths).ok_or_else(|| absent(&paths.join(" or ")))?;
        let results: Vec<_> =
            made.into_iter().zip(places).map(|(report, place)| deliver(report, place)).collect();
        Ok(results.into_iter().find(|&result| result != SHADERVAL_OK).unwrap_or(SHADERVAL_OK))
    })
}

/// Gives a file's bindings, inputs and buffers, as the JSON of `shaderval reflect`. Free it with `shaderval_string_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_reflect(
    library: *mut shaderval_library,
    path: *const c_char,
    json: *mut *mut c_char,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let (json, path) = (cleared(json, null_mut(), "json")?, text(path, "path")?);
        *json = c_string(&locked(library)?.reflect(path).ok_or_else(|| absent(path))?).into_raw();
        Ok(SHADERVAL_OK)
    })
}

/// Gives a file's entry points, with their interfaces and their needs of a device. Those of an invalid shader may be
/// incomplete. The result outlives the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_reflection(
    library: *mut shaderval_library,
    path: *const c_char,
    reflection: *mut *mut shaderval_reflection,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let (place, path) = (cleared(reflection, null_mut(), "reflection")?, text(path, "path")?);
        let mut library = locked(library)?;
        let (layout, needs) =
            library.reflection(path).zip(library.requires(path)).ok_or_else(|| absent(path))?;
        *place = handle(shaderval_reflection::new(&layout, &needs));
        Ok(SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_string_destroy(string: *mut c_char) {
    // SAFETY: it came from `CString::into_raw`, and the caller gives it up.
    drop((!string.is_null()).then(|| unsafe { std::ffi::CString::from_raw(string) }));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_stats(
    library: *const shaderval_library,
    stats: *mut shaderval_stats,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe { cleared(stats, locked(library)?.stats().into(), "stats").map(|_| SHADERVAL_OK) })
}

/// Its reports outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_library_destroy(library: *mut shaderval_library) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(library) }
}
