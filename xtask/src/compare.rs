//! Times shaderval and a peer on real shaders, in turns, so that both meet the same noise.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::{self, Run, measure};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value = "spirv-val")]
    spirv_val: PathBuf,
    #[arg(long, default_value = "naga")]
    naga: PathBuf,
    /// Leave out SPIR-V
    #[arg(long)]
    only_wgsl: bool,
    /// The binary to time [default: a fresh release build]
    #[arg(long)]
    shaderval: Option<PathBuf>,
    /// Each figure is the least CPU time of this many rounds
    #[arg(long, default_value_t = 3)]
    rounds: u32,
}

const LIMIT: Duration = Duration::from_secs(120);
const FLAGS: [&str; 2] = ["--target-env", "vulkan1.3"];
const CROWD: u32 = 100_000;

struct Bench<'a> {
    arguments: &'a Arguments,
    shaderval: PathBuf,
    folder: &'a Path,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench {
        arguments,
        shaderval: process::shaderval(arguments.shaderval.as_deref())?,
        folder: scratch.path(),
    };
    bench.wgsl()?;
    if arguments.only_wgsl {
        return Ok(());
    }
    bench.shell(&format!(
        "tar xf '{}' --strip-components 1",
        crate::shared().join("corpus/spirv-engine.tar.xz").canonicalize()?.display()
    ))?;
    println!(
        "| Run | shaderval | spirv-val | Ratio | Memory | Files reused | Functions checked |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for folder in ["library", "optimized", "debug"] {
        bench.row(&format!("`{folder}/`, no cache"), folder, "--no-cache", "")?;
    }
    bench.row("`library/`, filling an empty cache", "library", "--cache-dir cache", "rm -rf cache")?;
    bench.row("`library/`, unchanged", "library", "--cache-dir cache", "")?;

    bench.shell("cp -r library work && sleep 1")?;
    bench.ours("work", "--cache-dir before")?;
    bench.shell("cp edited/* work")?;
    bench.row(
        "`edited/` copied over it",
        "work",
        "--cache-dir cache",
        "rm -rf cache && cp -r before cache",
    )?;
    bench.row("the same, no cache", "work", "--no-cache", "")?;

    let mut files: Vec<_> =
        fs::read_dir(bench.folder.join("library"))?.flatten().map(|entry| entry.path()).collect();
    files.sort_by_key(|path| path.metadata().map_or(0, |metadata| metadata.len()));
    let median = files[files.len() / 2].to_string_lossy();
    bench.row("one file, no cache", &median, "--no-cache", "")?;
    bench.crowd(&files[0])?;
    bench.row(
        "one new file, 100,000 others cached",
        &median,
        "--cache-dir cache",
        "rm -rf cache && cp -rl crowded cache",
    )?;
    bench.row("one known file, 100,000 others cached", &median, "--cache-dir cache", "")
}

impl Bench<'_> {
    fn shell(&self, script: &str) -> Result<()> {
        crate::run(Command::new("sh").args(["-c", script]).current_dir(self.folder))
    }

    fn timed(&self, command: &mut Command) -> Result<Run> {
        let run = measure(command.args(FLAGS).current_dir(self.folder), LIMIT)?;
        ensure!(run.status == Some(0), "{command:?} failed: {}", run.stderr);
        Ok(run)
    }

    fn ours(&self, path: &str, flags: &str) -> Result<Run> {
        self.timed(
            Command::new(&self.shaderval)
                .args(["check", "--jobs", "1", "--stats", path])
                .args(flags.split(' ')),
        )
    }

    /// `prepare` runs before each of shaderval's runs.
    fn row(&self, name: &str, path: &str, flags: &str, prepare: &str) -> Result<()> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..self.arguments.rounds * if path.ends_with(".spv") { 10 } else { 1 } {
            self.shell(prepare)?;
            ours.push(self.ours(path, flags)?);
            theirs.push(self.timed(Command::new(&self.arguments.spirv_val).arg(path))?);
        }
        let [ours, theirs] =
            [ours, theirs].map(|runs| runs.into_iter().min_by_key(|run| run.cpu).expect("there is a round"));
        let counter = |name: &str| {
            ours.stderr.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim().to_owned()
        };
        let [own, peer] = [&ours, &theirs].map(|run| run.cpu.as_secs_f64() * 1e3);
        let (megabytes, reused, checked) =
            (ours.peak_bytes >> 20, counter("files_reused"), counter("functions_checked"));
        println!(
            "| {name} | {own:.1} ms | {peer:.1} ms | {:.1}× | {megabytes} MB | {reused} | {checked} |",
            peer / own
        );
        Ok(())
    }

    /// The second row is the fair one, since naga stops at a file's first error.
    fn wgsl(&self) -> Result<()> {
        let naga = |paths: &[PathBuf]| {
            measure(Command::new(&self.arguments.naga).arg("--bulk-validate").args(paths), LIMIT)
        };
        let mut all = Vec::new();
        for (n, case) in crate::corpus::load("wgsl-real")?.into_iter().filter(|case| case.valid).enumerate() {
            all.push(self.folder.join(format!("{n}.wgsl")));
            fs::write(&all[n], case.bytes()?)?;
        }
        let mut accepted = all.clone();
        accepted.retain(|path| naga(std::slice::from_ref(path)).is_ok_and(|run| run.status == Some(0)));
        println!("| Run | shaderval | naga | Ratio |\n|---|--:|--:|--:|");
        for (name, paths) in [("valid files", all), ("of them that naga accepts", accepted)] {
            let (mut own, mut peer) = (f64::MAX, f64::MAX);
            for _ in 0..self.arguments.rounds * 5 {
                let ours = self.timed(
                    Command::new(&self.shaderval).args(["check", "--jobs", "1", "--no-cache"]).args(&paths),
                )?;
                (own, peer) =
                    (own.min(ours.cpu.as_secs_f64() * 1e3), peer.min(naga(&paths)?.cpu.as_secs_f64() * 1e3));
            }
            println!("| {} {name} | {own:.1} ms | {peer:.1} ms | {:.1}× |", paths.len(), peer / own);
        }
        println!();
        Ok(())
    }

    /// Fills the cache `crowded` with copies of a module that differ in their generator's number.
    fn crowd(&self, module: &Path) -> Result<()> {
        let mut bytes = fs::read(module)?;
        for batch in 0..CROWD / 5000 {
            self.shell("rm -rf crowd && mkdir crowd")?;
            for n in batch * 5000..(batch + 1) * 5000 {
                bytes[8..12].copy_from_slice(&n.to_le_bytes());
                fs::write(self.folder.join(format!("crowd/{n}.spv")), &bytes)?;
            }
            self.ours("crowd", "--cache-dir crowded")?;
        }
        Ok(())
    }
}
