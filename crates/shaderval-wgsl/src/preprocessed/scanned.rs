//! The queries that find a file's directives.

use std::sync::Arc;

use shaderval_engine::{Db, ImportedFile, Settable};
use shaderval_options::{Preprocessing, Preprocessor};
use shaderval_wgsl_syntax::Module;
use shaderval_wgsl_syntax::preprocessor::{Flavour, Template};

use crate::link::text_of;
use crate::stack::with_stack;

/// `None` for a file that no preprocessor completes.
pub fn flavour_of(options: &Preprocessing) -> Option<Flavour> {
    match options.preprocessor {
        Some(Preprocessor::NagaOil) => Some(Flavour::NagaOil),
        Some(Preprocessor::Include) => Some(Flavour::Include),
        None => options.is_on().then_some(Flavour::Plain),
    }
}

#[salsa::tracked(no_eq)]
pub fn scan(db: &dyn Db, input: ImportedFile) -> Arc<Template> {
    Arc::new(Template::new(text_of(db, input)))
}

pub fn parse_branches(template: &Template, flavour: Flavour) -> Module {
    with_stack(|| shaderval_wgsl_syntax::parse(template.all_branches(flavour), flavour.syntax()))
}

/// All branches at once, for an editor. Each byte is where it is in the file.
#[salsa::tracked(no_eq)]
pub fn all_branches(db: &dyn Db, input: ImportedFile, flavour: Flavour) -> Arc<Module> {
    Arc::new(parse_branches(scan(db, input), flavour).shrunk())
}

/// Each name that a template tests or substitutes can be set as a feature or as a constant.
pub fn settable_in(template: &Template) -> impl Iterator<Item = (Settable, String)> {
    template
        .definitions()
        .flat_map(|name| [Settable::Feature, Settable::Constant].map(|kind| (kind, name.to_owned())))
}
