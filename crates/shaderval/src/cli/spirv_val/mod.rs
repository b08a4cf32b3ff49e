//! The drop-in for spirv-val: its flags, its streams and its exit status.

mod arguments;
mod hexadecimal;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shaderval_core::{Checker, Hint, Options, Report, Setup, Worker};
use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Severity};
use shaderval_options::{Format, Options as EngineOptions};
use walkdir::WalkDir;

use shaderval_project::disk::cannot_read;
use shaderval_project::{Input, Origin, save};

use super::batch;
use super::cache::named_folder;
use super::terminal::{Status, print, say};
use arguments::Call;

const BINARY: Hint =
    Hint { by_extension: None, forced: Some(Format::SpirvBinary), host: None, may_be_empty: false };

pub fn run(arguments: Vec<OsString>) -> Status {
    let outcome = arguments::read(arguments).and_then(|call| match call {
        Call::Print(text, status) => print(&text).map(|()| status),
        Call::Validate(path, options) => Ok(validate(path, *options)),
    });
    outcome.unwrap_or_else(|message| {
        say("error", &message);
        Status::Invalid
    })
}

fn validate(path: PathBuf, given: EngineOptions) -> Status {
    let is_stdin = path.as_os_str() == "-";
    let is_folder = !is_stdin && path.is_dir();
    let mut errors = Vec::new();
    let paths = if is_folder { modules_under(&path, &mut errors) } else { vec![path] };
    let origin = if is_stdin { Origin::Stdin } else { Origin::Argument };
    let inputs: Vec<_> =
        paths.into_iter().map(|path| Input { path, hint: BINARY, origin, is_link: false }).collect();

    let mut options = Options::default();
    *options.engine_mut() = EngineOptions { is_only_verdict: true, ..given };
    let folder = named_folder(None);
    let setup = folder.as_ref().map_or_else(Setup::default, |folder| Setup::default().cache(folder));
    let checker = Checker::new(setup.clone());
    let work = |worker: &Worker, input: &Input| report(worker, folder.is_some(), input, &options);
    batch::run(&checker.worker(), &inputs, None, work, |input, result| match result {
        Ok(report) => {
            let first =
                report.engine().diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            errors.extend(first.map(|error| describe(error, is_folder.then_some(&input.path))));
        }
        Err(error) => errors.push(printable(&cannot_read(&input.path, &error)).into_owned()),
    });
    std::mem::forget(checker);
    let _ = save::uninterrupted(|| setup.save());
    let _ = io::stderr()
        .write_all(errors.iter().map(|error| format!("error: {error}\n")).collect::<String>().as_bytes());
    if errors.is_empty() { Status::Valid } else { Status::Invalid }
}

/// As spirv-val, it takes a link to a file, but follows none to a folder.
fn modules_under(folder: &Path, errors: &mut Vec<String>) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries
        .filter_map(|entry| entry.map_err(|error| errors.push(printable(&error.to_string()).into())).ok());
    let is_module =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension == "spv") && path.is_file();
    entries.map(walkdir::DirEntry::into_path).filter(is_module).collect()
}

fn report(worker: &Worker, has_cache: bool, input: &Input, options: &Options) -> io::Result<Report> {
    if has_cache && input.origin != Origin::Stdin && input.path.is_file() {
        let report = input.check(worker, options)?;
        if report.engine().diagnostics.first().is_none_or(|first| first.code != &FILE_FORMAT) {
            return Ok(report);
        }
    }
    let bytes = input.read()?;
    let bytes = hexadecimal::binary_of(&bytes).unwrap_or(bytes);
    if !bytes.len().is_multiple_of(size_of::<u32>()) {
        return Err(io::Error::other("its size is not a multiple of 4 bytes"));
    }
    Ok(worker.check(&input.path, BINARY, bytes, options))
}

fn describe(error: &Diagnostic, path: Option<&Path>) -> String {
    let number = error.instruction_from_one();
    let place = path
        .map_or(format!("line {number}"), |path| format!("{}:{number}", printable(&path.to_string_lossy())));
    format!("{place}: {}", error.as_spirv_val_words_it())
}
