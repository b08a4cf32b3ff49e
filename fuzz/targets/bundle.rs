#![no_main]

libfuzzer_sys::fuzz_target!(|script: &str| {
    let units: usize = shaderval_project::bundle::modules(script).map(|(_, text)| text.chars().count()).sum();
    assert!(units <= script.len());
});
