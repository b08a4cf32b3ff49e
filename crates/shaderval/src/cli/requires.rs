//! `shaderval requires`.

use std::fmt::Write;

use serde_json::{Value, json};
use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Severity, one_of};
use shaderval_pipeline::{Api, Description, Entry, Need, Requirement};

use super::arguments::{ListFormat, Survey};
use super::config::Plan;
use super::{Outcome, survey};
use crate::database::Judge;

/// An entry point with the most that any of its forms needs.
struct Needs<'a> {
    api: Api,
    entry: &'a Entry,
    requirements: Vec<&'a Requirement>,
}

fn merged(descriptions: &[Description]) -> Vec<Needs<'_>> {
    let (mut all, mut positions) = (Vec::<Needs<'_>>::new(), rustc_hash::FxHashMap::default());
    for (api, entry) in
        descriptions.iter().flat_map(|form| form.entries.iter().map(|entry| (form.api, entry)))
    {
        let position = *positions.entry((&entry.name, entry.interface.stage)).or_insert(all.len());
        all.extend((position == all.len()).then(|| Needs { api, entry, requirements: Vec::new() }));
        let known = &mut all[position].requirements;
        for own in &entry.requirements {
            let is_same = |other: &&mut &Requirement| match (&own.need, &other.need) {
                (Need::Limit(a, _), Need::Limit(b, _)) => a == b,
                (a, b) => a == b,
            };
            match known.iter_mut().find(is_same) {
                Some(other) if amount(own).unwrap_or(u64::MAX) > amount(other).unwrap_or(u64::MAX) => {
                    *other = own
                }
                Some(_) => {}
                None => known.push(own),
            }
        }
    }
    all
}

fn amount(requirement: &Requirement) -> Option<u64> {
    if let Need::Limit(_, amount) = requirement.need { amount } else { None }
}

/// Its kind and its name.
fn words(need: &Need, api: Api) -> (&'static str, String) {
    match need {
        Need::Version(minor) if api == Api::Direct3D => ("version", format!("shader model 6.{minor}")),
        Need::Version(minor) => ("version", format!("SPIR-V 1.{minor}")),
        Need::Capability(name) => ("capability", name.clone()),
        Need::Extension(name) => ("extension", name.clone()),
        Need::Feature(name) if api == Api::Vulkan => {
            ("feature", name.split(' ').next().unwrap_or(name).into())
        }
        Need::Feature(name) => ("feature", name.clone()),
        Need::Subgroups(stage) => ("feature", format!("subgroupSupportedStages: {}", stage.name())),
        Need::Limit(limit, _) => ("limit", limit.name().into()),
    }
}

fn means(need: &Need, api: Api) -> Vec<String> {
    let mut words: Vec<_> =
        need.enables().iter().filter(|_| api == Api::Vulkan).map(ToString::to_string).collect();
    words.dedup();
    words
}

fn as_json(needs: &Needs<'_>) -> Value {
    let requirement = |own: &&Requirement| {
        let (kind, name) = words(&own.need, needs.api);
        let mut value = json!({ "kind": kind, "name": name, "scope": if own.is_of_module { "module" } else { "entry-point" }, "function": own.function });
        match (&own.need, means(&own.need, needs.api)) {
            (Need::Limit(_, amount), _) => value["value"] = json!(amount),
            (_, means) if !means.is_empty() => value["enabled_by"] = json!(means),
            _ => {}
        }
        value
    };
    let requires: Vec<_> = needs.requirements.iter().map(requirement).collect();
    json!({ "name": needs.entry.name, "stage": needs.entry.interface.stage.name(), "requires": requires })
}

fn as_text(needs: &Needs<'_>) -> String {
    let mut text =
        format!("  {} entry point `{}`\n", needs.entry.interface.stage.name(), printable(&needs.entry.name));
    for own in &needs.requirements {
        let (kind, mut line) = words(&own.need, needs.api);
        match (&own.need, means(&own.need, needs.api)) {
            (Need::Limit(_, amount), _) => {
                line += &amount.map_or(", which depends on a value that was not given".into(), |amount| {
                    format!(" >= {amount}")
                })
            }
            (_, means) if !means.is_empty() => line += &format!(", by {}", one_of(means)),
            _ => {}
        }
        line.extend(own.function.iter().map(|function| format!("; in `{function}`")));
        line.extend((own.is_of_module && own.function.is_none()).then_some("; for the whole module"));
        let _ = writeln!(text, "    {kind:<11}{}", printable(&line));
    }
    text
}

pub fn run(arguments: &Survey) -> Outcome {
    let plan = Plan::new(&arguments.inputs, &arguments.config, &arguments.options, &Default::default())?;
    survey::each_file(&plan, |db, input, bytes, settings| {
        let (path, options) =
            (input.path.to_string_lossy(), &settings.changed(|options| options.describes = true).options);
        let verdict = db.check_once(input.hint, bytes, options);
        let error =
            verdict.report.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        let needs = merged(&verdict.report.descriptions);
        let text = match arguments.format {
            ListFormat::Human => {
                format!("{}\n{}", printable(&path), needs.iter().map(as_text).collect::<String>())
            }
            ListFormat::Json => {
                let entry_points: Vec<_> = needs.iter().map(as_json).collect();
                format!(
                    "{}\n",
                    json!({ "path": path, "language": verdict.language, "entry_points": entry_points })
                )
            }
        };
        (
            text,
            error
                .map(|error| format!("{path} is invalid, so its needs may be incomplete: {}", error.message)),
        )
    })
}
