//! The drop-in for spirv-val: its flags, its streams and its exit status.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Severity};
use shaderval_engine::{Database, Store, Work};
use shaderval_options::{Format, Options, SettingKind};

use shaderval_core::internal::{DiskCache, Hint, Judge, Verdict, database};
use shaderval_project::disk::cannot_read;
use shaderval_project::{Found, Input, Origin, Settings, Severities};

use super::arguments::DEFAULT_CACHE_SIZE;
use super::batch;
use super::cache::named_folder;
use super::terminal::{Outcome, Status, print, say};

const BINARY: Hint = Hint { by_extension: None, forced: Some(Format::SpirvBinary) };

pub fn run(arguments: Vec<OsString>) -> Status {
    let outcome = read_arguments(arguments).and_then(|call| match call {
        Call::Print(text, status) => print(&text).map(|()| status),
        Call::Validate(path, options) => Ok(validate(path, *options)),
    });
    outcome.unwrap_or_else(|message| {
        say("error", &message);
        Status::Invalid
    })
}

fn usage() -> String {
    let lines = Options::SPIRV_SETTINGS.iter().map(|setting| {
        let value = match setting.kind {
            SettingKind::Switch(_) => "",
            SettingKind::Limit(_) => "N",
            SettingKind::Value(name, _) | SettingKind::Path(name, _) => name,
        };
        format!("  --{} {value}\n      {}\n", setting.name, setting.help)
    });
    format!(
        "Validates SPIR-V. This is shaderval, standing in for spirv-val.\n\nUSAGE: spirv-val [OPTIONS] [PATH]\n\n\
         PATH is a binary, its words as hexadecimal text, or a folder of .spv files. Without one, or with `-`,\n\
         standard input is read.\n\n  -h, --help\n  --version\n{}",
        lines.collect::<String>()
    )
}

enum Call {
    Print(String, Status),
    Validate(PathBuf, Box<Options>),
}

fn read_arguments(arguments: Vec<OsString>) -> Outcome<Call> {
    const VERSION: &str = concat!("shaderval ", env!("CARGO_PKG_VERSION"), ", standing in for spirv-val\n");
    let mut options = Box::<Options>::default();
    let mut path = None::<PathBuf>;
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.to_str().filter(|text| text.starts_with('-') && *text != "-") else {
            if path.replace(argument.into()).is_some() {
                return Err("only one path may be given".into());
            }
            continue;
        };
        let setting =
            Options::SPIRV_SETTINGS.iter().find(|setting| flag.strip_prefix("--") == Some(setting.name));
        match setting {
            None if matches!(flag, "-h" | "--help") => return Ok(Call::Print(usage(), Status::Valid)),
            None if flag == "--version" => return Ok(Call::Print(VERSION.into(), Status::Valid)),
            None => return Ok(Call::Print(usage(), Status::Invalid)),
            Some(setting) if matches!(setting.kind, SettingKind::Switch(_)) => {
                options.set(setting.name, "true")?
            }
            Some(setting) => {
                let value = arguments.next().ok_or(format!("{flag} needs a value"))?;
                options.set(setting.name, &value.to_string_lossy())?
            }
        }
    }
    Ok(Call::Validate(path.unwrap_or_else(|| "-".into()), options))
}

fn validate(path: PathBuf, options: Options) -> Status {
    let is_stdin = path.as_os_str() == "-";
    let is_folder = !is_stdin && path.is_dir();
    let mut found = Found::default();
    let mut paths = if is_folder { found.scan(&path, &mut |_| true) } else { vec![path] };
    paths.retain(|path| !is_folder || path.extension().is_some_and(|extension| extension == "spv"));
    paths.sort();
    let origin = if is_stdin { Origin::Stdin } else { Origin::Argument };
    let inputs: Vec<_> = paths.into_iter().map(|path| Input { path, hint: BINARY, origin }).collect();

    let settings = Settings::new(options, Severities::default());
    let cache = named_folder(None).map(|folder| DiskCache::open(&folder, DEFAULT_CACHE_SIZE));
    let db = database(Work { store: cache.clone().map(|cache| cache as Arc<dyn Store>), ..Work::default() });
    let mut errors: Vec<_> = found.errors.iter().map(|error| printable(error).into_owned()).collect();
    let work = |db: &Database, input: &Input| verdict(db, cache.as_deref(), input, &settings);
    batch::run(&db, &inputs, None, work, |input, result| match result {
        Ok(Verdict { report, .. }) => {
            let first = report.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            errors.extend(first.map(|error| describe(error, is_folder.then_some(&input.path))));
        }
        Err(error) => errors.push(printable(&cannot_read(&input.path, &error)).into_owned()),
    });
    std::mem::forget(db);
    cache.and_then(|cache| cache.commit());
    let _ = io::stderr()
        .write_all(errors.iter().map(|error| format!("error: {error}\n")).collect::<String>().as_bytes());
    if errors.is_empty() { Status::Valid } else { Status::Invalid }
}

fn verdict(
    db: &Database,
    cache: Option<&DiskCache>,
    input: &Input,
    settings: &Settings,
) -> io::Result<Verdict> {
    if cache.is_some() && input.origin != Origin::Stdin && input.path.is_file() {
        let verdict = settings.check(db, cache, input)?.verdict;
        if verdict.report.diagnostics.first().is_none_or(|first| first.code != &FILE_FORMAT) {
            return Ok(verdict);
        }
    }
    let bytes = input.read()?;
    let bytes = from_hexadecimal(&bytes).unwrap_or(bytes);
    if !bytes.len().is_multiple_of(size_of::<u32>()) {
        return Err(io::Error::other("its size is not a multiple of 4 bytes"));
    }
    Ok(db.check_once(BINARY, bytes, &settings.options))
}

/// Words or bytes, with or without `0x`, between commas or spaces.
fn from_hexadecimal(bytes: &[u8]) -> Option<Vec<u8>> {
    let text =
        Format::from_magic(bytes).is_none().then(|| shaderval_diagnostics::text::decode(bytes).ok())??;
    let mut binary = Vec::new();
    let mut width = None;
    for token in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|token| !token.is_empty()) {
        let digits = token.trim_start_matches(['0']).strip_prefix(['x', 'X']).unwrap_or(token);
        let value = u32::from_str_radix(digits, 16).ok()?;
        // The first token tells bytes from words.
        let width = *width.get_or_insert(if digits.len() <= 2 { size_of::<u8>() } else { size_of::<u32>() });
        binary.extend_from_slice(&value.to_le_bytes()[..width]);
    }
    Format::from_magic(&binary).map(|_| binary)
}

fn describe(error: &Diagnostic, path: Option<&Path>) -> String {
    let number = error.place.instruction.map_or(0, |instruction| instruction + 1);
    let place = path
        .map_or(format!("line {number}"), |path| format!("{}:{number}", printable(&path.to_string_lossy())));
    let vuid = error.references.first().map(|vuid| format!("[{vuid}] ")).unwrap_or_default();
    let instruction = error
        .place
        .excerpt
        .as_ref()
        .map(|excerpt| format!("\n  {}\n", printable(&excerpt.text)))
        .unwrap_or_default();
    format!("{place}: {vuid}{}{instruction}", printable(&error.headline()))
}
