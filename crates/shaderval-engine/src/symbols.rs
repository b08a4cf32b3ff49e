//! Small numbers for names, so that a set of names can be a set of bits.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Gives each name a small number.
#[derive(Default)]
pub struct Symbols(Mutex<Table>);

#[derive(Default)]
struct Table {
    numbers: FxHashMap<Arc<str>, u32>,
    texts: Vec<Arc<str>>,
}

impl Symbols {
    /// Numbers are given out from 0, in the order in which texts are first seen.
    pub fn number(&self, text: &str) -> u32 {
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&number) = table.numbers.get(text) {
            return number;
        }
        let (text, number) = (Arc::<str>::from(text), table.texts.len() as u32);
        table.texts.push(Arc::clone(&text));
        table.numbers.insert(text, number);
        number
    }

    pub fn text(&self, number: u32) -> Arc<str> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner).texts[number as usize])
    }
}
