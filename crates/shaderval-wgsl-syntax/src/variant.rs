//! An item of WESL with its conditions applied.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ast::{Item, Module, Syntax};
use crate::parser::parse_tokens;
use crate::sink::NoTree;
use crate::token::{Name, Span, Token, TokenKind};

impl Module {
    /// The tokens that a variant leaves out, the last first.
    pub fn dropped_from(&self, item: &Item, switches: &[bool]) -> Vec<Span> {
        let inner = self.regions[item.inner_regions.start as usize..].iter().zip(switches);
        let outer = item.region.map(|id| (&self.regions[id.0 as usize], &true));
        let mut dropped = Vec::new();
        for (region, &is_on) in inner.chain(outer) {
            dropped.push(if is_on { region.attribute } else { region.span });
            if is_on && region.is_block {
                let braces = [region.attribute.end, region.span.end - 1];
                dropped.extend(braces.map(Span::of));
            }
        }
        let first = self.wesl_only.partition_point(|span| span.start < item.span.start);
        dropped.extend(self.wesl_only[first..].iter().take_while(|span| span.start < item.span.end));
        dropped.sort_unstable_by_key(|span| std::cmp::Reverse(span.start));
        dropped
    }

    /// One item without its conditions and without what they switch off, as a module of its own over the same
    /// text. Also returns what each of its names is in this module.
    pub fn variant(&self, item: usize, switches: &[bool]) -> (Module, Vec<Name>) {
        let item = &self.items[item];
        let mut dropped = self.dropped_from(item, switches);
        let mut variant = Module { text: self.text.clone(), ..Module::default() };
        let likely_names = self.names.len().min((item.span.end - item.span.start) as usize / 4);
        let mut renumbered = FxHashMap::with_capacity_and_hasher(likely_names, FxBuildHasher);
        let mut originals = Vec::with_capacity(likely_names);
        variant.names.reserve(likely_names);
        let mut at = item.span.start;
        variant.tokens.reserve((item.span.end - at + 1) as usize);
        while at < item.span.end {
            if let Some(span) = dropped.pop_if(|span| span.start <= at) {
                at = at.max(span.end);
                continue;
            }
            let mut token = self.tokens[at as usize];
            if matches!(token.kind, TokenKind::Identifier | TokenKind::Qualified) {
                token.name = *renumbered.entry(token.name).or_insert_with(|| {
                    originals.push(token.name);
                    variant.names.push(self.names[token.name.get()].clone());
                    Name(originals.len() as u32 - 1)
                });
            } else if token.is_double_minus() {
                // The parser has split it, and must do so again.
                token.kind = TokenKind::MinusMinus;
            }
            variant.tokens.push(token);
            at += 1;
        }
        let last = self.tokens[item.span.end as usize - 1];
        variant.tokens.push(Token { kind: TokenKind::End, start: last.end, ..last });
        (parse_tokens(variant, Syntax::Wgsl, &mut NoTree).shrunk(), originals)
    }
}
