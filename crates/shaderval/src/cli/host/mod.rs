//! `shaderval reflect` in the host's languages.

mod code;
mod structs;

use std::collections::BTreeMap;

use shaderval_core::Report;

use self::structs::Struct;
use super::arguments::{ReflectFormat, Survey};
use super::survey;
use super::terminal::{Outcome, Status, print, say};

/// Only such a name goes into code, so no shader can write code of its own there.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn fault(name: &str, layouts: &[Struct]) -> Option<String> {
    if let [first, second, ..] = layouts {
        return Some(format!(
            "`{name}` is laid out in several ways: {}; {}",
            first.summary(),
            second.summary()
        ));
    }
    let mut names = layouts[0].fields.iter().map(|field| field.name.as_str()).chain([name]);
    let odd = names.find(|name| !is_identifier(name))?;
    Some(format!("`{name}` of {} has the name `{odd}`, which is no identifier", layouts[0].path))
}

pub fn run(arguments: &Survey<ReflectFormat>) -> Outcome {
    let plan = arguments.plan()?;
    let types = &plan.host_types;
    if types.is_empty() && arguments.format != ReflectFormat::Ts {
        return Err(
            r#"name the host's types in shaderval.toml, as `Light = "scene::Light"` under `[host.types]`"#
                .into(),
        );
    }
    let is_wanted =
        |name: &str| if types.is_empty() { is_identifier(name) } else { types.contains_key(name) };
    let show = |report: &Report| {
        (String::new(), structs::of(report).into_iter().filter(|found| is_wanted(&found.name)).collect())
    };
    let mut all = BTreeMap::<String, Vec<Struct>>::new();
    let keep = |of_file: Vec<Struct>| {
        for found in of_file {
            let layouts = all.entry(found.name.clone()).or_default();
            match layouts.iter_mut().find(|known| known.agrees_with(&found)) {
                Some(known) => known.stride = known.stride.or(found.stride),
                None => layouts.push(found),
            }
        }
    };
    let mut status = survey::each_description(arguments, &plan, "reflection", show, keep)?;
    for name in types.keys().filter(|&name| !all.contains_key(name)) {
        say(
            "warning",
            &format!("`[host.types]` names `{name}`, but no buffer that is used has such a struct"),
        );
    }
    let mut text = code::start(arguments.format).to_owned();
    for (name, layouts) in &all {
        if let Some(fault) = fault(name, layouts) {
            say("error", &fault);
            status = status.max(Status::Invalid);
        } else {
            text += &code::of(&layouts[0], types.get(name).unwrap_or(name), arguments.format);
        }
    }
    print(&text).map(|()| status)
}
