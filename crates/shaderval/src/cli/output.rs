//! Reports to standard output; progress, notices and the summary to standard error.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use shaderval_diagnostics::render::{self, FileReport, Renderer};
use shaderval_diagnostics::{Diagnostic, Severity, UNSUPPORTED, nearest};

use super::arguments::ReportFormat;
use super::{Outcome, Status, counted, read_text, say, written};
use crate::Stats;
use crate::database::Verdict;

/// A run that is shorter than this shows no progress bar.
const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Output<'a> {
    format: ReportFormat,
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
    overrides: BTreeSet<String>,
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
        format: ReportFormat,
        total: usize,
        reports: Box<dyn Write + Send + 'a>,
        is_stdout: bool,
    ) -> Self {
        let renderer: Box<dyn Renderer + Send> = match format {
            ReportFormat::Human => Box::new(render::Human::new(is_stdout && is_colored(), read_source)),
            ReportFormat::Short => Box::new(render::Short),
            ReportFormat::Json => Box::new(render::Json),
            ReportFormat::Sarif => Box::new(render::Sarif::default()),
            ReportFormat::Github => Box::new(render::Github),
        };
        let progress = Progress { total, next_draw: Instant::now() + QUIET_START, is_shown: false };
        Self {
            format,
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
            overrides: BTreeSet::new(),
        }
    }

    pub fn trouble(&mut self, message: &str) {
        self.clear_progress();
        say("error", message);
        self.status = Status::Trouble;
    }

    /// For a watched file that is gone.
    pub fn removed(&mut self, path: &Path) {
        if self.format == ReportFormat::Json {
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

    /// Counts a file; `is_shown` also reports it. `adjust` applies the user's severities and baseline, and
    /// returns how many faults the baseline held.
    pub fn file(
        &mut self,
        path: &Path,
        mut verdict: Verdict,
        is_shown: bool,
        adjust: impl FnOnce(&mut Vec<Diagnostic>) -> usize,
    ) {
        let is_unsupported =
            verdict.report.diagnostics.iter().any(|diagnostic| diagnostic.rule == &UNSUPPORTED);
        self.baselined += adjust(&mut verdict.report.diagnostics) as u64;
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
        self.overrides.extend(report.overrides);

        if is_shown && self.write_result.is_ok() {
            let report =
                FileReport { path: &path.to_string_lossy(), language, diagnostics: &report.diagnostics };
            if self.stdout.capacity() - self.stdout.buffer().len() < 1 << 10 || !report.diagnostics.is_empty()
            {
                self.clear_progress();
            }
            self.write_result = self.renderer.file(&mut self.stdout, report);
        }
        self.draw_progress();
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

    /// `given_overrides` are the names that the flags set.
    pub fn finish<'n>(
        mut self,
        shows_stats: bool,
        given_overrides: impl Iterator<Item = &'n str>,
    ) -> Outcome {
        self.clear_progress();
        let Self { mut renderer, mut stdout, stats, .. } = self;
        let is_json = self.format == ReportFormat::Json;
        written(self.write_result.and_then(|()| {
            renderer.finish(&mut stdout)?;
            if shows_stats && is_json {
                writeln!(stdout, "{{\"stats\":{}}}", serde_json::to_string(&stats)?)?;
            }
            stdout.flush()
        }))?;

        for name in given_overrides.filter(|&name| self.shows_notices && !self.overrides.contains(name)) {
            let hint = nearest(name, self.overrides.iter().map(String::as_str))
                .map(|near| format!("; did you mean `{near}`?"));
            say("warning", &format!("no file has an override `{name}`{}", hint.unwrap_or_default()));
        }
        if self.lacks_target_env && self.shows_notices {
            say(
                "note",
                "no --target-env was chosen, so Vulkan's rules were skipped; try --target-env vulkan1.3",
            );
        }
        let mut summary =
            format!("{}: {} valid", counted(stats.files, "file"), stats.files - self.invalid - self.skipped);
        let parts = [
            (self.invalid, format!(", {} invalid", self.invalid)),
            (self.skipped, format!(", {} skipped", self.skipped)),
            (self.errors, format!("; {}", counted(self.errors, "error"))),
            (self.warnings, format!("; {}", counted(self.warnings, "warning"))),
            (self.baselined, format!("; {} in the baseline", counted(self.baselined, "fault"))),
        ];
        summary.extend(parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part));
        if shows_stats && !is_json {
            let Stats { files, files_reused, functions, functions_checked } = stats;
            let rows = [
                ("files", files),
                ("files_reused", files_reused),
                ("functions", functions),
                ("functions_checked", functions_checked),
            ];
            summary.extend(rows.map(|(name, count)| format!("\n{name:<18} {count:>9}")));
        }
        if stats.files > 0 {
            let _ = io::stderr().write_all((summary + "\n").as_bytes());
        }
        Ok(self.status)
    }
}
