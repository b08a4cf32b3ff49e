//! `spv_diagnostic`, whose fields callers read.

use std::ffi::{CStr, CString, c_char};
use std::io::Write;

use crate::result::SpvResult;

/// The header's `spv_position_t`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    /// In a binary, this is the instruction, counted from 1, or 0 for the module as a whole.
    pub index: usize,
}

/// The header's `spv_diagnostic_t`.
#[repr(C)]
pub struct Diagnostic {
    position: Position,
    error: *mut c_char,
    is_text_source: bool,
}

impl Diagnostic {
    pub fn create(position: Position, message: CString) -> *mut Self {
        Box::into_raw(Box::new(Self { position, error: message.into_raw(), is_text_source: false }))
    }
}

#[unsafe(export_name = "shaderval_spvDiagnosticCreate")]
pub unsafe extern "C" fn spvDiagnosticCreate(
    position: *const Position,
    message: *const c_char,
) -> *mut Diagnostic {
    if position.is_null() || message.is_null() {
        return std::ptr::null_mut();
    }
    // SAFETY: the caller passes a position and a string.
    unsafe { Diagnostic::create(position.read_unaligned(), CStr::from_ptr(message).to_owned()) }
}

#[unsafe(export_name = "shaderval_spvDiagnosticDestroy")]
pub unsafe extern "C" fn spvDiagnosticDestroy(diagnostic: *mut Diagnostic) {
    if !diagnostic.is_null() {
        // SAFETY: both came from `Diagnostic::create`, and the caller gives them up.
        drop(unsafe { CString::from_raw(Box::from_raw(diagnostic).error) });
    }
}

#[unsafe(export_name = "shaderval_spvDiagnosticPrint")]
pub unsafe extern "C" fn spvDiagnosticPrint(diagnostic: *const Diagnostic) -> SpvResult {
    // SAFETY: the caller passes a diagnostic, or null.
    let Some(Diagnostic { position, error, is_text_source }) = (unsafe { diagnostic.as_ref() }) else {
        return SpvResult::InvalidDiagnostic;
    };
    let place = match position.index {
        _ if *is_text_source => {
            format!("{}: {}: ", position.line.saturating_add(1), position.column.saturating_add(1))
        }
        0 => String::new(),
        index => format!("{index}: "),
    };
    // SAFETY: it is the diagnostic's string.
    let message = unsafe { CStr::from_ptr(*error) }.to_string_lossy();
    let _ = writeln!(std::io::stderr(), "error: {place}{message}");
    SpvResult::Success
}
