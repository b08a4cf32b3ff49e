//! `shaderval requires`.

use std::fmt::Write;

use serde_json::{Value, json};
use shaderval_core::internal::Judge;
use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Severity, one_of};
use shaderval_pipeline::{Api, Description, Entry, Need, Requirement};

use super::arguments::{ListFormat, Survey};
use super::survey;
use super::terminal::Outcome;

/// An entry point with the most that any of its forms needs.
struct Needs<'a> {
    api: Api,
    entry: &'a Entry,
    requirements: Vec<&'a Requirement>,
}

fn merged(descriptions: &[Description]) -> Vec<Needs<'_>> {
    let mut all = Vec::<Needs<'_>>::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for (api, entry) in
        descriptions.iter().flat_map(|form| form.entries.iter().map(|entry| (form.api, entry)))
    {
        let position = *positions.entry((&entry.name, entry.interface.stage)).or_insert(all.len());
        all.extend((position == all.len()).then(|| Needs { api, entry, requirements: Vec::new() }));
        let known = &mut all[position].requirements;
        for requirement in &entry.requirements {
            let is_same = |earlier: &&mut &Requirement| match (&requirement.need, &earlier.need) {
                (Need::Limit(a, _), Need::Limit(b, _)) => a == b,
                (a, b) => a == b,
            };
            match known.iter_mut().find(is_same) {
                Some(earlier)
                    if amount(requirement).unwrap_or(u64::MAX) > amount(earlier).unwrap_or(u64::MAX) =>
                {
                    *earlier = requirement
                }
                Some(_) => {}
                None => known.push(requirement),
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
    let to_json = |requirement: &&Requirement| {
        let (kind, name) = words(&requirement.need, needs.api);
        let mut value = json!({ "kind": kind, "name": name, "scope": if requirement.is_of_module { "module" } else { "entry-point" }, "function": requirement.function });
        match (&requirement.need, means(&requirement.need, needs.api)) {
            (Need::Limit(_, amount), _) => value["value"] = json!(amount),
            (_, means) if !means.is_empty() => value["enabled_by"] = json!(means),
            _ => {}
        }
        value
    };
    let requires: Vec<_> = needs.requirements.iter().map(to_json).collect();
    json!({ "name": needs.entry.name, "stage": needs.entry.interface.stage.name(), "requires": requires })
}

fn as_text(needs: &Needs<'_>) -> String {
    let mut text =
        format!("  {} entry point `{}`\n", needs.entry.interface.stage.name(), printable(&needs.entry.name));
    for requirement in &needs.requirements {
        let (kind, mut line) = words(&requirement.need, needs.api);
        match (&requirement.need, means(&requirement.need, needs.api)) {
            (Need::Limit(_, amount), _) => {
                line += &amount.map_or(", which depends on a value that was not given".into(), |amount| {
                    format!(" >= {amount}")
                })
            }
            (_, means) if !means.is_empty() => line += &format!(", by {}", one_of(means)),
            _ => {}
        }
        line.extend(requirement.function.iter().map(|function| format!("; in `{function}`")));
        line.extend(
            (requirement.is_of_module && requirement.function.is_none()).then_some("; for the whole module"),
        );
        let _ = writeln!(text, "    {kind:<11}{}", printable(&line));
    }
    text
}

pub fn run(arguments: &Survey) -> Outcome {
    let plan = arguments.plan()?;
    survey::each_file(&plan, |db, input, bytes, settings| {
        let path = input.path.to_string_lossy();
        let options = &settings.changed(|options| options.describes = true).options;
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
            error.map(|error| {
                format!("{path} is invalid, so its needs may be incomplete: {}", error.headline())
            }),
        )
    })
}
