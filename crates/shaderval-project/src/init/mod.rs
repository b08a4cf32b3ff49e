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

use shaderval_core::internal::database;
use shaderval_engine::Database;
use shaderval_options::Format;

pub use draft::{Certainty, Draft};
use inventory::{Inventory, everything_under};

use crate::config::file::{ConfigFile, FILE_NAME};
use crate::discover::Found;
use crate::disk::{Outcome, work};
use crate::finder::Finder;
use crate::flags::Flags;
use crate::plan::Plan;
use crate::save;

/// For the working folder, unless that has one.
pub fn write_configuration() -> Outcome<Draft> {
    let path = Path::new(FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Err(format!("{FILE_NAME} is already there, and is left as it is"));
    }
    let flags = Flags::default();
    let db = database(work(&flags.gate));
    let inventory = Inventory::of_working_folder(&db, &flags.gate);
    if inventory.shaders.is_empty() {
        return Err(
            "no shader found in this folder or below it, leaving out those with other people's code".into()
        );
    }
    let mut draft = first_draft(&db, &inventory);
    // Features can only be tried once imports resolve, which takes the configuration.
    let mut finder = Finder::new(&flags)?;
    finder.assume(ConfigFile::parse(path, draft.text())?);
    let found = Found::new(everything_under(&[PathBuf::from(".")]), &mut finder, &flags.gate);
    features::choose(&db, &Plan::of(found, finder)?, &mut draft);
    save::new_file(path, draft.text().as_bytes()).map(|()| draft)
}

fn first_draft(db: &Database, inventory: &Inventory) -> Draft {
    let mut draft = Draft::default();
    inventory.describe(&mut draft);
    spirv::choose_environment(db, inventory, &mut draft);
    let wgsl = inventory.texts(Format::Wgsl);
    let wesl = inventory.texts(Format::Wesl);
    preprocessors::choose(db, inventory, &wgsl, &wesl, &mut draft);
    packages::find(&wesl, &mut draft);
    placeholders::guess_values(&wgsl, &wesl, &mut draft);
    pipelines::suggest(inventory, &mut draft);
    draft
}
