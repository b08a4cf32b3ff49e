//! Checks the shaders inside a file, and makes one verdict of theirs.

use std::cell::LazyCell;
use std::sync::Arc;

use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Gap, Holding, Language, Place, Severity, UNSUPPORTED};
use shaderval_embedded::{Content, Contents, Embedded, MOST_SHADERS, SourceMap};
use shaderval_engine::{Key, Report};
use shaderval_options::Format;
use shaderval_pipeline::Description;

/// Checks one shader, as if it were a file.
pub type Check<'a> = &'a dyn Fn(Format, Vec<u8>) -> Report;

const STAGE_ATTRIBUTES: [&str; 3] = ["@vertex", "@fragment", "@compute"];
/// A piece of a shader breaks these rules merely by lacking the rest.
const RULES_OF_CONTEXT: [&str; 4] = ["syntax", "name", "binding", "extension"];

/// The reports of a file's shaders, as they are added up.
#[derive(Default)]
struct Sum {
    language: Option<Language>,
    report: Report,
    holding: Holding,
    keys: Vec<Key>,
    descriptions: Vec<Description>,
}

/// The language is that of the first shader that could be checked.
pub fn report(Contents { text, shaders }: Contents<'_>, check: Check<'_>) -> (Language, Report) {
    if shaders.len() > MOST_SHADERS {
        let message = format!("the file holds more shaders than shaderval's limit of {MOST_SHADERS}");
        return (Language::Any, Diagnostic::of_file(&UNSUPPORTED, message).into());
    }
    let lines = LazyCell::new(|| LineIndex::new(&text));
    let mut sum = Sum::default();
    for (number, Embedded { name, span, content }) in (1..).zip(shaders) {
        let start = || span.clone().map(|span| lines.place(span)).unwrap_or_default();
        let (language, mut report) = match content {
            Content::Whole(format, bytes) => (format.language(), of_module(check(format, bytes), start)),
            Content::Literal(value, map) => {
                let report = check(Format::Wgsl, value.clone().into_bytes());
                if is_piece(&value, &report) {
                    sum.holding.skipped.push(Gap::Incomplete);
                    continue;
                }
                (Language::Wgsl, of_literal(report, &value, &map, || &lines))
            }
            Content::Damaged(cause) => (Language::Any, Diagnostic::new(&FILE_FORMAT, cause, start()).into()),
            Content::Skipped(gap) => {
                sum.holding.skipped.push(gap);
                continue;
            }
        };
        let name = name.unwrap_or_else(|| format!("shader {number}"));
        for_each_place(&mut report, |place, _| place.embedded = Some(name.as_str().into()));
        sum.add(language, report);
    }
    sum.finish()
}

/// The second argument of `change` says that a diagnostic stands there, or will if a device or a link finds one.
fn for_each_place(report: &mut Report, mut change: impl FnMut(&mut Place, bool)) {
    for diagnostic in &mut report.diagnostics {
        let mut own = std::mem::take(&mut diagnostic.place);
        diagnostic.places_mut().for_each(|place| change(place, false));
        change(&mut own, true);
        diagnostic.place = own;
    }
    if !report.descriptions.is_empty() {
        let entries = Arc::make_mut(&mut report.descriptions).iter_mut().flat_map(|form| &mut form.entries);
        entries.flat_map(|entry| &mut entry.anchors).for_each(|(_, place)| change(place, true));
    }
}

/// A fault keeps its instruction, and gets the place where the array starts.
fn of_module(mut report: Report, start: impl Fn() -> Place) -> Report {
    let start = LazyCell::new(start);
    report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fixes.clear());
    for_each_place(&mut report, |place, is_main| {
        if is_main && start.position.is_some() {
            place.position = start.position;
        }
    });
    report
}

/// Moves each place from the literal's value to its file.
fn of_literal<'a>(
    mut report: Report,
    value: &str,
    map: &SourceMap,
    file: impl Fn() -> &'a LineIndex<'a>,
) -> Report {
    let is_break = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let lines = LazyCell::new(|| LineIndex::with_breaks(value, is_break));
    // A fix's text would need the escapes of its file.
    report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fixes.clear());
    for_each_place(&mut report, |place, is_main| {
        let Some(start) = place.position.map(|position| lines.offset(position)).or(is_main.then_some(0))
        else {
            return;
        };
        let length = place.excerpt.as_ref().map_or(0, |excerpt| excerpt.mark.len());
        let in_file =
            file().place(map.offset_in_file(start)..map.offset_in_file(value.len().min(start + length)));
        place.position = in_file.position;
        place.excerpt = in_file.excerpt;
    });
    report
}

/// Whether a literal has no entry point, and errors that the rest of a shader could mend.
fn is_piece(value: &str, report: &Report) -> bool {
    let needs_context = |diagnostic: &Diagnostic| {
        diagnostic.severity == Severity::Error && RULES_OF_CONTEXT.contains(&diagnostic.rule().name)
    };
    report.diagnostics.iter().any(needs_context)
        && !STAGE_ATTRIBUTES.iter().any(|stage| value.contains(stage))
}

impl Sum {
    fn add(&mut self, language: Language, mut report: Report) {
        if report.diagnostics.iter().any(Diagnostic::gives_up) {
            self.holding.skipped.push(Gap::Unsupported);
        } else {
            self.holding.checked += 1;
        }
        self.language = self.language.or(Some(language).filter(|&language| language != Language::Any));
        self.report.diagnostics.append(&mut report.diagnostics);
        self.report.settable.append(&mut report.settable);
        self.report.is_refused |= report.is_refused;
        self.report.is_partly_read |= report.is_partly_read;
        self.report.functions += report.functions;
        self.report.tally += report.tally;
        self.report.imports.extend(report.all_imports().cloned());
        self.keys.extend(report.keys.iter());
        match (&mut self.descriptions[..], &report.descriptions[..]) {
            // The shaders of a file may be the stages of a pipeline, so they make one form where they can.
            ([known], [only]) if known.api == only.api && known.cases == only.cases => {
                known.entries.extend(only.entries.iter().cloned())
            }
            (_, forms) => self.descriptions.extend_from_slice(forms),
        }
    }

    fn finish(self) -> (Language, Report) {
        let report = Report {
            keys: self.keys.into(),
            descriptions: self.descriptions.into(),
            holding: Some(self.holding),
            ..self.report
        };
        (self.language.unwrap_or(Language::Any), report)
    }
}
