//! One WESL file, with all its branches.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::text;
use shaderval_engine::{Contents, Db, ImportedFile, Settable};
use shaderval_wgsl_syntax::{Features, ItemKind, Module, Name, Span, Syntax, SyntaxError, TokenKind};
use smallvec::SmallVec;

use super::names::CONSTANTS;
use crate::unit::Unit;

/// Bounds the memory of a file's variants. Past it they are dropped, and parsed again when needed.
const MOST_VARIANT_TOKENS: usize = 1 << 18;

type Positions = SmallVec<[u32; 2]>;

pub struct Source {
    pub module: Arc<Module>,
    /// Positions in the module's items and imports. Several may have one name, under different conditions.
    pub items: FxHashMap<Box<str>, Positions>,
    pub imports: FxHashMap<Box<str>, Positions>,
    pub assertions: Vec<u32>,
    /// By item, for those with no condition inside.
    units: Vec<OnceLock<Arc<Unit>>>,
    variants: Mutex<Variants>,
    settable: OnceLock<FxHashSet<(Settable, String)>>,
}

#[derive(Default)]
struct Variants {
    by_switches: FxHashMap<(u32, Vec<bool>), Arc<Unit>>,
    tokens: usize,
}

/// The error says why the file is not text. `None` if it is absent.
#[salsa::tracked(no_eq)]
pub fn parse_import(db: &dyn Db, file: ImportedFile) -> Option<Result<Arc<Source>, String>> {
    match file.contents(db) {
        Contents::Absent => None,
        Contents::Unreadable(cause) => Some(Err(cause.clone())),
        Contents::Bytes(bytes) => Some(Source::decode(bytes)),
    }
}

impl Source {
    /// Shares the parse of a file that imports already know with these bytes.
    pub fn of(db: &dyn Db, path: &Path, bytes: &[u8]) -> Result<Arc<Self>, String> {
        let is_same =
            |file: &ImportedFile| matches!(file.contents(db), Contents::Bytes(own) if **own == bytes);
        let shared =
            ImportedFile::known(db, path).filter(is_same).and_then(|file| parse_import(db, file).clone());
        shared.unwrap_or_else(|| Self::decode(bytes))
    }

    fn decode(bytes: &[u8]) -> Result<Arc<Self>, String> {
        text::decode(bytes).map(|text| Arc::new(Self::new(text.into_owned())))
    }

    pub fn new(text: String) -> Self {
        let mut module = shaderval_wgsl_syntax::parse(text, Syntax::Wesl);
        module.errors.sort_by_key(|error| error.span.start);
        let module = Arc::new(module);
        let (mut items, mut imports) =
            (FxHashMap::<_, Positions>::default(), FxHashMap::<_, Positions>::default());
        let mut assertions = Vec::new();
        for (item, position) in module.items.iter().zip(0..) {
            match (item.name, &item.kind) {
                (Some(name), _) => items.entry(module.text_at(name).into()).or_default().push(position),
                (None, ItemKind::Assert(_)) => assertions.push(position),
                _ => {}
            }
        }
        for (import, position) in module.imports.iter().zip(0..) {
            imports.entry(module.imported_name(import).into()).or_default().push(position);
        }
        let units = module.items.iter().map(|_| OnceLock::new()).collect();
        Self {
            module,
            items,
            imports,
            assertions,
            units,
            variants: Mutex::default(),
            settable: OnceLock::new(),
        }
    }

    /// The features and constants that it names, under any condition.
    pub fn settable(&self) -> &FxHashSet<(Settable, String)> {
        self.settable.get_or_init(|| {
            let module = &self.module;
            let features =
                module.features().map(|token| (Settable::Feature, module.text_at(token).to_owned()));
            let is_path = |&&token: &&u32| module.tokens[token as usize].kind == TokenKind::Qualified;
            let inline = module.mentions.iter().filter(is_path).map(|&token| module.segments(token));
            let paths = inline.chain(module.imports.iter().map(|import| module.import_segments(import)));
            let constants = paths.filter_map(|path| match &path[..] {
                [package, name] if module.text[package.clone()] == *CONSTANTS => {
                    Some((Settable::Constant, module.text[name.clone()].to_owned()))
                }
                _ => None,
            });
            features.chain(constants).collect()
        })
    }

    pub fn errors_in(&self, span: Span) -> &[SyntaxError] {
        let position = |token| self.module.errors.partition_point(|error| error.span.start < token);
        &self.module.errors[position(span.start)..position(span.end)]
    }

    pub fn is_entry_point(&self, position: u32) -> bool {
        let attributes = &self.module.items[position as usize].attributes;
        attributes
            .iter()
            .any(|attribute| crate::check::stage_of(self.module.text_at(attribute.name)).is_some())
    }

    /// An item as it is under these features.
    pub fn unit(&self, position: u32, features: Features<'_>) -> Arc<Unit> {
        let item = &self.module.items[position as usize];
        let whole = || Arc::new(Unit::new(Arc::clone(&self.module), position, |name| name));
        if item.inner_regions.is_empty() || matches!(item.kind, ItemKind::Broken) {
            return Arc::clone(self.units[position as usize].get_or_init(whole));
        }
        let key = (position, self.module.switches(item.inner_regions.clone(), features));
        let variants = || self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(unit) = variants().by_switches.get(&key) {
            return Arc::clone(unit);
        }
        let (module, names) = self.module.variant(position as usize, &key.1);
        let unit = Arc::new(Unit::new(Arc::new(module), 0, |name: Name| names[name.get()]));
        let mut variants = variants();
        if variants.tokens > MOST_VARIANT_TOKENS {
            *variants = Variants::default();
        }
        variants.tokens += unit.module.tokens.len();
        variants.by_switches.insert(key, Arc::clone(&unit));
        unit
    }
}
