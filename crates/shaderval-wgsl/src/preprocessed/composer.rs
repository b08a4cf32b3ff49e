//! Makes a root's shader under one choice of definitions.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_engine::{Db, Settable};
use shaderval_options::Options;
use shaderval_wgsl_syntax::preprocessor::{DirectiveProblem, Expansion, Flavour};
use shaderval_wgsl_syntax::{Module, TokenKind};

use super::forms::Forms;
use super::link::{SoundModules, link};
use super::modules::Modules;
use super::reader::{Definitions, Reader};
use super::scanned::Scanned;
use crate::check::stage_of;
use crate::shader::{Part, Shader};
use crate::wesl::link::Choice;
use crate::wesl::{Gathered, Gatherer};

pub struct Composer<'db> {
    options: &'db Options,
    flavour: Flavour,
    root: Arc<Scanned>,
    preludes: Vec<(Arc<str>, Arc<Scanned>)>,
    reader: Reader<'db>,
    forms: Forms<'db>,
    modules: Modules,
    sound: SoundModules,
    /// Some permutation was checked for more than its syntax.
    is_checked: bool,
}

/// It need not parse.
pub fn has_entry_point(module: &Module) -> bool {
    let is_stage =
        |token| module.kind_at(token) == TokenKind::At && stage_of(module.text_at(token + 1)).is_some();
    (0..module.tokens.len() as u32).any(is_stage)
}

/// A shader that has no declaration, so that only the faults of its text are reported.
fn text_alone(module: Module) -> Shader {
    let mut shader = Shader::default();
    shader.add_part(Part::root(module.into()));
    shader
}

impl<'db> Composer<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Options, flavour: Flavour, root: Arc<Scanned>) -> Self {
        let mut reader = Reader::new(db, &options.wesl.preprocessing, options.wesl.root_path());
        reader.note(&root);
        Self {
            options,
            flavour,
            root,
            preludes: Vec::new(),
            reader,
            forms: Forms::new(db, options.wgsl.dialect),
            modules: Modules::default(),
            sound: SoundModules::default(),
            is_checked: false,
        }
    }

    /// The error says why one cannot be read.
    pub fn read_preludes(&mut self) -> Result<(), String> {
        self.preludes = self.reader.preludes().into_iter().collect::<Result<_, _>>()?;
        Ok(())
    }

    /// A file with no entry point may need what only its importers define, and with textual inclusion it may be any
    /// part of a shader.
    fn fragment(&self, mut expansion: Expansion) -> Shader {
        let errors = &mut expansion.origins.errors;
        errors
            .retain(|error| matches!(error.problem, DirectiveProblem::Unopened | DirectiveProblem::Unclosed));
        let must_parse =
            self.flavour == Flavour::NagaOil && self.root.template.definitions().next().is_none();
        text_alone(expansion.parse(if must_parse { expansion.text() } else { String::new() }))
    }
}

impl Gatherer for Composer<'_> {
    fn link(&mut self, choice: &mut dyn Choice) -> Shader {
        let mut expansion = Expansion::new(self.flavour);
        let host = &mut Definitions { choice, reader: &mut self.reader };
        for (path, prelude) in &self.preludes {
            expansion.add_prelude(Arc::clone(path), &prelude.template, host);
        }
        expansion.add(&self.root.template, host);
        let root = self.forms.get(&self.root, &expansion);
        let module = &root.source.module;
        let is_named = self.options.wesl.root.as_ref().is_none_or(|root| root.is_named);
        if !is_named && self.flavour != Flavour::Plain && !has_entry_point(module) {
            return self.fragment(expansion);
        }
        self.is_checked = true;
        if let Some(&foreign) = module.errors.iter().find(|error| error.problem.needs_preprocessor()) {
            let mut module = expansion.parse(expansion.text());
            module.errors = vec![foreign];
            return text_alone(module);
        }
        if self.flavour != Flavour::NagaOil {
            return Shader::of_file(Arc::clone(module), self.options.wgsl.dialect);
        }
        let host = &mut Definitions { choice, reader: &mut self.reader };
        self.modules.gather(root, expansion.defined, host, &mut self.forms);
        link(&self.modules, &mut self.sound)
    }

    fn learn(&mut self, faulty_files: &FxHashSet<u32>) {
        self.sound.learn(faulty_files);
    }

    fn finish(&mut self) -> Gathered {
        let names = self.reader.files.values().flat_map(|file| file.template.definitions());
        let settable = names
            .flat_map(|name| [Settable::Feature, Settable::Constant].map(|kind| (kind, name.to_owned())));
        Gathered {
            files: Vec::new(),
            settable: settable.collect(),
            probes: std::mem::take(&mut self.reader.probes).into_iter().collect(),
            keys: std::mem::take(&mut self.forms.keys),
            is_only_parsed: !self.is_checked,
            left_out: None,
        }
    }
}
