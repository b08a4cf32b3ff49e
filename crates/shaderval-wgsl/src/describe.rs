//! Describes a shader's entry points for linking and for devices, by WebGPU's rules. It checks no function.

use shaderval_pipeline::Limit::{self, *};
use shaderval_pipeline::{
    self as pipeline, Anchor, Api, Description, Entry, Need, Port, Rate, Resource, ResourceKind as Kind,
    Values,
};
use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{ItemKind, Span, TokenKind};

use crate::builtins::Class;
use crate::check::{BuiltinValue, Global, Io, Signature, Variable};
use crate::extensions::Extension;
use crate::native::Native;
use crate::predeclared::Predeclared;
use crate::program::Functions;
use crate::resolve::Resolved;
use crate::shader::{ItemId, Meaning};
use crate::texture::{Texture, TextureKind};
use crate::types::{Access, Count, Scalar, Space, Type};
use crate::wording::Wording;

/// Each with WebGPU's name for its feature.
const FEATURES: [(Extension, &str); 6] = [
    (Extension::F16, "shader-f16"),
    (Extension::ClipDistances, "clip-distances"),
    (Extension::DualSourceBlending, "dual-source-blending"),
    (Extension::Subgroups, "subgroups"),
    (Extension::PrimitiveIndex, "primitive-index"),
    (Extension::SubgroupSizeControl, "subgroup-size-control"),
];

struct Describer<'a> {
    resolved: &'a Resolved,
    wording: &'a Wording<'a>,
    /// All that the entry point reaches, itself first, each with the function that first uses it.
    reached: Vec<(ItemId, ItemId)>,
    entry: Entry,
}

/// The shader is resolved as for a pipeline, so that its overrides have values.
pub fn describe(resolved: &Resolved, values: Values) -> Description {
    let functions = Functions { all: Vec::new(), by_item: Vec::new() };
    let (wording, mut reached_by) = (Wording::new(resolved, &functions), vec![None; resolved.globals.len()]);
    let describe = |id: ItemId| {
        let Global::Function(signature) = resolved.global(id)? else { return None };
        let entry =
            Entry::new(resolved.name(id).into(), signature.stage?, wording.at(resolved.name_span(id)));
        let (mut reached, mut next) = (vec![(id, id)], 0);
        while let Some(&(own, user)) = reached.get(next) {
            let user = if resolved.function(own).is_some() { own } else { user };
            let is_new = |&(_, other): &(u32, ItemId)| reached_by[other.get()].replace(id) != Some(id);
            reached.extend(resolved.mentioned(own).filter(is_new).map(|(_, other)| (other, user)));
            next += 1;
        }
        let mut describer = Describer { resolved, wording: &wording, reached, entry };
        describer.ports(id, signature);
        describer.variables(signature);
        describer.features();
        Some(describer.entry)
    };
    Description {
        api: Api::WebGpu,
        entries: resolved.ids().filter_map(describe).collect(),
        cases: vec![values],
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
            pipeline::Type::Vector(width.into(), number(8 * scalar.size() as u32))
        }
        // An input for each vertex.
        Type::Array(array) => port_type(&array.element),
        _ => pipeline::Type::Other(0),
    }
}

/// With all that a default layout tells apart.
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

impl Describer<'_> {
    fn anchor(&mut self, name: &str, span: Span) -> Anchor {
        self.entry.anchor(name.into(), self.wording.at(span))
    }

    fn ports(&mut self, id: ItemId, signature: &Signature) {
        let (resolved, stage) = (self.resolved, self.entry.interface.stage);
        let (mut counted_built_ins, mut clip_locations) = (0, 0);
        for (is_output, own) in &signature.ports {
            let members: Vec<(&str, Span, &Type, Io)> = match &own.ty {
                Type::Struct(whole) => {
                    let start = resolved.start_of_struct(whole.key);
                    whole
                        .members
                        .iter()
                        .map(|member| (&*member.name, member.span.shifted(start), &member.ty, member.io))
                        .collect()
                }
                ty => {
                    let span = own.name.shifted(resolved.start(id));
                    vec![(
                        if *is_output { resolved.name(id) } else { resolved.text_at(span.start) },
                        span,
                        ty,
                        own.io,
                    )]
                }
            };
            for (name, span, ty, io) in members {
                use BuiltinValue::*;
                match (io.location, io.builtin.map(|(builtin, _)| builtin)) {
                    (Some((location, _)), _) => {
                        let port = Port::new(location, 0, port_type(ty), self.anchor(name, span));
                        let rate = if io.is_per_primitive { Rate::Primitive } else { Rate::Vertex };
                        let ports = if *is_output {
                            &mut self.entry.interface.outputs
                        } else {
                            &mut self.entry.interface.inputs
                        };
                        ports.push(Port { interpolation: io.interpolation_words(), rate, ..port });
                    }
                    (_, Some(ClipDistances)) => clip_locations = ty.shape().size.div_ceil(16),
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
        let (resolved, stage) = (self.resolved, self.entry.interface.stage);
        let variable = |&(id, user): &(ItemId, ItemId)| match resolved.global(id)? {
            Global::Variable(variable) => Some((id, variable, resolved.name(user).to_owned())),
            _ => None,
        };
        let mut used: Vec<_> = self.reached.iter().filter_map(variable).collect();
        used.sort_by_key(|&(id, variable, _)| {
            (
                variable.slot.is_none(),
                variable.view.space != Space::TaskPayload,
                variable.slot,
                resolved.name(id),
            )
        });
        // Of each limit, the most that one variable needs.
        let (mut users, mut greatest) = (Vec::new(), Vec::<(Limit, u64, Anchor, String)>::new());
        let (mut shared, mut largest) = (Some(0u64), None);
        for (id, variable, user) in used {
            let (anchor, size) =
                (self.anchor(resolved.name(id), resolved.name_span(id)), size_of(&variable.ty));
            let mut raise = |limit, amount| match greatest.iter_mut().find(|(own, ..)| *own == limit) {
                Some(own) if own.1 >= amount => {}
                Some(own) => *own = (limit, amount, anchor, user.clone()),
                None => greatest.push((limit, amount, anchor, user.clone())),
            };
            match variable.view.space {
                Space::Uniform => raise(WebUniformSize, size.unwrap_or(0)),
                Space::Storage => raise(WebStorageSize, size.unwrap_or(0)),
                Space::Immediate => raise(WebImmediate, size.unwrap_or(0).next_multiple_of(4)),
                Space::TaskPayload => self.entry.interface.payload = size.map(|size| (size, anchor)),
                Space::Workgroup => {
                    shared =
                        shared.zip(size).map(|(sum, size)| sum.saturating_add(size.next_multiple_of(16)));
                    largest = largest.max(Some((size.unwrap_or(u64::MAX), anchor.0, user.clone())));
                }
                _ => {}
            }
            let Some(slot) = variable.slot else { continue };
            raise(WebGroups, u64::from(slot.0) + 1);
            raise(WebBindings, u64::from(slot.1) + 1);
            let (element, count) = if let Type::Bindings(array) = &variable.ty {
                (&array.element, array.count.known())
            } else {
                (&variable.ty, None)
            };
            let (kind, form) = kind_of(element, variable);
            self.entry.interface.resources.push(Resource {
                slot,
                kind,
                form,
                count: count.unwrap_or(1).into(),
                anchor,
            });
            users.push(user);
        }
        greatest.into_iter().for_each(|(limit, amount, anchor, user)| {
            self.entry.require_amount(limit, amount, anchor, Some(user))
        });
        let (buffers, textures) = match stage {
            Stage::Vertex => (WebVertexBuffers, WebVertexTextures),
            Stage::Fragment => (WebFragmentBuffers, WebFragmentTextures),
            _ => (WebStorageBuffers, WebStorageTextures),
        };
        self.entry.require_resources(&users, |resource| match resource.kind {
            Kind::Sampler => vec![(WebSamplers, 1)],
            Kind::Texture => vec![(WebTextures, 1)],
            Kind::ExternalTexture => vec![(WebTextures, 4), (WebSamplers, 1), (WebUniformBuffers, 1)],
            Kind::UniformBuffer => vec![(WebUniformBuffers, 1)],
            Kind::StorageBuffer => vec![(buffers, 1)],
            Kind::StorageTexture => vec![(textures, 1)],
            _ => Vec::new(),
        });
        if stage == Stage::Compute {
            self.entry.require_workgroup(
                [WebX, WebY, WebZ, WebInvocations],
                signature.workgroup,
                Anchor::ENTRY,
            );
            largest.into_iter().for_each(|(_, anchor, user)| {
                self.entry.require(Need::Limit(WebShared, shared), Anchor(anchor)).function = Some(user)
            });
        }
    }

    /// Whether a declaration's own text needs the extension.
    fn needs(&self, id: ItemId, extension: Extension) -> bool {
        let sight = self.resolved.sight(id);
        let unlocks = |(_, meaning)| match meaning {
            Meaning::Predeclared(Predeclared::Type(ty)) if ty.leaf() == Some(Scalar::F16) => {
                extension == Extension::F16
            }
            Meaning::Predeclared(Predeclared::Function(builtin))
                if matches!(builtin.class, Class::Subgroup { .. }) =>
            {
                extension == Extension::Subgroups
            }
            Meaning::Predeclared(predeclared) => predeclared.extension() == Some(extension),
            _ => false,
        };
        let spells =
            |token: u32| match (sight.module.tokens[token as usize].kind, sight.module.text_at(token)) {
                (TokenKind::Number, text) => extension == Extension::F16 && text.ends_with('h'),
                (_, "blend_src") => extension == Extension::DualSourceBlending,
                (_, text) => {
                    let is_argument = token >= 2 && sight.module.text_at(token - 2) == "builtin";
                    is_argument
                        && text
                            .parse::<BuiltinValue>()
                            .is_ok_and(|builtin| builtin.extension() == Some(extension))
                }
            };
        !matches!(sight.item.kind, ItemKind::Broken)
            && (sight.mentions().any(unlocks) || (sight.item.span.start..sight.item.span.end).any(spells))
    }

    /// WebGPU counts an `enable` when the module is created.
    fn features(&mut self) {
        let resolved = self.resolved;
        for &extension in Extension::ALL.iter().filter(|&&extension| resolved.extensions.contains(extension))
        {
            let user = self.reached.iter().find(|&&(id, _)| self.needs(id, extension));
            let function = user.map(|&(id, user)| {
                resolved.name(if resolved.function(id).is_some() { id } else { user }).to_owned()
            });
            let is_implicit = crate::extensions::Extensions::of(resolved.options.dialect).contains(extension);
            if function.is_some() || !is_implicit {
                let name = FEATURES
                    .iter()
                    .find(|&&(own, _)| own == extension)
                    .map_or(extension.word(), |&(_, name)| name);
                let requirement = self.entry.require(Need::Feature(name.into()), Anchor::ENTRY);
                (requirement.function, requirement.is_of_module) = (function, !is_implicit);
            }
        }
    }
}
