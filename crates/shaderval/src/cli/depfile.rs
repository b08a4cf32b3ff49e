//! `--depfile` and `--stamp`, in the syntax that Make and Ninja share.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shaderval_project::disk::{self, absolute};

use super::arguments::Check;
use super::terminal::{Outcome, Status, say};

/// `None` if Make or Ninja would misread the path however it is written.
fn escaped(path: &Path) -> Option<String> {
    let mut text = String::new();
    for c in path.to_str()?.chars() {
        match c {
            '\\' if cfg!(windows) => text.push('/'),
            ':' if cfg!(windows) => text.push(c),
            ' ' | '#' | ':' => text.extend(['\\', c]),
            '$' => text.push_str("$$"),
            _ if c.is_control() || "\\;=|*?[%<>^`".contains(c) => return None,
            _ => text.push(c),
        }
    }
    Some(text)
}

fn rules(target: &Path, dependencies: &[PathBuf]) -> Outcome<String> {
    let target = escaped(target)
        .ok_or_else(|| format!("a depfile cannot name {}; choose another path", target.display()))?;
    let mut names: Vec<_> = dependencies.iter().filter_map(|path| escaped(path)).collect();
    if let Some(path) = dependencies.iter().find(|path| escaped(path).is_none()) {
        say(
            "warning",
            &format!("a depfile cannot name {}, so the check will run on every build", path.display()),
        );
        names.push(format!("{target}.always"));
    }
    let list: String = names.iter().map(|name| format!(" \\\n  {name}")).collect();
    // With a rule for each, Make runs the check when one is deleted, rather than stopping.
    let empty_rules: String = names.iter().map(|name| format!("{name}:\n")).collect();
    Ok(format!("{target}:{list}\n\n{empty_rules}"))
}

/// A stamp from an earlier success must not outlive a failure.
pub fn remove_stamp(arguments: &Check) {
    arguments.stamp.iter().for_each(|stamp| drop(fs::remove_file(stamp)));
}

pub fn write(arguments: &Check, dependencies: &[PathBuf], status: Status, start: SystemTime) -> Outcome<()> {
    if let Some(depfile) = &arguments.depfile {
        disk::write(depfile, rules(arguments.stamp.as_ref().unwrap_or(depfile), dependencies)?.as_bytes())?;
    }
    let Some(stamp) = arguments.stamp.as_ref().filter(|_| status == Status::Valid) else { return Ok(()) };
    disk::write(stamp, b"")?;
    // With the time of the start, a shader that changed during the run is checked again. But a scanned
    // folder that holds the stamp has just been changed by it.
    let outputs: Vec<_> = arguments.depfile.iter().chain([stamp]).map(|path| absolute(path)).collect();
    let is_scanned =
        dependencies.iter().any(|path| outputs.iter().any(|output| output.starts_with(absolute(path))));
    let touched = File::options()
        .write(true)
        .open(stamp)
        .and_then(|file| file.set_modified(if is_scanned { SystemTime::now() } else { start }));
    touched.map_err(|error| format!("cannot write {}: {error}", stamp.display()))
}
