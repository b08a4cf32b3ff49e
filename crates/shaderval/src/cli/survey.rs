//! The loop of the commands that describe each file, and use no cache.

use shaderval_core::internal::database;
use shaderval_engine::Database;
use shaderval_project::disk::{cannot_read, work};
use shaderval_project::{Input, Plan, Planned, Settings};

use super::terminal::{Outcome, Status, print, say};

/// What to print of a file, and what is wrong with it.
pub type Described = (String, Option<String>);

pub fn each_file(
    plan: &Plan,
    mut describe: impl FnMut(&Database, &Input, Vec<u8>, &Settings) -> Described,
) -> Outcome {
    let mut problems: Vec<_> = plan.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    problems.extend(plan.lacks_shaders().then(|| (Status::Trouble, "no shader found".to_owned())));
    let db = database(work(&plan.gate));
    for Planned { input, settings } in plan.asked() {
        let bytes = input.read();
        if bytes.as_ref().is_ok_and(|bytes| input.hint.finds_nothing_in(bytes)) {
            continue;
        }
        match bytes.map(|bytes| describe(&db, input, bytes, settings)) {
            Ok((text, fault)) => {
                problems.extend(fault.map(|fault| (Status::Invalid, fault)));
                print(&text)?;
            }
            Err(error) => problems.push((Status::Trouble, cannot_read(&input.path, &error))),
        }
    }
    problems.iter().for_each(|(_, message)| say("error", message));
    Ok(problems.iter().map(|&(status, _)| status).max().unwrap_or_default())
}
