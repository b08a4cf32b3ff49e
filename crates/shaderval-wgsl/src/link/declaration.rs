//! One declaration with all its branches, the features that it can see, and its variants.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use salsa::SalsaValue;
use shaderval_engine::{Db, Key, Reservation};
use shaderval_wgsl_syntax::{Module, Name, TokenKind};

use super::binding::{Binding, Lead};
use super::definitions::{Asker, Symbol, SymbolSet};
use super::forms::Form;
use super::items::{Declaration, free_names};
use super::scope::scope;
use crate::shader::Meaning;
use crate::stack::with_stack;
use crate::unit::{Extent, Unit, hash_item};
use crate::view::reads_pipeline;

/// A name in a declaration, before features decide what it means.
#[derive(SalsaValue)]
pub struct Mention<'db> {
    pub binding: Option<Arc<Binding<'db>>>,
    /// What it means if the binding gives nothing.
    pub otherwise: Meaning,
}

/// A declaration with its inner conditions applied.
#[derive(SalsaValue)]
pub struct Variant<'db> {
    pub unit: Arc<Unit>,
    pub mentions: Vec<Mention<'db>>,
    _memory: Option<Reservation>,
}

/// A declaration as it is written. Its text may be older than the file's, but it has the same tokens.
#[derive(SalsaValue)]
pub struct Written<'db> {
    module: Arc<Module>,
    position: u32,
    key: Key,
    /// The bindings of the names that it has in any branch.
    bindings: Vec<Arc<Binding<'db>>>,
    /// The number of each of those names with its position in `bindings`, sorted.
    by_name: Vec<(u32, u32)>,
    /// The binding of its own name, if something else may have that too.
    pub contested: Option<Arc<Binding<'db>>>,
    /// The wildcards that lead nowhere.
    pub broken_wildcards: Binding<'db>,
    /// The features of its inner conditions.
    features: FxHashMap<String, Symbol>,
    /// Its only variant, if it has no inner conditions.
    only: Option<Arc<Variant<'db>>>,
}

/// An edit elsewhere in the file leaves it equal, so nothing that reads it runs again.
impl PartialEq for Written<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
            && self.bindings == other.bindings
            && self.contested == other.contested
            && self.broken_wildcards == other.broken_wildcards
    }
}

impl<'db> Written<'db> {
    fn variant_of(&self, db: &dyn Db, form: Form<'db>, unit: Unit) -> Variant<'db> {
        let dialect = form.file(db).layout(db).dialect;
        let binding_of = |Name(number)| {
            let found = self.by_name.binary_search_by_key(&number, |&(number, _)| number).ok()?;
            Some(Arc::clone(&self.bindings[self.by_name[found].1 as usize]))
        };
        let mention = |&name: &Name| Mention {
            binding: binding_of(name),
            otherwise: Meaning::undeclared(self.module.name(name), dialect),
        };
        Variant { mentions: unit.names.iter().map(mention).collect(), unit: Arc::new(unit), _memory: None }
    }
}

#[salsa::tracked]
pub fn written<'db>(db: &'db dyn Db, declaration: Declaration<'db>) -> Written<'db> {
    let (form, position) = (declaration.form(db), declaration.position(db));
    let (module, scope) = (form.parsed(db), scope(db, form));
    let item = &module.items[position as usize];
    let binding_at = |token| scope.bindings.get(module.text_at(token));
    let whole = Unit::is_whole(item).then(|| Unit::whole(module, position));
    let regions = &module.regions[item.inner_regions.start as usize..item.inner_regions.end as usize];
    let features = regions.iter().flat_map(|region| region.arguments());
    let features = features
        .filter(|&token| module.kind_at(token) == TokenKind::Identifier)
        .map(|token| module.text_at(token));
    let mut written = Written {
        module: Arc::clone(module),
        position,
        key: whole.as_ref().map_or_else(
            || hash_item(module, item, Extent::Whole, &mut Vec::new()),
            |unit| unit.hash(Extent::Whole),
        ),
        bindings: Vec::new(),
        by_name: Vec::new(),
        contested: item.name.and_then(binding_at).filter(|binding| binding.ways.len() > 1).cloned(),
        broken_wildcards: scope.broken_wildcards.clone(),
        features: features.map(|name| (name.to_owned(), Symbol::of(db, name))).collect(),
        only: None,
    };
    for token in free_names(module, position as usize) {
        if let Some(binding) = binding_at(token) {
            written.by_name.push((module.name_at(token).0, written.bindings.len() as u32));
            written.bindings.push(Arc::clone(binding));
        }
    }
    written.by_name.sort_unstable();
    written.only = whole.map(|unit| Arc::new(written.variant_of(db, form, unit)));
    written
}

#[salsa::interned(revisions = usize::MAX)]
struct Switched<'db> {
    #[returns(copy)]
    declaration: Declaration<'db>,
    switches: Vec<bool>,
}

fn parse_variant<'db>(db: &'db dyn Db, declaration: Declaration<'db>, switches: &[bool]) -> Variant<'db> {
    let written = written(db, declaration);
    let unit = with_stack(|| Unit::variant(&written.module, written.position, switches));
    written.variant_of(db, declaration.form(db), unit)
}

/// `None` once the database holds as many tokens of variants as it may. They are then parsed for each use.
#[salsa::tracked(no_eq)]
fn apply_conditions<'db>(db: &'db dyn Db, switched: Switched<'db>) -> Option<Arc<Variant<'db>>> {
    let declaration = switched.declaration(db);
    let written = written(db, declaration);
    let span = written.module.items[written.position as usize].span;
    let memory = db.shared().variant_tokens.reserve((span.end - span.start) as usize)?;
    Some(Arc::new(Variant { _memory: Some(memory), ..parse_variant(db, declaration, switched.switches(db)) }))
}

/// Which of a declaration's inner regions are on.
pub fn switches<'db>(db: &'db dyn Db, declaration: Declaration<'db>, asker: &mut Asker<'_>) -> Vec<bool> {
    let written = written(db, declaration);
    if written.only.is_some() {
        return Vec::new();
    }
    let regions = written.module.items[written.position as usize].inner_regions.clone();
    written.module.switches(regions, &mut |name| asker.feature(written.features[name]))
}

pub fn variant<'db>(db: &'db dyn Db, declaration: Declaration<'db>, switches: &[bool]) -> Arc<Variant<'db>> {
    let kept = match &written(db, declaration).only {
        Some(only) => Some(only),
        None => apply_conditions(db, Switched::new(db, declaration, switches.to_vec())).as_ref(),
    };
    kept.cloned().unwrap_or_else(|| Arc::new(parse_variant(db, declaration, switches)))
}

#[salsa::tracked(no_eq, lru = 1024)]
fn place_anew<'db>(db: &'db dyn Db, switched: Switched<'db>) -> Arc<Unit> {
    let declaration = switched.declaration(db);
    Arc::new(Unit::new(declaration.form(db).parsed(db), declaration.position(db), switched.switches(db)))
}

/// A variant with the positions that its tokens have in the file's present text.
pub fn unit_as_placed<'db>(db: &'db dyn Db, declaration: Declaration<'db>, switches: &[bool]) -> Arc<Unit> {
    Arc::clone(place_anew(db, Switched::new(db, declaration, switches.to_vec())))
}

/// All that can matter to a declaration, or to anything that it reaches in any branch.
#[derive(Default, PartialEq)]
pub struct Support {
    /// The names of features and constants.
    pub symbols: SymbolSet,
    /// For naga_oil: the positions of the modules among those that its file uses.
    pub modules: SymbolSet,
    pub reads_pipeline: bool,
}

fn of_cycle(_: &dyn Db, _: salsa::Id, _: Declaration<'_>) -> Support {
    Support { symbols: SymbolSet::all(), modules: SymbolSet::all(), reads_pipeline: true }
}

#[salsa::tracked(cycle_result = of_cycle)]
pub fn support<'db>(db: &'db dyn Db, declaration: Declaration<'db>) -> Support {
    let written = written(db, declaration);
    let mut all = Support {
        symbols: written.features.values().copied().collect(),
        modules: SymbolSet::default(),
        reads_pipeline: reads_pipeline(&written.module, &written.module.items[written.position as usize]),
    };
    let mut add = |binding: &Binding<'db>, is_used: bool| {
        for way in &binding.ways {
            way.lead.for_each_end(&mut vec![&way.condition], &mut |conditions, end| {
                conditions.iter().for_each(|condition| condition.add_features(&mut all.symbols));
                match *end {
                    Lead::Item(used) if is_used => {
                        let of_used = with_stack(|| support(db, used));
                        all.symbols.add_all(&of_used.symbols);
                        all.modules.add_all(&of_used.modules);
                        all.reads_pipeline |= of_used.reads_pipeline;
                    }
                    Lead::Foreign(module, _) => all.modules.insert(Symbol(module)),
                    Lead::Constant(name) => all.symbols.insert(name),
                    _ => {}
                }
            });
        }
    };
    written.bindings.iter().for_each(|binding| add(binding, true));
    written.contested.iter().for_each(|binding| add(binding, false));
    add(&written.broken_wildcards, false);
    // What another module's declarations read is not known until it has a form.
    all.reads_pipeline |= all.modules != SymbolSet::default();
    all
}
