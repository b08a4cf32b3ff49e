//! Puts the edited text of files into a shader that was linked from their earlier text. Their outlines are the same.

use std::sync::Arc;

use shaderval_options::Dialect;
use shaderval_wgsl_syntax::Module;

use super::source::Source;
use super::units::Units;
use crate::finding::renumbered;
use crate::resolve::Resolved;
use crate::shader::{Meaning, Shader, Sight};
use crate::unit::{Extent, Unit};

/// By file: its present text, if that has changed.
pub type Edited = [Option<Arc<Source>>];

/// `None` if a body names other declarations than it did.
pub fn refreshed(old: &Resolved, edited: &Edited, units: &mut Units<'_>) -> Option<Resolved> {
    let mut shader = Shader::default();
    shader.parts.clone_from(&old.parts);
    shader.declarations.clone_from(&old.declarations);
    shader.meanings.reserve(old.meanings.len());
    for part in &mut shader.parts {
        if let Some(source) = &edited[part.file as usize] {
            part.module = Arc::clone(&source.module);
        }
    }
    for (id, declaration) in old.ids().zip(&mut shader.declarations) {
        let part = &mut shader.parts[declaration.part as usize];
        declaration.first_meaning = shader.meanings.len() as u32;
        let Some(source) = &edited[part.file as usize] else {
            shader.meanings.extend_from_slice(old.sight(id).meanings);
            continue;
        };
        let before = declaration.unit.take()?;
        let unit = units.get(part.file, source, before.item, before.switches.to_vec());
        part.module = Arc::clone(&unit.module);
        if unit.hash(Extent::Whole) == before.hash(Extent::Whole) && unit.names.len() == before.names.len() {
            shader.meanings.extend_from_slice(old.sight(id).meanings);
        } else if unit.hash(Extent::Head) == before.hash(Extent::Head) {
            shader.meanings.extend(meanings(&unit, source, old.sight(id), old.options().dialect)?);
        } else {
            return None;
        }
        declaration.unit = Some(unit);
    }
    renumber(&mut shader, old);
    Some(old.with_shader(shader))
}

/// Of the names in an edited body.
fn meanings(unit: &Unit, source: &Source, before: Sight<'_>, dialect: Dialect) -> Option<Vec<Meaning>> {
    let names_before = before.mentions().map(|(token, meaning)| (before.module.text_at(token), meaning));
    let mut linked = names_before.filter(|(name, _)| source.links(name));
    let meaning = |&token: &u32| match unit.module.text_at(token) {
        name if source.links(name) => {
            linked.next().filter(|&(earlier, _)| earlier == name).map(|(_, meaning)| meaning)
        }
        name => Some(Meaning::undeclared(name, dialect)),
    };
    let meanings = unit.module.mentions_of(unit.item()).iter().map(meaning).collect();
    if linked.next().is_none() { meanings } else { None }
}

/// Numbers the new shader's tokens, and moves to them what the link said of the old ones.
fn renumber(shader: &mut Shader, old: &Resolved) {
    let mut start = 0;
    for part in &mut shader.parts {
        part.start = start;
        start += part.module.tokens.len() as u32;
    }
    let parts = shader.parts.clone();
    let moved = |token: u32| {
        let position = old.part_position(token);
        let [before, after] = [&old.parts[position], &parts[position]];
        after.start + counterpart(&before.module, &after.module, token - before.start)
    };
    let of_parts = shader.parts.iter_mut().map(|part| &mut part.first_use);
    let of_declarations = shader.declarations.iter_mut().map(|declaration| &mut declaration.first_use);
    for first_use in of_parts.chain(of_declarations).flatten() {
        first_use.token = moved(first_use.token);
        first_use.import = first_use.import.map(moved);
    }
    shader.findings = old.findings.iter().map(|finding| renumbered(finding.clone(), moved)).collect();
}

/// The token of `after` that stands for one of `before`. Within a body, a link knows only a name's first mention.
fn counterpart(before: &Module, after: &Module, token: u32) -> u32 {
    if std::ptr::eq(before, after) {
        return token;
    }
    let position = before.items.partition_point(|item| item.span.start <= token).checked_sub(1);
    let Some((old, new)) =
        position.and_then(|position| before.items.get(position).zip(after.items.get(position)))
    else {
        return token;
    };
    if old.head().contains(token) {
        new.span.start + (token - old.span.start)
    } else if old.span.contains(token) {
        let mut mentions = after.mentions_of(new).iter().copied();
        mentions.find(|&mention| after.text_at(mention) == before.text_at(token)).unwrap_or(new.span.start)
    } else {
        new.span.end + (token - old.span.end)
    }
}
