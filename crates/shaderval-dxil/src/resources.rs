//! Resources: what is declared, and what holds of them across the module.

use crate::rules::code;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_dxil_syntax::{Module, Opcode, Type, ValueId, ValueKind};

use crate::finding::{At, Findings};
use crate::metadata::Node;
use crate::shader::Shader;
use crate::tables::ResourceKind::{self, *};
use crate::tables::{Class, Component, ShaderKind};

/// What a declaration, or `annotateHandle`, says of a resource.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Properties {
    pub class: Class,
    pub kind: ResourceKind,
    pub component: Component,
    /// A structured buffer's stride, a constant buffer's size, a kind of feedback, or a sampler's mode.
    pub size: u32,
    pub has_counter: bool,
    pub is_ordered: bool,
    pub is_reorder_coherent: bool,
}

#[derive(Debug, Hash)]
pub struct Resource {
    pub properties: Properties,
    pub id: u32,
    pub name: String,
    pub global: Option<usize>,
    pub space: u32,
    pub first: u32,
    /// `u32::MAX` if it is unbounded.
    pub count: u32,
}

impl Properties {
    fn plain(class: Class, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component: Component::Invalid,
            size: 0,
            has_counter: false,
            is_ordered: false,
            is_reorder_coherent: false,
        }
    }

    /// The two words of an annotation.
    pub fn unpack([basic, extra]: [u32; 2]) -> Self {
        let (kind, bit) =
            (ResourceKind::of(basic & 255).unwrap_or(Invalid), |position: u32| basic >> position & 1 == 1);
        let (class, size) = match kind {
            CBuffer => (Class::ConstantBuffer, extra),
            Sampler => (Class::Sampler, bit(15).into()),
            _ => (if bit(12) { Class::Uav } else { Class::Srv }, extra),
        };
        Self {
            class,
            kind,
            component: Component::of(extra & 255).unwrap_or(Component::Invalid),
            size,
            has_counter: bit(15),
            is_ordered: bit(13),
            is_reorder_coherent: bit(16),
        }
    }
}

impl Resource {
    pub fn last(&self) -> u32 {
        self.first.saturating_add(self.count.wrapping_sub(1)).max(if self.count == u32::MAX {
            u32::MAX
        } else {
            0
        })
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let register = format!(
            "{}{}, space{}",
            ['t', 'u', 'b', 's'][self.properties.class as usize],
            self.first,
            self.space
        );
        if self.name.is_empty() {
            write!(out, "the resource at {register}")
        } else {
            write!(out, "`{}` ({register})", self.name)
        }
    }
}

/// The global that a constant pointer is into.
pub fn global_of(module: &Module, value: ValueId) -> Option<usize> {
    let base = std::iter::successors(Some(value), |&value| module.definition(value)?.1.first().copied())
        .take(16)
        .last()?;
    if let ValueKind::Global(position) = module.values[base].kind { Some(position) } else { None }
}

pub fn from_metadata(shader: &Shader, findings: &mut Findings) -> Vec<Resource> {
    let mut resources = Vec::new();
    for (class, list) in (0..4).filter_map(Class::of).zip(Node::named(&shader.module, "dx.resources").items())
    {
        let mut ids = FxHashSet::default();
        for node in list.items() {
            let Some(resource) = read(shader, class, node) else {
                report!(findings, code::WellFormed, "a resource's record is malformed");
                continue;
            };
            expect!(
                findings,
                (resource.id as usize) < list.items().len() && ids.insert(resource.id),
                code::DenseResIDs,
                "{} has the id {}, but ids count from 0 without gaps",
                resource,
                resource.id
            );
            check(shader, &resource, node, findings);
            resources.push(resource);
        }
    }
    resources
}

fn read(shader: &Shader, class: Class, node: Node<'_>) -> Option<Resource> {
    let (shape, extra) = (node.number(6)?, node.item(node.items().len() - 1));
    let (number, flag) = (
        |tag| extra.tagged(tag).wide().unwrap_or(0) as u32,
        |position| class == Class::Uav && node.number(position) != Some(0),
    );
    let properties = match class {
        Class::ConstantBuffer => Properties { size: shape, ..Properties::plain(class, CBuffer) },
        Class::Sampler => Properties { size: shape, ..Properties::plain(class, Sampler) },
        _ => Properties {
            component: Component::of(number(0)).unwrap_or(Component::Invalid),
            size: number(1) | number(2),
            has_counter: flag(8),
            is_ordered: flag(9),
            is_reorder_coherent: number(4) != 0,
            ..Properties::plain(class, ResourceKind::of(shape).unwrap_or(Invalid))
        },
    };
    let (name, global) = (
        node.item(2).string()?.chars().take(256).collect(),
        node.item(1).value().and_then(|value| global_of(&shader.module, value)),
    );
    Some(Resource {
        properties,
        id: node.number(0)?,
        name,
        global,
        space: node.number(3)?,
        first: node.number(4)?,
        count: node.number(5)?,
    })
}

fn check(shader: &Shader, resource: &Resource, node: Node<'_>, findings: &mut Findings) {
    let Properties { class, kind, component, size, has_counter, is_ordered, is_reorder_coherent } =
        resource.properties;
    match class {
        Class::ConstantBuffer => {
            return expect!(
                findings,
                size <= 65536 || shader.validator < 6,
                code::CBufferSize,
                "{} takes {} bytes, but a constant buffer has at most 65,536",
                resource,
                size
            );
        }
        Class::Sampler => {
            return expect!(findings, size < 3, code::ValidSamplerMode, "{} has no known mode", resource);
        }
        Class::Srv => expect!(
            findings,
            kind.is_multisampled() || node.number(7) == Some(0),
            code::SampleCountOnlyOn2DMS,
            "{} is not multisampled, but has a sample count",
            resource
        ),
        Class::Uav => expect!(
            findings,
            !kind.is_cube(),
            code::InvalidTextureKindOnUAV,
            "{} is a cube, which cannot be a UAV",
            resource
        ),
    }
    match kind {
        Invalid | CBuffer | Sampler => {
            report!(findings, code::InvalidResourceKind, "{} is of no kind that its class has", resource)
        }
        StructuredBuffer => {
            expect!(
                findings,
                size % 4 == 0 || shader.flags & crate::flags::NATIVE_16_BIT != 0,
                code::StructBufAlignment,
                "{} has a stride of {}, which is no multiple of 4",
                resource,
                size
            );
            expect!(
                findings,
                size <= 2048,
                code::StructBufAlignmentOutOfBound,
                "{} has a stride of {}, but the most is 2,048",
                resource,
                size
            );
        }
        FeedbackTexture2D | FeedbackTexture2DArray => expect!(
            findings,
            size < 2,
            code::InvalidSamplerFeedbackType,
            "{} has no known kind of feedback",
            resource
        ),
        RawBuffer | AccelerationStructure | TBuffer => {}
        _ => {
            let is_known = !matches!(
                component,
                Component::Invalid
                    | Component::I1
                    | Component::SNormF64
                    | Component::UNormF64
                    | Component::PackedS8
                    | Component::PackedU8
            );
            expect!(
                findings,
                is_known,
                code::InvalidResourceCompType,
                "{} has no element type that a texel can have",
                resource
            );
            expect!(
                findings,
                texel_size(shader, node) <= 16,
                code::TextureType,
                "an element of {} takes more than four 32-bit values",
                resource
            );
        }
    }
    let is_coherent = is_reorder_coherent || class == Class::Uav && node.number(7) != Some(0);
    expect!(
        findings,
        !has_counter || kind == StructuredBuffer,
        code::CounterOnlyOnStructBuf,
        "{} has a counter, but is no structured buffer",
        resource
    );
    expect!(
        findings,
        !has_counter || !is_coherent,
        code::CoherenceNotOnAppendConsume,
        "{} has a counter, so it cannot be coherent",
        resource
    );
    expect!(
        findings,
        !is_ordered || matches!(shader.kind, ShaderKind::Pixel | ShaderKind::Library),
        code::ROVOnlyInPS,
        "{} is rasterizer-ordered, which is only for pixel shaders",
        resource
    );
    expect!(
        findings,
        !is_reorder_coherent || shader.minor >= 9,
        code::ReorderCoherentRequiresSM69,
        "{} is `reordercoherent`, which needs shader model 6.9",
        resource
    );
}

/// The size of the first vector in the type of a resource's symbol.
fn texel_size(shader: &Shader, node: Node<'_>) -> u64 {
    let inner = |ty: &&Type| match ty {
        Type::Pointer(target, _) => target.map(|target| &shader.module.types[target]),
        Type::Array(_, element) => Some(&shader.module.types[*element]),
        Type::Struct(_, members) => members.first().map(|&first| &shader.module.types[first]),
        _ => None,
    };
    let last =
        std::iter::successors(node.item(1).value().map(|value| shader.module.type_of(value)), inner).last();
    if let Some(&Type::Vector(length, element)) = last {
        length.min(1024) * shader.types.get(element).size
    } else {
        0
    }
}

/// The resource that a call of `llvm.dx.resource.handlefrombinding` names.
pub fn bound_by(module: &Module, ty: &Type, operands: &[ValueId]) -> Option<Resource> {
    let (Type::Target(name, parameters), &[callee, space, first, count, _, ref rest @ ..]) = (ty, operands)
    else {
        return None;
    };
    let ValueKind::Function(callee) = module.values[callee].kind else { return None };
    let class = match name.as_str() {
        _ if !module.functions[callee].name.starts_with("llvm.dx.resource.handlefrombinding") => return None,
        "dx.CBuffer" => Class::ConstantBuffer,
        "dx.Sampler" => Class::Sampler,
        "dx.FeedbackTexture" => Class::Uav,
        _ if parameters.first() == Some(&1) => Class::Uav,
        _ => Class::Srv,
    };
    let global = rest.last().and_then(|&name| global_of(module, name));
    let name = global
        .map_or("", |global| module.globals[global].name.trim_end_matches(".str"))
        .chars()
        .take(256)
        .collect();
    let [space, first, count] =
        [module.int(space)?, module.int(first)?, module.int(count)?].map(|number| number as u32);
    Some(Resource {
        properties: Properties::plain(class, Invalid),
        id: 0,
        name,
        global: None,
        space,
        first,
        count: if count == 0 { u32::MAX } else { count },
    })
}

pub fn from_intrinsics(module: &Module) -> Vec<Resource> {
    let mut seen = FxHashSet::default();
    let calls = module.instructions.iter().filter(|instruction| instruction.opcode == Opcode::Call);
    let bound = calls
        .filter_map(|call| Some((call.ty, bound_by(module, &module.types[call.ty], module.operands(call))?)));
    bound
        .filter(|(ty, resource)| {
            seen.insert((*ty, resource.space, resource.first, resource.count, resource.name.clone()))
        })
        .map(|(_, resource)| resource)
        .collect()
}

pub fn check_overlap(shader: &Shader, findings: &mut Findings) {
    // Of those so far, the one that reaches furthest. A library's resources may have no register yet.
    let mut furthest: Option<&Resource> = None;
    for resource in shader
        .by_register
        .iter()
        .map(|&(_, position)| &shader.resources[position])
        .filter(|resource| resource.first != u32::MAX)
    {
        let rival = furthest.filter(|rival| {
            (rival.properties.class, rival.space) == (resource.properties.class, resource.space)
        });
        if let Some(rival) = rival.filter(|rival| rival.last() >= resource.first) {
            report!(
                findings,
                code::ResourceRangeOverlap,
                "{} is within the registers of {}",
                resource,
                rival
            );
        }
        furthest = rival.filter(|rival| rival.last() > resource.last()).or(Some(resource));
    }
}

/// Each update is a resource's position, whether it counts up, and the instruction.
pub fn check_counters(
    shader: &Shader,
    updates: impl Iterator<Item = (usize, bool, usize)>,
    findings: &mut Findings,
) {
    let mut by_resource = FxHashMap::<_, Vec<_>>::default();
    updates.for_each(|(resource, is_up, at)| by_resource.entry(resource).or_default().push((is_up, at)));
    for (resource, updates) in shader
        .resources
        .iter()
        .enumerate()
        .filter_map(|(position, resource)| Some((resource, by_resource.get(&position)?)))
    {
        let Some(&(_, at)) = updates.iter().find(|update| update.0 != updates[0].0) else { continue };
        findings.at = At::Instruction(at);
        let step = |&(is_up, at): &(bool, usize)| {
            (if is_up { "incremented here" } else { "decremented here" }.into(), At::Instruction(at))
        };
        findings
            .push(
                &code::OnlyOneAllocConsume,
                format!("the counter of {resource} is both incremented and decremented"),
            )
            .related = updates.iter().map(step).collect();
    }
}
