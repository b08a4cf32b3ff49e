//! Reports to standard output; progress, notices and the summary to standard error.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use shaderval_diagnostics::render::{self, FileReport, Renderer};
use shaderval_diagnostics::{Coverage, Diagnostic, Severity, UNSUPPORTED, nearest};
use shaderval_engine::Settable;

use super::arguments::{Check, ReportFormat};
use super::config::{Plan, Settings};
use super::discover::shown_like;
use super::{Outcome, Status, counted, read_text, say, shell_words, written};
use crate::Stats;
use crate::database::Verdict;

/// A run that is shorter than this shows no progress bar.
const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Output<'a> {
    arguments: &'a Check,
    renderer: Box<dyn Renderer + Send>,
    stdout: BufWriter<Box<dyn Write + Send + 'a>>,
    /// After a failure nothing more is written, but the run goes on: its status still counts.
    write_result: io::Result<()>,
    progress: Option<Progress>,
    pub status: Status,
    pub stats: Stats,
    pub shows_notices: bool,
    invalid: u64,
    baselined: u64,
    skipped: u64,
    errors: u64,
    warnings: u64,
    lacks_target_env: bool,
    /// With no error, but not in every permutation.
    partial: u64,
    permutations: f64,
    settable: BTreeSet<(Settable, String)>,
    /// Each with whether it was for any file's language.
    devices: BTreeMap<String, bool>,
}

struct Progress {
    total: usize,
    next_draw: Instant,
    is_shown: bool,
}

fn is_capable_terminal(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

fn is_colored() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || is_capable_terminal(io::stdout()))
}

/// The source that a module's debug information names: from the working folder, else beside the module.
/// The name is the module's word, so only a file with a shader source's extension is shown.
fn read_source(module: &str, source: &str) -> Option<String> {
    const EXTENSIONS: &str = "glsl hlsl hlsli slang wgsl wesl vert frag comp geom tesc tese mesh task rgen rint rahit rchit \
        rmiss rcall vs ps fs gs cs hs ds vsh fsh psh fx fxh usf ush shader cginc compute cl h inc";
    let extension = Path::new(source).extension()?.to_str()?;
    EXTENSIONS.split(' ').find(|known| known.eq_ignore_ascii_case(extension))?;
    let candidates = [source.into(), Path::new(module).with_file_name(source)];
    read_text(candidates.iter().find(|path| path.is_file())?).ok()
}

impl<'a> Output<'a> {
    /// `is_stdout` says that `reports` is standard output.
    pub fn new(
        arguments: &'a Check,
        total: usize,
        reports: Box<dyn Write + Send + 'a>,
        is_stdout: bool,
    ) -> Self {
        let renderer: Box<dyn Renderer + Send> = match arguments.format {
            ReportFormat::Human => Box::new(render::Human::new(is_stdout && is_colored(), read_source)),
            ReportFormat::Short => Box::new(render::Short),
            ReportFormat::Json => Box::new(render::Json),
            ReportFormat::Sarif => Box::new(render::Sarif::default()),
            ReportFormat::Github => Box::new(render::Github),
        };
        let progress = Progress { total, next_draw: Instant::now() + QUIET_START, is_shown: false };
        Self {
            arguments,
            renderer,
            stdout: BufWriter::with_capacity(1 << 16, reports),
            write_result: Ok(()),
            progress: is_capable_terminal(io::stderr()).then_some(progress),
            status: Status::Valid,
            stats: Stats::default(),
            shows_notices: true,
            invalid: 0,
            baselined: 0,
            skipped: 0,
            errors: 0,
            warnings: 0,
            lacks_target_env: false,
            partial: 0,
            permutations: 0.0,
            settable: BTreeSet::new(),
            devices: BTreeMap::new(),
        }
    }

    pub fn trouble(&mut self, message: &str) {
        self.clear_progress();
        say("error", message);
        self.status = Status::Trouble;
    }

    /// For a watched file that is gone.
    pub fn removed(&mut self, path: &Path) {
        if self.arguments.format == ReportFormat::Json {
            self.write_result = writeln!(
                self.stdout,
                "{}",
                serde_json::json!({ "path": path.to_string_lossy(), "removed": true })
            );
        } else {
            say("note", &format!("{} is gone", path.display()));
        }
    }

    /// Returns whether all could be written.
    pub fn flush(&mut self) -> bool {
        self.write_result.is_ok() && self.stdout.flush().is_ok()
    }

    /// Counts a file; `is_shown` also reports it. `adjust` applies the baseline, and returns how many faults that held.
    pub fn file(
        &mut self,
        path: &Path,
        settings: &Settings,
        mut verdict: Verdict,
        is_shown: bool,
        adjust: impl FnOnce(&mut Vec<Diagnostic>) -> usize,
    ) {
        let is_unsupported =
            verdict.report.diagnostics.iter().any(|diagnostic| diagnostic.code == &UNSUPPORTED);
        for device in &settings.devices {
            *self.devices.entry(device.name.clone()).or_default() |=
                verdict.report.descriptions.iter().any(|form| form.api == device.api);
        }
        settings.complete(&mut verdict.report);
        self.baselined += adjust(&mut verdict.report.diagnostics) as u64;
        verdict.report.diagnostics.iter_mut().for_each(|diagnostic| self.localise(diagnostic, path));
        let Verdict { language, report } = verdict;
        let count = |severity| {
            report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count() as u64
        };
        let errors = count(Severity::Error);
        self.errors += errors;
        self.warnings += count(Severity::Warning);
        self.invalid += u64::from(errors > 0);
        self.skipped += u64::from(is_unsupported && errors == 0);
        self.status = self.status.max(if errors > 0 { Status::Invalid } else { Status::Valid });
        self.lacks_target_env |= report.lacks_target_env;
        self.partial +=
            u64::from(errors == 0 && report.coverage.is_some_and(|coverage| !coverage.is_complete));
        self.permutations += report.coverage.map_or(0.0, |coverage| coverage.checked);
        self.settable.extend(report.settable);

        if is_shown && self.write_result.is_ok() {
            let report = FileReport {
                path: &path.to_string_lossy(),
                language,
                diagnostics: &report.diagnostics,
                coverage: report.coverage,
            };
            if self.stdout.capacity() - self.stdout.buffer().len() < 1 << 10 || !report.diagnostics.is_empty()
            {
                self.clear_progress();
            }
            self.write_result = self.renderer.file(&mut self.stdout, report);
        }
        self.draw_progress();
    }

    /// Adds what a cached report cannot know: the working folder, and the command line.
    fn localise(&self, diagnostic: &mut Diagnostic, file: &Path) {
        for path in diagnostic.places_mut().filter_map(|place| place.path.as_mut()) {
            *path = shown_like(Path::new(path), file).to_string_lossy().into_owned();
        }
        if !diagnostic.condition.flags.is_empty() {
            let config = self
                .arguments
                .config
                .config
                .iter()
                .flat_map(|path| ["--config".into(), path.to_string_lossy().into_owned()]);
            let words: Vec<_> = [file.to_string_lossy().into_owned()]
                .into_iter()
                .chain(config)
                .chain(self.arguments.options.words())
                .collect();
            let words = shell_words(words.iter().chain(&diagnostic.condition.flags).map(String::as_str));
            diagnostic.notes.push(format!("to reproduce: shaderval check {words}"));
        }
    }

    fn clear_progress(&mut self) {
        if self.progress.as_mut().is_some_and(|progress| std::mem::take(&mut progress.is_shown)) {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }

    fn draw_progress(&mut self) {
        const WIDTH: usize = 30;
        if self.progress.as_ref().is_none_or(|progress| Instant::now() < progress.next_draw) {
            return;
        }
        self.clear_progress();
        let _ = self.stdout.flush();
        let Some(Progress { total, next_draw, is_shown }) = &mut self.progress else { return };
        let done = self.stats.files as usize;
        let _ = write!(
            io::stderr(),
            "[{:WIDTH$}] {done}/{total}",
            "=".repeat(WIDTH * done / (*total).max(done).max(1))
        );
        (*next_draw, *is_shown) = (Instant::now() + REDRAW, true);
    }

    pub fn finish(mut self, plan: &Plan) -> Outcome {
        let shows_stats = self.arguments.stats;
        self.clear_progress();
        let Self { mut renderer, mut stdout, stats, .. } = self;
        let is_json = self.arguments.format == ReportFormat::Json;
        written(self.write_result.and_then(|()| {
            renderer.finish(&mut stdout)?;
            if shows_stats && is_json {
                writeln!(stdout, "{{\"stats\":{}}}", serde_json::to_string(&stats)?)?;
            }
            stdout.flush()
        }))?;

        for (kind, flag, noun) in Settable::ALL.into_iter().filter(|_| self.shows_notices) {
            let known =
                || self.settable.iter().filter(|(own, _)| *own == kind).map(|(_, name)| name.as_str());
            let declared =
                plan.declared_features.iter().map(String::as_str).filter(|_| kind == Settable::Feature);
            let given: BTreeSet<_> = self.arguments.options.names(flag).chain(declared).collect();
            for name in given.into_iter().filter(|&name| !self.settable.contains(&(kind, name.to_owned()))) {
                let hint = nearest(name, known()).map(|near| format!("; did you mean `{near}`?"));
                say("warning", &format!("no file has {noun} `{name}`{}", hint.unwrap_or_default()));
            }
        }
        let idle = self.devices.iter().filter(|(_, is_used)| !**is_used);
        let idle = idle.map(|(name, _)| format!("no file was held against the device {name}: a Vulkan profile is for SPIR-V, and webgpu for WGSL"));
        idle.chain(plan.warnings.iter().cloned())
            .filter(|_| self.shows_notices)
            .for_each(|warning| say("warning", &warning));
        if self.lacks_target_env && self.shows_notices {
            say(
                "note",
                "no --target-env was chosen, so Vulkan's rules were skipped; try --target-env vulkan1.3",
            );
        }
        let mut summary = format!(
            "{}: {} valid",
            counted(stats.files, "file"),
            stats.files - self.invalid - self.skipped - self.partial
        );
        let parts = [
            (self.invalid, format!(", {} invalid", self.invalid)),
            (self.skipped, format!(", {} skipped", self.skipped)),
            (self.partial, format!(", {} partly checked", self.partial)),
            (
                self.permutations as u64,
                format!(
                    "; {} permutation{}",
                    Coverage::shown(self.permutations),
                    if self.permutations == 1.0 { "" } else { "s" }
                ),
            ),
            (self.errors, format!("; {}", counted(self.errors, "error"))),
            (self.warnings, format!("; {}", counted(self.warnings, "warning"))),
            (self.baselined, format!("; {} in the baseline", counted(self.baselined, "fault"))),
        ];
        summary.extend(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part));
        if shows_stats && !is_json {
            let Stats { files, files_reused, functions, functions_checked, pipelines, pipelines_linked } =
                stats;
            let rows = [
                ("files", files),
                ("files_reused", files_reused),
                ("functions", functions),
                ("functions_checked", functions_checked),
            ];
            let linking = pipelines_linked
                .into_iter()
                .flat_map(|linked| [("pipelines", pipelines), ("pipelines_linked", linked)]);
            summary.extend(
                rows.into_iter().chain(linking).map(|(name, count)| format!("\n{name:<18} {count:>9}")),
            );
        }
        if stats.files > 0 {
            let _ = io::stderr().write_all((summary + "\n").as_bytes());
        }
        Ok(self.status)
    }
}
