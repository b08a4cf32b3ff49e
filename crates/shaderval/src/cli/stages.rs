//! `shaderval stages`.

use std::fmt::Write;

use serde_json::json;
use shaderval_core::internal::Judge;
use shaderval_diagnostics::Diagnostic;
use shaderval_diagnostics::text::printable;
use shaderval_stages::StageMap;

use super::arguments::{GraphFormat, SeverityFlags, Stages};
use super::survey;
use super::terminal::Outcome;

/// A call tree that is deeper than this is indented no further, so that its size stays linear.
const DEEPEST_INDENT: usize = 20;

pub fn run(arguments: &Stages) -> Outcome {
    let plan =
        arguments.inputs.plan(&arguments.config.with(&arguments.options, &SeverityFlags::default()))?;
    survey::each_file(&plan, |db, input, bytes, settings| {
        let path = input.path.to_string_lossy();
        let map_of = |file| {
            db.stage_map(file)
                .map(|map| (file.format(db).language(), map))
                .ok_or_else(|| Box::new(db.verdict(file)))
        };
        let settings = settings.changed(|options| options.wesl.is_first_only = true);
        let (language, map) = match db.once(input.hint, bytes, &settings.options, map_of).flatten() {
            Ok(found) => found,
            Err(verdict) => {
                let cause = verdict.report.diagnostics.first().map(Diagnostic::headline).unwrap_or_default();
                return (String::new(), Some(format!("{path}: {cause}")));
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
        (text, None)
    })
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
