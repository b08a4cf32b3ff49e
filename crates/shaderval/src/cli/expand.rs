//! `shaderval expand`.

use std::path::Path;

use shaderval_core::Checker;
use shaderval_diagnostics::Diagnostic;
use shaderval_options::Format;
use shaderval_project::Planned;
use shaderval_project::disk::{cannot_read, setup, shown_like};
use shaderval_wgsl_ide::Syntax;
use shaderval_wgsl_ide::format::format;

use super::arguments::{Expand, SeverityFlags};
use super::terminal::{Outcome, Status, print, say};

pub fn run(arguments: &Expand) -> Outcome {
    let plan =
        arguments.inputs.plan(&arguments.config.with(&arguments.options, &SeverityFlags::default()))?;
    if let Some(error) = plan.errors.first() {
        return Err(error.clone());
    }
    let [Planned { input, options, style }] = plan.asked() else {
        return Err(format!("`expand` takes one file, but {} were found", plan.asked().len()));
    };
    if !matches!(input.format(), Some(Format::Wgsl | Format::Wesl)) {
        let path = input.path.display();
        return Err(format!("{path}: only WGSL and WESL can be expanded; `--language` says which it is"));
    }
    let bytes = input.read().map_err(|error| cannot_read(&input.path, &error))?;
    let mut options = options.clone();
    options.engine_mut().require_values();
    let worker = Checker::new(setup(&plan.gate)).worker();
    match worker
        .ask(&input.path, input.hint, bytes, &options, |db, file| shaderval_wgsl::expand(db, file))
        .flatten()
    {
        // The formatter mends the indents that conditions have left.
        Ok(text) => print(&format(&text, Syntax::Wgsl, *style).unwrap_or(text)).map(|()| Status::Valid),
        Err(faults) => {
            faults.iter().for_each(|fault| say("error", &worded(fault, &input.path)));
            Ok(Status::Invalid)
        }
    }
}

fn worded(fault: &Diagnostic, root: &Path) -> String {
    let path = fault.place.path.as_ref().map_or(root.to_owned(), |path| shown_like(path.as_ref(), root));
    let place = fault.place.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
    let help = fault.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    format!("{}{place}: {}{help}", path.display(), fault.headline())
}
