//! `shaderval reflect`.

use shaderval_core::reflection::{Access, EntryPoint, Layout, Member};
use shaderval_diagnostics::text::printable;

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
    let status = survey::each_description(&plan, "reflection", |report| {
        let entries = report.reflection().entry_points;
        if matches!(arguments.format, ListFormat::Json) {
            all.extend(entries);
            return String::new();
        }
        format!("{}\n{}", printable(report.path()), entries.iter().map(as_text).collect::<String>())
    })?;
    if matches!(arguments.format, ListFormat::Json) {
        print(&Layout::new(all).to_json())?;
    }
    Ok(status)
}
