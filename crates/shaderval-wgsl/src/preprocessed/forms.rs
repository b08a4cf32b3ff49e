//! The parsed texts that one root's files have taken so far.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, Key, imports};
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::preprocessor::Expansion;

use super::form::{Form, parse_module};
use super::scanned::Scanned;

/// Bounds their memory. Past it they are dropped, and parsed again when needed.
const MOST_BYTES: usize = 8 << 20;

pub struct Forms<'db> {
    db: &'db dyn Db,
    dialect: Dialect,
    by_key: FxHashMap<Key, Arc<Form>>,
    bytes: usize,
    /// Of the shared results that were used.
    pub keys: Vec<Key>,
}

impl<'db> Forms<'db> {
    pub fn new(db: &'db dyn Db, dialect: Dialect) -> Self {
        Self { db, dialect, by_key: FxHashMap::default(), bytes: 0, keys: Vec::new() }
    }

    /// `expansion` is of `file`. Other roots share a module's forms.
    pub fn get(&mut self, file: &Scanned, expansion: &Expansion) -> Arc<Form> {
        let origins = &expansion.origins;
        let key = Key::of(&(file.key, self.dialect, expansion.is_module, &origins.pieces, &origins.errors));
        if let Some(known) = self.by_key.get(&key) {
            return Arc::clone(known);
        }
        let parse = || {
            let module =
                if expansion.is_module { parse_module(expansion) } else { expansion.parse(expansion.text()) };
            Form::new(key, module, self.dialect)
        };
        let form = if expansion.is_module && file.has_room() {
            self.keys.push(key);
            imports::unit(self.db, key, || {
                let form = parse();
                file.count_shared(&form.source);
                form
            })
        } else {
            Arc::new(parse())
        };
        if self.bytes > MOST_BYTES {
            self.by_key.clear();
            self.bytes = 0;
        }
        self.bytes += form.source.module.text.len();
        self.by_key.insert(key, Arc::clone(&form));
        form
    }
}
