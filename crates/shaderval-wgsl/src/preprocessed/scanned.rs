//! One file with its directives found, and the query that holds it.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use shaderval_diagnostics::text;
use shaderval_engine::imports::{self, Importable, Imported};
use shaderval_engine::{Db, ImportedFile, Key};
use shaderval_options::{Preprocessor, WeslOptions};
use shaderval_wgsl_syntax::preprocessor::{Flavour, Template};

use crate::wesl::source::Source;

/// Bounds the memory that the queries hold of one file's forms. Each root keeps further ones for itself.
const MOST_SHARED_BYTES: usize = 1 << 20;

/// `None` for a file that no preprocessor completes.
pub fn flavour_of(options: &WeslOptions) -> Option<Flavour> {
    match options.preprocessing.preprocessor {
        Some(Preprocessor::NagaOil) => Some(Flavour::NagaOil),
        Some(Preprocessor::Include) => Some(Flavour::Include),
        None => options.preprocessing.is_on().then_some(Flavour::Plain),
    }
}

pub struct Scanned {
    pub template: Arc<Template>,
    /// Of its bytes.
    pub key: Key,
    shared_bytes: AtomicUsize,
    /// By flavour.
    all_branches: [OnceLock<Arc<Source>>; 3],
}

impl Importable for Scanned {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        Ok(Self {
            template: Template::new(text::decode(bytes)?.into_owned()).into(),
            key: Key::of_bytes(bytes),
            shared_bytes: AtomicUsize::new(0),
            all_branches: Default::default(),
        })
    }
}

impl Scanned {
    pub fn of(db: &dyn Db, file: ImportedFile) -> Imported<Self> {
        imports::whole(db, file)
    }

    /// With the input, which is there even if the file is not.
    pub fn at(db: &dyn Db, path: &Path) -> (ImportedFile, Imported<Self>) {
        let input = ImportedFile::at(db, path);
        (input, Self::of(db, input))
    }

    /// Whether a query may hold one more of its forms.
    pub fn has_room(&self) -> bool {
        self.shared_bytes.load(Ordering::Relaxed) < MOST_SHARED_BYTES
    }

    pub fn count_shared(&self, form: &Source) {
        self.shared_bytes.fetch_add(form.module.text.len(), Ordering::Relaxed);
    }

    /// For an editor and for lints. Its bytes are where they are in the file.
    pub fn all_branches(&self, flavour: Flavour) -> Arc<Source> {
        let parse = || {
            Source::of(shaderval_wgsl_syntax::parse(self.template.all_branches(flavour), flavour.syntax()))
                .into()
        };
        Arc::clone(self.all_branches[flavour as usize].get_or_init(parse))
    }
}
