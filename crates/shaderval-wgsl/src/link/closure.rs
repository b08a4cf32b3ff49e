//! What holds of all that an instance reaches.
//!
//! A closure does not list what it reaches, as a chain of declarations would then take quadratic time and memory. For
//! each [`Topic`] it has a *trail*: the graph of its uses, without the declarations that neither matter nor branch. A
//! root follows the trails, so it pays only for what it has to know.

use rustc_hash::FxHashSet;
use salsa::SalsaValue;
use shaderval_engine::{Db, Key, Settable};
use shaderval_stages::{LimitSet, Stage};

use super::checked::checked;
use super::declaration::variant;
use super::definitions::SymbolSet;
use super::entered::is_notable;
use super::forms::Form;
use super::instance::{Choice, Context, Instance, Purpose, Target, Uses, uses};
use super::items::items;
use super::modules::{Imported, Module};
use super::visibility::needs_host;
use crate::describe::bears_on_description;
use crate::global::{Claim, Global};
use crate::report::MOST_CALLS_SHOWN;
use crate::shader::Meaning;
use crate::stack::with_stack;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The instances that have findings.
    Faults,
    /// The instances that use a file which has directives, assertions or faults of its own.
    Files,
    /// Module-scope variables and overrides, and the instances that name one.
    Interface,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Faults, Self::Files, Self::Interface];

    /// How many uses above what matters stay on the trail, so that a report can show the way there.
    fn shown_steps(self) -> u8 {
        if self == Self::Interface { 0 } else { MOST_CALLS_SHOWN as u8 }
    }
}

#[derive(Default, PartialEq, SalsaValue)]
pub struct Trail<'db> {
    /// The first instance on the trail. It may be the closure's own.
    pub head: Option<Instance<'db>>,
    /// If it is, the heads of the trails below.
    branches: Vec<Instance<'db>>,
    /// How many further users stay on the trail.
    steps_left: u8,
}

/// A module-scope variable or an override, as the rules of whole shaders see it.
#[derive(PartialEq)]
pub struct Variable {
    pub claim: Option<Claim>,
    /// A root that uses it must pass it on to the host.
    pub must_be_shown: bool,
    /// The name and the id by which a flag can set it.
    pub settable: Vec<(Settable, String)>,
}

#[derive(Default, PartialEq, SalsaValue)]
pub struct Closure<'db> {
    pub asked: SymbolSet,
    pub limits: LimitSet,
    /// Something that it reaches depends on itself. Nothing else here is complete then.
    pub has_cycle: bool,
    /// Something that it reaches passes a callee a pointer into a module-scope variable.
    pub lends: bool,
    trails: [Trail<'db>; Topic::ALL.len()],

    // The rest is about the instance itself.
    /// Stands for its faults, if it has any.
    pub fault: Option<Key>,
    /// The notable files that it uses, apart from its own.
    pub entered: Vec<Form<'db>>,
    pub variable: Option<Box<Variable>>,
    pub stage: Option<Stage>,
    pub is_type: bool,
    /// It passes a need for uniformity on to its callers.
    pub needs_uniformity: bool,
}

impl<'db> Closure<'db> {
    pub fn trail(&self, topic: Topic) -> &Trail<'db> {
        &self.trails[topic as usize]
    }
}

/// Stands for the faults of an instance's names, if they have any.
fn link_faults(uses: &Uses<'_>) -> Option<Key> {
    let faults = uses.names.iter().enumerate().filter_map(|(position, used)| {
        let dead = if let Target::Dead(dead) = &used.target { Some(&dead.finding) } else { None };
        let dead = dead.map(|finding| (finding.code, &finding.message.operands));
        (dead.is_some() || used.rival.is_some()).then_some((position, used.source, used.rival, dead))
    });
    let faults: Vec<_> = faults.collect();
    (!faults.is_empty() || uses.clash.is_some()).then(|| Key::of(&(faults, uses.clash)))
}

fn trail<'db>(instance: Instance<'db>, topic: Topic, matters: bool, below: &[&Closure<'db>]) -> Trail<'db> {
    let below = below.iter().map(|closure| closure.trail(topic)).filter(|trail| trail.head.is_some());
    let mut branches: Vec<_> = below.clone().filter_map(|trail| trail.head).collect();
    branches.sort_unstable_by_key(salsa::plumbing::AsId::as_id);
    branches.dedup();
    let steps = below.map(|trail| trail.steps_left).max().unwrap_or(0);
    if matters || steps > 0 || branches.len() > 1 {
        let steps_left = if matters { topic.shown_steps() } else { steps.saturating_sub(1) };
        Trail { head: Some(instance), branches, steps_left }
    } else {
        Trail { head: branches.pop(), ..Trail::default() }
    }
}

#[salsa::tracked]
pub fn closure<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Closure<'db> {
    let Some(checked) = checked(db, instance) else {
        return Closure { has_cycle: true, ..Closure::default() };
    };
    let (uses, form, declaration) = (uses(db, instance), instance.form(db), instance.declaration(db));
    let (global, summary) =
        (checked.checks.outcome.declared.global.as_ref(), checked.checks.summary.as_deref());
    let unit = &variant(db, declaration, &uses.switches).unit;
    let (module, item) = (&*unit.module, unit.item());

    let link_faults = link_faults(uses);
    // naga_oil's `override fn` has no name. Its rules need the function that it overrides.
    let is_override = item.name.is_none() && item.function().is_some();
    let is_faulty = checked.findings.is_some() || link_faults.is_some() || is_override;
    let variable =
        global.filter(|global| matches!(global, Global::Variable(_) | Global::Override(_))).map(|global| {
            Variable {
                claim: global.claim(),
                must_be_shown: needs_host(module, item) && items(db, form).marks_public,
                settable: global.settable(module.text_of(item.name_span())).collect(),
            }
        });
    let mut own = Closure {
        asked: uses.asked.clone(),
        limits: summary.iter().flat_map(|summary| &summary.sites).map(|site| site.limit).collect(),
        lends: summary.is_some_and(|summary| !summary.lent.is_empty()),
        fault: is_faulty.then(|| {
            let texts = uses.instances().filter(|_| is_override).collect::<Vec<_>>();
            Key::of(&(declaration, &uses.switches, checked.findings, link_faults, texts))
        }),
        variable: variable.map(Box::new),
        stage: if let Some(Global::Function(signature)) = global { signature.stage } else { None },
        is_type: matches!(global, Some(Global::Type(_))),
        needs_uniformity: summary.is_some_and(|summary| !summary.causes.is_empty()),
        ..Closure::default()
    };

    let below: Vec<_> = with_stack(|| uses.instances().map(|named| closure(db, named)).collect());
    for named in &below {
        own.asked.add_all(&named.asked);
        own.limits = own.limits.union(named.limits);
        own.has_cycle |= named.has_cycle;
        own.lends |= named.lends;
    }
    for used in &uses.names {
        let other = match used.target {
            Target::Instance(named) => named.form(db),
            Target::Hidden(holder) => holder,
            _ => continue,
        };
        if other != form && is_notable(db, other) && !own.entered.contains(&other) {
            own.entered.push(other);
        }
    }
    let context = instance.choice(db).context;
    let predeclared =
        module.mentions_of(item).iter().zip(&uses.names).filter_map(|(&token, used)| match used.target {
            Target::Undeclared(Meaning::Predeclared(predeclared)) => Some((token, predeclared)),
            _ => None,
        });
    let is_of_interface = own.variable.is_some()
        || below.iter().any(|named| named.variable.is_some())
        || context.purpose == Purpose::Describe
            && bears_on_description(module, item, predeclared, context.settings.extensions);
    own.trails = Topic::ALL.map(|topic| {
        let matters = match topic {
            Topic::Faults => is_faulty,
            Topic::Files => !own.entered.is_empty(),
            Topic::Interface => is_of_interface,
        };
        trail(instance, topic, matters, &below)
    });
    own
}

/// Follows the trails of one topic, and meets each instance on them once.
pub struct Walk<'db> {
    db: &'db dyn Db,
    topic: Topic,
    seen: FxHashSet<Instance<'db>>,
    waiting: Vec<Instance<'db>>,
}

impl<'db> Walk<'db> {
    pub fn new<'a>(db: &'db dyn Db, topic: Topic, starts: impl IntoIterator<Item = &'a Closure<'db>>) -> Self
    where
        'db: 'a,
    {
        let mut walk = Self { db, topic, seen: FxHashSet::default(), waiting: Vec::new() };
        starts.into_iter().for_each(|start| walk.add(start));
        walk
    }

    pub fn add(&mut self, start: &Closure<'db>) {
        self.waiting.extend(start.trail(self.topic).head.filter(|&head| self.seen.insert(head)));
    }
}

impl<'db> Iterator for Walk<'db> {
    type Item = (Instance<'db>, &'db Closure<'db>);

    fn next(&mut self) -> Option<Self::Item> {
        let instance = self.waiting.pop()?;
        let closure = closure(self.db, instance);
        self.waiting
            .extend(closure.trail(self.topic).branches.iter().filter(|&&next| self.seen.insert(next)));
        Some((instance, closure))
    }
}

#[salsa::interned(revisions = usize::MAX)]
pub struct Compilation<'db> {
    #[returns(copy)]
    module: Module<'db>,
    #[returns(copy)]
    context: Context<'db>,
}

/// What matters in the modules that naga_oil compiles for one import, whether or not the shader uses it.
#[derive(Default, PartialEq, SalsaValue)]
pub struct Compiled<'db> {
    /// The instances that have a fault, are in a cycle, or are overrides.
    pub instances: Vec<Instance<'db>>,
    pub notable: Vec<Form<'db>>,
}

impl<'db> Compiled<'db> {
    /// Gathers all that a module imports.
    pub fn of_imports(db: &'db dyn Db, module: Module<'db>, context: Context<'db>) -> Self {
        let mut all = Self::default();
        for &imported in module.imports(db) {
            if let Imported::Module(imported) = imported {
                let below = with_stack(|| compile(db, Compilation::new(db, imported, context)));
                all.instances.extend(&below.instances);
                all.notable.extend(&below.notable);
            }
        }
        let (mut instances, mut forms) = (FxHashSet::default(), FxHashSet::default());
        all.instances.retain(|&instance| instances.insert(instance));
        all.notable.retain(|&form| forms.insert(form));
        all
    }
}

/// naga_oil compiles all of each module that a shader uses.
#[salsa::tracked]
fn compile<'db>(db: &'db dyn Db, compilation: Compilation<'db>) -> Compiled<'db> {
    let (module, context) = (compilation.module(db), compilation.context(db));
    let mut all = Compiled::of_imports(db, module, context);
    let (form, choice) = (module.form(db), Choice::of_module(db, context, module));
    for item in &items(db, form).all {
        let instance = Instance::of(db, item.declaration, &choice);
        let matters = checked(db, instance).as_ref().is_none_or(|checked| {
            checked.findings.is_some()
                || link_faults(uses(db, instance)).is_some()
                || item.overrides_function
                || matches!(checked.checks.outcome.declared.global, Some(Global::Override(_)))
        });
        if matters {
            all.instances.push(instance);
        }
    }
    if is_notable(db, form) {
        all.notable.push(form);
    }
    all
}
