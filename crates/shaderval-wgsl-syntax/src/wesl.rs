//! What WESL adds to a module: imports, and regions that features switch on and off.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ast::{
    ExpressionId, ExpressionKind, Import, ImportPart, Literal, Module, Region, RegionId, Syntax,
};
use crate::token::{Name, Span, TokenKind};

/// The bytes of each name in a path.
pub type Segments = SmallVec<[Range<usize>; 4]>;

/// The value of each feature that is asked for.
pub type Features<'a> = &'a mut dyn FnMut(&str) -> bool;

/// `None` unless the path has only ASCII names and colons. `offset` is that of its first byte.
fn plain_segments(path: &[u8], offset: usize) -> Option<Segments> {
    let mut segments = Segments::new();
    let mut start = 0;
    for (at, &byte) in path.iter().enumerate() {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => continue,
            b':' if start < at => segments.push(offset + start..offset + at),
            b':' => {}
            _ => return None,
        }
        start = at + 1;
    }
    if start < path.len() {
        segments.push(offset + start..offset + path.len());
    }
    Some(segments)
}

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
        if let Some(segments) = plain_segments(text.as_bytes(), bytes.start) {
            return segments;
        }
        if let Some(length) = crate::lexer::quoted_length(text) {
            let mut segments = self.split(bytes.start + length..bytes.end);
            segments.insert(0, bytes.start..bytes.start + length);
            return segments;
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
        self.segments(import.token()).pop().map_or("", |last| &self.text[last])
    }

    /// The token of each feature in a condition.
    pub fn features(&self) -> impl Iterator<Item = u32> {
        let tokens = self.regions.iter().flat_map(|region| region.arguments());
        tokens.filter(|&token| self.tokens[token as usize].kind == TokenKind::Identifier)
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
        let mut is_settled = Vec::with_capacity(regions.len());
        let mut is_on = Vec::with_capacity(regions.len());
        for region in &self.regions[regions.start as usize..regions.end as usize] {
            let was_settled = position(region.previous).is_some_and(|previous| is_settled[previous]);
            let holds = position(region.parent).is_none_or(|parent| is_on[parent])
                && !was_settled
                && region.test.is_none_or(|test| self.holds(test, features));
            is_on.push(holds);
            is_settled.push(was_settled || holds);
        }
        is_on
    }
}
