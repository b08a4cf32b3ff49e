//! Builds the npm package, lints it, and tests the packed file in an empty folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Cargo's profile: `wasm`, or `wasm-test`, which is built sooner
    #[arg(long, default_value = "wasm")]
    profile: String,
}

const TARGET: &str = "wasm32-unknown-unknown";
/// The packages from conda-forge, for a machine whose own Rust lacks the target.
const TOOLCHAIN: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];
/// Each module's name, and its features.
const MODULES: [(&str, &str); 2] = [("wgsl", ""), ("shaderval", "binaries")];

fn cargo() -> Result<Command> {
    if crate::commands::has_target(TARGET)? {
        return Ok(crate::cargo());
    }
    let prefix = crate::commands::conda_prefix("wasm-rust", &TOOLCHAIN)?;
    let mut command = Command::new(prefix.join("bin/cargo"));
    command.current_dir(crate::workspace()).env("RUSTC", prefix.join("bin/rustc"));
    Ok(command)
}

fn build_modules(profile: &str, folder: &Path) -> Result<()> {
    let target = crate::target().join("wasm");
    for (name, features) in MODULES {
        let mut build = cargo()?;
        build.args(["build", "--quiet", "--locked", "--package", "shaderval-wasm", "--no-default-features"]);
        build
            .args(["--features", features, "--target", TARGET, "--profile", profile])
            .env("CARGO_TARGET_DIR", &target);
        crate::run(&mut build)?;
        let built = target.join(TARGET).join(profile);
        fs::copy(built.join("shaderval_wasm.wasm"), folder.join(format!("{name}.wasm")))?;
    }
    Ok(())
}

fn run_in(folder: &Path, words: &str, last: &[&Path]) -> Result<()> {
    let mut words = words.split(' ');
    crate::run(Command::new(words.next().unwrap_or_default()).args(words).args(last).current_dir(folder))
}

/// Returns the packed file.
fn pack(package: &Path, profile: &str) -> Result<PathBuf> {
    run_in(package, "npm install --silent --no-package-lock --no-audit --no-fund", &[])?;
    run_in(package, "npx oxlint --deny-warnings src test", &[])?;
    run_in(package, "npx tsc", &[])?;
    build_modules(profile, &package.join("dist"))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(crate::workspace().join(licence), package.join(licence))?;
    }
    let folder = std::path::absolute(crate::target().join("dist"))?;
    fs::create_dir_all(&folder)?;
    run_in(package, "npm pack --silent --pack-destination", &[&folder])?;
    Ok(folder.join(concat!("shaderval-", env!("CARGO_PKG_VERSION"), ".tgz")))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let package = crate::workspace().join("integrations/npm");
    let packed = pack(&package, &arguments.profile)?;

    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("package.json"), r#"{ "type": "module" }"#)?;
    let [vite, playwright] = ["vite", "playwright-core"].map(|name| package.join("node_modules").join(name));
    run_in(
        scratch.path(),
        "npm install --silent --ignore-scripts --no-audit --no-fund",
        &[&packed, &vite, &playwright],
    )?;
    for test in fs::read_dir(package.join("test"))? {
        let test = test?;
        fs::copy(test.path(), scratch.path().join(test.file_name()))?;
    }
    run_in(scratch.path(), "node --test --test-reporter=spec library.test.js vite.test.js", &[])
}
