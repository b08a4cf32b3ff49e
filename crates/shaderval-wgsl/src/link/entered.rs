//! What a file brings to any shader that uses one of its declarations.

use shaderval_engine::Db;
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

/// Whether a file's text has a fault that counts whichever of its declarations are used.
pub fn has_errors(module: &Module) -> bool {
    module.errors.iter().any(|error| error.problem != Problem::Redeclaration)
        || module.origins.as_ref().is_some_and(|origins| !origins.errors.is_empty())
}

/// Whether entering the file can bring anything.
#[salsa::tracked(returns(copy))]
pub fn is_notable<'db>(db: &'db dyn Db, form: Form<'db>) -> bool {
    let module = form.parsed(db);
    has_errors(module)
        || !module.directives.is_empty()
        || module.items.iter().any(|item| matches!(item.kind, ItemKind::Assert(_)))
        || visibility::may_apply(module)
        || form.file(db).layout(db).has_forms() && !naga_oil::faults(db, form).is_empty()
}

impl<'db> Entered<'db> {
    pub fn new(db: &'db dyn Db, form: Form<'db>, root: File<'db>, asker: &mut Asker<'_>) -> Self {
        let mut entered = Self::default();
        if !is_notable(db, form) {
            return entered;
        }
        let module = form.parsed(db);
        entered.directives.extend(
            (0..module.directives.len())
                .filter(|&position| asker.is_on(db, module, module.directives[position].region)),
        );
        if form.file(db).layout(db).has_forms() {
            // Its assertions are compiled with all its other declarations.
            return Self { findings: naga_oil::faults(db, form).clone(), ..entered };
        }
        for (item, outline) in module.items.iter().zip(&items(db, form).all) {
            if matches!(item.kind, ItemKind::Assert(_)) && outline.condition.holds(asker) {
                entered.assertions.push(outline.declaration);
            }
        }
        if visibility::may_apply(module) {
            entered.findings = visibility::check(db, form, root, asker);
        }
        entered
    }
}
