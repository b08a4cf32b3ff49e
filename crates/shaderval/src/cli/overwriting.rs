//! Keeps `--write-baseline`, `--depfile`, `--stamp` and `--host-structs` from replacing a file that is something else.
//!
//! A shell turns `--stamp *.wgsl` into a flag with the first shader as its value.

use std::path::Path;

use shaderval_project::disk::{self, absolute};
use shaderval_project::gate::is_shader;
use shaderval_project::{Baseline, CONFIG_FILE_NAMES};

use super::arguments::Check;
use super::terminal::Outcome;
use super::{depfile, host};

/// Tells whether a file that is not empty was written for the same flag.
type Recogniser = fn(&[u8]) -> bool;

/// A run asks this before it removes or writes anything.
pub fn refuse_other_files(arguments: &Check) -> Outcome<()> {
    let outputs: [(&str, &str, _, Recogniser); 4] = [
        ("--write-baseline", "a baseline", &arguments.write_baseline, Baseline::is_one),
        ("--depfile", "a depfile of shaderval's", &arguments.depfile, depfile::is_one),
        ("--stamp", "a stamp", &arguments.stamp, |_| false),
        ("--host-structs", "code that shaderval wrote", &arguments.host_structs, host::is_generated),
    ];
    let mut taken = Vec::new();
    for (flag, kind, path, is_of_kind) in outputs {
        let Some(path) = path else { continue };
        // Writing to a pipe or a device destroys nothing.
        if path.exists() && !path.is_file() {
            continue;
        }
        let real = path.canonicalize().unwrap_or_else(|_| absolute(path));
        let is_replaceable = || disk::read(path).is_ok_and(|old| old.is_empty() || is_of_kind(&old));
        if is_input(path) || is_input(&real) || path.exists() && !is_replaceable() {
            return Err(format!("{} is not {kind}, so `{flag}` does not write it", path.display()));
        }
        if taken.contains(&real) {
            return Err(format!("{} is given for two outputs", path.display()));
        }
        taken.push(real);
    }
    Ok(())
}

fn is_input(path: &Path) -> bool {
    is_shader(path) || CONFIG_FILE_NAMES.iter().any(|name| path.ends_with(name))
}
