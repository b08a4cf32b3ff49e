//! Matches the execution modes and the built-ins of Vulkan's stages, and the patches of Direct3D's.

use shaderval_stages::Stage::{self, *};

use super::mismatch::{Linker, Mismatch};
use crate::anchor::Anchor;
use crate::interface::Modes;
use crate::need::Need;
use crate::rules;

const POINT_SIZE_FEATURE: &str = "shaderTessellationAndGeometryPointSize";

impl Linker<'_> {
    /// `chain` has the graphics stages in order.
    pub(super) fn check_modes(&mut self, chain: &[usize]) {
        let stages = self.stages;
        let find = |stage: Stage| chain.iter().copied().find(|&position| stages[position].stage == stage);
        for pair in chain.windows(2) {
            self.check_built_in_blocks(pair[0], pair[1]);
        }
        self.check_transform_feedback(chain);
        if let Some((task, mesh)) = find(Task).zip(find(Mesh))
            && let Some(anchor) = stages[mesh].modes.draw_index
        {
            let message = "is DrawIndex, which a mesh shader does not have after a task shader".into();
            self.add(&rules::DRAW_INDEX, (mesh, anchor), message)
                .citing(9631)
                .against((task, Anchor::ENTRY), "the task shader");
        }
        let Some((control, evaluation)) = find(TessellationControl).zip(find(TessellationEvaluation)) else {
            return;
        };
        self.check_tessellation(
            [control, evaluation],
            "subdivision",
            |modes| modes.primitive.clone(),
            [732, 733],
        );
        self.check_tessellation(
            [control, evaluation],
            "size of a patch",
            |modes| modes.patch_size.map(|size| size.to_string()),
            [734, 735],
        );
        let both = [&stages[evaluation].modes, &stages[control].modes];
        let makes_points = both.iter().any(|modes| modes.is_point_mode);
        match find(Geometry) {
            Some(geometry) => {
                let subdivision = both.iter().find_map(|modes| modes.primitive.as_deref());
                self.check_primitive(evaluation, geometry, subdivision, makes_points);
            }
            None if stages[evaluation].modes.is_point_mode => self.check_point_size(evaluation),
            None => {}
        }
    }

    pub(super) fn check_patches(&mut self, hull: usize, domain: usize) {
        self.check_patch_constants(hull, domain);
        self.check_modes_agree([hull, domain], "domain", |modes| modes.primitive.clone());
        self.check_modes_agree([hull, domain], "number of control points", |modes| {
            modes.patch_size.map(|size| size.to_string())
        });
    }

    fn check_built_in_blocks(&mut self, producer: usize, consumer: usize) {
        let stages = self.stages;
        let blocks = stages[producer]
            .modes
            .built_in_outputs
            .as_ref()
            .zip(stages[consumer].modes.built_in_inputs.as_ref());
        let Some((output, input)) = blocks.filter(|_| stages[consumer].stage != Fragment) else { return };
        if output.members != input.members {
            let from = self.name(producer);
            let message = format!(
                "has the built-ins {} in the {} shader, but the {from} shader gives {}",
                input.members.join(", "),
                self.name(consumer),
                output.members.join(", ")
            );
            self.add(&rules::BUILT_IN_BLOCK, (consumer, input.anchor), message)
                .citing(8746)
                .against((producer, output.anchor), format!("the {from} shader's block"));
        }
    }

    fn check_transform_feedback(&mut self, chain: &[usize]) {
        let stages = self.stages;
        let Some(&last) = chain.iter().rfind(|&&position| stages[position].stage != Fragment) else { return };
        let is_of_meshes = matches!(stages[last].stage, Mesh | MeshNv);
        for &position in chain.iter().filter(|&&position| stages[position].modes.has_transform_feedback) {
            if is_of_meshes || position != last {
                let (reason, vuid) = if is_of_meshes {
                    ("the pipeline has a mesh shader", 2322)
                } else {
                    ("is not the last stage before rasterisation", 2318)
                };
                self.add(
                    &rules::TRANSFORM_FEEDBACK,
                    (position, Anchor::ENTRY),
                    format!("has the mode Xfb, but {reason}"),
                )
                .citing(vuid)
                .against((last, Anchor::ENTRY), "the last stage before rasterisation");
            }
        }
    }

    /// The VUIDs are those of a mode that neither gives, and of one that they give differently.
    fn check_tessellation(
        &mut self,
        [control, evaluation]: [usize; 2],
        what: &str,
        mode: fn(&Modes) -> Option<String>,
        [missing, differing]: [u32; 2],
    ) {
        if [control, evaluation].iter().all(|&position| mode(&self.stages[position].modes).is_none()) {
            let message = format!("does not give the {what}, and nor does the other tessellation shader");
            self.add(&rules::TESSELLATION_MODE_MISSING, (evaluation, Anchor::ENTRY), message)
                .citing(missing)
                .against((control, Anchor::ENTRY), "the other tessellation shader");
        } else if let Some(mismatch) = self.check_modes_agree([control, evaluation], what, mode) {
            mismatch.citing(differing);
        }
    }

    fn check_modes_agree(
        &mut self,
        [control, evaluation]: [usize; 2],
        what: &str,
        mode: fn(&Modes) -> Option<String>,
    ) -> Option<&mut Mismatch> {
        let [earlier, later] = [control, evaluation].map(|position| mode(&self.stages[position].modes));
        let (earlier, later) = earlier.zip(later).filter(|(earlier, later)| earlier != later)?;
        let message =
            format!("gives the {what} as {later}, but the other tessellation shader gives {earlier}");
        let mismatch = self.add(&rules::TESSELLATION_MODES_DIFFER, (evaluation, Anchor::ENTRY), message);
        Some(mismatch.against((control, Anchor::ENTRY), "the other tessellation shader"))
    }

    fn check_primitive(
        &mut self,
        evaluation: usize,
        geometry: usize,
        subdivision: Option<&str>,
        makes_points: bool,
    ) {
        let made = match subdivision {
            _ if makes_points => "InputPoints",
            Some("Isolines") => "InputLines",
            Some(_) => "Triangles",
            None => return,
        };
        if let Some(taken) = self.stages[geometry].modes.primitive.as_ref().filter(|&taken| taken != made) {
            let message = format!("has the mode {taken}, but what tessellation makes needs {made}");
            self.add(&rules::PRIMITIVE, (geometry, Anchor::ENTRY), message)
                .citing(739)
                .against((evaluation, Anchor::ENTRY), "the stage before it");
        }
    }

    fn check_point_size(&mut self, evaluation: usize) {
        let (words, vuid, need) = if self.stages[evaluation].modes.writes_point_size {
            ("writes", 7724, Need::feature(POINT_SIZE_FEATURE))
        } else {
            ("does not write", 7723, Need::beside("maintenance5", POINT_SIZE_FEATURE))
        };
        let message = format!("makes points and {words} PointSize");
        self.add(&rules::POINT_SIZE, (evaluation, Anchor::ENTRY), message).citing(vuid).unless = Some(need);
    }
}
