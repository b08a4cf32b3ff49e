//! For people: the source line, the call chain, and each shared fault once.

use std::fmt::Write as _;
use std::io::{self, Write};

use ariadne::{Color, Config, Fmt, Label, Report, ReportKind, Source};
use rustc_hash::FxHashMap;

use super::shared::SharedFaults;
use super::{FileReport, Renderer};
use crate::text::{LineIndex, printable};
use crate::{CallChain, Diagnostic, Excerpt, Place, Severity, SourceLine};

/// Reads the source file that a module's debug information names: `(module's path, source's path)`.
type ReadSource = Box<dyn Fn(&str, &str) -> Option<String> + Send>;

/// Holds faults back until the run ends, because only then is it known how many files share each.
pub struct Human {
    colored: bool,
    read_source: ReadSource,
    faults: Vec<Fault>,
    shared: SharedFaults,
}

struct Fault {
    text: String,
    margin: String,
}

impl Renderer for Human {
    fn file(&mut self, _out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        let new = self.shared.add(report);
        let mut texts = FxHashMap::default();
        for source in new.iter().filter_map(|diagnostic| diagnostic.place.source.as_deref()) {
            if source.excerpt.is_none() {
                texts.entry(&*source.path).or_insert_with(|| (self.read_source)(report.path, &source.path));
            }
        }
        let sources: FxHashMap<_, _> =
            texts.iter().filter_map(|(&path, text)| Some((path, LineIndex::new(text.as_deref()?)))).collect();
        let excerpt_of = |source: &SourceLine| {
            source.excerpt.clone().or_else(|| sources.get(&*source.path)?.excerpt(source.line, source.column))
        };
        for diagnostic in new {
            let in_source = diagnostic
                .place
                .source
                .as_deref()
                .and_then(|source| Some((source.line, excerpt_of(source)?)));
            self.faults.push(self.draw(diagnostic, report.path, in_source));
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        for (Fault { text, margin }, others) in self.faults.drain(..).zip(self.shared.finish()) {
            out.write_all(text.as_bytes())?;
            if let Some(others) = others {
                writeln!(out, "{margin}│ {others}")?;
            }
            writeln!(out, "{}╯", "─".repeat(margin.len()))?;
        }
        Ok(())
    }
}

impl Human {
    pub fn new(colored: bool, read_source: impl Fn(&str, &str) -> Option<String> + Send + 'static) -> Self {
        Self {
            colored,
            read_source: Box::new(read_source),
            faults: Vec::new(),
            shared: SharedFaults::default(),
        }
    }

    fn draw(&self, diagnostic: &Diagnostic, file: &str, in_source: Option<(u32, Excerpt)>) -> Fault {
        let Diagnostic { place, severity, .. } = diagnostic;
        let color = self.colored.then_some(match severity {
            Severity::Error => Color::Red,
            Severity::Warning => Color::Yellow,
            Severity::Info => Color::Cyan,
        });
        let number_in_file = place.position.map(|position| position.line).or(place.instruction).unwrap_or(1);
        let shown = match &in_source {
            Some((line, excerpt)) => Some((*line, excerpt)),
            None => place.excerpt.as_ref().map(|excerpt| (number_in_file, excerpt)),
        };
        let margin = " ".repeat(shown.map_or(1, |(number, _)| number).to_string().len() + 2);

        let head = format!("{}[{}]", severity.name(), diagnostic.rule().name);
        let mut text = format!("{}: {}\n", head.fg(color), printable(&diagnostic.headline()));
        let _ = writeln!(text, "{margin}╭─[ {} ]", printable(&place.describe_target(file)));
        if let Some((number, excerpt)) = shown {
            text += &snippet(number, &margin, excerpt, diagnostic.label.as_deref().unwrap_or("here"), color);
        }

        let mut details = Vec::from_iter(place.within().map(|within| format!("in {within}")));
        if place.source.is_some() {
            details.push(quoted(&format!("in {}", place.describe(file)), place.excerpt.as_ref()));
        } else if let (Some(function), None) = (&place.function, &diagnostic.chain) {
            details.push(format!("in function `{function}`"));
        }
        details.extend(diagnostic.chain.iter().flat_map(|chain| chain_lines(chain, file)));
        for related in &diagnostic.related {
            let head = format!("{} ({})", related.message, brief(&related.place, file));
            details.push(quoted(&head, related.place.excerpt.as_ref()));
        }
        details.extend(diagnostic.notes.iter().flat_map(|note| note.lines().map(str::to_owned)));
        details.extend(diagnostic.aliases().map(str::to_owned));
        for line in &details {
            let _ = writeln!(text, "{margin}│ {}", printable(line));
        }
        Fault { text, margin }
    }
}

fn quoted(head: &str, excerpt: Option<&Excerpt>) -> String {
    excerpt.map_or_else(|| head.to_owned(), |excerpt| format!("{head}: {}", excerpt.text.trim()))
}

/// A place, without the path that the header has already given.
fn brief(place: &Place, file: &str) -> String {
    match (place, place.position, place.instruction) {
        (Place { path: None, source: None, .. }, Some(position), _) => format!("line {}", position.line),
        (Place { path: None, source: None, .. }, None, Some(index)) => format!("instruction {index}"),
        _ => place.describe_target(file),
    }
}

fn chain_lines(chain: &CallChain, file: &str) -> Vec<String> {
    let mut lines = vec![format!("reached from {} entry point `{}`", chain.stage, chain.entry)];
    for (n, call) in chain.calls.iter().enumerate() {
        if n == CallChain::SHOWN_AT_EACH_END && chain.omitted > 0 {
            lines.push(format!("    … {} more calls", chain.omitted));
        }
        lines.push(format!("    {} → {} ({})", call.caller, call.callee, brief(&call.place, file)));
    }
    lines
}

/// ariadne draws this many lines above the first line of source.
const FRAME_LINES: usize = 3;

/// The numbered line with its underline and label. ariadne's own frame is dropped, as it would give a
/// clipped line the wrong column and cannot name an instruction.
fn snippet(number: u32, margin: &str, excerpt: &Excerpt, label: &str, color: Option<Color>) -> String {
    let (start, end) = (excerpt.mark.start as usize, excerpt.mark.end as usize);
    let [before, marked, after] =
        [&excerpt.text[..start], &excerpt.text[start..end], &excerpt.text[end..]].map(printable);
    let start = before.chars().count();
    let span = start..start + marked.chars().count().max(1);
    let source = Source::from(format!("{before}{marked}{after} "));

    let mut label = Label::new(span.clone()).with_message(printable(label));
    if let Some(color) = color {
        label = label.with_color(color);
    }
    let mut drawn = Vec::new();
    let config = Config::new().with_color(color.is_some());
    let report = Report::build(ReportKind::Error, span).with_config(config).with_label(label).finish();
    let _ = report.write(source, &mut drawn);
    let drawn = String::from_utf8_lossy(&drawn);
    let lines: Vec<_> = drawn.lines().collect();
    let body = lines.get(FRAME_LINES..lines.len().saturating_sub(1)).unwrap_or_default();
    let margins = [format!(" {number} ")].into_iter().chain(std::iter::repeat(margin.to_owned()));
    let rows = body.iter().filter_map(|line| line.split_once('│')).zip(margins);
    rows.map(|((_, row), margin)| format!("{margin}│{}\n", row.trim_end())).collect()
}
