//! `check`, as a Cargo build script runs it.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;

use super::arguments::Command;
use super::check::{self, Checked};
use super::response_files::{self, Expanded};
use super::terminal::{Outcome, Status, print};

/// The error holds the report.
pub fn check(arguments: Vec<OsString>) -> Outcome<()> {
    let command = ["shaderval", "check"].map(OsString::from);
    let Expanded { arguments, lists } = response_files::expand(command.into_iter().chain(arguments))?;
    let Command::Check(mut arguments) =
        Command::try_parse_from(arguments).map_err(|error| error.to_string())?
    else {
        return Ok(());
    };
    // A build script may write only there.
    let in_out_dir = std::env::var_os("OUT_DIR").map(|out| Path::new(&out).join("shaderval"));
    arguments.cache.cache_dir =
        super::cache::named_folder(arguments.cache.cache_dir.as_deref()).or(in_out_dir);
    super::overwriting::refuse_other_files(&arguments)?;
    let mut report = Vec::new();
    let Checked { status, dependencies } = check::check(&arguments, Box::new(&mut report), false)?;
    let paths = dependencies.iter().chain(&lists).filter_map(|path| path.to_str());
    for path in paths.filter(|path| !path.contains(char::is_control)) {
        print(&format!("cargo::rerun-if-changed={path}\n"))?;
    }
    let report = String::from_utf8_lossy(&report);
    match status {
        Status::Valid => report.lines().try_for_each(|line| print(&format!("cargo::warning={line}\n"))),
        Status::Invalid => Err(format!("some shaders are invalid\n{report}")),
        Status::Trouble => Err(format!("some shaders could not be checked\n{report}")),
    }
}
