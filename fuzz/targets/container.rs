#![no_main]

use shaderval_fuzz::{DXIL, check, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(options(DXIL, bytes), &[("a.dxil", bytes)]));
