//! The records of `!dx.subobjects`, which a library has until a container moves them into its part RDAT.

use super::node::{Node, Read, malformed};
use crate::tables::SubobjectKind::{self, *};

const STATE_OBJECT_FLAGS: u32 = 0x7;
/// They skip triangles, skip procedural primitives, and allow opacity micromaps.
const PIPELINE_FLAGS: u32 = 0x700;

pub fn read(record: Node<'_>) -> Read<()> {
    const WHAT: &str = "a subobject's record";
    let [name, kind] = record.first_fields(WHAT)?;
    name.string("a subobject's name")?;
    let kind = SubobjectKind::of(kind.number("a subobject's kind")?);
    match kind.ok_or_else(|| malformed("a subobject's kind", "one that exists"))? {
        StateObjectConfig => {
            let [.., flags] = record.first_fields::<3>(WHAT)?;
            known_flags(flags, STATE_OBJECT_FLAGS)
        }
        GlobalRootSignature | LocalRootSignature => {
            const SIGNATURE: &str = "a subobject's root signature";
            let [.., signature, source] = record.first_fields::<4>(WHAT)?;
            let [bytes] = signature.first_fields(SIGNATURE)?;
            if bytes.array(SIGNATURE)?.iter().all(|&byte| byte == 0) {
                return Err(malformed(SIGNATURE, "more than zeros"));
            }
            source.string("the text of a root signature").map(drop)
        }
        Association => {
            let [.., subobject, exports] = record.first_fields::<4>(WHAT)?;
            subobject.string("what an association is of")?;
            exports
                .list("an association's exports")?
                .try_for_each(|export| export.string("an export").map(drop))
        }
        ShaderConfig => {
            let [.., payload, attributes] = record.first_fields::<4>(WHAT)?;
            payload.number("the payload's size").and(attributes.number("the attributes' size")).map(drop)
        }
        PipelineConfig => {
            let [.., depth] = record.first_fields::<3>(WHAT)?;
            depth.number("the depth of recursion").map(drop)
        }
        PipelineConfig1 => {
            let [.., depth, flags] = record.first_fields::<4>(WHAT)?;
            depth.number("the depth of recursion").and(known_flags(flags, PIPELINE_FLAGS))
        }
        HitGroup => {
            let [_, _, geometry, shaders @ ..] = record.first_fields::<6>(WHAT)?;
            geometry.number("a hit group's kind")?;
            shaders.into_iter().try_for_each(|shader| shader.string("a hit group's shader").map(drop))
        }
    }
}

fn known_flags(flags: Node<'_>, known: u32) -> Read<()> {
    const WHAT: &str = "a subobject's flags";
    if flags.number(WHAT)? & !known == 0 { Ok(()) } else { Err(malformed(WHAT, "ones that exist")) }
}
