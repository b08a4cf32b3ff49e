//! What holds of all that an instance reaches.

use rustc_hash::FxHashSet;
use salsa::SalsaValue;
use shaderval_engine::{Db, Key};
use shaderval_stages::{LimitSet, Stage};

use super::checked::checked;
use super::declaration::variant;
use super::definitions::SymbolSet;
use super::entered::is_notable;
use super::forms::Form;
use super::instance::{Choice, Context, Instance, Purpose, Target, Uses, uses};
use super::items::items;
use super::modules::{Imported, Module};
use super::trail::{Reason, Topic, Trail, Variable};
use super::visibility::needs_host;
use crate::describe::bears_on_description;
use crate::global::Global;
use crate::shader::Meaning;
use crate::stack::with_stack;
use crate::types::Type;
use crate::unit::Extent;

/// What holds of an instance together with all that it reaches.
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
    /// It is a module-scope variable or an override.
    pub is_variable: bool,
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
                key: checked.checks.outcome.declared.key,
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
        is_variable: variable.is_some(),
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
    let mut entered = Vec::new();
    for used in &uses.names {
        let other = match used.target {
            Target::Instance(named) => named.form(db),
            Target::Hidden(holder) => holder,
            _ => continue,
        };
        if other != form && is_notable(db, other) && !entered.contains(&other) {
            entered.push(other);
        }
    }
    let context = instance.choice(db).context;
    let predeclared =
        module.mentions_of(item).iter().zip(&uses.names).filter_map(|(&token, used)| match used.target {
            Target::Undeclared(Meaning::Predeclared(predeclared)) => Some((token, predeclared)),
            _ => None,
        });
    let is_described = context.purpose == Purpose::Describe;
    let passes_handles =
        matches!(global, Some(Global::Function(it)) if it.parameters.iter().any(Type::is_handle));
    let touches_interface = below.iter().any(|named| named.is_variable)
        || is_described
            && (passes_handles
                || bears_on_description(module, item, predeclared, context.settings.extensions));
    let touch =
        touches_interface.then(|| Reason::TouchesInterface(is_described.then(|| unit.hash(Extent::Whole))));
    let trail =
        |topic, reason| Trail::new(db, instance, topic, reason, below.iter().map(|named| named.trail(topic)));
    own.trails = [
        trail(Topic::Faults, own.fault.map(Reason::Fault)),
        trail(Topic::Files, (!entered.is_empty()).then_some(Reason::Enters(entered))),
        trail(Topic::Interface, variable.map(Reason::Variable).or(touch)),
    ];
    own
}

/// A module of naga_oil, under one set of options.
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
