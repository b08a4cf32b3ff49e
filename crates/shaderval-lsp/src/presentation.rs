//! How a document is shown: its format, inlay hints, semantic tokens, folds and selections.

use lsp_types::{
    FoldingRange, FoldingRangeKind, InlayHint, InlayHintKind, Position, Range, SelectionRange, SemanticToken,
    SemanticTokenModifier, SemanticTokenType, SemanticTokens, SemanticTokensLegend, TextEdit, Url,
};
use shaderval_engine::editor::{Class, Fold, FoldKind, Inlay, InlayKind, Kind, TreeEditor};

use crate::workspace::{Shader, Workspace};

/// A token's type is its position here.
const TOKEN_TYPES: [(Kind, SemanticTokenType); 11] = [
    (Kind::Module, SemanticTokenType::NAMESPACE),
    (Kind::Type, SemanticTokenType::TYPE),
    (Kind::Struct, SemanticTokenType::STRUCT),
    (Kind::Parameter, SemanticTokenType::PARAMETER),
    (Kind::Variable, SemanticTokenType::VARIABLE),
    (Kind::Field, SemanticTokenType::PROPERTY),
    (Kind::Enumerant, SemanticTokenType::ENUM_MEMBER),
    (Kind::Function, SemanticTokenType::FUNCTION),
    (Kind::Feature, SemanticTokenType::MACRO),
    (Kind::Keyword, SemanticTokenType::KEYWORD),
    (Kind::Attribute, SemanticTokenType::DECORATOR),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TOKEN_TYPES.map(|(_, name)| name).into(),
        token_modifiers: vec![
            SemanticTokenModifier::DECLARATION,
            SemanticTokenModifier::READONLY,
            SemanticTokenModifier::DEFAULT_LIBRARY,
        ],
    }
}

/// Its type and its modifiers, by the legend.
fn encoded(class: &Class) -> (u32, u32) {
    let is_constant = class.kind == Kind::Constant;
    let kind = if is_constant { Kind::Variable } else { class.kind };
    let modifiers = [class.is_declaration, is_constant, class.is_built_in];
    let bits = (0..).zip(modifiers).filter(|&(_, is_set)| is_set).map(|(bit, _)| 1 << bit).sum();
    (TOKEN_TYPES.iter().take_while(|(known, _)| *known != kind).count() as u32, bits)
}

impl Workspace {
    pub fn with_tree(&self, uri: &Url) -> Option<(Shader, &'static TreeEditor)> {
        let shader = self.shader(&self.path_of(uri))?;
        let tree = shader.editor.tree.as_ref()?;
        Some((shader, tree))
    }

    /// With a range, only its lines are formatted. The style is the project's, as for `shaderval fmt`.
    pub fn formatting(&self, uri: &Url, range: Option<Range>) -> Option<Vec<TextEdit>> {
        let (shader, tree) = self.with_tree(uri)?;
        let replacements = (tree.format)(self.document(&shader), shader.style)?;
        let edits = replacements
            .into_iter()
            .map(|replacement| TextEdit::new(shader.text.range(&replacement.span), replacement.text));
        // An edit belongs to the line of the token that follows it. A range may end at the start of the next line.
        let covers = |Range { start, end }, line| {
            start.line <= line && (line < end.line || line == end.line && (end.character > 0 || start == end))
        };
        Some(edits.filter(|edit| range.is_none_or(|range| covers(range, edit.range.end.line))).collect())
    }

    pub fn inlays(&self, uri: &Url, range: Range) -> Option<Vec<InlayHint>> {
        let (shader, tree) = self.with_tree(uri)?;
        let hint = |Inlay { offset, label, kind }| InlayHint {
            position: shader.text.position(offset),
            label: label.into(),
            kind: match kind {
                InlayKind::Type => Some(InlayHintKind::TYPE),
                InlayKind::Parameter => Some(InlayHintKind::PARAMETER),
                InlayKind::Offset => None,
            },
            padding_left: Some(kind == InlayKind::Offset),
            padding_right: Some(kind == InlayKind::Parameter),
            text_edits: None,
            tooltip: None,
            data: None,
        };
        Some((tree.inlays)(self.document(&shader), shader.text.span(range)).into_iter().map(hint).collect())
    }

    pub fn tokens(&self, uri: &Url, range: Option<Range>) -> Option<SemanticTokens> {
        let (shader, tree) = self.with_tree(uri)?;
        let wanted = range.map_or(0..usize::MAX, |range| shader.text.span(range));
        let mut last = Position::default();
        let token = |class: Class| {
            let Range { start, end } = shader.text.range(&class.span);
            let before = std::mem::replace(&mut last, start);
            let (token_type, token_modifiers_bitset) = encoded(&class);
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character - if start.line == before.line { before.character } else { 0 },
                length: end.character - start.character,
                token_type,
                token_modifiers_bitset,
            }
        };
        let classes = (tree.classes)(self.document(&shader)).into_iter();
        let data = classes
            .filter(|class| class.span.start < wanted.end && wanted.start < class.span.end)
            .map(token)
            .collect();
        Some(SemanticTokens { result_id: None, data })
    }

    pub fn folds(&self, uri: &Url) -> Option<Vec<FoldingRange>> {
        let (shader, tree) = self.with_tree(uri)?;
        let range = |Fold { span, kind }| {
            let Range { start, end } = shader.text.range(&span);
            // The line of a closing bracket stays in sight, as more may follow there.
            let is_closed = kind == FoldKind::Brackets && shader.text.body()[span].ends_with([')', '}']);
            let end_line = end.line.saturating_sub(is_closed.into());
            let kind = match kind {
                FoldKind::Brackets => None,
                FoldKind::Comment => Some(FoldingRangeKind::Comment),
                FoldKind::Imports => Some(FoldingRangeKind::Imports),
            };
            (start.line < end_line).then(|| FoldingRange {
                start_line: start.line,
                end_line,
                kind,
                ..FoldingRange::default()
            })
        };
        Some((tree.folds)(self.document(&shader)).into_iter().filter_map(range).collect())
    }

    pub fn selections(&self, uri: &Url, positions: &[Position]) -> Option<Vec<SelectionRange>> {
        // JSON readers refuse deep nesting, so the outer ranges of a deep expression are left out.
        const DEEPEST: usize = 64;
        let (shader, tree) = self.with_tree(uri)?;
        let offsets: Vec<_> = positions.iter().map(|&position| shader.text.offset(position)).collect();
        let nested = |(spans, &position): (Vec<_>, &Position)| {
            let within = |parent: Option<SelectionRange>, span| {
                Some(SelectionRange { range: shader.text.range(span), parent: parent.map(Box::new) })
            };
            let innermost = spans.iter().take(DEEPEST).rev().fold(None, within);
            innermost.unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
        };
        Some(
            (tree.selections)(self.document(&shader), &offsets)
                .into_iter()
                .zip(positions)
                .map(nested)
                .collect(),
        )
    }
}
