//! The records that release 1.9 of DXC adds to the part RDAT for a library's compute and graphics entry points.

use super::layout::Field::{self, List, Number, Text};
use super::layout::{Record, Section};
use crate::model::{Element, Entry, Flags};
use crate::needs::Needs;
use crate::tables::{Semantic, ShaderKind};

/// A word of four fields, each of one byte.
pub fn packed(bytes: [u32; 4]) -> Field<'static> {
    Number(u32::from_le_bytes(bytes.map(|byte| byte as u8)))
}

/// The flags that a function's record has only beside these records.
pub fn flags(entry: &Entry, needs: Flags) -> u8 {
    use ShaderKind::{Domain, Geometry, Mesh, Pixel, Vertex};
    let (kind, signatures) = (entry.interface.kind, &entry.interface.signatures);
    let has_position = matches!(kind, Vertex | Domain | Geometry | Mesh)
        && signatures.outputs.iter().any(|element| element.is(Semantic::Position));
    let has_depth = kind == Pixel && signatures.outputs.iter().any(Element::is_depth);
    let runs_per_sample = kind == Pixel && signatures.inputs.iter().any(Element::runs_per_sample);
    u8::from(has_position) << 1
        | u8::from(has_depth) << 2
        | u8::from(runs_per_sample) << 3
        | u8::from(needs.contains(Flags::VIEW_ID)) << 4
}

/// `None` for a stage that has no such record.
pub fn record<'a>(entry: &'a Entry, needs: &Needs<'_>) -> Option<Field<'a>> {
    let (signatures, state) = (&entry.interface.signatures, &entry.state);
    let (geometry, patch, mesh) = (&state.geometry, &state.tessellation, &state.mesh);
    let elements = |name, elements: &'a [Element]| (name, List(elements.iter().map(element).collect()));
    let inputs = || elements("inputs", &signatures.inputs);
    let outputs = || elements("outputs", &signatures.outputs);
    let patch_constants = || elements("patch constants", &signatures.patch_constants);
    let threads = || ("thread group", List(state.threads.map(Number).into()));
    let shared_bytes = || ("group-shared bytes", Number(needs.group_shared_bytes(entry.function) as u32));
    let payload = || ("payload size", Number(mesh.payload_size));
    let settings = |bytes| vec![("settings", packed(bytes))];
    // Each stage has its signatures, then some tables of dependencies, and then its settings.
    let (section, first, table_count, last): (_, Record<'a>, usize, Record<'a>) = match entry.interface.kind {
        ShaderKind::Vertex => (Section::VertexShaders, vec![inputs(), outputs()], 1, vec![]),
        ShaderKind::Pixel => (Section::PixelShaders, vec![inputs(), outputs()], 0, vec![]),
        ShaderKind::Hull => {
            let last =
                settings([patch.input_points, patch.output_points, patch.domain, patch.output_primitive]);
            (Section::HullShaders, vec![inputs(), outputs(), patch_constants()], 4, last)
        }
        ShaderKind::Domain => {
            let last = settings([patch.input_points, patch.domain, 0, 0]);
            (Section::DomainShaders, vec![inputs(), outputs(), patch_constants()], 3, last)
        }
        ShaderKind::Geometry => {
            let last = settings([
                geometry.input_primitive,
                geometry.output_topology,
                geometry.most_vertices,
                geometry.streams,
            ]);
            (Section::GeometryShaders, vec![inputs(), outputs()], 2, last)
        }
        ShaderKind::Compute => (Section::ComputeShaders, vec![], 0, vec![threads(), shared_bytes()]),
        ShaderKind::Mesh => {
            let last = vec![
                threads(),
                shared_bytes(),
                ("bytes that depend on the view", Number(0)),
                payload(),
                ("output counts", Number(mesh.most_vertices & 0xFFFF | mesh.most_primitives << u16::BITS)),
                ("topology", packed([mesh.output_topology, 0, 0, 0])),
            ];
            (
                Section::MeshShaders,
                vec![outputs(), elements("primitives", &signatures.patch_constants)],
                2,
                last,
            )
        }
        ShaderKind::Amplification => {
            (Section::AmplificationShaders, vec![], 0, vec![threads(), shared_bytes(), payload()])
        }
        _ => return None,
    };
    // A table is an offset and a size, which a library leaves 0.
    let tables = (0..2 * table_count).map(|_| ("dependencies", Number(0)));
    Some(Field::Record(section, first.into_iter().chain(tables).chain(last).collect()))
}

fn element(element: &Element) -> Field<'_> {
    let (row, column) = element.start.map_or((u32::MAX, u32::MAX), |start| (start.row, start.column));
    let semantic = element.semantic.map_or(u32::MAX, |semantic| semantic as u32);
    let interpolation = element.interpolation.map_or(u32::MAX, |mode| mode as u32);
    let columns = element.columns.wrapping_sub(1) & 3 | (column & 3) << 2 | (element.stream & 3) << 4;
    let masks = element.used_columns & 0xF | element.indexed_columns << 4;
    let record = vec![
        ("name", Text(element.proper_name())),
        ("indices", List(element.indices.iter().copied().map(Number).collect())),
        (
            "meaning, type, interpolation and row",
            packed([semantic, element.component as u32, interpolation, row]),
        ),
        ("columns", packed([columns, masks, 0, 0])),
    ];
    Field::Record(Section::SignatureElements, record)
}
