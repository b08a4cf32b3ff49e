//! Generates committed files, or checks that they are current.

mod dxil;
mod files;
mod profiles;
mod spirv;
mod vuids;
mod vulkan;

use std::fs;

use anyhow::{Context, Result, ensure};
use files::{Generated, read};

use crate::{shared, workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing, and fail if a file is stale.
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let specs = shared().join("specs");
    ensure!(specs.is_dir(), "no specifications in {}; set SHADERVAL_SHARED", specs.display());
    write(
        [
            spirv::generate(&specs)?,
            dxil::generate(&specs)?,
            vulkan::generate(&specs)?,
            profiles::generate(&specs)?,
            vuids::generate(&specs)?,
        ]
        .concat(),
        arguments,
        "codegen",
    )
}

pub fn write(files: Vec<Generated>, arguments: &Arguments, task: &str) -> Result<()> {
    for (name, text) in files {
        let path = workspace().join(&name);
        if fs::read_to_string(&path).is_ok_and(|current| current == text) {
            continue;
        }
        ensure!(!arguments.check, "{name} is stale; run `cargo xtask {task}`");
        fs::create_dir_all(path.parent().context("a generated file has a folder")?)?;
        fs::write(path, text)?;
        println!("wrote {name}");
    }
    Ok(())
}
