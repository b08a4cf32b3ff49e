//! The command line. Not part of the library's API.

mod arguments;
mod batch;
mod bench;
mod cache;
pub(crate) mod cargo;
mod check;
mod depfile;
mod diff;
#[cfg(feature = "wgsl")]
mod expand;
mod explain;
#[cfg(feature = "wgsl")]
mod fix;
#[cfg(feature = "wgsl")]
mod fmt;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod host;
mod init;
mod output;
mod overwriting;
#[cfg(feature = "wgsl")]
mod permutations;
mod pipelines;
mod reflect;
mod requires;
mod response_files;
#[cfg(feature = "wgsl")]
mod rewrite;
#[cfg(feature = "dxil")]
mod sign;
mod sources;
mod spirv_val;
mod stages;
mod summary;
mod survey;
mod terminal;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use arguments::Command;
use response_files::Expanded;
use shaderval_lsp::Ending;
use terminal::{Outcome, Status, say};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // A panic in a check is reported with its file.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prepare();
    // No shell of Windows expands wildcards.
    let status = run(wild::args_os().collect()).unwrap_or_else(|message| {
        say("error", &message);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(mut arguments: Vec<OsString>) -> Outcome {
    // A drop-in's arguments follow its name, which is the program's own or its command.
    let program = arguments.first().and_then(|name| Path::new(name).file_stem());
    let first_argument = |name: &str| match (program, arguments.get(1)) {
        (Some(program), _) if program == name => Some(1),
        (_, command) => command.is_some_and(|command| command == name).then_some(2),
    };
    if let Some(first) = first_argument("spirv-val") {
        return Ok(spirv_val::run(arguments.split_off(first)));
    }
    #[cfg(feature = "dxil")]
    if let Some(first) = first_argument("dxv") {
        return Ok(sign::as_dxv(arguments.split_off(first)));
    }
    let typed = arguments;
    let Expanded { arguments, lists } = response_files::expand(typed.clone())?;
    match Command::of(arguments) {
        Command::Check(arguments) if arguments.watch => watch::run(arguments, typed),
        Command::Check(arguments) => check::run(&arguments, lists),
        #[cfg(feature = "wgsl")]
        Command::Fmt(arguments) => fmt::run(&arguments),
        #[cfg(feature = "wgsl")]
        Command::Expand(arguments) => expand::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Lsp(arguments) => match shaderval_lsp::run(arguments.flags(), arguments.client_process)? {
            Ending::ShutDown => Ok(Status::Valid),
            Ending::Abrupt => Ok(Status::Invalid),
        },
        Command::Pipelines(arguments) => pipelines::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Requires(arguments) => requires::run(&arguments),
        Command::Stages(arguments) => stages::run(&arguments),
        #[cfg(feature = "wgsl")]
        Command::Permutations(arguments) => permutations::run(&arguments),
        Command::Devices => {
            let rows = shaderval_pipeline::device::Device::names().into_iter();
            let list: String = rows.map(|(name, words)| format!("{name:<15} {words}\n")).collect();
            terminal::print(&list).map(|()| Status::Valid)
        }
        Command::Init => init::run(),
        Command::Schema => terminal::print(&shaderval_project::schema()).map(|()| Status::Valid),
        Command::Explain { rule } => explain::explain(&rule),
        Command::Rules { format } => explain::list(format),
        Command::Cache { action, flags } => cache::run(action, &flags),
        #[cfg(feature = "dxil")]
        Command::Sign(arguments) => sign::run(&arguments),
        #[cfg(feature = "dxil")]
        Command::Dxv { arguments } => Ok(sign::as_dxv(arguments)),
        Command::SpirvVal { arguments } => Ok(spirv_val::run(arguments)),
    }
}

/// Describes the commands, for completions and the man page.
pub fn command() -> clap::Command {
    <Command as clap::CommandFactory>::command()
}
