//! What WESL adds to a module: imports, and regions that features switch on and off.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{ExpressionId, ExpressionKind, Literal, Module, Name, Span, Syntax, TokenKind};

/// A position in [`Module::regions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(pub(crate) u32);

/// What an `@if`, `@elif` or `@else` stands on.
#[derive(Debug)]
pub struct Region {
    pub span: Span,
    pub(crate) attribute: Span,
    /// `None` for `@else`.
    pub(crate) test: Option<ExpressionId>,
    /// The `@if` or `@elif` that this is the alternative to.
    pub(crate) previous: Option<RegionId>,
    pub(crate) parent: Option<RegionId>,
    /// Its braces only group: what it declares belongs to the scope around it.
    pub(crate) is_block: bool,
}

/// A part of an import's path: one name, or several between `::`.
#[derive(Clone, Copy, Debug)]
pub struct ImportPart {
    pub token: u32,
    /// The position of the part before the braces that this is in.
    pub(crate) outer: Option<u32>,
}

/// One name that an `import` brings into scope.
#[derive(Clone, Copy, Debug)]
pub struct Import {
    pub last: ImportPart,
    /// The token after `as`.
    pub alias: Option<u32>,
    pub region: Option<RegionId>,
}

/// The bytes of each name in a path.
pub type Segments = SmallVec<[Range<usize>; 4]>;

/// The value of each feature that is asked for.
pub type Features<'a> = &'a mut dyn FnMut(&str) -> bool;

impl Module {
    /// The bytes of each name in a token such as `package::light::shade`.
    pub fn segments(&self, token: u32) -> Segments {
        self.split(self.bytes_of(Span::of(token)))
    }

    /// The same, where the name first stands.
    pub fn name_segments(&self, name: Name) -> Segments {
        self.split(self.names[name.get()].start as usize..self.names[name.get()].end as usize)
    }

    fn split(&self, bytes: Range<usize>) -> Segments {
        let text = &self.text[bytes.clone()];
        if !text.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != ':') {
            let start_of = |word: &str| bytes.start + (word.as_ptr().addr() - text.as_ptr().addr());
            return text
                .split(':')
                .filter(|word| !word.is_empty())
                .map(|word| start_of(word)..start_of(word) + word.len())
                .collect();
        }
        let mut pieces = Module::default();
        crate::lexer::lex(text, Syntax::Wgsl, &mut pieces);
        let words = pieces.tokens.iter().filter(|piece| piece.kind.is_word());
        words.map(|word| bytes.start + word.start as usize..bytes.start + word.end as usize).collect()
    }

    /// The bytes of each name in an import's whole path.
    pub fn import_segments(&self, import: &Import) -> Segments {
        let outer = |part: &ImportPart| part.outer.map(|outer| self.import_parts[outer as usize]);
        let parts: SmallVec<[_; 4]> = std::iter::successors(Some(import.last), outer).collect();
        parts.iter().rev().flat_map(|part| self.segments(part.token)).collect()
    }

    /// The name that an import brings into scope.
    pub fn imported_name(&self, import: &Import) -> &str {
        self.segments(import.alias.unwrap_or(import.last.token)).pop().map_or("", |last| &self.text[last])
    }

    /// The token of each feature in a condition.
    pub fn features(&self) -> impl Iterator<Item = u32> {
        let tokens = self.regions.iter().flat_map(|region| region.attribute.start + 2..region.attribute.end);
        tokens.filter(|&token| self.tokens[token as usize].kind == TokenKind::Identifier)
    }

    /// Whether some branch within these bytes declares a local of this name.
    pub fn declares_under_condition(&self, name: &str, bytes: Range<usize>) -> bool {
        let first = self.tokens.partition_point(|token| (token.start as usize) < bytes.start);
        let inside =
            self.tokens[first..].windows(3).take_while(|three| (three[1].start as usize) < bytes.end);
        inside.filter(|three| self.text[three[1].start as usize..three[1].end as usize] == *name).any(
            |three| {
                matches!(three[0].kind, TokenKind::Let | TokenKind::Var | TokenKind::Const)
                    || three[2].kind == TokenKind::Colon
            },
        )
    }

    /// Asks only for the features that decide it.
    fn holds(&self, test: ExpressionId, features: Features<'_>) -> bool {
        match self.expressions[test].kind {
            ExpressionKind::Literal(Literal::Bool(value)) => value,
            ExpressionKind::Path(path) => features(self.text_at(path.token)),
            ExpressionKind::Unary(_, operand) => !self.holds(operand, features),
            ExpressionKind::Binary(TokenKind::AndAnd, a, b) => {
                self.holds(a, features) && self.holds(b, features)
            }
            ExpressionKind::Binary(_, a, b) => self.holds(a, features) || self.holds(b, features),
            _ => false,
        }
    }

    /// Whether a region and all around it are on. `None` is no region, and always on.
    #[inline]
    pub fn is_on(&self, region: Option<RegionId>, features: Features<'_>) -> bool {
        region.is_none_or(|id| {
            let region = &self.regions[id.0 as usize];
            let previous = |region: &&Region| region.previous.map(|id| &self.regions[id.0 as usize]);
            let mut is_met = |region: &Region| region.test.is_none_or(|test| self.holds(test, features));
            is_met(region)
                && !std::iter::successors(previous(&region), previous).any(is_met)
                && self.is_on(region.parent, features)
        })
    }

    /// For each of some regions, whether it is on, if what is around them all is.
    pub fn switches(&self, regions: Range<u32>, features: Features<'_>) -> Vec<bool> {
        let position =
            |id: Option<RegionId>| id?.0.checked_sub(regions.start).map(|position| position as usize);
        // `is_settled`: this region or one that it is the alternative to is on.
        let (mut is_on, mut is_settled) =
            (Vec::with_capacity(regions.len()), Vec::with_capacity(regions.len()));
        for region in &self.regions[regions.start as usize..regions.end as usize] {
            let was_settled = position(region.previous).is_some_and(|previous| is_settled[previous]);
            let own = position(region.parent).is_none_or(|parent| is_on[parent])
                && !was_settled
                && region.test.is_none_or(|test| self.holds(test, features));
            is_on.push(own);
            is_settled.push(was_settled || own);
        }
        is_on
    }

    /// One item without its conditions and without what they switch off, as a module of its own over the same
    /// text. Also returns what each of its names is in this module.
    pub fn variant(&self, item: usize, switches: &[bool]) -> (Module, Vec<Name>) {
        let (item, mut dropped) = (&self.items[item], Vec::new());
        let inner = self.regions[item.inner_regions.start as usize..].iter().zip(switches);
        for (region, &is_on) in inner.chain(item.region.map(|own| (&self.regions[own.0 as usize], &true))) {
            dropped.push(if is_on { region.attribute } else { region.span });
            if is_on && region.is_block {
                dropped.extend([region.attribute.end, region.span.end - 1].map(Span::of));
            }
        }
        dropped.sort_unstable_by_key(|span| std::cmp::Reverse(span.start));

        let mut variant = Module { text: self.text.clone(), ..Module::default() };
        let (mut own_names, mut originals, mut at) = (FxHashMap::default(), Vec::new(), item.span.start);
        variant.tokens.reserve((item.span.end - at + 1) as usize);
        while at < item.span.end {
            if let Some(span) = dropped.pop_if(|span| span.start <= at) {
                at = at.max(span.end);
                continue;
            }
            let mut token = self.tokens[at as usize];
            match token.kind {
                TokenKind::Identifier | TokenKind::Qualified => {
                    token.name = *own_names.entry(token.name).or_insert_with(|| {
                        originals.push(token.name);
                        variant.names.push(self.names[token.name.get()].clone());
                        Name(originals.len() as u32 - 1)
                    });
                }
                // The parser has split `a--b`, and must do so again.
                TokenKind::Minus if token.end - token.start == 2 => token.kind = TokenKind::MinusMinus,
                _ => {}
            }
            variant.tokens.push(token);
            at += 1;
        }
        let last = self.tokens[item.span.end as usize - 1];
        variant.tokens.push(crate::Token { kind: TokenKind::End, start: last.end, ..last });
        (crate::parser::parse_tokens(variant, Syntax::Wgsl), originals)
    }
}
