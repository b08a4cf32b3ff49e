//! The properties that only the entry points of one stage have.

use shaderval_diagnostics::Code;
use shaderval_dxil_syntax::Shape;

use super::packing;
use crate::finding::Findings;
use crate::model::{Element, Entry, Flags, ROWS, Shader, WorkNode, rows_used};
use crate::rules::{code, tolerated};
use crate::tables::{Domain, Launch, Partitioning, ShaderKind, TessellatorOutput, Topology};

const MOST_CONTROL_POINTS: u32 = 32;
const MOST_PAYLOAD_BYTES: u32 = 16384;

pub fn check(shader: &Shader, entry: &Entry, findings: &mut Findings) {
    let state = &entry.state;
    match entry.interface.kind {
        ShaderKind::Geometry => geometry(entry, findings),
        ShaderKind::Hull => hull(entry, findings),
        ShaderKind::Domain => {
            check_domain(entry, findings);
            expect!(
                findings,
                state.tessellation.input_points <= MOST_CONTROL_POINTS,
                code::DSInputControlPointCountRange,
                "a patch has at most 32 control points"
            );
        }
        ShaderKind::Mesh => mesh(entry, findings),
        ShaderKind::Amplification => {
            expect!(
                findings,
                state.mesh.payload_size <= MOST_PAYLOAD_BYTES,
                code::AmplificationShaderPayloadSize,
                "a payload has at most 16,384 bytes"
            )
        }
        ShaderKind::Compute => {
            let is_node = state.node.as_ref().is_some_and(|node| {
                node.launch != 0 && shader.target.is_library()
                    || !node.inputs.is_empty()
                    || !node.outputs.is_empty()
            });
            expect!(findings, !is_node, code::ComputeWithNode, "a compute shader has a node's properties");
        }
        ShaderKind::Node => {
            state.node.iter().for_each(|properties| node(entry.interface.launch, properties, findings))
        }
        ShaderKind::Pixel if shader.flags.contains(Flags::VIEW_ID) && !shader.target.is_library() => {
            expect!(
                findings,
                packing::has_room_for_view_id(&entry.interface.signatures.inputs),
                code::ViewIDNeedsSlot,
                "the inputs leave no room for the view id"
            )
        }
        kind if kind.traces_rays() => ray_parameters(shader, entry, findings),
        _ => {}
    }
}

fn component_count(elements: &[Element]) -> u64 {
    elements.iter().map(Element::size).sum()
}

fn geometry(entry: &Entry, findings: &mut Findings) {
    const MOST_VERTICES: u32 = 1024;
    const MOST_COMPONENTS: u64 = 1024;
    const MOST_INSTANCES: u32 = 32;
    let state = &entry.state.geometry;
    // dxv takes 0 for a primitive that is left open.
    expect!(
        findings,
        state.input_vertices().is_some() || state.input_primitive == 0,
        code::GSValidInputPrimitive,
        "the input primitive {} does not exist",
        state.input_primitive
    );
    // Only a stream that is written has a topology.
    let topology = Topology::of(state.output_topology).filter(|_| state.streams != 0);
    expect!(
        findings,
        topology.is_some(),
        code::GSValidOutputPrimitiveTopology,
        "the output is points, a line strip or a triangle strip, in at least one stream"
    );
    expect!(
        findings,
        state.streams.count_ones() < 2 || topology == Some(Topology::Points),
        code::MultiStreamMustBePoint,
        "with several streams, the output is points"
    );
    expect!(
        findings,
        state.most_vertices <= MOST_VERTICES,
        code::GSOutputVertexCountRange,
        "a geometry shader outputs at most 1,024 vertices"
    );
    expect!(
        findings,
        (1..=MOST_INSTANCES).contains(&state.instances),
        code::GSInstanceCountRange,
        "a geometry shader has 1 to 32 instances"
    );
    let components = component_count(&entry.interface.signatures.outputs);
    expect!(
        findings,
        components.saturating_mul(state.most_vertices.into()) <= MOST_COMPONENTS,
        code::GSTotalOutputVertexDataRange,
        "{} vertices of {} components are more than 1,024 components",
        state.most_vertices,
        components
    );
}

fn check_domain(entry: &Entry, findings: &mut Findings) {
    expect!(
        findings,
        entry.interface.domain.is_some(),
        code::ValidDomain,
        "the domain is isolines, triangles or quads"
    );
}

fn hull(entry: &Entry, findings: &mut Findings) {
    const MOST_COMPONENTS: u64 = 3968;
    const FACTORS: std::ops::RangeInclusive<f64> = 1.0..=64.0;
    let state = &entry.state.tessellation;
    let signatures = &entry.interface.signatures;
    check_domain(entry, findings);
    expect!(
        findings,
        state.input_points <= MOST_CONTROL_POINTS,
        code::HSInputControlPointCountRange,
        "a patch has at most 32 control points"
    );
    expect!(
        findings,
        state.input_points > 0 || signatures.inputs.is_empty(),
        code::ZeroHSInputControlPointWithInput,
        "with no control points, there is no input"
    );
    if state.output_points > MOST_CONTROL_POINTS {
        report!(findings, code::OutputControlPointCountRange, "a patch has at most 32 control points");
    } else {
        let components = component_count(&signatures.outputs) * u64::from(state.output_points);
        expect!(
            findings,
            components <= MOST_COMPONENTS,
            code::OutputControlPointsTotalScalars,
            "the output control points have more than 3,968 components"
        );
    }
    // Of the numbers that mean nothing, dxv refuses only those next to the four that do.
    let unless_tolerated = |code, number| if matches!(number, 0 | 5) { code } else { &tolerated::RANGE };
    if Partitioning::of(state.partitioning).is_none() {
        findings.push(
            unless_tolerated(&code::TessellatorPartition, state.partitioning),
            format!("the partitioning {} does not exist", state.partitioning),
        );
    }
    match (entry.interface.domain, TessellatorOutput::of(state.output_primitive)) {
        (_, None) => {
            _ = findings.push(
                unless_tolerated(&code::TessellatorOutputPrimitive, state.output_primitive),
                format!("the output primitive {} does not exist", state.output_primitive),
            )
        }
        (Some(Domain::Isolines), Some(output)) => {
            expect!(
                findings,
                output <= TessellatorOutput::Line,
                code::IsoLineOutputPrimitiveMismatch,
                "isolines give points or lines"
            )
        }
        (_, Some(output)) => expect!(
            findings,
            output != TessellatorOutput::Line,
            code::TriOutputPrimitiveMismatch,
            "only isolines give lines"
        ),
    }
    if !FACTORS.contains(&state.most_factor) {
        let code = if state.most_factor.is_nan() { &tolerated::RANGE } else { &code::MaxTessFactor };
        findings.push(code, "the largest tessellation factor is from 1 to 64".into());
    }
}

fn mesh(entry: &Entry, findings: &mut Findings) {
    const MOST_OUTPUTS: u32 = 256;
    const MOST_OUTPUT_BYTES: u64 = 32768;
    const MOST_BYTES: u64 = 48128;
    /// Memory is given for this many vertices or primitives at a time.
    const BATCH: u64 = 32;
    let state = &entry.state.mesh;
    let (vertices, primitives) =
        (&entry.interface.signatures.outputs, &entry.interface.signatures.patch_constants);
    expect!(
        findings,
        state.most_vertices <= MOST_OUTPUTS,
        code::MeshShaderMaxVertexCount,
        "a mesh has at most 256 vertices"
    );
    expect!(
        findings,
        state.most_primitives <= MOST_OUTPUTS,
        code::MeshShaderMaxPrimitiveCount,
        "a mesh has at most 256 primitives"
    );
    expect!(
        findings,
        state.payload_size <= MOST_PAYLOAD_BYTES,
        code::MeshShaderPayloadSize,
        "a payload has at most 16,384 bytes"
    );
    let (vertex_rows, primitive_rows) = (rows_used(vertices, 0), rows_used(primitives, 0));
    expect!(findings, vertex_rows <= ROWS, code::MeshVSigRowCount, "a mesh's vertices have at most 32 rows");
    expect!(
        findings,
        primitive_rows <= ROWS,
        code::MeshPSigRowCount,
        "a mesh's primitives have at most 32 rows"
    );
    expect!(
        findings,
        vertex_rows.saturating_add(primitive_rows) <= ROWS,
        code::MeshTotalSigRowCount,
        "a mesh's vertices and primitives have at most 32 rows together"
    );
    let bytes = |elements, count: u32| {
        (4 * component_count(elements)).saturating_mul(u64::from(count).next_multiple_of(BATCH))
    };
    let output =
        bytes(vertices, state.most_vertices).saturating_add(bytes(primitives, state.most_primitives));
    expect!(
        findings,
        output <= MOST_OUTPUT_BYTES,
        code::MeshShaderOutputSize,
        "the output takes {} bytes, but the most is 32,768",
        output
    );
    expect!(
        findings,
        output.saturating_add(state.payload_size.into()) <= MOST_BYTES,
        code::MeshShaderInOutSize,
        "the payload and the output take more than 48,128 bytes"
    );
}

fn node(launch: Launch, node: &WorkNode, findings: &mut Findings) {
    // The bits of a port's flags that say what kind it is. One more allows writes, and higher ones are hints.
    const KIND: u32 = 0x7B;
    const INPUT: u32 = 0x1;
    const EMPTY: u32 = 0x8;
    const OF_THREAD: u32 = 0x20;
    const OF_GROUP: u32 = 0x40;
    const OF_DISPATCH: u32 = 0x60;
    expect!(findings, node.inputs.len() < 2, code::MultipleNodeInputs, "a node has at most one input");
    let kinds: &[u32] = match launch {
        Launch::Broadcasting => &[INPUT | OF_DISPATCH],
        Launch::Coalescing => &[INPUT | OF_GROUP, INPUT | EMPTY],
        Launch::Thread => &[INPUT | OF_THREAD],
        Launch::Invalid => return,
    };
    let suits = node.inputs.iter().all(|input| kinds.contains(&(input.flags & KIND)));
    expect!(
        findings,
        suits,
        code::NodeLaunchInputType,
        "this kind of input record does not suit a {} node",
        launch
    );
}

fn ray_parameters(shader: &Shader, entry: &Entry, findings: &mut Findings) {
    let ty = &shader.types[shader.module.functions[entry.function].ty];
    let Shape::Function { result, parameters, .. } = &ty.shape else { return };
    let payload = entry.state.ray_payload_size;
    // For each parameter, the code for one that is no struct, and its declared size.
    let wanted: &[(&Code, u32)] = match entry.interface.kind {
        ShaderKind::AnyHit | ShaderKind::ClosestHit => {
            &[(&code::PayloadStruct, payload), (&code::AttrStruct, entry.state.ray_attribute_size)]
        }
        ShaderKind::Miss => &[(&code::PayloadStruct, payload)],
        ShaderKind::Callable => &[(&code::ParamStruct, payload)],
        _ => &[],
    };
    expect!(
        findings,
        result.shape == Shape::Void,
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
    for (parameter, &(code, declared)) in parameters.iter().zip(wanted) {
        match parameter.pointee().filter(|target| target.members().is_some()) {
            Some(target) => expect!(
                findings,
                target.size <= declared.into(),
                code::RayShaderPayloadSize,
                "a parameter takes {} bytes, but {} are declared",
                target.size,
                declared
            ),
            None => {
                _ = findings.push(code, "a ray-tracing shader's parameters are pointers to structs".into())
            }
        }
    }
}
