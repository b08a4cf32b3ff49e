//! What needs only the shape of the text: its outline, its folds, and the ranges that a selection grows through.

use std::ops::Range;

use shaderval_engine::editor::{Fold, FoldKind, Kind as SymbolKind, Symbol};
use shaderval_wgsl_syntax::NodeKind::*;
use shaderval_wgsl_syntax::{self as syntax, ItemKind, Module, Span, TokenKind};

use crate::spelling::kind_of;
use crate::tree::{Element, Kind, Node, bytes, leaf_at};

pub fn symbols(module: &Module) -> Vec<Symbol> {
    let symbol = |kind, name, span: Span, children| {
        let name = module.bytes_of(Span::of(name));
        let whole = module.bytes_of(span);
        Symbol { kind, whole: whole.start..whole.end.max(name.end), name, children }
    };
    let of_field = |field: &syntax::Field| {
        let start = field.attributes.first().map_or(field.name, |first| first.span.start);
        symbol(
            SymbolKind::Field,
            field.name,
            Span { start, end: module.expressions[field.ty].span.end },
            Vec::new(),
        )
    };
    let of_item = |item: &syntax::Item| {
        let fields = if let ItemKind::Struct(fields) = &item.kind { &fields[..] } else { &[] };
        Some(symbol(
            kind_of(module, item.name?),
            item.name?,
            item.span,
            fields.iter().map(of_field).collect(),
        ))
    };
    module.items.iter().filter_map(of_item).collect()
}

/// Whether two comments or imports are of one run: nothing but a line break stands between them.
fn adjoin(text: &str, earlier: &Range<usize>, later: &Range<usize>) -> bool {
    text.get(earlier.end..later.start)
        .is_some_and(|between| between.trim().is_empty() && between.matches('\n').count() <= 1)
}

pub fn folds(root: &Node, text: &str) -> Vec<Fold> {
    let mut folds = Vec::<Fold>::new();
    for element in root.descendants_with_tokens() {
        let span = bytes(element.text_range());
        let kind = match element.kind() {
            Kind::Comment => FoldKind::Comment,
            Kind::Node(Import) => FoldKind::Imports,
            Kind::Node(Block | CaseList | ItemList | MemberList | ParameterList | ArgumentList) => {
                FoldKind::Brackets
            }
            _ => continue,
        };
        match folds.last_mut() {
            Some(last)
                if last.kind == kind && kind != FoldKind::Brackets && adjoin(text, &last.span, &span) =>
            {
                last.span.end = span.end
            }
            _ => folds.push(Fold { span, kind }),
        }
    }
    folds
}

/// For each offset, the ranges around it, the smallest first.
pub fn selections(root: &Node, offsets: &[usize]) -> Vec<Vec<Range<usize>>> {
    let is_word = |element: &Element| matches!(element.kind(), Kind::Token(kind) if kind.is_word() || kind == TokenKind::Number);
    let around = |&offset: &usize| {
        // A cursor at the end of a word means that word.
        let [after, before] =
            [offset, offset.saturating_sub(1)].map(|byte| leaf_at(root, byte).map(Element::from));
        let start = after.clone().filter(is_word).or(before.filter(is_word)).or(after);
        let outward = std::iter::successors(start, |element| element.parent().map(Element::from));
        let mut ranges: Vec<_> = outward
            .filter(|element| element.kind() != Kind::Blank)
            .map(|element| bytes(element.text_range()))
            .collect();
        ranges.dedup();
        ranges
    };
    offsets.iter().map(around).collect()
}
