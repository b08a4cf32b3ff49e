//! Makes one text of a root and the files that it pastes, under one choice of definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_engine::{Db, ImportedFile, Settable};
use shaderval_options::{Options, WgslOptions};
use shaderval_wgsl_syntax::preprocessor::{Expansion, Flavour};

use super::reader::{Reader, parse_shader};
use super::scanned::{scan, settable_in};
use crate::link::definitions::{Asker, Definitions, SymbolSet};
use crate::permutations::{Gathered, Gatherer, Link, Outcome, Wanted};
use crate::shader::Shader;
use crate::whereabouts::SpotPath;

/// Makes a root's text by pasting the files that it includes.
pub struct Paster<'db> {
    db: &'db dyn Db,
    flavour: Flavour,
    root: ImportedFile,
    /// For a piece: the files that make the shader which holds it.
    holder: Option<&'db [PathBuf]>,
    reader: Reader<'db>,
    /// The constants that the links have had as macros.
    macros: SymbolSet,
}

impl<'db> Paster<'db> {
    /// `root` has the text of the file that the options are for.
    pub fn new(
        db: &'db dyn Db,
        options: &'db Options,
        flavour: Flavour,
        root: ImportedFile,
        holder: Option<&'db [PathBuf]>,
    ) -> Self {
        let path: &Path = options.wesl.root_path();
        let mut reader = Reader::new(db, &options.wesl.preprocessing, path);
        reader.needs_values = options.needs_values();
        reader.piece = holder.map(|_| (path, root));
        Self { db, flavour, root, holder, reader, macros: SymbolSet::default() }
    }

    /// A piece is pasted under its own path, as any other file of its holder is.
    fn expand(&mut self, asker: &mut Asker<'_>) -> Expansion {
        let Some(files) = self.holder else {
            return self.reader.expand(self.flavour, scan(self.db, self.root), asker);
        };
        let mut expansion = self.reader.start(self.flavour, asker);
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
        if self.flavour == Flavour::Include {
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

    fn texts(&self) -> (ImportedFile, SpotPath) {
        match self.reader.piece {
            Some((path, _)) => (crate::link::generated(self.db, b""), Some(path.to_string_lossy().into())),
            None => (self.root, None),
        }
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
