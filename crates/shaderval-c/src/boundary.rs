//! Checks what C passes in, and keeps panics from getting out.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a function returns. `shaderval_last_error` words each result that is negative.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum shaderval_result {
    SHADERVAL_OK = 0,
    /// The check ran, and the report has an error. So has that of a truncated shader.
    SHADERVAL_INVALID_SHADER = 1,
    SHADERVAL_ERROR_NULL = -1,
    SHADERVAL_ERROR_MISALIGNED = -2,
    /// A wrong option, text that is not UTF-8, or a size that no buffer has.
    SHADERVAL_ERROR_ARGUMENT = -3,
    /// There is no such file, or no such diagnostic.
    SHADERVAL_ERROR_NOT_FOUND = -4,
    /// A bug in shaderval.
    SHADERVAL_ERROR_INTERNAL = -5,
}

use shaderval_result::*;

/// The result code of a wrong call, and the words for `shaderval_last_error`.
pub struct Failure(pub shaderval_result, pub String);

/// What the body of a C function returns.
pub type Outcome<T = shaderval_result> = Result<T, Failure>;

impl From<shaderval_core::Error> for Failure {
    fn from(error: shaderval_core::Error) -> Self {
        Self(SHADERVAL_ERROR_ARGUMENT, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// C would take a zero byte for the end.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The body of every function that returns a result.
pub fn guarded(body: impl FnOnce() -> Outcome) -> shaderval_result {
    let bug = |_| Err(Failure(SHADERVAL_ERROR_INTERNAL, "shaderval failed, which is a bug".into()));
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(bug).unwrap_or_else(|Failure(result, message)| {
        // It is gone if the thread is ending.
        let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
        result
    })
}

/// The version, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn shaderval_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed. The string lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn shaderval_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn usable<T>(pointer: *const T, name: &str) -> Outcome<()> {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(Failure(SHADERVAL_ERROR_NULL, format!("`{name}` is null"))),
        (_, false) => Err(Failure(SHADERVAL_ERROR_MISALIGNED, format!("`{name}` is misaligned"))),
        _ => Ok(()),
    }
}

pub unsafe fn borrowed<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: it is neither null nor misaligned, and the caller vouches for the rest.
    usable(pointer, name).map(|()| unsafe { &*pointer })
}

pub unsafe fn borrowed_mut<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    // SAFETY: as in `borrowed`.
    usable(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// Sets a place for a result to `empty`, which stays there if the call fails. It need not be initialised.
pub unsafe fn cleared<'a, T>(pointer: *mut T, empty: T, name: &str) -> Outcome<&'a mut T> {
    usable(pointer, name)?;
    // SAFETY: as in `borrowed`, and it is written before it is borrowed.
    unsafe {
        pointer.write(empty);
        Ok(&mut *pointer)
    }
}

/// With no items, the pointer may be null.
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    usable(pointer, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(SHADERVAL_ERROR_ARGUMENT, format!("`{name}` cannot be that long")));
    }
    // SAFETY: the caller vouches for `count` items.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// A file past the limit of size is refused by its length alone, so it is not copied.
pub unsafe fn contents(bytes: *const c_void, size: usize) -> Outcome<Vec<u8>> {
    const LARGEST: usize = shaderval_core::LARGEST_FILE as usize;
    // SAFETY: the caller vouches for `size` bytes.
    let bytes = unsafe { slice(bytes.cast::<u8>(), size, "bytes") }?;
    Ok(if size > LARGEST { vec![0; LARGEST + 1] } else { bytes.to_vec() })
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    usable(pointer, name)?;
    // SAFETY: the caller vouches for a zero at the end.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Failure(SHADERVAL_ERROR_ARGUMENT, format!("`{name}` is not UTF-8")))
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: as in `text`.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

/// Hands a new handle to the caller.
pub fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn destroy<T>(handle: *mut T) {
    if usable(handle, "handle").is_ok() {
        // SAFETY: it came from `handle`, and the caller gives it up.
        let value = unsafe { Box::from_raw(handle) };
        let _ = catch_unwind(AssertUnwindSafe(|| drop(value)));
    }
}
