//! `shaderval sign`, and the drop-in for dxv.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shaderval_core::{Checker, FileStatus, Options, Report, Severity, read_file};
use shaderval_diagnostics::text::printable;
use shaderval_project::disk::cannot_read;
use shaderval_project::{Origin, save};

use super::arguments::{OptionFlags, SeverityFlags, Sign};
use super::terminal::{Outcome, Status, print, say};

/// Why a file is not signed, one cause a line.
fn obstacles(report: &Report) -> Vec<String> {
    let errors = report.diagnostics().iter().filter(|fault| fault.severity() == Severity::Error);
    errors.map(|fault| fault.message().to_owned()).chain(report.unchecked().iter().cloned()).collect()
}

pub fn run(arguments: &Sign) -> Outcome {
    let flags = arguments.config.with(&OptionFlags::default(), &SeverityFlags::default());
    let plan = arguments.inputs.plan(&flags)?;
    let mut problems: Vec<_> = plan.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    let checker = Checker::default();
    let mut containers = 0;
    for input in plan.asked().iter().map(|file| &file.input).filter(|input| plan.may_rewrite(input)) {
        let path = &input.path;
        if input.origin == Origin::Stdin {
            return Err("`sign` writes in place, so it cannot take standard input".into());
        }
        let original = input.read().map_err(|error| cannot_read(path, &error))?;
        let mut bytes = original.clone();
        let Some(report) = checker.sign(path, &mut bytes) else {
            // A folder may hold shaders of other languages too.
            if input.origin != Origin::Folder {
                problems.push((Status::Invalid, format!("{} is no DXIL container", path.display())));
            }
            continue;
        };
        containers += 1;
        if report.status() != FileStatus::Valid {
            let not_signed = |cause| (Status::Invalid, format!("{} is not signed: {cause}", path.display()));
            problems.extend(obstacles(&report).into_iter().map(not_signed));
        } else {
            problems.extend(save::patch(path, &original, &bytes).err().map(|cause| (Status::Trouble, cause)));
        }
    }
    if containers == 0 && problems.is_empty() {
        return Err("no DXIL container found".into());
    }
    problems.iter().for_each(|(_, message)| say("error", message));
    Ok(problems.iter().map(|&(status, _)| status).max().unwrap_or_default())
}

/// The file, and where to write it signed.
fn dxv_arguments(arguments: Vec<OsString>) -> Outcome<(PathBuf, Option<PathBuf>)> {
    const USAGE: &str = "usage: dxv FILE [-o OUT]";
    let (mut file, mut output) = (None, None);
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        if text == "-o" {
            output = Some(arguments.next().ok_or(USAGE)?.into());
        } else if let Some(path) = text.strip_prefix("-o=") {
            output = Some(path.into());
        } else if text.starts_with('-') || file.replace(PathBuf::from(&argument)).is_some() {
            return Err(USAGE.into());
        }
    }
    Ok((file.ok_or(USAGE)?, output))
}

/// The causes of a failure. There are none if the file is valid.
fn validate(file: &Path, output: Option<&Path>) -> Outcome<Vec<String>> {
    let mut bytes = read_file(file).map_err(|error| cannot_read(file, &error))?;
    let checker = Checker::default();
    let report = match checker.sign(file, &mut bytes) {
        Some(report) => report,
        None if output.is_some() => {
            return Err("only a container can be signed; let DXC make one, with `-Vd`".into());
        }
        None => checker.check(file, bytes.clone(), &Options::default()),
    };
    if report.language() != "dxil" {
        return Ok(vec![format!("{} is not DXIL", file.display())]);
    }
    if report.status() != FileStatus::Valid {
        return Ok(obstacles(&report));
    }
    output.map_or(Ok(()), |output| save::quickly(output, &bytes)).map(|()| Vec::new())
}

/// As dxv does, it ends with 1 whatever went wrong.
pub fn as_dxv(arguments: Vec<OsString>) -> Status {
    let causes = dxv_arguments(arguments).and_then(|(file, output)| validate(&file, output.as_deref()));
    let causes = causes.unwrap_or_else(|cause| vec![cause]);
    if causes.is_empty() {
        return print("Validation succeeded.\n").map_or(Status::Invalid, |()| Status::Valid);
    }
    let lines: String = causes.iter().map(|cause| format!("error: {}\n", printable(cause))).collect();
    let _ = writeln!(io::stderr(), "{lines}Validation failed.");
    Status::Invalid
}
