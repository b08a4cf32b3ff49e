//! `shaderval reflect`.

use shaderval_core::internal::{Judge, reflected};
use shaderval_diagnostics::Severity;
use shaderval_diagnostics::text::printable;
use shaderval_pipeline::layout::{EntryPoint, Layout};
use shaderval_pipeline::reflection::{Access, Member};

use super::arguments::{ListFormat, Survey};
use super::survey;
use super::terminal::{Outcome, print};

fn add_members(lines: &mut Vec<String>, members: &[Member], depth: usize) {
    for member in members {
        let numbers = [
            ("offset", member.offset),
            ("size", member.size),
            ("array stride", member.array_stride),
            ("matrix stride", member.matrix_stride),
        ];
        let stated = numbers.into_iter().filter_map(|(what, number)| Some(format!(", {what} {}", number?)));
        let order = if member.row_major == Some(true) { ", by rows" } else { "" };
        let ty = member.ty.as_deref().unwrap_or_default();
        lines.push(format!(
            "{:1$}{2}: {ty}{3}{order}",
            "",
            6 + 2 * depth,
            member.name,
            stated.collect::<String>()
        ));
        add_members(lines, &member.members, depth + 1);
    }
}

fn as_text(entry: &EntryPoint) -> String {
    let named = |name: &Option<String>| name.clone().unwrap_or_default();
    let mut lines = vec![format!("  {} entry point `{}`", entry.stages.concat(), named(&entry.name))];
    if let Some(sizes) = entry.workgroup_size {
        let sizes = sizes.map(|size| size.map_or("?".to_owned(), |size| size.to_string()));
        lines.push(format!("    workgroup size {}", sizes.join(" x ")));
    }
    for (side, ports) in [("input", &entry.inputs), ("output", &entry.outputs)] {
        for port in ports {
            lines.push(format!("    {side} {} {}: {}", port.location, named(&port.name), named(&port.ty)));
        }
    }
    for bound in &entry.bindings {
        let access = match bound.access {
            Some(Access::Write) => "written",
            Some(Access::ReadWrite) => "read and written",
            _ => "read",
        };
        let count = match bound.count {
            Some(0) => ", any number".to_owned(),
            Some(count @ 2..) => format!(", {count} of them"),
            _ => String::new(),
        };
        let register = bound.register.map(String::from).unwrap_or_default();
        lines.push(format!(
            "    binding {}:{register}{} {}: {}, {access}{count}",
            bound.set,
            bound.binding,
            named(&bound.name),
            bound.kind
        ));
        add_members(&mut lines, &bound.members, 0);
    }
    if let Some(pushed) = &entry.push_constants {
        lines.push(format!("    push constants {}: {} bytes", named(&pushed.name), pushed.size));
        add_members(&mut lines, &pushed.members, 0);
    }
    for constant in &entry.constants {
        let id = constant.id.map(|id| format!("{id} ")).unwrap_or_default();
        lines.push(format!("    constant {id}{}: {}", constant.name, constant.ty));
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

pub fn run(arguments: &Survey) -> Outcome {
    let plan = arguments.plan()?;
    let mut all = Vec::new();
    let status = survey::each_file(&plan, |db, input, bytes, settings| {
        let path = input.path.to_string_lossy();
        let options = &settings.changed(|options| options.describes = true).options;
        let report = db.check_once(input.hint, bytes, options).report;
        let entries = reflected(&path, &report);
        let text = match arguments.format {
            ListFormat::Human => {
                format!("{}\n{}", printable(&path), entries.iter().map(as_text).collect::<String>())
            }
            ListFormat::Json => String::new(),
        };
        all.extend(entries);
        let error = report.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        (
            text,
            error.map(|error| {
                format!("{path} is invalid, so its reflection may be incomplete: {}", error.headline())
            }),
        )
    })?;
    if matches!(arguments.format, ListFormat::Json) {
        print(&Layout::new(all).to_json())?;
    }
    Ok(status)
}
