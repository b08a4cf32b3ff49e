#![no_main]

use shaderval_fuzz::{WGSL, check, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.ts", "a.html", "a.rs"] {
        check(options(WGSL, bytes), &[(name, bytes)]);
    }
});
