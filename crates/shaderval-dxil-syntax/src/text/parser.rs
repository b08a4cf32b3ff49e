//! The state of the parsing, and the names that it has seen.

use std::borrow::Cow;

use la_arena::Idx;
use rustc_hash::FxHashMap;

use super::lexer::Lexer;
use crate::attributes::AttributeSet;
use crate::error::{Read, Unreadable};
use crate::ir::{MetadataId, Module, TypeId, Value, ValueId};
use crate::limits::MOST_DEPTH;

/// Something that may be used before it is defined.
pub struct Named<Id> {
    pub id: Id,
    /// Where it was first used, until it is defined.
    pub awaited_at: Option<usize>,
}

/// Maps names, with their sigils, to what they name.
pub type Names<'a, Id> = FxHashMap<Cow<'a, str>, Named<Id>>;

pub struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub module: Module,
    pub types: Names<'a, TypeId>,
    pub globals: Names<'a, ValueId>,
    pub locals: Names<'a, ValueId>,
    pub nodes: Names<'a, MetadataId>,
    /// The groups of attributes, by their names, such as `#0`. One that is never defined stays empty.
    pub attribute_groups: FxHashMap<&'a str, Idx<AttributeSet>>,
    /// The uses of globals that gave them a type, each with its place.
    pub global_uses: Vec<(ValueId, TypeId, usize)>,
    pub depth: u32,
}

pub fn error_at(at: usize, cause: impl Into<String>) -> Unreadable {
    Unreadable { at: Some(at), ..cause.into().into() }
}

pub fn all_defined<Id>(names: &Names<'_, Id>) -> Read<()> {
    match names.iter().filter_map(|(name, named)| Some((named.awaited_at?, name))).min() {
        Some((at, name)) => Err(error_at(at, format!("`{name:.80}` is not defined"))),
        None => Ok(()),
    }
}

/// The name in a token, without its sigil, quotes and escapes.
pub fn unquoted(token: &str) -> String {
    let token = token.trim_start_matches(['@', '%', '!']);
    let mut pieces = token.strip_prefix("c\"").unwrap_or(token).trim_matches('"').split('\\');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(code.into_iter().chain(piece.bytes().skip(if code.is_some() { 2 } else { 0 })));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            lexer: Lexer::new(text),
            module: Module::default(),
            types: Names::default(),
            globals: Names::default(),
            locals: Names::default(),
            nodes: Names::default(),
            attribute_groups: FxHashMap::default(),
            global_uses: Vec::new(),
            depth: 0,
        }
    }

    /// Clang's text is that of a newer LLVM, which allows more than 3.7 does.
    pub fn is_from_newer_llvm(&self) -> bool {
        self.module.triple.contains("shadermodel")
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.lexer.error(format!("this is nested more than {MOST_DEPTH} deep")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items between commas, up to and with `closer`.
    pub fn list<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.eat(closer) {
            if !items.is_empty() {
                self.lexer.expect(",")?;
            }
            items.push(self.nested(&mut item)?);
        }
        Ok(items)
    }

    /// `at` is the definition's place.
    pub fn define(&mut self, name: Cow<'a, str>, value: Value, at: usize) -> Read<()> {
        let is_global = name.starts_with('@');
        let names = if is_global { &mut self.globals } else { &mut self.locals };
        let Some(named) = names.get_mut(&*name) else {
            names.insert(name, Named { id: self.module.values.alloc(value), awaited_at: None });
            return Ok(());
        };
        match named.awaited_at.take() {
            None => Err(error_at(at, format!("`{name:.80}` is defined twice"))),
            Some(used) if !is_global && self.module.values[named.id].ty != value.ty => {
                Err(error_at(used, format!("`{name:.80}` has another type")))
            }
            Some(_) => {
                self.module.values[named.id] = value;
                Ok(())
            }
        }
    }
}
