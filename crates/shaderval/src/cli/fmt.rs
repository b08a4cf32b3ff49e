//! `shaderval fmt`.

use std::io::{self, Write};

use shaderval_core::{Checker, LARGEST_FILE};
use shaderval_diagnostics::text::{decode, printable};
use shaderval_options::Format;
use shaderval_project::disk::cannot_read;
use shaderval_project::save;
use shaderval_project::{Origin, Planned};
use shaderval_wgsl_ide::format::format;
use shaderval_wgsl_ide::syntax_of;

use super::arguments::{Fmt, OptionFlags, SeverityFlags};
use super::terminal::{Outcome, Status, print, say, written};
use super::{batch, rewrite};

/// Why a file is left as it is.
type Refusal = (Status, String);

pub fn run(arguments: &Fmt) -> Outcome {
    let plan =
        arguments.inputs.plan(&arguments.config.with(&OptionFlags::default(), &SeverityFlags::default()))?;
    // A folder may hold shaders of other languages too.
    let is_wanted = |file: &&Planned| {
        (file.input.origin != Origin::Folder || is_wgsl(file.input.format())) && plan.may_rewrite(&file.input)
    };
    let files: Vec<_> = plan.asked().iter().filter(is_wanted).collect();
    let mut status = Status::Valid;
    let mut take = |outcome: Result<Status, Refusal>| {
        let of_file = outcome.unwrap_or_else(|(of_file, message)| {
            say("error", &message);
            of_file
        });
        status = status.max(of_file);
    };
    plan.errors.iter().for_each(|error| take(Err((Status::Trouble, error.clone()))));
    if files.is_empty() && plan.excluded == 0 {
        take(Err((Status::Trouble, "no WGSL or WESL file found".into())));
    }
    // Files are written after the threads have ended, so that a signal can wait for the file that is being written.
    let mut results = Vec::new();
    batch::run(
        &Checker::default().worker(),
        &files,
        None,
        |_, file| formatted(file),
        |_, result| results.push(result),
    );
    for (file, result) in files.into_iter().zip(results) {
        take(result.and_then(|change| {
            change.map_or(Ok(Status::Valid), |change| deliver(file, change, arguments.check))
        }));
    }
    Ok(status)
}

fn is_wgsl(format: Option<Format>) -> bool {
    matches!(format, Some(Format::Wgsl | Format::Wesl))
}

struct Formatted {
    original: Vec<u8>,
    bytes: Vec<u8>,
}

/// `None` for a file that is already in the style.
fn formatted(Planned { input, options, style }: &Planned) -> Result<Option<Formatted>, Refusal> {
    let path = input.path.display();
    let original = input.read().map_err(|error| (Status::Trouble, cannot_read(&input.path, &error)))?;
    let is_unnamed = input.origin == Origin::Stdin && input.format().is_none();
    if !is_unnamed && !is_wgsl(input.format()) {
        return Err((
            Status::Trouble,
            format!("{path}: only WGSL and WESL can be formatted; `--language` says which it is"),
        ));
    }
    if original.len() as u64 > LARGEST_FILE {
        return Err((Status::Invalid, format!("{path}: the file is larger than {LARGEST_FILE} bytes")));
    }
    let text = decode(&original).map_err(|cause| (Status::Invalid, format!("{path}: {cause}")))?;
    // WESL's grammar has all of WGSL's.
    let syntax = if is_unnamed { shaderval_wgsl_ide::Syntax::Wesl } else { syntax_of(options.engine()) };
    let text = format(&text, syntax, *style).map_err(|fault| {
        let place = fault.place.position.map(|at| format!(":{}:{}", at.line, at.column));
        (Status::Invalid, format!("{path}{}: {}", place.unwrap_or_default(), fault.headline()))
    })?;
    let bytes = rewrite::encoded_like(&original, &text);
    Ok((bytes != original || input.origin == Origin::Stdin).then_some(Formatted { original, bytes }))
}

fn deliver(
    Planned { input, .. }: &Planned,
    formatted: Formatted,
    only_checks: bool,
) -> Result<Status, Refusal> {
    let delivered = match (only_checks, input.origin, formatted.bytes != formatted.original) {
        (true, _, true) => {
            print(&format!("{}\n", printable(&input.path.to_string_lossy()))).map(|()| Status::Invalid)
        }
        (false, Origin::Stdin, _) => {
            written(io::stdout().write_all(&formatted.bytes)).map(|()| Status::Valid)
        }
        (false, _, true) => {
            save::unless_changed(&input.path, &formatted.original, &formatted.bytes).map(|()| Status::Valid)
        }
        (_, _, false) => Ok(Status::Valid),
    };
    delivered.map_err(|message| (Status::Trouble, message))
}
