//! An instance: a declaration with values for all that it can see. What its names mean follows from those.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use salsa::SalsaValue;
use shaderval_engine::Db;
use smallvec::SmallVec;

use super::binding::{Among, Binding, Dead, Lead, Picked, Source, Way};
use super::declaration::{Mention, support, switches, variant, written};
use super::definitions::{Asker, Definitions, Symbol, SymbolSet};
use super::files::File;
use super::forms::Form;
use super::items::{Declaration, items};
use super::modules::{Imported, Module};
use super::paths::undeclared;
use super::texts::generated;
use crate::predeclared::Predeclared;
use crate::rules;
use crate::shader::Meaning;
use crate::view::Settings;

/// The values that `--override` gives. Only a check of pipelines has them.
#[salsa::interned(revisions = usize::MAX)]
pub struct Overrides<'db> {
    pub values: BTreeMap<String, String>,
}

/// What a link is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    #[default]
    Check,
    /// It also finds the declarations that need an extension.
    Describe,
    /// Names that are switched off or not visible still mean something.
    Edit,
}

/// What holds for all the declarations of one shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, SalsaValue)]
pub struct Context<'db> {
    pub settings: Settings,
    pub overrides: Option<Overrides<'db>>,
    pub purpose: Purpose,
}

/// All that decides what the declarations of one file are.
#[derive(Clone, PartialEq, Eq, Hash, SalsaValue)]
pub struct Choice<'db> {
    pub context: Context<'db>,
    pub definitions: Definitions,
    /// For naga_oil: the modules that the file uses, each after its position among those.
    modules: SmallVec<[(u32, Imported<'db>); 2]>,
}

impl<'db> Choice<'db> {
    pub fn of_features(context: Context<'db>, definitions: Definitions) -> Self {
        Self { context, definitions, modules: SmallVec::new() }
    }

    /// The definitions are already applied to the module's form.
    pub fn of_module(db: &'db dyn Db, context: Context<'db>, module: Module<'db>) -> Self {
        let modules = (0..).zip(module.imports(db).iter().copied()).collect();
        Self { context, definitions: Definitions::default(), modules }
    }
}

/// A declaration, with values for the features that it can see.
#[salsa::interned(revisions = usize::MAX)]
pub struct Instance<'db> {
    #[returns(copy)]
    pub declaration: Declaration<'db>,
    pub choice: Choice<'db>,
}

impl<'db> Instance<'db> {
    /// Leaves out of the choice what the declaration cannot see, so that more permutations share the instance.
    #[inline]
    pub fn of(db: &'db dyn Db, declaration: Declaration<'db>, choice: &Choice<'db>) -> Self {
        let support = support(db, declaration);
        let overrides = choice.context.overrides.filter(|_| support.reads_pipeline);
        let is_seen = |&(position, _): &(u32, _)| support.modules.contains(Symbol(position));
        let seen = Choice {
            context: Context { overrides, ..choice.context },
            definitions: choice.definitions.within(&support.symbols),
            modules: choice.modules.iter().copied().filter(is_seen).collect(),
        };
        Self::new(db, declaration, seen)
    }

    pub fn form(self, db: &'db dyn Db) -> Form<'db> {
        self.declaration(db).form(db)
    }
}

/// What a name means in an instance.
#[derive(SalsaValue)]
pub enum Target<'db> {
    /// The name is predeclared, or unknown.
    Undeclared(Meaning),
    Instance(Instance<'db>),
    Dead(Arc<Dead<'db>>),
    /// A syntax error in this file may have hidden the declaration.
    Hidden(Form<'db>),
}

/// What one name in an instance means, and where that meaning comes from.
#[derive(SalsaValue)]
pub struct Used<'db> {
    pub target: Target<'db>,
    pub source: Source,
    /// What gives the name a second meaning.
    pub rival: Option<Source>,
}

/// What all the names in an instance mean.
#[derive(SalsaValue)]
pub struct Uses<'db> {
    pub switches: Vec<bool>,
    /// One for each mention of the variant.
    pub names: Vec<Used<'db>>,
    /// Two things that both have the declaration's own name.
    pub clash: Option<(Source, Source)>,
    pub asked: SymbolSet,
}

impl<'db> Uses<'db> {
    pub fn instances(&self) -> impl Iterator<Item = Instance<'db>> {
        self.names.iter().filter_map(|used| match used.target {
            Target::Instance(instance) => Some(instance),
            _ => None,
        })
    }
}

/// Resolves the names in one instance, or those that a root passes on.
pub struct Resolver<'a, 'db> {
    pub db: &'db dyn Db,
    pub file: File<'db>,
    pub choice: &'a Choice<'db>,
    pub asker: Asker<'a>,
}

impl<'db> Resolver<'_, 'db> {
    fn dead(&self, dead: Arc<Dead<'db>>) -> Target<'db> {
        match dead.unknown {
            Some((_, Among::Items(holder))) if items(self.db, holder).may_lack_items => {
                Target::Hidden(holder)
            }
            _ => Target::Dead(dead),
        }
    }

    /// A member of `constants` is the one declaration of a generated file.
    fn constant(&mut self, name: Symbol) -> Target<'db> {
        let db = self.db;
        let (value, name) = (self.asker.value(name), name.text(db));
        let Some(value) = value else {
            if !self.file.layout(db).needs_values {
                return Target::Undeclared(Meaning::Predeclared(&Predeclared::Unknown));
            }
            let finding = fault!(rules::MISSING_CONSTANT, "the constant `{}` has no value", name);
            return Target::Dead(Arc::new(Dead::new(finding.hint(format!("pass `--constant {name}=…`")))));
        };
        let input = generated(db, format!("const {name} = {};", value.text(db)).as_bytes());
        let file =
            File::new(db, self.file.project(db), input, PathBuf::from("<constants>"), PathBuf::new(), false);
        Target::Instance(Instance::of(db, Declaration::new(db, Form::whole(db, file), 0), self.choice))
    }

    fn foreign(&self, position: u32, name: &str) -> Target<'db> {
        let db = self.db;
        let found = self.choice.modules.binary_search_by_key(&position, |&(position, _)| position);
        let Imported::Module(module) = self.choice.modules[found.expect("the support has the module")].1
        else {
            let finding =
                fault!(rules::IMPORT_CIRCLE, "this module imports itself, directly or through others");
            return Target::Dead(Arc::new(Dead::new(finding)));
        };
        match items(db, module.form(db)).named(name).next() {
            Some((_, item)) => {
                let choice = Choice::of_module(db, self.choice.context, module);
                Target::Instance(Instance::of(db, item.declaration, &choice))
            }
            None => self.dead(Arc::new(undeclared(db, module.form(db), name))),
        }
    }

    #[inline]
    pub fn target(&mut self, lead: &Lead<'db>) -> Target<'db> {
        match lead.pick(&mut self.asker) {
            &Lead::Item(declaration) => Target::Instance(Instance::of(self.db, declaration, self.choice)),
            Lead::Foreign(module, name) => self.foreign(*module, name),
            &Lead::Constant(name) => self.constant(name),
            Lead::Dead(dead) => self.dead(Arc::clone(dead)),
            _ => Target::Undeclared(Meaning::Unknown),
        }
    }

    /// naga_oil lets a file declare a name that it also imports, as long as the module does not declare it.
    fn pick<'b>(&mut self, binding: &'b Binding<'db>) -> Option<Picked<'b, 'db>> {
        let picked = binding.pick(&mut self.asker)?;
        let is_in_vain = |way: &Way<'db>| match &way.lead {
            Lead::Foreign(module, name) => matches!(self.foreign(*module, name), Target::Dead(_)),
            _ => false,
        };
        if picked.rival.is_some()
            && let [own] = binding.ways.iter().filter(|way| !is_in_vain(way)).collect::<Vec<_>>()[..]
        {
            return Some(Picked { lead: &own.lead, source: own.source, rival: None });
        }
        Some(picked)
    }

    fn used(&mut self, mention: &Mention<'db>, broken_wildcards: &Binding<'db>) -> Used<'db> {
        let undeclared =
            Used { target: Target::Undeclared(mention.otherwise), source: Source::Path, rival: None };
        if self.choice.context.purpose == Purpose::Edit {
            let lead = mention.binding.as_ref().and_then(|binding| binding.pick_leniently(&mut self.asker));
            return match lead {
                Some(lead) => Used { target: self.target(&lead), ..undeclared },
                None => undeclared,
            };
        }
        let is_unknown = matches!(mention.otherwise, Meaning::Unknown);
        let picked = match mention.binding.as_ref().and_then(|binding| self.pick(binding)) {
            // What a wildcard cannot give does not hide WGSL's own name.
            Some(Picked { lead: Lead::Dead(_), source: Source::Wildcard(_), .. }) if !is_unknown => None,
            None if is_unknown => broken_wildcards.pick(&mut self.asker),
            picked => picked,
        };
        match picked {
            None => undeclared,
            Some(Picked { lead, source, rival }) => Used { target: self.target(lead), source, rival },
        }
    }
}

#[salsa::tracked(no_eq)]
pub fn uses<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Uses<'db> {
    let (declaration, choice) = (instance.declaration(db), instance.choice(db));
    let written = written(db, declaration);
    let mut resolver =
        Resolver { db, file: instance.form(db).file(db), choice, asker: Asker::new(&choice.definitions) };
    let switches = switches(db, declaration, &mut resolver.asker);
    let variant = variant(db, declaration, &switches);
    let names =
        variant.mentions.iter().map(|mention| resolver.used(mention, &written.broken_wildcards)).collect();
    let own = written.contested.as_ref().and_then(|binding| resolver.pick(binding));
    let clash = own.and_then(|own| Some((own.source, own.rival?)));
    Uses { switches, names, clash, asked: resolver.asker.asked }
}
