#![no_main]

use shaderval_fuzz::{WGSL, check, options};

// A form feed starts the next file.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = ["/p/main.wesl", "/p/a.wesl", "/p/a/b.wesl"];
    let mut options = options(WGSL, bytes);
    options.vary(["A", "B", "C"].into_iter(), if bytes.len() % 2 == 0 { 8 } else { 4 });
    check(options, &paths.into_iter().zip(bytes.split(|&byte| byte == 12)).collect::<Vec<_>>());
});
