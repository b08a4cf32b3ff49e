#![no_main]

use shaderval_fuzz::{check, options};

const CHOICES: &[&str] = &[
    "preprocessor=include constant=LIGHTS=4",
    "preprocessor=naga-oil constant=LIGHTS=4u",
    "preprocessor=include prelude=/p/a.wgsl",
    "preprocessor=naga-oil prelude=/p/a.wgsl",
];

// A form feed starts the next file.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = ["/p/main.wgsl", "/p/a.wgsl", "/p/a/b.wgsl"];
    let mut options = options(CHOICES, bytes);
    options.vary(["A", "FOG"].into_iter(), 4);
    check(options, &paths.into_iter().zip(bytes.split(|&byte| byte == 12)).collect::<Vec<_>>());
});
