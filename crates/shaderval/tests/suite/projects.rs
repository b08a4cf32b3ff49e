//! Cases that are a shaderval.toml, with the files of its project.

use std::fs::File;

use crate::cases::{Case, Found, directive};
use crate::common::Project;

/// What `shaderval check .` says in such a project.
pub fn check(case: &Case) -> Vec<Found> {
    let project = Project::new();
    project.write("shaderval.toml", &case.bytes);
    case.files.iter().for_each(|(name, bytes)| _ = project.write(name, bytes));
    for (name, length) in case.lines.iter().filter_map(|line| directive(line, "length")?.split_once(' ')) {
        let file = File::options().write(true).open(project.path(name)).unwrap();
        file.set_len(length.parse().unwrap()).unwrap();
    }
    let reports = project.run("check --format json .").json();
    let found = |fault: &serde_json::Value| {
        let text = |key: &str| fault[key].as_str().unwrap().to_owned();
        let line = fault["location"]["line"].as_u64().map(|line| line as u32);
        Found {
            line,
            severity: text("severity"),
            code: text("rule"),
            aliases: Vec::new(),
            message: text("message"),
        }
    };
    reports.iter().flat_map(|report| report["diagnostics"].as_array().unwrap()).map(found).collect()
}
