//! The command line. Not part of the library's API.

mod arguments;
mod batch;
mod check;
mod discover;
mod explain;
mod output;
mod severities;
mod stages;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use arguments::Command;
use clap::Parser;
use shaderval_diagnostics::text::{self, printable};

/// The exit status. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Valid,
    Invalid,
    /// A wrong call, a path that cannot be read, or no shader found.
    Trouble,
}

/// The error says why the command could not run.
pub(crate) type Outcome<T = Status> = Result<T, String>;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // A panic in a check is reported with its file.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let status = run(std::env::args_os().collect()).unwrap_or_else(|message| {
        say("error", &message);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(arguments: Vec<OsString>) -> Outcome {
    match Command::parse_from(expand_response_files(arguments)?) {
        Command::Check(arguments) => check::run(&arguments),
        Command::Stages(arguments) => stages::run(&arguments),
        Command::Explain { rule } => explain::explain(&rule),
        Command::Rules { format } => explain::list(format),
    }
}

/// Replaces each `@FILE` with the file's lines.
fn expand_response_files(arguments: Vec<OsString>) -> Outcome<Vec<OsString>> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let Some(path) = argument.to_str().and_then(|argument| argument.strip_prefix('@')) else {
            expanded.push(argument);
            continue;
        };
        let lines = read_text(path.as_ref())?;
        expanded.extend(lines.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(OsString::from));
    }
    Ok(expanded)
}

fn read_text(path: &std::path::Path) -> Outcome<String> {
    let bytes = discover::read(path).map_err(|error| discover::cannot_read(path, &error))?;
    text::decode(&bytes).map(String::from).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// A line on standard error. Nothing can be done if that is closed.
fn say(severity: &str, message: &str) {
    let _ = io::stderr().write_all(format!("{severity}: {}\n", printable(message)).as_bytes());
}

/// A reader that has seen enough, such as `head`, is no error.
fn written(result: io::Result<()>) -> Outcome<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

fn print(text: &str) -> Outcome<()> {
    written(io::stdout().write_all(text.as_bytes()))
}

/// "1 file", "2 files".
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
