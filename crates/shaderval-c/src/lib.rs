//! shaderval for C and C++. `include/shaderval.h` is generated from this crate, comments and all.

#![allow(unsafe_code, reason = "this is a foreign interface")]
#![allow(non_camel_case_types, reason = "the types have their names in C")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header states the rules for pointers once")]

mod boundary;
mod checker;
mod library;
mod options;
mod reflection;
mod report;
mod setup;
mod views;
