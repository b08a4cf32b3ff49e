//! Root signatures, from a container's part or from Clang's metadata.

use crate::rules::code;
use shaderval_dxil_syntax::container::{Bytes, Container};
use shaderval_engine::Contents;

use crate::finding::Findings;
use crate::metadata::Node;
use crate::shader::Shader;
use crate::tables::{Class, ShaderKind};

/// Registers that a root signature gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    class: Class,
    space: u32,
    first: u32,
    last: u32,
    /// 0 for all stages.
    visibility: u32,
}

const MOST_RANGES: usize = 1 << 16;

fn range(class: Class, visibility: u32, [count, first, space]: [u32; 3]) -> Option<Range> {
    let last = if count == u32::MAX { u32::MAX } else { first.checked_add(count.checked_sub(1)?)? };
    (visibility < 8).then_some(Range { class, space, first, last, visibility })
}

/// `None` if it is malformed.
pub fn from_part(part: Bytes<'_>) -> Option<Vec<Range>> {
    let (number, mut ranges) = (|at| part.word(at).map(|word| word as usize), Vec::new());
    let version = number(0).filter(|version| (1..=3).contains(version))?;
    for parameter in part.records(number(8)?, number(4)?, 12)? {
        let (kind, visibility, at) = (parameter.word(0)?, parameter.word(4)?, parameter.word(8)? as usize);
        if kind > 0 {
            let class = *[Class::ConstantBuffer, Class::ConstantBuffer, Class::Srv, Class::Uav]
                .get(kind as usize - 1)?;
            ranges.push(range(class, visibility, [1, part.word(at)?, part.word(at + 4)?])?);
            continue;
        }
        for record in part.records(
            number(at + 4)?,
            number(at).filter(|count| count + ranges.len() < MOST_RANGES)?,
            if version == 1 { 20 } else { 24 },
        )? {
            ranges.push(range(
                Class::of(record.word(0)?)?,
                visibility,
                [record.word(4)?, record.word(8)?, record.word(12)?],
            )?);
        }
    }
    for sampler in part.records(number(16)?, number(12)?, if version == 3 { 56 } else { 52 })? {
        ranges.push(range(Class::Sampler, sampler.word(48)?, [1, sampler.word(40)?, sampler.word(44)?])?);
    }
    Some(ranges)
}

/// `None` if it is malformed.
pub fn from_metadata(elements: Node<'_>) -> Option<Vec<Range>> {
    let class_named =
        |name: &str| Class::of(["SRV", "UAV", "CBV", "Sampler"].iter().position(|&own| own == name)? as u32);
    let mut ranges = Vec::new();
    for element in elements.items() {
        let single = |class, [visibility, first, space]: [usize; 3]| {
            range(class, element.number(visibility)?, [1, element.number(first)?, element.number(space)?])
        };
        match element.item(0).string()? {
            "RootFlags" => {}
            "RootConstants" => ranges.push(single(Class::ConstantBuffer, [1, 2, 3])?),
            "StaticSampler" => ranges.push(single(Class::Sampler, [13, 11, 12])?),
            "DescriptorTable" if ranges.len() < MOST_RANGES => {
                for record in element.items().skip(2) {
                    ranges.push(range(
                        class_named(record.item(0).string()?)?,
                        element.number(1)?,
                        [record.number(1)?, record.number(2)?, record.number(3)?],
                    )?);
                }
            }
            name => ranges.push(single(class_named(name.strip_prefix("Root")?)?, [1, 2, 3])?),
        }
    }
    Some(ranges)
}

/// With a shader, also checks that it gives a stage of that kind every resource.
pub fn check(ranges: Option<Vec<Range>>, user: Option<(&Shader, ShaderKind)>, findings: &mut Findings) {
    let Some(mut ranges) = ranges else {
        return report!(findings, code::RootSignatureIncompatible, "the root signature is malformed");
    };
    ranges.sort_unstable();
    let seen_by = |visibility| {
        ranges
            .iter()
            .filter(move |range| range.visibility == 0 || range.visibility == visibility)
            .collect::<Vec<_>>()
    };
    let overlap = |pair: &[&Range]| {
        (pair[0].class, pair[0].space) == (pair[1].class, pair[1].space) && pair[0].last >= pair[1].first
    };
    expect!(
        findings,
        !(1..8).any(|visibility| seen_by(visibility).windows(2).any(overlap)),
        code::RootSignatureIncompatible,
        "the root signature gives a stage one register twice"
    );
    let Some((shader, kind)) = user else { return };
    use ShaderKind::*;
    let visible = seen_by(
        [Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh]
            .iter()
            .position(|&own| own == kind)
            .map_or(0, |position| position as u32 + 1),
    );
    for resource in &shader.resources {
        let place = (resource.properties.class, resource.space);
        let before = visible[..visible
            .partition_point(|range| ((range.class, range.space), range.first) <= (place, resource.first))]
            .last();
        let last = if resource.count == u32::MAX { resource.first } else { resource.last() };
        let is_covered =
            before.is_some_and(|range| (range.class, range.space) == place && range.last >= last);
        expect!(
            findings,
            is_covered,
            code::RootSignatureIncompatible,
            "the root signature does not give {} to this stage",
            resource
        );
    }
}

/// The flag that denies each stage all access to the root signature.
const DENIALS: [(ShaderKind, u32); 7] = [
    (ShaderKind::Vertex, 0x2),
    (ShaderKind::Hull, 0x4),
    (ShaderKind::Domain, 0x8),
    (ShaderKind::Geometry, 0x10),
    (ShaderKind::Pixel, 0x20),
    (ShaderKind::Amplification, 0x100),
    (ShaderKind::Mesh, 0x200),
];

/// Checks a shader against the file of `--root-signature`: a container that has one, or the part alone.
pub fn check_given(contents: &Contents, shader: &Shader, findings: &mut Findings) {
    let bytes = match contents {
        Contents::Bytes(bytes) => bytes,
        Contents::Absent => {
            return report!(
                findings,
                code::RootSignatureIncompatible,
                "the root signature's file is not there"
            );
        }
        Contents::Unreadable(cause) => {
            return report!(
                findings,
                code::RootSignatureIncompatible,
                "cannot read the root signature: {}",
                cause
            );
        }
    };
    let part = if bytes.starts_with(b"DXBC") {
        Container::read(bytes).ok().and_then(|container| container.part(b"RTS0"))
    } else {
        Some(Bytes(bytes))
    };
    let Some(part) = part.filter(|part| matches!(part.word(0), Some(1..=3))) else {
        return report!(
            findings,
            code::RootSignatureIncompatible,
            "the file of --root-signature holds no compiled root signature; make one with `dxc -T rootsig_1_1`"
        );
    };
    let is_denied = DENIALS
        .iter()
        .any(|&(kind, flag)| kind == shader.kind && part.word(20).is_some_and(|flags| flags & flag != 0));
    expect!(
        findings,
        !is_denied || shader.resources.is_empty(),
        code::RootSignatureIncompatible,
        "the root signature's flags deny this stage its resources"
    );
    check(from_part(part), Some((shader, shader.kind)), findings);
}
