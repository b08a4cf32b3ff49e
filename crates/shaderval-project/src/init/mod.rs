//! Looks at a repository, and drafts its shaderval.toml.

mod draft;
mod features;
mod inventory;
mod packages;
mod pipelines;
mod placeholders;
mod preprocessors;
mod spirv;

use std::path::{Path, PathBuf};

use shaderval_core::{Checker, Worker};
use shaderval_options::Format;

pub use draft::{Certainty, Draft};
use inventory::{Inventory, everything_under};

use crate::config::file::ConfigFile;
use crate::discover::Found;
use crate::disk::{Outcome, setup};
use crate::finder::Finder;
use crate::flags::Flags;
use crate::paths::CONFIG_FILE;
use crate::plan::Plan;
use crate::save;

/// Writes a shaderval.toml in the working folder, unless there is one.
pub fn write_configuration() -> Outcome<Draft> {
    let path = Path::new(CONFIG_FILE);
    if path.symlink_metadata().is_ok() {
        return Err(format!("{CONFIG_FILE} is already there, and is left as it is"));
    }
    let flags = Flags::default();
    let worker = Checker::new(setup(&flags.gate)).worker();
    let inventory = Inventory::of_working_folder(&worker, &flags.gate);
    if inventory.shaders.is_empty() {
        return Err(
            "no shader found in this folder or below it, leaving out those with other people's code".into()
        );
    }
    let mut draft = first_draft(&worker, &inventory);
    // Features can only be tried once imports resolve, which takes the configuration.
    let mut finder = Finder::new(&flags)?;
    finder.assume(ConfigFile::parse(path, draft.text())?);
    let found = Found::new(everything_under(&[PathBuf::from(".")]), &mut finder, &flags.gate);
    features::choose(&worker, &Plan::of(found, finder)?, &mut draft);
    save::new_file(path, draft.text().as_bytes()).map(|()| draft)
}

fn first_draft(worker: &Worker, inventory: &Inventory) -> Draft {
    let mut draft = Draft::default();
    inventory.describe(&mut draft);
    spirv::choose_environment(worker, inventory, &mut draft);
    let wgsl = inventory.texts(Format::Wgsl);
    let wesl = inventory.texts(Format::Wesl);
    preprocessors::choose(worker, inventory, &wgsl, &wesl, &mut draft);
    packages::find(&wesl, &mut draft);
    placeholders::guess_values(&wgsl, &wesl, &mut draft);
    pipelines::suggest(inventory, &mut draft);
    draft
}
