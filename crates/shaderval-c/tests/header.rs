//! include/shaderval.h is what the code gives.

use std::fs;
use std::path::Path;

#[test]
fn the_header_and_its_docs_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let mut header = Vec::new();
    bindings.write(&mut header);
    let path = folder.join("include/shaderval.h");
    if fs::read(&path).ok().as_ref() != Some(&header) {
        assert!(std::env::var_os("UPDATE_EXPECT").is_some(), "shaderval.h is stale; run `cargo xtask docs`");
        fs::write(path, header).unwrap();
    }
}
