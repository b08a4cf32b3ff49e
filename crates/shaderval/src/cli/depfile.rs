//! `--depfile` and `--stamp`. One depfile serves Make, Ninja and CMake, so it holds only what all three read alike.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shaderval_project::disk::{absolute, relative, with_slashes, working_folder};
use shaderval_project::save;

use super::arguments::Check;
use super::terminal::{Outcome, Status, say};

/// Make gives these a meaning, however they are escaped.
const UNSAFE_FOR_MAKE: &str = "\\;=|*?[%<>^`";
/// Ninja ends a name at the quotes and at `&`, and CMake's Makefiles lose a colon's escape.
const UNSAFE_FOR_OTHERS: &str = "\"'&:";
/// No such file exists, so what depends on it is never up to date.
const ALWAYS: &str = "shaderval-runs-on-every-build";

/// `None` if Make would misread the path, or it has one of the `also_unsafe` characters.
fn escaped(path: &Path, also_unsafe: &str) -> Option<String> {
    path.to_str()?;
    let path = with_slashes(path);
    // Make reads `~name` as a home folder, and `a(b)` as a member of an archive.
    if path.starts_with('~') || path.ends_with([')', ' ', '&']) {
        return None;
    }
    let mut text = String::new();
    for c in path.chars() {
        match c {
            ':' if cfg!(windows) => text.push(c),
            _ if c.is_control() || UNSAFE_FOR_MAKE.contains(c) || also_unsafe.contains(c) => return None,
            ' ' | '#' | ':' => text.extend(['\\', c]),
            '$' => text.push_str("$$"),
            _ => text.push(c),
        }
    }
    Some(text)
}

fn rules(target: &str, dependencies: &[PathBuf]) -> String {
    let mut names = Vec::with_capacity(dependencies.len());
    let mut unnamed = None;
    for path in dependencies {
        match escaped(path, UNSAFE_FOR_OTHERS) {
            Some(name) => names.push(name),
            None => unnamed = unnamed.or(Some(path)),
        }
    }
    if let Some(path) = unnamed {
        warn_of(path);
        names.push(ALWAYS.into());
    }
    let list: String = names.iter().map(|name| format!(" \\\n  {name}")).collect();
    // With a rule for each, Make runs the check when one is deleted, rather than stopping.
    let empty_rules: String = names.iter().map(|name| format!("{name}:\n")).collect();
    format!("{target}:{list}\n\n{empty_rules}")
}

/// Whether the bytes have the form that [`rules`] gives them.
pub fn is_one(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let Some((rule, empty_rules)) = text.split_once("\n\n") else { return false };
    let mut names = rule.split(" \\\n  ");
    names.next().is_some_and(|target| target.ends_with(':') && !target.contains('\n'))
        && names.map(|name| format!("{name}:")).eq(empty_rules.lines())
}

fn warn_of(path: &Path) {
    say(
        "warning",
        &format!("a depfile cannot name {}, so the check will run on every build", path.display()),
    );
}

/// A run does this first, so that no stamp outlives a failure, a crash or a signal.
pub fn remove_stamp(arguments: &Check) {
    if let Some(stamp) = arguments.stamp.as_ref().filter(|stamp| stamp.is_file()) {
        let _ = fs::remove_file(stamp);
    }
}

pub fn write(arguments: &Check, dependencies: &[PathBuf], status: Status, start: SystemTime) -> Outcome<()> {
    if let Some(depfile) = &arguments.depfile {
        let target = arguments.stamp.as_ref().unwrap_or(depfile);
        let from_here = || escaped(&relative(&absolute(target), working_folder()), "");
        let Some(name) = escaped(target, "").or_else(from_here) else {
            // The stamp stays away, which every build system takes as a reason to run again.
            warn_of(target);
            return save::quickly(depfile, b"");
        };
        save::quickly(depfile, rules(&name, dependencies).as_bytes())?;
    }
    let Some(stamp) = arguments.stamp.as_ref().filter(|_| status == Status::Valid) else { return Ok(()) };
    // With the time of the start, a shader that changed during the run is checked again.
    save::with(stamp, b"", |file| file.set_modified(start))?;
    if is_outdated_by_itself(arguments, dependencies, start) {
        let touched = fs::File::options().write(true).open(stamp);
        let touched = touched.and_then(|file| file.set_modified(SystemTime::now()));
        touched.map_err(|error| format!("cannot write {}: {error}", stamp.display()))?;
    }
    Ok(())
}

/// Whether the only dependencies that changed during the run are scanned folders that hold its own output.
fn is_outdated_by_itself(arguments: &Check, dependencies: &[PathBuf], start: SystemTime) -> bool {
    let outputs: Vec<_> = arguments
        .depfile
        .iter()
        .chain(&arguments.stamp)
        .chain(&arguments.host_structs)
        .map(|path| absolute(path))
        .collect();
    let holds_output = |path: &PathBuf| outputs.iter().any(|output| output.starts_with(absolute(path)));
    let is_newer =
        |path: &PathBuf| path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time > start);
    dependencies.iter().any(holds_output)
        && dependencies.iter().all(|path| !is_newer(path) || holds_output(path))
}
