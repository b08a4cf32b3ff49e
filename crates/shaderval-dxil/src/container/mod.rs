//! A container's parts must say what its program says.

mod runtime_data;
mod state;

use crate::rules::code;
use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::container::{Bytes, Container};

use crate::finding::Findings;
use crate::shader::Shader;
use crate::signatures::Element;
use crate::tables::{Component, Meaning};
use crate::{flags, root_signature};

const KNOWN_PARTS: [&[u8; 4]; 16] = [
    b"DXIL", b"ILDB", b"ILDN", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"SFI0", b"RTS0", b"RDAT", b"HASH",
    b"STAT", b"PRIV", b"SRCI", b"VERS", b"RDEF",
];

pub fn check(container: &Container<'_>, shader: &Shader, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for (name, _) in &container.parts {
        expect!(
            findings,
            seen.insert(name),
            code::PartRepeated,
            "the part {} stands twice",
            name.escape_ascii()
        );
        expect!(
            findings,
            KNOWN_PARTS.contains(&name),
            code::PartInvalid,
            "a DXIL container has no part {}",
            name.escape_ascii()
        );
    }
    let mut part =
        |name: &[u8; 4], is_needed: bool, matches: &dyn Fn(Bytes<'_>) -> Option<bool>| match container
            .part(name)
        {
            Some(part) => expect!(
                findings,
                matches(part) == Some(true),
                code::PartMatches,
                "the part {} does not say what the program says",
                name.escape_ascii()
            ),
            None => expect!(
                findings,
                !is_needed,
                code::PartMissing,
                "the container lacks the part {}",
                name.escape_ascii()
            ),
        };
    let (features, known) = flags::features(shader.flags);
    part(b"SFI0", features != 0, &|part| Some((u64::from(part.word(0)?) ^ features) & known == 0));
    part(b"RDAT", shader.is_library(), &|part| runtime_data::matches(part, shader));
    // Flags, and a digest that may be of the source.
    part(b"HASH", false, &|part| Some(part.0.len() == 20));
    let Some(entry) = shader.entries.first().filter(|_| !shader.is_library()) else { return };
    for (name, elements) in [b"ISG1", b"OSG1", b"PSG1"].into_iter().zip(&entry.interface.signatures) {
        part(name, !elements.is_empty(), &|part| signature_matches(part, elements));
    }
    part(b"PSV0", true, &|_| Some(true));
    if let Some(part) =
        container.part(b"PSV0").filter(|&part| state::check(part, shader, entry, findings).is_none())
    {
        report!(findings, code::ContentInvalid, "the part PSV0, of {} bytes, is malformed", part.0.len());
    }
    container.part(b"RTS0").into_iter().for_each(|part| {
        root_signature::check(root_signature::from_part(part), Some((shader, shader.kind)), findings)
    });
}

/// A part's number for a type: unsigned, signed and float of 32 bits, then of 16.
fn register_type(component: Component) -> u32 {
    match component {
        Component::I32 => 2,
        Component::U16 => 4,
        Component::I16 => 5,
        _ if component.is_float() && component.bits() == 16 => 6,
        _ if component.is_float() => 3,
        _ => 1,
    }
}

/// The part has a record for each row of each element.
fn signature_matches(part: Bytes<'_>, elements: &[Element]) -> Option<bool> {
    let record = |record: Bytes<'_>| {
        Some((
            record.word(0)?,
            part.string(record.word(4)? as usize)?.to_lowercase(),
            record.word(8)?,
            record.word(20)?,
            record.0[24],
            record.word(16)?,
        ))
    };
    let records = part.records(
        part.word(4)? as usize,
        Some(part.word(0)? as usize).filter(|&count| count < 1024)?,
        32,
    )?;
    let (mut stored, mut wanted) = (records.map(record).collect::<Option<Vec<_>>>()?, Vec::new());
    for element in
        elements.iter().filter(|element| !matches!(element.meaning, Meaning::NA | Meaning::NotInSig))
    {
        let mask = (((1u32 << element.columns.min(4)) - 1)
            << element.start.map_or(0, |(_, column)| column.min(4))) as u8;
        let row = |offset| element.start.map_or(u32::MAX, |(row, _)| row.wrapping_add(offset));
        wanted.extend(element.indices.iter().zip(0..).map(|(&index, offset)| {
            (
                element.stream,
                element.name.to_lowercase(),
                index,
                row(offset),
                mask,
                register_type(element.component),
            )
        }));
    }
    stored.sort_unstable();
    wanted.sort_unstable();
    // Older compilers wrote 0 for `bool` and for 16-bit types.
    Some(
        stored.len() == wanted.len()
            && stored.into_iter().zip(wanted).all(|(a, b)| {
                (a.0, a.1, a.2, a.3, a.4) == (b.0, b.1, b.2, b.3, b.4) && (a.5 == b.5 || a.5 == 0 || b.5 > 3)
            }),
    )
}
