//! `shaderval stages`.

use std::fmt::Write;

use serde_json::json;
use shaderval_db::{Files, Work};
use shaderval_diagnostics::text::printable;
use shaderval_stages::StageMap;

use super::arguments::{GraphFormat, Stages};
use super::config::Plan;
use super::discover::{cannot_read, contents};
use super::{Outcome, Status, print, say};
use crate::database::Database;

/// A call tree that is deeper than this is indented no further, so that its size stays linear.
const DEEPEST_INDENT: usize = 20;

pub fn run(arguments: &Stages) -> Outcome {
    let found = Plan::new(&arguments.inputs, &arguments.config, &arguments.options, &Default::default())?;
    let mut problems: Vec<_> = found.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    problems.extend(found.files.is_empty().then(|| (Status::Trouble, "no shader found".to_owned())));
    let db = Database::new(Work { files: Files::reading(contents), ..Work::default() }, None);
    for (input, settings) in found.asked() {
        let path = input.path.to_string_lossy();
        let map_of = |file| {
            db.stage_map(file)
                .map(|map| (file.format(&db).language(), map))
                .ok_or_else(|| Box::new(db.verdict(file)))
        };
        match input.read().map(|bytes| db.once(input.hint, bytes, &settings.options, map_of).flatten()) {
            Err(error) => problems.push((Status::Trouble, cannot_read(&input.path, &error))),
            Ok(Err(verdict)) => {
                let cause = verdict.report.diagnostics.first().map_or("", |diagnostic| &diagnostic.message);
                problems.push((Status::Invalid, format!("{path}: {cause}")));
            }
            Ok(Ok((language, map))) => print(&match arguments.format {
                GraphFormat::Human => human(&path, &map),
                GraphFormat::Dot => dot(&path, &map),
                GraphFormat::Json => {
                    let StageMap { functions, entry_points } = map;
                    format!(
                        "{}\n",
                        json!({ "path": path, "language": language, "functions": functions, "entry_points": entry_points })
                    )
                }
            })?,
        }
    }
    problems.iter().for_each(|(_, message)| say("error", message));
    Ok(problems.iter().map(|&(status, _)| status).max().unwrap_or_default())
}

fn human(path: &str, map: &StageMap) -> String {
    let name = |function: usize| printable(&map.functions[function].name);
    let mut text = format!("{}\n", printable(path));
    for (n, function) in map.functions.iter().enumerate() {
        let _ = writeln!(text, "  {}: {}", name(n), function.stages_in_words());
        for narrowing in &function.limitations {
            let holder = if narrowing.function == n {
                String::new()
            } else {
                format!(" in `{}`", name(narrowing.function))
            };
            let _ =
                writeln!(text, "      {}{holder} needs {}", printable(&narrowing.subject), narrowing.needs);
        }
    }
    let mut is_shown = vec![false; map.functions.len()];
    for entry in &map.entry_points {
        let _ = writeln!(text, "  {} entry point `{}`", entry.stage, printable(&entry.name));
        let mut open = vec![(entry.function, 0)];
        while let Some((function, depth)) = open.pop() {
            let calls = &map.functions[function].calls;
            let is_repeat = std::mem::replace(&mut is_shown[function], true) && !calls.is_empty();
            let indent = "  ".repeat(3 + depth.min(DEEPEST_INDENT));
            let _ =
                writeln!(text, "{indent}{}{}", name(function), if is_repeat { " (see above)" } else { "" });
            open.extend(calls.iter().rev().filter(|_| !is_repeat).map(|&callee| (callee, depth + 1)));
        }
    }
    text
}

fn dot(path: &str, map: &StageMap) -> String {
    let quoted =
        |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut text = format!("digraph \"{}\" {{\n  node [shape=box];\n", quoted(path));
    for (n, function) in map.functions.iter().enumerate() {
        let _ =
            writeln!(text, "  f{n} [label=\"{}\\n{}\"];", quoted(&function.name), function.stages_in_words());
        text.extend(function.calls.iter().map(|callee| format!("  f{n} -> f{callee};\n")));
    }
    for (n, entry) in map.entry_points.iter().enumerate() {
        let _ = writeln!(
            text,
            "  e{n} [shape=oval, label=\"{}\\n{} entry point\"];",
            quoted(&entry.name),
            entry.stage
        );
        let _ = writeln!(text, "  e{n} -> f{};", entry.function);
    }
    text + "}\n"
}
