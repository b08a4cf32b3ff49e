//! Runs shaderval and spirv-val on batches of files.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::mutate::Module;
use super::tally::Verdict;
use crate::process::measure;

pub const BATCH: usize = 500;
pub const LIMIT: Duration = Duration::from_secs(60);

pub struct Judges<'a> {
    pub shaderval: PathBuf,
    pub spirv_val: &'a Path,
    pub scratch: TempDir,
}

/// The file of a shader in [`Judges::folder_of`].
pub fn wgsl_name(position: usize) -> String {
    format!("{position:06}.wgsl")
}

/// Reads the verdict from a line of `--format json`.
pub fn verdict(line: &str) -> Result<Verdict> {
    let report: serde_json::Value = serde_json::from_str(line)?;
    let error = report["diagnostics"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|diagnostic| diagnostic["severity"] == "error");
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    Ok(error.map_or(Ok(()), |error| Err(format!("{}: {}", text(&error["rule"]), text(&error["message"])))))
}

impl Judges<'_> {
    /// Ours and theirs for each module; `None` where spirv-val crashes or hangs.
    pub fn judge(&self, modules: &[Module], flags: &[String]) -> Result<Vec<Option<(Verdict, Verdict)>>> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        let paths: Vec<_> = (0..modules.len()).map(|n| folder.path().join(format!("{n:06}.spv"))).collect();
        paths.iter().zip(modules).try_for_each(|(path, module)| fs::write(path, module.bytes()))?;
        let (ours, theirs) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| self.theirs(folder.path(), &paths, flags));
            (self.ours_of(modules.len(), folder.path(), flags), theirs.join().expect("the thread only waits"))
        });
        let ours = ours?;
        Ok(ours.into_iter().zip(theirs?).map(|(ours, theirs)| Some((ours, theirs?))).collect())
    }

    /// A folder with a file for each shader, in their order.
    pub fn folder_of(&self, shaders: &[String]) -> Result<TempDir> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        for (n, text) in shaders.iter().enumerate() {
            fs::write(folder.path().join(wgsl_name(n)), text)?;
        }
        Ok(folder)
    }

    /// shaderval's verdict on each file that the arguments name.
    pub fn check(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<Verdict>> {
        let mut command = Command::new(&self.shaderval);
        command
            .args(["check", "--audit", "--format", "json", "--cache-dir"])
            .arg(self.scratch.path().join("cache"))
            .args(arguments);
        measure(&mut command, LIMIT)?.stdout.lines().map(verdict).collect()
    }

    pub fn ours(&self, folder: &Path, flags: &[String]) -> Result<Vec<Verdict>> {
        self.check(flags.iter().map(OsStr::new).chain([folder.as_os_str()]))
    }

    /// The folder has `count` shaders. If shaderval gives fewer verdicts, they are moved to where they last.
    pub fn ours_of(&self, count: usize, folder: &Path, flags: &[String]) -> Result<Vec<Verdict>> {
        let verdicts = self.ours(folder, flags)?;
        if verdicts.len() != count {
            let kept = tempfile::tempdir()?.keep().join("shaders");
            fs::rename(folder, &kept)?;
            bail!("shaderval crashed or hung on a file in {}", kept.display());
        }
        Ok(verdicts)
    }

    fn theirs(&self, folder: &Path, paths: &[PathBuf], flags: &[String]) -> Result<Vec<Option<Verdict>>> {
        let run = measure(Command::new(self.spirv_val).args(flags).arg(folder), LIMIT / 4)?;
        if run.status.is_some() {
            let errors =
                run.stderr.lines().rev().filter_map(|line| line.strip_prefix("error: ")?.split_once(':'));
            let errors: HashMap<_, _> = errors
                .map(|(path, rest)| (Path::new(path), rest.split_once(": ").map_or(rest, |(_, text)| text)))
                .collect();
            if errors.is_empty() == (run.status == Some(0))
                && errors.keys().all(|path| path.starts_with(folder))
            {
                return Ok(paths
                    .iter()
                    .map(|path| {
                        Some(errors.get(path.as_path()).map_or(Ok(()), |&error| Err(error.to_owned())))
                    })
                    .collect());
            }
        }
        let alone = |path| {
            let run = measure(Command::new(self.spirv_val).args(flags).arg(path), Duration::from_secs(2))?;
            let error =
                run.stderr.lines().next().and_then(|line| line.splitn(3, ": ").last()).unwrap_or_default();
            Ok(run.status.map(|status| if status == 0 { Ok(()) } else { Err(error.to_owned()) }))
        };
        paths.iter().map(alone).collect()
    }
}
