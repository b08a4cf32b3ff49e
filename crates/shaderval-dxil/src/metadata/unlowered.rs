//! The form that Clang has before lowering, where attributes and intrinsics say what metadata will.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Function, Instruction, Module, Shape, ValueKind};
use shaderval_engine::Hashed;

use crate::model::{Entry, Interface, Properties, Resource, Signatures, State, UNBOUNDED, global_of};
use crate::tables::{Class, Launch, ResourceKind, ShaderKind};

/// The names of the intrinsics that make a handle begin with it.
pub const HANDLE_FROM_BINDING: &str = "llvm.dx.resource.handlefrombinding";

/// The stage and the minor number in a triple such as `dxil-pc-shadermodel6.3-library`.
pub fn model(module: &Module) -> Option<(Option<ShaderKind>, u32)> {
    let (version, stage) = module.triple.split_once("shadermodel")?.1.split_once('-')?;
    Some((
        ShaderKind::named(stage),
        version.strip_prefix("6.").and_then(|minor| minor.parse().ok()).unwrap_or(0),
    ))
}

/// The class of resource of a handle's type.
pub fn class_of<Part>(handle: &Shape<Part>) -> Option<Class> {
    let Shape::Target(name, parameters) = handle else { return None };
    let is_writable = parameters.first() == Some(&1);
    Some(match name.as_str() {
        "dx.CBuffer" => Class::ConstantBuffer,
        "dx.Sampler" => Class::Sampler,
        _ if is_writable || name == "dx.FeedbackTexture" => Class::Uav,
        _ => Class::Srv,
    })
}

pub fn entries(module: &Module) -> Vec<Entry> {
    let entry = |(position, function): (usize, &Function)| {
        let interface = Hashed::new(Interface {
            kind: ShaderKind::named(module.string_attribute(function, "hlsl.shader")?)?,
            launch: Launch::Invalid,
            signatures: Signatures::default(),
            domain: None,
            input_vertices: 0,
            streams: 0,
            payload_size: 0,
        });
        let mut counts = module.string_attribute(function, "hlsl.numthreads").unwrap_or_default().split(',');
        let threads =
            std::array::from_fn(|_| counts.next().and_then(|count| count.parse().ok()).unwrap_or(1));
        let state = State { threads, ..State::default() };
        Some(Entry { function: position, name: function.name.clone(), interface, state })
    };
    module.functions.iter().enumerate().filter_map(entry).collect()
}

/// The resource that an instruction makes a handle of.
fn bound_by(module: &Module, call: &Instruction) -> Option<Resource> {
    let class = class_of(module.shape(call.ty))?;
    let &[callee, space, first, count, _index, ref rest @ ..] = module.operands(call) else { return None };
    let ValueKind::Function(callee) = module.values[callee].kind else { return None };
    if !module.functions[callee].name.starts_with(HANDLE_FROM_BINDING) {
        return None;
    }
    let name = rest.last().and_then(|&name| global_of(module, name));
    let number = |value| module.int(value).map(|number| number as u32);
    Some(Resource {
        properties: Properties::plain(class, ResourceKind::Invalid),
        id: 0,
        name: name
            .map_or("", |global| module.globals[global].name.trim_end_matches(".str"))
            .chars()
            .take(256)
            .collect(),
        space: number(space)?,
        first: number(first)?,
        count: Some(number(count)?).filter(|&count| count > 0).unwrap_or(UNBOUNDED),
        sample_count: 0,
        has_atomics_64: false,
    })
}

pub fn resources(module: &Module) -> impl Iterator<Item = Resource> {
    let mut seen = FxHashSet::default();
    module.instructions.iter().filter_map(move |call| {
        let resource = bound_by(module, call)?;
        let is_new =
            seen.insert((call.ty, resource.space, resource.first, resource.count, resource.name.clone()));
        is_new.then_some(resource)
    })
}
