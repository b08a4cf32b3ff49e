//! The command line. Not part of the library's API.

mod arguments;
mod baseline;
mod batch;
mod bench;
mod cache;
mod check;
mod config;
mod depfile;
mod discover;
mod explain;
mod linking;
mod lsp;
mod output;
#[cfg(feature = "wgsl")]
mod permutations;
mod requires;
mod severities;
mod spirv_val;
mod stages;
mod survey;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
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
    keep_freed_memory();
    let status = run(std::env::args_os().collect()).unwrap_or_else(|message| {
        say("error", &message);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

/// glibc returns free memory to the system until it has seen a larger block freed. Each file would then fault
/// its pages in again, which costs up to a sixth of a run.
fn keep_freed_memory() {
    if cfg!(target_env = "gnu") {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    }
}

fn run(mut arguments: Vec<OsString>) -> Outcome {
    let is_named_spirv_val = arguments
        .first()
        .and_then(|name| Path::new(name).file_stem())
        .is_some_and(|name| name == "spirv-val");
    if is_named_spirv_val || arguments.get(1).is_some_and(|command| command == "spirv-val") {
        return Ok(spirv_val::run(arguments.split_off(if is_named_spirv_val { 1 } else { 2 })));
    }
    let (arguments, lists) = expand_response_files(arguments)?;
    match Command::parse_from(arguments) {
        Command::Check(arguments) if arguments.watch => watch::run(&arguments),
        Command::Check(arguments) => check::run(&arguments, lists),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Requires(arguments) => requires::run(&arguments),
        Command::Stages(arguments) => stages::run(&arguments),
        #[cfg(feature = "wgsl")]
        Command::Permutations(arguments) => permutations::run(&arguments),
        Command::Explain { rule } => explain::explain(&rule),
        Command::Rules { format } => explain::list(format),
        Command::Cache { action, flags } => cache::run(action, &flags),
        Command::SpirvVal { arguments } => Ok(spirv_val::run(arguments)),
    }
}

/// For completions and the man page.
pub fn command() -> clap::Command {
    <Command as clap::CommandFactory>::command()
}

/// For the fuzzer: reads bytes as the cache's entry for a file. Returns whether they are one.
pub fn decode_cached(bytes: &[u8]) -> bool {
    postcard::from_bytes::<crate::database::Verdict>(bytes).is_ok()
}

/// The error holds the report.
pub(crate) fn check_for_cargo(arguments: Vec<OsString>) -> Outcome<()> {
    let (arguments, lists) = expand_response_files(
        ["shaderval", "check"].map(OsString::from).into_iter().chain(arguments).collect(),
    )?;
    let Command::Check(mut arguments) =
        Command::try_parse_from(arguments).map_err(|error| error.to_string())?
    else {
        return Ok(());
    };
    // A build script may write only there.
    let own_folder = std::env::var_os("OUT_DIR").map(|out| Path::new(&out).join("shaderval"));
    arguments.cache.cache_dir = cache::named_folder(arguments.cache.cache_dir.as_deref()).or(own_folder);
    let mut report = Vec::new();
    let (status, dependencies) = check::check(&arguments, Box::new(&mut report), false)?;
    for path in dependencies
        .iter()
        .chain(&lists)
        .filter_map(|path| path.to_str())
        .filter(|path| !path.contains(char::is_control))
    {
        print(&format!("cargo::rerun-if-changed={path}\n"))?;
    }
    let report = String::from_utf8_lossy(&report);
    match status {
        Status::Valid => report.lines().try_for_each(|line| print(&format!("cargo::warning={line}\n"))),
        Status::Invalid => Err(format!("some shaders are invalid\n{report}")),
        Status::Trouble => Err(format!("some shaders could not be checked\n{report}")),
    }
}

/// Replaces each `@FILE` with the file's lines. Also returns those files.
fn expand_response_files(arguments: Vec<OsString>) -> Outcome<(Vec<OsString>, Vec<PathBuf>)> {
    let (mut expanded, mut lists) = (Vec::new(), Vec::new());
    for argument in arguments {
        let Some(path) = argument.to_str().and_then(|argument| argument.strip_prefix('@')) else {
            expanded.push(argument);
            continue;
        };
        lists.push(path.into());
        let lines = read_text(path.as_ref())?;
        expanded.extend(lines.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(OsString::from));
    }
    Ok((expanded, lists))
}

fn read_text(path: &Path) -> Outcome<String> {
    let bytes = discover::read(path).map_err(|error| discover::cannot_read(path, &error))?;
    text::decode(&bytes).map(String::from).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn write_file(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| std::fs::write(path, bytes))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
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

/// As a POSIX shell would have them typed.
fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=./:+,".contains(c));
    let quoted = |word: &str| {
        if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}
