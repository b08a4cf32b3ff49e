//! What a file brings to any shader that uses one of its declarations.

use std::sync::Arc;

use shaderval_engine::{Db, Key};
use shaderval_wgsl_syntax::{ItemKind, Module, Problem};

use super::definitions::Asker;
use super::files::File;
use super::forms::Form;
use super::items::{Declaration, items};
use super::{naga_oil, visibility};
use crate::finding::Finding;

/// A file under one choice of features.
#[derive(Default)]
pub struct Entered<'db> {
    /// The positions of the directives that are on.
    pub directives: Vec<usize>,
    pub assertions: Vec<Declaration<'db>>,
    /// The faults of its imports and its visibility. Their tokens are the file's own.
    pub findings: Vec<Finding>,
}

/// What counts in a file whichever of its declarations are used.
pub struct Preamble {
    /// Its text may be older than the file's, but it is the same up to the end of the directives.
    pub module: Arc<Module>,
    /// The hash of that part of the text.
    key: Key,
    pub has_errors: bool,
    /// The positions of its assertions among its items.
    assertions: Vec<usize>,
    has_visibility_rules: bool,
}

/// An edit inside a body leaves it equal, unless that makes the file's first syntax error or mends its last.
impl PartialEq for Preamble {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
            && self.has_errors == other.has_errors
            && self.assertions == other.assertions
            && self.has_visibility_rules == other.has_visibility_rules
    }
}

#[salsa::tracked]
pub fn preamble<'db>(db: &'db dyn Db, form: Form<'db>) -> Preamble {
    let module = form.parsed(db);
    let end = module.directives.last().map_or(0, |last| module.bytes_of(last.span).end);
    let is_assertion = |&position: &usize| matches!(module.items[position].kind, ItemKind::Assert(_));
    Preamble {
        module: Arc::clone(module),
        key: Key::of_bytes(&module.text.as_bytes()[..end]),
        has_errors: module.errors.iter().any(|error| error.problem != Problem::Redeclaration)
            || module.origins.as_ref().is_some_and(|origins| !origins.errors.is_empty()),
        assertions: (0..module.items.len()).filter(is_assertion).collect(),
        has_visibility_rules: visibility::may_apply(module),
    }
}

/// Whether entering the file can bring anything.
#[salsa::tracked(returns(copy))]
pub fn is_notable<'db>(db: &'db dyn Db, form: Form<'db>) -> bool {
    let preamble = preamble(db, form);
    preamble.has_errors
        || !preamble.module.directives.is_empty()
        || !preamble.assertions.is_empty()
        || preamble.has_visibility_rules
        || form.file(db).layout(db).has_forms() && !naga_oil::faults(db, form).is_empty()
}

impl<'db> Entered<'db> {
    pub fn new(db: &'db dyn Db, form: Form<'db>, root: File<'db>, asker: &mut Asker<'_>) -> Self {
        let mut entered = Self::default();
        if !is_notable(db, form) {
            return entered;
        }
        let Preamble { module, assertions, has_visibility_rules, .. } = preamble(db, form);
        entered.directives.extend(
            (0..module.directives.len())
                .filter(|&position| asker.is_on(db, module, module.directives[position].region)),
        );
        if form.file(db).layout(db).has_forms() {
            // Its assertions are compiled with all its other declarations.
            return Self { findings: naga_oil::faults(db, form).clone(), ..entered };
        }
        for &position in assertions {
            let outline = &items(db, form).all[position];
            if outline.condition.holds(asker) {
                entered.assertions.push(outline.declaration);
            }
        }
        if *has_visibility_rules {
            entered.findings = visibility::check(db, form, root, asker);
        }
        entered
    }
}
