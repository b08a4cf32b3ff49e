//! The loop of the commands that describe each file, and use no cache.

use super::config::{Plan, Settings};
use super::discover::{Input, cannot_read, work};
use super::{Outcome, Status, print, say};
use shaderval_engine::Database;

/// What to print of a file, and what is wrong with it.
pub type Described = (String, Option<String>);

pub fn each_file(
    plan: &Plan,
    describe: impl Fn(&Database, &Input, Vec<u8>, &Settings) -> Described,
) -> Outcome {
    let mut problems: Vec<_> = plan.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    problems.extend(plan.files.is_empty().then(|| (Status::Trouble, "no shader found".to_owned())));
    let db = crate::database::database(work(), None);
    for (input, settings) in plan.asked() {
        match input.read().map(|bytes| describe(&db, input, bytes, settings)) {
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
