//! JSON Lines: one object for each file, valid ones included.

use std::io::{self, Write};

use serde::Serialize;

use super::{FileReport, Renderer};
use crate::fix::{Fix, TextEdit};
use crate::place::Position;
use crate::{Coverage, Diagnostic, FileStatus, Language, Place, Severity};

/// Writes a line of JSON for each file.
pub struct Json;

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    language: &'a str,
    valid: bool,
    status: FileStatus,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unchecked: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    unchecked_lines: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shaders: Option<Shaders>,
    diagnostics: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permutations: Option<serde_json::Value>,
}

/// The counts of the shaders that are embedded in one file.
#[derive(Serialize)]
struct Shaders {
    checked: u32,
    skipped: usize,
}

/// An integer where it can be.
fn count(count: f64) -> serde_json::Value {
    if count < 2f64.powi(f64::MANTISSA_DIGITS as i32) { (count as u64).into() } else { count.into() }
}

fn permutations(coverage: Coverage) -> serde_json::Value {
    serde_json::json!({
        "total": count(coverage.total),
        "checked": count(coverage.checked),
        "invalid": count(coverage.invalid),
        "complete": coverage.is_complete,
    })
}

#[derive(Serialize)]
struct Entry<'a> {
    severity: Severity,
    rule: &'a str,
    aliases: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    embedded: Option<&'a str>,
    #[serde(flatten)]
    placed: Placed<'a>,
    related: Vec<Placed<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<FixEntry<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    lacks: &'a [crate::Lack],
}

#[derive(Serialize)]
struct FixEntry<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<EditEntry<'a>>,
}

#[derive(Serialize)]
struct EditEntry<'a> {
    path: &'a str,
    start: Position,
    end: Position,
    text: &'a str,
}

fn fix_entry<'a>(fix: &'a Fix<TextEdit>, file: &'a str) -> FixEntry<'a> {
    let edit = |edit: &'a TextEdit| EditEntry {
        path: edit.path.as_deref().unwrap_or(file),
        start: edit.start,
        end: edit.end,
        text: &edit.text,
    };
    FixEntry { title: &fix.title, safe: fix.is_safe, edits: fix.edits.iter().map(edit).collect() }
}

#[derive(Serialize)]
struct Placed<'a> {
    message: String,
    location: Location<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Location<'a>>,
}

#[derive(Serialize)]
struct Location<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<&'a str>,
}

fn placed<'a>(message: String, place: &'a Place, file: &'a str) -> Placed<'a> {
    let location = Location {
        path: place.path_in(file),
        line: place.position.map(|position| position.line),
        column: place.position.map(|position| position.column),
        instruction: place.instruction,
        function: place.function.as_deref(),
    };
    let source = place.source.as_ref().map(|source| Location {
        path: &source.path,
        line: Some(source.line),
        column: source.column,
        instruction: None,
        function: None,
    });
    Placed { message, location, source }
}

fn entry<'a>(diagnostic: &'a Diagnostic, file: &'a str) -> Entry<'a> {
    Entry {
        severity: diagnostic.severity,
        rule: diagnostic.rule().name,
        aliases: diagnostic.aliases().collect(),
        embedded: diagnostic.place.embedded.as_deref(),
        placed: placed(diagnostic.headline(), &diagnostic.place, file),
        related: diagnostic.all_related().map(|(message, place)| placed(message, place, file)).collect(),
        notes: &diagnostic.notes,
        lacks: &diagnostic.condition.lacks,
        help: diagnostic.help.as_deref(),
        fixes: diagnostic.fixes.iter().map(|fix| fix_entry(fix, file)).collect(),
    }
}

impl Renderer for Json {
    fn file(&mut self, out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        let mut line = serde_json::to_vec(&File {
            path: report.path,
            language: if report.language == Language::Any { "unknown" } else { report.language.name() },
            valid: report.is_valid(),
            status: report.extent.status(report.diagnostics),
            unchecked_lines: Some(report.extent.tally.unchecked_lines).filter(|&lines| lines > 0),
            unchecked: report.extent.reasons(report.diagnostics),
            shaders: report
                .holding
                .map(|holding| Shaders { checked: holding.checked, skipped: holding.skipped.len() }),
            permutations: report.coverage.map(permutations),
            diagnostics: report.diagnostics.iter().map(|diagnostic| entry(diagnostic, report.path)).collect(),
        })?;
        line.push(b'\n');
        out.write_all(&line)
    }
}
