//! Checks an open document as `check` would, and shows each fault in the file that has it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location, NumberOrString, Position,
    PublishDiagnosticsParams, Range, TextEdit, Url,
};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{self as diagnostics, Diagnostic, Fix, Place, Severity};
use shaderval_project::Planned;

use crate::client::notify;
use crate::text::Text;
use crate::uri;
use crate::workspace::{Fault, Workspace, editor_of};

/// No editor shows more, and a file of another language has an error in every line.
const MOST_FAULTS: usize = 1000;

/// The one fault whose fix counts the byte-order mark as a character.
const BYTE_ORDER_MARK: &str = "byte-order-mark";

/// `code` is shown as the diagnostic's too.
fn plain(
    path: &Path,
    range: Range,
    severity: DiagnosticSeverity,
    code: &'static str,
    message: String,
) -> Fault {
    let diagnostic = lsp_types::Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("shaderval".into()),
        message: message.clone(),
        ..Default::default()
    };
    Fault { path: path.to_owned(), diagnostic, code, message, fixes: Vec::new() }
}

/// The files that one report points into.
struct Places<'a> {
    root: &'a Path,
    files: FxHashMap<&'a Path, (Url, Rc<Text>)>,
    is_break: Option<fn(char) -> bool>,
}

impl<'a> Places<'a> {
    /// A place with no excerpt marks the word there.
    fn locate(&self, place: &Place) -> Option<(&'a Path, Location)> {
        let (path, (uri, text)) =
            self.files.get_key_value(place.path.as_ref().map_or(self.root, Path::new))?;
        let start = place.position.map_or(0, |position| text.offset_of_fault(position, self.is_break));
        let word = || {
            text.body()[start..]
                .split(|c: char| !c.is_alphanumeric() && !"_%:".contains(c))
                .next()
                .map_or(0, str::len)
        };
        let length = place.excerpt.as_ref().map_or_else(word, |excerpt| excerpt.mark.len());
        Some((path, Location::new(uri.clone(), text.range(&(start..start + length)))))
    }

    /// An edit of a fix, in the editor's terms.
    fn edit(&self, edit: &diagnostics::TextEdit, fault: &Diagnostic) -> Option<(Url, TextEdit)> {
        let (uri, text) = self.files.get(edit.path.as_ref().map_or(self.root, Path::new))?;
        let [start, end] = [edit.start, edit.end]
            .map(|position| text.position(text.offset_of_fault(position, self.is_break)));
        let range = if fault.code.name == BYTE_ORDER_MARK {
            Range::new(Position::default(), start)
        } else {
            Range::new(start, end)
        };
        Some((uri.clone(), TextEdit::new(range, edit.text.clone())))
    }

    /// `origin` is the fault's own place, if `place` is not that.
    fn shown_at(&self, fault: &Diagnostic, place: &Place, origin: Option<&Place>) -> Option<Fault> {
        let severity = match fault.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        };
        let (path, location) = self.locate(place)?;
        let other_file = origin.and_then(|origin| Path::new(origin.path.as_ref()?).file_name());
        let prefix = other_file.map(|name| format!("in {}: ", name.display())).unwrap_or_default();
        let mut shown =
            plain(path, location.range, severity, fault.rule().name, prefix.clone() + &fault.headline());
        let notes = fault.notes.iter().map(|note| (note.clone(), &fault.place));
        let places = origin
            .map(|origin| ("the fault is here".to_owned(), origin))
            .into_iter()
            .chain(fault.all_related())
            .chain(notes);
        let relate = |(message, place)| {
            Some(DiagnosticRelatedInformation { location: self.locate(place)?.1, message })
        };
        shown.diagnostic.related_information =
            Some(places.filter_map(relate).collect()).filter(|related: &Vec<_>| !related.is_empty());
        let placed = |fix: &Fix<diagnostics::TextEdit>| {
            let edits = fix.edits.iter().map(|edit| self.edit(edit, fault)).collect::<Option<_>>()?;
            Some(Fix { title: fix.title.clone(), is_safe: fix.is_safe, edits })
        };
        shown.fixes = fault.fixes.iter().filter(|_| origin.is_none()).filter_map(placed).collect();
        let code = if origin.is_none() { fault.code.name } else { fault.rule().name };
        let values = fault.condition.values.as_deref().unwrap_or_default();
        Some(Fault { code, message: [&prefix, &fault.message, values].concat(), ..shown })
    }

    /// Shows a fault at its place, and again where the root leads to it, if that is elsewhere.
    fn faults(&self, fault: &Diagnostic) -> impl Iterator<Item = Fault> + use<> {
        let whole = Place::default();
        let call = fault.chain.as_ref().and_then(|chain| chain.calls.first()).map(|call| &call.place);
        let last_in_root =
            || fault.all_related().map(|(_, place)| place).filter(|place| place.path.is_none()).last();
        let way = call.or_else(|| fault.place.path.as_ref().map(|_| last_in_root().unwrap_or(&whole)));
        let again = way.and_then(|way| self.shown_at(fault, way, Some(&fault.place)));
        self.shown_at(fault, &fault.place, None).into_iter().chain(again)
    }
}

impl Workspace {
    /// What `check` reports when it is given this file.
    fn report(&mut self, path: &Path) -> Vec<Diagnostic> {
        let plan = &self.open[path].plan;
        let mut reports = Vec::new();
        for Planned { input, options, .. } in &plan.files {
            if !self.open.contains_key(&input.path)
                && self.files.load_file(&input.path, input.hint, options).is_err()
            {
                self.files.remove_file(&input.path);
            }
            reports.push(self.files.report(&input.path));
        }
        let linked = plan.link(|members| self.files.link(members), |file| reports[file].as_ref()).remove(&0);
        let Some(Some(mut report)) = reports.into_iter().next() else { return Vec::new() };
        report.add_faults(linked.unwrap_or_default());
        std::mem::take(report.faults_mut())
    }

    pub fn check(&mut self, path: &Path) -> Vec<Fault> {
        if uri::is_revision(&self.open[path].uri) {
            return Vec::new();
        }
        let mut found = self.report(path);
        found.truncate(MOST_FAULTS);
        let hints = self.hints(path);
        let open = &self.open[path];
        let imported =
            found.iter_mut().flat_map(Diagnostic::places_mut).filter_map(|place| place.path.as_deref());
        let paths: FxHashSet<_> = imported.collect();
        let paths: Vec<_> = paths
            .into_iter()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
            .chain([path.to_owned()])
            .collect();
        let files =
            paths.iter().filter_map(|path| Some((&**path, (self.uri_of(path)?, self.text_of(path)?))));
        let is_break = editor_of(open.format).map(|editor| editor.is_line_break);
        let places = Places { root: path, files: files.collect(), is_break };
        let trouble = open.trouble.iter().map(|cause| {
            plain(path, Range::default(), DiagnosticSeverity::ERROR, "configuration", cause.clone())
        });
        trouble.chain(found.iter().flat_map(|fault| places.faults(fault))).chain(hints).collect()
    }

    /// What is dimmed. A lint that the settings name is reported as they say instead.
    fn hints(&mut self, path: &Path) -> Vec<Fault> {
        if let Some(known) = &self.open[path].hints {
            return known.clone();
        }
        let Some((shader, tree)) = self.with_tree(&self.open[path].uri) else { return Vec::new() };
        let severities = shader.options.severities();
        let mut hints = Vec::new();
        for hint in (tree.hints)(self.document(&shader)).into_iter().take(MOST_FAULTS) {
            let code = hint.code.map_or("switched-off", |code| code.name);
            if !severities.mentions(code) {
                let fault = hints.push_mut(plain(
                    path,
                    shader.text.range(&hint.span),
                    DiagnosticSeverity::HINT,
                    code,
                    hint.message,
                ));
                fault.diagnostic.tags = Some(vec![DiagnosticTag::UNNECESSARY]);
            }
        }
        self.open.entry(path.to_owned()).and_modify(|open| open.hints = Some(hints.clone()));
        hints
    }

    /// What all open documents have found in a file, its own first. A fault is shown once, whatever its conditions.
    pub fn faults_in(&self, path: &Path) -> Vec<&Fault> {
        // Paths compare by their components, which is much slower than by their bytes.
        let bytes = path.as_os_str();
        let importers =
            self.open.iter().filter(|(finder, _)| finder.as_os_str() != bytes).map(|(_, open)| open);
        let faults = self.open.get(path).into_iter().chain(importers).flat_map(|open| &open.faults);
        let mut seen = FxHashSet::default();
        faults
            .filter(|fault| {
                fault.path.as_os_str() == bytes
                    && seen.insert((fault.code, fault.diagnostic.range, &fault.message))
            })
            .collect()
    }

    /// Each importer of a file finds its faults again, so they are sent only if they have changed or `must_send`.
    fn show(&mut self, path: &Path, uri: Option<Url>, must_send: bool) {
        let faults = self.faults_in(path);
        let shown = self.shown.get(path).into_iter().flatten();
        if !must_send && shown.eq(faults.iter().map(|fault| &fault.diagnostic)) {
            return;
        }
        let Some(uri) = uri.or_else(|| self.uri_of(path)) else { return };
        let diagnostics: Vec<_> = faults.into_iter().map(|fault| fault.diagnostic.clone()).collect();
        if diagnostics.is_empty() {
            self.shown.remove(path);
        } else {
            self.shown.insert(path.to_owned(), diagnostics.clone());
        }
        let version = self.open.get(path).map(|open| open.version);
        notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
    }

    /// Shows a root, and the other files that it has or had faults in.
    fn show_with_imports(&mut self, root: &Path, uri: Option<Url>, earlier: &[Fault]) {
        self.show(root, uri, true);
        let faults = self.open.get(root).into_iter().flat_map(|open| &open.faults).chain(earlier);
        let touched: BTreeSet<_> = faults
            .filter(|fault| fault.path.as_os_str() != root.as_os_str())
            .map(|fault| fault.path.clone())
            .collect();
        for path in touched {
            self.show(&path, None, false);
        }
    }

    pub fn publish(&mut self, path: &Path, found: Vec<Fault>, cost: Duration) {
        let Some(open) = self.open.get_mut(path) else { return };
        open.is_due = false;
        open.cost = cost;
        let old = std::mem::replace(&mut open.faults, found);
        self.show_with_imports(path, None, &old);
    }

    /// Withdraws what the document found.
    pub fn close(&mut self, uri: &Url) {
        let Some((path, closed)) = self.forget(uri) else { return };
        self.show_with_imports(&path, Some(closed.uri), &closed.faults);
    }
}
