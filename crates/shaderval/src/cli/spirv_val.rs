//! The drop-in for spirv-val: its flags, its streams and its exit status.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Severity};
use shaderval_engine::{Store, Work};
use shaderval_options::SettingKind;
use shaderval_options::{Format, Options};

use super::arguments::DEFAULT_CACHE_SIZE;
use super::cache::{DiskCache, named_folder};
use super::config::Settings;
use super::discover::{Found, Input, Origin, cannot_read};
use super::{Outcome, Status, batch, check, print, say};
use crate::database::Judge;
use crate::database::Verdict;
use crate::detect::Hint;
use shaderval_engine::Database;

const BINARY: Hint = Hint { by_extension: None, forced: Some(Format::SpirvBinary) };

pub fn run(arguments: Vec<OsString>) -> Status {
    validate(arguments).unwrap_or_else(|message| {
        say("error", &message);
        Status::Invalid
    })
}

fn usage() -> String {
    let lines = Options::SETTINGS[0].1.iter().map(|setting| {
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

fn validate(arguments: Vec<OsString>) -> Outcome {
    let (mut options, mut path, mut arguments) = (Options::default(), None::<PathBuf>, arguments.into_iter());
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.to_str().filter(|text| text.starts_with('-') && *text != "-") else {
            if path.replace(argument.into()).is_some() {
                return Err("only one path may be given".into());
            }
            continue;
        };
        match (
            flag,
            Options::SETTINGS[0].1.iter().find(|setting| flag.strip_prefix("--") == Some(setting.name)),
        ) {
            ("-h" | "--help", _) => return print(&usage()).map(|()| Status::Valid),
            ("--version", _) => {
                return print(concat!(
                    "shaderval ",
                    env!("CARGO_PKG_VERSION"),
                    ", standing in for spirv-val\n"
                ))
                .map(|()| Status::Valid);
            }
            (_, None) => return print(&usage()).map(|()| Status::Invalid),
            (_, Some(setting)) if matches!(setting.kind, SettingKind::Switch(_)) => {
                options.set(setting.name, "true")?
            }
            (_, Some(setting)) => options.set(
                setting.name,
                &arguments.next().ok_or(format!("{flag} needs a value"))?.to_string_lossy(),
            )?,
        }
    }

    let path = path.unwrap_or_else(|| "-".into());
    let (is_stdin, mut found) = (path.as_os_str() == "-", Found::default());
    let is_folder = !is_stdin && path.is_dir();
    let mut paths = if is_folder { found.scan(&path, &mut |_| true) } else { vec![path] };
    paths.retain(|path| !is_folder || path.extension().is_some_and(|extension| extension == "spv"));
    paths.sort();
    let origin = if is_stdin { Origin::Stdin } else { Origin::Argument };
    let inputs: Vec<_> = paths.into_iter().map(|path| Input { path, hint: BINARY, origin }).collect();

    let (settings, cache) = (
        Settings::new(options, Default::default()),
        named_folder(None).map(|folder| DiskCache::open(&folder, DEFAULT_CACHE_SIZE)),
    );
    let db = crate::database::database(
        Work { store: cache.clone().map(|cache| cache as Arc<dyn Store>), ..Work::default() },
        None,
    );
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
    Ok(if errors.is_empty() { Status::Valid } else { Status::Invalid })
}

fn verdict(
    db: &Database,
    cache: Option<&DiskCache>,
    input: &Input,
    settings: &Settings,
) -> io::Result<Verdict> {
    if cache.is_some() && input.origin != Origin::Stdin && input.path.is_file() {
        let (verdict, _) = check::verdict(db, cache, input, settings)?;
        if verdict.report.diagnostics.first().is_none_or(|first| first.code != &FILE_FORMAT) {
            return Ok(verdict);
        }
    }
    let bytes = input.read()?;
    let bytes = from_hexadecimal(&bytes).unwrap_or(bytes);
    if !bytes.len().is_multiple_of(4) {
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
        let (value, width) = (
            u32::from_str_radix(digits, 16).ok()?,
            *width.get_or_insert(if digits.len() <= 2 { 1 } else { 4 }),
        );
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
