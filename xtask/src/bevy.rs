//! Compares verdicts and CPU time with the wesl crate followed by naga, on permutations of Bevy's shaders.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::permutations::{Library, peer};
use crate::process::Subject;

const EDITED_FILE: &str = "bevy_pbr/render/pbr_lighting.wesl";
/// An expression of one function there, and what it is changed to.
const EDIT: (&str, &str) = ("max(distanceSquare, 0.0001)", "max(distanceSquare, 0.0002)");

/// Unpacks Bevy's shaders, with the configuration at their top.
pub fn library(shaderval: &Path) -> Result<Library> {
    let library = Library::new(shaderval, "benches/bevy/shaderval.toml")?;
    crate::corpus::unpack("wesl-bevy", library.folder.path())?;
    Ok(library)
}

/// The number of functions that a new process checks after [`EDIT`].
fn after_edit(library: &Library, roots: &[String]) -> Result<Value> {
    let path = library.folder.path().join(EDITED_FILE);
    let (old, new) = EDIT;
    library.reports("--cache-dir cache", roots.iter().map(String::as_str))?;
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(old), "{EDITED_FILE} lacks the expression to edit");
    fs::write(&path, text.replacen(old, new, 1))?;
    Ok(library
        .reports("--cache-dir cache", roots.iter().map(String::as_str))?
        .0
        .pop()
        .context("no counters")?["stats"]
        .take())
}

pub fn run(subject: &Subject) -> Result<()> {
    let library = library(&subject.path()?)?;
    let all = library.reports("--no-cache", ["."])?.0;
    let unparsed = all.iter().flat_map(|report| report["diagnostics"].as_array().into_iter().flatten());
    let unparsed = unparsed.filter(|fault| fault["rule"] == "syntax" && fault["severity"] == "error").count();
    println!("{} files, {unparsed} syntax errors", all.len() - 1);

    let (roots, disagreements) =
        library.compare("wesl and naga", &mut Command::new(peer("benches/bevy/peer", "wesl-naga")?))?;
    println!("after an edit of {EDITED_FILE}: {}", after_edit(&library, &roots)?);
    ensure!(unparsed + disagreements == 0, "shaderval and its peers disagree");
    Ok(())
}
