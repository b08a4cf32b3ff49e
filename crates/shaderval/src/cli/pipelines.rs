//! `shaderval pipelines`.

use serde_json::json;
use shaderval_diagnostics::text::printable;

use super::arguments::{ListFormat, Survey};
use super::terminal::{Outcome, Status, print, say};

pub fn run(arguments: &Survey) -> Outcome {
    let plan = arguments.plan()?;
    for pipeline in &plan.pipelines {
        let stages =
            pipeline.iter().map(|stage| (plan.files[stage.file].input.path.to_string_lossy(), &stage.entry));
        let line = match arguments.format {
            ListFormat::Json => {
                let stages = stages.map(|(path, entry)| json!({ "path": path, "entry": entry }));
                json!({ "stages": stages.collect::<Vec<_>>() }).to_string()
            }
            ListFormat::Human => {
                let words = stages.map(|(path, entry)| match entry {
                    Some(entry) => format!("{path}:{entry}"),
                    None => path.into_owned(),
                });
                printable(&words.collect::<Vec<_>>().join(", ")).into_owned()
            }
        };
        print(&format!("{line}\n"))?;
    }
    let of_files = plan.absences.iter().map(|(&file, faults)| (&plan.files[file].input.path, faults));
    let of_configs = plan.config_reports.iter().map(|report| (&report.path, &report.diagnostics));
    for (path, faults) in of_files.chain(of_configs) {
        faults.iter().for_each(|fault| say("warning", &format!("{}: {}", path.display(), fault.headline())));
    }
    plan.notes.iter().for_each(|note| say("note", note));
    plan.errors.iter().for_each(|error| say("error", error));
    Ok(if plan.errors.is_empty() { Status::Valid } else { Status::Trouble })
}
