//! What the part PSV0 should hold, and how a stored one differs.

use shaderval_dxil_syntax::container::Bytes;
use zerocopy::little_endian::U32;

use super::compare::{Comparison, Fields};
use super::dependencies;
use super::pipeline_layout::*;
use super::signature::component_type;
use crate::checks::named_metadata::view_state;
use crate::model::{Element, Entry, Flags, Resource, Shader, Target, rows_used};
use crate::rules::code;
use crate::tables::{Class, ResourceKind, Semantic, ShaderKind};
use crate::view_state::{self, Dependencies};

/// What the part PSV0 should hold. Offsets into its tables are left 0.
pub struct PipelineState<'a> {
    pub shader: &'a Shader,
    pub entry: &'a Entry,
    pub info: RuntimeInfo,
}

/// Something that is done with the record for a stage, whichever that is.
pub trait StageVisitor {
    fn visit<T: Fields + shaderval_dxil_syntax::container::Record + Copy>(self, record: T);
}

impl<'a> PipelineState<'a> {
    pub fn new(shader: &'a Shader, entry: &'a Entry) -> Self {
        let (kind, signatures, state) = (entry.interface.kind, &entry.interface.signatures, &entry.state);
        let rows = |elements, stream| rows_used(elements, stream) as u8;
        let [patch_constant_rows, mesh_topology] = match kind {
            ShaderKind::Geometry => (state.geometry.most_vertices as u16).to_le_bytes(),
            ShaderKind::Mesh => [rows(&signatures.patch_constants, 0), state.mesh.output_topology as u8],
            _ => [rows(&signatures.patch_constants, 0), 0],
        };
        let wave_size = state.wave_sizes.first().filter(|size| size.least > 0);
        let [threads_x, threads_y, threads_z] =
            if kind.has_thread_group() { state.threads } else { [0; 3] }.map(U32::new);
        let info = RuntimeInfo {
            least_wave_lanes: wave_size.map_or(0, |size| size.least).into(),
            most_wave_lanes: wave_size.map_or(u32::MAX, |size| size.most.max(size.least)).into(),
            stage: kind as u8,
            uses_view_id: shader.flags.contains(Flags::VIEW_ID).into(),
            patch_constant_rows,
            mesh_topology,
            input_elements: signatures.inputs.len() as u8,
            output_elements: signatures.outputs.len() as u8,
            patch_constant_elements: signatures.patch_constants.len() as u8,
            input_rows: rows(&signatures.inputs, 0),
            output_rows_0: rows(&signatures.outputs, 0),
            output_rows_1: rows(&signatures.outputs, 1),
            output_rows_2: rows(&signatures.outputs, 2),
            output_rows_3: rows(&signatures.outputs, 3),
            threads_x,
            threads_y,
            threads_z,
            entry_name_offset: 0.into(),
            group_shared_bytes: (shader.group_shared_bytes() as u32).into(),
        };
        Self { shader, entry, info }
    }

    pub fn with_stage(&self, visitor: impl StageVisitor) {
        let (signatures, state) = (&self.entry.interface.signatures, &self.entry.state);
        let has_position = u8::from(signatures.outputs.iter().any(|element| element.is(Semantic::Position)));
        let input_control_points = state.tessellation.input_points.into();
        let domain = state.tessellation.domain.into();
        let payload_size = state.mesh.payload_size.into();
        match self.entry.interface.kind {
            ShaderKind::Hull => visitor.visit(HullStage {
                input_control_points,
                output_control_points: state.tessellation.output_points.into(),
                domain,
                output_primitive: state.tessellation.output_primitive.into(),
            }),
            ShaderKind::Domain => visitor.visit(DomainStage {
                input_control_points,
                has_position: u32::from(has_position).into(),
                domain,
            }),
            ShaderKind::Geometry => visitor.visit(GeometryStage {
                input_primitive: state.geometry.input_primitive.into(),
                output_topology: state.geometry.output_topology.into(),
                stream_mask: state.geometry.streams.max(1).into(),
                has_position,
            }),
            ShaderKind::Pixel => visitor.visit(PixelStage {
                has_depth_output: signatures.outputs.iter().any(Element::is_depth).into(),
                runs_per_sample: signatures.inputs.iter().any(Element::runs_per_sample).into(),
            }),
            ShaderKind::Mesh => visitor.visit(MeshStage {
                group_shared_bytes: self.info.group_shared_bytes,
                view_dependent_bytes: 0.into(),
                payload_size,
                most_vertices: (state.mesh.most_vertices as u16).into(),
                most_primitives: (state.mesh.most_primitives as u16).into(),
            }),
            ShaderKind::Amplification => visitor.visit(AmplificationStage { payload_size }),
            // A compute shader's is all zero, as is that of a vertex shader without a position.
            _ => visitor.visit(VertexStage { has_position }),
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = &'a Element> + use<'a> {
        self.entry.interface.signatures.each().into_iter().flatten()
    }

    /// `comparison` gets the differences. What is malformed or unused is reported under codes of its own.
    pub fn compare(&self, part: Bytes<'_>, comparison: &mut Comparison<'_>) {
        let target = self.shader.target;
        let sections =
            match Sections::read(part).and_then(|sections| check_extent(&sections).map(|()| sections)) {
                Ok(sections) => sections,
                Err(section) => {
                    return report!(
                        comparison.findings,
                        code::ContentInvalid,
                        "in the part PSV0, the {} is malformed, or of the wrong size",
                        section
                    );
                }
            };
        let mut strings = Strings::new(sections.strings);
        const INFO: &str = "the runtime information";
        if !comparison.value(
            INFO,
            "size",
            STAGE_BYTES + sections.info.len(),
            STAGE_BYTES + RuntimeInfo::size_for(target.validator),
        ) {
            return;
        }
        self.with_stage(StageComparison { stored: sections.stage, comparison });
        let info = overlaid(self.info, sections.info);
        comparison.record(INFO, &RuntimeInfo { entry_name_offset: 0.into(), ..info }, &self.info);
        if target.validator >= 8 {
            match strings.at(info.entry_name_offset.get()) {
                Some(name) => _ = comparison.text(INFO, "entry name", name, &self.entry.name),
                None => report!(
                    comparison.findings,
                    code::ContentInvalid,
                    "in the part PSV0, the entry point's name is outside the table of strings"
                ),
            }
        }
        self.compare_resources(&sections.resources, comparison);
        if target.validator > 0 && info.element_count() == self.info.element_count() {
            self.compare_elements(&sections, &mut strings, comparison);
            if let Some(unused) = strings.first_unused() {
                report!(
                    comparison.findings,
                    code::UnusedItemInTable,
                    "in the part PSV0, nothing uses the string `{}`",
                    unused.escape_ascii()
                );
            }
            self.compare_dependencies(&info, sections.dependencies, comparison);
        }
    }

    fn compare_resources(&self, stored: &Table<'_>, comparison: &mut Comparison<'_>) {
        const LIST: &str = "the list of resources";
        let resources = &self.shader.resources;
        let has_same_shape = comparison.value(LIST, "count", stored.records().len(), resources.all.len())
            && (resources.all.is_empty()
                || comparison.value(
                    LIST,
                    "record size",
                    stored.record_size,
                    ResourceRecord::size_for(self.shader.target.validator),
                ));
        for (stored, (_, resource)) in
            stored.records().zip(resources.in_part_order()).filter(|_| has_same_shape)
        {
            let wanted = resource_record(resource);
            comparison.record(resource, &overlaid(wanted, stored), &wanted);
        }
    }

    fn compare_elements(
        &self,
        sections: &Sections<'_>,
        strings: &mut Strings<'_>,
        comparison: &mut Comparison<'_>,
    ) {
        let mut is_index_used = vec![false; sections.indices.len()];
        for (stored, element) in sections.elements.records().zip(self.elements()) {
            let wanted = element_record(element, self.shader.target);
            let stored = overlaid(wanted, stored);
            let subject = format_args!("`{}`", element.name);
            let positions = stored.indices_offset.get() as usize
                ..stored.indices_offset.get() as usize + usize::from(stored.rows);
            let (Some(name), Some(indices)) =
                (strings.at(stored.name_offset.get()), sections.indices.get(positions.clone()))
            else {
                report!(
                    comparison.findings,
                    code::ContentInvalid,
                    "in the part PSV0, the name or the indices of {} are outside their table",
                    subject
                );
                continue;
            };
            is_index_used[positions].fill(true);
            comparison.record(
                subject,
                &ElementRecord { name_offset: 0.into(), indices_offset: 0.into(), ..stored },
                &wanted,
            );
            if element.is(Semantic::Arbitrary) {
                comparison.text(subject, "name", name, &element.name);
            }
            if !indices.iter().map(|index| index.get()).eq(element.indices.iter().copied()) {
                comparison.value(
                    subject,
                    "indices",
                    &indices.iter().map(|index| index.get()).collect(),
                    &element.indices,
                );
            }
        }
        if let Some(position) = is_index_used.iter().position(|&is_used| !is_used) {
            report!(
                comparison.findings,
                code::UnusedItemInTable,
                "in the part PSV0, nothing uses entry {} of the table of semantic indices",
                position
            );
        }
    }

    fn compare_dependencies(
        &self,
        info: &RuntimeInfo,
        mut stored: Bytes<'_>,
        comparison: &mut Comparison<'_>,
    ) {
        // Without the compiler's analysis, there is nothing to compare with.
        let Some(words) = view_state(self.shader).ok().filter(|words| words.iter().any(|&word| word != 0))
        else {
            return;
        };
        let declared = Dependencies::read(&words, self.entry.interface.kind, self.shader.flags);
        for (id, mask_count, mask_words) in dependencies::tables(info) {
            let words: Vec<_> = stored
                .take_many::<U32>(mask_count * mask_words)
                .unwrap_or_default()
                .iter()
                .map(|word| word.get())
                .collect();
            let (stored, wanted) = (view_state::Table { words: &words, mask_words }, declared.table(id));
            let places = |table: view_state::Table<'_>| {
                let (mask_count, mask_words) = (table.mask_count(), table.mask_words);
                (0..mask_count).flat_map(move |mask| (0..mask_words).map(move |word| (mask, word)))
            };
            let differs = |&(mask, word): &(usize, usize)| stored.word(mask, word) != wanted.word(mask, word);
            if let Some((mask, word)) = places(stored).chain(places(wanted)).find(differs) {
                comparison.value(
                    id,
                    &format!("word {word} of mask {mask}"),
                    stored.word(mask, word),
                    wanted.word(mask, word),
                );
            }
        }
    }
}

/// The tables of dependencies must end where the part does.
fn check_extent(sections: &Sections<'_>) -> Result<(), &'static str> {
    let tables = dependencies::tables(&overlaid(RuntimeInfo::default(), sections.info));
    let words: usize = tables.iter().map(|&(_, masks, words)| masks * words).sum();
    if sections.dependencies.0.len() == words * size_of::<u32>() {
        Ok(())
    } else {
        Err("list of dependencies")
    }
}

struct StageComparison<'a, 'b> {
    stored: &'a [u8],
    comparison: &'a mut Comparison<'b>,
}

impl StageVisitor for StageComparison<'_, '_> {
    fn visit<T: Fields + shaderval_dxil_syntax::container::Record + Copy>(self, wanted: T) {
        const SUBJECT: &str = "the stage's information";
        self.comparison.record(SUBJECT, &overlaid(wanted, self.stored), &wanted);
        let padding = &self.stored[wanted.as_bytes().len()..];
        self.comparison.value(SUBJECT, "padding", padding, &[0; STAGE_BYTES][..padding.len()]);
    }
}

/// The table of strings, and which of its bytes have been asked for.
struct Strings<'a> {
    bytes: Bytes<'a>,
    is_used: Vec<bool>,
}

impl<'a> Strings<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: Bytes(bytes), is_used: vec![false; bytes.len()] }
    }

    fn at(&mut self, offset: u32) -> Option<&'a [u8]> {
        let string = self.bytes.string(offset)?;
        self.is_used[offset as usize..][..string.len()].fill(true);
        Some(string)
    }

    fn first_unused(&self) -> Option<&'a [u8]> {
        let offset =
            self.bytes.0.iter().zip(&self.is_used).position(|(&byte, &is_used)| byte != 0 && !is_used);
        // Zeros beyond those that close the last string and fill its word are empty strings.
        let end = self.is_used.iter().rposition(|&is_used| is_used).map_or(0, |last| last + 1);
        let offset = offset.unwrap_or((end + 1).next_multiple_of(size_of::<u32>()));
        self.bytes.string(offset as u32)
    }
}

pub fn element_record(element: &Element, target: Target) -> ElementRecord {
    const IS_PACKED: u32 = 1 << 6;
    const NIBBLE: u32 = 4;
    let start = element.start.map_or(0, |start| IS_PACKED | start.column << NIBBLE);
    ElementRecord {
        rows: element.rows as u8,
        first_row: element.start.map_or(0, |start| start.row as u8),
        columns_and_start: (element.columns | start) as u8,
        system_value: element.semantic.map_or(u8::MAX, |semantic| semantic as u8),
        component_type: component_type(element.component, target),
        interpolation: element.interpolation.map_or(u8::MAX, |mode| mode as u8),
        indexed_columns_and_stream: ((element.indexed_columns % (1 << NIBBLE)) | (element.stream << NIBBLE))
            as u8,
        ..ElementRecord::default()
    }
}

pub fn resource_record(resource: &Resource) -> ResourceRecord {
    use ResourceKind::{AccelerationStructure, RawBuffer, StructuredBuffer};
    let properties = resource.properties;
    // As `PSVResourceType` numbers them.
    let resource_type: u32 = match (properties.class, properties.kind) {
        (Class::Sampler, _) => 1,
        (Class::ConstantBuffer, _) => 2,
        (Class::Srv, RawBuffer | AccelerationStructure) => 4,
        (Class::Srv, StructuredBuffer) => 5,
        (Class::Srv, _) => 3,
        (Class::Uav, RawBuffer) => 7,
        (Class::Uav, StructuredBuffer) if properties.has_counter => 9,
        (Class::Uav, StructuredBuffer) => 8,
        (Class::Uav, _) => 6,
    };
    ResourceRecord {
        resource_type: resource_type.into(),
        space: resource.space.into(),
        first_register: resource.first.into(),
        last_register: resource.last().into(),
        kind: (properties.kind as u32).into(),
        flags: u32::from(resource.has_atomics_64).into(),
    }
}
