//! `shaderval requires`.

use std::fmt::Write;

use serde::Serialize;
use serde_json::json;
use shaderval_core::Report;
use shaderval_diagnostics::text::printable;
use shaderval_diagnostics::{Language, one_of};
use shaderval_pipeline::requires::{EntryNeeds, Needs, Required, merge, merged, words};
use shaderval_pipeline::{Api, Need, Requirement};

use super::arguments::{ListFormat, Requires};
use super::survey;
use super::terminal::{Outcome, print};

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
            let (kind, name) = words(&requirement.need, self.api);
            (version(requirement).is_none(), kind.name(), name)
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

/// One line of `--format json`.
#[derive(Serialize)]
struct FileNeeds<'a> {
    entry_points: Vec<EntryNeeds>,
    language: Language,
    path: &'a str,
}

fn as_text(requirements: &[Requirement], api: Api) -> String {
    let mut text = String::new();
    for requirement in requirements {
        let Required { kind, name: mut line, value, enabled_by, is_of_module, function, .. } =
            Required::of(requirement, api);
        match (&requirement.need, value) {
            (Need::Limit(limit, _), Some(value)) => {
                let _ = write!(line, " {} {value}", if limit.is_negative() { "<=" } else { ">=" });
            }
            (Need::Limit(..), None) => line += ", which depends on a value that was not given",
            _ if !enabled_by.is_empty() => line.extend([", by ", &one_of(enabled_by)]),
            _ => {}
        }
        match function {
            Some(function) => line.extend(["; in `", &function, "`"]),
            None if is_of_module => line += "; for the whole module",
            None => {}
        }
        let _ = writeln!(text, "    {:<11}{}", kind.name(), printable(&line));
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
                let entry_points = needs.iter().map(Needs::shown).collect();
                let line = FileNeeds { entry_points, language: report.for_renderer().language, path };
                serde_json::to_string(&line).expect("every key is a string") + "\n"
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
    let status = survey::each_description(&arguments.flags, &plan, survey::Subject::Needs, show, keep)?;
    for all in unions.into_iter().map(Union::sorted) {
        match arguments.format {
            ListFormat::Human if *union || plan.asked().len() > 1 => {
                print(&format!("all files, on {}\n{}", all.api_name(), as_text(&all.requirements, all.api)))?;
            }
            ListFormat::Json if *union => {
                let requires: Vec<_> =
                    all.requirements.iter().map(|each| Required::of(each, all.api)).collect();
                print(&format!("{}\n", json!({ "api": all.api_name(), "requires": requires })))?;
            }
            _ => {}
        }
    }
    Ok(status)
}
