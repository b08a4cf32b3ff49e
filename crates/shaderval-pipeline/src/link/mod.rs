//! Matches the interfaces of a pipeline's stages.

mod blocks;
mod mismatch;
mod modes;
mod moved;
mod ports;

pub use blocks::check_blocks;
use mismatch::Linker;
pub use mismatch::{End, Mismatch};
pub use moved::moved_output;
use rustc_hash::FxHashMap;
use shaderval_stages::Stage::{self, *};

use crate::anchor::Anchor;
use crate::interface::{Api, Interface, Resource};
use crate::rules;

/// The graphics stages, in the order in which they run.
const ORDER: [Stage; 9] =
    [Task, TaskNv, Mesh, MeshNv, Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment];
/// A stage's variables at one binding are of few kinds, so this many stand for all.
const MOST_ALIASES: usize = 16;

pub fn is_graphics(stage: Stage) -> bool {
    ORDER.contains(&stage)
}

/// A graphics stage's position in the order in which they run.
pub fn turn(stage: Stage) -> Option<usize> {
    ORDER.iter().position(|&known| known == stage)
}

pub fn check(api: Api, stages: &[Interface]) -> Vec<Mismatch> {
    let mut linker = Linker { api, stages, found: Vec::new() };
    let mut order: Vec<_> = (0..stages.len()).collect();
    order.sort_by_key(|&position| turn(stages[position].stage));
    let chain: Vec<_> =
        order.iter().copied().filter(|&position| is_graphics(stages[position].stage)).collect();
    linker.check_order(&chain);
    if linker.found.is_empty() {
        for (position, &consumer) in chain.iter().enumerate() {
            let producer = position.checked_sub(1).map(|earlier| chain[earlier]);
            match (stages[consumer].stage, producer) {
                (Mesh | MeshNv, _) => linker.check_payload(producer, consumer),
                (TessellationEvaluation, Some(hull)) if api == Api::Direct3D => {
                    linker.check_ports(hull, consumer);
                    linker.check_patches(hull, consumer);
                }
                (_, Some(producer)) => linker.check_ports(producer, consumer),
                (_, None) => {}
            }
        }
        linker.check_resources(&order);
        if api == Api::Vulkan {
            linker.check_modes(&chain);
        }
    }
    if api != Api::Vulkan {
        linker.found.iter_mut().for_each(|mismatch| mismatch.vuids.clear());
    }
    linker.found
}

impl Linker<'_> {
    fn check_order(&mut self, chain: &[usize]) {
        let stages = self.stages;
        for (position, &current) in chain.iter().enumerate() {
            let before = position.checked_sub(1).map(|earlier| chain[earlier]);
            let earlier = before.map(|before| stages[before].stage);
            let later = chain.get(position + 1).map(|&after| stages[after].stage);
            let at = (current, Anchor::ENTRY);
            let name = self.name(current);
            let mismatch = match (earlier, stages[current].stage) {
                (Some(earlier), stage) if earlier == stage => {
                    let twice = self.add(
                        &rules::STAGE_TWICE,
                        at,
                        format!("is a second {name} shader in the pipeline"),
                    );
                    twice.help = Some("name the entry points to link".into());
                    twice
                }
                (Some(Task), Mesh) | (Some(TaskNv), MeshNv) | (Some(Mesh | MeshNv), Fragment) => continue,
                (Some(earlier @ (Task | TaskNv | Mesh | MeshNv)), stage) => {
                    let message = format!(
                        "is a {name} shader, which cannot follow a {} shader",
                        self.stage_name(earlier)
                    );
                    let misplaced = self.add(&rules::STAGE_ORDER, at, message);
                    if matches!(stage, Mesh | MeshNv) { misplaced.citing(7063) } else { misplaced }
                }
                (_, TessellationControl) if later.is_some_and(|later| later > TessellationEvaluation) => {
                    let message =
                        format!("needs a {} shader after it", self.stage_name(TessellationEvaluation));
                    self.add(&rules::STAGE_ORDER, at, message).citing(729)
                }
                (Some(Vertex), TessellationEvaluation) => {
                    let message =
                        format!("needs a {} shader before it", self.stage_name(TessellationControl));
                    self.add(&rules::STAGE_ORDER, at, message).citing(730)
                }
                _ => continue,
            };
            if let Some(before) = before {
                mismatch.against((before, Anchor::ENTRY), "the stage before it");
            }
        }
    }

    fn check_payload(&mut self, task: Option<usize>, mesh: usize) {
        let Some((taken, anchor)) = self.stages[mesh].payload else { return };
        let given = task.and_then(|task| self.stages[task].payload);
        let stage = self.stage_name(Task);
        let message = match given {
            Some((size, _)) if size == taken => return,
            Some((size, _)) => {
                format!("takes a payload of {taken} bytes, but the {stage} shader gives {size}")
            }
            None => format!("takes a payload of {taken} bytes, but no {stage} shader gives one"),
        };
        let mismatch = self.add(&rules::PAYLOAD, (mesh, anchor), message).citing(12380).citing(10883);
        if let Some(task) = task {
            mismatch.against(
                (task, given.map_or(Anchor::ENTRY, |(_, anchor)| anchor)),
                format!("in the {stage} shader"),
            );
        }
    }

    fn agree(&self, a: &Resource, b: &Resource) -> bool {
        (a.kind, &a.form) == (b.kind, &b.form)
            || self.api == Api::Vulkan && a.kind.is_part_of_combined() && b.kind.is_part_of_combined()
    }

    fn check_resources(&mut self, order: &[usize]) {
        // By binding: the first stage that uses it, and its variables there.
        let mut first_users = FxHashMap::<_, (usize, &[Resource])>::default();
        let stages = self.stages;
        for &position in order {
            for aliases in stages[position].resources.chunk_by(|a, b| a.slot == b.slot) {
                let (first, earlier) = *first_users.entry(aliases[0].slot).or_insert((position, aliases));
                let is_matched =
                    |alias| earlier.iter().take(MOST_ALIASES).any(|known| self.agree(alias, known));
                if aliases.iter().take(MOST_ALIASES).any(is_matched) {
                    continue;
                }
                let (set, binding) = aliases[0].slot;
                let word = if self.api == Api::WebGpu { "group" } else { "set" };
                let first_name = self.name(first);
                let message = format!(
                    "is {} at {word} {set}, binding {binding} of the {} shader, but the {first_name} shader has {} there",
                    aliases[0],
                    self.name(position),
                    earlier[0]
                );
                self.add(&rules::LINK_RESOURCE, (position, aliases[0].anchor), message)
                    .against((first, earlier[0].anchor), format!("the {first_name} shader's resource"));
            }
        }
    }
}
