//! `shaderval requires`.

use std::fmt::Write;

use serde_json::{Value, json};
use shaderval_core::Report;
use shaderval_diagnostics::one_of;
use shaderval_diagnostics::text::printable;
use shaderval_pipeline::{Api, Description, Entry, Need, Requirement};

use super::arguments::{ListFormat, Requires};
use super::survey;
use super::terminal::{Outcome, print};

/// An entry point with the most that any of its forms needs.
pub struct Needs<'a> {
    pub api: Api,
    pub entry: &'a Entry,
    pub requirements: Vec<Requirement>,
}

/// Adds a requirement, or raises the amount of the one for the same limit.
pub fn merge(known: &mut Vec<Requirement>, requirement: &Requirement) {
    let is_same = |earlier: &&mut Requirement| match (&requirement.need, &earlier.need) {
        (Need::Limit(a, _), Need::Limit(b, _)) => a == b,
        (a, b) => a == b,
    };
    match known.iter_mut().find(is_same) {
        Some(earlier) if amount(requirement).unwrap_or(u64::MAX) > amount(earlier).unwrap_or(u64::MAX) => {
            *earlier = requirement.clone()
        }
        Some(_) => {}
        None => known.push(requirement.clone()),
    }
}

/// The least device of one API that runs every entry point seen.
struct Union {
    api: Api,
    requirements: Vec<Requirement>,
}

impl Union {
    fn add_to(self, all: &mut Vec<Self>) {
        let position = all.iter().position(|union| union.api == self.api).unwrap_or(all.len());
        if position == all.len() {
            all.push(Self { api: self.api, requirements: Vec::new() });
        }
        for requirement in self.requirements {
            merge(
                &mut all[position].requirements,
                &Requirement { function: None, is_of_module: false, ..requirement },
            );
        }
    }

    /// Sorts the requirements by kind and name, and keeps only the newest version.
    fn sorted(mut self) -> Self {
        let version = |requirement: &Requirement| {
            if let Need::Version(minor) = requirement.need { Some(minor) } else { None }
        };
        let newest = self.requirements.iter().filter_map(version).max();
        self.requirements
            .retain(|requirement| version(requirement).is_none_or(|minor| Some(minor) == newest));
        self.requirements.sort_by_cached_key(|requirement| {
            (version(requirement).is_none(), words(&requirement.need, self.api))
        });
        self
    }

    fn api_name(&self) -> &'static str {
        match self.api {
            Api::Vulkan => "Vulkan",
            Api::WebGpu => "WebGPU",
            Api::Direct3D => "Direct3D",
        }
    }
}

pub fn merged(descriptions: &[Description]) -> Vec<Needs<'_>> {
    let mut all = Vec::<Needs<'_>>::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for (api, entry) in
        descriptions.iter().flat_map(|form| form.entries.iter().map(|entry| (form.api, entry)))
    {
        let position = *positions.entry((&entry.name, entry.interface.stage)).or_insert(all.len());
        if position == all.len() {
            all.push(Needs { api, entry, requirements: Vec::new() });
        }
        let known = &mut all[position].requirements;
        // What only a weaker kind of device refuses is nothing to ask an adapter for.
        let asked = entry.requirements.iter().filter(|requirement| !requirement.need.is_of_weaker_level());
        asked.for_each(|requirement| merge(known, requirement));
    }
    all
}

fn amount(requirement: &Requirement) -> Option<u64> {
    if let Need::Limit(_, amount) = requirement.need { amount } else { None }
}

/// Its kind and its name.
pub fn words(need: &Need, api: Api) -> (&'static str, String) {
    match need {
        Need::Version(minor) if api == Api::Direct3D => ("version", format!("shader model 6.{minor}")),
        Need::Version(minor) => ("version", format!("SPIR-V 1.{minor}")),
        Need::Capability(name) => ("capability", name.clone()),
        Need::Extension(name) => ("extension", name.clone()),
        Need::Feature(name) if api == Api::Vulkan => {
            ("feature", name.split(' ').next().unwrap_or(name).into())
        }
        Need::Feature(name) => ("feature", name.clone()),
        Need::InStages(property, stage) => ("feature", format!("{property}: {}", stage.name())),
        Need::OneOf(_) | Need::FeatureBeside { .. } | Need::WholeSubgroups(_) | Need::MultipleOf(..) => {
            ("feature", need.words().replace("the feature ", ""))
        }
        Need::Impossible(words) | Need::Beyond(_, words) => ("impossible", words.clone()),
        Need::Limit(limit, _) => ("limit", limit.name().into()),
    }
}

fn means(need: &Need, api: Api) -> Vec<String> {
    let mut words: Vec<_> =
        need.enables().iter().filter(|_| api == Api::Vulkan).map(ToString::to_string).collect();
    words.dedup();
    words
}

fn as_json(requirements: &[Requirement], api: Api) -> Vec<Value> {
    let to_json = |requirement: &Requirement| {
        let (kind, name) = words(&requirement.need, api);
        let mut value = json!({ "kind": kind, "name": name, "scope": if requirement.is_of_module { "module" } else { "entry-point" }, "function": requirement.function });
        match (&requirement.need, means(&requirement.need, api)) {
            (Need::Limit(limit, amount), _) => {
                value["value"] = json!(amount.map(|amount| limit.signed(amount)))
            }
            (_, means) if !means.is_empty() => value["enabled_by"] = json!(means),
            _ => {}
        }
        value
    };
    requirements.iter().map(to_json).collect()
}

fn as_text(requirements: &[Requirement], api: Api) -> String {
    let mut text = String::new();
    for requirement in requirements {
        let (kind, mut line) = words(&requirement.need, api);
        match (&requirement.need, means(&requirement.need, api)) {
            (Need::Limit(limit, amount), _) => {
                line += &amount.map_or(", which depends on a value that was not given".into(), |amount| {
                    format!(" {} {}", if limit.is_negative() { "<=" } else { ">=" }, limit.signed(amount))
                })
            }
            (_, means) if !means.is_empty() => line += &format!(", by {}", one_of(means)),
            _ => {}
        }
        line.extend(requirement.function.iter().map(|function| format!("; in `{function}`")));
        if requirement.is_of_module && requirement.function.is_none() {
            line += "; for the whole module";
        }
        let _ = writeln!(text, "    {kind:<11}{}", printable(&line));
    }
    text
}

pub fn run(Requires { survey: arguments, union }: &Requires) -> Outcome {
    let plan = arguments.plan()?;
    let mut unions = Vec::new();
    let show = |report: &Report| {
        let path = report.path();
        let needs = merged(&report.engine().descriptions);
        let text = match arguments.format {
            ListFormat::Human => {
                let of_entry = |needs: &Needs<'_>| {
                    let stage = needs.entry.interface.stage.name();
                    format!(
                        "  {stage} entry point `{}`\n{}",
                        printable(&needs.entry.name),
                        as_text(&needs.requirements, needs.api)
                    )
                };
                format!("{}\n{}", printable(path), needs.iter().map(of_entry).collect::<String>())
            }
            ListFormat::Json => {
                let of_entry = |needs: &Needs<'_>| {
                    let requires = as_json(&needs.requirements, needs.api);
                    json!({ "name": needs.entry.name, "stage": needs.entry.interface.stage.name(), "requires": requires })
                };
                let entry_points: Vec<_> = needs.iter().map(of_entry).collect();
                format!(
                    "{}\n",
                    json!({ "path": path, "language": report.for_renderer().language, "entry_points": entry_points })
                )
            }
        };
        (
            text,
            needs
                .into_iter()
                .map(|needs| Union { api: needs.api, requirements: needs.requirements })
                .collect(),
        )
    };
    let keep = |of_file: Vec<Union>| of_file.into_iter().for_each(|of_entry| of_entry.add_to(&mut unions));
    let status = survey::each_description(arguments, &plan, "needs", show, keep)?;
    for all in unions.into_iter().map(Union::sorted) {
        match arguments.format {
            ListFormat::Human if *union || plan.asked().len() > 1 => {
                print(&format!("all files, on {}\n{}", all.api_name(), as_text(&all.requirements, all.api)))?;
            }
            ListFormat::Json if *union => {
                print(&format!(
                    "{}\n",
                    json!({ "api": all.api_name(), "requires": as_json(&all.requirements, all.api) })
                ))?;
            }
            _ => {}
        }
    }
    Ok(status)
}
