//! Files that stay in one database while they change: for a `Library`, watch mode and the language server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;
use shaderval_engine::{
    Contents, Database, Db, ImportedFile, KEY_LIFETIME, Key, Report, SharedImports, SharedKey, SourceFile,
    Transient, content_key,
};
use shaderval_options::{Format, Options, normal};

use crate::detect::Hint;
use crate::stats::Stats;
use crate::verdict::{Answer, Verdict, Verdicts};

/// A set of files that are edited and asked about again and again.
pub struct LiveFiles {
    db: Database,
    files: BTreeMap<PathBuf, File>,
    /// salsa frees no input, so those of removed files serve the next ones.
    spare: Vec<SourceFile>,
    /// The files whose imports have changed.
    affected: BTreeSet<PathBuf>,
    /// Every path that an import has looked for, and those not yet taken.
    known_imports: BTreeSet<PathBuf>,
    new_imports: BTreeSet<PathBuf>,
    /// The lists of imports that have been read since the last change of an import.
    seen_lists: FxHashSet<Key>,
    has_changed: bool,
    /// Since the keys were last renewed.
    revisions: u32,
    stats: Stats,
}

struct File {
    /// Or the verdict on a file that is no shader itself: it holds some, or is in no known format.
    input: Result<SourceFile, Box<Verdict>>,
    /// A file that holds shaders keeps its bytes, since they are checked again when their imports change.
    host: Option<(Hint, Vec<u8>)>,
    options: Arc<Options>,
    is_reported: bool,
    /// The keys of its last report.
    keys: Arc<[Key]>,
    /// All that its last report looked for.
    imports: SharedImports,
}

fn can_be_imported(format: Format) -> bool {
    matches!(format, Format::Wgsl | Format::Wesl)
}

impl LiveFiles {
    pub fn new(db: Database) -> Self {
        Self {
            db,
            files: BTreeMap::new(),
            spare: Vec::new(),
            affected: BTreeSet::new(),
            known_imports: BTreeSet::new(),
            new_imports: BTreeSet::new(),
            seen_lists: FxHashSet::default(),
            has_changed: false,
            revisions: 0,
            stats: Stats::default(),
        }
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    /// Adds or replaces a file. Returns whether anything changed.
    pub fn set(&mut self, hint: Hint, path: PathBuf, bytes: Vec<u8>, options: &Arc<Options>) -> bool {
        let inside = self.db.check_inside(hint, &bytes, options);
        let holds_shaders =
            |verdict: &Verdict| verdict.report.holding.as_ref().is_some_and(|holding| !holding.is_empty());
        let host = inside.as_ref().is_some_and(holds_shaders).then(|| (hint, bytes.clone()));
        let format = inside.map_or_else(|| Verdict::admit(hint, &bytes), |verdict| Err(Box::new(verdict)));
        let is_unchanged = self.files.get(&path).is_some_and(|file| match (&file.input, &format) {
            (Ok(old), &Ok(format)) => {
                old.format(&self.db) == format
                    && old.options(&self.db) == options
                    && *old.bytes(&self.db) == bytes
            }
            (Err(old), Err(new)) => old == new && file.options == *options && file.host == host,
            _ => false,
        });
        if is_unchanged {
            return false;
        }
        let old = self.files.remove(&path);
        let keys = old.as_ref().map(|file| Arc::clone(&file.keys)).unwrap_or_default();
        self.spare.extend(old.and_then(|file| file.input.ok()));
        let bytes = Arc::new(bytes);
        if format.as_ref().is_ok_and(|&format| can_be_imported(format)) {
            self.set_import(&normal(&path), Contents::Bytes(Arc::clone(&bytes)));
        }
        let input = format.map(|format| self.input(format, bytes, options));
        let options = Arc::clone(options);
        self.files.insert(
            path,
            File { input, host, options, is_reported: false, keys, imports: SharedImports::default() },
        );
        true
    }

    fn set_import(&mut self, path: &Path, contents: Contents) {
        if !ImportedFile::set(&mut self.db, path, contents) {
            return;
        }
        self.has_changed = true;
        self.seen_lists.clear();
        if !self.known_imports.contains(path) {
            return;
        }
        let mut known = FxHashMap::default();
        for (importer, file) in &mut self.files {
            if file.imports.has(path, &mut known) {
                file.is_reported = false;
                self.affected.insert(importer.clone());
            }
        }
    }

    fn input(&mut self, format: Format, bytes: Arc<Vec<u8>>, options: &Arc<Options>) -> SourceFile {
        let contents = Transient::shared(bytes);
        let Some(file) = self.spare.pop() else {
            return SourceFile::new(&self.db, format, contents, Arc::clone(options));
        };
        file.set_contents(&mut self.db).to(contents);
        // To salsa, setting an equal value is a change too.
        if file.format(&self.db) != format || file.options(&self.db) != options {
            file.set_format(&mut self.db).to(format);
            file.set_options(&mut self.db).to(Arc::clone(options));
        }
        self.has_changed = true;
        file
    }

    /// Returns whether there was such a file.
    pub fn remove(&mut self, path: &Path) -> bool {
        let removed = self.files.remove(path);
        self.affected.remove(path);
        if let Some(File { input: Ok(file), .. }) = removed {
            file.contents(&self.db).clear();
            self.spare.push(file);
            if can_be_imported(file.format(&self.db)) {
                self.reload(&normal(path));
            }
        }
        removed.is_some()
    }

    /// The paths of all files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Every path that an import has looked for.
    pub fn imports(&self) -> BTreeSet<PathBuf> {
        self.known_imports.clone()
    }

    /// The paths that imports have looked for since the last call, and never before.
    pub fn take_new_imports(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.new_imports)
    }

    /// Lets imports see a file as it is on disk.
    pub fn reload(&mut self, path: &Path) {
        self.set_import(path, self.db.shared().files.read(path));
    }

    /// The files whose imports have changed since the last call.
    pub fn take_affected(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.affected)
    }

    /// Only interning renews a key's place in salsa's queue. Without this, an edit to a file that was long
    /// unchanged would check all its functions, and its keys would block the recycling of others.
    fn renew_keys_if_due(&mut self) {
        self.revisions += u32::from(std::mem::take(&mut self.has_changed));
        if self.revisions >= KEY_LIFETIME / 2 {
            let reported = self.files.values().flat_map(|file| file.keys.iter().copied());
            for key in reported.chain(self.db.shared().linked_keys()) {
                SharedKey::new(&self.db, key);
            }
            self.revisions = 0;
        }
    }

    /// The answer under other options than the file's own, which it keeps.
    pub fn answer_under(&mut self, path: &Path, options: &Arc<Options>) -> Option<Answer> {
        let file = self.files.get(path)?;
        let own = Arc::clone(&file.options);
        match (&file.input, &file.host) {
            (&Ok(input), _) if own != *options => {
                input.set_options(&mut self.db).to(Arc::clone(options));
                let answer = self.answer(path);
                input.set_options(&mut self.db).to(own);
                self.has_changed = true;
                answer
            }
            (_, Some((hint, bytes))) => self.db.check_inside(*hint, bytes, options).map(Answer::fresh),
            _ => self.answer(path),
        }
    }

    pub fn answer(&mut self, path: &Path) -> Option<Answer> {
        self.renew_keys_if_due();
        let file = self.files.get_mut(path)?;
        let has_changed =
            |(path, key): &(PathBuf, _)| content_key(&self.db, ImportedFile::at(&self.db, path)) != *key;
        if let (Err(verdict), Some((hint, bytes))) = (&mut file.input, &file.host)
            && verdict.report.all_imports().any(has_changed)
        {
            **verdict = self.db.check_inside(*hint, bytes, &file.options)?;
        }
        let verdict = file.input.clone().map_or_else(|refusal| *refusal, |input| self.db.verdict(input));
        let is_reused = std::mem::replace(&mut file.is_reported, true);
        if !is_reused {
            file.keys = Arc::clone(&verdict.report.keys);
            let Report { imports, shared_imports, .. } = &verdict.report;
            file.imports = SharedImports::new(imports.clone(), shared_imports.iter().cloned().collect());
            for (import, _) in file.imports.unseen(&mut self.seen_lists) {
                if !self.known_imports.contains(import) {
                    self.known_imports.insert(import.clone());
                    self.new_imports.insert(import.clone());
                }
            }
        }
        self.stats.count(verdict.report.functions, is_reused);
        Some(Answer { verdict, is_reused })
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        Stats { functions_checked: self.db.functions_checked(), ..self.stats }
    }
}

#[cfg(all(test, feature = "wgsl"))]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use shaderval_engine::SharedState;

    use super::*;
    use crate::languages::front_end;

    #[test]
    fn linked_functions_that_no_edit_touches_do_not_stop_the_recycling_of_keys() {
        let allocated = Arc::new(AtomicU32::new(0));
        let counter = Arc::clone(&allocated);
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::DidInternValue { .. } = event.kind {
                counter.fetch_add(1, Ordering::Relaxed);
            }
        };
        let shared = SharedState { is_long_lived: true, ..SharedState::default() };
        let mut files = LiveFiles::new(Database::new(front_end, shared, Some(Box::new(on_event))));
        let path = Path::new("a.wesl");
        let hint = Hint::of(path, None);
        let mut options = Options::default();
        options.wesl.set_root(normal(path), Format::Wesl);
        let options = Arc::new(options);
        let untouched: String = (0..200).map(|i| format!("fn untouched{i}() {{ _ = {i}; }}\n")).collect();
        let mut allocated_by = |edits: std::ops::Range<u32>| {
            for edit in edits {
                let text = format!("{untouched}fn edited() {{ _ = {edit}; }}");
                files.set(hint, path.into(), text.into(), &options);
                assert_eq!(files.answer(path).unwrap().verdict.report.diagnostics, []);
            }
            allocated.swap(0, Ordering::Relaxed)
        };
        allocated_by(0..300);
        // salsa recycles within shards, so some of those still need slots. With no recycling, each edit takes one.
        let later = allocated_by(300..600);
        assert!(later < 100, "300 edits took {later} new slots");
    }
}
