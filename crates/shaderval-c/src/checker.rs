//! The handle of a checker.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use shaderval_core::{Checker, FileStatus};

use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{Failure, borrowed, cleared, contents, destroy, guarded, handle, text};
use crate::options::{or_default, shaderval_options};
use crate::report::{deliver, shaderval_report};
use crate::setup::{FIRST_SIZE, or_nothing, shaderval_setup};
use crate::views::shaderval_stats;

/// Checks files that it does not keep, for an asset cooker. Any number of threads may use one at once, and a function
/// that several files share is checked once.
pub struct shaderval_checker(Checker);

/// `setup` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_checker_create(
    setup: *const shaderval_setup,
    checker: *mut *mut shaderval_checker,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    unsafe { shaderval_checker_create_sized(FIRST_SIZE, setup, checker) }
}

/// The macro `shaderval_checker_create` calls this with `sizeof(shaderval_setup)`. So should a binding for another language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_checker_create_sized(
    setup_size: usize,
    setup: *const shaderval_setup,
    checker: *mut *mut shaderval_checker,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let checker = cleared(checker, null_mut(), "checker")?;
        *checker = handle(shaderval_checker(Checker::new(or_nothing(setup, setup_size)?)));
        Ok(SHADERVAL_OK)
    })
}

/// Checks a file. `checker` and `options` may be null; without a checker, nothing is shared with other calls. With
/// `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_check(
    checker: *const shaderval_checker,
    options: *const shaderval_options,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
    report: *mut *mut shaderval_report,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let place = cleared(report, null_mut(), "report")?;
        let (path, bytes, options) = (text(path, "path")?, contents(bytes, size)?, or_default(options)?);
        let made = match checker.is_null() {
            true => shaderval_core::check(path, bytes, &options),
            false => borrowed(checker, "checker")?.0.check(path, bytes, &options),
        };
        Ok(deliver(made, place))
    })
}

/// Checks a DXIL container, and with `SHADERVAL_OK` has written its digest into `bytes`. Otherwise they stay as they are.
/// `checker` may be null. With `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report. Bytes that do not begin
/// like a container give `SHADERVAL_ERROR_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_sign(
    checker: *const shaderval_checker,
    path: *const c_char,
    bytes: *mut c_void,
    size: usize,
    report: *mut *mut shaderval_report,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers. The copy has `size` bytes if it is signed.
    guarded(|| unsafe {
        let place = cleared(report, null_mut(), "report")?;
        let (path, mut container) = (text(path, "path")?, contents(bytes, size)?);
        let made = match checker.is_null() {
            true => Checker::default().sign(path, &mut container),
            false => borrowed(checker, "checker")?.0.sign(path, &mut container),
        };
        let made =
            made.ok_or_else(|| Failure(SHADERVAL_ERROR_ARGUMENT, format!("{path} is no DXIL container")))?;
        let is_signed = made.status() == FileStatus::Valid;
        if is_signed {
            bytes.cast::<u8>().copy_from_nonoverlapping(container.as_ptr(), size);
        }
        deliver(made, place);
        Ok(if is_signed { SHADERVAL_OK } else { SHADERVAL_INVALID_SHADER })
    })
}

/// Forgets all results and imported files. Call it when a file that was imported has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_checker_forget(checker: *const shaderval_checker) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| {
        unsafe { borrowed(checker, "checker") }.map(|checker| checker.0.forget()).map(|()| SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_checker_stats(
    checker: *const shaderval_checker,
    stats: *mut shaderval_stats,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        cleared(stats, borrowed(checker, "checker")?.0.stats().into(), "stats").map(|_| SHADERVAL_OK)
    })
}

/// Its reports outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_checker_destroy(checker: *mut shaderval_checker) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(checker) }
}
