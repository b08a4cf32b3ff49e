//! What the grammar expects at a place: completions, and an instruction's operands.

use shaderval_engine::editor::{Completion, Completions, Document, Kind as Item, Signature, Signatures};
use shaderval_spirv_syntax::assembler::{self, lexer::Token};
use shaderval_spirv_syntax::{Category, Entry, ExtendedSet, Kind, Op, Operand, Quantifier};

use super::written::{Written, spelled};

/// The operands of an instruction, with those that its enumerants bring.
struct Expected {
    operands: Vec<Operand>,
    /// The position of the one that comes after the words given. It may be past the last.
    next: usize,
    /// What that one may be named by.
    names: &'static [Entry],
}

fn expected(all: &[Written<'_>], words: &[Token<'_>]) -> Option<Expected> {
    let entry = assembler::opcode(words.first()?.text)?;
    let mut operands: Vec<_> =
        entry.operands().iter().filter(|operand| operand.kind != Kind::IdResult).copied().collect();
    let set = || {
        let import = all.iter().find(|written| {
            written.result.is_some_and(|result| Some(result.text) == words.get(2).map(|set| set.text))
        })?;
        ExtendedSet::named(import.words.get(1)?.text.trim_matches('"'))
    };
    let names = |operand: &Operand| match operand.kind {
        Kind::LiteralExtInstInteger => set().map_or(&[][..], ExtendedSet::instructions),
        kind => kind.enumerants(),
    };
    let mut next = 0;
    for word in &words[1..] {
        let Some(&operand) = operands.get(next).filter(|operand| operand.quantifier != Quantifier::Many)
        else {
            break;
        };
        let named =
            names(&operand).iter().filter(|entry| word.text.split('|').any(|name| entry.is_named(name)));
        next += 1;
        let replaced = if operand.kind == Kind::LiteralExtInstInteger { operands.len() } else { next };
        operands.splice(next..replaced, named.flat_map(|entry| entry.operands()).copied());
    }
    Some(Expected { names: operands.get(next).map_or(&[], names), operands, next })
}

/// The words before the one at a cursor, in the instruction on its line, and where that word begins.
/// `None` in a comment or a string.
fn before<'a>(all: &'a [Written<'a>], text: &str, offset: usize) -> Option<(&'a [Token<'a>], usize)> {
    let line = text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let words = all[..all.partition_point(|written| written.span.start < offset)]
        .last()
        .map_or(&[][..], |written| &written.words);
    let (done, rest) = words.split_at(words.partition_point(|word| word.span().end < offset));
    let current = rest.first().filter(|word| word.start < offset);
    let start = current.map_or(offset, |word| word.start);
    let gap = &text[done.last().map_or(0, |word| word.span().end).max(line).min(start)..start];
    let is_prose = gap.contains(';') || current.is_some_and(|word| word.text.starts_with('"'));
    (!is_prose)
        .then(|| (if done.first().is_some_and(|opcode| opcode.start >= line) { done } else { &[] }, start))
}

pub fn completions(document: Document<'_>, offset: usize) -> Completions {
    let all = Written::all(document.text);
    let Some((words, start)) = before(&all, document.text, offset) else { return Completions::default() };
    let named =
        |entries: &[Entry], kind| entries.iter().map(|entry| Completion::new(entry.name(), kind)).collect();
    let id = |written: &Written<'_>| {
        Some(Completion::new(written.result?.text, written.kind()).with_detail(spelled(written)))
    };
    let typed = &document.text[start..offset];
    let items = match expected(&all, words) {
        _ if typed.starts_with('%') => all.iter().filter_map(id).collect(),
        _ if words.is_empty() => named(Op::ALL, Item::Keyword),
        Some(Expected { names: names @ [_, ..], .. }) => named(names, Item::Enumerant),
        Some(Expected { operands, next, .. })
            if operands.get(next).is_none_or(|operand| operand.kind.category() == Category::Literal) =>
        {
            Vec::new()
        }
        _ => all.iter().filter_map(id).collect(),
    };
    Completions { start: start + typed.rfind('|').map_or(0, |bar| bar + 1), items, folder: None }
}

pub fn spell_operand(operand: &Operand) -> String {
    let name = if operand.name().is_empty() { operand.kind.name() } else { operand.name() };
    let name = if operand.kind == Kind::IdResultType { "Result Type" } else { name };
    match operand.quantifier {
        Quantifier::One => format!("<{name}>"),
        Quantifier::Optional => format!("[{name}]"),
        Quantifier::Many => format!("[{name}…]"),
    }
}

pub fn signatures(document: Document<'_>, offset: usize) -> Option<Signatures> {
    let all = Written::all(document.text);
    let (words, _) = before(&all, document.text, offset)?;
    let Expected { operands, next, .. } = expected(&all, words)?;
    let signature = Signature {
        before: format!("{} ", words[0].text),
        parameters: operands.iter().map(spell_operand).collect(),
        after: String::new(),
    };
    Some(Signatures { all: vec![signature], separator: " ", argument: next })
}
