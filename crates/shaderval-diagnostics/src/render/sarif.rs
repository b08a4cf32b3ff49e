//! SARIF 2.1.0, for code scanning. Call chains become code flows.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::places::Target;
use super::shared::SharedFaults;
use super::{FileReport, Renderer};
use crate::fix::{Fix, TextEdit};
use crate::{Diagnostic, Excerpt, Place, Rule, Severity};

/// Holds results back until the run ends, because only then is it known how many files share each.
#[derive(Default)]
pub struct Sarif {
    rules: Vec<&'static Rule>,
    /// Each is JSON that lacks its message, whose text is beside it. A tree of values would take ten times the memory.
    results: Vec<(Box<str>, String)>,
    shared: SharedFaults,
}

/// The log up to its first result.
const START: &str = concat!(
    r#"{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json","#,
    r#""runs":[{"columnKind":"unicodeCodePoints","results":["#
);

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// In a SARIF message, braces start placeholders and brackets start links (sections 3.11.5 and 3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") })
}

/// All but the slash and what RFC 3986 calls unreserved.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A relative reference, or a `file` URI for an absolute path. Debug information may name a Windows path anywhere.
fn uri(path: &str) -> String {
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let path = if has_drive || cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    let (prefix, rest) = match path.strip_prefix('/') {
        // A share on another machine: \\host\share.
        Some(rest) if cfg!(windows) && rest.starts_with('/') => ("file:/".to_owned(), rest),
        Some(rest) => ("file:///".to_owned(), rest),
        None if has_drive => (format!("file:///{}", &path[..2]), &path[2..]),
        None => (String::new(), path.trim_start_matches("./")),
    };
    format!("{prefix}{}", utf8_percent_encode(rest, RESERVED))
}

/// Code scanning wants lines and columns even of a binary, so a place without them is the file's very start.
fn region(place: &Place, target: &Target<'_>) -> Value {
    let Some(line) = target.line else {
        return json!({ "startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1 });
    };
    let mut region = json!({ "startLine": line, "endLine": line });
    // A region without columns is its whole line (section 3.30.8).
    if let Some(column) = target.column.filter(|&column| column > 0) {
        region["startColumn"] = column.into();
        let in_source = place.source.as_deref().filter(|source| source.line > 0);
        if let Some(Excerpt { text, mark }) = in_source.map_or(&place.excerpt, |source| &source.excerpt) {
            let marked = text[mark.start as usize..mark.end as usize].chars().count();
            region["endColumn"] = (column as usize + marked).into();
        }
    }
    region
}

/// The rule's text, its codes, and where to find more.
fn help(rule: &Rule) -> String {
    let codes =
        rule.codes.iter().filter_map(|code| Some(format!("\n- `{}`: {}", code.alias()?, code.summary())));
    let codes: String = codes.collect();
    let gap = if codes.is_empty() { "" } else { "\n" };
    format!(
        "{}{gap}{codes}\n\nFor a failing and a passing example, run `shaderval explain {}`.",
        rule.explanation(),
        rule.name
    )
}

fn location(place: &Place, file: &str, text: Option<&str>) -> Value {
    let target = place.target(file);
    let artifact = json!({ "uri": uri(target.path) });
    let mut location =
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": region(place, &target) } });
    if let Some(function) = &place.function {
        location["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    if let Some(instruction) = place.instruction {
        location["properties"] = json!({ "instruction": instruction });
    }
    if let Some(text) = text {
        location["message"] = message(text);
    }
    location
}

/// Section 3.55. A fix's edits are all in one file.
fn fix(fix: &Fix<TextEdit>, file: &str) -> Value {
    let replacement = |TextEdit { start, end, text, .. }: &TextEdit| {
        let region = json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
        json!({ "deletedRegion": region, "insertedContent": { "text": text } })
    };
    let path = fix.edits.first().and_then(|edit| edit.path.as_deref()).unwrap_or(file);
    let replacements: Value = fix.edits.iter().map(replacement).collect();
    json!({
        "description": message(&fix.title),
        "artifactChanges": [{ "artifactLocation": { "uri": uri(path) }, "replacements": replacements }],
        "properties": { "safe": fix.is_safe },
    })
}

impl Sarif {
    fn result(&mut self, diagnostic: &Diagnostic, file: &str) -> Value {
        // Rules of one name in two languages are one rule to a reader of the log.
        let index =
            self.rules.iter().position(|rule| rule.name == diagnostic.rule().name).unwrap_or_else(|| {
                self.rules.push(diagnostic.rule());
                self.rules.len() - 1
            });
        let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
            let mut location = location(&related.place, file, Some(&related.message));
            location["id"] = id.into();
            location
        });
        let mut result = json!({
            "ruleId": diagnostic.rule().name,
            "ruleIndex": index,
            "level": level(diagnostic.severity),
            "analysisTarget": { "uri": uri(file) },
            "locations": [location(&diagnostic.place, file, None)],
            "relatedLocations": related.collect::<Value>(),
            "partialFingerprints": { "shaderval/v1": format!("{:016x}", diagnostic.identity()) },
            "properties": { "aliases": diagnostic.aliases().collect::<Vec<_>>() },
        });
        if !diagnostic.fixes.is_empty() {
            result["fixes"] = diagnostic.fixes.iter().map(|offered| fix(offered, file)).collect();
        }
        if let Some(chain) = &diagnostic.chain {
            let steps = chain.steps().chain([(diagnostic.headline(), &diagnostic.place)]);
            let steps = steps.map(|(text, place)| json!({ "location": location(place, file, Some(&text)) }));
            result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps.collect::<Value>() }] }]);
        }
        result
    }
}

impl Renderer for Sarif {
    fn file(&mut self, _out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        for diagnostic in self.shared.add(report) {
            let result = self.result(diagnostic, report.path).to_string().into();
            self.results.push((result, diagnostic.located_message(report.path).to_string()));
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rules = std::mem::take(&mut self.rules);
        out.write_all(START.as_bytes())?;
        let mut separator = "";
        for ((result, mut text), others) in self.results.drain(..).zip(self.shared.finish()) {
            text.extend(others.map(|others| format!("\n{others}")));
            let members = &result["{".len()..];
            write!(
                out,
                r#"{}{{"message":{},{members}"#,
                std::mem::replace(&mut separator, ","),
                message(&text)
            )?;
        }
        let rules = rules.iter().map(|rule| {
            json!({
                "id": rule.name,
                "shortDescription": { "text": rule.summary() },
                "fullDescription": { "text": rule.explanation() },
                "help": { "text": help(rule), "markdown": help(rule) },
                "defaultConfiguration": { "level": level(rule.severity) },
            })
        });
        let driver = json!({ "name": "shaderval", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
        writeln!(out, r#"],"tool":{{"driver":{driver}}}}}],"version":"2.1.0"}}"#)
    }
}

#[cfg(test)]
mod tests {
    use super::uri;

    #[test]
    fn paths_become_uris() {
        assert_eq!(uri("./a b/é#:.spv"), "a%20b/%C3%A9%23%3A.spv");
        assert_eq!(uri("/a/b.spv"), "file:///a/b.spv");
        assert_eq!(uri(r"C:\a b\c.hlsl"), "file:///C:/a%20b/c.hlsl");
    }
}
