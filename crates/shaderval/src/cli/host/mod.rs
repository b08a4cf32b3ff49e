//! `shaderval reflect` in the host's languages, and `check --host-structs`.

mod code;
mod structs;

use std::collections::BTreeMap;
use std::path::Path;

use shaderval_core::Report;
use shaderval_project::{Plan, disk, save};

pub use self::code::is_generated;
use self::structs::{Struct, is_identifier};
use super::arguments::{ReflectFormat, Survey};
use super::survey;
use super::terminal::{Outcome, Status, print, say};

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

/// Gathers the structs that the host has too, from any number of files.
pub struct HostStructs {
    /// The host's type for each struct's name.
    types: BTreeMap<String, String>,
    format: ReflectFormat,
    /// Each way in which the struct of a name is laid out.
    all: BTreeMap<String, Vec<Struct>>,
}

impl HostStructs {
    fn new(plan: &Plan, format: ReflectFormat) -> Outcome<Self> {
        if plan.host_types.is_empty() && format != ReflectFormat::Ts {
            return Err(r#"name the host's types in shaderval.toml, as `Light = "scene::Light"` under `[host.types]`"#.into());
        }
        Ok(Self { types: plan.host_types.clone(), format, all: BTreeMap::new() })
    }

    /// The file's extension tells the language.
    pub fn for_file(plan: &Plan, path: &Path) -> Outcome<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("h" | "hh" | "hpp" | "hxx" | "inc" | "inl") => ReflectFormat::Cpp,
            Some("rs") => ReflectFormat::Rust,
            Some("ts" | "mts") => ReflectFormat::Ts,
            _ => {
                return Err(format!(
                    "`--host-structs` takes a .h, .hpp, .rs or .ts file, not {}",
                    path.display()
                ));
            }
        };
        Self::new(plan, format)
    }

    pub fn add(&mut self, report: &Report) {
        self.merge(structs::of(report, &self.types));
    }

    fn merge(&mut self, of_file: Vec<Struct>) {
        for found in of_file {
            let layouts = self.all.entry(found.name.clone()).or_default();
            match layouts.iter_mut().find(|known| known.agrees_with(&found)) {
                Some(known) => known.stride = known.stride.or(found.stride),
                None => layouts.push(found),
            }
        }
    }

    /// The code, with a status that says whether any struct had to be left out.
    fn code(&self) -> (String, Status) {
        for name in self.types.keys().filter(|&name| !self.all.contains_key(name)) {
            say(
                "warning",
                &format!("`[host.types]` names `{name}`, but no buffer that is used has such a struct"),
            );
        }
        let (mut text, mut status) = (code::start(self.format), Status::Valid);
        for (name, layouts) in &self.all {
            if let Some(fault) = fault(name, layouts) {
                say("error", &fault);
                status = Status::Invalid;
            } else {
                text += &code::of(&layouts[0], self.types.get(name).unwrap_or(name), self.format);
            }
        }
        (text, status)
    }

    /// A file that is current keeps its time, so that the host is not compiled again.
    pub fn keep_current(&self, path: &Path) -> Outcome {
        let (text, status) = self.code();
        if status == Status::Valid && !disk::read(path).is_ok_and(|old| old == text.as_bytes()) {
            save::quickly(path, text.as_bytes())?;
        }
        Ok(status)
    }
}

pub fn run(arguments: &Survey<ReflectFormat>) -> Outcome {
    let plan = arguments.plan()?;
    let mut all = HostStructs::new(&plan, arguments.format)?;
    let show = |report: &Report| (String::new(), structs::of(report, &plan.host_types));
    let status =
        survey::each_description(&arguments.flags, &plan, survey::Subject::Reflection, show, |found| {
            all.merge(found)
        })?;
    let (text, of_structs) = all.code();
    print(&text).map(|()| status.max(of_structs))
}
