//! Matches the interfaces of a pipeline's stages.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Code;
use shaderval_stages::Stage::{self, *};

use crate::rules::{self, LINK_INTERFACE, LINK_RESOURCE, LINK_STAGES, LINK_VECTOR_SIZE};
use crate::{Anchor, Api, Interface, Port, Rate, Resource, ResourceKind, Type};

/// The graphics stages, in the order in which they run.
const ORDER: [Stage; 9] =
    [Task, TaskNv, Mesh, MeshNv, Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment];

/// Something in one of the interfaces, which is given by its position.
pub type End = (usize, Anchor);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub rule: &'static Code,
    pub vuid: Option<String>,
    /// It follows the name of what is at `at`.
    pub message: String,
    pub at: End,
    /// With what that is to the fault.
    pub other: Option<(End, String)>,
}

pub fn is_graphics(stage: Stage) -> bool {
    ORDER.contains(&stage)
}

fn name(stage: Stage, api: Api) -> &'static str {
    match (api, stage) {
        (Api::Direct3D, Fragment) => "pixel",
        (Api::Direct3D, TessellationControl) => "hull",
        (Api::Direct3D, TessellationEvaluation) => "domain",
        (Api::Direct3D, Task) => "amplification",
        _ => stage.name(),
    }
}

struct Linker<'a> {
    api: Api,
    stages: &'a [Interface],
    found: Vec<Mismatch>,
}

pub fn check(api: Api, stages: &[Interface]) -> Vec<Mismatch> {
    let mut linker = Linker { api, stages, found: Vec::new() };
    let mut chain: Vec<_> =
        (0..stages.len()).filter(|&position| is_graphics(stages[position].stage)).collect();
    chain.sort_by_key(|&position| ORDER.iter().position(|&stage| stage == stages[position].stage));
    if linker.is_pipeline(&chain) {
        for (position, &consumer) in chain.iter().enumerate() {
            let producer = position.checked_sub(1).map(|earlier| chain[earlier]);
            match (stages[consumer].stage, producer) {
                (Mesh | MeshNv, _) => linker.payload(producer, consumer),
                (_, Some(producer)) => linker.ports(producer, consumer),
                (_, None) => {}
            }
        }
        linker.resources();
    }
    linker.found
}

impl Linker<'_> {
    fn name(&self, position: usize) -> &'static str {
        name(self.stages[position].stage, self.api)
    }

    fn add(
        &mut self,
        rule: &'static Code,
        vuid: Option<&str>,
        at: End,
        message: String,
        other: Option<(End, String)>,
    ) {
        let vuid = vuid.filter(|_| self.api == Api::Vulkan).map(str::to_owned);
        self.found.push(Mismatch { rule, vuid, message, at, other });
    }

    fn is_pipeline(&mut self, chain: &[usize]) -> bool {
        for (position, &own) in chain.iter().enumerate() {
            let [before, after] =
                [position.wrapping_sub(1), position + 1].map(|other| chain.get(other).copied());
            let [earlier, later] = [before, after].map(|other| other.map(|other| self.stages[other].stage));
            let problem = match (earlier, self.stages[own].stage, later) {
                (Some(earlier), stage, _) if earlier == stage => {
                    format!(
                        "is a second {} shader in the pipeline; name the entry points to link",
                        self.name(own)
                    )
                }
                (Some(Task), Mesh, _) | (Some(TaskNv), MeshNv, _) | (Some(Mesh | MeshNv), Fragment, _) => {
                    continue;
                }
                (Some(Task | TaskNv | Mesh | MeshNv), ..) => {
                    format!(
                        "is a {} shader, which cannot follow a {} shader",
                        self.name(own),
                        self.name(chain[position - 1])
                    )
                }
                (_, TessellationControl, later)
                    if later.is_some_and(|later| later > TessellationEvaluation) =>
                {
                    format!("needs a {} shader after it", name(TessellationEvaluation, self.api))
                }
                (Some(Vertex), TessellationEvaluation, _) => {
                    format!("needs a {} shader before it", name(TessellationControl, self.api))
                }
                _ => continue,
            };
            self.add(
                &LINK_STAGES,
                None,
                (own, Anchor::ENTRY),
                problem,
                before.map(|other| ((other, Anchor::ENTRY), "the stage before it".into())),
            );
        }
        self.found.is_empty()
    }

    fn payload(&mut self, task: Option<usize>, mesh: usize) {
        let Some((size, anchor)) = self.stages[mesh].payload else { return };
        let (given, stage) = (task.and_then(|task| self.stages[task].payload), name(Task, self.api));
        let message = match given {
            Some((own, _)) if own == size => return,
            Some((own, _)) => format!("takes a payload of {size} bytes, but the {stage} shader gives {own}"),
            None => format!("takes a payload of {size} bytes, but no {stage} shader gives one"),
        };
        let other = task.map(|task| {
            ((task, given.map_or(Anchor::ENTRY, |(_, anchor)| anchor)), format!("in the {stage} shader"))
        });
        self.add(&LINK_INTERFACE, Some(rules::NO_PAYLOAD), (mesh, anchor), message, other);
    }

    fn ports(&mut self, producer: usize, consumer: usize) {
        // Direct3D finds an output by its semantic, and the others by its place.
        let key = |port: &'_ Port| match &port.semantic {
            Some(semantic) => (port.rate == Rate::Patch, Ok(semantic.clone())),
            None => (port.rate == Rate::Patch, Err((port.location, port.component))),
        };
        let outputs: FxHashMap<_, _> =
            self.stages[producer].outputs.iter().rev().map(|port| (key(port), port)).collect();
        for input in &self.stages[consumer].inputs {
            let (is_patch, place) = key(input);
            let slot = match (&input.semantic, input.component) {
                (Some(semantic), _) => semantic.clone(),
                (None, 0) => format!("location {}", input.location),
                (None, component) => format!("location {}, component {component}", input.location),
            };
            let (from, output) = (
                self.name(producer),
                outputs.get(&(is_patch, place.clone())).or(outputs.get(&(!is_patch, place))),
            );
            let (rule, vuid, difference) = match output {
                Some(output) => match self.difference(input, output, self.stages[producer].stage) {
                    Some(difference) => difference,
                    None => continue,
                },
                None if input.is_optional => continue,
                None => (
                    &LINK_INTERFACE,
                    rules::NO_OUTPUT,
                    (format!("`{}`", input.ty), "no output that begins".into()),
                ),
            };
            let message = format!(
                "is {} at {slot} of the {} shader, but the {from} shader has {} there",
                difference.0,
                self.name(consumer),
                difference.1
            );
            let other = match output {
                Some(output) => ((producer, output.anchor), format!("the {from} shader's output")),
                None => ((producer, Anchor::ENTRY), format!("the {from} shader")),
            };
            self.add(rule, Some(vuid), (consumer, input.anchor), message, Some(other));
        }
    }

    /// With words for the input, and for the output.
    fn difference(
        &self,
        input: &Port,
        output: &Port,
        producer: Stage,
    ) -> Option<(&'static Code, &'static str, (String, String))> {
        let both = |word: &dyn Fn(&Port) -> String| (word(input), word(output));
        let types = || both(&|port| format!("`{}`", port.ty));
        let mut is_longer = false;
        match (&input.ty, &output.ty) {
            (&Type::Vector(read, scalar), &Type::Vector(written, other))
                if scalar == other && read != written =>
            {
                match self.api {
                    _ if read > written => return Some((&LINK_INTERFACE, rules::NO_OUTPUT, types())),
                    Api::Direct3D => {}
                    Api::Vulkan if read > 1 => is_longer = true,
                    _ => return Some((&LINK_INTERFACE, rules::OTHER_TYPE, types())),
                }
            }
            (read, written) if read != written => return Some((&LINK_INTERFACE, rules::OTHER_TYPE, types())),
            _ => {}
        }
        // Direct3D's pixel shader does not say which of its inputs belong to a primitive.
        let is_by_name = self.api == Api::Direct3D && producer == Mesh;
        let words = if input.rate != output.rate && !is_by_name {
            both(&|port| format!("a value for each {}", format!("{:?}", port.rate).to_lowercase()))
        } else if input.interpolation.is_some() && input.interpolation != output.interpolation {
            both(&|port| format!("`@interpolate({})`", port.interpolation.as_deref().unwrap_or_default()))
        } else if (input.location, input.component) != (output.location, output.component) && !is_by_name {
            both(&|port| format!("register {}, column {}", port.location, port.component))
        } else {
            return is_longer.then(|| (&LINK_VECTOR_SIZE, rules::LONGER_VECTOR, types()));
        };
        Some((&LINK_INTERFACE, rules::OTHER_DECORATION, words))
    }

    fn agree(&self, a: &Resource, b: &Resource) -> bool {
        // One combined descriptor serves as an image, as a sampler, and as both.
        let is_sampled = |resource: &Resource| {
            matches!(resource.kind, ResourceKind::Sampler | ResourceKind::Texture | ResourceKind::Combined)
        };
        (a.kind, &a.form) == (b.kind, &b.form) || self.api == Api::Vulkan && is_sampled(a) && is_sampled(b)
    }

    fn resources(&mut self) {
        // By binding: the first stage that uses it, and its variables there.
        let mut first_users = FxHashMap::<_, (usize, &[Resource])>::default();
        let mut order: Vec<_> = (0..self.stages.len()).collect();
        order.sort_by_key(|&position| ORDER.iter().position(|&stage| stage == self.stages[position].stage));
        for position in order {
            for own in self.stages[position].resources.chunk_by(|a, b| a.slot == b.slot) {
                let (first, earlier) = *first_users.entry(own[0].slot).or_insert((position, own));
                // A stage's aliases are of few kinds, so a few of them stand for all.
                if own.iter().take(16).any(|a| earlier.iter().take(16).any(|b| self.agree(a, b))) {
                    continue;
                }
                let ((set, binding), word) =
                    (own[0].slot, if self.api == Api::WebGpu { "group" } else { "set" });
                let (stage, other) = (self.name(position), self.name(first));
                let message = format!(
                    "is {} at {word} {set}, binding {binding} of the {stage} shader, but the {other} shader has {} there",
                    own[0], earlier[0]
                );
                let other = ((first, earlier[0].anchor), format!("the {other} shader's resource"));
                self.add(&LINK_RESOURCE, None, (position, own[0].anchor), message, Some(other));
            }
        }
    }
}
