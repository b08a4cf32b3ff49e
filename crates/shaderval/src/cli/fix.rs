//! `check --fix`: applies the safe fixes of errors to the files that were asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use shaderval_core::{Checker, Worker};
use shaderval_diagnostics::text::{LineIndex, decode};
use shaderval_diagnostics::{Severity, TextEdit};
use shaderval_engine::Key;
use shaderval_engine::editor::Replacement;
use shaderval_options::Format;
use shaderval_project::disk::{self, absolute, cannot_read};
use shaderval_project::save;
use shaderval_project::{Origin, Plan, Planned};

use super::terminal::{Outcome, counted, say};
use super::{batch, rewrite};

/// A fix can bring a further fault to light, as a missing `;` does. Few files need more than three rounds.
const MOST_ROUNDS: usize = 20;

/// The one fault whose fix is to the file's encoding.
const BYTE_ORDER_MARK: &str = "byte-order-mark";

/// A safe fix, all of whose edits are in one file.
struct SafeFix {
    /// The absolute path of the file.
    path: PathBuf,
    /// The hash of the bytes that the fix was made for.
    key: Key,
    edits: Vec<TextEdit>,
    drops_mark: bool,
}

/// Returns what went wrong. The check that follows reports what is left.
pub fn apply_safe_fixes(plan: &Plan, jobs: Option<NonZeroUsize>) -> Vec<String> {
    if plan.asked().iter().any(|file| file.input.origin == Origin::Stdin) {
        return vec!["`--fix` cannot change standard input".into()];
    }
    let has_fixes = |file: &&Planned| matches!(file.input.format(), Some(Format::Wgsl | Format::Wesl));
    let mut roots: Vec<_> = plan.asked().iter().filter(has_fixes).collect();
    let mut writable: BTreeSet<_> = roots
        .iter()
        .filter(|file| plan.may_rewrite(&file.input))
        .map(|file| absolute(&file.input.path))
        .collect();
    let mut fixed = BTreeSet::new();
    let mut count = 0;
    let mut errors = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        let mut unfinished = Vec::new();
        batch::run(
            &Checker::new(disk::setup(&plan.gate)).worker(),
            &roots,
            jobs,
            |worker, root| safe_fixes_of(worker, root),
            |&root, mut fixes| {
                fixes.retain(|fix| writable.contains(&fix.path));
                if !fixes.is_empty() {
                    unfinished.push(root);
                }
                for fix in fixes {
                    by_file.entry(fix.path.clone()).or_default().push(fix);
                }
            },
        );
        for (path, fixes) in by_file {
            match apply(&path, &fixes) {
                Ok(applied) => {
                    count += applied;
                    fixed.insert(path);
                }
                Err(error) => {
                    errors.push(error);
                    writable.remove(&path);
                }
            }
        }
        roots = unfinished;
    }
    if count > 0 {
        say(
            "note",
            &format!("made {} in {}", counted(count as u64, "change"), counted(fixed.len() as u64, "file")),
        );
    }
    errors
}

/// The safe fixes of a root's errors, in itself and in what it imports.
fn safe_fixes_of(worker: &Worker, Planned { input, options, .. }: &Planned) -> Vec<SafeFix> {
    let Ok(bytes) = input.read() else { return Vec::new() };
    let root = (absolute(&input.path), Key::of_bytes(&bytes));
    let report = worker.check(&input.path, input.hint, bytes, options);
    let report = report.engine();
    let file_at = |path: Option<&str>| match path {
        Some(path) => report
            .all_imports()
            .find(|(import, _)| import == Path::new(path))
            .and_then(|(path, key)| Some((path.clone(), (*key)?))),
        None => Some(root.clone()),
    };
    let mut fixes = Vec::new();
    for error in report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error) {
        let Some(fix) = error.fixes.iter().find(|fix| fix.is_safe) else { continue };
        let Some((path, key)) = fix.edits.first().and_then(|edit| file_at(edit.path.as_deref())) else {
            continue;
        };
        fixes.push(SafeFix {
            path,
            key,
            edits: fix.edits.clone(),
            drops_mark: error.code.name == BYTE_ORDER_MARK,
        });
    }
    fixes
}

/// Returns the number of changes.
fn apply(path: &Path, fixes: &[SafeFix]) -> Outcome<usize> {
    let original = disk::read(path).map_err(|error| cannot_read(path, &error))?;
    let key = Key::of_bytes(&original);
    if fixes.iter().any(|fix| fix.key != key) {
        return Err(format!("{} changed while it was checked, so it is not fixed", path.display()));
    }
    let text = decode(&original)?;
    if fixes.iter().any(|fix| fix.drops_mark) {
        return save::unless_changed(path, &original, text.as_bytes()).map(|()| 1);
    }
    let lines = LineIndex::with_breaks(&text, shaderval_wgsl_ide::EDITOR.is_line_break);
    let replacement = |edit: &TextEdit| Replacement {
        span: lines.offset(edit.start)..lines.offset(edit.end),
        text: edit.text.clone(),
    };
    let mut replacements: Vec<_> = fixes.iter().flat_map(|fix| &fix.edits).map(replacement).collect();
    replacements
        .sort_by(|a, b| (a.span.start, a.span.end, &a.text).cmp(&(b.span.start, b.span.end, &b.text)));
    // Several faults may want one change, such as an `enable`. One that overlaps another waits for the next round.
    replacements.dedup_by(|later, earlier| later == earlier || later.span.start < earlier.span.end);
    let fixed = Replacement::apply(&replacements, &text);
    save::unless_changed(path, &original, &rewrite::encoded_like(&original, &fixed))
        .map(|()| replacements.len())
}
