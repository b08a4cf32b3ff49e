//! `shaderval check`.

use std::sync::Arc;

use shaderval_db::{Options, Work};

use super::arguments::Check;
use super::discover::{Found, Input, cannot_read};
use super::output::Output;
use super::severities::Severities;
use super::{Outcome, batch};
use crate::database::Database;

pub fn run(arguments: &Check) -> Outcome {
    let options = Arc::new(arguments.options.apply(Options::default())?);
    let mut severities = Severities::default();
    arguments.severities.0.iter().try_for_each(|(rule, severity)| severities.set(rule, *severity))?;
    let found = Found::new(&arguments.inputs, &mut |_| true);
    let mut output = Output::new(arguments.format, found.inputs.len());
    found.errors.iter().for_each(|error| output.trouble(error));
    if found.inputs.is_empty() {
        output.trouble("no shader found");
    }

    let db = Database::new(Work { audit: arguments.audit, ..Work::default() }, None);
    let check =
        |db: &Database, input: &Input| input.read().map(|bytes| db.check_once(input.hint, bytes, &options));
    batch::run(&db, &found.inputs, arguments.jobs, check, |input, result| match result {
        Ok(verdict) => {
            output.stats.count(&verdict, false);
            output.file(&input.path, verdict, true, |verdict| {
                severities.apply(&mut verdict.report.diagnostics)
            });
        }
        Err(error) => output.trouble(&cannot_read(&input.path, &error)),
    });
    output.stats.functions_checked = db.functions_checked();
    // The process is about to end, and freeing every memo would take longer than that.
    std::mem::forget(db);
    output.finish(arguments.stats, options.wgsl.overrides.keys().map(String::as_str))
}
