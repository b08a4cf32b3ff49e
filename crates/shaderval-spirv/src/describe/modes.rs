//! What an entry point's execution modes need, and settle for other stages.

use shaderval_pipeline::Limit::*;
use shaderval_pipeline::Need;
use shaderval_spirv_syntax::{BuiltIn, ExecutionMode as Mode, Op};
use shaderval_stages::Stage;

use super::describer::Describer;
use super::operations::{keeps_special_values, rank_of_width};
use super::used::OPERAND;
use super::used::Used;
use crate::module::Node;

const PRIMITIVES: [Mode; 7] = [
    Mode::Triangles,
    Mode::Quads,
    Mode::Isolines,
    Mode::InputPoints,
    Mode::InputLines,
    Mode::InputLinesAdjacency,
    Mode::InputTrianglesAdjacency,
];
/// Each with the VUID for 16 bits.
const FLOAT_CONTROLS: [(Mode, u32); 5] = [
    (Mode::SignedZeroInfNanPreserve, 6293),
    (Mode::DenormPreserve, 6296),
    (Mode::DenormFlushToZero, 6299),
    (Mode::RoundingModeRTE, 6302),
    (Mode::RoundingModeRTZ, 6305),
];
const EARLY_AND_LATE: &str = "shaderEarlyAndLateFragmentTests";
const FEATURES: [(Mode, &str, u32); 11] = [
    (Mode::LocalSizeId, "maintenance4", 6434),
    (Mode::Isolines, "tessellationIsolines", 6326),
    (Mode::PointMode, "tessellationPointMode", 6327),
    (Mode::SubgroupUniformControlFlowKHR, "shaderSubgroupUniformControlFlow", 6379),
    (Mode::EarlyAndLateFragmentTestsAMD, EARLY_AND_LATE, 6767),
    (Mode::StencilRefUnchangedFrontAMD, EARLY_AND_LATE, 6768),
    (Mode::StencilRefUnchangedBackAMD, EARLY_AND_LATE, 6769),
    (Mode::StencilRefGreaterFrontAMD, EARLY_AND_LATE, 6770),
    (Mode::StencilRefGreaterBackAMD, EARLY_AND_LATE, 6771),
    (Mode::StencilRefLessFrontAMD, EARLY_AND_LATE, 6772),
    (Mode::StencilRefLessBackAMD, EARLY_AND_LATE, 6773),
];

impl<'m> Describer<'_, 'm> {
    pub(super) fn modes(&mut self, size_constant: Option<Node<'m>>) {
        let declared = self.declared;
        let modes = &mut self.entry.interface.modes;
        modes.primitive =
            PRIMITIVES.into_iter().find(|&mode| declared.mode(mode).is_some()).map(|mode| mode.name().into());
        modes.is_point_mode = declared.mode(Mode::PointMode).is_some();
        modes.patch_size = declared.mode(Mode::OutputVertices).map(|mode| mode.word(OPERAND));
        modes.has_transform_feedback = declared.mode(Mode::Xfb).is_some();
        modes.writes_point_size = self.reached.contains_key(&Used::Written(BuiltIn::PointSize));

        self.workgroup(size_constant);
        self.counts();
        self.float_controls();
        self.point_size();
        for (mode, feature, vuid) in FEATURES {
            declared.mode(mode).into_iter().for_each(|mode| self.require_feature(feature, vuid, mode));
        }
        if let Some(mode) = declared.mode(Mode::SubgroupUniformControlFlowKHR) {
            self.require(Need::InStages("subgroupSupportedStages".into(), declared.stage), &[6379], mode);
        }
        if let Some(mode) = declared.mode(Mode::TileShadingRateQCOM) {
            self.require_amount(TileWidth, mode.word(OPERAND).into(), mode);
            self.require_amount(TileHeight, mode.word(OPERAND + 1).into(), mode);
        }
        let derivatives =
            declared.mode(Mode::DerivativeGroupLinearKHR).or(declared.mode(Mode::DerivativeGroupQuadsKHR));
        if let Some(mode) = derivatives.filter(|_| declared.stage != Stage::Compute) {
            self.require_feature("meshAndTaskShaderDerivatives", 10153, mode);
        }
    }

    fn workgroup(&mut self, size_constant: Option<Node<'m>>) {
        let limits = match self.declared.stage {
            Stage::Compute => [ComputeX, ComputeY, ComputeZ, ComputeInvocations],
            Stage::Task => [TaskX, TaskY, TaskZ, TaskInvocations],
            Stage::Mesh => [MeshX, MeshY, MeshZ, MeshInvocations],
            Stage::TaskNv => [NvTaskX, NvTaskY, NvTaskZ, NvTaskInvocations],
            Stage::MeshNv => [NvMeshX, NvMeshY, NvMeshZ, NvMeshInvocations],
            _ => return,
        };
        let by_id = self.declared.mode(Mode::LocalSizeId).filter(|mode| mode.op() == Op::ExecutionModeId);
        let Some(source) = size_constant.or(self.declared.mode(Mode::LocalSize)).or(by_id) else { return };
        let sizes = [0, 1, 2].map(|n| match source.op() {
            Op::ExecutionMode => Some(source.word(OPERAND + n).into()),
            Op::ExecutionModeId => source.arg(OPERAND + n).unsigned(),
            _ => source.arg(n).unsigned(),
        });
        let anchor = self.anchor(source);
        self.entry.require_workgroup(limits, sizes, anchor);
    }

    /// The modes that count vertices, primitives or invocations.
    fn counts(&mut self) {
        // Each with the VUID that forbids 0, if one does.
        let counted: &[_] = match self.declared.stage {
            Stage::TessellationControl | Stage::TessellationEvaluation => {
                &[(Mode::OutputVertices, PatchSize, Some(713))]
            }
            Stage::Geometry => &[
                (Mode::OutputVertices, GeometryVertices, Some(714)),
                (Mode::Invocations, GeometryInvocations, Some(715)),
            ],
            Stage::Mesh => &[
                (Mode::OutputVertices, MeshVertices, None),
                (Mode::OutputPrimitivesEXT, MeshPrimitives, None),
            ],
            Stage::MeshNv => &[
                (Mode::OutputVertices, NvMeshVertices, None),
                (Mode::OutputPrimitivesEXT, NvMeshPrimitives, None),
            ],
            _ => &[],
        };
        for &(kind, limit, against_zero) in counted {
            let Some(mode) = self.declared.mode(kind) else {
                if let Some(vuid) = against_zero.filter(|_| self.declared.stage == Stage::Geometry) {
                    self.forbid(&format!("has no mode {}", kind.name()), vuid, self.declared.declaration);
                }
                continue;
            };
            match (mode.word(OPERAND), against_zero) {
                (0, Some(vuid)) => {
                    self.forbid(&format!("has {} 0, which must be at least 1", kind.name()), vuid, mode)
                }
                (count, _) => self.require_amount(limit, count.into(), mode),
            }
        }
    }

    fn modes_of(&self, kind: Mode) -> impl Iterator<Item = Node<'m>> + use<'_, 'm> {
        self.declared.modes.iter().copied().filter(move |mode| mode.word(1) == kind.0)
    }

    fn float_controls(&mut self) {
        for (kind, first_vuid) in FLOAT_CONTROLS {
            for mode in self.modes_of(kind).collect::<Vec<_>>() {
                let width = mode.word(OPERAND);
                let Some(rank) = rank_of_width(width) else { continue };
                self.require_feature(&format!("shader{}Float{width}", kind.name()), first_vuid + rank, mode);
            }
        }
        for mode in self.modes_of(Mode::FPFastMathDefault).collect::<Vec<_>>() {
            let width = mode.arg(OPERAND).width();
            let preserves = mode.arg(OPERAND + 1).u32().is_some_and(keeps_special_values);
            if let Some(rank) = rank_of_width(width).filter(|_| preserves) {
                self.require_feature(
                    &format!("shaderSignedZeroInfNanPreserveFloat{width}"),
                    9559 + 2 * rank,
                    mode,
                );
            }
        }
        self.independence(
            [Mode::DenormPreserve, Mode::DenormFlushToZero],
            "denormBehaviorIndependence",
            [6289, 6290],
        );
        self.independence(
            [Mode::RoundingModeRTE, Mode::RoundingModeRTZ],
            "roundingModeIndependence",
            [6291, 6292],
        );
    }

    /// Two opposite modes on different widths need a device that sets the widths apart.
    fn independence(&mut self, opposites: [Mode; 2], property: &str, vuids: [u32; 2]) {
        let [first, second] = opposites.map(|kind| self.modes_of(kind).collect::<Vec<_>>());
        let Some(&cause) = second.first().filter(|_| !first.is_empty()) else { return };
        let is_only_32 = |modes: &[Node<'_>]| modes.iter().all(|mode| mode.word(OPERAND) == 32);
        let levels: &[&str] =
            if is_only_32(&first) || is_only_32(&second) { &["ALL", "32_BIT_ONLY"] } else { &["ALL"] };
        let names =
            levels.iter().map(|level| format!("{property}=VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_{level}"));
        self.require(Need::OneOf(names.collect()), &vuids, cause);
    }

    fn point_size(&mut self) {
        const FEATURE: &str = "shaderTessellationAndGeometryPointSize";
        let Some(mode) =
            self.declared.mode(Mode::OutputPoints).filter(|_| self.declared.stage == Stage::Geometry)
        else {
            return;
        };
        match self.reached.get(&Used::Written(BuiltIn::PointSize)) {
            Some(&store) => self.require_feature(FEATURE, 7726, self.module.node(store)),
            None if self.reached.keys().any(|used| matches!(used, Used::Stream(_))) => {
                self.require(Need::beside("maintenance5", FEATURE), &[8776], mode);
            }
            None => {}
        }
    }
}
