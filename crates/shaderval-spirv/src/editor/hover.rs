//! An id's definition, with its type, value, layout or stages.

use std::sync::Arc;

use shaderval_diagnostics::one_of;
use shaderval_diagnostics::text::LineIndex;
use shaderval_engine::editor::{Document, Hover, Placed, layout_lines};
use shaderval_options::Format;
use shaderval_spirv_syntax::assembler::opcode;
use shaderval_spirv_syntax::{Decoration, Kind, Op};

use super::operands::spell_operand;
use super::written::{Written, spelled};
use crate::analysis::{resolve, stage_map_of};
use crate::describe::sizes::Sizes;
use crate::module::{InFile, Module, Node};
use crate::parse::{Parsed, parse};
use crate::wording::Wording;

/// Leaving out one instruction may break others.
const MOST_ROUNDS: usize = 4;

pub fn at(document: Document<'_>, offset: usize) -> Option<Hover> {
    let all = Written::all(document.text);
    let instruction = all[..all.partition_point(|written| written.span.start <= offset)].last()?;
    let word = instruction
        .result
        .iter()
        .chain(&instruction.words)
        .find(|word| (word.start..=word.span().end).contains(&offset))?;
    if let Some(entry) = opcode(word.text) {
        let operands =
            entry.operands().iter().filter(|operand| operand.kind != Kind::IdResult).map(spell_operand);
        let capabilities = entry.capabilities().iter().map(|capability| capability.name());
        let notes = (!entry.capabilities().is_empty())
            .then(|| format!("It needs the capability {}.", one_of(capabilities)));
        let code = [entry.name().to_owned()].into_iter().chain(operands).collect::<Vec<_>>().join(" ");
        return Some(Hover { span: word.span(), code, notes: notes.into_iter().collect() });
    }
    let definition =
        all.iter().find(|written| written.result.is_some_and(|result| result.text == word.text))?;
    let mut hover = Hover { span: word.span(), code: spelled(definition), notes: Vec::new() };
    if let Some(parsed) = parse_sound_part(document, &all) {
        describe(document, &parsed, word.text, &mut hover);
    }
    Some(hover)
}

/// Blanks out each instruction that does not assemble.
fn parse_sound_part(document: Document<'_>, all: &[Written<'_>]) -> Option<Parsed> {
    let mut bytes = document.text.as_bytes().to_vec();
    let lines = LineIndex::new(document.text);
    for _ in 0..MOST_ROUNDS {
        let errors = match parse(&bytes, Format::SpirvAssembly, &document.options.spirv) {
            Ok(parsed) => return Some(parsed),
            Err(errors) => errors,
        };
        for offset in
            errors.iter().filter_map(|error| error.place.position).map(|position| lines.offset(position))
        {
            let faulty = all[..all.partition_point(|written| written.span.start <= offset)].last()?;
            // What is left of an instruction that was begun on a line of its own joins the one before.
            let line = document.text[..offset].rfind('\n').map_or(0, |end| end + 1).max(faulty.span.start);
            let blanked = bytes
                .get_mut(line..faulty.span.end)?
                .iter_mut()
                .filter(|byte| !matches!(byte, b'\n' | b'\r'));
            blanked.for_each(|byte| *byte = b' ');
        }
    }
    None
}

fn describe(document: Document<'_>, parsed: &Parsed, name: &str, hover: &mut Hover) {
    let resolved = resolve(document.db, Arc::clone(&parsed.module));
    let module = &resolved.module;
    let text = parsed.text.as_ref();
    let wording = Wording::new(module, text);
    let is_named = |node: &Node<'_>| node.id().is_some_and(|id| wording.names().id(id) == name);
    let Some(node) = module.globals().chain(module.code()).find(is_named) else { return };
    match node.op() {
        Op::Function => {
            hover.notes.push(format!("It returns {}.", wording.names().spell(node.ty())));
            let position = module.layout.function_at(node.index());
            hover.notes.extend(
                position
                    .into_iter()
                    .flat_map(|position| stage_map_of(document.db, &resolved, text).explain(position)),
            );
        }
        Op::TypeStruct => hover.code.extend(layout(module, &wording, node)),
        _ if node.class().is_type => hover.notes.push(format!("The type {}.", wording.names().spell(node))),
        _ if node.ty().exists() => hover.notes.push(format!("Of type {}.", wording.names().spell(node.ty()))),
        _ => {}
    }
}

/// `None` unless every member has an offset.
fn layout(module: &Module, wording: &Wording<'_>, block: Node<'_>) -> Option<String> {
    let sizes = Sizes::new(module);
    let names = wording.names();
    let placed = |(n, ty)| {
        Some(Placed {
            text: format!("{}: {}", names.member(block, n), names.spell(ty).trim_matches('`')),
            offset: block.member_decoration(n, Decoration::Offset)?.value().into(),
            size: sizes.explicit_member(block, n),
        })
    };
    let mut members = block.args_from(0).enumerate().map(placed).collect::<Option<Vec<_>>>()?;
    members.sort_by_key(|member| member.offset);
    Some(format!("\n{}", layout_lines(&members, 0, ";").trim_end()))
}
