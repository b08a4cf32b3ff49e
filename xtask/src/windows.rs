//! Builds for Windows on Linux, with MinGW-w64, and runs the tests under Wine.

use std::fs;
use std::process::Command;

use anyhow::Result;

pub const TARGET: &str = "x86_64-pc-windows-gnu";
const C_COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// The command line's tests, the language server's, and those of the crates that deal with files.
const TESTS: &str = "--package shaderval --package shaderval-cache --package shaderval-project --package shaderval-lsp \
    --lib --test cli --test lsp --no-fail-fast";

/// Rust's standard library takes random numbers from a library that Wine 8 lacks.
const RANDOM_NUMBERS: &str = "#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
";

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the tests whose names contain one of these
    filters: Vec<String>,
}

/// Without `rustup target add`, the standard library is built too, from the component `rust-src`.
pub fn cargo(subcommand: &str) -> Result<Command> {
    let mut command = crate::cargo();
    command.args([subcommand, "--target", TARGET]);
    if !crate::commands::has_target(TARGET)? {
        command.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
    }
    Ok(command)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = crate::target().join("wine");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("random.c"), RANDOM_NUMBERS)?;
    let library = ["-shared", "-o", "bcryptprimitives.dll", "random.c", "-ladvapi32"];
    crate::run(Command::new(C_COMPILER).args(library).current_dir(&folder))?;
    crate::run(
        cargo("test")?
            .args(TESTS.split_whitespace())
            .arg("--")
            .args(&arguments.filters)
            .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "timeout 900 wine")
            .env("WINEPREFIX", folder.join("prefix"))
            .env("WINEPATH", &folder)
            .env("WINEDEBUG", "-all")
            // Wine spells names of files in the encoding of the locale.
            .env("LC_ALL", "C.UTF-8"),
    )
}
