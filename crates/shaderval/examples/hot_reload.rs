//! An engine's reload loop: a changed shader is checked before it replaces the running one.
//!
//! Run it with `cargo run --example hot_reload`.

use shaderval::{Library, Options, Severity};

const SHADER: &str = include_str!("../../../samples/library/terrain-day.frag.spvasm");

fn main() -> Result<(), shaderval::Error> {
    let mut options = Options::default();
    options.set("target-env", "vulkan1.3")?;
    let mut library = Library::new(options);

    // A real engine gets these from its file watcher and its compiler.
    let versions =
        [SHADER.to_owned(), SHADER.replace("OpFMul", "OpIMul"), SHADER.replace("OpFMul", "OpFAdd")];
    for version in versions {
        let checked_before = library.stats().functions_checked;
        library.set_file("terrain.spvasm", version);
        let diagnostics = library.diagnostics("terrain.spvasm").unwrap_or_default();
        diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));

        let is_valid = diagnostics.iter().all(|diagnostic| diagnostic.severity() != Severity::Error);
        let action = if is_valid { "reloading" } else { "keeping the old shader" };
        println!("{action}; functions checked: {}", library.stats().functions_checked - checked_before);
    }
    Ok(())
}
