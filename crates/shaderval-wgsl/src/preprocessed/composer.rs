//! Makes a root's shader under one choice of definitions.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, ImportedFile, Key, Settable, imports};
use shaderval_options::Options;
use shaderval_wgsl_syntax::preprocessor::{Defined, DirectiveProblem, Expansion, Flavour, Host, Template};
use shaderval_wgsl_syntax::{Item, Module, Span, TokenKind};

use super::reader::Reader;
use super::scanned::Scanned;
use crate::check::stage_of;
use crate::shader::{Part, Shader};
use crate::wesl::chosen::Chosen;
use crate::wesl::files::Files;
use crate::wesl::link::{Choice, Linker};
use crate::wesl::names::Names;
use crate::wesl::source::Source;
use crate::wesl::{Gathered, Gatherer};

/// Bounds the memory of a root's parsed forms. Past it they are dropped, and parsed again when needed.
const MOST_BYTES: usize = 8 << 20;

pub struct Composer<'db> {
    db: &'db dyn Db,
    options: &'db Options,
    flavour: Flavour,
    root: Arc<Scanned>,
    prelude: Option<(Arc<str>, Arc<Scanned>)>,
    reader: Reader<'db>,
    forms: Forms<'db>,
    /// Some permutation was checked for more than its syntax.
    is_checked: bool,
}

/// The parsed texts that files have taken so far.
struct Forms<'db> {
    db: &'db dyn Db,
    by_key: FxHashMap<Key, Arc<Source>>,
    bytes: usize,
    /// Of the shared results that were used.
    keys: Vec<Key>,
}

pub struct Definitions<'a, 'db> {
    pub choice: &'a mut dyn Choice,
    pub reader: &'a mut Reader<'db>,
}

impl Host for Definitions<'_, '_> {
    fn definition(&mut self, name: &str) -> Option<String> {
        self.choice.constant(name).or_else(|| self.choice.feature(name).then(|| true.to_string()))
    }

    fn include(&mut self, name: &str, from: Option<&str>) -> Result<(Arc<str>, Arc<Template>), String> {
        self.reader.included(name, from).map(|(path, file)| (path, Arc::clone(&file.template)))
    }
}

/// It need not parse.
fn has_entry_point(module: &Module) -> bool {
    let is_stage =
        |token| module.kind_at(token) == TokenKind::At && stage_of(module.text_at(token + 1)).is_some();
    (0..module.tokens.len() as u32).any(is_stage)
}

/// The attributes that make a function an entry point, and those of its parameters and result.
fn stage_attributes<'a>(module: &Module, item: &'a Item) -> impl Iterator<Item = Span> + use<'a> {
    let is_entry_point =
        item.attributes.iter().any(|attribute| stage_of(module.text_at(attribute.name)).is_some());
    item.function().filter(|_| is_entry_point).into_iter().flat_map(|function| {
        let of_parameters = function.parameters.iter().flat_map(|parameter| &parameter.attributes);
        let of_result = function.result.iter().flat_map(|(attributes, _)| attributes);
        item.attributes.iter().chain(of_parameters).chain(of_result).map(|attribute| attribute.span)
    })
}

/// naga_oil makes a plain function of each entry point in a module.
fn parse_module(expansion: &Expansion) -> Source {
    let module = expansion.parse(expansion.text());
    let attributes: Vec<_> = module.items.iter().flat_map(|item| stage_attributes(&module, item)).collect();
    if attributes.is_empty() {
        return Source::of(module);
    }
    let mut text = String::clone(&module.text);
    for bytes in attributes.into_iter().map(|span| module.bytes_of(span)) {
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }
    Source::of(expansion.parse(text))
}

/// A shader that has no declaration, so that only the faults of its text are reported.
fn text_alone(module: Module) -> Shader {
    let mut shader = Shader::default();
    shader.add_part(Part::root(module.into()));
    shader
}

impl Forms<'_> {
    fn key_of(file: &Scanned, expansion: &Expansion) -> Key {
        Key::of(&(file.key, expansion.is_module, &expansion.origins.pieces, &expansion.origins.errors))
    }

    fn get(&mut self, key: Key, parse: impl FnOnce(&mut Self) -> Arc<Source>) -> Arc<Source> {
        if let Some(known) = self.by_key.get(&key) {
            return Arc::clone(known);
        }
        if self.bytes > MOST_BYTES {
            self.by_key.clear();
            self.bytes = 0;
        }
        let source = parse(self);
        self.bytes += source.module.text.len();
        self.by_key.insert(key, Arc::clone(&source));
        source
    }

    /// Other roots share it.
    fn module(&mut self, file: &Scanned, expansion: &Expansion) -> Arc<Source> {
        let key = Self::key_of(file, expansion);
        self.get(key, |forms| {
            if !file.has_room() {
                return parse_module(expansion).into();
            }
            forms.keys.push(key);
            imports::unit(forms.db, key, || {
                let source = parse_module(expansion);
                file.count_shared(&source);
                source
            })
        })
    }
}

impl<'db> Composer<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Options, flavour: Flavour, root: Arc<Scanned>) -> Self {
        let mut reader = Reader::new(db, &options.wesl.preprocessing, options.wesl.root_path());
        reader.note(&root);
        let forms = Forms { db, by_key: FxHashMap::default(), bytes: 0, keys: Vec::new() };
        Self { db, options, flavour, root, prelude: None, reader, forms, is_checked: false }
    }

    /// The error says why it cannot be read.
    pub fn read_prelude(&mut self) -> Result<(), String> {
        self.reader.prelude().transpose().map(|prelude| self.prelude = prelude)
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

    fn with_modules(&mut self, root: Arc<Source>, defined: &Defined, choice: &mut dyn Choice) -> Shader {
        let Self { db, options, reader, forms, .. } = self;
        let load = |_: &Path, input: ImportedFile| {
            Some(Scanned::of(*db, input)?.map(|file| {
                reader.note(&file);
                let mut expansion = Expansion::of_module(defined.clone());
                expansion.add(&file.template, &mut Definitions { choice, reader });
                forms.module(&file, &expansion)
            }))
        };
        let files = Files::new(*db, Box::new(load), &options.wesl, options.wesl.root_path(), root);
        let mut linker = Linker::of_whole_modules(Names::new(files, options.wgsl.dialect));
        // The texts have no conditions left.
        let shader = linker.link(&mut Chosen::default());
        let probes = std::mem::take(&mut linker.names.files.probes);
        drop(linker);
        self.reader.probes.extend(probes);
        shader
    }
}

impl Gatherer for Composer<'_> {
    fn link(&mut self, choice: &mut dyn Choice) -> Shader {
        let mut expansion = Expansion::new(self.flavour);
        let host = &mut Definitions { choice, reader: &mut self.reader };
        if let Some((path, prelude)) = &self.prelude {
            expansion.add_prelude(Arc::clone(path), &prelude.template, host);
        }
        expansion.add(&self.root.template, host);
        let key = Forms::key_of(&self.root, &expansion);
        let root = self.forms.get(key, |_| Source::of(expansion.parse(expansion.text())).into());
        let is_named = self.options.wesl.root.as_ref().is_none_or(|root| root.is_named);
        if !is_named && self.flavour != Flavour::Plain && !has_entry_point(&root.module) {
            return self.fragment(expansion);
        }
        self.is_checked = true;
        if let Some(&foreign) = root.module.errors.iter().find(|error| error.problem.needs_preprocessor()) {
            let mut module = expansion.parse(expansion.text());
            module.errors = vec![foreign];
            return text_alone(module);
        }
        match self.flavour {
            Flavour::NagaOil => self.with_modules(root, &expansion.defined, choice),
            _ => Shader::of_file(Arc::clone(&root.module), self.options.wgsl.dialect),
        }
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
        }
    }
}
