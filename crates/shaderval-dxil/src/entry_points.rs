//! An entry point's properties.

use crate::rules::code;
use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Type, ValueKind};

use crate::finding::Findings;
use crate::flags;
use crate::metadata::Node;
use crate::packing::{self, rows_used};
use crate::resources::global_of;
use crate::shader::{Entry, Shader, tag};
use crate::tables::Launch;
use crate::tables::ShaderKind::*;

pub fn check(shader: &Shader, entry: &Entry, findings: &mut Findings) {
    let (interface, properties) = (&entry.interface, shader.properties(entry));
    let (kind, signatures) = (interface.kind, &interface.signatures);
    if kind.has_thread_group() && interface.launch != Launch::Thread {
        let (most, total) =
            if matches!(kind, Mesh | Amplification) { ([128; 3], 128) } else { ([1024, 1024, 64], 1024) };
        let [x, y, z] = entry.threads;
        expect!(
            findings,
            entry.threads.iter().zip(most).all(|(count, most)| (1..=most).contains(count)),
            code::ThreadGroupChannelRange,
            "the thread group is {}×{}×{}, but must be from 1×1×1 to {}×{}×{}",
            x,
            y,
            z,
            most[0],
            most[1],
            most[2]
        );
        expect!(
            findings,
            x.saturating_mul(y).saturating_mul(z) <= total,
            code::MaxTheadGroup,
            "the thread group is {}×{}×{}, but has at most {} threads",
            x,
            y,
            z,
            total
        );
    }
    wave_size(shader, entry, properties, findings);
    if let Some(stored) = view_state_counts(shader) {
        let agrees = [0, 1].map(|which| packing::scalars_used(&signatures[which])) == stored;
        expect!(
            findings,
            agrees || stored.contains(&0),
            code::ContentMatches,
            "`dx.viewIdState` is for signatures of another size"
        );
    }
    if shader.flags & flags::NATIVE_16_BIT != 0 {
        signatures.iter().for_each(|elements| packing::check_widths(elements, findings));
    }
    if matches!(kind, Hull | Domain) {
        expect!(
            findings,
            (1..=3).contains(&interface.domain),
            code::ValidDomain,
            "the domain is isolines, triangles or quads"
        );
    }
    match kind {
        Geometry => {
            let [primitive, vertices, streams, topology, instances] =
                properties.tagged(tag::GEOMETRY).numbers();
            expect!(
                findings,
                matches!(primitive, 0..=3 | 6..=39),
                code::GSValidInputPrimitive,
                "the input primitive {} does not exist",
                primitive
            );
            expect!(
                findings,
                matches!(topology, 1 | 3 | 5),
                code::GSValidOutputPrimitiveTopology,
                "the output is points, a line strip or a triangle strip"
            );
            expect!(
                findings,
                streams.count_ones() < 2 || topology == 1,
                code::MultiStreamMustBePoint,
                "with several streams, the output is points"
            );
            expect!(
                findings,
                vertices <= 1024,
                code::GSOutputVertexCountRange,
                "a geometry shader outputs at most 1,024 vertices"
            );
            expect!(
                findings,
                (1..=32).contains(&instances),
                code::GSInstanceCountRange,
                "a geometry shader has 1 to 32 instances"
            );
            let scalars = signatures[1]
                .iter()
                .fold(0u32, |sum, element| sum.saturating_add(element.rows.saturating_mul(element.columns)));
            expect!(
                findings,
                scalars.saturating_mul(vertices) <= 1024,
                code::GSTotalOutputVertexDataRange,
                "{} vertices of {} components are more than 1,024 components",
                vertices,
                scalars
            );
        }
        Domain => expect!(
            findings,
            interface.input_vertices <= 32,
            code::DSInputControlPointCountRange,
            "a patch has at most 32 control points"
        ),
        Hull => {
            let state = properties.tagged(tag::HULL);
            let [_, inputs, outputs, domain, partitioning, primitive] = state.numbers();
            expect!(
                findings,
                inputs <= 32,
                code::HSInputControlPointCountRange,
                "a patch has at most 32 control points"
            );
            expect!(
                findings,
                inputs > 0 || signatures[0].is_empty(),
                code::ZeroHSInputControlPointWithInput,
                "with no control points, there is no input"
            );
            expect!(
                findings,
                outputs <= 32,
                code::OutputControlPointCountRange,
                "a patch has at most 32 control points"
            );
            let scalars: u64 =
                signatures[1].iter().map(|element| u64::from(element.rows.min(32) * element.columns)).sum();
            expect!(
                findings,
                outputs > 32 || scalars * u64::from(outputs) <= 3968,
                code::OutputControlPointsTotalScalars,
                "the output control points have more than 3,968 components"
            );
            expect!(
                findings,
                (1..=4).contains(&partitioning),
                code::TessellatorPartition,
                "the partitioning {} does not exist",
                partitioning
            );
            expect!(
                findings,
                (1..=4).contains(&primitive),
                code::TessellatorOutputPrimitive,
                "the output primitive {} does not exist",
                primitive
            );
            expect!(
                findings,
                domain != 1 || !matches!(primitive, 3 | 4),
                code::IsoLineOutputPrimitiveMismatch,
                "isolines give points or lines"
            );
            expect!(
                findings,
                domain == 1 || primitive != 2,
                code::TriOutputPrimitiveMismatch,
                "only isolines give lines"
            );
            expect!(
                findings,
                state.item(6).float().is_some_and(|factor| (1.0..=64.0).contains(&factor)),
                code::MaxTessFactor,
                "the largest tessellation factor is from 1 to 64"
            );
        }
        Mesh => {
            let [_, vertices, primitives, _, payload] = properties.tagged(tag::MESH).numbers().map(u64::from);
            expect!(
                findings,
                vertices <= 256,
                code::MeshShaderMaxVertexCount,
                "a mesh has at most 256 vertices"
            );
            expect!(
                findings,
                primitives <= 256,
                code::MeshShaderMaxPrimitiveCount,
                "a mesh has at most 256 primitives"
            );
            expect!(
                findings,
                payload <= 16384,
                code::MeshShaderPayloadSize,
                "a payload has at most 16,384 bytes"
            );
            expect!(
                findings,
                rows_used(&signatures[1]).saturating_add(rows_used(&signatures[2])) <= 32,
                code::MeshTotalSigRowCount,
                "a mesh's vertices and primitives have at most 32 rows together"
            );
            let bytes = |which: usize, count: u64| {
                signatures[which]
                    .iter()
                    .map(|element| u64::from(element.rows.min(32) * element.columns) * 4)
                    .sum::<u64>()
                    * count.next_multiple_of(32)
            };
            let output = bytes(1, vertices) + bytes(2, primitives);
            expect!(
                findings,
                output <= 32768,
                code::MeshShaderOutputSize,
                "the output takes {} bytes, but the most is 32,768",
                output
            );
            expect!(
                findings,
                output + payload <= 48128,
                code::MeshShaderInOutSize,
                "the payload and the output take more than 48,128 bytes"
            );
        }
        Amplification => expect!(
            findings,
            interface.payload_size <= 16384,
            code::AmplificationShaderPayloadSize,
            "a payload has at most 16,384 bytes"
        ),
        Compute => {
            let has_nodes = [tag::LAUNCH, tag::NODE_INPUTS, tag::NODE_OUTPUTS]
                .iter()
                .any(|&tag| properties.tagged(tag).id.is_some());
            expect!(findings, !has_nodes, code::ComputeWithNode, "a compute shader has a node's properties");
        }
        Node => node_inputs(interface.launch, properties.tagged(tag::NODE_INPUTS), findings),
        Pixel => expect!(
            findings,
            shader.flags & flags::VIEW_ID == 0
                || shader.is_library()
                || packing::has_room_for_view_id(&signatures[0]),
            code::ViewIDNeedsSlot,
            "the inputs leave no room for the view id"
        ),
        _ if kind.traces_rays() => ray_parameters(shader, entry, properties, findings),
        _ => {}
    }
}

/// `functions` are those that the entry point reaches.
pub fn check_group_memory(
    shader: &Shader,
    entry: &Entry,
    functions: impl Iterator<Item = usize>,
    findings: &mut Findings,
) {
    let module = &shader.module;
    let operands = functions
        .flat_map(|function| &module.instructions[module.functions[function].body.clone()])
        .flat_map(|instruction| module.operands(instruction));
    let used: FxHashSet<_> = operands
        .filter(|&&operand| matches!(module.type_of(operand), Type::Pointer(_, 3)))
        .filter_map(|&operand| global_of(module, operand))
        .collect();
    let size: u64 = used.into_iter().map(|global| shader.types.get(module.globals[global].ty).size).sum();
    let most = if entry.interface.kind == Mesh { 28 << 10 } else { 32 << 10 };
    expect!(
        findings,
        size <= most,
        code::MaxTGSMSizeOnEntry,
        "`{}` uses {} bytes of group-shared memory, but the most is {}",
        entry.name,
        size,
        most
    );
}

/// The numbers of input and output components that `dx.viewIdState` relates.
fn view_state_counts(shader: &Shader) -> Option<[u64; 2]> {
    let module = &shader.module;
    match &module.values[Node::named(module, "dx.viewIdState").item(0).value()?].kind {
        ValueKind::Data(words) => words.first_chunk().copied(),
        ValueKind::Aggregate(words) => {
            Some(words.first_chunk::<2>()?.map(|word| module.int(word).unwrap_or(0) as u64))
        }
        _ => None,
    }
}

fn wave_size(shader: &Shader, entry: &Entry, properties: Node<'_>, findings: &mut Findings) {
    let mut sizes = properties.tags().filter(|&(tag, _)| tag == tag::WAVE_SIZE || tag == tag::WAVE_RANGE);
    let Some((tag, size)) = sizes.next() else { return };
    expect!(findings, sizes.next().is_none(), code::WaveSizeTagDuplicate, "an entry point has one wave size");
    expect!(
        findings,
        matches!(entry.interface.kind, Compute | Node),
        code::WaveSizeOnComputeOrNode,
        "a wave size is only for compute shaders and nodes"
    );
    expect!(
        findings,
        tag == tag::WAVE_RANGE || matches!(shader.minor, 6 | 7),
        code::WaveSizeNeedsSM66or67,
        "a single wave size is for shader models 6.6 and 6.7"
    );
    expect!(
        findings,
        tag == tag::WAVE_SIZE || shader.minor >= 8,
        code::WaveSizeRangeNeedsSM68Plus,
        "a range of wave sizes needs shader model 6.8"
    );
    expect!(
        findings,
        size.items().len() == if tag == tag::WAVE_SIZE { 1 } else { 3 }
            && size.items().all(|item| item.wide().is_some()),
        code::WellFormed,
        "the wave size is malformed"
    );
    let [least, most, preferred] = size.numbers();
    expect!(
        findings,
        [least, most, preferred].iter().all(|size| matches!(size, 0 | 4 | 8 | 16 | 32 | 64 | 128)),
        code::WaveSizeValue,
        "a wave size is a power of two from 4 to 128"
    );
    expect!(
        findings,
        least != 0 || most | preferred == 0,
        code::WaveSizeAllZeroWhenUndefined,
        "with no least wave size, there are no others"
    );
    expect!(
        findings,
        most != 0 || preferred == 0,
        code::WaveSizeMaxAndPreferredZeroWhenNoRange,
        "a preferred wave size needs a range"
    );
    expect!(
        findings,
        most == 0 || most > least,
        code::WaveSizeMaxGreaterThanMin,
        "the largest wave size must be above the least"
    );
    expect!(
        findings,
        most == 0 || preferred == 0 || (least..=most).contains(&preferred),
        code::WaveSizePreferredInRange,
        "the preferred wave size is outside the range"
    );
}

fn node_inputs(launch: Launch, inputs: Node<'_>, findings: &mut Findings) {
    expect!(findings, inputs.items().len() < 2, code::MultipleNodeInputs, "a node has at most one input");
    for flags in inputs.items().take(8).map(|input| input.tagged(1).wide().unwrap_or(0)) {
        // Bit 0 marks an input, bit 3 an empty record, and bits 5 and 6 are the granularity. Bit 2 allows writes.
        let fits = match launch {
            Launch::Broadcasting => matches!(flags & !0x300, 0x61 | 0x65),
            Launch::Coalescing => matches!(flags & 0x7B, 0x41 | 9),
            _ => flags & 0x7B == 0x21,
        };
        expect!(
            findings,
            fits,
            code::NodeLaunchInputType,
            "this kind of input record does not suit a {} node",
            format_args!("{launch:?}")
        );
    }
}

fn ray_parameters(shader: &Shader, entry: &Entry, properties: Node<'_>, findings: &mut Findings) {
    let types = &shader.module.types;
    let Type::Function(result, parameters) = &types[shader.module.functions[entry.function].ty] else {
        return;
    };
    let wanted: &[_] = match entry.interface.kind {
        AnyHit | ClosestHit => {
            &[(&code::PayloadStruct, tag::PAYLOAD_SIZE), (&code::AttrStruct, tag::ATTRIBUTE_SIZE)]
        }
        Miss => &[(&code::PayloadStruct, tag::PAYLOAD_SIZE)],
        Callable => &[(&code::ParamStruct, tag::PAYLOAD_SIZE)],
        _ => &[],
    };
    expect!(
        findings,
        types[*result] == Type::Void,
        code::ShaderReturnVoid,
        "a ray-tracing shader returns nothing"
    );
    expect!(
        findings,
        parameters.len() <= wanted.len(),
        code::ExtraArgs,
        "this kind of shader has {} parameters",
        wanted.len()
    );
    expect!(
        findings,
        parameters.len() >= wanted.len(),
        code::ShaderMissingArg,
        "this kind of shader has {} parameters",
        wanted.len()
    );
    for (&parameter, &(code, tag)) in parameters.iter().zip(wanted) {
        match types[parameter] {
            Type::Pointer(Some(target), _) if matches!(types[target], Type::Struct(..)) => {
                let (size, declared) =
                    (shader.types.get(target).size, properties.tagged(tag).wide().unwrap_or(0));
                expect!(
                    findings,
                    size <= declared as u64,
                    code::RayShaderPayloadSize,
                    "a parameter takes {} bytes, but {} are declared",
                    size,
                    declared
                );
            }
            _ => _ = findings.push(code, "a ray-tracing shader's parameters are structs".into()),
        }
    }
}
