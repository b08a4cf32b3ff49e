//! All that the rules of one declaration can read. Its key is the hash of this very value.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use shaderval_engine::{Hashed, Key};
use shaderval_options::WgslOptions;
use shaderval_stages::{CallGraph, FunctionId};
use shaderval_wgsl_syntax::{Item, Module};

use crate::extensions::Extensions;
use crate::filters::Filters;
use crate::global::{Declared, Global};
use crate::interface::Interface;
use crate::predeclared::Predeclared;
use crate::shader::{ItemId, Meaning};
use crate::summary::Summary;

#[derive(Clone, Copy, Hash)]
pub struct View<'a> {
    pub text: Text<'a>,
    /// Tells equal declarations in different files apart.
    pub salt: Key,
    pub settings: &'a Hashed<Settings>,
    /// Those that are on, and can matter to this declaration.
    pub extensions: Extensions,
    pub names: Names<'a>,
}

/// What holds for a whole shader.
#[derive(Clone, Default, Hash)]
pub struct Settings {
    pub options: WgslOptions,
    pub filters: Filters,
}

/// The tokens of a declaration, or of its head, as they were parsed.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub module: &'a Module,
    pub item: &'a Item,
    /// From [`hash_tokens`](crate::unit::hash_tokens).
    pub key: Key,
}

impl Hash for Text<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// The summaries of the functions that are checked so far.
#[derive(Clone, Copy, Default)]
pub struct Callees<'a> {
    /// By item: its position in `summaries`, which may be past their end.
    pub numbers: &'a [Option<FunctionId>],
    pub summaries: &'a [Arc<Summary>],
}

/// What the names in a declaration mean. The rules and the hash both read it through `seen`, and no other way.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    meanings: &'a [Meaning],
    declared: &'a [Declared],
    callees: Callees<'a>,
}

/// What the rules see of one name.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    Unknown,
    /// Its fault is reported elsewhere.
    Reported,
    Predeclared(&'static Predeclared),
    Declared(&'a Declared, Option<Callee<'a>>),
}

/// The part of a function's summary that its callers see.
#[derive(Clone, Copy)]
pub struct Callee<'a>(&'a Summary);

impl<'a> Names<'a> {
    /// `meanings` are by mention, and `declared` by item.
    pub fn new(meanings: &'a [Meaning], declared: &'a [Declared], callees: Callees<'a>) -> Self {
        Self { meanings, declared, callees }
    }

    #[inline]
    fn callee(&self, id: ItemId) -> Option<Callee<'a>> {
        let number = (*self.callees.numbers.get(id.get())?)?;
        self.callees.summaries.get(CallGraph::index(number)).map(|summary| Callee(summary))
    }

    #[inline(always)]
    fn seen(&self, meaning: Meaning) -> Seen<'a> {
        match meaning {
            Meaning::Unknown => Seen::Unknown,
            Meaning::Reported => Seen::Reported,
            Meaning::Predeclared(predeclared) => Seen::Predeclared(predeclared),
            Meaning::Item(id) => Seen::Declared(&self.declared[id.get()], self.callee(id)),
        }
    }
}

impl Hash for Names<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for &meaning in self.meanings {
            self.seen(meaning).hash(state);
        }
    }
}

/// By hand only for a tag of one byte, as most of a key's bytes are these.
impl Hash for Seen<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Unknown => state.write_u8(b'?'),
            Self::Reported => state.write_u8(b'!'),
            // The name's text and the dialect say which it is.
            Self::Predeclared(_) => state.write_u8(b'p'),
            Self::Declared(declared, None) => (b'd', declared).hash(state),
            Self::Declared(declared, Some(Callee(summary))) => {
                (b'f', declared, summary.interface_key).hash(state)
            }
        }
    }
}

impl<'a> View<'a> {
    /// What the name at a token means. A local's is unknown.
    #[inline(always)]
    pub fn seen(&self, token: u32) -> Seen<'a> {
        let Text { module, item, .. } = self.text;
        let position = module.mention_at(token).map(|mention| mention.wrapping_sub(item.mentions.start));
        let meaning = position.and_then(|position| self.names.meanings.get(position as usize));
        meaning.map_or(Seen::Unknown, |&meaning| self.names.seen(meaning))
    }

    #[inline]
    pub fn declared(&self, token: u32) -> Option<&'a Declared> {
        if let Seen::Declared(declared, _) = self.seen(token) { Some(declared) } else { None }
    }

    #[inline]
    pub fn global(&self, token: u32) -> Option<&'a Global> {
        self.declared(token)?.global.as_ref()
    }

    #[inline]
    pub fn interface(&self, token: u32) -> Option<&'a Interface> {
        if let Seen::Declared(_, Some(Callee(summary))) = self.seen(token) {
            Some(&summary.interface)
        } else {
            None
        }
    }
}
