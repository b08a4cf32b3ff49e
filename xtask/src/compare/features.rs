//! Times each feature against a plain check of the same files.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};

use super::{Bench, ENVIRONMENT, LIMIT, WGSL, ms};
use crate::process::{Run, measure};

/// A large profile of a real device.
const PROFILE: &str = "specs/vulkan/profiles/vp_gpuinfo_nvidia_geforce_rtx_4070_551_61_0_0_windows_11.json";

impl Bench {
    /// It needs the folders that the rows on SPIR-V and WGSL have written.
    pub(super) fn features(&mut self) -> Result<()> {
        fs::copy(crate::shared().join(PROFILE), self.path("device.json"))?;
        fs::write(
            self.path("layout.json"),
            self.succeed("reflect --no-cache --format json library")?.stdout,
        )?;
        fs::create_dir(self.path("bevy"))?;
        crate::corpus::unpack("wesl-bevy", &self.path("bevy"))?;
        fs::copy(crate::workspace().join("benches/bevy/shaderval.toml"), self.path("bevy/shaderval.toml"))?;
        let files = self.by_size("library")?;
        let one = &files[files.len() / 2];
        let (one_warm, one_cold) = (format!("{one} --cache-dir features.cache"), format!("{one} --no-cache"));
        let (library, wgsl) = ("library --no-cache", format!("{WGSL} --no-cache"));

        self.heading("Against a plain check | With the feature | Plain | Time over that");
        for (name, command, files) in [
            (
                "`--layout` of all `library/`, for one file, with a warm cache",
                "check --layout layout.json",
                &*one_warm,
            ),
            ("`--layout`, on `library/`", "check --layout layout.json", library),
            ("`--device`, on one file", "check --device device.json", &one_cold),
            ("`--device`, on `library/`", "check --device device.json", library),
            ("`reflect`, on `library/`", "reflect", library),
            ("`reflect --format json`, on `library/`", "reflect --format json", library),
            ("`requires`, on `library/`", "requires", library),
            ("`--device`, on Bevy's WESL", "check --device webgpu", "bevy --no-cache"),
        ] {
            self.feature(name, &format!("{command} --jobs 1 {ENVIRONMENT} {files}"), files)?;
        }
        self.feature("`fmt --check`, on real WGSL", &format!("fmt --check {WGSL}"), &wgsl)
    }

    /// It may find faults.
    fn succeed(&self, words: &str) -> Result<Run> {
        let run = measure(&mut self.command(&self.shaderval, words), LIMIT)?;
        ensure!(matches!(run.status, Some(0 | 1)), "shaderval {words} failed: {}", run.stderr);
        Ok(run)
    }

    fn feature(&mut self, name: &str, words: &str, files: &str) -> Result<()> {
        let plain = format!("check --jobs 1 {ENVIRONMENT} {files}");
        let round = |_| Ok([self.succeed(words)?.cpu, self.succeed(&plain)?.cpu]);
        let mut rounds = (0..self.rounds).map(round).collect::<Result<Vec<_>>>()?;
        let ratio = |[with, without]: [std::time::Duration; 2]| with.div_duration_f64(without);
        rounds.sort_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
        let median @ [with, without] = rounds[rounds.len() / 2];
        Ok(writeln!(self.tables, "| {name} | {} | {} | {:.1}× |", ms(with), ms(without), ratio(median))?)
    }
}
