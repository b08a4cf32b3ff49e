//! Times shaderval and a peer in turns, so that both meet the same noise, and writes the results into the manual.

mod chart;
mod features;
mod peers;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use peers::Peer;

use crate::process::{Run, Subject, measure};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Each figure is the median of this many rounds, or of five times as many for a short run
    #[arg(long, default_value_t = 7)]
    rounds: u32,
}

const LIMIT: Duration = Duration::from_secs(120);
const ENVIRONMENT: &str = "--target-env vulkan1.3";
/// The folder of the small shaders.
const SMALL: &str = "small";
/// The folder of the real WGSL shaders.
const WGSL: &str = "wgsl";
/// The status of xargs after a command of its own has failed.
const XARGS_SAW_FAILURE: i32 = 123;
const CROWD: u32 = 100_000;
const FILES_IN_A_FOLDER: u32 = 500;
/// The bytes of a SPIR-V header that name the generator.
const GENERATOR_WORD: std::ops::Range<usize> = 8..12;
/// Stands before and after the part of docs/performance.md that is written here.
const MARK: &str = "<!-- cargo xtask compare -->\n";

struct Bench {
    rounds: u32,
    shaderval: PathBuf,
    folder: tempfile::TempDir,
    tables: String,
    bars: Vec<(String, f64)>,
}

fn ms(time: Duration) -> String {
    let time = time.as_secs_f64() * 1e3;
    format!("{time:.*} ms", usize::from(time < 100.0))
}

fn counter<'a>(run: &'a Run, name: &str) -> &'a str {
    run.stderr.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let spirv_val = peers::spirv_val()?;
    let naga = peers::naga()?;
    let mut bench = Bench {
        rounds: arguments.rounds,
        shaderval: arguments.subject.path()?,
        folder: tempfile::tempdir()?,
        tables: String::new(),
        bars: Vec::new(),
    };
    crate::corpus::unpack("spirv-engine", bench.folder.path())?;
    // A child's peak counts the memory of this process, so this runs while that is still small.
    bench.crowd()?;
    let crowd = std::mem::take(&mut bench.tables);
    bench.spirv(&spirv_val)?;
    bench.wgsl(&naga)?;
    bench.dxil()?;
    bench.features()?;
    bench.tables += &crowd;
    print!("{}", bench.tables);

    let page = crate::workspace().join("docs/performance.md");
    let text = fs::read_to_string(&page)?;
    let (before, (_, after)) = text
        .split_once(MARK)
        .and_then(|(before, rest)| Some((before, rest.split_once(MARK)?)))
        .context("the page has no marks")?;
    fs::write(&page, [before, MARK, &bench.tables, "\n", MARK, after].concat())?;
    Ok(fs::write(page.with_extension("svg"), chart::draw(&bench.bars))?)
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn shell(&self, script: &str) -> Result<()> {
        crate::run(Command::new("sh").args(["-c", script]).current_dir(self.folder.path()))
    }

    fn command(&self, program: &Path, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.folder.path());
        command
    }

    /// On one thread, unless `words` say otherwise.
    fn ours(&self, words: &str) -> Command {
        self.command(&self.shaderval, &format!("check --jobs 1 --stats {ENVIRONMENT} {words}"))
    }

    /// The round with the median ratio of `time`. `prepare` runs before each round. A peer may find faults.
    fn race(
        &self,
        prepare: &str,
        mut commands: [Command; 2],
        time: fn(&Run) -> Duration,
    ) -> Result<[Run; 2]> {
        let mut round = || {
            self.shell(prepare)?;
            let runs = [measure(&mut commands[0], LIMIT)?, measure(&mut commands[1], LIMIT)?];
            ensure!(
                runs[0].status == Some(0) && matches!(runs[1].status, Some(0 | 1 | XARGS_SAW_FAILURE)),
                "{commands:?} failed: {}",
                runs[0].stderr
            );
            Ok(runs)
        };
        let mut rounds = vec![round()?];
        for _ in 1..self.rounds * if rounds[0].iter().all(|run| run.cpu.as_secs() == 0) { 5 } else { 1 } {
            rounds.push(round()?);
        }
        let ratio = |[ours, theirs]: &[Run; 2]| time(theirs).div_duration_f64(time(ours));
        rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        Ok(rounds.swap_remove(rounds.len() / 2))
    }

    fn heading(&mut self, columns: &str) {
        let _ =
            writeln!(self.tables, "\n| {columns} |\n|---|{}", "--:|".repeat(columns.matches('|').count()));
    }

    /// `bar` is its label in the chart, if it is to be there.
    fn row(&mut self, name: &str, bar: Option<String>, prepare: &str, commands: [Command; 2]) -> Result<()> {
        let [ours, theirs] = self.race(prepare, commands, |run| run.cpu)?;
        let ratio = theirs.cpu.div_duration_f64(ours.cpu);
        let checked = counter(&ours, "functions_checked");
        self.bars.extend(bar.map(|label| (label, ratio)));
        Ok(writeln!(
            self.tables,
            "| {name} | {} | {} | {ratio:.1}× | {checked} |",
            ms(ours.cpu),
            ms(theirs.cpu)
        )?)
    }

    fn by_size(&self, folder: &str) -> Result<Vec<String>> {
        let mut files: Vec<_> = fs::read_dir(self.path(folder))?.flatten().collect();
        files.sort_by_key(|file| (file.metadata().map_or(0, |metadata| metadata.len()), file.file_name()));
        Ok(files.iter().map(|file| format!("{folder}/{}", file.file_name().display())).collect())
    }

    fn spirv(&mut self, peer: &Peer) -> Result<()> {
        self.heading(&format!("SPIR-V | shaderval | {} | Ratio | Functions checked", peer.version));
        self.shell("cp -r library work && sleep 1")?;
        measure(&mut self.ours("work --cache-dir before"), LIMIT)?;
        self.shell("cp edited/* work")?;
        let library = self.by_size("library")?;
        let small = self.small_shaders()?;
        for (name, path, flags, prepare) in [
            ("`library/`, no cache", "library", "--no-cache", ""),
            ("`optimized/`, no cache", "optimized", "--no-cache", ""),
            ("`debug/`, no cache", "debug", "--no-cache", ""),
            ("Small real shaders, no cache", SMALL, "--no-cache", ""),
            ("One file, no cache", &library[library.len() / 2], "--no-cache", ""),
            ("`library/`, filling an empty cache", "library", "--cache-dir cache", "rm -rf cache"),
            ("`library/`, unchanged", "library", "--cache-dir cache", ""),
            (
                "`library/`, one shared function edited",
                "work",
                "--cache-dir cache",
                "rm -rf cache && cp -r before cache",
            ),
        ] {
            let commands = [
                self.ours(&format!("{path} {flags}")),
                self.command(&peer.path, &format!("{ENVIRONMENT} {path}")),
            ];
            self.row(
                name,
                name.strip_suffix(", no cache").map(|name| format!("{name}, against spirv-val")),
                prepare,
                commands,
            )?;
        }
        self.start_up(&small, peer)
    }

    /// Writes the valid shaders of Vulkan-Samples, and returns their paths by size.
    fn small_shaders(&self) -> Result<Vec<String>> {
        fs::create_dir(self.path(SMALL))?;
        let cases = crate::corpus::load("spirv-wild")?.into_iter();
        for (n, case) in cases.filter(|case| case.valid && case.group == "Vulkan-Samples").enumerate() {
            fs::write(self.path(&format!("{SMALL}/{n}.spv")), case.bytes()?)?;
        }
        self.by_size(SMALL)
    }

    fn start_up(&mut self, small: &[String], peer: &Peer) -> Result<()> {
        self.heading("As a process | shaderval | Against | Its time | Ratio");
        let one = &small[small.len() / 2];
        let commands = [self.ours(&format!("{one} --no-cache")), self.command("/bin/true".as_ref(), "")];
        let [ours, least] = self.race("", commands, |run| run.cpu)?.map(|run| run.cpu);
        let ratio = ours.div_duration_f64(least);
        writeln!(
            self.tables,
            "| One small shader | {} | `/bin/true` | {} | {ratio:.1} times as long |",
            ms(ours),
            ms(least)
        )?;

        fs::write(self.path("small.txt"), small.join("\n"))?;
        let for_each = |program: &Path, words: &str| {
            let mut xargs = self.command("xargs".as_ref(), "--arg-file small.txt --max-args 1");
            xargs.arg(program).args(words.split_whitespace()).args(ENVIRONMENT.split_whitespace());
            xargs.env_remove("SHADERVAL_CACHE_DIR").env("XDG_CACHE_HOME", self.path("default-cache"));
            xargs
        };
        let commands = [for_each(&self.shaderval, "check"), for_each(&peer.path, "")];
        let [ours, theirs] = self.race("rm -rf default-cache", commands, |run| run.cpu)?.map(|run| run.cpu);
        let ratio = theirs.div_duration_f64(ours);
        let name = "A process for each small shader, with an empty default cache";
        Ok(writeln!(
            self.tables,
            "| {name} | {} | {} | {} | {ratio:.1}× |",
            ms(ours),
            peer.version,
            ms(theirs)
        )?)
    }

    fn dxil(&mut self) -> Result<()> {
        /// Where a container has its digest. With zeros there, `sign` has to write each file.
        const DIGEST: std::ops::Range<usize> = 4..20;
        fs::create_dir(self.path("dxil"))?;
        let mut paths = Vec::new();
        for (n, case) in crate::corpus::load("dxil-real")?.iter().enumerate() {
            let mut bytes = case.bytes()?;
            bytes[DIGEST].fill(0);
            fs::write(paths.push_mut(self.path(&format!("dxil/{n}.dxil"))), bytes)?;
        }
        self.heading("DXIL, checked and signed | shaderval | dxil.dll 1.9 | Ratio");
        self.signing(&format!("{} real shaders, which name validator 1.10", paths.len()), &paths)?;
        if crate::paths::has_dxil_dll() {
            peers::name_older_validator(&paths)?;
            self.signing("The same, naming validator 1.9", &paths)?;
        }
        Ok(())
    }

    /// The paths are those of the folder `dxil`.
    fn signing(&mut self, name: &str, paths: &[PathBuf]) -> Result<()> {
        let commands = [self.command(&self.shaderval, "sign signed"), self.ours("signed --no-cache")];
        let [run, _] = self.race("rm -rf signed && cp -r dxil signed", commands, |run| run.cpu)?;
        let (theirs, ratio) = if crate::paths::has_dxil_dll() {
            let mut times =
                (0..self.rounds).map(|_| peers::time_in_dxil_dll(paths)).collect::<Result<Vec<_>>>()?;
            times.sort_unstable();
            let time = times[times.len() / 2];
            (ms(time), format!("{:.1}×", time.div_duration_f64(run.cpu)))
        } else {
            ("not run".to_owned(), String::new())
        };
        Ok(writeln!(self.tables, "| {name} | {} | {theirs} | {ratio} |", ms(run.cpu))?)
    }

    /// The second row is the fair one, since naga stops at a file's first error.
    fn wgsl(&mut self, peer: &Peer) -> Result<()> {
        self.heading(&format!("WGSL | shaderval | {} | Ratio | Functions checked", peer.version));
        fs::create_dir(self.path(WGSL))?;
        let mut all = Vec::new();
        let mut accepted = Vec::new();
        for (n, case) in crate::corpus::load("wgsl-real")?.into_iter().filter(|case| case.valid).enumerate() {
            let name = all.push_mut(format!("{WGSL}/{n}.wgsl"));
            fs::write(self.path(name), case.bytes()?)?;
            accepted.extend(
                (measure(&mut self.command(&peer.path, name), LIMIT)?.status == Some(0))
                    .then(|| name.clone()),
            );
        }
        for (name, paths) in [
            (format!("{} real shaders", all.len()), all),
            (format!("The {} that naga accepts", accepted.len()), accepted),
        ] {
            let commands = [
                self.ours(&format!("--no-cache {}", paths.join(" "))),
                self.command(&peer.path, &format!("--bulk-validate {}", paths.join(" "))),
            ];
            self.row(&format!("{name}, no cache"), Some(format!("{name}, against naga")), "", commands)?;
        }
        Ok(())
    }

    /// Copies of the smallest module, which differ in their generator's number.
    fn crowd(&mut self) -> Result<()> {
        let mut bytes = fs::read(self.path(&self.by_size("optimized")?[0]))?;
        for n in 0..CROWD {
            let folder = self.path(&format!("crowd/{}/{}", n / (CROWD / 10), n / FILES_IN_A_FOLDER));
            bytes[GENERATOR_WORD].copy_from_slice(&n.to_le_bytes());
            fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(format!("{n}.spv")), &bytes))?;
        }
        self.heading("100,000 distinct files | shaderval | Memory | Against | Time over that");
        let cold = ["crowd", "crowd/0"].map(|path| self.ours(&format!("{path} --cache-dir {path}.cache")));
        let warm = [
            self.ours("crowd --cache-dir crowd.cache"),
            // Its output would swell this process, and with it the peak of the next child.
            self.command("find".as_ref(), "crowd -type f -fprintf /dev/null %T@"),
        ];
        for (name, against, prepare, commands) in [
            ("Filling an empty cache", "10,000 of them", "rm -rf crowd.cache crowd/0.cache", cold),
            ("Unchanged", "`find -type f -printf '%T@'`", "", warm),
        ] {
            let [ours, theirs] = self.race(prepare, commands, |run| run.cpu)?;
            let megabytes = ours.peak_bytes >> 20;
            let ratio = ours.cpu.div_duration_f64(theirs.cpu);
            writeln!(
                self.tables,
                "| {name} | {} | {megabytes} MB | {against}: {} | {ratio:.1}× |",
                ms(ours.cpu),
                ms(theirs.cpu)
            )?;
        }
        Ok(())
    }
}
