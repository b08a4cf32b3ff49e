//! The part RDAT, which describes a library's resources and functions in tables.

use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::container::Bytes;

use crate::shader::Shader;
use crate::tables::{Class, ShaderKind};

const STRINGS: u32 = 1;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;

/// `None` if the part is malformed.
pub fn matches(part: Bytes<'_>, shader: &Shader) -> Option<bool> {
    let section = |offset: Bytes<'_>| {
        let at = offset.word(0)? as usize;
        Some((part.word(at)?, part.slice(at + 8, part.word(at + 4)? as usize)?))
    };
    let sections: FxHashMap<_, _> =
        part.records(8, part.word(4)? as usize, 4)?.map(section).collect::<Option<_>>()?;
    let table = |kind| match sections.get(&kind) {
        Some(table) => Some(
            table
                .records(
                    8,
                    table.word(0)? as usize,
                    Some(table.word(4)? as usize).filter(|&size| size >= 32)?,
                )?
                .collect(),
        ),
        None => Some(Vec::new()),
    };
    let (resources, functions) = (table(RESOURCES)?, table(FUNCTIONS)?);

    let is_declared = |record: &Bytes<'_>| {
        let resource =
            &shader.resources[*shader.by_id.get(&(Class::of(record.word(0)?)?, record.word(8)?))?];
        Some((record.word(12)?, record.word(16)?) == (resource.space, resource.first))
    };
    let kind_of = |position| {
        shader
            .roles
            .get(&position)
            .filter(|role| !role.1)
            .map_or(ShaderKind::Library, |role| shader.entries[role.0].interface.kind)
    };
    let defined =
        shader.module.functions.iter().enumerate().filter(|(_, function)| !function.body.is_empty());
    let kinds: FxHashMap<_, _> =
        defined.map(|(position, function)| (function.name.as_str(), kind_of(position))).collect();
    let is_defined = |record: &Bytes<'_>| {
        let kind = *kinds.get(sections.get(&STRINGS)?.string(record.word(0)? as usize)?)?;
        Some(kind == ShaderKind::Library || record.word(16)? == kind as u32)
    };
    let are_known = resources
        .iter()
        .map(is_declared)
        .chain(functions.iter().map(is_defined))
        .all(|known| known == Some(true));
    Some(are_known && resources.len() == shader.resources.len() && functions.len() == kinds.len())
}
