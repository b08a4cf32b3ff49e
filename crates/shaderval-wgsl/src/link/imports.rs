//! Lists the files that a root's verdict depends on.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use salsa::plumbing::{AsId, FromId};
use shaderval_engine::{Db, Import, Settable, SharedImports, content_key};
use shaderval_wgsl_syntax::TokenKind;

use super::definitions::{Symbol, SymbolSet};
use super::files::{CONSTANTS, File};
use super::forms::{Form, parse_import};
use super::modules::{Imported, Module, module, requests_of};
use super::scope::scope;
use crate::preprocessed::{scan, settable_in};
use crate::stack::with_stack;

/// The features and constants that some files name, under any condition.
#[derive(Clone, Default, PartialEq)]
pub struct Named {
    features: SymbolSet,
    constants: SymbolSet,
}

impl Named {
    pub fn add_all(&mut self, other: &Self) {
        self.features.add_all(&other.features);
        self.constants.add_all(&other.constants);
    }

    pub fn settable(&self, db: &dyn Db) -> impl Iterator<Item = (Settable, String)> {
        let all = [(Settable::Feature, &self.features), (Settable::Constant, &self.constants)];
        all.into_iter()
            .flat_map(move |(kind, names)| names.iter().map(move |name| (kind, name.text(db).to_string())))
    }
}

fn settable_in_wesl(module: &shaderval_wgsl_syntax::Module) -> impl Iterator<Item = (Settable, String)> {
    let features = module.features().map(|token| (Settable::Feature, module.text_at(token).to_owned()));
    let is_path = |&&token: &&u32| module.kind_at(token) == TokenKind::Qualified;
    let inline = module.mentions.iter().filter(is_path).map(|&token| module.segments(token));
    let paths = inline.chain(module.imports.iter().map(|import| module.import_segments(import)));
    let constants = paths.filter_map(|path| match &path[..] {
        [package, name] if module.text[package.clone()] == *CONSTANTS => {
            Some((Settable::Constant, module.text[name.clone()].to_owned()))
        }
        _ => None,
    });
    features.chain(constants)
}

#[salsa::tracked]
pub fn named<'db>(db: &'db dyn Db, file: File<'db>) -> Named {
    let mut named = Named::default();
    let add = |(kind, name): (Settable, String)| {
        let names = if kind == Settable::Feature { &mut named.features } else { &mut named.constants };
        names.insert(Symbol::of(db, &name));
    };
    if file.layout(db).preprocessing.is_on() {
        settable_in(scan(db, file.input(db))).for_each(add);
    } else {
        settable_in_wesl(parse_import(db, file.input(db))).for_each(add);
    }
    named
}

/// The paths that some files' imports tried, each with a hash of what is there.
pub fn probes_of<'db>(db: &'db dyn Db, forms: impl IntoIterator<Item = Form<'db>>) -> Vec<Import> {
    let probes = forms.into_iter().flat_map(|form| &scope(db, form).probes);
    let probes: BTreeMap<_, _> = probes.map(|(path, input)| (path.as_os_str(), *input)).collect();
    probes.into_iter().map(|(path, input)| (path.into(), content_key(db, input))).collect()
}

/// A module's form, and what it imports directly.
pub fn imports_of<'db>(db: &'db dyn Db, imported: Imported<'db>) -> (Form<'db>, Vec<Imported<'db>>) {
    match imported {
        Imported::Module(module) if module.form(db).file(db).layout(db).has_forms() => {
            (module.form(db), module.imports(db).clone())
        }
        Imported::Module(module) => {
            let whole = |&file| Imported::Module(Module::new(db, Form::whole(db, file), Vec::new()));
            (module.form(db), scope(db, module.form(db)).used.iter().map(whole).collect())
        }
        Imported::Circular(request) => {
            let (form, _, requests) = requests_of(db, request);
            (form, requests.map(|request| module(db, request).imported).collect())
        }
    }
}

/// What a module and all below it have looked for, and what they name.
#[derive(Clone, Default, PartialEq)]
pub struct Reached {
    pub imports: SharedImports,
    pub named: Named,
}

/// The modules of a circle cannot point to each other's lists, so they share one of all that they reach.
#[derive(PartialEq, salsa::SalsaValue)]
struct Circle<'db> {
    members: FxHashSet<Imported<'db>>,
    reached: Reached,
}

#[salsa::interned(revisions = usize::MAX)]
struct Member<'db> {
    #[returns(copy)]
    module: Imported<'db>,
}

#[salsa::tracked]
fn circle_around<'db>(db: &'db dyn Db, start: Member<'db>) -> Circle<'db> {
    let start = start.module(db);
    let (mut waiting, mut importers) = (vec![start], FxHashMap::from_iter([(start, Vec::new())]));
    let (mut forms, mut all_named) = (Vec::new(), Named::default());
    while let Some(importer) = waiting.pop() {
        let (form, below) = imports_of(db, importer);
        forms.push(form);
        all_named.add_all(named(db, form.file(db)));
        for imported in below {
            importers
                .entry(imported)
                .or_insert_with(|| {
                    waiting.push(imported);
                    Vec::new()
                })
                .push(importer);
        }
    }
    let (mut waiting, mut members) = (vec![start], FxHashSet::from_iter([start]));
    while let Some(member) = waiting.pop() {
        waiting.extend(importers[&member].iter().filter(|&&importer| members.insert(importer)));
    }
    Circle {
        members,
        reached: Reached { imports: SharedImports::new(probes_of(db, forms), Vec::new()), named: all_named },
    }
}

/// Another member whose circle was last found to hold this one. It is only a guess, which saves a search for each.
#[salsa::tracked(no_eq)]
fn likely_companion<'db>(_db: &'db dyn Db, _member: Member<'db>) -> Mutex<Option<salsa::Id>> {
    Mutex::new(None)
}

fn reached_from_circle<'db>(db: &'db dyn Db, module: Imported<'db>) -> Reached {
    let guess_of =
        |module| likely_companion(db, Member::new(db, module)).lock().unwrap_or_else(PoisonError::into_inner);
    let guess = *guess_of(module);
    let known = guess.map(|companion| circle_around(db, Member::from_id(companion)));
    let circle = known.filter(|circle| circle.members.contains(&module)).unwrap_or_else(|| {
        let start = Member::new(db, module);
        let circle = circle_around(db, start);
        circle.members.iter().for_each(|&member| *guess_of(member) = Some(start.as_id()));
        circle
    });
    circle.reached.clone()
}

fn in_circle<'db>(db: &'db dyn Db, _: salsa::Id, module: Module<'db>) -> Reached {
    reached_from_circle(db, Imported::Module(module))
}

#[salsa::tracked(cycle_result = in_circle)]
fn reached<'db>(db: &'db dyn Db, module: Module<'db>) -> Reached {
    let (form, below) = imports_of(db, Imported::Module(module));
    let mut all = with_stack(|| reached_through(db, probes_of(db, [form]), below));
    all.named.add_all(named(db, form.file(db)));
    all
}

/// Joins what some modules reach with further imports.
pub fn reached_through<'db>(db: &'db dyn Db, own: Vec<Import>, below: Vec<Imported<'db>>) -> Reached {
    let (mut lists, mut all_named) = (Vec::new(), Named::default());
    let mut add = |reached: &Reached| {
        lists.push(reached.imports.clone());
        all_named.add_all(&reached.named);
    };
    for imported in below {
        match imported {
            Imported::Module(module) => add(reached(db, module)),
            circular => add(&reached_from_circle(db, circular)),
        }
    }
    Reached { imports: SharedImports::new(own, lists), named: all_named }
}
