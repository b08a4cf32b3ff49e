//! One text that naga_oil's conditions leave of a file, with all that is known of it without its imports.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::preprocessor::Expansion;
use shaderval_wgsl_syntax::{Item, Module, Span};

use crate::check::stage_of;
use crate::finding::Finding;
use crate::rules;
use crate::shader::{Meaning, redeclaration};
use crate::wesl::source::Source;

/// What a name means where no local hides it.
#[derive(Clone)]
pub enum Bound {
    /// It is predeclared, or unknown.
    Undeclared(Meaning),
    /// With the position of the item.
    Own(u32),
    Imported(Foreign),
}

/// A declaration of another module.
#[derive(Clone)]
pub struct Foreign {
    /// A position in [`Form::used`].
    pub module: usize,
    /// The bytes of its name.
    pub name: Range<usize>,
    /// The token in the `#import` that leads to it.
    pub import: Option<u32>,
}

/// A module that some name leads to. naga_oil passes over the other imports.
pub struct UsedModule {
    pub import_path: String,
    /// The first token that leads to it.
    pub token: u32,
}

pub struct Form {
    /// Stands for its text.
    pub key: Key,
    pub source: Source,
    /// By name, for those that are mentioned.
    pub names: Vec<Option<Bound>>,
    pub used: Vec<UsedModule>,
    /// Their tokens are the module's own.
    pub findings: Vec<Finding>,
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
pub fn parse_module(expansion: &Expansion) -> Module {
    let module = expansion.parse(expansion.text());
    let attributes: Vec<_> = module.items.iter().flat_map(|item| stage_attributes(&module, item)).collect();
    if attributes.is_empty() {
        return module;
    }
    let mut text = String::clone(&module.text);
    for bytes in attributes.into_iter().map(|span| module.bytes_of(span)) {
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }
    expansion.parse(text)
}

struct Binder<'a> {
    source: &'a Source,
    dialect: Dialect,
    used: Vec<UsedModule>,
    /// In `used`, by import path.
    positions: FxHashMap<String, usize>,
    findings: Vec<Finding>,
}

impl Form {
    pub fn new(key: Key, module: Module, dialect: Dialect) -> Self {
        let source = Source::of(module);
        let module = &source.module;
        let mut binder = Binder {
            source: &source,
            dialect,
            used: Vec::new(),
            positions: FxHashMap::default(),
            findings: Vec::new(),
        };
        let mut names = vec![None; module.names.len()];
        for &token in &module.mentions {
            names[module.name_at(token).get()].get_or_insert_with(|| binder.bind(token));
        }
        binder.find_redeclarations();
        let Binder { used, findings, .. } = binder;
        Self { key, source, names, used, findings }
    }
}

impl Binder<'_> {
    /// `token` is the name's first mention.
    fn bind(&mut self, token: u32) -> Bound {
        let Source { module, items, imports, .. } = self.source;
        let mut path = module.segments(token);
        let first = path.first().map_or("", |first| &module.text[first.clone()]);
        let own = items.get(first).filter(|_| path.len() == 1).map(|positions| positions[0]);
        let mut giving =
            imports.get(first).into_iter().flatten().map(|&position| module.imports[position as usize]);
        let import = giving.next();
        if let Some(import) = import {
            path.remove(0);
            path.insert_many(0, module.import_segments(&import));
        }
        let (name, outer) = match (own, path.split_last()) {
            (Some(position), _) => {
                let declared = module.items[position as usize].name_span().start;
                let rival = import.filter(|_| path.len() > 1);
                self.findings.extend(rival.map(|import| redeclaration(first, import.token(), declared)));
                return Bound::Own(position);
            }
            (None, Some((name, outer @ [_, ..]))) => (name.clone(), outer),
            (None, _) => return Bound::Undeclared(Meaning::undeclared(first, self.dialect)),
        };
        let import = import.map(|import| import.token());
        // naga_oil refuses even one import that stands twice.
        self.findings.extend(
            giving
                .next()
                .zip(import)
                .map(|(second, first_token)| redeclaration(first, second.token(), first_token)),
        );
        if let Some(import) = import.filter(|&import| import > token) {
            let finding = fault!(rules::LATE_IMPORT @ Span::of(import), "this import comes after its use");
            self.findings.push(*finding.related("used here", Span::of(token)));
        }
        let import_path =
            outer.iter().map(|segment| &module.text[segment.clone()]).collect::<Vec<_>>().join("::");
        let position = *self.positions.entry(import_path).or_insert_with_key(|import_path| {
            self.used.push(UsedModule { import_path: import_path.clone(), token: import.unwrap_or(token) });
            self.used.len() - 1
        });
        Bound::Imported(Foreign { module: position, name, import })
    }

    fn find_redeclarations(&mut self) {
        let Source { module, items, .. } = self.source;
        let name_of = |position: u32| module.items[position as usize].name_span().start;
        for (name, positions) in items {
            let later = positions[1..].iter();
            self.findings
                .extend(later.map(|&position| redeclaration(name, name_of(position), name_of(positions[0]))));
        }
    }
}
