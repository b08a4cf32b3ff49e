//! Looks at a repository, and drafts its shaderval.toml.

mod draft;
mod inventory;
mod joins;
mod packages;
mod pipelines;
mod preprocessors;
mod spirv;
mod trial;

use std::path::Path;

use shaderval_core::{Checker, Worker};
use shaderval_options::Format;

pub use draft::{Certainty, Draft};
use inventory::Inventory;
use trial::Trial;

use crate::disk::{Outcome, absolute, setup};
use crate::flags::Flags;
use crate::packages::bevy::BevyCrates;
use crate::paths::CONFIG_FILE;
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
    let mut trial = Trial::new(&worker, &flags);
    if preprocessors::has_includes(&inventory.texts(Format::Wgsl)) {
        let remark = "`#include` pastes a file only once, as some would be there twice";
        trial.add_if_it_helps(&mut draft, remark, "include-once = true")?;
    }
    trial.settle(&mut draft)?;
    save::new_file(path, draft.text().as_bytes()).map(|()| draft)
}

fn first_draft(worker: &Worker, inventory: &Inventory) -> Draft {
    let mut draft = Draft::default();
    inventory.describe(&mut draft);
    spirv::choose_environment(worker, inventory, &mut draft);
    let [mut wgsl, mut wesl] = [Format::Wgsl, Format::Wesl].map(|format| inventory.texts(format));
    // Cargo's files say all that Bevy's shaders need.
    let mut bevy_crates = BevyCrates::default();
    let all = wgsl.len() + wesl.len();
    for files in [&mut wgsl, &mut wesl] {
        files.retain(|file| bevy_crates.of(&absolute(file.path)).is_none());
    }
    if wgsl.len() + wesl.len() < all {
        draft.add(Certainty::Found, "shaders for Bevy, which need no setting".into(), "");
    }
    preprocessors::choose(worker, inventory, &wgsl, &wesl, &mut draft);
    packages::find(&wesl, &mut draft);
    joins::find(inventory, &wgsl, &mut draft);
    pipelines::suggest(inventory, &mut draft);
    draft
}
