//! Looks at a repository, and drafts its shaderval.toml.

mod draft;
mod features;
mod inventory;
mod packages;
mod pipelines;
mod placeholders;
mod preprocessors;
mod spirv;

use std::fs::File;
use std::path::{Path, PathBuf};

use shaderval_core::internal::database;
use shaderval_engine::Database;
use shaderval_options::Format;

pub use draft::{Certainty, Draft};
use inventory::{Inventory, everything_under};

use crate::config::file::FILE_NAME;
use crate::disk::{Outcome, work};
use crate::flags::Flags;
use crate::plan::Plan;
use crate::save;

/// For the working folder, unless that has one.
pub fn write_configuration() -> Outcome<Draft> {
    let path = Path::new(FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Err(format!("{FILE_NAME} is already there, and is left as it is"));
    }
    let db = database(work());
    let inventory = Inventory::of_working_folder(&db);
    if inventory.shaders.is_empty() {
        return Err(
            "no shader found in this folder or below it, leaving out those with other people's code".into()
        );
    }
    let mut draft = first_draft(&db, &inventory);
    File::create_new(path).map_err(|error| format!("cannot write {FILE_NAME}: {error}"))?;
    save::durably(path, draft.text().as_bytes())?;
    // Features can only be tried once imports resolve, which takes the configuration.
    let plan = Plan::new(everything_under(&[PathBuf::from(".")]), &Flags::default())?;
    features::choose(&db, &plan, &mut draft);
    save::durably(path, draft.text().as_bytes()).map(|()| draft)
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
