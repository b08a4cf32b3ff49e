//! A library's subobjects. The module does not keep them, so they can only be checked for their form.

use rustc_hash::FxHashSet;

use zerocopy::little_endian::U32;

use super::layout::Section;
use super::reader::{Flaw, Reader};
use crate::tables::SubobjectKind as Kind;

pub fn check(reader: &mut Reader<'_>) -> Result<(), Flaw> {
    let mut names = FxHashSet::default();
    for position in 0..reader.count(Section::Subobjects) as u32 {
        let record = <[U32; 6]>::try_from(reader.words(Section::Subobjects, position, 1)?);
        let [kind, name, fields @ ..] =
            record.map_err(|_| "a subobject does not have 6 fields")?.map(U32::get);
        let name = reader.string(name)?;
        let subject = format_args!("the subobject `{}`", name.escape_ascii());
        if !names.insert(name) {
            return Err(format!("{subject} stands twice"));
        }
        let kind =
            Kind::of(kind).ok_or_else(|| format!("{subject} is of the kind {kind}, which does not exist"))?;
        let used_count = match kind {
            Kind::StateObjectConfig | Kind::PipelineConfig => 1,
            Kind::ShaderConfig | Kind::PipelineConfig1 => 2,
            Kind::GlobalRootSignature | Kind::LocalRootSignature => {
                let [offset, size, ..] = fields;
                reader.items(Section::Bytes, offset, size as usize).map(|_| 2)?
            }
            Kind::Association => {
                let [subobject, exports, ..] = fields;
                reader.string(subobject)?;
                reader
                    .list(exports)?
                    .iter()
                    .try_for_each(|export| reader.string(export.get()).map(drop))
                    .map(|()| 2)?
            }
            Kind::HitGroup => {
                let [_geometry, shaders @ ..] = fields;
                shaders
                    .into_iter()
                    .try_for_each(|shader| reader.string(shader).map(drop))
                    .map(|()| fields.len())?
            }
        };
        if fields[used_count..].iter().any(|&spare| spare != 0) {
            return Err(format!("{subject} has more fields than its kind"));
        }
    }
    Ok(())
}
