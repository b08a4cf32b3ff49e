//! The queries of a language whose files import each other.
//!
//! A link depends on the *outline* of each file that it reaches, and not on its text. The outline leaves out what
//! function bodies do, so an edit inside one body stops there, and links nothing again.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use shaderval_options::{Format, Options};

use crate::files::Contents;
use crate::inputs::{Db, ImportedFile, SourceFile};
use crate::key::Key;
use crate::shared::{Erased, SharedKey, lend, run_lent, typed};
use crate::transient::Transient;

/// The steps of such a language. None of them remembers anything.
pub trait Imports: 'static {
    /// One parsed file.
    type Source: Send + Sync + 'static;
    /// A root, linked under all its permutations.
    type Linked: Send + Sync + 'static;

    /// The error says why the bytes are not text.
    fn parse_import(bytes: &[u8]) -> Result<Self::Source, String>;

    /// `None` if the file is not text.
    fn parse_root(db: &dyn Db, file: SourceFile) -> Option<Arc<Self::Source>>;

    /// A hash of all that a link reads of a file.
    fn outline(source: &Self::Source) -> Key;

    /// Gets other files through [`outlined`].
    fn link(db: &dyn Db, root: &Root<Self::Source>) -> Self::Linked;
}

/// What is made of an imported file that has no outline, so that its users depend on all of it.
pub trait Importable: Sized + Send + Sync + 'static {
    /// The error says why the bytes are not text.
    fn parse(bytes: &[u8]) -> Result<Self, String>;
}

/// A file that is reported on, as a link sees it.
pub struct Root<Source: ?Sized> {
    pub source: Arc<Source>,
    pub format: Format,
    pub options: Arc<Options>,
}

/// `None` for an absent file. The error says why it cannot be imported.
pub type Imported<Source> = Option<Result<Arc<Source>, String>>;

type AnySource = dyn std::any::Any + Send + Sync;

/// [`Imports`] without its types, as a query cannot be generic. salsa may run a query when nobody has asked for it,
/// so its key holds these.
#[derive(Clone, Copy)]
struct Steps {
    language: TypeId,
    parse_import: fn(&[u8]) -> Result<Erased, String>,
    parse_root: fn(&dyn Db, SourceFile) -> Option<Erased>,
    outline: fn(&Erased) -> Key,
    link: fn(&dyn Db, &Root<AnySource>) -> Erased,
}

impl Steps {
    fn of<L: Imports>() -> Self {
        Self {
            language: TypeId::of::<L>(),
            parse_import: |bytes| Ok(Arc::new(L::parse_import(bytes)?)),
            parse_root: |db, file| Some(L::parse_root(db, file)?),
            outline: |source| L::outline(&typed(Arc::clone(source))),
            link: |db, root| {
                let source = typed(Arc::clone(&root.source));
                let linked =
                    L::link(db, &Root { source, format: root.format, options: Arc::clone(&root.options) });
                Arc::new(Transient::new(linked))
            },
        }
    }

    /// Only the first step is ever asked for.
    fn of_whole<T: Importable>() -> Self {
        Self {
            language: TypeId::of::<T>(),
            parse_import: |bytes| Ok(Arc::new(T::parse(bytes)?)),
            parse_root: |_, _| None,
            outline: |_| unreachable!("it has no outline"),
            link: |_, _| unreachable!("it has no root"),
        }
    }

    fn have_one_outline(self, first: &Erased, second: &Erased) -> bool {
        (self.outline)(first) == (self.outline)(second)
    }
}

impl PartialEq for Steps {
    fn eq(&self, other: &Self) -> bool {
        self.language == other.language
    }
}

impl Eq for Steps {}

impl Hash for Steps {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.language.hash(state);
    }
}

/// There is one for each input, so none is recycled.
#[salsa::interned(revisions = usize::MAX)]
struct ImportKey<'db> {
    #[returns(copy)]
    file: ImportedFile,
    #[returns(copy)]
    steps: Steps,
}

#[salsa::interned(revisions = usize::MAX)]
struct RootKey<'db> {
    #[returns(copy)]
    file: SourceFile,
    #[returns(copy)]
    steps: Steps,
}

/// Equal to another if their outlines are. salsa then keeps the newer source, and reruns nothing that read the older.
struct ImportOutline(Imported<AnySource>, Steps);

impl PartialEq for ImportOutline {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(Ok(first)), Some(Ok(second))) => self.1.have_one_outline(first, second),
            (Some(Err(first)), Some(Err(second))) => first == second,
            (first, second) => first.is_none() && second.is_none(),
        }
    }
}

/// The same for a root, with its options.
struct RootOutline(Root<AnySource>, Steps);

impl PartialEq for RootOutline {
    fn eq(&self, Self(other, _): &Self) -> bool {
        let Self(root, steps) = self;
        root.format == other.format
            && root.options == other.options
            && steps.have_one_outline(&root.source, &other.source)
    }
}

#[salsa::tracked(no_eq)]
fn parse_import<'db>(db: &'db dyn Db, key: ImportKey<'db>) -> Imported<AnySource> {
    match key.file(db).contents(db) {
        Contents::Absent => None,
        Contents::Unreadable(cause) => Some(Err(cause.clone())),
        Contents::Bytes(bytes) => Some((key.steps(db).parse_import)(bytes)),
    }
}

#[salsa::tracked]
fn outline_import<'db>(db: &'db dyn Db, key: ImportKey<'db>) -> ImportOutline {
    ImportOutline(parse_import(db, key).clone(), key.steps(db))
}

#[salsa::tracked]
fn outline_root<'db>(db: &'db dyn Db, key: RootKey<'db>) -> Option<RootOutline> {
    let file = key.file(db);
    let steps = key.steps(db);
    let source = (steps.parse_root)(db, file)?;
    Some(RootOutline(Root { source, format: file.format(db), options: Arc::clone(file.options(db)) }, steps))
}

#[salsa::tracked(no_eq)]
fn link<'db>(db: &'db dyn Db, key: RootKey<'db>) -> Option<Erased> {
    let RootOutline(root, steps) = outline_root(db, key).as_ref()?;
    Some((steps.link)(db, root))
}

fn with_type<Source: Send + Sync + 'static>(imported: &Imported<AnySource>) -> Imported<Source> {
    Some(imported.clone()?.map(typed))
}

/// The asker depends on all of the file's text.
pub fn parsed<L: Imports>(db: &dyn Db, file: ImportedFile) -> Imported<L::Source> {
    with_type(parse_import(db, ImportKey::new(db, file, Steps::of::<L>())))
}

/// As [`parsed`], for a file that has no outline.
pub fn whole<T: Importable>(db: &dyn Db, file: ImportedFile) -> Imported<T> {
    with_type(parse_import(db, ImportKey::new(db, file, Steps::of_whole::<T>())))
}

/// The file as it is now, though the asker depends only on its outline.
pub fn outlined<L: Imports>(db: &dyn Db, file: ImportedFile) -> Imported<L::Source> {
    with_type(&outline_import(db, ImportKey::new(db, file, Steps::of::<L>())).0)
}

/// The root as it was last linked: from files that have today's outlines, but may have had other bodies.
/// It keeps the root's tables, so it is not for a batch run. `None` if the root is not text.
pub fn linked<L: Imports>(db: &dyn Db, file: SourceFile) -> Option<Arc<Transient<L::Linked>>> {
    link(db, RootKey::new(db, file, Steps::of::<L>())).clone().map(typed)
}

/// Declares a query that is keyed by a hash of all that its step reads, and so is shared by all roots.
macro_rules! shared_query {
    ($(#[$doc:meta])* $name:ident, $query:ident) => {
        #[salsa::tracked(no_eq)]
        fn $query<'db>(_db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
            run_lent()
        }

        $(#[$doc])*
        pub fn $name<T: Send + Sync + 'static>(db: &dyn Db, key: Key, step: impl Fn() -> T) -> Arc<T> {
            lend(step, || $query(db, SharedKey::new(db, key)))
        }
    };
}

shared_query! {
    /// A declaration with its conditions applied.
    unit, apply_conditions
}

shared_query! {
    /// The check of a declaration, without a function's body.
    declaration, check_declaration
}

shared_query! {
    /// The conditions under which a root has its faults.
    conditions, find_conditions
}

shared_query! {
    /// A list of imports that the cache holds, held against the files. Only for a database whose files never change.
    stored_list, load_import_list
}

shared_query! {
    /// Puts a list of imports into the cache.
    store_list, store_import_list
}
