//! The lossless tree: every byte of the text, under the items, statements and expressions that hold it.

use rowan::GreenNodeBuilder;

use crate::{Module, Span, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SyntaxKind {
    Module,
    Directive,
    Item,
    Statement,
    Expression,
    Name,
    Keyword,
    Number,
    Sign,
    /// Comments and blank space.
    Trivia,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wgsl {}

impl rowan::Language for Wgsl {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        use SyntaxKind::*;
        [Module, Directive, Item, Statement, Expression, Name, Keyword, Number, Sign, Trivia]
            [usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Wgsl>;

pub fn build(module: &Module) -> SyntaxNode {
    let raw = <Wgsl as rowan::Language>::kind_to_raw;
    let mut nodes: Vec<(Span, SyntaxKind)> =
        module.directives.iter().map(|directive| (directive.span, SyntaxKind::Directive)).collect();
    nodes.extend(module.items.iter().map(|item| (item.span, SyntaxKind::Item)));
    nodes.extend(module.statements.values().map(|statement| (statement.span, SyntaxKind::Statement)));
    nodes.extend(module.expressions.values().map(|expression| (expression.span, SyntaxKind::Expression)));
    nodes.sort_by_key(|&(span, kind)| (span.start, std::cmp::Reverse(span.end), kind));

    let (mut builder, mut nodes, mut ends, mut written) =
        (GreenNodeBuilder::new(), nodes.into_iter().peekable(), Vec::new(), 0);
    builder.start_node(raw(SyntaxKind::Module));
    for (token, n) in module.tokens.iter().zip(0..) {
        while ends.pop_if(|end| *end <= n).is_some() {
            builder.finish_node();
        }
        let start = if token.kind == TokenKind::End { module.text.len() } else { token.start as usize };
        if written < start {
            builder.token(raw(SyntaxKind::Trivia), &module.text[written..start]);
        }
        let kind = match token.kind {
            TokenKind::End => break,
            TokenKind::Identifier | TokenKind::Qualified => SyntaxKind::Name,
            TokenKind::Number => SyntaxKind::Number,
            kind if kind.is_word() => SyntaxKind::Keyword,
            _ => SyntaxKind::Sign,
        };
        while let Some((span, kind)) = nodes.next_if(|(span, _)| span.start <= n) {
            builder.start_node(raw(kind));
            ends.push(span.end);
        }
        written = token.end as usize;
        builder.token(raw(kind), &module.text[start..written]);
    }
    (0..=ends.len()).for_each(|_| builder.finish_node());
    SyntaxNode::new_root(builder.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "enable f16; /* a /* nested */ π */\nfn f(a: array<vec2<f32>, 2>) -> f32 { return (a[0].x--1.0) * 2; } // end\n";

    #[test]
    fn the_tree_holds_every_byte_even_of_a_broken_text() {
        for text in TEXT.char_indices().flat_map(|(at, _)| [&TEXT[..at], &TEXT[at..]]) {
            assert_eq!(build(&crate::parse(text.to_owned(), crate::Syntax::Wgsl)).to_string(), text);
        }
    }

    #[test]
    fn a_statement_holds_its_expressions() {
        let tree = build(&crate::parse(TEXT.to_owned(), crate::Syntax::Wgsl));
        let statement = tree.descendants().find(|node| node.kind() == SyntaxKind::Statement).unwrap();
        assert_eq!(statement.first_child().unwrap().to_string(), "(a[0].x--1.0) * 2");
    }
}
