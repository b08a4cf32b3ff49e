//! The parts ISG1, OSG1 and PSG1: a header, a record for each row of each element, and their names.

use shaderval_dxil_syntax::container::Bytes;
use zerocopy::IntoBytes;
use zerocopy::little_endian::{U16, U32};

use super::compare::Comparison;
use crate::model::{COLUMNS, Element, Target};
use crate::tables::{Component, Domain, Meaning, Point, Semantic};

compared_records! {
    struct Header {
        record_count: U32,
        records_offset: U32,
    }

    struct Row {
        stream: U32,
        /// Where the name begins, counted from the part's start.
        name_offset: U32,
        semantic_index: U32,
        system_value: U32,
        component_type: U32,
        register: U32,
        mask: u8,
        /// The columns that an input always reads, or that an output never writes.
        usage_mask: u8,
        padding: U16,
        minimum_precision: U32,
    }
}

/// The number that parts have for a type, as `D3D_REGISTER_COMPONENT_TYPE` defines it.
pub fn component_type(component: Component, target: Target) -> u8 {
    match component {
        // Validators before 1.5 had no number for `bool`.
        Component::I1 if target.validator < 5 => 0,
        Component::I1 | Component::U32 => 1,
        Component::I32 => 2,
        Component::F32 => 3,
        Component::U16 => 4,
        Component::I16 => 5,
        Component::F16 => 6,
        Component::U64 => 7,
        Component::I64 => 8,
        Component::F64 => 9,
        _ => 0,
    }
}

/// As `D3D_MIN_PRECISION` defines it.
fn minimum_precision(component: Component, target: Target) -> u32 {
    match component {
        _ if target.has_native_16_bits => 0,
        Component::F16 | Component::SNormF16 | Component::UNormF16 => 1,
        Component::I16 => 4,
        Component::U16 => 5,
        _ => 0,
    }
}

/// As `D3D_NAME` defines it. `row` counts within the element.
fn system_value(element: &Element, domain: Option<Domain>, row: u32) -> u32 {
    use Semantic::*;
    match (element.semantic.unwrap_or(Arbitrary), domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexID, _) => 6,
        (PrimitiveID, _) => 7,
        (InstanceID, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(Domain::Quads)) => 11,
        (InsideTessFactor, Some(Domain::Quads)) => 12,
        (TessFactor, Some(Domain::Triangles)) => 13,
        (InsideTessFactor, Some(Domain::Triangles)) => 14,
        // The density of lines comes before their detail.
        (TessFactor, Some(Domain::Isolines)) if row == 0 => 16,
        (TessFactor, Some(Domain::Isolines)) => 15,
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}

/// Rows stand in this order. Of two that it does not tell apart, either may come first.
fn order(row: &Row) -> [u32; 3] {
    [row.stream, row.register, row.name_offset].map(U32::get)
}

/// What a signature's part should hold.
pub struct Part {
    rows: Vec<Row>,
    pub bytes: Vec<u8>,
}

impl Part {
    pub fn new(elements: &[Element], point: Option<Point>, domain: Option<Domain>, target: Target) -> Self {
        let elements =
            || elements.iter().filter(|element| !matches!(element.meaning, Meaning::NA | Meaning::NotInSig));
        let count: usize = elements().map(|element| element.indices.len()).sum();
        let names_offset = size_of::<Header>() + count * size_of::<Row>();
        let mut rows = Vec::with_capacity(count);
        let mut names = Vec::new();
        let mut offsets = Vec::new();
        for element in elements().filter(|element| !element.indices.is_empty()) {
            let name = element.proper_name();
            // Before validator 1.7, only the names of system values were shared.
            let is_shared = target.validator >= 7 || !element.is(Semantic::Arbitrary);
            let known =
                offsets.iter().find(|(known, _)| is_shared && *known == name).map(|&(_, offset)| offset);
            let name_offset = known.unwrap_or((names_offset + names.len()) as u32);
            if known.is_none() {
                names.extend(name.bytes().chain([0]));
                offsets.push((name, name_offset));
            }
            let first = first_row(element, point.is_some_and(Point::is_output), target);
            rows.extend(element.indices.iter().zip(0..).map(|(&index, row)| Row {
                name_offset: name_offset.into(),
                semantic_index: index.into(),
                system_value: system_value(element, domain, row).into(),
                register: element.start.map_or(u32::MAX, |start| start.row.wrapping_add(row)).into(),
                ..first
            }));
        }
        rows.sort_by_key(|row| (order(row), row.semantic_index.get()));
        let header = Header {
            record_count: (count as u32).into(),
            records_offset: (size_of::<Header>() as u32).into(),
        };
        let mut bytes = [header.as_bytes(), rows.as_bytes(), &names].concat();
        if target.validator >= 7 {
            bytes.resize(bytes.len().next_multiple_of(size_of::<u32>()), 0);
        }
        Self { rows, bytes }
    }

    pub fn compare(&self, stored: Bytes<'_>, comparison: &mut Comparison<'_>) {
        if stored.0 == self.bytes {
            return;
        }
        let before = comparison.findings.all.len();
        let wanted = Bytes(&self.bytes);
        let mut rest = stored;
        if let (Some(stored), Some(wanted)) = (rest.take::<Header>(), wanted.record(0)) {
            comparison.record("the header", stored, wanted);
        }
        let is_header_right = comparison.findings.all.len() == before;
        let mut stored_rows =
            rest.take_many::<Row>(self.rows.len()).filter(|_| is_header_right).unwrap_or_default().to_vec();
        for tied in stored_rows.chunk_by_mut(|first, second| order(first) == order(second)) {
            tied.sort_by_key(|row| row.semantic_index.get());
        }
        for (stored_row, row) in stored_rows.iter().zip(&self.rows) {
            let name = String::from_utf8_lossy(wanted.string(row.name_offset.get()).unwrap_or_default());
            let subject = format_args!("`{name}` (index {})", row.semantic_index);
            comparison.record(subject, stored_row, row);
            comparison.text(
                subject,
                "name",
                stored.string(stored_row.name_offset.get()).unwrap_or_default(),
                &name,
            );
        }
        // If no field differs, the difference is after the last.
        if comparison.findings.all.len() == before
            && comparison.value("the whole part", "size", stored.0.len(), wanted.0.len())
        {
            comparison.value("the whole part", "padding", stored.0.last_chunk::<4>(), wanted.0.last_chunk());
        }
    }
}

/// The fields that all rows of an element share.
fn first_row(element: &Element, is_output: bool, target: Target) -> Row {
    const ALL_COLUMNS: u32 = (1 << COLUMNS) - 1;
    let column = element.start.map_or(0, |start| start.column.min(COLUMNS));
    let mask = ((1u32 << element.columns.min(COLUMNS)) - 1) << column;
    let used = element.used_columns << column;
    let usage_mask = match (is_output, target.validator) {
        // Validators before 1.5 did not know what is used.
        (false, ..5) => 0,
        (true, ..5) => !mask,
        (false, _) => used,
        (true, _) => !used & ALL_COLUMNS,
    };
    Row {
        stream: element.stream.into(),
        component_type: u32::from(component_type(element.component, target)).into(),
        mask: mask as u8,
        usage_mask: usage_mask as u8,
        minimum_precision: minimum_precision(element.component, target).into(),
        ..Row::default()
    }
}
