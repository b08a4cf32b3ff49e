//! One WESL file, with all its branches.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::text;
use shaderval_engine::{Key, Settable};
use shaderval_wgsl_syntax::{ItemKind, Module, Syntax, TokenKind, Visibility};
use smallvec::SmallVec;

use super::outline::outline;
use crate::check::stage_of;
use crate::unit::Unit;

/// The package whose members `--constant` gives.
pub const CONSTANTS: &str = "constants";

/// Bounds the memory that the queries hold of one file's variants. Each root keeps further ones for itself.
const MOST_SHARED_TOKENS: usize = 1 << 18;

type Positions = SmallVec<[u32; 2]>;

pub struct Source {
    pub module: Arc<Module>,
    /// Positions in the module's items and imports. Several may have one name, under different conditions.
    pub items: FxHashMap<Box<str>, Positions>,
    pub imports: FxHashMap<Box<str>, Positions>,
    pub assertions: Vec<u32>,
    /// It has `public` on a declaration or an import.
    pub marks_public: bool,
    /// It has a keyword of visibility, or something of wildcards.
    pub has_visibility: bool,
    /// By item, for those with no condition inside.
    units: Vec<OnceLock<Arc<Unit>>>,
    /// Of its bytes, if it is imported.
    key: Option<Key>,
    shared_tokens: AtomicUsize,
    outline: OnceLock<Key>,
    settable: OnceLock<FxHashSet<(Settable, String)>>,
}

impl Source {
    /// The error says why the bytes are not text.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        text::decode(bytes).map(|text| Self::new(text.into_owned()))
    }

    /// Of a file whose variants several roots may share.
    pub fn imported(bytes: &[u8]) -> Result<Self, String> {
        Ok(Self { key: Some(Key::of_bytes(bytes)), ..Self::decode(bytes)? })
    }

    pub fn new(text: String) -> Self {
        Self::of(shaderval_wgsl_syntax::parse(text, Syntax::Wesl))
    }

    pub fn of(module: Module) -> Self {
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
        let marks = |visibility| module.items.iter().any(|item| item.visibility == visibility);
        let marks_public = marks(Visibility::Public) || module.imports.iter().any(|import| import.is_public);
        Self {
            marks_public,
            has_visibility: marks_public
                || marks(Visibility::Private)
                || module.is_wildcardable
                || !module.wildcards.is_empty(),
            module,
            items,
            imports,
            assertions,
            units,
            key: None,
            shared_tokens: AtomicUsize::new(0),
            outline: OnceLock::new(),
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

    pub fn is_entry_point(&self, position: u32) -> bool {
        let attributes = &self.module.items[position as usize].attributes;
        attributes.iter().any(|attribute| stage_of(self.module.text_at(attribute.name)).is_some())
    }

    /// Whether a name or a path may lead to a declaration, under some features.
    pub fn links(&self, name: &str) -> bool {
        !self.module.wildcards.is_empty()
            || name.contains(':')
            || self.items.contains_key(name)
            || self.imports.contains_key(name)
    }

    /// A hash of all that a link reads of it.
    pub fn outline(&self) -> Key {
        *self.outline.get_or_init(|| outline(&self.module, |name| self.links(name)))
    }

    /// `None` if the item has conditions inside.
    pub fn whole_unit(&self, position: u32) -> Option<Arc<Unit>> {
        let item = &self.module.items[position as usize];
        let is_whole = item.inner_regions.is_empty() || item.is_broken();
        is_whole.then(|| {
            Arc::clone(
                self.units[position as usize].get_or_init(|| Arc::new(Unit::whole(&self.module, position))),
            )
        })
    }

    /// The key of its bytes, as long as a query may hold more of its variants.
    pub fn shared_key(&self) -> Option<Key> {
        self.key.filter(|_| self.shared_tokens.load(Ordering::Relaxed) < MOST_SHARED_TOKENS)
    }

    /// For a query to hold.
    pub fn shared_variant(&self, position: u32, switches: &[bool]) -> Unit {
        let unit = Unit::variant(&self.module, position, switches);
        self.shared_tokens.fetch_add(unit.module.tokens.len(), Ordering::Relaxed);
        unit
    }
}
