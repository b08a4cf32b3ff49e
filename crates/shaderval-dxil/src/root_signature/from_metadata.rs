//! A root signature as Clang writes it before lowering: a list of elements, each of which begins with its kind.

use super::model::*;
use crate::metadata::{Node, Read, malformed};
use crate::tables::Class;

fn class_named(name: &str) -> Read<Class> {
    match name {
        "SRV" => Ok(Class::Srv),
        "UAV" => Ok(Class::Uav),
        "CBV" => Ok(Class::ConstantBuffer),
        "Sampler" => Ok(Class::Sampler),
        _ => Err(malformed("an element's kind", "one that exists")),
    }
}

fn register(number: Node<'_>, space: Node<'_>) -> Read<Register> {
    Ok(Register { number: number.number("a register")?, space: space.number("a space")? })
}

/// Version 1.0 has no flags on descriptors, so those that Clang writes for it are not read.
pub fn read(elements: Node<'_>, version: Version) -> Read<RootSignature> {
    let flags = |flags: Node<'_>| if version == Version::V1_0 { Ok(0) } else { flags.number("the flags") };
    let mut signature = RootSignature { flags: 0, parameters: Vec::new(), samplers: Vec::new() };
    let mut range_count = 0;
    for element in elements.optional_list("the elements")? {
        let [kind, second] = element.first_fields("an element")?;
        let kind = match kind.string("an element's kind")? {
            "RootFlags" => {
                signature.flags = second.number("the flags")?;
                continue;
            }
            "StaticSampler" => {
                signature.samplers.push(sampler(element)?);
                continue;
            }
            "RootConstants" => {
                let [_, _, number, space, _count] = element.fields("root constants")?;
                ParameterKind::Constants(register(number, space)?)
            }
            "DescriptorTable" if range_count < MOST_RANGES => {
                let range = |record: Node<'_>| {
                    let [class, count, first, space, offset, range_flags] = record.fields("a range")?;
                    Ok(Range {
                        class: class_named(class.string("a range's kind")?)?,
                        count: count.number("a range's count")?,
                        first: register(first, space)?,
                        flags: flags(range_flags)?,
                        offset: offset.number("a range's offset")?,
                    })
                };
                let ranges: Vec<_> = element.list("a table")?.skip(2).map(range).collect::<Read<_>>()?;
                range_count += ranges.len();
                ParameterKind::Table(ranges)
            }
            name => {
                let class = class_named(name.strip_prefix("Root").unwrap_or_default())?;
                let [_, _, number, space, descriptor_flags] = element.fields("a root descriptor")?;
                ParameterKind::Descriptor {
                    class,
                    register: register(number, space)?,
                    flags: flags(descriptor_flags)?,
                }
            }
        };
        signature.parameters.push(Parameter { visibility: second.number("a visibility")?, kind });
    }
    Ok(signature)
}

fn sampler(element: Node<'_>) -> Read<StaticSampler> {
    const WHAT: &str = "a static sampler's setting";
    let fields @ [
        _,
        filter,
        u,
        v,
        w,
        bias,
        anisotropy,
        comparison,
        border,
        least,
        most,
        number,
        space,
        visibility,
    ] = element.first_fields("a static sampler")?;
    let float = |node: Node<'_>| {
        node.as_float().map(|value| value as f32).ok_or_else(|| malformed("a level or a bias", "a float"))
    };
    Ok(StaticSampler {
        filter: filter.number(WHAT)?,
        address_modes: [u.number(WHAT)?, v.number(WHAT)?, w.number(WHAT)?],
        level_bias: float(bias)?,
        most_anisotropy: anisotropy.number(WHAT)?,
        comparison: comparison.number(WHAT)?,
        border_colour: border.number(WHAT)?,
        least_level: float(least)?,
        most_level: float(most)?,
        register: register(number, space)?,
        visibility: visibility.number("a visibility")?,
        flags: element.list(WHAT)?.nth(fields.len()).map_or(Ok(0), |flags| flags.number(WHAT))?,
    })
}
