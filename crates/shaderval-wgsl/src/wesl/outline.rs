//! What a link reads of a file: all but the bodies of its functions, and of those the conditions and the names
//! that lead to other declarations.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Item, Module, RegionId, Span, TokenKind};

use crate::unit::hash_tokens;

#[derive(Hash)]
enum Piece<'a> {
    Tokens(Key),
    /// A region in a body: its attribute, the region around it, and the one that it is the alternative to.
    Condition(Key, Option<RegionId>, Option<RegionId>),
    Name(&'a str, Option<RegionId>),
    EndOfBody,
}

/// `links` says whether a name may lead to a declaration.
pub fn outline(module: &Module, links: impl Fn(&str) -> bool) -> Key {
    let mut buffer = Vec::new();
    let mut tokens = |span| hash_tokens(module, span, &mut buffer);
    let mut pieces = Vec::new();
    let mut start = 0;
    for item in &module.items {
        let Some(function) = item.function() else { continue };
        pieces.push(Piece::Tokens(tokens(Span { start, end: function.body_start })));
        start = item.span.end;
        for region in &module.regions[item.inner_regions.start as usize..item.inner_regions.end as usize] {
            pieces.push(Piece::Condition(tokens(region.attribute), region.parent, region.previous));
        }
        let mut seen = FxHashSet::default();
        let names = (function.body_start..item.span.end).filter(|&token| may_be_mention(module, item, token));
        let names = names
            .filter(|&token| links(module.text_at(token)))
            .map(|token| (module.text_at(token), module.region_around(token)));
        pieces
            .extend(names.filter(|&name| seen.insert(name)).map(|(name, region)| Piece::Name(name, region)));
        pieces.push(Piece::EndOfBody);
    }
    pieces.push(Piece::Tokens(tokens(Span { start, end: module.tokens.len() as u32 })));
    Key::of(&(pieces, module.may_lack_items))
}

/// A local's name is a mention where a condition takes the local away.
fn may_be_mention(module: &Module, item: &Item, token: u32) -> bool {
    let is_local = || module.kind_at(token) == TokenKind::Identifier && module.local_at(token).is_some();
    module.mention_at(token).is_some() || !item.inner_regions.is_empty() && is_local()
}
