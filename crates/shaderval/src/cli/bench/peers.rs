//! Times spirv-val or naga on the same files, in as few processes as it allows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use shaderval_options::Format;
use shaderval_project::Planned;

use crate::cli::terminal::say;

/// The time limit for all of a peer's processes together.
const LIMIT: Duration = Duration::from_secs(300);
/// Few enough for any command line.
const FILES_AT_ONCE: usize = 100;

type Call = Vec<OsString>;

/// What a program prints, which goes through a file so that it never waits for a reader. `None` if it cannot run.
fn run(program: &str, arguments: &[OsString], deadline: Instant, log: &Path) -> Option<String> {
    let mut command = Command::new(program);
    let mut child = command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(fs::File::create(log).ok()?)
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    while child.try_wait().ok()?.is_none() {
        if Instant::now() > deadline {
            let _ = child.kill().and_then(|()| child.wait());
            say("warning", &format!("{program} was stopped after {} s", LIMIT.as_secs()));
            return None;
        }
        std::thread::sleep(Duration::from_micros(100));
    }
    Some(String::from_utf8_lossy(&fs::read(log).ok()?).into_owned())
}

/// A recent spirv-val takes a folder, so the files of each environment are gathered in one.
fn spirv_val_calls(files: &[&Planned], scratch: &Path, takes_folders: bool) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    let mut folders = BTreeMap::new();
    for (n, Planned { input, options, .. }) in files.iter().enumerate() {
        let environment = options.engine().spirv.target_env.unwrap_or_default().name;
        let folder = scratch.join(environment);
        let call = |path: &Path| vec!["--target-env".into(), environment.into(), path.into()];
        if takes_folders {
            let copy = folder.join(format!("{n}.spv"));
            fs::create_dir_all(&folder).and_then(|()| fs::copy(&input.path, copy)).ok()?;
            folders.insert(environment, call(&folder));
        } else {
            calls.push(call(&input.path));
        }
    }
    Some(calls.into_iter().chain(folders.into_values()).collect())
}

/// The files are all of one format.
pub fn time(files: &[&Planned], scratch: &Path) -> Option<(&'static str, Duration)> {
    let log = scratch.join("log");
    let deadline = Instant::now() + LIMIT;
    let (program, name, calls) = match files[0].input.format()? {
        Format::SpirvBinary => {
            // shaderval itself may have that name.
            run("spirv-val", &["--version".into()], deadline, &log)
                .filter(|version| !version.contains("shaderval"))?;
            let takes_folders = run("spirv-val", &["--help".into()], deadline, &log)?.contains("directory");
            let name = if takes_folders { "spirv-val" } else { "spirv-val, a process a file" };
            ("spirv-val", name, spirv_val_calls(files, scratch, takes_folders)?)
        }
        Format::Wgsl => {
            let call = |files: &[&Planned]| {
                ["--bulk-validate".into()]
                    .into_iter()
                    .chain(files.iter().map(|file| file.input.path.clone().into()))
                    .collect()
            };
            ("naga", "naga", files.chunks(FILES_AT_ONCE).map(call).collect())
        }
        _ => return None,
    };
    let start = Instant::now();
    calls.iter().try_for_each(|call| run(program, call, deadline, &log).map(drop))?;
    Some((name, start.elapsed()))
}
