//! The part PSV0, from which Direct3D checks a pipeline without reading the programs.

use crate::rules::code;
use shaderval_dxil_syntax::container::Bytes;

use crate::finding::Findings;
use crate::shader::{Entry, Shader};
use crate::tables::{Class, ShaderKind};

/// `None` if the part is malformed.
pub fn check(mut part: Bytes<'_>, shader: &Shader, entry: &Entry, findings: &mut Findings) -> Option<()> {
    let mut agree = |holds: bool, what: &str| {
        expect!(findings, holds, code::ContentMatches, "the part PSV0 and the program differ in {}", what)
    };
    let (size, signatures) = (part.take_count()?, &entry.interface.signatures);
    let (information, count) = (part.take(size)?, part.take_count()?);
    agree(count == shader.resources.len(), "the number of resources");
    if count > 0 {
        let size = part.take_count().filter(|&size| size >= 16)?;
        let records = part.take(count.checked_mul(size)?)?.records(0, count, size)?;
        let in_order =
            [Class::ConstantBuffer, Class::Sampler, Class::Srv, Class::Uav].into_iter().flat_map(|class| {
                shader.resources.iter().filter(move |resource| resource.properties.class == class)
            });
        let same = |(record, resource): (Bytes<'_>, &crate::resources::Resource)| {
            [4, 8, 12].map(|at| record.word(at))
                == [resource.space, resource.first, resource.last()].map(Some)
                && record.word(16).is_none_or(|kind| kind == resource.properties.kind as u32)
        };
        agree(count != shader.resources.len() || records.zip(in_order).all(same), "a resource");
    }
    let Some(&[kind, _, _, _, inputs, outputs, others]) = information.0.get(24..31) else { return Some(()) };
    agree(kind == shader.kind as u8, "the stage");
    let has_threads =
        matches!(shader.kind, ShaderKind::Compute | ShaderKind::Mesh | ShaderKind::Amplification)
            && size >= 48;
    agree(
        !has_threads || [36, 40, 44].map(|at| information.word(at)) == entry.threads.map(Some),
        "the thread group",
    );
    let (length, counts) = (part.take_count()?, [inputs, outputs, others].map(usize::from));
    let (names, length) = (part.take(length)?, part.take_count()?);
    let indices = part.take(4 * length)?;
    agree(
        size < 52 || names.string(information.word(48)? as usize) == Some(&entry.name),
        "the entry point's name",
    );
    if counts != [0, 1, 2].map(|which| signatures[which].len()) {
        agree(false, "the number of inputs and outputs");
        return Some(());
    }
    let size = if counts == [0; 3] { 0 } else { part.take_count().filter(|&size| size >= 16)? };
    for element in signatures.iter().flatten() {
        let record = part.take(size)?;
        let &[rows, row, shape, semantic, component, interpolation] = &record.0[8..14] else { return None };
        let own_indices: Vec<_> = indices
            .records(4 * record.word(4)? as usize, rows.into(), 4)?
            .filter_map(|index| index.word(0))
            .collect();
        let start = (shape & 64 != 0).then_some((row.into(), u32::from(shape >> 4 & 3)));
        let name = names.string(record.word(0)? as usize)?;
        let is_same = (own_indices == element.indices
            && start == element.start
            && u32::from(shape & 15) == element.columns)
            && (name.is_empty() || name == element.name)
            && element.semantic.is_none_or(|own| own as u8 == semantic)
            && element.interpolation.is_none_or(|own| own as u8 == interpolation)
            && (component == 0
                || component > 3
                || element.component.bits() == 16
                || u32::from(component) == super::register_type(element.component));
        agree(is_same, &format!("`{}`", element.name));
    }
    Some(())
}
