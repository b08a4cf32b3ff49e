//! Makes the parts of a container from a module in text, for tests, benchmarks and fuzz seeds.

use std::sync::Arc;

use shaderval_dxil_syntax::container::{PartName, Program, Record};
use shaderval_dxil_syntax::{bitcode, md5, text};
use shaderval_engine::{Analysis, Database, SharedState};
use zerocopy::IntoBytes;

use super::compare::Fields;
use super::parts::{SIGNATURES, ShaderHash};
use super::pipeline_layout::{ElementRecord, ResourceRecord, RuntimeInfo, STAGE_BYTES};
use super::pipeline_state::{PipelineState, StageVisitor, element_record, resource_record};
use super::{dependencies, runtime_data, signature};
use crate::checks::named_metadata::view_state;
use crate::finding::Findings;
use crate::metadata::{self, Node};
use crate::needs::Needs;
use crate::resolved::Resolved;
use crate::root_signature::serialized;
use crate::view_state::Dependencies;

/// `None` if the text or its metadata cannot be read, or if it has subobjects or is in the form before lowering.
pub fn assemble(source: &str) -> Option<Vec<(PartName, Vec<u8>)>> {
    let module = Arc::new(
        text::read(source).ok().filter(|module| Node::all_named(module, "dx.subobjects").count() == 0)?,
    );
    let shader = metadata::read(module, true, &mut Findings::default())
        .ok()
        .filter(|shader| !shader.target.is_unlowered)?;
    let resolved = Resolved::new(shader, Vec::new());
    let shader = &resolved.shader;
    let mut parts = vec![(PartName::FEATURES, shader.flags.features().to_le_bytes().to_vec())];
    if let Some(entry) = shader.only_entry() {
        let interface = &entry.interface;
        for ((name, elements), point) in
            SIGNATURES.into_iter().zip(interface.signatures.each()).zip(interface.kind.points())
        {
            parts.push((name, signature::Part::new(elements, point, interface.domain, shader.target).bytes));
        }
        parts.push((PartName::PIPELINE_STATE, pipeline_state(&PipelineState::new(shader, entry))));
        parts.extend(serialized(shader).ok()?.map(|bytes| (PartName::ROOT_SIGNATURE, bytes)));
    } else {
        let analysis = Analysis::new(&Database::new(|_, _| None, SharedState::default(), None), &resolved);
        parts.push((PartName::RUNTIME_DATA, runtime_data::write(shader, &Needs::new(&resolved, &analysis))));
    }
    let mut module = text::read(source).ok()?;
    module.named_metadata.retain(|(name, _)| name != "dx.rootSignature");
    let bitcode = bitcode::write(&module);
    parts.push((PartName::HASH, ShaderHash { flags: 0.into(), digest: md5(&bitcode) }.as_bytes().to_vec()));
    let program = Program {
        shader_kind: shader.target.kind as u16,
        shader_model: [6, shader.target.minor],
        bitcode: &bitcode,
    };
    parts.push((PartName::PROGRAM, program.write()));
    Some(parts)
}

impl StageVisitor for &mut Vec<u8> {
    fn visit<T: Fields + Record + Copy>(self, record: T) {
        self.extend(record.as_bytes().iter().chain(&[0; STAGE_BYTES]).take(STAGE_BYTES));
    }
}

fn push_word(bytes: &mut Vec<u8>, word: usize) {
    bytes.extend((word as u32).to_le_bytes());
}

/// An empty table has no size of a record either.
fn push_table<T: Record>(bytes: &mut Vec<u8>, records: &[T], record_size: usize) {
    if !records.is_empty() {
        push_word(bytes, record_size);
        bytes.extend(records.iter().flat_map(|record| &record.as_bytes()[..record_size]));
    }
}

fn pipeline_state(state: &PipelineState<'_>) -> Vec<u8> {
    let shader = state.shader;
    let target = shader.target;
    let mut strings = Vec::new();
    let mut add_string = |text: &str| {
        let offset = strings.len() as u32;
        strings.extend(text.bytes().chain([0]));
        offset.into()
    };
    let mut indices = Vec::new();
    let mut elements = Vec::new();
    for element in state.elements() {
        let indices_offset = (indices.len() as u32).into();
        elements.push(ElementRecord {
            name_offset: add_string(&element.name),
            indices_offset,
            ..element_record(element, target)
        });
        indices.extend(element.indices.iter().copied());
    }
    let entry_name_offset = if target.validator >= 8 { add_string(&state.entry.name) } else { 0.into() };
    strings.resize(strings.len().next_multiple_of(size_of::<u32>()), 0);

    let mut bytes = Vec::new();
    let info_size = RuntimeInfo::size_for(target.validator);
    push_word(&mut bytes, STAGE_BYTES + info_size);
    state.with_stage(&mut bytes);
    bytes.extend(&RuntimeInfo { entry_name_offset, ..state.info }.as_bytes()[..info_size]);
    let resources: Vec<_> =
        shader.resources.in_part_order().map(|(_, resource)| resource_record(resource)).collect();
    push_word(&mut bytes, resources.len());
    push_table(&mut bytes, &resources, ResourceRecord::size_for(target.validator));
    if target.validator == 0 {
        return bytes;
    }
    push_word(&mut bytes, strings.len());
    bytes.extend(strings);
    push_word(&mut bytes, indices.len());
    bytes.extend(indices.into_iter().flat_map(u32::to_le_bytes));
    push_table(&mut bytes, &elements, size_of::<ElementRecord>());

    let words = view_state(shader).unwrap_or_default();
    let declared = Dependencies::read(&words, state.entry.interface.kind, shader.flags);
    for (id, mask_count, mask_words) in dependencies::tables(&state.info) {
        let table = declared.table(id);
        bytes.extend(
            (0..mask_count * mask_words)
                .flat_map(|at| table.word(at / mask_words, at % mask_words).to_le_bytes()),
        );
    }
    bytes
}
