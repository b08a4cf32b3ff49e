//! The loop of the commands that describe each file, and use no cache.

use std::io;

use shaderval_core::{Checker, Report, Worker};
use shaderval_project::disk::{cannot_read, setup};
use shaderval_project::{Plan, Planned};

use super::terminal::{Outcome, Status, print, say};

/// What to print of a file, and what is wrong with it.
#[derive(Default)]
pub struct Described {
    pub text: String,
    pub fault: Option<String>,
}

pub fn each_file(
    plan: &Plan,
    mut describe: impl FnMut(&Worker, &Planned) -> io::Result<Described>,
) -> Outcome {
    let mut problems: Vec<_> = plan.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    if plan.lacks_shaders() {
        problems.push((Status::Trouble, "no shader found".to_owned()));
    }
    let worker = Checker::new(setup(&plan.gate)).worker();
    for file in plan.asked() {
        match describe(&worker, file) {
            Ok(Described { text, fault }) => {
                problems.extend(fault.map(|fault| (Status::Invalid, fault)));
                print(&text)?;
            }
            Err(error) => problems.push((Status::Trouble, cannot_read(&file.input.path, &error))),
        }
    }
    problems.iter().for_each(|(_, message)| say("error", message));
    Ok(problems.iter().map(|&(status, _)| status).max().unwrap_or_default())
}

/// Gives `text_of` each file's report, with its entry points described. `subject` is what the command shows.
pub fn each_description(plan: &Plan, subject: &str, mut text_of: impl FnMut(&Report) -> String) -> Outcome {
    each_file(plan, |worker, Planned { input, options, .. }| {
        let report = input.check(worker, &options.describing())?;
        if report.is_of_no_shader() {
            return Ok(Described::default());
        }
        let fault = report.first_own_error().map(|error| {
            format!("{} is invalid, so its {subject} may be incomplete: {error}", report.path())
        });
        Ok(Described { text: text_of(&report), fault })
    })
}
