//! naga_oil's modules under one choice of definitions.

use salsa::SalsaValue;
use shaderval_engine::Db;

use super::definitions::{Definitions, SymbolSet};
use super::files::File;
use super::forms::{Form, expanded};
use super::scope::scope;
use crate::stack::with_stack;

/// The definitions under which naga_oil composes a root.
#[salsa::interned(revisions = usize::MAX)]
pub struct Permutation<'db> {
    pub definitions: Definitions,
}

/// A file that is wanted under some definitions.
#[salsa::interned(revisions = usize::MAX)]
pub struct Request<'db> {
    #[returns(copy)]
    pub file: File<'db>,
    #[returns(copy)]
    pub permutation: Permutation<'db>,
}

/// A form, with the forms of all that it imports. Permutations that give it the same texts share it.
#[salsa::interned(revisions = usize::MAX)]
pub struct Module<'db> {
    #[returns(copy)]
    pub form: Form<'db>,
    /// The modules that it imports, in the order of [`Scope::used`](super::scope::Scope::used). WESL has none, as its
    /// files have one form each.
    pub imports: Vec<Imported<'db>>,
}

/// The module that an import leads to, unless the imports go round in a circle.
#[derive(Clone, Copy, PartialEq, Eq, Hash, SalsaValue)]
pub enum Imported<'db> {
    Module(Module<'db>),
    /// It imports itself, directly or through others.
    Circular(Request<'db>),
}

/// The answer to a request for a module, with the features that decided it.
#[derive(PartialEq, SalsaValue)]
pub struct Composed<'db> {
    pub imported: Imported<'db>,
    /// The definitions that it and its imports asked for.
    pub asked: SymbolSet,
    pub needs_root: bool,
}

fn in_circle<'db>(_: &'db dyn Db, _: salsa::Id, request: Request<'db>) -> Composed<'db> {
    Composed { imported: Imported::Circular(request), asked: SymbolSet::all(), needs_root: true }
}

/// The form of a file, and what it requests of the modules that it uses.
pub fn requests_of<'db>(
    db: &'db dyn Db,
    request: Request<'db>,
) -> (Form<'db>, &'db SymbolSet, impl Iterator<Item = Request<'db>>) {
    let mut permutation = request.permutation(db);
    let expanded = expanded(db, request.file(db), permutation.definitions(db));
    if !expanded.defined.is_empty() {
        let mut definitions = permutation.definitions(db).clone();
        expanded.defined.iter().for_each(|&(name, value)| definitions.set_value(name, value));
        permutation = Permutation::new(db, definitions);
    }
    let requests = scope(db, expanded.form).used.iter().map(move |&file| Request::new(db, file, permutation));
    (expanded.form, &expanded.asked, requests)
}

#[salsa::tracked(cycle_result = in_circle)]
pub fn module<'db>(db: &'db dyn Db, request: Request<'db>) -> Composed<'db> {
    let (form, asked, requests) = requests_of(db, request);
    let (mut asked, mut needs_root) = (asked.clone(), scope(db, form).needs_root);
    let import = |request| {
        let composed = module(db, request);
        asked.add_all(&composed.asked);
        needs_root |= composed.needs_root;
        composed.imported
    };
    let imports: Vec<_> = with_stack(|| requests.map(import).collect());
    Composed { imported: Imported::Module(Module::new(db, form, imports)), asked, needs_root }
}
