//! `shaderval reflect`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use shaderval_core::Report;
use shaderval_core::reflection::{Access, Bound, EntryPoint, Layout, Member};
use shaderval_diagnostics::text::printable;
use shaderval_pipeline::reflection::shown_sizes;

use super::arguments::{ReflectFormat, Survey};
use super::terminal::{Outcome, print};
use super::{host, survey};

/// A name from a shader, which may have none.
fn shown(name: &Option<String>) -> Cow<'_, str> {
    printable(name.as_deref().unwrap_or_default())
}

fn write_members(text: &mut String, members: &[Member], depth: usize) -> fmt::Result {
    for member in members {
        text.extend(std::iter::repeat_n("  ", depth));
        text.extend([&printable(&member.name), ": ", &shown(&member.ty)]);
        for (label, number) in [
            (", offset ", member.offset),
            (", size ", member.size),
            (", array stride ", member.array_stride),
            (", matrix stride ", member.matrix_stride),
        ] {
            if let Some(number) = number {
                text.push_str(label);
                write!(text, "{number}")?;
            }
        }
        text.push_str(if member.row_major == Some(true) { ", by rows\n" } else { "\n" });
        write_members(text, &member.members, depth + 1)?;
    }
    Ok(())
}

fn write_entry(text: &mut String, entry: &EntryPoint) -> fmt::Result {
    /// Members are indented under their entry point and their binding.
    const MEMBER_DEPTH: usize = 3;
    writeln!(text, "  {} entry point `{}`", entry.stages.concat(), shown(&entry.name))?;
    if let Some(sizes) = entry.workgroup_size {
        writeln!(text, "    workgroup size {}", shown_sizes(sizes))?;
    }
    for (side, ports) in [("input", &entry.inputs), ("output", &entry.outputs)] {
        for port in ports {
            writeln!(text, "    {side} {} {}: {}", port.location, shown(&port.name), shown(&port.ty))?;
        }
    }
    for bound @ Bound { set, binding, kind, .. } in &entry.bindings {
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
        writeln!(
            text,
            "    binding {set}:{register}{binding} {}: {kind}, {access}{count}",
            shown(&bound.name)
        )?;
        if let Some(texture) = &bound.texture {
            let samples = texture.multisampled.filter(|&is_so| is_so).map(|_| "multisampled");
            let words = [
                texture.dimension.as_deref(),
                samples,
                texture.sample_type.as_deref(),
                texture.format.as_deref(),
            ];
            writeln!(text, "      {}", words.into_iter().flatten().collect::<Vec<_>>().join(", "))?;
        }
        write_members(text, &bound.members, MEMBER_DEPTH)?;
    }
    if let Some(pushed) = &entry.push_constants {
        writeln!(text, "    push constants {}: {} bytes", shown(&pushed.name), pushed.size)?;
        write_members(text, &pushed.members, MEMBER_DEPTH)?;
    }
    for constant in &entry.constants {
        let id = constant.id.map(|id| format!("{id} ")).unwrap_or_default();
        writeln!(text, "    constant {id}{}: {}", printable(&constant.name), printable(&constant.ty))?;
    }
    Ok(())
}

pub fn run(arguments: &Survey<ReflectFormat>) -> Outcome {
    if !matches!(arguments.format, ReflectFormat::Human | ReflectFormat::Json) {
        return host::run(arguments);
    }
    let plan = arguments.plan()?;
    let mut all = Vec::new();
    let show = |report: &Report| {
        let entries = report.reflection().entry_points;
        if matches!(arguments.format, ReflectFormat::Json) {
            return (String::new(), entries);
        }
        let mut text = format!("{}\n", printable(report.path()));
        for entry in &entries {
            // Writing to a string cannot fail.
            let _ = write_entry(&mut text, entry);
        }
        (text, Vec::new())
    };
    let status =
        survey::each_description(arguments, &plan, "reflection", show, |entries| all.extend(entries))?;
    if matches!(arguments.format, ReflectFormat::Json) {
        let layout = Layout::new(all);
        print(&layout.to_json())?;
        // Freeing every member would take longer than ending the process.
        std::mem::forget(layout);
    }
    Ok(status)
}
