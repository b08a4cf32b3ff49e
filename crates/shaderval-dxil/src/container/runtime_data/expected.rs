//! The records that a library's part RDAT should have.

use shaderval_dxil_syntax::coded;

use super::layout::Field::{self, List, Number, Text};
use super::layout::{NOTHING, Record, Section};
use super::stages;
use crate::model::{Entry, Flags, NodeId, NodePort, Resource, Shader, WorkNode};
use crate::needs::Needs;
use crate::tables::{OPERATION_PREFIX, ShaderKind};
use crate::wording::undecorated;

coded! {
    NodeAttribute {
        Id = 1, Threads = 2, SharesInputOf = 3, DispatchGrid = 4, MostRecursion = 5, LocalRootTable = 6,
        MostDispatchGrid = 7,
    }
}

coded! {
    PortAttribute {
        Target = 1, MostRecords = 2, SharesBudgetWith = 3, RecordSize = 4, RecordGrid = 5, ArraySize = 6,
        AllowsSparseNodes = 7, RecordAlignment = 8, MostRecordsPerNode = 9,
    }
}

/// The first shader model 6 that has each feature.
const FEATURE_MINORS: [(Flags, u32); 13] = [
    (Flags::COMPARED_GRADIENTS, 8),
    (Flags::COMMAND_INFORMATION, 8),
    (Flags::ADVANCED_TEXTURES, 7),
    (Flags::WRITABLE_MULTISAMPLED, 7),
    (Flags::TYPED_ATOMICS_64, 6),
    (Flags::SHARED_ATOMICS_64, 6),
    (Flags::RESOURCE_HEAP, 6),
    (Flags::SAMPLER_HEAP, 6),
    (Flags::RAYTRACING_1_1, 5),
    (Flags::SAMPLER_FEEDBACK, 5),
    (Flags::SHADING_RATE, 4),
    (Flags::VIEW_ID, 1),
    (Flags::BARYCENTRICS, 1),
];

/// A bit for each condition, from the lowest.
fn bits<const N: usize>(conditions: [bool; N]) -> u32 {
    conditions.into_iter().zip(0..).map(|(holds, bit)| u32::from(holds) << bit).sum()
}

pub fn resource(resource: &Resource) -> Record<'_> {
    let properties = resource.properties;
    let is_indexed = false;
    let flags = bits([
        properties.is_globally_coherent,
        properties.has_counter,
        properties.is_ordered,
        is_indexed,
        resource.has_atomics_64,
        properties.is_reorder_coherent,
    ]);
    vec![
        ("class", Number(properties.class as u32)),
        ("kind", Number(properties.kind as u32)),
        ("id", Number(resource.id)),
        ("space", Number(resource.space)),
        ("first register", Number(resource.first)),
        ("last register", Number(resource.last())),
        ("name", Text(resource.name.as_str().into())),
        ("flags", Number(flags)),
    ]
}

pub struct Functions<'a> {
    shader: &'a Shader,
    needs: &'a Needs<'a>,
    /// For each resource, its position in the part's table.
    resource_records: Vec<u32>,
    /// The part has the tables of compute and graphics stages, which only release 1.9 writes.
    describes_stages: bool,
}

impl<'a> Functions<'a> {
    pub fn new(shader: &'a Shader, needs: &'a Needs<'a>, describes_stages: bool) -> Self {
        let mut resource_records = vec![0; shader.resources.all.len()];
        shader
            .resources
            .in_part_order()
            .zip(0..)
            .for_each(|((position, _), record)| resource_records[position] = record);
        Self { shader, needs, resource_records, describes_stages }
    }

    /// Each with its name, in order.
    pub fn records(&self) -> impl Iterator<Item = (&'a str, Record<'a>)> {
        let functions = self.shader.module.functions.iter().enumerate();
        functions
            .filter(|(_, function)| !function.body.is_empty())
            .map(|(position, function)| (undecorated(&function.name), self.record(position)))
    }

    fn record(&self, function: usize) -> Record<'a> {
        let shader = self.shader;
        let name = &shader.module.functions[function].name;
        let entry = shader.entry_of(function);
        let kind = entry.map_or(ShaderKind::Library, |entry| entry.interface.kind);
        let has_attributes = matches!(kind, ShaderKind::AnyHit | ShaderKind::ClosestHit);
        let has_payload = has_attributes || matches!(kind, ShaderKind::Miss | ShaderKind::Callable);
        let features = self.flags(function).features();
        let target = |minor: u32| (kind as u32) << 16 | 6 << 4 | minor;
        // For a validator before 1.8, DXC may give a function the raytracing tier that only a subobject needs.
        let tier = (shader.flags & Flags::RAYTRACING_1_1).when(shader.target.validator < 8).features();
        let mut record = vec![
            ("name", Text(name.into())),
            ("plain name", Text(undecorated(name).into())),
            ("resources", self.resources(function)),
            ("dependencies", self.dependencies(function)),
            ("stage", Number(kind as u32)),
            (
                "payload size",
                Number(entry.filter(|_| has_payload).map_or(0, |entry| entry.state.ray_payload_size)),
            ),
            (
                "attribute size",
                Number(entry.filter(|_| has_attributes).map_or(0, |entry| entry.state.ray_attribute_size)),
            ),
            ("features", Field::Either(features as u32, (features | tier) as u32)),
            ("further features", Number((features >> u32::BITS) as u32)),
            ("allowed stages", Number(self.allowed_stages(function, kind))),
            ("least target", Number(target(self.least_minor(function, entry)))),
        ];
        if shader.target.validator >= 8 {
            let wave_size =
                entry.and_then(|entry| entry.state.wave_sizes.first()).copied().unwrap_or_default();
            let node = entry
                .filter(|_| kind == ShaderKind::Node)
                .and_then(|entry| Some((entry, entry.state.node.as_ref()?)));
            let is_program_entry = node.is_some_and(|(_, node)| node.is_program_entry);
            let stage = entry.filter(|_| self.describes_stages);
            let flags = u8::from(is_program_entry)
                | stage.map_or(0, |entry| stages::flags(entry, self.flags(function)));
            let lanes_and_flags = [wave_size.least, wave_size.most.max(wave_size.least), flags.into(), 0];
            record.push(("wave lanes and flags", stages::packed(lanes_and_flags)));
            let details = match node {
                Some((entry, node)) => Some(self.node(entry, node)),
                None => stage.and_then(|entry| stages::record(entry, self.needs)),
            };
            record.push(("details", details.unwrap_or(Number(NOTHING))));
        }
        record
    }

    fn flags(&self, function: usize) -> Flags {
        let target = self.shader.target;
        let internal = (Flags::USES_DERIVATIVES | Flags::NEEDS_GROUP).when(target.validator < 8);
        (self.needs.of_function(function).flags - internal)
            | Flags::NATIVE_16_BITS.when(target.has_native_16_bits)
    }

    fn resources(&self, function: usize) -> Field<'a> {
        let used = self
            .needs
            .uses
            .globals(function)
            .filter_map(|global| self.shader.resource_of_global.get(&global));
        let mut records: Vec<_> = used.map(|&resource| self.resource_records[resource]).collect();
        records.sort_unstable();
        List(records.into_iter().map(Number).collect())
    }

    /// The functions that another library must define.
    fn dependencies(&self, function: usize) -> Field<'a> {
        let callees = self.needs.uses.callees(function).map(|callee| &self.shader.module.functions[callee]);
        let external = callees.filter(|callee| {
            callee.body.is_empty()
                && !callee.name.starts_with(OPERATION_PREFIX)
                && !callee.name.starts_with("llvm.")
        });
        List(external.map(|callee| Text(callee.name.as_str().into())).collect())
    }

    fn allowed_stages(&self, function: usize, kind: ShaderKind) -> u32 {
        let last_known = match self.shader.target.validator {
            ..5 => ShaderKind::Callable,
            5..8 => ShaderKind::Amplification,
            _ => ShaderKind::Node,
        };
        let candidates =
            if kind == ShaderKind::Library { last_known.bit() | (last_known.bit() - 1) } else { kind.bit() };
        (candidates & !self.needs.of_function(function).barred_kinds).into()
    }

    fn least_minor(&self, function: usize, entry: Option<&Entry>) -> u32 {
        let flags = self.flags(function);
        let native = if flags.contains(Flags::LOW_PRECISION | Flags::NATIVE_16_BITS) { 2 } else { 0 };
        let mut minor = self.needs.of_function(function).least_minor.max(native);
        if self.shader.target.validator < 8 {
            return minor.max(flags.contains(Flags::BARYCENTRICS).into());
        }
        if let Some(entry) = entry {
            let has_quads =
                flags.contains(Flags::USES_DERIVATIVES) && entry.interface.kind.has_thread_group();
            let of_waves = entry.state.wave_sizes.first().map_or(0, |size| if size.most > 0 { 8 } else { 6 });
            minor = minor.max(entry.interface.kind.least_minor()).max(of_waves).max(if has_quads {
                6
            } else {
                0
            });
        }
        FEATURE_MINORS
            .iter()
            .filter(|&&(flag, _)| flags.contains(flag))
            .fold(minor, |minor, &(_, least)| minor.max(least))
    }

    fn node(&self, entry: &'a Entry, node: &'a WorkNode) -> Field<'a> {
        use NodeAttribute::*;
        let grid = |grid: [u32; 3]| List(grid.map(Number).into());
        let attributes = [
            (Id, (!node.id.name.is_empty()).then(|| node_id(&node.id))),
            (Threads, Some(grid(entry.state.threads))),
            (LocalRootTable, node.local_root_table.map(Number)),
            (SharesInputOf, (!node.shares_input_of.name.is_empty()).then(|| node_id(&node.shares_input_of))),
            (DispatchGrid, (node.dispatch_grid != [0; 3]).then(|| grid(node.dispatch_grid))),
            (MostRecursion, (node.most_recursion > 0).then_some(Number(node.most_recursion))),
            (MostDispatchGrid, (node.most_dispatch_grid != [0; 3]).then(|| grid(node.most_dispatch_grid))),
        ];
        let record = vec![
            ("launch", Number(node.launch)),
            ("group-shared bytes", Number(self.needs.group_shared_bytes(entry.function) as u32)),
            (
                "attributes",
                attribute_list(Section::NodeAttributes, attributes.map(|(kind, value)| (kind as u32, value))),
            ),
            ("outputs", List(node.outputs.iter().map(port).collect())),
            ("inputs", List(node.inputs.iter().map(port).collect())),
        ];
        Field::Record(Section::Nodes, record)
    }
}

fn node_id(id: &NodeId) -> Field<'_> {
    Field::Record(
        Section::NodeIds,
        vec![("name", Text(id.name.as_str().into())), ("index", Number(id.index))],
    )
}

/// Each has its kind, and a value unless it is left out.
fn attribute_list<'a>(
    table: Section,
    attributes: impl IntoIterator<Item = (u32, Option<Field<'a>>)>,
) -> Field<'a> {
    let record = |(kind, value): (u32, Option<_>)| {
        Some(Field::Record(table, vec![("kind", Number(kind)), ("value", value?)]))
    };
    List(attributes.into_iter().filter_map(record).collect())
}

fn port(port: &NodePort) -> Field<'_> {
    use PortAttribute::*;
    const INPUT: u32 = 1;
    const OUTPUT: u32 = 2;
    let is_output = port.flags & OUTPUT != 0;
    let has_budget = port.flags & (INPUT | OUTPUT) != 0 && port.most_records > 0;
    let has_record = port.record_size > 0;
    let [grid_offset, grid_type, grid_length] = port.record_grid;
    let grid = grid_offset & 0xFFFF | (grid_length & 3 | grid_type << 2) << u16::BITS;
    let number_if = |condition: bool, number| condition.then_some(Number(number));
    let attributes = [
        (Target, is_output.then(|| node_id(&port.target))),
        (ArraySize, number_if(is_output, port.array_size)),
        (MostRecords, number_if(has_budget, port.most_records)),
        (SharesBudgetWith, port.shares_budget_with.filter(|_| is_output && !has_budget).map(Number)),
        (AllowsSparseNodes, number_if(is_output && port.allows_sparse_nodes, 1)),
        (MostRecordsPerNode, number_if(port.most_records_per_node > 0, port.most_records_per_node)),
        (RecordSize, number_if(has_record, port.record_size)),
        (RecordGrid, number_if(has_record && grid_type != 0, grid)),
        (RecordAlignment, number_if(has_record && port.record_alignment > 0, port.record_alignment)),
    ];
    let attributes =
        attribute_list(Section::PortAttributes, attributes.map(|(kind, value)| (kind as u32, value)));
    Field::Record(Section::Ports, vec![("flags", Number(port.flags)), ("attributes", attributes)])
}
