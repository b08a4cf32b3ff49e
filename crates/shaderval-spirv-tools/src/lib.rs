//! The validator's part of SPIRV-Tools' `libspirv.h`, with that header's ABI.
//!
//! Its contexts, options and diagnostics are its own: none can be passed to the real library, nor the reverse. Each
//! symbol therefore has a prefix, which `shaderval_spirv_tools.h` adds to a caller's names.

#![allow(unsafe_code, reason = "this is a foreign interface")]
#![allow(non_snake_case, reason = "the functions have their names in libspirv.h")]
#![allow(clippy::missing_safety_doc, reason = "libspirv.h says what each pointer must be")]

mod diagnostic;
mod environment;
mod options;
mod result;
mod validate;
