//! Checks one instance, given what its users see of the instances that it names.

use std::sync::Arc;

use salsa::plumbing::AsId;
use shaderval_engine::function::summarise;
use shaderval_engine::{Db, Key};

use super::declaration::variant;
use super::files::salt;
use super::instance::{Instance, Target, uses};
use crate::check;
use crate::function::FunctionView;
use crate::global::Declared;
use crate::shader::Checks;
use crate::stack::with_stack;
use crate::summary::Summary;
use crate::unit::Extent;
use crate::view::{Seen, Settings, Surroundings, Text};

/// The checks of one instance.
pub struct Checked {
    pub checks: Arc<Checks>,
    /// Stands for the findings, and for what was left unchecked, if there is anything of either.
    pub findings: Option<Key>,
}

/// What the check of a user reads of an instance.
pub struct Face {
    pub declared: Declared,
    summary: Option<Arc<Summary>>,
}

/// An edit that changes neither a signature nor an interface stops here.
impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        let keys =
            |face: &Self| (face.declared.key, face.summary.as_ref().map(|summary| summary.interface_key));
        keys(self) == keys(other)
    }
}

fn in_cycle<T>(_: &dyn Db, _: salsa::Id, _: Instance<'_>) -> Option<T> {
    None
}

/// `None` if the instance depends on itself.
#[salsa::tracked(cycle_result = in_cycle)]
pub fn face<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Option<Face> {
    let checks = &with_stack(|| checked(db, instance)).as_ref()?.checks;
    Some(Face { declared: checks.outcome.declared.clone(), summary: checks.summary.clone() })
}

/// `None` if the instance depends on itself.
#[salsa::tracked(no_eq, cycle_result = in_cycle)]
pub fn checked<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Option<Checked> {
    let (uses, context) = (uses(db, instance), instance.choice(db).context);
    let seen = uses.names.iter().map(|used| match used.target {
        Target::Undeclared(meaning) => meaning.seen(),
        Target::Instance(named) if let Some(face) = face(db, named) => {
            Seen::declared(&face.declared, face.summary.as_deref())
        }
        _ => Seen::Reported,
    });
    let seen: Vec<_> = seen.collect();
    let unit = &variant(db, instance.declaration(db), &uses.switches).unit;
    let file = instance.form(db).file(db);
    let surroundings = Surroundings {
        salt: salt(db, file),
        settings: Settings { is_composed: file.layout(db).has_forms(), ..context.settings },
        overrides: context.overrides.map(|overrides| overrides.values(db)),
    };
    let view = |extent| {
        let text = Text { module: &unit.module, item: unit.item(), key: unit.hash(extent) };
        surroundings.view(text, extent, seen.iter().copied())
    };
    let outcome = check::declaration(&view(Extent::Head));
    let (body_key, summary) = if unit.item().has_body() {
        let (key, summary) =
            summarise(db, &FunctionView { view: view(Extent::Whole), declared: &outcome.declared });
        (key, Some(summary))
    } else {
        (None, None)
    };
    if let Some(key) = body_key {
        db.shared().note_linked_keys(instance.as_id(), &[key]);
    }
    let has_findings = !outcome.findings.is_empty()
        || !unit.errors.is_empty()
        || outcome.declared.gap().is_some()
        || summary.is_none() && unit.item().function().is_some()
        || summary.as_ref().is_some_and(|summary| !summary.findings.is_empty() || !summary.gaps.is_empty());
    let findings = has_findings.then(|| Key::of(&(outcome.declared.key, body_key)));
    Some(Checked { checks: Arc::new(Checks { outcome, summary }), findings })
}
