//! `shaderval stages`.

use std::fmt::Write;

use serde_json::json;
use shaderval_core::Worker;
use shaderval_diagnostics::Diagnostic;
use shaderval_diagnostics::text::printable;
use shaderval_project::{Planned, disk};
use shaderval_stages::StageMap;

use super::arguments::{GraphFormat, SeverityFlags, Stages};
use super::survey::{self, Described};
use super::terminal::Outcome;

/// A call tree that is deeper than this is indented no further, so that its size stays linear.
const DEEPEST_INDENT: usize = 20;

pub fn run(arguments: &Stages) -> Outcome {
    let plan =
        arguments.inputs.plan(&arguments.config.with(&arguments.options, &SeverityFlags::default()))?;
    let describe = |worker: &Worker, Planned { input, options, .. }: &Planned| {
        let path = input.path.to_string_lossy();
        let bytes = input.read()?;
        if input.hint.finds_nothing_in(&bytes) {
            return Ok(Described::default());
        }
        let mut options = options.clone();
        options.engine_mut().wesl.is_first_only = true;
        let found = worker.ask(&input.path, input.hint, bytes, &options, |db, file| {
            let map = db.stage_map(file).ok_or_else(|| db.report(file).diagnostics)?;
            Ok((file.format(db).language(), map))
        });
        let (language, map) = match found.flatten() {
            Ok(found) => found,
            Err(faults) => {
                let cause = faults.first().map(Diagnostic::headline).unwrap_or_default();
                return Ok(Described { fault: Some(format!("{path}: {cause}")), ..Described::default() });
            }
        };
        let text = match arguments.format {
            GraphFormat::Human => human(&path, &map),
            GraphFormat::Dot => dot(&path, &map),
            GraphFormat::Json => {
                let StageMap { functions, entry_points } = map;
                format!(
                    "{}\n",
                    json!({ "path": path, "language": language, "functions": functions, "entry_points": entry_points })
                )
            }
        };
        Ok(Described { text, fault: None, kept: () })
    };
    survey::each_file(&plan, disk::setup(&plan.gate), None, describe, drop)
}

fn human(path: &str, map: &StageMap) -> String {
    let name = |function: usize| printable(&map.functions[function].name);
    let mut text = format!("{}\n", printable(path));
    for (n, function) in map.functions.iter().enumerate() {
        let _ = writeln!(text, "  {}: {}", name(n), function.stages_in_words());
        let limitations = function.limitations.iter().map(|it| (&it.subject, it.function, it.needs.clone()));
        let uniform = function
            .uniform
            .iter()
            .map(|it| (&it.subject, it.function, format!("{} to be uniform", it.value)));
        for (subject, holder, needs) in limitations.chain(uniform) {
            let holder = if holder == n { String::new() } else { format!(" in `{}`", name(holder)) };
            let _ = writeln!(text, "      {}{holder} needs {}", printable(subject), printable(&needs));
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
