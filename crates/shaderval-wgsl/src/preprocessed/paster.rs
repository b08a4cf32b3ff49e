//! Makes one text of a root and the files that it pastes, under one choice of definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_engine::{Db, ImportedFile, Report, Settable};
use shaderval_options::{Options, WgslOptions};
use shaderval_wgsl_syntax::preprocessor::{Expansion, Flavour};

use super::reader::{Reader, parse_shader};
use super::scanned::{flavour_of, scan, settable_in};
use crate::coverage::UncheckedFiles;
use crate::link::definitions::{Asker, Definitions, SymbolSet};
use crate::link::generated;
use crate::permutations::{Gathered, Gatherer, Link, Outcome, Survey, Wanted, sweep, unusable_tables};
use crate::shader::Shader;

/// Makes a root's text by pasting the files that it includes.
pub struct Paster<'db> {
    db: &'db dyn Db,
    options: &'db Options,
    root: ImportedFile,
    /// For a shader that holds pieces: the files that make it. Its root is empty.
    holder: Option<&'db [PathBuf]>,
    reader: Reader<'db>,
    /// The constants that the links have had as macros.
    macros: SymbolSet,
}

pub fn flavour(options: &Options) -> Flavour {
    flavour_of(&options.wesl.preprocessing).unwrap_or(Flavour::Plain)
}

impl<'db> Paster<'db> {
    /// `root` has the text of the file that the options are for.
    pub fn of_root(db: &'db dyn Db, options: &'db Options, root: ImportedFile) -> Self {
        let mut reader = Reader::new(db, &options.wesl.preprocessing, options.wesl.root_path());
        reader.needs_values = options.needs_values();
        let macros = SymbolSet::default();
        Self { db, options, root, holder: None, reader, macros }
    }

    /// `piece` is a file whose text is given, and not read from its path.
    pub fn of_holder(
        db: &'db dyn Db,
        options: &'db Options,
        files: &'db [PathBuf],
        piece: Option<(&'db Path, ImportedFile)>,
    ) -> Self {
        let mut paster = Self { holder: Some(files), ..Self::of_root(db, options, generated(db, b"")) };
        paster.reader.piece = piece;
        paster
    }

    /// Checks the shader under all its permutations.
    pub fn sweep(mut self) -> (Report, UncheckedFiles) {
        let (db, options) = (self.db, self.options);
        match Survey::new(db, options, &mut self) {
            Ok(survey) => sweep(db, options, &mut self, survey),
            Err(cause) => (unusable_tables(cause), UncheckedFiles::default()),
        }
    }

    /// A piece is pasted under its own path, as any other file of its holder is.
    fn expand(&mut self, asker: &mut Asker<'_>) -> Expansion {
        let Some(files) = self.holder else {
            return self.reader.expand(flavour(self.options), scan(self.db, self.root), asker);
        };
        let mut expansion = self.reader.start(flavour(self.options), asker);
        let mut parts = self.reader.preludes();
        parts.extend(files.iter().filter_map(|path| self.reader.read(path.clone())));
        for (path, template) in parts.into_iter().flatten() {
            expansion.add_prelude(path, &template, &mut self.reader.host(asker));
        }
        expansion
    }
}

impl Gatherer for Paster<'_> {
    fn survey(&mut self, definitions: &Definitions, _: &WgslOptions) -> (SymbolSet, Option<Outcome>) {
        let mut asker = Asker::new(definitions);
        self.expand(&mut asker);
        (asker.asked, None)
    }

    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, _: Wanted<'_>) -> Link {
        let mut asker = Asker::new(definitions);
        let module = Arc::new(parse_shader(&self.expand(&mut asker)));
        if flavour(self.options) == Flavour::Include {
            asker.all_values().iter().for_each(|&(name, _)| self.macros.insert(name));
        }
        let functions = module.items.iter().filter(|item| item.has_body()).count() as u32;
        let origins = module.origins.clone();
        Link {
            asked: asker.asked,
            functions,
            interface: None,
            shader: Some(Shader::of_file(module, options.dialect)),
            origins,
        }
    }

    fn root_text(&self) -> ImportedFile {
        self.root
    }

    fn holds_pieces(&self) -> bool {
        self.holder.is_some()
    }

    fn new_files(&mut self) -> Vec<(Arc<str>, ImportedFile)> {
        self.reader.probes.iter().map(|(path, &input)| (path.to_string_lossy().into(), input)).collect()
    }

    fn finish(&mut self) -> Gathered {
        let inputs = self.reader.probes.values().chain([&self.root]);
        let is_named =
            |name: &Arc<str>| inputs.clone().any(|&input| scan(self.db, input).text.contains(&**name));
        let macros = self.macros.iter().map(|name| name.text(self.db)).filter(is_named);
        let macros = macros.map(|name| (Settable::Constant, name.to_string()));
        Gathered {
            imports: self.reader.imports(),
            settable: inputs
                .clone()
                .flat_map(|&input| settable_in(scan(self.db, input)))
                .chain(macros)
                .collect(),
            is_one_fixed_shader: false,
        }
    }
}
