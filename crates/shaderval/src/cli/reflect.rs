//! `shaderval reflect`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use shaderval_core::Report;
use shaderval_core::reflection::{Access, Bound, EntryPoint, Member};
use shaderval_diagnostics::text::printable;
use shaderval_pipeline::layout::{JsonPart, JsonStream};
use shaderval_pipeline::reflection::shown_sizes;
use shaderval_project::Plan;

use super::arguments::{ReflectFormat, Survey, SurveyFlags};
use super::survey::Subject;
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
        for stride in &member.inner_array_strides {
            write!(text, ", inner stride {stride}")?;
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
            write!(text, "    {side} {} {}: {}", port.location, shown(&port.name), shown(&port.ty))?;
            for (label, number) in [("component", port.component), ("index", port.index)] {
                if let Some(number @ 1..) = number {
                    write!(text, ", {label} {number}")?;
                }
            }
            text.push('\n');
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
        write!(
            text,
            "    binding {set}:{register}{binding} {}: {kind}, {access}{count}",
            shown(&bound.name)
        )?;
        if bound.ty.is_some() && bound.ty != bound.name {
            write!(text, ", of {}", shown(&bound.ty))?;
        }
        if let Some(index) = bound.input_attachment_index {
            write!(text, ", attachment {index}")?;
        }
        text.push_str(if bound.comparison == Some(true) { ", for comparing\n" } else { "\n" });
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
        let default = constant.default.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
        writeln!(
            text,
            "    constant {id}{}: {}{default}",
            printable(&constant.name),
            printable(&constant.ty)
        )?;
    }
    Ok(())
}

fn as_text(report: &Report) -> String {
    let mut text = format!("{}\n", printable(report.path()));
    for entry in &report.reflection().entry_points {
        // Writing to a string cannot fail.
        let _ = write_entry(&mut text, entry);
    }
    text
}

fn print_json(flags: &SurveyFlags, plan: &Plan) -> Outcome {
    let show = |report: &Report| {
        (String::new(), report.reflection().entry_points.iter().map(JsonPart::of).collect())
    };
    let (mut stream, mut written) = (JsonStream::default(), Ok(()));
    let status = survey::each_description(flags, plan, Subject::Reflection, show, |parts: Vec<_>| {
        if written.is_ok() {
            written = parts.into_iter().try_for_each(|part| print(&stream.next(part)));
        }
    })?;
    written.and_then(|()| print(&stream.end())).map(|()| status)
}

pub fn run(arguments: &Survey<ReflectFormat>) -> Outcome {
    match arguments.format {
        ReflectFormat::Human => {
            let show = |report: &Report| (as_text(report), ());
            survey::each_description(&arguments.flags, &arguments.plan()?, Subject::Reflection, show, drop)
        }
        ReflectFormat::Json => print_json(&arguments.flags, &arguments.plan()?),
        ReflectFormat::Cpp | ReflectFormat::Rust | ReflectFormat::Ts => host::run(arguments),
    }
}
