//! What other files can see of a file: its names, imports and conditions. An edit inside a body leaves all this equal.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderval_engine::Db;
use shaderval_wgsl_syntax::preprocessor::{Branch, Flavour};
use shaderval_wgsl_syntax::{Import, Module, RegionId, Segments, TokenKind, Visibility};
use smallvec::SmallVec;

use super::definitions::{Condition, Definitions};
use super::forms::Form;
use crate::check::is_entry_point;
use crate::preprocessed::scan;

/// One of the items of a file.
#[salsa::interned(revisions = usize::MAX)]
pub struct Declaration<'db> {
    #[returns(copy)]
    pub form: Form<'db>,
    #[returns(copy)]
    pub position: u32,
}

/// The names in a path such as `package::light::shade`.
pub type Names = Vec<String>;

/// Positions in a list of items or imports. Several may have one name, under different conditions.
type ByName = FxHashMap<String, SmallVec<[u32; 2]>>;

/// A declaration without its body and its position.
#[derive(PartialEq, salsa::SalsaValue)]
pub struct ItemOutline<'db> {
    pub declaration: Declaration<'db>,
    pub condition: Condition,
    pub visibility: Visibility,
    pub is_function: bool,
    pub is_entry_point: bool,
    /// It is an `override fn` of naga_oil, the only function that has no name.
    pub overrides_function: bool,
    /// An import of the file has its name too.
    pub is_also_imported: bool,
}

/// One imported name, without its position.
#[derive(PartialEq)]
pub struct ImportOutline {
    pub path: Names,
    pub name: String,
    pub condition: Condition,
    pub is_public: bool,
}

/// The lists are in the order of the module's own.
#[derive(PartialEq, salsa::SalsaValue)]
pub struct Items<'db> {
    pub all: Vec<ItemOutline<'db>>,
    pub imports: Vec<ImportOutline>,
    pub wildcards: Vec<ImportOutline>,
    pub by_name: ByName,
    pub imports_by_name: ByName,
    /// The file or its package uses `public`, so other packages see only such declarations.
    pub marks_public: bool,
    pub may_lack_items: bool,
}

impl<'db> Items<'db> {
    pub fn named(&self, name: &str) -> impl Iterator<Item = (u32, &ItemOutline<'db>)> {
        self.by_name.get(name).into_iter().flatten().map(|&position| (position, &self.all[position as usize]))
    }

    pub fn imports_named(&self, name: &str) -> impl Iterator<Item = (u32, &ImportOutline)> {
        let positions = self.imports_by_name.get(name).into_iter().flatten();
        positions.map(|&position| (position, &self.imports[position as usize]))
    }

    /// Who may name an item. In a package that marks nothing `public`, what has no keyword is public.
    pub fn visibility_of(&self, item: &ItemOutline<'_>) -> Visibility {
        match item.visibility {
            Visibility::Package if !self.marks_public => Visibility::Public,
            visibility => visibility,
        }
    }
}

/// Whether a file has `public` on a declaration or an import.
pub fn marks_public(module: &Module) -> bool {
    module.items.iter().any(|item| item.visibility == Visibility::Public)
        || module.imports.iter().any(|import| import.is_public)
}

pub fn names_in(module: &Module, segments: Segments) -> Names {
    segments.into_iter().map(|bytes| module.text[bytes].to_owned()).collect()
}

fn by_name<'a>(names: impl Iterator<Item = Option<&'a str>>) -> ByName {
    let mut positions = ByName::default();
    for (position, name) in (0..).zip(names) {
        if let Some(name) = name {
            positions.entry(name.to_owned()).or_default().push(position);
        }
    }
    positions
}

#[salsa::tracked]
pub fn items<'db>(db: &'db dyn Db, form: Form<'db>) -> Items<'db> {
    let (file, module) = (form.file(db), &**form.parsed(db));
    db.shared().note_declarations(file.input(db), module.items.len());
    let conditions = Condition::of_regions(db, module);
    let condition =
        |region: Option<RegionId>| region.map_or(Condition::ALWAYS, |id| conditions[id.get()].clone());
    // An editor reads all of naga_oil's branches at once, and each may import another thing under one name.
    let layout = file.layout(db);
    let branches = (layout.is_naga_oil() && !layout.has_forms()).then(|| {
        let template = scan(db, file.input(db));
        let conditions = Condition::of_template(db, template, Flavour::NagaOil, &Definitions::default());
        (template.branches(Flavour::NagaOil), conditions)
    });
    let branch_condition = |token: u32| {
        let (branches, conditions) = branches.as_ref()?;
        Some(conditions[Branch::innermost(branches, module.tokens[token as usize].start as usize)?].clone())
    };
    let import_outline = |import: &Import| ImportOutline {
        path: names_in(module, module.import_segments(import)),
        name: module.imported_name(import).to_owned(),
        condition: branch_condition(import.token()).unwrap_or_else(|| condition(import.region)),
        is_public: import.is_public,
    };
    let imports: Vec<_> = module.imports.iter().map(import_outline).collect();
    let imports_by_name = by_name(imports.iter().map(|import| Some(&*import.name)));
    let all = (0..).zip(&module.items).map(|(position, item)| ItemOutline {
        declaration: Declaration::new(db, form, position),
        condition: condition(item.region),
        visibility: item.visibility,
        is_function: item.function().is_some(),
        overrides_function: item.function().is_some() && item.name.is_none(),
        is_entry_point: is_entry_point(module, item),
        is_also_imported: item.name.is_some_and(|name| imports_by_name.contains_key(module.text_at(name))),
    });
    let manifest = layout.manifest_of(file.package(db));
    Items {
        all: all.collect(),
        wildcards: module.wildcards.iter().map(import_outline).collect(),
        by_name: by_name(module.items.iter().map(|item| Some(module.text_at(item.name?)))),
        imports,
        imports_by_name,
        marks_public: marks_public(module) || manifest.is_some_and(|manifest| manifest.marks_public),
        may_lack_items: module.may_lack_items,
    }
}

/// The tokens of an item whose names may mean something outside it. Where a condition takes a local away, its name does.
pub fn free_names(module: &Module, position: usize) -> impl Iterator<Item = u32> {
    let item = &module.items[position];
    let function = item.function().filter(|_| !item.inner_regions.is_empty());
    let locals = function.into_iter().flat_map(|function| module.locals_of(function));
    module.mentions_of(item).iter().copied().chain(locals.map(|local| local.token))
}

/// The names and paths in a file that may lead to another file, by their text.
#[salsa::tracked]
pub fn mentioned<'db>(db: &'db dyn Db, form: Form<'db>) -> BTreeMap<String, Names> {
    let (module, items) = (&**form.parsed(db), items(db, form));
    let is_open = !items.wildcards.is_empty() || form.file(db).layout(db).pasted.is_some();
    let mut is_seen = vec![false; module.names.len()];
    let mut mentioned = BTreeMap::new();
    for token in (0..module.items.len()).flat_map(|position| free_names(module, position)) {
        let text = module.text_at(token);
        let is_new = !std::mem::replace(&mut is_seen[module.name_at(token).get()], true);
        if is_new
            && (is_open
                || module.kind_at(token) == TokenKind::Qualified
                || items.imports_by_name.contains_key(text))
        {
            mentioned.insert(text.to_owned(), names_in(module, module.segments(token)));
        }
    }
    mentioned
}
