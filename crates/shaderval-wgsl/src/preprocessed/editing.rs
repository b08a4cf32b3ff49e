//! A preprocessed file as an editor sees it: with all its branches at once, and each byte where it is.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_engine::Db;
use shaderval_options::Options;
use shaderval_wgsl_syntax::preprocessor::{Expansion, Flavour, Template};

use super::reader::{Definitions, Reader};
use super::scanned::{Scanned, flavour_of};
use crate::wesl::chosen::for_each_way;
use crate::wesl::files::{FileId, Files};
use crate::wesl::names::Names;
use crate::wesl::source::Source;

pub struct Editing {
    pub flavour: Flavour,
    template: Template,
}

impl Editing {
    /// `None` for a file that no preprocessor completes.
    pub fn new(text: &str, options: &Options) -> Option<Self> {
        flavour_of(&options.wesl).map(|flavour| Self { flavour, template: Template::new(text.to_owned()) })
    }

    pub fn text(&self) -> String {
        self.template.all_branches(self.flavour)
    }

    /// Whether no other file can name the file's declarations when it is a root.
    pub fn is_closed(&self) -> bool {
        self.template.is_closed(self.flavour)
    }

    /// `root` is parsed from [`Self::text`].
    pub fn names<'db>(
        &self,
        db: &'db dyn Db,
        options: &'db Options,
        path: &Path,
        root: Arc<Source>,
    ) -> Names<'db> {
        let flavour = self.flavour;
        let load = move |input| Some(Scanned::of(db, input)?.map(|file| file.all_branches(flavour)));
        let mut names =
            Names::new(Files::new(db, Box::new(load), &options.wesl, path, root), options.wgsl.dialect);
        let mut reader = Reader::new(db, &options.wesl.preprocessing, path);
        let included = |reader: &mut Reader<'_>, template: &Template, from: Option<&str>| {
            let named = template.imports().filter(|_| flavour == Flavour::Include);
            named.filter_map(|name| reader.included(name, from).ok()).collect::<Vec<_>>()
        };
        let mut waiting = included(&mut reader, &self.template, None);
        waiting.extend(reader.preludes().into_iter().flatten());
        let mut seen = FxHashSet::default();
        names.one_scope.push(FileId::ROOT);
        while let Some((path, file)) = waiting.pop() {
            if seen.insert(Arc::clone(&path)) {
                names.one_scope.extend(names.files.beside_root(Path::new(&*path)));
                waiting.extend(included(&mut reader, &file.template, Some(&path)));
            }
        }
        names
    }
}

/// The bytes of the branches that no permutation has on.
pub fn off_in_all(db: &dyn Db, editing: &Editing, options: &Options, path: &Path) -> Vec<Range<usize>> {
    let mut reader = Reader::new(db, &options.wesl.preprocessing, path);
    let preludes = reader.preludes();
    let mut off = editing.template.branches(editing.flavour);
    let is_complete = for_each_way(&options.wesl, &mut |choice| {
        let mut expansion = Expansion::new(editing.flavour);
        let host = &mut Definitions { choice, reader: &mut reader };
        for (path, prelude) in preludes.iter().flatten() {
            expansion.add_prelude(Arc::clone(path), &prelude.template, host);
        }
        expansion.add(&editing.template, host);
        let origins = &expansion.origins;
        let own = origins.pieces.iter().filter(|piece| origins.inclusions[piece.inclusion].path.is_none());
        let starts: FxHashSet<_> = own.map(|piece| piece.bytes.start).collect();
        off.retain(|branch| origins.errors.is_empty() && !starts.contains(&branch.start));
        !off.is_empty()
    });
    off.dedup_by(|inner, outer| inner.start < outer.end);
    if is_complete { off } else { Vec::new() }
}
