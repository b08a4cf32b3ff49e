//! The loop of the commands that describe each file.

use std::io;
use std::num::NonZeroUsize;

use shaderval_core::{Checker, Report, Setup, Worker};
use shaderval_project::disk::{cannot_read, setup};
use shaderval_project::{Plan, Planned, save};

use super::arguments::SurveyFlags;
use super::batch;
use super::terminal::{Outcome, Status, print, say};

/// What to print of a file, and what is wrong with it.
#[derive(Default)]
pub struct Described<T = ()> {
    pub text: String,
    pub fault: Option<String>,
    /// What the command needs of the file once all are done.
    pub kept: T,
}

/// Output is written in pieces of at least this many bytes.
const BUFFER_BYTES: usize = 64 << 10;

/// `describe` runs on several threads. `keep` is called in the order of the files.
pub fn each_file<T: Send>(
    plan: &Plan,
    setup: Setup,
    jobs: Option<NonZeroUsize>,
    describe: impl Fn(&Worker, &Planned) -> io::Result<Described<T>> + Sync,
    mut keep: impl FnMut(T) + Send,
) -> Outcome {
    let mut problems: Vec<_> = plan.errors.iter().map(|error| (Status::Trouble, error.clone())).collect();
    if plan.lacks_shaders() {
        problems.push((Status::Trouble, "no shader found".to_owned()));
    }
    let checker = Checker::new(setup.clone());
    let mut unwritten = String::new();
    let mut written = Ok(());
    batch::run(&checker.worker(), plan.asked(), jobs, describe, |file, described| match described {
        Ok(Described { text, fault, kept }) => {
            problems.extend(fault.map(|fault| (Status::Invalid, fault)));
            keep(kept);
            unwritten += &text;
            if unwritten.len() >= BUFFER_BYTES && written.is_ok() {
                written = print(&std::mem::take(&mut unwritten));
            }
        }
        Err(error) => problems.push((Status::Trouble, cannot_read(&file.input.path, &error))),
    });
    // Freeing every memo would take longer than ending the process.
    std::mem::forget(checker);
    if let Err(warning) = save::uninterrupted(|| setup.save()) {
        say("warning", &warning.to_string());
    }
    written.and_then(|()| print(&unwritten))?;
    problems.iter().for_each(|(_, message)| say("error", message));
    Ok(problems.iter().map(|&(status, _)| status).max().unwrap_or_default())
}

/// What a command shows of each file.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Reflection,
    Needs,
    Both,
}

/// Gives `show` each file's report, with its entry points described. It returns the text to print, and what goes to
/// `keep`.
pub fn each_description<T: Default + Send>(
    arguments: &SurveyFlags,
    plan: &Plan,
    subject: Subject,
    show: impl Fn(&Report) -> (String, T) + Sync,
    keep: impl FnMut(T) + Send,
) -> Outcome {
    let mut setup = setup(&plan.gate);
    if !arguments.no_cache {
        setup = arguments.cache.add_to(setup, plan);
    }
    let shown = if subject == Subject::Needs { "needs" } else { "reflection" };
    let describe = |worker: &Worker, Planned { input, options, .. }: &Planned| {
        let mut options = options.describing();
        options.engine_mut().omits_members = subject == Subject::Needs;
        // The report is not shown, so nothing is lost of what devices would add to it.
        options.engine_mut().omits_needs = subject == Subject::Reflection;
        let report = input.check(worker, &options)?;
        if report.is_of_no_shader() {
            return Ok(Described::default());
        }
        let fault = report
            .first_own_error()
            .map(|error| format!("{} is invalid, so its {shown} may be incomplete: {error}", report.path()));
        let (text, kept) = show(&report);
        Ok(Described { text, fault, kept })
    };
    each_file(plan, setup, arguments.jobs, describe, keep)
}
