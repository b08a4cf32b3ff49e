//! A declaration with its conditions applied. Every permutation and root that has it shares it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Name, TokenKind};

use crate::check::Global;

/// A declaration has an outcome for each variant of what it names. Past this many, it forgets them.
const MOST_OUTCOMES: usize = 256;

/// How much of a declaration a key covers.
#[derive(Clone, Copy)]
pub enum Extent {
    /// All but a function's body.
    Head,
    Whole,
}

impl Extent {
    pub fn end(self, item: &Item) -> u32 {
        match (self, &item.kind) {
            (Self::Head, ItemKind::Function(function)) => function.body_start,
            _ => item.span.end,
        }
    }
}

pub fn hash_tokens(module: &Module, item: &Item, extent: Extent, buffer: &mut Vec<u8>) -> Key {
    let text = module.text.as_bytes();
    buffer.clear();
    buffer.push(extent as u8);
    for token in &module.tokens[item.span.start as usize..extent.end(item) as usize] {
        buffer.push(token.kind as u8);
        if matches!(
            token.kind,
            TokenKind::Identifier | TokenKind::Reserved | TokenKind::Number | TokenKind::Qualified
        ) {
            let (start, length) = (token.start as usize, (token.end - token.start) as usize);
            // A copy of a fixed size needs no call.
            match text[start..].first_chunk::<16>().filter(|_| length <= 16) {
                Some(window) => {
                    buffer.extend_from_slice(window);
                    buffer.truncate(buffer.len() - 16 + length);
                }
                None => buffer.extend_from_slice(&text[start..start + length]),
            }
            buffer.push(0xFF);
        }
    }
    Key::of_bytes(buffer)
}

pub struct Unit {
    /// The file's, or a variant.
    pub module: Arc<Module>,
    pub position: u32,
    /// For each mention, its name in the file's module.
    pub names: Box<[Name]>,
    hashes: [OnceLock<Key>; 2],
    /// Of the checks that found nothing, by their keys.
    outcomes: Mutex<Vec<(Key, Global)>>,
}

impl Unit {
    /// `in_file` gives a name's number in the file's module.
    pub fn new(module: Arc<Module>, position: u32, in_file: impl Fn(Name) -> Name) -> Self {
        let mentions = module.mentions_of(&module.items[position as usize]);
        let names = mentions.iter().map(|&token| in_file(module.name_at(token))).collect();
        Self { module, position, names, hashes: Default::default(), outcomes: Mutex::default() }
    }

    pub fn item(&self) -> &Item {
        &self.module.items[self.position as usize]
    }

    pub fn hash(&self, extent: Extent) -> Key {
        *self.hashes[extent as usize]
            .get_or_init(|| hash_tokens(&self.module, self.item(), extent, &mut Vec::new()))
    }

    pub fn recall(&self, key: Key) -> Option<Global> {
        let outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        outcomes.iter().rfind(|(own, _)| *own == key).map(|(_, global)| global.clone())
    }

    pub fn remember(&self, key: Key, global: &Global) {
        let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        if outcomes.len() == MOST_OUTCOMES {
            outcomes.clear();
        }
        outcomes.push((key, global.clone()));
    }
}
