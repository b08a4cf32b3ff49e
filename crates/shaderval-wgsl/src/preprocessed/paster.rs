//! Makes one text of a root and the files that it pastes, under one choice of definitions.

use std::sync::Arc;

use shaderval_engine::Db;
use shaderval_options::{Options, WgslOptions};
use shaderval_wgsl_syntax::preprocessor::{DirectiveProblem, Expansion, Flavour, Template};
use shaderval_wgsl_syntax::{Module, TokenKind};

use super::reader::{Reader, parse_shader};
use super::scanned::{scan, settable_in};
use crate::check::stage_of;
use crate::link::definitions::{Asker, Definitions};
use crate::permutations::{Gathered, Gatherer, Link, Wanted};
use crate::shader::{Part, Shader};

pub struct Paster<'db> {
    db: &'db dyn Db,
    options: &'db Options,
    flavour: Flavour,
    root: &'db Template,
    reader: Reader<'db>,
    /// Some permutation was checked for more than its syntax.
    is_checked: bool,
}

/// It need not parse.
pub fn has_entry_point(module: &Module) -> bool {
    let is_stage =
        |token| module.kind_at(token) == TokenKind::At && stage_of(module.text_at(token + 1)).is_some();
    (0..module.tokens.len() as u32).any(is_stage)
}

impl<'db> Paster<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Options, flavour: Flavour, root: &'db Template) -> Self {
        let reader = Reader::new(db, &options.wesl.preprocessing, options.wesl.root_path());
        Self { db, options, flavour, root, reader, is_checked: false }
    }

    /// A file with no entry point may need what only its importers define, and with textual inclusion it may be any
    /// part of a shader.
    fn fragment(&self, mut expansion: Expansion) -> Shader {
        let errors = &mut expansion.origins.errors;
        errors
            .retain(|error| matches!(error.problem, DirectiveProblem::Unopened | DirectiveProblem::Unclosed));
        let must_parse = self.flavour == Flavour::NagaOil && self.root.definitions().next().is_none();
        let mut shader = Shader::default();
        shader.add_part(Part::root(
            expansion.parse(if must_parse { expansion.text() } else { String::new() }).into(),
        ));
        shader
    }
}

impl Gatherer for Paster<'_> {
    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, _: Wanted<'_>) -> Link {
        let mut asker = Asker::new(definitions);
        let expansion = self.reader.expand(self.flavour, self.root, &mut asker);
        let module = parse_shader(&expansion);
        let is_named = self.options.wesl.root.as_ref().is_none_or(|root| root.is_named);
        let shader = if !is_named && self.flavour != Flavour::Plain && !has_entry_point(&module) {
            self.fragment(expansion)
        } else {
            self.is_checked = true;
            Shader::of_file(Arc::new(module), options.dialect)
        };
        let functions = shader.ids().filter(|&id| shader.item(id).has_body()).count() as u32;
        Link { asked: asker.asked, functions, faults: None, shader: Some(shader) }
    }

    fn finish(&mut self) -> Gathered {
        let pasted = self.reader.probes.values().map(|&input| &**scan(self.db, input));
        Gathered {
            imports: self.reader.imports(),
            shared_imports: None,
            settable: pasted.chain([self.root]).flat_map(settable_in).collect(),
            is_only_parsed: !self.is_checked,
            is_one_fixed_shader: false,
        }
    }
}
