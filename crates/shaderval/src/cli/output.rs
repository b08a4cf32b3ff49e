//! Reports to standard output; progress, notices and the summary to standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};
use shaderval_core::{Report, Stats};
use shaderval_diagnostics::render::{self, FileReport, Renderer};
use shaderval_diagnostics::{Diagnostic, Extent, Language};
use shaderval_project::disk::shown_like;
use shaderval_project::{ConfigReport, Flags, Plan};

use super::arguments::{Check, ReportFormat};
use super::sources::Sources;
use super::summary::{Counts, Summary, stats_table};
use super::terminal::{Outcome, Status, say, shell_words, written};

/// A run that is shorter than this shows no progress bar.
const QUIET_START: Duration = Duration::from_millis(500);
/// From this many errors on, a person is better served by their counts.
const MANY_ERRORS: u64 = 20;
const BUFFER_BYTES: usize = 1 << 16;

/// Shows the reports of a run, and counts them.
pub struct Output<'a> {
    arguments: &'a Check,
    flags: Flags,
    renderer: Box<dyn Renderer + Send>,
    stdout: BufWriter<Box<dyn Write + Send + 'a>>,
    /// After a failure nothing more is written, but the run goes on: its status still counts.
    write_result: io::Result<()>,
    start: Instant,
    total_files: u64,
    shown_files: u64,
    progress: Option<ProgressBar>,
    summary: Summary,
    pub status: Status,
    pub stats: Stats,
    pub shows_notices: bool,
}

fn is_colored() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_capable =
        || io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || is_capable())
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
            format if arguments.summary => Box::new(render::Overview::new(format == ReportFormat::Json)),
            ReportFormat::Human => {
                let sources = Sources::new(&arguments.config);
                Box::new(render::Human::new(is_stdout && is_colored(), move |module, source| {
                    sources.read(module, source)
                }))
            }
            ReportFormat::Short => Box::new(render::Short),
            ReportFormat::Json => Box::new(render::Json),
            ReportFormat::Sarif => Box::new(render::Sarif::default()),
            ReportFormat::Github => Box::new(render::Github::default()),
        };
        Self {
            arguments,
            flags: arguments.flags(),
            renderer,
            stdout: BufWriter::with_capacity(BUFFER_BYTES, reports),
            write_result: Ok(()),
            start: Instant::now(),
            total_files: total as u64,
            shown_files: 0,
            progress: None,
            summary: Summary::default(),
            status: Status::Valid,
            stats: Stats::default(),
            shows_notices: true,
        }
    }

    pub fn trouble(&mut self, message: &str) {
        self.progress = None;
        say("error", message);
        self.status = Status::Trouble;
    }

    /// Says that a watched file is gone.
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

    /// Reports and counts a file. `adjust` applies the baseline, and returns how many faults that held.
    pub fn file(&mut self, mut report: Report, adjust: impl FnOnce(&mut Vec<Diagnostic>) -> usize) -> Counts {
        report.count_in(&mut self.stats);
        let mut faults = std::mem::take(report.faults_mut());
        let baselined = adjust(&mut faults) as u64;
        for fault in &mut faults {
            self.localise(fault, report.path().as_ref());
        }
        *report.faults_mut() = faults;
        let counts = Counts { baselined, ..Counts::of_file(report.for_renderer()) };
        self.summary.notice(&report);
        self.count(counts);
        if self.write_result.is_ok() {
            self.render(report.for_renderer());
        }
        self.shown_files += 1;
        if self.start.elapsed() > QUIET_START {
            let new_bar = || ProgressBar::new(self.total_files).with_finish(ProgressFinish::AndClear);
            self.progress.get_or_insert_with(new_bar).set_position(self.shown_files);
        }
        counts
    }

    fn count(&mut self, counts: Counts) {
        self.summary.counts += counts;
        if counts.errors > 0 {
            self.status = self.status.max(Status::Invalid);
        }
    }

    /// Counts a watched file that is not reported again.
    pub fn count_unchanged(&mut self, counts: Counts) {
        self.stats.files += counts.files;
        self.stats.files_reused += counts.files;
        self.count(counts);
    }

    /// Counts the faults of a shaderval.toml; `is_shown` also reports them.
    pub fn config(&mut self, ConfigReport { path, diagnostics }: &ConfigReport, is_shown: bool) {
        self.count(Counts::of_faults(diagnostics));
        if is_shown && self.write_result.is_ok() {
            self.render(FileReport {
                path: &path.to_string_lossy(),
                language: Language::Any,
                diagnostics,
                coverage: None,
                extent: &Extent::default(),
                holding: None,
            });
        }
    }

    fn render(&mut self, report: FileReport<'_>) {
        // A visible bar may share its terminal with the reports, so they are written whole between its redraws.
        let is_silent = report.diagnostics.is_empty() && self.arguments.format != ReportFormat::Json;
        self.write_result = match self.progress.as_ref().filter(|bar| !is_silent && !bar.is_hidden()) {
            Some(bar) => bar
                .suspend(|| self.renderer.file(&mut self.stdout, report).and_then(|()| self.stdout.flush())),
            None => self.renderer.file(&mut self.stdout, report),
        };
    }

    /// Adds what a cached report cannot know: the working folder, and the command line.
    fn localise(&self, diagnostic: &mut Diagnostic, file: &Path) {
        for path in diagnostic.places_mut().filter_map(|place| place.path.as_mut()) {
            *path = shown_like(Path::new(path), file).to_string_lossy().into_owned();
        }
        for path in
            diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits).filter_map(|edit| edit.path.as_mut())
        {
            *path = shown_like(Path::new(path), file).to_string_lossy().into_owned();
        }
        if !diagnostic.condition.flags.is_empty() {
            let mut words = vec![file.to_string_lossy().into_owned()];
            if let Some(config) = self.flags.config.file() {
                words.extend(["--config".into(), config.to_string_lossy().into_owned()]);
            }
            if let Some(folder) = &self.flags.config_from {
                words.extend(["--config-from".into(), folder.to_string_lossy().into_owned()]);
            }
            words.extend(self.flags.options.words());
            let command = shell_words(words.iter().chain(&diagnostic.condition.flags).map(String::as_str));
            diagnostic.notes.push(format!("to reproduce: shaderval check {command}"));
        }
    }

    pub fn finish(mut self, plan: &Plan) -> Outcome {
        self.progress = None;
        let (diagnostics, warnings) = self.summary.faults_of_flags(&self.flags.options, plan);
        if self.shows_notices && !diagnostics.is_empty() {
            self.config(&ConfigReport { path: "--override".into(), diagnostics }, true);
        }
        let is_json = self.arguments.format == ReportFormat::Json;
        written(self.write_result.and_then(|()| {
            self.renderer.finish(&mut self.stdout)?;
            if self.arguments.stats && is_json {
                writeln!(self.stdout, "{{\"stats\":{}}}", serde_json::to_string(&self.stats)?)?;
            }
            self.stdout.flush()
        }))?;
        if self.shows_notices {
            warnings.iter().for_each(|words| say("warning", words));
            self.summary.give_notices(plan);
            let is_each_shown = self.arguments.format == ReportFormat::Human && !self.arguments.summary;
            if is_each_shown && self.summary.counts.errors >= MANY_ERRORS {
                say("note", "--summary counts these errors by rule and by folder");
                say(
                    "note",
                    "--write-baseline FILE records them, so that --baseline FILE fails only on new ones",
                );
            }
        }
        if self.stats.files > 0 {
            let table =
                if self.arguments.stats && !is_json { stats_table(self.stats) } else { String::new() };
            let _ = io::stderr().write_all((self.summary.counts.line() + &table).as_bytes());
        }
        Ok(self.status)
    }
}
