//! The records of resources.

use shaderval_dxil_syntax::{Module, Shape, ValueId, coded};

use super::node::{Node, Read, malformed, unknown_tag};
use crate::model::{Properties, Resource};
use crate::tables::{Class, Component, ResourceKind};
use crate::types::{Ty, Types};

coded! { ViewTag { Component = 0, Stride = 1, Feedback = 2, HasAtomics64 = 3, IsReorderCoherent = 4, } }

/// The one tag of a constant buffer.
const IS_TEXTURE_BUFFER: u32 = 0;
const WHAT: &str = "a resource's properties";

/// Each with its symbol.
pub fn read(lists: Node<'_>, module: &Module, types: &Types) -> Read<Vec<(Resource, Option<ValueId>)>> {
    let mut resources = Vec::new();
    if lists.is_null() {
        return Ok(resources);
    }
    let classes = [Class::Srv, Class::Uav, Class::ConstantBuffer, Class::Sampler];
    for (class, list) in classes.into_iter().zip(lists.fields::<4>("the lists of resources")?) {
        for record in list.optional_list("a list of resources")? {
            let [id, symbol, name, space, first, count] = record.first_fields("a resource's record")?;
            let symbol = symbol.value("a resource's symbol")?;
            let ty = types[module.values[symbol].ty].pointee();
            let ty = ty.ok_or_else(|| malformed("a resource's symbol", "a pointer"))?;
            let mut resource = Resource {
                properties: Properties::plain(class, ResourceKind::Invalid),
                id: id.number("a resource's id")?,
                name: name.string("a resource's name")?.to_owned(),
                space: space.number("a resource's space")?,
                first: first.number("a resource's first register")?,
                count: count.number("a resource's number of registers")?,
                sample_count: 0,
                has_atomics_64: false,
            };
            resource.properties.component_count = component_count(ty);
            match class {
                Class::Srv => shader_resource_view(record, &mut resource)?,
                Class::Uav => unordered_access_view(record, &mut resource)?,
                Class::ConstantBuffer => constant_buffer(record, &mut resource.properties)?,
                Class::Sampler => {
                    let [.., mode, _tags] = record.fields::<8>("a sampler's record")?;
                    resource.properties.kind = ResourceKind::Sampler;
                    resource.properties.size = mode.number("a sampler's mode")?;
                }
            }
            resources.push((resource, Some(symbol)));
        }
    }
    Ok(resources)
}

/// A resource's type is a struct whose first member is a texel.
fn component_count(resource: &Ty) -> u32 {
    fn count(ty: &Ty) -> u64 {
        match &ty.shape {
            Shape::Vector(length, element) | Shape::Array(length, element) => {
                length.saturating_mul(count(element))
            }
            Shape::Struct(_, members) if let [only] = &members[..] => count(only),
            Shape::Struct(_, members) => members.len() as u64,
            _ => 1,
        }
    }
    let texel = resource.without_arrays().members().and_then(<[_]>::first);
    texel.map_or(0, |texel| count(texel).try_into().unwrap_or(u32::MAX))
}

fn view(kind: Node<'_>, tags: Node<'_>, resource: &mut Resource) -> Read<()> {
    let properties = &mut resource.properties;
    properties.kind = ResourceKind::of(kind.number("a resource's kind")?).unwrap_or(ResourceKind::Invalid);
    for pair in tags.tags(WHAT)? {
        let (tag, value) = pair?;
        match (ViewTag::of(tag), properties.class) {
            (Some(ViewTag::Component), _) => {
                properties.component =
                    Component::of(value.number("a texel's type")?).unwrap_or(Component::Invalid)
            }
            (Some(ViewTag::Stride), _) => properties.size = value.number("a buffer's stride")?,
            (Some(ViewTag::Feedback), Class::Uav) => properties.size = value.number("a kind of feedback")?,
            (Some(ViewTag::HasAtomics64), Class::Uav) => {
                resource.has_atomics_64 = value.flag("a UAV's use of atomics")?
            }
            (Some(ViewTag::IsReorderCoherent), Class::Uav) => {
                properties.is_reorder_coherent = value.flag("a UAV's coherence")?
            }
            _ => return Err(unknown_tag(WHAT, tag)),
        }
    }
    Ok(())
}

fn shader_resource_view(record: Node<'_>, resource: &mut Resource) -> Read<()> {
    let [.., kind, sample_count, tags] = record.fields::<9>("a shader resource view's record")?;
    resource.sample_count = sample_count.number("a texture's number of samples")?;
    view(kind, tags, resource)
}

fn unordered_access_view(record: Node<'_>, resource: &mut Resource) -> Read<()> {
    let [.., kind, is_coherent, has_counter, is_ordered, tags] = record.fields::<11>("a UAV's record")?;
    resource.properties.is_globally_coherent = is_coherent.flag("a UAV's coherence")?;
    resource.properties.has_counter = has_counter.flag("whether a UAV has a counter")?;
    resource.properties.is_ordered = is_ordered.flag("whether a UAV is rasterizer-ordered")?;
    view(kind, tags, resource)
}

fn constant_buffer(record: Node<'_>, properties: &mut Properties) -> Read<()> {
    let [.., size, tags] = record.fields::<8>("a constant buffer's record")?;
    properties.kind = ResourceKind::CBuffer;
    properties.size = size.number("a constant buffer's size")?;
    for pair in tags.tags(WHAT)? {
        match pair? {
            (IS_TEXTURE_BUFFER, value) if value.flag("whether a buffer is a texture buffer")? => {
                properties.kind = ResourceKind::TBuffer
            }
            (IS_TEXTURE_BUFFER, _) => {}
            (tag, _) => return Err(unknown_tag(WHAT, tag)),
        }
    }
    Ok(())
}
