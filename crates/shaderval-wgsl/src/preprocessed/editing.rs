//! What an editor needs to know of a preprocessed file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use shaderval_engine::{Db, ImportedFile};
use shaderval_options::{Options, Preprocessing, Preprocessor};
use shaderval_wgsl_syntax::preprocessor::{Flavour, Template};

use super::reader::Reader;
use super::scanned::scan;
use crate::permutations::chosen::for_each_way;

/// The files that a preprocessor would paste into one text with this one, in any branch, and this one too. For a piece,
/// those are the files of the first shader that holds it.
pub fn pasted_with(db: &dyn Db, options: &Preprocessing, path: &Path, input: ImportedFile) -> Vec<PathBuf> {
    let mut reader = Reader::new(db, options, path);
    let included = |reader: &mut Reader<'_>, template: &Template, from: Option<&str>| {
        let named = template.imports().filter(|_| options.preprocessor == Some(Preprocessor::Include));
        named.filter_map(|name| reader.included(name, from).ok()).collect::<Vec<_>>()
    };
    let mut waiting = included(&mut reader, scan(db, input), None);
    waiting.extend(reader.preludes().into_iter().flatten());
    let holder = options.holders.first().into_iter().flat_map(|holder| holder.files());
    waiting.extend(holder.filter_map(|path| reader.read(path.clone())?.ok()));
    let mut pasted = BTreeSet::from([path.to_owned()]);
    while let Some((path, template)) = waiting.pop() {
        if pasted.insert(PathBuf::from(&*path)) {
            waiting.extend(included(&mut reader, &template, Some(&path)));
        }
    }
    pasted.into_iter().collect()
}

/// The bytes of the branches that no permutation has on.
pub fn off_in_all(
    db: &dyn Db,
    template: &Template,
    flavour: Flavour,
    options: &Options,
    path: &Path,
) -> Vec<Range<usize>> {
    let mut reader = Reader::new(db, &options.wesl.preprocessing, path);
    let mut off = template.branches(flavour).into_iter().map(|branch| branch.bytes).collect::<Vec<_>>();
    let is_complete = for_each_way(db, &options.wesl, &mut |asker| {
        let origins = reader.expand(flavour, template, asker).origins;
        let own = origins.pieces.iter().filter(|piece| origins.inclusions[piece.inclusion].path.is_none());
        let starts: FxHashSet<_> = own.map(|piece| piece.bytes.start).collect();
        off.retain(|branch| origins.errors.is_empty() && !starts.contains(&branch.start));
        !off.is_empty()
    });
    off.dedup_by(|inner, outer| inner.start < outer.end);
    if is_complete { off } else { Vec::new() }
}
