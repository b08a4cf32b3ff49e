//! The declarations of one root's files, with their conditions applied.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, Key, imports};

use super::source::Source;
use crate::unit::Unit;

/// Bounds the memory of a root's variants. Past it they are dropped, and parsed again when needed.
const MOST_TOKENS: usize = 1 << 20;

/// A root asks for the same variants in link after link, so it keeps those that it has had from the query.
pub struct Units<'db> {
    db: &'db dyn Db,
    /// By file, item and switches.
    variants: FxHashMap<(u32, u32, Vec<bool>), Arc<Unit>>,
    tokens: usize,
    /// Of the shared results that were used.
    pub keys: Vec<Key>,
}

impl<'db> Units<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, variants: FxHashMap::default(), tokens: 0, keys: Vec::new() }
    }

    /// `switches` say which of the item's inner regions are on. `file` tells the root's sources apart.
    pub fn get(&mut self, file: u32, source: &Source, item: u32, switches: Vec<bool>) -> Arc<Unit> {
        if let Some(whole) = source.whole_unit(item) {
            return whole;
        }
        let place = (file, item, switches);
        if let Some(known) = self.variants.get(&place) {
            return Arc::clone(known);
        }
        let switches = &place.2;
        let unit = match source.shared_key() {
            Some(text) => {
                let key = *self.keys.push_mut(Key::of(&(text, item, switches)));
                imports::unit(self.db, key, || source.shared_variant(item, switches))
            }
            None => Arc::new(Unit::variant(&source.module, item, switches)),
        };
        if self.tokens > MOST_TOKENS {
            self.variants.clear();
            self.tokens = 0;
        }
        self.tokens += unit.module.tokens.len();
        self.variants.insert(place, Arc::clone(&unit));
        unit
    }
}
