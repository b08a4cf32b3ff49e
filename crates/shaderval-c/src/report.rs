//! The handle of a report.

use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::OnceLock;

use shaderval_core::Report;

use crate::boundary::shaderval_result::{self, *};
use crate::boundary::{Failure, borrowed, c_string, cleared, destroy, guarded, handle};
use crate::views::{Storage, shaderval_diagnostic, shaderval_status};

/// The verdict on a file, with its faults. It never changes, so any number of threads may read one.
pub struct shaderval_report {
    report: Report,
    diagnostics: Vec<shaderval_diagnostic>,
    _storage: Storage,
    text: OnceLock<CString>,
    json: OnceLock<CString>,
}

/// Hands a report to the caller, and returns its verdict.
pub fn deliver(report: Report, place: &mut *mut shaderval_report) -> shaderval_result {
    let result = if report.is_valid() { SHADERVAL_OK } else { SHADERVAL_INVALID_SHADER };
    let mut storage = Storage::default();
    let diagnostics = report.diagnostics().iter().map(|diagnostic| storage.diagnostic(diagnostic)).collect();
    *place = handle(shaderval_report {
        report,
        diagnostics,
        _storage: storage,
        text: OnceLock::new(),
        json: OnceLock::new(),
    });
    result
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_status(
    report: *const shaderval_report,
    status: *mut shaderval_status,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        cleared(status, borrowed(report, "report")?.report.status().into(), "status").map(|_| SHADERVAL_OK)
    })
}

/// The number of its diagnostics, which is 0 for a null report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_count(report: *const shaderval_report) -> usize {
    // SAFETY: the header's rules for pointers.
    unsafe { borrowed(report, "report") }.map_or(0, |report| report.diagnostics.len())
}

/// Points to one of its diagnostics, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_diagnostic(
    report: *const shaderval_report,
    index: usize,
    diagnostic: *mut *const shaderval_diagnostic,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let place = cleared(diagnostic, null(), "diagnostic")?;
        let absent = || Failure(SHADERVAL_ERROR_NOT_FOUND, format!("the report has no diagnostic {index}"));
        *place = borrowed(report, "report")?.diagnostics.get(index).ok_or_else(absent)?;
        Ok(SHADERVAL_OK)
    })
}

/// Points to the report as the command line shows it, without colour. The string belongs to the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_text(
    report: *const shaderval_report,
    text: *mut *const c_char,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let (place, report) = (cleared(text, null(), "text")?, borrowed(report, "report")?);
        *place = report.text.get_or_init(|| c_string(&report.report.to_string())).as_ptr();
        Ok(SHADERVAL_OK)
    })
}

/// Points to the report as `--format json` gives it. The string belongs to the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_json(
    report: *const shaderval_report,
    json: *mut *const c_char,
) -> shaderval_result {
    // SAFETY: the header's rules for pointers.
    guarded(|| unsafe {
        let (place, report) = (cleared(json, null(), "json")?, borrowed(report, "report")?);
        *place = report.json.get_or_init(|| c_string(&report.report.to_json())).as_ptr();
        Ok(SHADERVAL_OK)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderval_report_destroy(report: *mut shaderval_report) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(report) }
}
