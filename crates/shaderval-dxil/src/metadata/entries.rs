//! An entry point's record and its properties.

use shaderval_dxil_syntax::coded;
use shaderval_engine::Hashed;

use super::node::{Node, Read, malformed, unknown_tag};
use super::{elements, nodes};
use crate::finding::Findings;
use crate::model::{Entry, Flags, Geometry, Interface, Mesh, State, Target, Tessellation, WaveSize};
use crate::rules::code;
use crate::tables::{Domain, Launch, ShaderKind};

coded! {
    /// The tags of an entry point's properties, apart from those of nodes.
    Tag {
        Flags = 0, Geometry = 1, Domain = 2, Hull = 3, Threads = 4, BindingSpace = 5, RayPayloadSize = 6,
        RayAttributeSize = 7, Kind = 8, Mesh = 9, Amplification = 10, WaveSize = 11, RootSignature = 12,
        WaveRange = 23,
    }
}

const MOST_NAME_LENGTH: usize = 4096;

pub struct EntryRecord<'a> {
    /// `None` for the record that stands for a whole library.
    pub entry: Option<Entry>,
    pub flags: Option<Flags>,
    pub resources: Node<'a>,
}

struct Properties {
    kind: ShaderKind,
    flags: Option<Flags>,
    state: State,
}

pub fn read<'a>(record: Node<'a>, target: Target, findings: &mut Findings) -> Read<EntryRecord<'a>> {
    let [function, name, signatures, resources, tags] = record.fields("an entry point's record")?;
    let name = name.string("an entry point's name")?.chars().take(MOST_NAME_LENGTH).collect();
    let mut properties = Properties { kind: target.kind, flags: None, state: State::default() };
    for pair in tags.tags("an entry point's properties")? {
        let (tag, value) = pair?;
        match (Tag::of(tag), nodes::Tag::of(tag)) {
            (Some(tag), _) => properties.read(tag, value, target, findings)?,
            (_, Some(tag)) => nodes::read(tag, value, target, properties.state.node.get_or_insert_default())?,
            _ => return Err(unknown_tag("an entry point's properties", tag)),
        }
    }
    let Properties { kind, flags, state } = properties;
    if function.is_null() {
        return Ok(EntryRecord { entry: None, flags, resources });
    }
    if target.is_library() && tags.is_null() {
        return Err(malformed("the properties of a library's entry point", "a list"));
    }
    let launch =
        state.node.as_ref().filter(|_| kind == ShaderKind::Node).and_then(|node| Launch::of(node.launch));
    let interface = Hashed::new(Interface {
        kind,
        launch: launch.unwrap_or(Launch::Invalid),
        signatures: elements::read(signatures, kind, target.minor)?,
        domain: Domain::of(state.tessellation.domain),
        input_vertices: match kind {
            ShaderKind::Geometry => state.geometry.input_vertices().unwrap_or(0),
            _ => state.tessellation.input_points,
        },
        streams: state.geometry.streams,
        payload_size: state.mesh.payload_size,
    });
    let entry = Entry { function: function.function("an entry point")?, name, interface, state };
    Ok(EntryRecord { entry: Some(entry), flags, resources })
}

impl Properties {
    fn read(&mut self, tag: Tag, value: Node<'_>, target: Target, findings: &mut Findings) -> Read<()> {
        let state = &mut self.state;
        match tag {
            Tag::Flags => self.flags = Some(Flags::from_bits_retain(value.wide("the shader flags")?)),
            Tag::Kind => {
                let kind = ShaderKind::of(value.number("an entry point's stage")?);
                let kind = kind.ok_or_else(|| malformed("an entry point's stage", "one that exists"))?;
                if target.is_library() {
                    self.kind = kind;
                }
            }
            Tag::Threads => state.threads = value.numbers("the thread group")?,
            Tag::BindingSpace => _ = value.numbers::<1>("the space of automatic bindings")?,
            Tag::RayPayloadSize => state.ray_payload_size = value.number("the payload's size")?,
            Tag::RayAttributeSize => state.ray_attribute_size = value.number("the attributes' size")?,
            Tag::Geometry => state.geometry = geometry(value)?,
            Tag::Hull => state.tessellation = hull(value)?,
            Tag::Domain => {
                const WHAT: &str = "a domain shader's state";
                [state.tessellation.domain, state.tessellation.input_points] =
                    value.fields::<2>(WHAT).and(value.numbers(WHAT))?;
            }
            Tag::Mesh => {
                let [threads, vertices, primitives, topology, payload] =
                    value.fields("a mesh shader's state")?;
                state.threads = threads.numbers("the thread group")?;
                state.mesh = Mesh {
                    most_vertices: vertices.number("a mesh's number of vertices")?,
                    most_primitives: primitives.number("a mesh's number of primitives")?,
                    output_topology: topology.number("a mesh's topology")?,
                    payload_size: payload.number("the payload's size")?,
                };
            }
            Tag::Amplification => {
                let [threads, payload] = value.fields("an amplification shader's state")?;
                state.threads = threads.numbers("the thread group")?;
                state.mesh.payload_size = payload.number("the payload's size")?;
            }
            Tag::WaveSize | Tag::WaveRange => {
                state.wave_sizes.push(wave_size(value, tag == Tag::WaveRange, findings)?)
            }
            Tag::RootSignature => {
                const WHAT: &str = "an entry point's root signature";
                let [bytes] = value.fields(WHAT)?;
                state.root_signature = Some(bytes.array(WHAT)?.into_iter().map(|byte| byte as u8).collect());
            }
        }
        Ok(())
    }
}

fn geometry(state: Node<'_>) -> Read<Geometry> {
    const WHAT: &str = "a geometry shader's state";
    let [input_primitive, most_vertices, streams, output_topology, instances] =
        state.fields::<5>(WHAT).and(state.numbers(WHAT))?;
    Ok(Geometry { input_primitive, most_vertices, streams, output_topology, instances })
}

fn hull(state: Node<'_>) -> Read<Tessellation> {
    let [function, inputs, outputs, domain, partitioning, primitive, factor] =
        state.fields("a hull shader's state")?;
    Ok(Tessellation {
        patch_function: Some(function.function("a hull shader's patch-constant function")?),
        input_points: inputs.number("the number of input control points")?,
        output_points: outputs.number("the number of output control points")?,
        domain: domain.number("the tessellator's domain")?,
        partitioning: partitioning.number("the tessellator's partitioning")?,
        output_primitive: primitive.number("the tessellator's output")?,
        most_factor: factor
            .as_float()
            .ok_or_else(|| malformed("the largest tessellation factor", "a float"))?,
    })
}

fn wave_size(value: Node<'_>, is_range: bool, findings: &mut Findings) -> Read<WaveSize> {
    let mut items = value.list("a wave size")?;
    if is_range {
        expect!(
            findings,
            items.len() == 3,
            code::WaveSizeRangeExpectsThreeParams,
            "a range of wave sizes has 3 numbers, not {}",
            items.len()
        );
    } else {
        expect!(
            findings,
            items.len() == 1,
            code::WaveSizeExpectsOneParam,
            "a wave size is 1 number, not {}",
            items.len()
        );
    }
    expect!(
        findings,
        { items }.all(|item| item.as_integer().is_some()),
        code::WaveSizeNeedsConstantOperands,
        "a wave size is made of integer constants"
    );
    let mut next = || items.next().and_then(Node::as_integer).unwrap_or(0) as u32;
    Ok(WaveSize { is_range, least: next(), most: next(), preferred: next() })
}
