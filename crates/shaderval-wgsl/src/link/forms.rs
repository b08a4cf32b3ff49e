//! The parsed texts that a file can have.
//!
//! A WESL file is parsed once, with all its branches. naga_oil's conditions may cut through any syntax, so such a file
//! has one *form* for each choice of the definitions that it asks about.

use std::sync::Arc;

use shaderval_engine::{Db, ImportedFile};
use shaderval_wgsl_syntax::preprocessor::{Expansion, Flavour};
use shaderval_wgsl_syntax::{Item, Module, Span, Syntax};

use super::definitions::{Asker, Definitions, Symbol, SymbolSet};
use super::files::File;
use super::texts::text_of;
use crate::check::is_entry_point;
use crate::preprocessed::{Reader, all_branches, flavour_of, parse_shader, scan};
use crate::stack::with_stack;

/// A file under the definitions that its preprocessor asks for. A WESL file has only one form.
#[salsa::interned(revisions = usize::MAX)]
pub struct Form<'db> {
    #[returns(copy)]
    pub file: File<'db>,
    pub definitions: Definitions,
}

/// Parses a file as WESL.
#[salsa::tracked(no_eq)]
pub fn parse_import(db: &dyn Db, input: ImportedFile) -> Arc<Module> {
    Arc::new(with_stack(|| shaderval_wgsl_syntax::parse(text_of(db, input), Syntax::Wesl)).shrunk())
}

impl<'db> Form<'db> {
    /// The one form of a file that is read with all its branches.
    pub fn whole(db: &'db dyn Db, file: File<'db>) -> Self {
        Self::new(db, file, Definitions::default())
    }

    /// The asker depends on all of its text.
    pub fn parsed(self, db: &'db dyn Db) -> &'db Arc<Module> {
        let file = self.file(db);
        let layout = file.layout(db);
        match flavour_of(&layout.preprocessing) {
            None => parse_import(db, file.input(db)),
            Some(_) if layout.has_forms() => parse_form(db, self),
            Some(flavour) => all_branches(db, file.input(db), flavour),
        }
    }
}

/// What naga_oil's directives make of a file under some definitions.
#[derive(PartialEq, salsa::SalsaValue)]
pub struct Expanded<'db> {
    /// It has only the definitions that were asked for.
    pub form: Form<'db>,
    pub asked: SymbolSet,
    /// What its `#define`s give to the modules that it imports.
    pub defined: Vec<(Symbol, Symbol)>,
}

fn expansion<'db>(db: &'db dyn Db, file: File<'db>, asker: &mut Asker<'_>) -> Expansion {
    let template = scan(db, file.input(db));
    let mut reader = Reader::new(db, &file.layout(db).preprocessing, file.path(db));
    reader.needs_values = file.layout(db).needs_values;
    reader.flags = &file.layout(db).flags;
    if file.is_composed(db) {
        return reader.expand(Flavour::NagaOil, template, asker);
    }
    let mut expansion = Expansion::of_module();
    expansion.add(template, &mut reader.host(asker));
    expansion
}

#[salsa::tracked]
fn expand<'db>(db: &'db dyn Db, wanted: Form<'db>) -> Expanded<'db> {
    let (file, definitions) = (wanted.file(db), wanted.definitions(db));
    let mut asker = Asker::new(definitions);
    let defined = expansion(db, file, &mut asker).defined.into_iter().map(|(name, value)| {
        let value = value.filter(|value| !value.is_empty()).unwrap_or_else(|| true.to_string());
        (Symbol::of(db, &name), Symbol::of(db, &value))
    });
    let mut defined: Vec<_> = defined.collect();
    defined.sort_unstable();
    Expanded { form: Form::new(db, file, definitions.within(&asker.asked)), asked: asker.asked, defined }
}

/// The names that a file tests or substitutes in any branch, and the features that stand for its comparisons.
#[salsa::tracked]
fn tested(db: &dyn Db, input: ImportedFile) -> SymbolSet {
    let template = scan(db, input);
    let mut tested: SymbolSet = template.definitions().map(|name| Symbol::of(db, name)).collect();
    for branch in template.branches(Flavour::NagaOil) {
        for is_on in [false, true] {
            template.holds(&branch, Flavour::NagaOil, &mut |name| {
                tested.insert(Symbol::of(db, name));
                is_on.then(|| true.to_string())
            });
        }
    }
    tested
}

pub fn expanded<'db>(db: &'db dyn Db, file: File<'db>, definitions: &Definitions) -> &'db Expanded<'db> {
    // A prelude may test other names.
    let has_preludes = file.is_composed(db) && !file.layout(db).preprocessing.preludes.is_empty();
    let seen =
        if has_preludes { definitions.clone() } else { definitions.within(tested(db, file.input(db))) };
    expand(db, Form::new(db, file, seen))
}

/// The attributes that make a function an entry point, and those of its parameters and result.
fn stage_attributes<'a>(module: &Module, item: &'a Item) -> impl Iterator<Item = Span> + use<'a> {
    item.function().filter(|_| is_entry_point(module, item)).into_iter().flat_map(|function| {
        let of_parameters = function.parameters.iter().flat_map(|parameter| &parameter.attributes);
        let of_result = function.result.iter().flat_map(|(attributes, _)| attributes);
        item.attributes.iter().chain(of_parameters).chain(of_result).map(|attribute| attribute.span)
    })
}

/// naga_oil makes a plain function of each entry point in a module.
fn parse_module(expansion: &Expansion) -> Module {
    let module = expansion.parse(expansion.text());
    let attributes: Vec<_> = module.items.iter().flat_map(|item| stage_attributes(&module, item)).collect();
    if attributes.is_empty() {
        return module;
    }
    let mut text = module.text.to_string();
    for bytes in attributes.into_iter().map(|span| module.bytes_of(span)) {
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }
    expansion.parse(text)
}

#[salsa::tracked(no_eq)]
fn parse_form<'db>(db: &'db dyn Db, form: Form<'db>) -> Arc<Module> {
    let expansion = expansion(db, form.file(db), &mut Asker::new(form.definitions(db)));
    let parse = if expansion.is_module { parse_module } else { parse_shader };
    Arc::new(with_stack(|| parse(&expansion)).shrunk())
}
