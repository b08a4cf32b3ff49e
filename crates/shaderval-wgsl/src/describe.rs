//! Describes a shader's entry points for linking and for devices, by WebGPU's rules. It checks no function.

use std::collections::{BTreeMap, BTreeSet};

use shaderval_pipeline::Limit::{self, *};
use shaderval_pipeline::reflection::{self, Binding, Buffer, Constant, MOST_MEMBERS, Member};
use shaderval_pipeline::{
    self as pipeline, Anchor, Api, Description, Entry, Need, Port, Rate, Resource, ResourceKind as Kind,
    Values,
};
use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{Item, Module, Span};

use crate::directives::implicit_extensions;
use crate::extensions::{Extension, Extensions};
use crate::global::{self, Global, Signature, Variable};
use crate::predeclared::Predeclared;
use crate::program::Functions;
use crate::report::Wording;
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::texture_uses::{self, Handle, TextureUses};
use crate::types::{Access, BuiltinValue, Count, Io, Native, Space, Texture, TextureKind, Type};
use crate::value::Value;
use crate::{extension_uses, levels};

/// The bytes of one variable between stages. Clip distances are packed into such.
const LOCATION_SIZE: u64 = 16;
/// WebGPU rounds the size of each variable in these address spaces up to a multiple.
const WORKGROUP_GRANULE: u64 = 16;
const IMMEDIATE_GRANULE: u64 = 4;
/// An external texture counts as this many sampled ones.
const EXTERNAL_PLANES: u64 = 4;

/// Each with WebGPU's name for its feature.
const FEATURES: [(Extension, &str); 7] = [
    (Extension::F16, "shader-f16"),
    (Extension::ClipDistances, "clip-distances"),
    (Extension::DualSourceBlending, "dual-source-blending"),
    (Extension::Subgroups, "subgroups"),
    (Extension::PrimitiveIndex, "primitive-index"),
    (Extension::SubgroupSizeControl, "subgroup-size-control"),
    (Extension::WideAtomics, "atomic-vec2u-min-max"),
];

struct Describer<'a> {
    resolved: &'a Resolved,
    wording: &'a Wording<'a>,
    bearing: &'a Bearing,
    /// All that the entry point reaches and that bears on it. It comes first, and each has the function that first uses it.
    reached: Vec<(ItemId, ItemId)>,
    entry: Entry,
    omits_members: bool,
}

/// What each declaration means for the entry points that reach it, worked out once for them all.
struct Bearing {
    /// For each item, the shader's extensions that its own text needs.
    extensions: Vec<Extensions>,
    /// For each item, the items that it names and that bear on a description, or lead to such.
    named: Vec<Vec<ItemId>>,
}

impl Bearing {
    fn of(resolved: &Resolved) -> Self {
        let count = resolved.declarations.len();
        let mut bearing =
            Self { extensions: vec![Extensions::default(); count], named: vec![Vec::new(); count] };
        let mut bears = vec![false; count];
        for &id in resolved.order.iter() {
            let named: Vec<_> =
                resolved.mentioned(id).map(|(_, named)| named).filter(|named| bears[named.get()]).collect();
            let resolved_item = resolved.resolved_item(id);
            let mut needed = Extensions::default();
            if resolved.settings.extensions != needed {
                needed = extension_uses::of_item(
                    resolved_item.module,
                    resolved_item.item,
                    resolved_item.predeclared(),
                )
                .map(|(_, it)| it)
                .collect();
            }
            let is_described = match resolved.global(id) {
                Some(Global::Variable(variable)) => variable.view.space != Space::Private,
                global => matches!(global, Some(Global::Override(_))),
            };
            bears[id.get()] = is_described || !named.is_empty() || needed != Extensions::default();
            bearing.extensions[id.get()] = needed;
            bearing.named[id.get()] = named;
        }
        bearing
    }
}

/// The shader is resolved as for a pipeline, so that its overrides have values.
pub fn describe(resolved: &Resolved, values: Values, omits_members: bool) -> Description {
    let functions = Functions::default();
    let wording = Wording::new(resolved, &functions);
    let mut reached_by = vec![None; resolved.declarations.len()];
    let bearing = Bearing::of(resolved);
    let texture_uses = texture_uses::of_all(resolved);
    let describe = |id: ItemId| {
        let Global::Function(signature) = resolved.global(id)? else { return None };
        let entry =
            Entry::new(resolved.name(id).into(), signature.stage?, wording.at(resolved.name_span(id)));
        let reached = reached_from(resolved, &bearing, id, &mut reached_by);
        let mut describer =
            Describer { resolved, wording: &wording, bearing: &bearing, reached, entry, omits_members };
        describer.ports(id, signature);
        describer.variables(signature);
        describer.texture_uses(&texture_uses[id.get()]);
        describer.features();
        describer.overrides();
        Some(describer.entry)
    };
    Description {
        api: Api::WebGpu,
        entries: resolved.ids().filter_map(describe).collect(),
        cases: vec![values],
    }
}

/// What a storage texture's format and access need, by WebGPU's table "Plain color formats".
fn texel_need(ty: &Type) -> Option<Need> {
    const ALWAYS_READ_WRITE: [&str; 3] = ["r32uint", "r32sint", "r32float"];
    const TIER_2: [&str; 15] = [
        "r8unorm",
        "r8uint",
        "r8sint",
        "rgba8unorm",
        "rgba8uint",
        "rgba8sint",
        "r16uint",
        "r16sint",
        "r16float",
        "rgba16uint",
        "rgba16sint",
        "rgba16float",
        "rgba32uint",
        "rgba32sint",
        "rgba32float",
    ];
    let &Type::Texture(Texture { kind: TextureKind::Storage(format, access), .. }) = ty else { return None };
    let format = format.word();
    match access {
        Access::Write => (format == "bgra8unorm").then(|| Need::feature("bgra8unorm-storage")),
        Access::Read if format != "bgra8unorm" => None,
        Access::ReadWrite if ALWAYS_READ_WRITE.contains(&format) => None,
        Access::ReadWrite if TIER_2.contains(&format) => Some(Need::feature("texture-formats-tier2")),
        _ => Some(Need::Impossible(format!("has `{ty}`, and no feature allows that access to that format"))),
    }
}

fn buffer(ty: &Type, omits_members: bool) -> Buffer {
    let mut budget = MOST_MEMBERS;
    let size = size_of(ty).unwrap_or(0);
    let members = match ty {
        _ if omits_members => Vec::new(),
        Type::Struct(_) => members(ty, &mut budget),
        // It is shown as a struct of one member, as SPIR-V would have it.
        _ => vec![member("0", 0, ty, &mut budget)],
    };
    Buffer { name: matches!(ty, Type::Struct(_)).then(|| ty.to_string()), size, is_repeated: false, members }
}

fn members(ty: &Type, budget: &mut usize) -> Vec<Member> {
    match ty {
        Type::Struct(whole) if whole.members.len() <= *budget => {
            *budget -= whole.members.len();
            whole.members.iter().map(|part| member(&part.name, part.offset, &part.ty, budget)).collect()
        }
        _ => Vec::new(),
    }
}

fn member(name: &str, offset: u64, ty: &Type, budget: &mut usize) -> Member {
    let array = if let Type::Array(array) = ty { Some(array) } else { None };
    let mut innermost = ty;
    let mut inner_array_strides = Vec::new();
    while let Type::Array(array) = innermost {
        innermost = &array.element;
        if let Type::Array(inner) = innermost {
            inner_array_strides.push(inner.element.shape().stride());
        }
    }
    let matrix_stride = if let &Type::Matrix(columns, ..) = innermost {
        Some(innermost.shape().size / u64::from(columns))
    } else {
        None
    };
    Member {
        name: name.into(),
        ty: Some(ty.to_string()),
        offset: Some(offset),
        size: size_of(ty).filter(|_| array.is_none_or(|array| array.count != Count::Runtime)),
        array_stride: array.map(|array| array.element.shape().stride()),
        inner_array_strides,
        matrix_stride,
        row_major: matrix_stride.map(|_| false),
        members: members(innermost, budget),
    }
}

/// As [`Describer::reached`] has it. `reached_by` holds, by item, the last entry point that reached it.
fn reached_from(
    resolved: &Resolved,
    bearing: &Bearing,
    entry: ItemId,
    reached_by: &mut [Option<ItemId>],
) -> Vec<(ItemId, ItemId)> {
    let mut reached = vec![(entry, entry)];
    let mut next = 0;
    while let Some(&(id, user)) = reached.get(next) {
        let user = if resolved.function(id).is_some() { id } else { user };
        let is_new = |named: &&ItemId| reached_by[named.get()].replace(entry) != Some(entry);
        reached.extend(bearing.named[id.get()].iter().filter(is_new).map(|&named| (named, user)));
        next += 1;
    }
    reached
}

/// The members of a port that is a struct, or else the port itself. Each has its name, and the place of that.
fn leaves<'a>(
    resolved: &'a Resolved,
    entry: ItemId,
    port: &'a global::Port,
    is_output: bool,
) -> Vec<(&'a str, Span, &'a Type, Io)> {
    let Type::Struct(whole) = &port.ty else {
        let span = port.name.shifted(resolved.start(entry));
        let name = if is_output { resolved.name(entry) } else { resolved.text_at(span.start) };
        return vec![(name, span, &port.ty, port.io)];
    };
    let start = resolved.struct_with(whole.key).map_or(0, |id| resolved.start(id));
    whole
        .members
        .iter()
        .map(|member| (&*member.name, member.span.shifted(start), &member.ty, member.io))
        .collect()
}

/// A variable that an entry point uses.
struct Used {
    variable: Variable,
    anchor: Anchor,
    size: Option<u64>,
    /// The function that first uses it.
    user: String,
}

impl Used {
    /// How much it needs of each limit that holds for one variable.
    fn amounts(&self) -> impl Iterator<Item = (Limit, u64)> {
        let size = self.size.unwrap_or(0);
        let of_size = match self.variable.view.space {
            Space::Uniform => Some((WebUniformSize, size)),
            Space::Storage => Some((WebStorageSize, size)),
            Space::Immediate => Some((WebImmediate, size.next_multiple_of(IMMEDIATE_GRANULE))),
            _ => None,
        };
        let of_slot = |(group, binding): (u32, u32)| {
            [(WebGroups, u64::from(group) + 1), (WebBindings, u64::from(binding) + 1)]
        };
        of_size.into_iter().chain(self.variable.slot.into_iter().flat_map(of_slot))
    }
}

fn port_type(ty: &Type) -> pipeline::Type {
    match ty {
        &Type::Vector(width, scalar) => {
            let number = match scalar {
                _ if scalar.is_float() => pipeline::Scalar::Float,
                _ if scalar.is_unsigned() => pipeline::Scalar::Unsigned,
                _ => pipeline::Scalar::Signed,
            };
            pipeline::Type::Vector(width.into(), number(scalar.bits() as u32))
        }
        // An input for each vertex.
        Type::Array(array) => port_type(&array.element),
        _ => pipeline::Type::Other(0),
    }
}

/// The kind of a resource, and a description with all that a default layout tells apart.
fn kind_of(ty: &Type, variable: &Variable) -> (Kind, String) {
    let kind = match *ty {
        Type::Sampler { .. } => Kind::Sampler,
        Type::Texture(Texture { kind: TextureKind::External, .. }) => Kind::ExternalTexture,
        Type::Texture(Texture { kind: TextureKind::Storage(..), .. }) => Kind::StorageTexture,
        Type::Texture(_) => Kind::Texture,
        Type::Native(Native::Scene { .. }) => Kind::AccelerationStructure,
        _ if variable.view.space == Space::Uniform => return (Kind::UniformBuffer, "var<uniform>".into()),
        _ => {
            return (
                Kind::StorageBuffer,
                format!(
                    "var<storage, {}>",
                    if variable.view.access == Access::Read { "read" } else { "read_write" }
                ),
            );
        }
    };
    (kind, ty.to_string())
}

fn reflected(texture: Texture) -> reflection::Texture {
    use TextureKind::*;
    let is_depth = matches!(texture.kind, Depth | DepthMultisampled);
    reflection::Texture {
        dimension: Some(texture.dimension.to_string().replace('_', "-")),
        multisampled: Some(matches!(texture.kind, Multisampled(_) | DepthMultisampled)),
        sample_type: Some(if is_depth { "depth".into() } else { texture.channel().to_string() }),
        format: if let Storage(format, _) = texture.kind { Some(format.word().into()) } else { None },
    }
}

fn shown_scalar(value: &Value, ty: &Type) -> Option<String> {
    match *value {
        Value::Bool(value) => Some(value.to_string()),
        Value::Int(value) => Some(value.to_string()),
        Value::Float(value) => Some(reflection::shown_float(value, ty.as_scalar()?.bits() as u32)),
        _ => None,
    }
}

/// `None` if it depends on an override with no value.
fn size_of(ty: &Type) -> Option<u64> {
    match ty {
        Type::Array(array) if array.count != Count::Runtime => {
            Some(array.element.shape().stride() * u64::from(array.count.known()?))
        }
        Type::Buffer(size) => size.known().map(u64::from),
        _ => Some(ty.shape().size),
    }
}

impl<'a> Describer<'a> {
    fn anchor(&mut self, name: &str, span: Span) -> Anchor {
        self.entry.anchor(name.into(), self.wording.at(span))
    }

    fn ports(&mut self, id: ItemId, signature: &Signature) {
        let resolved = self.resolved;
        let mut counted_built_ins = 0;
        let mut clip_locations = 0;
        let mut indices = 0;
        for (is_output, declared) in &signature.ports {
            for (name, span, ty, io) in leaves(resolved, id, declared, *is_output) {
                use BuiltinValue::*;
                let between = if *is_output { Stage::Vertex } else { Stage::Fragment };
                for need in levels::of_port(io, self.entry.interface.stage == between) {
                    let anchor = self.anchor(name, span);
                    let doubt = levels::doubt_of_port(io, *is_output, &need);
                    self.entry.require(need, anchor).doubt = doubt;
                }
                match (io.location, io.builtin.map(|(builtin, _)| builtin)) {
                    (Some((location, _)), _) => {
                        let port = Port::new(location, 0, port_type(ty), self.anchor(name, span));
                        let rate = if io.is_per_primitive { Rate::Primitive } else { Rate::Vertex };
                        let ports = if *is_output {
                            &mut self.entry.interface.outputs
                        } else {
                            &mut self.entry.interface.inputs
                        };
                        let index = io.blend_source.map_or(0, |(index, _)| index);
                        ports.push(Port { index, interpolation: io.interpolation_words(), rate, ..port });
                    }
                    (_, Some(VertexIndex | InstanceIndex)) => indices += 1,
                    (_, Some(ClipDistances)) => clip_locations = ty.shape().size.div_ceil(LOCATION_SIZE),
                    (
                        _,
                        Some(
                            FrontFacing | SampleIndex | SampleMask | PrimitiveIndex | SubgroupInvocationId
                            | SubgroupSize,
                        ),
                    ) => counted_built_ins += u64::from(!is_output),
                    _ => {}
                }
            }
        }
        if indices > 0 {
            let attributes = self.entry.interface.inputs.len() as u64;
            self.entry.require_amount(WebAttributesAndIndices, attributes + indices, Anchor::ENTRY, None);
        }
        self.require_locations(counted_built_ins, clip_locations);
    }

    /// Some built-in inputs, and the clip distances, count as variables between stages.
    fn require_locations(&mut self, counted_built_ins: u64, clip_locations: u64) {
        let stage = self.entry.interface.stage;
        let end = |ports: &[Port]| {
            ports.iter().map(|port| (u64::from(port.location) + 1, port.anchor)).max_by_key(|&(end, _)| end)
        };
        let [inputs, outputs] = [&self.entry.interface.inputs, &self.entry.interface.outputs]
            .map(|ports| end(ports).unwrap_or_default());
        let variables = self.entry.interface.inputs.len() as u64 + counted_built_ins;
        let amounts = match stage {
            Stage::Vertex => {
                vec![(WebAttributes, inputs), (WebVariables, (outputs.0 + clip_locations, outputs.1))]
            }
            Stage::Fragment => {
                vec![(WebVariables, (inputs.0.max(variables), inputs.1)), (WebAttachments, outputs)]
            }
            _ => Vec::new(),
        };
        amounts
            .into_iter()
            .for_each(|(limit, (amount, anchor))| self.entry.require_amount(limit, amount, anchor, None));
    }

    fn variables(&mut self, signature: &Signature) {
        let used = self.used_variables();
        self.require_greatest(&used);
        self.resources(&used);
        let immediate = used.iter().find(|used| used.variable.view.space == Space::Immediate);
        self.entry.reflection.push_constants =
            immediate.map(|used| (buffer(&used.variable.ty, self.omits_members), used.anchor));
        if let Some(payload) = used.iter().rfind(|used| used.variable.view.space == Space::TaskPayload) {
            self.entry.interface.payload = payload.size.map(|size| (size, payload.anchor));
        }
        if self.entry.interface.stage == Stage::Compute {
            self.entry.require_workgroup(
                [WebX, WebY, WebZ, WebInvocations],
                signature.workgroup,
                Anchor::ENTRY,
            );
            self.require_shared_memory();
            levels::of_compute_shader()
                .into_iter()
                .for_each(|need| _ = self.entry.require(need, Anchor::ENTRY));
        }
    }

    /// The variables that the host or another stage sees. The resources come first, in the order of their slots.
    fn used_variables(&mut self) -> Vec<Used> {
        let resolved = self.resolved;
        let variable = |&(id, user): &(ItemId, ItemId)| match resolved.global(id)? {
            Global::Variable(variable)
                if !matches!(variable.view.space, Space::Private | Space::Workgroup) =>
            {
                Some((id, variable, user))
            }
            _ => None,
        };
        let mut variables: Vec<_> = self.reached.iter().filter_map(variable).collect();
        variables.sort_by_cached_key(|&(id, variable, _)| {
            (
                variable.slot.is_none(),
                variable.view.space != Space::TaskPayload,
                variable.slot,
                resolved.name(id),
            )
        });
        let used = |(id, variable, user): (ItemId, &Variable, ItemId)| {
            let ty = self.imported_type(id, variable).unwrap_or_else(|| variable.ty.clone());
            Used {
                size: size_of(&ty),
                variable: Variable { ty, ..*variable },
                anchor: self.anchor(resolved.name(id), resolved.name_span(id)),
                user: resolved.name(user).to_owned(),
            }
        };
        variables.into_iter().map(used).collect()
    }

    /// Once another file names a variable, naga_oil keeps it with the type that this file sees.
    fn imported_type(&self, id: ItemId, variable: &Variable) -> Option<Type> {
        let as_seen = |&(user, _): &(ItemId, ItemId)| {
            let imported = variable.ty.imported_into(self.resolved.part(user).salt)?;
            self.bearing.named[user.get()].contains(&id).then_some(imported)
        };
        self.resolved.settings.is_composed.then(|| self.reached.iter().find_map(as_seen))?
    }

    /// What the compatibility mode demands of the calls of built-in functions.
    fn texture_uses(&mut self, uses: &TextureUses) {
        let resolved = self.resolved;
        let type_of = |handle| match handle {
            Handle::Variable(id) if let Some(Global::Variable(variable)) = resolved.global(id) => {
                Some((id, &variable.ty))
            }
            _ => None,
        };
        let mut samplers = BTreeMap::<_, (&Type, BTreeSet<_>)>::new();
        for call in &uses.calls {
            let Some((id, texture)) = type_of(call.texture) else { continue };
            samplers.entry(id).or_insert((texture, BTreeSet::new())).1.extend(call.sampler);
            let sampler = call.sampler.and_then(type_of).map(|(_, sampler)| sampler);
            if let Some(need) = levels::of_texture_call(texture, sampler, call.is_load) {
                let anchor = self.anchor(resolved.name(id), resolved.name_span(id));
                self.entry.require(need, anchor);
            }
        }
        let pairs =
            samplers.values().map(|(texture, samplers)| levels::pairs_of(texture, samplers.len() as u64));
        self.entry.require_amount(WebPairs, pairs.sum(), Anchor::ENTRY, None);
        if let Some(name) = uses.fine_derivative {
            self.entry.require(levels::of_fine_derivative(name), Anchor::ENTRY);
        }
    }

    fn overrides(&mut self) {
        let resolved = self.resolved;
        let is_override = |&id: &ItemId| matches!(resolved.global(id), Some(Global::Override(_)));
        let mut used: Vec<_> = self.reached.iter().map(|&(id, _)| id).filter(is_override).collect();
        used.sort_by_key(|&id| resolved.name(id));
        let constant = |id| {
            let Global::Override(declared) = resolved.global(id)? else { return None };
            Some(Constant {
                name: resolved.name(id).into(),
                id: declared.id,
                ty: declared.operand.ty.to_string(),
                default: declared
                    .default
                    .as_ref()
                    .and_then(|value| shown_scalar(value, &declared.operand.ty)),
            })
        };
        self.entry.reflection.constants = used.into_iter().filter_map(constant).collect();
    }

    /// Notes, for each limit, the most that one variable needs.
    fn require_greatest(&mut self, all: &[Used]) {
        let mut greatest = Vec::<(Limit, u64, &Used)>::new();
        for used in all {
            for (limit, amount) in used.amounts() {
                match greatest.iter_mut().find(|(known, ..)| *known == limit) {
                    Some((_, most, _)) if *most >= amount => {}
                    Some(known) => *known = (limit, amount, used),
                    None => greatest.push((limit, amount, used)),
                }
            }
        }
        for (limit, amount, used) in greatest {
            self.entry.require_amount(limit, amount, used.anchor, Some(used.user.clone()));
        }
    }

    fn resources(&mut self, all: &[Used]) {
        let mut users = Vec::new();
        for &Used { ref variable, anchor, ref user, .. } in all {
            let Some(slot) = variable.slot else { continue };
            let (element, count) = match &variable.ty {
                Type::Bindings(array) => (&array.element, array.count.known()),
                ty => (ty, None),
            };
            let (kind, form) = kind_of(element, variable);
            self.entry.interface.resources.push(Resource {
                slot,
                kind,
                form,
                count: count.unwrap_or(1).into(),
                anchor,
            });
            let access = match element {
                &Type::Texture(Texture { kind: TextureKind::Storage(_, access), .. }) => access,
                _ if kind == Kind::StorageBuffer => variable.view.access,
                _ => Access::Read,
            };
            self.entry.reflection.bindings.push(Binding {
                set: slot.0,
                binding: slot.1,
                register: None,
                kind,
                count: if matches!(variable.ty, Type::Bindings(_)) { count.map(u64::from) } else { Some(1) },
                access: match access {
                    Access::Read => reflection::Access::Read,
                    Access::Write => reflection::Access::Write,
                    _ => reflection::Access::ReadWrite,
                },
                buffer: matches!(kind, Kind::UniformBuffer | Kind::StorageBuffer)
                    .then(|| buffer(element, self.omits_members)),
                texture: if let &Type::Texture(texture) = element { Some(reflected(texture)) } else { None },
                comparison: if let &Type::Sampler { compares } = element { Some(compares) } else { None },
                input_attachment_index: None,
                anchor,
            });
            let uniform_size = size_of(element).filter(|_| kind == Kind::UniformBuffer);
            for need in texel_need(element).into_iter().chain(levels::of_resource(element, uniform_size)) {
                self.entry.require(need, anchor).function = Some(user.clone());
            }
            users.push(user.clone());
        }
        let (buffers, textures) = match self.entry.interface.stage {
            Stage::Vertex => (WebVertexBuffers, WebVertexTextures),
            Stage::Fragment => (WebFragmentBuffers, WebFragmentTextures),
            _ => (WebStorageBuffers, WebStorageTextures),
        };
        self.entry.require_resources(&users, |resource| match resource.kind {
            Kind::Sampler => vec![(WebSamplers, 1)],
            Kind::Texture => vec![(WebTextures, 1)],
            Kind::ExternalTexture => {
                vec![(WebTextures, EXTERNAL_PLANES), (WebSamplers, 1), (WebUniformBuffers, 1)]
            }
            Kind::UniformBuffer => vec![(WebUniformBuffers, 1)],
            Kind::StorageBuffer => vec![(buffers, 1)],
            Kind::StorageTexture => vec![(textures, 1)],
            _ => Vec::new(),
        });
    }

    /// The sum is shown at the largest variable.
    fn require_shared_memory(&mut self) {
        let resolved = self.resolved;
        let sized = |&(id, user): &(ItemId, ItemId)| match resolved.global(id)? {
            Global::Variable(variable) if variable.view.space == Space::Workgroup => {
                Some((size_of(&variable.ty), id, user))
            }
            _ => None,
        };
        let shared: Vec<_> = self.reached.iter().filter_map(sized).collect();
        let Some(&(_, largest, user)) =
            shared.iter().max_by_key(|(size, id, _)| (size.unwrap_or(u64::MAX), id.0))
        else {
            return;
        };
        let sum = shared.iter().try_fold(0u64, |sum, &(size, ..)| {
            Some(sum.saturating_add(size?.next_multiple_of(WORKGROUP_GRANULE)))
        });
        let anchor = self.anchor(resolved.name(largest), resolved.name_span(largest));
        self.entry.require(Need::Limit(WebShared, sum), anchor).function =
            Some(resolved.name(user).to_owned());
    }

    /// WebGPU counts an `enable` when the module is created.
    fn features(&mut self) {
        let resolved = self.resolved;
        for extension in resolved.settings.extensions.iter() {
            let user =
                self.reached.iter().find(|&&(id, _)| self.bearing.extensions[id.get()].contains(extension));
            let function = user.map(|&(id, user)| {
                resolved.name(if resolved.function(id).is_some() { id } else { user }).to_owned()
            });
            let is_implicit = implicit_extensions(resolved.options()).contains(extension);
            if function.is_some() || !is_implicit {
                let name = FEATURES
                    .iter()
                    .find(|&&(known, _)| known == extension)
                    .map_or(extension.word(), |&(_, name)| name);
                let requirement = self.entry.require(Need::Feature(name.into()), Anchor::ENTRY);
                (requirement.function, requirement.is_of_module) = (function, !is_implicit);
            }
        }
    }
}

/// Whether a declaration's own text needs one of the extensions, or has a call that some device restricts.
/// `predeclared` are the names of WGSL that it uses.
pub fn bears_on_description(
    module: &Module,
    item: &Item,
    predeclared: impl Iterator<Item = (u32, &'static Predeclared)> + Clone,
    extensions: Extensions,
) -> bool {
    predeclared.clone().any(|(_, name)| texture_uses::is_traced(name))
        || extension_uses::of_item(module, item, predeclared).any(|(_, used)| extensions.contains(used))
}
