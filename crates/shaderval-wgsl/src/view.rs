//! All that the rules of one declaration can read. Its key is the hash of this very value.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use shaderval_engine::Key;
use shaderval_options::{Dialect, Naga};
use shaderval_wgsl_syntax::{Item, ItemKind, Module, TokenKind};

use crate::extensions::Extensions;
use crate::filters::Filters;
use crate::global::{Declared, Global};
use crate::interface::Interface;
use crate::predeclared::Predeclared;
use crate::summary::Summary;
use crate::unit::Extent;

/// All that the check of one declaration may read. Its hash is the declaration's key.
#[derive(Clone, Hash)]
pub struct View<'a> {
    pub text: Text<'a>,
    /// Tells equal declarations in different files apart.
    pub salt: Key,
    /// It has only the extensions that can matter to this declaration.
    pub settings: Settings,
    /// The values of overrides, if pipelines are checked. Only a declaration that reads them has them, and any other
    /// sees a value through the override that it names.
    pub pipeline: Option<&'a BTreeMap<String, String>>,
    /// What each mention means.
    pub names: Rc<[Seen<'a>]>,
}

/// What holds for a whole shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    pub dialect: Dialect,
    /// The release of naga that must accept it.
    pub naga: Option<Naga>,
    /// naga_oil composes it of modules.
    pub is_composed: bool,
    pub extensions: Extensions,
    pub filters: Filters,
    /// Nothing in the shader can need uniform control flow, so no function gets that analysis.
    pub skips_uniformity: bool,
}

/// A declaration, or its head, as it was parsed.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub module: &'a Module,
    pub item: &'a Item,
    /// The key from [`hash_item`](crate::unit::hash_item).
    pub key: Key,
}

impl Hash for Text<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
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

impl<'a> Seen<'a> {
    /// `summary` is that of a function whose body is checked.
    #[inline]
    pub fn declared(declared: &'a Declared, summary: Option<&'a Summary>) -> Self {
        Self::Declared(declared, summary.map(Callee))
    }
}

/// It is written by hand only for a tag of one byte, as most of a key's bytes are these.
impl Hash for Seen<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Unknown => state.write_u8(b'?'),
            Self::Reported => state.write_u8(b'!'),
            Self::Predeclared(Predeclared::Unknown) => state.write_u8(b'u'),
            // The name's text and the dialect say which it is.
            Self::Predeclared(_) => state.write_u8(b'p'),
            Self::Declared(declared, None) => (b'd', declared).hash(state),
            Self::Declared(declared, Some(Callee(summary))) => {
                (b'f', declared, summary.interface_key).hash(state)
            }
        }
    }
}

/// What a declaration gets from its file and its shader.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub salt: Key,
    pub settings: Settings,
    /// `None` unless pipelines are checked.
    pub overrides: Option<&'a BTreeMap<String, String>>,
}

impl<'a> Surroundings<'a> {
    /// `names` has the meaning of each of the item's mentions.
    #[inline]
    pub fn view(
        self,
        text: Text<'a>,
        extent: Extent,
        names: impl ExactSizeIterator<Item = Seen<'a>>,
    ) -> View<'a> {
        let Text { module, item, .. } = text;
        let (names, pipeline): (Rc<[_]>, _) = match extent {
            Extent::Whole => (names.collect(), None),
            Extent::Head => {
                let count = module.mentions_of(item).partition_point(|&token| token < item.head().end);
                // A head that calls a function is faulty, whatever that function does.
                let without_body = |seen| {
                    if let Seen::Declared(declared, _) = seen { Seen::Declared(declared, None) } else { seen }
                };
                (
                    names.take(count).map(without_body).collect(),
                    self.overrides.filter(|_| reads_pipeline(module, item)),
                )
            }
        };
        let settings =
            Settings { extensions: extensions_for(self.settings.extensions, &names), ..self.settings };
        View { text, salt: self.salt, settings, pipeline, names }
    }
}

/// An extension that only unlocks names is left out unless one of them is used, so that more keys are shared.
#[inline]
fn extensions_for(enabled: Extensions, names: &[Seen<'_>]) -> Extensions {
    let mut extensions = enabled.without_those_of_names();
    if extensions != enabled {
        for seen in names {
            if let Seen::Predeclared(predeclared) = seen
                && let Some(needed) = predeclared.extension().filter(|&needed| enabled.contains(needed))
            {
                extensions.insert(needed);
            }
        }
    }
    extensions
}

impl<'a> View<'a> {
    /// What the name at a token means. A local's is unknown.
    #[inline(always)]
    pub fn seen(&self, token: u32) -> Seen<'a> {
        let Text { module, item, .. } = self.text;
        let position = module.mention_at(token).map(|mention| mention.wrapping_sub(item.mentions.start));
        position.and_then(|position| self.names.get(position as usize)).map_or(Seen::Unknown, |&seen| seen)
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

/// Whether the check of a declaration differs when pipelines are checked, even if it names no override.
pub fn reads_pipeline(module: &Module, item: &Item) -> bool {
    matches!(&item.kind, ItemKind::Value(value) if value.keyword == TokenKind::Override)
        || item.attributes.iter().any(|attribute| module.text_at(attribute.name) == "subgroup_size")
}
