//! Checks a piece in the shaders that hold it. Each of those is checked once, for all its pieces.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use salsa::plumbing::AsId;
use shaderval_diagnostics::{Coverage, Diagnostic, Severity};
use shaderval_engine::{Db, ImportedFile, Key, Report, Settable, SharedImports};
use shaderval_options::{Holder, Options};

use super::paster::Paster;
use crate::coverage::{Unchecked, UncheckedFiles};
use crate::rules;

/// What the check of one shader says of each file in it.
struct Held {
    /// The faults, by the path of the file that they lie in.
    faults: FxHashMap<String, Vec<Diagnostic>>,
    /// The faults of the tables of permutations, which are those of every piece.
    of_tables: Vec<Diagnostic>,
    /// It is there only if some permutations were left out.
    sample: Option<Coverage>,
    unchecked: UncheckedFiles,
    /// No directive fails. Otherwise the shader has no text, and says nothing of its pieces.
    has_text: bool,
    has_errors: bool,
    functions: u32,
    keys: Arc<[Key]>,
    settable: Vec<(Settable, String)>,
    imports: SharedImports,
}

impl Held {
    /// `piece` is a file whose text is given, and not read from its path.
    fn new(db: &dyn Db, options: &Options, files: &[PathBuf], piece: Option<(&Path, ImportedFile)>) -> Self {
        let (report, unchecked) = Paster::of_holder(db, options, files, piece).sweep();
        let has_text = report.diagnostics.iter().all(|fault| fault.code.rule != &rules::PREPROCESSOR);
        let has_errors = report.diagnostics.iter().any(|fault| fault.severity == Severity::Error);
        let mut faults = FxHashMap::<_, Vec<_>>::default();
        let mut of_tables = Vec::new();
        for fault in report.diagnostics {
            match fault.place.path.clone() {
                Some(path) => faults.entry(path).or_default().push(fault),
                None if fault.code == &rules::PERMUTATION_TABLE => of_tables.push(fault),
                None => {}
            }
        }
        Self {
            faults,
            of_tables,
            sample: report.coverage.filter(|coverage| !coverage.is_complete),
            unchecked,
            has_text,
            has_errors,
            functions: report.functions,
            keys: report.keys,
            settable: report.settable,
            imports: SharedImports::new(report.imports, Vec::new()),
        }
    }
}

/// A shader that holds pieces, with options that name none of them.
#[salsa::interned(revisions = usize::MAX)]
struct Whole<'db> {
    holder: Holder,
    options: Arc<Options>,
}

#[salsa::tracked(no_eq)]
fn check_holder<'db>(db: &'db dyn Db, whole: Whole<'db>) -> Arc<Held> {
    let options = whole.options(db);
    let mut held = Held::new(db, options, whole.holder(db).files(), None);
    // Each piece's report would repeat these lists, which takes quadratic time.
    db.shared().note_linked_keys(whole.as_id(), &std::mem::take(&mut held.keys));
    let given: FxHashSet<_> = given_names(options).collect();
    held.settable.retain(|(_, name)| given.contains(name.as_str()));
    Arc::new(held)
}

/// The names that a run will look for among those that its files can set.
fn given_names(options: &Options) -> impl Iterator<Item = &str> {
    let wesl = &options.wesl;
    let flags = options.wgsl.overrides.keys().chain(wesl.features.keys()).chain(wesl.constants.keys());
    flags.map(String::as_str).chain(wesl.permutations.iter().flat_map(|table| table.features()))
}

fn check_holders(db: &dyn Db, options: &Options, piece: ImportedFile) -> Vec<Arc<Held>> {
    let (path, holders) = (options.wesl.root_path(), &options.wesl.preprocessing.holders);
    // No other piece sees a text that is not the one at the path, such as one with its placeholders filled.
    if piece != ImportedFile::at(db, path) {
        return holders
            .iter()
            .map(|holder| Held::new(db, options, holder.files(), Some((path, piece))).into())
            .collect();
    }
    let mut shared = options.clone();
    shared.wesl.root = None;
    let preprocessing = &mut shared.wesl.preprocessing;
    preprocessing.holders.clear();
    preprocessing.preludes.truncate(options.wesl.preprocessing.preludes_before(path).len());
    let shared = Arc::new(shared);
    let check = |holder: &Holder| Arc::clone(check_holder(db, Whole::new(db, holder, &shared)));
    holders.iter().map(check).collect()
}

/// Takes the path out of each place that is in the file which is reported on.
fn as_own(mut fault: Diagnostic, own_path: &str) -> Diagnostic {
    let forget = |path: &mut Option<String>| _ = path.take_if(|path| path == own_path);
    fault.places_mut().for_each(|place| forget(&mut place.path));
    fault.fixes.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|edit| forget(&mut edit.path));
    fault
}

/// Checks a piece in each shader that holds it, and keeps the faults that are in the piece itself.
pub fn check_piece(db: &dyn Db, options: &Options, piece: ImportedFile) -> (Report, Unchecked) {
    let path = options.wesl.root_path();
    let own_path: Arc<str> = path.to_string_lossy().into();
    let unchecked_in =
        |held: &Held| held.unchecked.get(&Some(Arc::clone(&own_path))).cloned().unwrap_or_default();
    let alone = Arc::new(Held::new(db, options, &[path.to_owned()], Some((path, piece))));
    // A piece that needs nothing of its holders is done. What it breaks in one of them is found when that is checked.
    let needs_holders = alone.has_errors || !unchecked_in(&alone).bytes.is_empty();
    let mut checks = vec![alone];
    if needs_holders {
        checks.extend(check_holders(db, options, piece));
    }
    let holders = &checks[1..];
    let deciding = if holders.iter().any(|held| held.has_text) { holders } else { &checks };

    let mut seen = FxHashSet::default();
    let faults = deciding
        .iter()
        .flat_map(|held| held.faults.get(&*own_path).into_iter().flatten().chain(&held.of_tables));
    let distinct = faults.filter(|fault| seen.insert((fault.code, fault.place.position)));
    let imports = checks.iter().map(|held| held.imports.clone()).collect();
    let report = Report {
        diagnostics: distinct.map(|fault| as_own(fault.clone(), &own_path)).collect(),
        functions: deciding.iter().map(|held| held.functions).max().unwrap_or_default(),
        keys: checks.iter().flat_map(|held| held.keys.iter().copied()).collect(),
        settable: checks.iter().flat_map(|held| held.settable.iter().cloned()).collect(),
        shared_imports: Some(SharedImports::new(Vec::new(), imports)),
        coverage: deciding[0].sample.filter(|_| deciding.iter().all(|held| held.sample.is_some())),
        ..Report::default()
    };
    let unchecked =
        deciding.iter().map(|held| unchecked_in(held)).min_by_key(|unchecked| unchecked.bytes.len());
    (report, unchecked.unwrap_or_default())
}
