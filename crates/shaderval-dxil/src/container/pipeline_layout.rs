//! The layout of the part PSV0, from which Direct3D checks a pipeline without reading the programs.
//!
//! In order: the runtime information, the resources, a table of strings, a table of semantic indices, the elements
//! of the signatures, and the tables of [dependencies](super::dependencies). Records grew with the validator's
//! version, so their sizes are stored. DirectX proposal 0012 has the details.

use std::mem::offset_of;

use shaderval_dxil_syntax::container::{Bytes, Record};
use zerocopy::little_endian::{U16, U32};

/// The runtime information begins with one of the records for a stage, padded to this size.
pub const STAGE_BYTES: usize = 16;

compared_records! {
    struct VertexStage {
        has_position: u8,
    }

    struct HullStage {
        input_control_points: U32,
        output_control_points: U32,
        domain: U32,
        output_primitive: U32,
    }

    struct DomainStage {
        input_control_points: U32,
        has_position: U32,
        domain: U32,
    }

    struct GeometryStage {
        input_primitive: U32,
        output_topology: U32,
        stream_mask: U32,
        has_position: u8,
    }

    struct PixelStage {
        has_depth_output: u8,
        runs_per_sample: u8,
    }

    struct MeshStage {
        group_shared_bytes: U32,
        view_dependent_bytes: U32,
        payload_size: U32,
        most_vertices: U16,
        most_primitives: U16,
    }

    struct AmplificationStage {
        payload_size: U32,
    }

    /// What follows the record for the stage.
    struct RuntimeInfo {
        least_wave_lanes: U32,
        most_wave_lanes: U32,
        stage: u8,
        uses_view_id: u8,
        /// In a geometry shader, this field and the next hold its largest number of vertices.
        patch_constant_rows: u8,
        mesh_topology: u8,
        input_elements: u8,
        output_elements: u8,
        patch_constant_elements: u8,
        input_rows: u8,
        output_rows_0: u8,
        output_rows_1: u8,
        output_rows_2: u8,
        output_rows_3: u8,
        threads_x: U32,
        threads_y: U32,
        threads_z: U32,
        entry_name_offset: U32,
        group_shared_bytes: U32,
    }

    struct ResourceRecord {
        resource_type: U32,
        space: U32,
        first_register: U32,
        last_register: U32,
        kind: U32,
        flags: U32,
    }

    struct ElementRecord {
        name_offset: U32,
        indices_offset: U32,
        rows: u8,
        first_row: u8,
        /// The number of columns, then in bits 4 and 5 the first, and in bit 6 whether it is packed.
        columns_and_start: u8,
        system_value: u8,
        component_type: u8,
        interpolation: u8,
        /// The columns whose row is chosen at run time, then in bits 4 and 5 the stream.
        indexed_columns_and_stream: u8,
        reserved: u8,
    }
}

impl RuntimeInfo {
    /// How much of it a validator of this minor version writes.
    pub fn size_for(validator: u32) -> usize {
        match validator {
            0 => offset_of!(Self, stage),
            1..6 => offset_of!(Self, threads_x),
            6..8 => offset_of!(Self, entry_name_offset),
            8..10 => offset_of!(Self, group_shared_bytes),
            _ => size_of::<Self>(),
        }
    }

    pub fn output_rows(&self) -> [u8; 4] {
        [self.output_rows_0, self.output_rows_1, self.output_rows_2, self.output_rows_3]
    }

    pub fn element_count(&self) -> usize {
        [self.input_elements, self.output_elements, self.patch_constant_elements]
            .into_iter()
            .map(usize::from)
            .sum()
    }
}

impl ResourceRecord {
    /// How much of it a validator of this minor version writes.
    pub fn size_for(validator: u32) -> usize {
        if validator < 6 { offset_of!(Self, kind) } else { size_of::<Self>() }
    }
}

/// A record of which only the start may be stored. The rest is taken from `whole`.
pub fn overlaid<T: Record + Copy>(mut whole: T, stored: &[u8]) -> T {
    whole.as_mut_bytes().iter_mut().zip(stored).for_each(|(byte, stored)| *byte = *stored);
    whole
}

/// Records of a size that is stored with them.
#[derive(Default)]
pub struct Table<'a> {
    pub record_size: usize,
    bytes: &'a [u8],
}

impl<'a> Table<'a> {
    /// An empty table has no size either.
    fn take(bytes: &mut Bytes<'a>, count: usize, least_size: usize) -> Option<Self> {
        if count == 0 {
            return Some(Self::default());
        }
        let record_size = Some(bytes.take_word()? as usize).filter(|&size| size >= least_size)?;
        Some(Self { record_size, bytes: bytes.take_many(count.checked_mul(record_size)?)? })
    }

    pub fn records(&self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.bytes.chunks(self.record_size.max(1))
    }
}

/// A stored part, cut into its sections.
#[derive(Default)]
pub struct Sections<'a> {
    pub stage: &'a [u8],
    pub info: &'a [u8],
    pub resources: Table<'a>,
    pub strings: &'a [u8],
    pub indices: &'a [U32],
    pub elements: Table<'a>,
    pub dependencies: Bytes<'a>,
}

impl<'a> Sections<'a> {
    /// The error names the section that does not fit.
    pub fn read(mut part: Bytes<'a>) -> Result<Self, &'static str> {
        fn counted<'a, T: Record>(part: &mut Bytes<'a>) -> Option<&'a [T]> {
            let count = part.take_word()?;
            part.take_many(count as usize)
        }
        let whole_info =
            counted::<u8>(&mut part).filter(|info| info.len() >= STAGE_BYTES + RuntimeInfo::size_for(0));
        let (stage, info) = whole_info.ok_or("runtime information")?.split_at(STAGE_BYTES);
        let resources = part
            .take_word()
            .and_then(|count| Table::take(&mut part, count as usize, ResourceRecord::size_for(0)));
        let mut sections =
            Self { stage, info, resources: resources.ok_or("list of resources")?, ..Self::default() };
        if info.len() >= RuntimeInfo::size_for(1) {
            let is_closed = |strings: &&[u8]| {
                strings.len().is_multiple_of(size_of::<u32>()) && strings.last().is_none_or(|&last| last == 0)
            };
            sections.strings = counted(&mut part).filter(is_closed).ok_or("table of strings")?;
            sections.indices = counted(&mut part).ok_or("table of semantic indices")?;
            let count = overlaid(RuntimeInfo::default(), info).element_count();
            sections.elements =
                Table::take(&mut part, count, size_of::<ElementRecord>()).ok_or("list of elements")?;
        }
        Ok(Self { dependencies: part, ..sections })
    }
}
