//! Checks an open document as `check` would, and shows each fault in the file that has it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location, NumberOrString,
    PublishDiagnosticsParams, Range, Url,
};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Diagnostic, Place, Severity};
use shaderval_project::Planned;

use crate::client::notify;
use crate::text::Text;
use crate::workspace::{Fault, Workspace};

/// No editor shows more, and a file of another language has an error in every line.
const MOST_FAULTS: usize = 1000;

fn plain(range: Range, severity: DiagnosticSeverity, code: &str, message: String) -> lsp_types::Diagnostic {
    let (code, source) = (Some(NumberOrString::String(code.into())), Some("shaderval".into()));
    lsp_types::Diagnostic { range, severity: Some(severity), code, source, message, ..Default::default() }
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

    /// At its place, and again where the root leads to it, if that is elsewhere.
    fn faults(&self, fault: &Diagnostic) -> impl Iterator<Item = Fault> + use<> {
        let severity = match fault.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        };
        let relate = |(message, place)| {
            Some(DiagnosticRelatedInformation { location: self.locate(place)?.1, message })
        };
        let show = |place: &Place, message: String, is_again: bool| {
            let (path, location) = self.locate(place)?;
            let first = is_again.then(|| ("the fault is here".to_owned(), &fault.place));
            let notes = fault.notes.iter().map(|note| (note.clone(), &fault.place));
            let related: Vec<_> =
                first.into_iter().chain(fault.all_related()).chain(notes).filter_map(relate).collect();
            let related_information = (!related.is_empty()).then_some(related);
            let diagnostic = lsp_types::Diagnostic {
                related_information,
                ..plain(location.range, severity, fault.rule().name, message)
            };
            Some(Fault { path: path.to_owned(), diagnostic })
        };
        let (whole, other_file) =
            (Place::default(), fault.place.path.as_ref().and_then(|path| Path::new(path).file_name()));
        let call = fault.chain.as_ref().and_then(|chain| chain.calls.first()).map(|call| &call.place);
        let last_in_root =
            || fault.all_related().map(|(_, place)| place).filter(|place| place.path.is_none()).last();
        let way = call.or_else(|| other_file.map(|_| last_in_root().unwrap_or(&whole)));
        let prefix = other_file.map(|name| format!("in {}: ", name.display())).unwrap_or_default();
        let again = way.and_then(|way| show(way, prefix + &fault.headline(), true));
        show(&fault.place, fault.headline(), false).into_iter().chain(again)
    }
}

impl Workspace {
    /// What `check` reports when it is given this file.
    fn report(&mut self, path: &Path) -> Vec<Diagnostic> {
        let plan = &self.open[path].plan;
        let mut reports = Vec::new();
        for Planned { input, settings } in &plan.files {
            if let Some(Ok(bytes)) = (!self.open.contains_key(&input.path)).then(|| input.read()) {
                self.files.set(input.hint, input.path.clone(), bytes, &settings.options);
            }
            reports.push(self.files.verdict(&input.path).map(|verdict| verdict.report));
        }
        let linked = plan.link(self.files.db(), |file| reports[file].as_ref()).remove(&0);
        let Some((Some(mut report), Planned { settings, .. })) = reports.into_iter().zip(&plan.files).next()
        else {
            return Vec::new();
        };
        report.diagnostics.extend(linked.into_iter().flatten());
        settings.complete(&mut report);
        report.diagnostics
    }

    pub fn check(&mut self, path: &Path) -> Vec<Fault> {
        let mut found = self.report(path);
        found.truncate(MOST_FAULTS);
        let (open, own) = (&self.open[path], |diagnostic| Fault { path: path.to_owned(), diagnostic });
        let others = found
            .iter_mut()
            .flat_map(|fault| fault.places_mut().filter_map(|place| place.path.as_ref().map(PathBuf::from)));
        let paths: BTreeSet<_> = others.filter(|path| path.is_absolute()).chain([path.to_owned()]).collect();
        let files =
            paths.iter().filter_map(|path| Some((&**path, (self.uri_of(path)?, self.text_of(path)?))));
        let is_break = shaderval_core::internal::editor(open.format).map(|editor| editor.is_line_break);
        let places = Places { root: path, files: files.collect(), is_break };

        let trouble = open.trouble.iter().map(|cause| {
            own(plain(Range::default(), DiagnosticSeverity::ERROR, "configuration", cause.clone()))
        });
        let off = self
            .shader(path)
            .into_iter()
            .flat_map(|shader| (shader.editor.switched_off)(self.document(&shader)));
        let dimmed = off.map(|span| {
            let hint = plain(
                open.text.range(&span),
                DiagnosticSeverity::HINT,
                "switched-off",
                "the chosen features switch this off".into(),
            );
            own(lsp_types::Diagnostic { tags: Some(vec![DiagnosticTag::UNNECESSARY]), ..hint })
        });
        trouble.chain(found.iter().flat_map(|fault| places.faults(fault))).chain(dimmed).collect()
    }

    /// What all open documents have found in a file, its own first. A fault is shown once, whatever its conditions.
    pub fn faults_in(&self, path: &Path) -> Vec<lsp_types::Diagnostic> {
        let (own, mut seen) = (self.open.get(path), FxHashSet::default());
        let finders =
            own.into_iter().chain(self.open.iter().filter(|(other, _)| *other != path).map(|(_, open)| open));
        let all = finders
            .flat_map(|open| &open.faults)
            .filter(|fault| fault.path == path)
            .map(|fault| &fault.diagnostic);
        all.filter(|own| seen.insert((own.range, own.message.split(" (when ").next()))).cloned().collect()
    }

    fn show(&self, path: &Path, uri: Option<Url>) {
        if let Some(uri) = uri.or_else(|| self.uri_of(path)) {
            let version = self.open.get(path).map(|open| open.version);
            notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri,
                diagnostics: self.faults_in(path),
                version,
            });
        }
    }

    fn show_others(&self, root: &Path, faults: [&[Fault]; 2]) {
        let touched: BTreeSet<_> =
            faults.into_iter().flatten().map(|fault| &fault.path).filter(|path| *path != root).collect();
        touched.into_iter().for_each(|path| self.show(path, None));
    }

    pub fn publish(&mut self, path: &Path, found: Vec<Fault>, cost: Duration) {
        let Some(open) = self.open.get_mut(path) else { return };
        (open.is_due, open.cost) = (false, cost);
        let old = std::mem::replace(&mut open.faults, found);
        self.show(path, None);
        self.show_others(path, [&old, &self.open[path].faults]);
    }

    /// Withdraws what the document found.
    pub fn close(&mut self, uri: &Url) {
        let Some((path, closed)) = self.forget(uri) else { return };
        self.show(&path, Some(closed.uri));
        self.show_others(&path, [&closed.faults, &[]]);
    }
}
