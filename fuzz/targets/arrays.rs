#![no_main]

use shaderval_fuzz::{SPIRV, check, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(options(SPIRV, bytes), &[("a.h", bytes)]));
