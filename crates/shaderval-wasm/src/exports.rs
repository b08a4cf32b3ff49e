//! The functions that JavaScript calls, and the one that it supplies. Bytes pass through buffers that Rust owns.

#![allow(unsafe_code, reason = "this is a foreign interface")]

use std::cell::RefCell;
use std::path::Path;

use crate::requests::Session;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(import));
    /// What JavaScript has written, and Rust has not yet taken.
    static INPUTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static ANSWER: RefCell<String> = RefCell::default();
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Returns whether there is such a file, whose contents it has then written to a new input.
    safe fn find_import(path: *const u8, length: usize) -> bool;
}

unsafe extern "C" {
    /// The linker makes it. It registers the rules and the queries.
    safe fn __wasm_call_ctors();
}

fn take_input() -> Vec<u8> {
    INPUTS.with_borrow_mut(Vec::pop).unwrap_or_default()
}

fn import(path: &Path) -> Option<Vec<u8>> {
    let path = path.to_string_lossy();
    find_import(path.as_ptr(), path.len()).then(take_input)
}

/// Must be called first.
#[unsafe(no_mangle)]
extern "C" fn start() {
    __wasm_call_ctors();
}

/// Returns where to write the bytes of a new input.
#[unsafe(no_mangle)]
extern "C" fn new_input(length: usize) -> *mut u8 {
    INPUTS.with_borrow_mut(|inputs| inputs.push_mut(vec![0; length]).as_mut_ptr())
}

/// Takes two inputs, a request and then a file's contents. Returns the length of the answer.
#[unsafe(no_mangle)]
extern "C" fn ask() -> usize {
    let contents = take_input();
    ANSWER.set(SESSION.with_borrow_mut(|session| session.answer(&take_input(), contents)));
    ANSWER.with_borrow(String::len)
}

/// Where the last answer is.
#[unsafe(no_mangle)]
extern "C" fn answer() -> *const u8 {
    ANSWER.with_borrow(|answer| answer.as_ptr())
}
