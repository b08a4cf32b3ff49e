#![no_main]

use shaderval_fuzz::{WGSL, check, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(options(WGSL, bytes), &[("a.wgsl", bytes)]));
