//! Execution modes.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_spirv_syntax::{BuiltIn, ExecutionMode as Mode, FPFastMathMode, Scope as Reach};
use shaderval_stages::Stage::{Compute, Fragment, Geometry, Kernel, Mesh};
use shaderval_stages::StageSet;

use super::prelude::*;
use crate::limitations::INTERLOCK_MODES;
use crate::rules::operands::defined;
use crate::stages::{MESH, STAGES, TESSELLATION, WORKGROUPS, stages};

rules! {
    language: Spirv, spec: "SPIR-V: Execution Mode";

    /// An execution mode is for an entry point of a stage that has it, in an environment that has it.
    MODE_STAGE = "mode-stage", aliases: vuids![4653, 4654, 10687, 10688], codes: {
        /// An execution mode is for an entry point.
        MODE_OF_NON_ENTRY_POINT = "mode-of-non-entry-point";
        /// In Vulkan, the origin is OriginUpperLeft.
        LOWER_LEFT_ORIGIN = "lower-left-origin";
        /// Vulkan has no PixelCenterInteger.
        INTEGER_PIXEL_CENTRE = "integer-pixel-centre";
        /// An execution mode is one that the entry point's stage has.
        MODE_IN_WRONG_STAGE = "mode-in-wrong-stage";
    };

    /// An execution mode has valid operands, and is written with OpExecutionModeId exactly if they are ids.
    MODE_OPERANDS = "mode-operands", aliases: vuids![7330, 7331], codes: {
        /// A mode is written with OpExecutionModeId exactly if its operands are ids.
        MODE_INSTRUCTION = "mode-instruction";
        /// A tile shading rate is a power of two in x and y.
        TILE_RATE_NOT_POWER_OF_TWO = "tile-rate-not-power-of-two";
        /// A mode's id operand is a constant of the type that the mode takes.
        MODE_OPERAND_NOT_CONSTANT = "mode-operand-not-constant";
        /// FPFastMathDefault names a float type.
        FAST_MATH_DEFAULT_TYPE = "fast-math-default-type";
        /// FPFastMathDefault has only known flags, and not Fast.
        FAST_MATH_DEFAULT_FLAGS = "fast-math-default-flags";
        /// In Vulkan, a mesh shader declares at least one vertex and one primitive.
        NO_MESH_OUTPUTS = "no-mesh-outputs";
    };

    /// An entry point has the execution modes that its stage needs, each once, and no two that contradict each
    /// other.
    MODE_COMBINATION = "mode-combination", aliases: vuids![10692], codes: {
        /// An entry point has each mode once.
        REPEATED_MODE = "repeated-mode";
        /// An entry point has the modes that its stage needs.
        MISSING_MODE = "missing-mode";
        /// No two modes of an entry point contradict each other.
        CONFLICTING_MODES = "conflicting-modes";
    };

    /// A workgroup has a size, which is not 0 and fits the entry point's derivative groups.
    ///
    /// Before Vulkan 1.3, LocalSizeId needs the maintenance4 feature: pass `--allow-localsizeid`.
    WORKGROUP_SIZE = "workgroup-size", aliases: vuids![10151, 10152, 10685], codes: {
        /// Before Vulkan 1.3, LocalSizeId needs maintenance4.
        LOCAL_SIZE_ID_TOO_EARLY = "local-size-id-too-early";
        /// In Vulkan, a compute, task or mesh shader has a workgroup size.
        MISSING_WORKGROUP_SIZE = "missing-workgroup-size";
        /// No extent of a workgroup is 0.
        EMPTY_WORKGROUP = "empty-workgroup";
        /// With derivatives in quads, the width and the height are even.
        ODD_SIZE_FOR_QUADS = "odd-size-for-quads";
        /// With linear derivative groups, the size is a multiple of 4.
        ODD_SIZE_FOR_LINEAR_GROUPS = "odd-size-for-linear-groups";
        /// A matrix of Workgroup scope is declared after the workgroup's size is known.
        MATRIX_BEFORE_WORKGROUP_SIZE = "matrix-before-workgroup-size";
    };
}

const FRAGMENT: StageSet = stages(&[Fragment]);
const GEOMETRY: StageSet = stages(&[Geometry]);

fn stages_of(mode: Mode) -> (StageSet, u32) {
    let stages = match mode {
        Mode::NonCoherentTileAttachmentReadQCOM => return (FRAGMENT, 10687),
        Mode::TileShadingRateQCOM => return (stages(&[Compute]), 10688),
        among!(Mode: Invocations | InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency | OutputLineStrip
            | OutputTriangleStrip) => GEOMETRY,
        Mode::OutputPoints => GEOMETRY.union(MESH),
        among!(Mode: SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd | VertexOrderCw | VertexOrderCcw | PointMode
            | Quads | Isolines) => TESSELLATION,
        Mode::Triangles => GEOMETRY.union(TESSELLATION),
        Mode::OutputVertices => GEOMETRY.union(TESSELLATION).union(MESH),
        among!(Mode: OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT) => MESH,
        Mode::QuadDerivativesKHR => stages(&[Fragment, Compute]),
        among!(Mode: PixelCenterInteger | OriginUpperLeft | OriginLowerLeft | EarlyFragmentTests | DepthReplacing | DepthGreater
            | DepthLess | DepthUnchanged | NonCoherentColorAttachmentReadEXT | NonCoherentDepthAttachmentReadEXT
            | NonCoherentStencilAttachmentReadEXT | EarlyAndLateFragmentTestsAMD | RequireFullQuadsKHR | StencilRefReplacingEXT) => {
            FRAGMENT
        }
        _ if INTERLOCK_MODES.contains(&mode)
            || (Mode::StencilRefUnchangedFrontAMD..=Mode::StencilRefLessBackAMD).contains(&mode) =>
        {
            FRAGMENT
        }
        among!(Mode: LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff) => stages(&[Kernel]),
        Mode::LocalSize | Mode::LocalSizeId => WORKGROUPS.union(stages(&[Kernel])),
        _ => STAGES,
    };
    (stages, 0)
}

/// An entry point of the stages has at most one mode of each group, and exactly one if the group is required.
#[rustfmt::skip]
const CHOICES: &[(StageSet, bool, &[Mode])] = &[
    (FRAGMENT, true, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    (FRAGMENT, false, &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    (FRAGMENT, false, INTERLOCK_MODES),
    (FRAGMENT, false, &[Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefLessFrontAMD, Mode::StencilRefGreaterFrontAMD]),
    (FRAGMENT, false, &[Mode::StencilRefUnchangedBackAMD, Mode::StencilRefLessBackAMD, Mode::StencilRefGreaterBackAMD]),
    (TESSELLATION, false, &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd]),
    (TESSELLATION, false, &[Mode::Triangles, Mode::Quads, Mode::Isolines]),
    (TESSELLATION, false, &[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    (GEOMETRY, true, &[Mode::InputPoints, Mode::InputLines, Mode::InputLinesAdjacency, Mode::Triangles, Mode::InputTrianglesAdjacency]),
    (GEOMETRY, true, &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip]),
    (stages(&[Mesh]), true, &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT]),
    (stages(&[Mesh]), true, &[Mode::OutputVertices]),
    (stages(&[Mesh]), true, &[Mode::OutputPrimitivesEXT]),
    (STAGES, false, &[Mode::FPFastMathDefault, Mode::ContractionOff]),
    (STAGES, false, &[Mode::FPFastMathDefault, Mode::SignedZeroInfNanPreserve]),
];

pub fn check(module: &Module, entries: &[Entry<'_>], findings: &mut Findings) {
    let functions: FxHashSet<_> = module
        .each(&module.layout.entry_points)
        .map(|entry| entry.arg(function_position(entry)).index())
        .collect();
    let mut seen = FxHashMap::default();
    for inst in module.each(&module.layout.execution_modes) {
        let function = inst.arg(0);
        let mode = Mode(inst.word(1));
        let is_per_type = (Mode::DenormPreserve..=Mode::RoundingModeRTZ).contains(&mode)
            || (Mode::RoundingModeRTPINTEL..=Mode::FloatingPointModeIEEEINTEL).contains(&mode)
            || mode == Mode::FPFastMathDefault;
        let checked =
            match seen.insert((function.index(), mode, is_per_type.then(|| inst.words().get(2))), inst) {
                _ if function.exists() && !functions.contains(&function.index()) => {
                    Err(fault!(MODE_OF_NON_ENTRY_POINT, "{} is not an entry point", function))
                }
                Some(first) => Err(fault!(REPEATED_MODE, "the entry point already has the mode {}", mode)
                    .related("the first", first)),
                None => operands(module, inst, mode),
            };
        findings.record(inst, checked);
    }

    let is_size = |decorated: &Decorated<'_>| {
        decorated.kind() == Decoration::BuiltIn && decorated.value() == BuiltIn::WorkgroupSize.0
    };
    let has_workgroups =
        entries.iter().any(|entry| WORKGROUPS.union(stages(&[Kernel])).contains(entry.stage));
    let constant =
        module.all_decorations().take_while(|_| has_workgroups).find(is_size).map(Decorated::target);
    let mut checked = FxHashSet::default();
    for entry in entries.iter().filter(|entry| checked.insert((entry.function, entry.stage))) {
        for &inst in entry.modes.iter() {
            findings.record(inst, fits_stage(entry, inst));
        }
        findings.record(entry.declaration, combination(entry));
        findings.record(entry.declaration, workgroup(module, entry, constant));
    }
}

fn operands(module: &Module, inst: Node<'_>, mode: Mode) -> Checked {
    for (n, arg) in inst.id_args() {
        defined(inst, n, arg)?;
    }
    let takes_ids = inst.id_args().nth(1).is_some();
    let expected = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    ensure!(inst.op() == expected, MODE_INSTRUCTION, "{} must be written with {}", mode, expected);
    let facts = inst.facts();
    match mode {
        Mode::FPFastMathDefault => return fast_math_default(inst),
        Mode::OriginLowerLeft if facts.is_vulkan => {
            fail!(LOWER_LEFT_ORIGIN[4653], "in Vulkan, the origin is OriginUpperLeft")
        }
        Mode::PixelCenterInteger if facts.is_vulkan => {
            fail!(INTEGER_PIXEL_CENTRE[4654], "in Vulkan, pixel centres are at halves")
        }
        Mode::LocalSizeId
            if facts.is_vulkan && !facts.vulkan_at_least(3) && !module.options.allow_localsizeid =>
        {
            return Err(fault!(LOCAL_SIZE_ID_TOO_EARLY, "{} has no LocalSizeId", facts.env.name)
                .hint("--allow-localsizeid allows it, for devices with the maintenance4 feature"));
        }
        Mode::TileShadingRateQCOM => {
            ensure!(
                inst.word(2).is_power_of_two() && inst.word(3).is_power_of_two(),
                TILE_RATE_NOT_POWER_OF_TWO,
                "the rates in x and y must be powers of two"
            );
        }
        Mode::OpacityMicromapIdKHR => inst
            .expect(&MODE_OPERAND_NOT_CONSTANT, 2, Const(BOOL))
            .map_err(|fault| fault.related("the operand", inst.arg(2)))?,
        _ => {}
    }
    for (_, operand) in inst.id_args().skip(1) {
        ensure!(operand.is_constant(), MODE_OPERAND_NOT_CONSTANT, "{} must be a constant", operand);
    }
    Ok(())
}

fn fast_math_default(inst: Node<'_>) -> Checked {
    ensure!(inst.arg(2).is(FLOAT), FAST_MATH_DEFAULT_TYPE, "{} must be a float type", inst.arg(2));
    let Some(flags) = inst.arg(3).u32() else {
        fail!(MODE_OPERAND_NOT_CONSTANT, "{} must be a 32-bit integer OpConstant", inst.arg(3))
    };
    let is_allowed = |flag: FPFastMathMode| flag.entry().is_some() && flag != FPFastMathMode::Fast;
    let are_allowed = (0..32).all(|bit| flags >> bit & 1 == 0 || is_allowed(FPFastMathMode(1 << bit)));
    ensure!(
        are_allowed,
        FAST_MATH_DEFAULT_FLAGS,
        "the default must be a set of fast-math flags other than Fast"
    );
    super::decorations::fast_math_flags(FPFastMathMode(flags))
}

fn fits_stage(entry: &Entry<'_>, inst: Node<'_>) -> Checked {
    let mode = Mode(inst.word(1));
    let (stages, vuid) = stages_of(mode);
    if !stages.contains(entry.stage) {
        let fault =
            fault!(MODE_IN_WRONG_STAGE[vuid], "{} does not apply to the {} stage", mode, entry.stage.name());
        return Err(fault.related("the entry point", entry.declaration));
    }
    if entry.stage == Mesh
        && inst.in_vulkan()
        && matches!(mode, Mode::OutputVertices | Mode::OutputPrimitivesEXT)
    {
        ensure!(
            inst.word(2) > 0,
            NO_MESH_OUTPUTS[if mode == Mode::OutputVertices { 7330 } else { 7331 }],
            "{} must be above 0",
            mode
        );
    }
    Ok(())
}

fn combination(entry: &Entry<'_>) -> Checked {
    for &(_, is_required, choice) in CHOICES.iter().filter(|(stages, ..)| stages.contains(entry.stage)) {
        let mut given = choice.iter().filter_map(|&mode| Some((mode, entry.mode(mode)?)));
        match (given.next(), given.next()) {
            (None, _) if is_required => fail!(
                MISSING_MODE,
                "the entry point needs the mode {}",
                one_of(choice.iter().map(|mode| mode.name()))
            ),
            (Some((first, first_at)), Some((second, second_at))) => {
                let fault =
                    fault!(CONFLICTING_MODES, "the entry point cannot have both {} and {}", first, second);
                return Err(fault.related("one", first_at).related("the other", second_at));
            }
            _ => {}
        }
    }
    Ok(())
}

/// `constant` is what has the decoration WorkgroupSize, which overrides the modes.
fn workgroup(module: &Module, entry: &Entry<'_>, constant: Option<Node<'_>>) -> Checked {
    let mode = entry.mode(Mode::LocalSize).or(entry.mode(Mode::LocalSizeId));
    if let Some(rate) = entry.mode(Mode::TileShadingRateQCOM) {
        return match mode {
            Some(mode) => Err(fault!(
                CONFLICTING_MODES[10692],
                "TileShadingRateQCOM takes the place of a workgroup size"
            )
            .related("the size", mode)
            .related("the rate", rate)),
            None => Ok(()),
        };
    }
    let needs_size = module.facts.is_vulkan && WORKGROUPS.contains(entry.stage);
    ensure!(
        !needs_size || mode.or(constant).is_some(),
        MISSING_WORKGROUP_SIZE[10685],
        "the entry point needs LocalSize, LocalSizeId or a WorkgroupSize constant"
    );
    for source in mode.into_iter().chain(constant.filter(|constant| constant.op() == Op::ConstantComposite)) {
        let is_overridden = constant.is_some_and(|constant| constant != source);
        let extent = |n: usize| match source.op() {
            Op::ExecutionMode => Some(source.word(2 + n).into()),
            Op::ExecutionModeId if source.word(1) == Mode::LocalSizeId.0 => source.arg(2 + n).unsigned(),
            Op::ExecutionModeId => None,
            _ => source.arg(n).unsigned(),
        };
        extents(entry, [0, 1, 2].map(extent), is_overridden)
            .map_err(|fault| fault.at(source).related("the entry point", entry.declaration))?;
    }
    match mode {
        _ if !module.facts.has(Capability::CooperativeMatrixKHR) => Ok(()),
        Some(mode) if mode.op() == Op::ExecutionMode => Ok(()),
        _ => workgroup_matrices(module, mode),
    }
}

fn extents(entry: &Entry<'_>, extents: [Option<u64>; 3], is_overridden: bool) -> Checked {
    let ([Some(x), Some(y), Some(z)], false) = (extents, is_overridden) else { return Ok(()) };
    ensure!(!extents.contains(&Some(0)), EMPTY_WORKGROUP, "a workgroup cannot have an extent of 0");
    let fits_quads = x % 2 == 0 && y % 2 == 0 || entry.mode(Mode::DerivativeGroupQuadsKHR).is_none();
    ensure!(
        fits_quads,
        ODD_SIZE_FOR_QUADS[10151],
        "derivatives in quads need an even width and height, not {} by {}",
        x,
        y
    );
    let size = x.wrapping_mul(y).wrapping_mul(z);
    let fits_rows = size % 4 == 0 || entry.mode(Mode::DerivativeGroupLinearKHR).is_none();
    ensure!(
        fits_rows,
        ODD_SIZE_FOR_LINEAR_GROUPS[10152],
        "linear derivative groups need a multiple of 4 invocations, not {}",
        size
    );
    Ok(())
}

/// A matrix that a workgroup shares is laid out for the workgroup's size, so that must be known first.
fn workgroup_matrices(module: &Module, size: Option<Node<'_>>) -> Checked {
    let is_shared = |ty: &Node<'_>| {
        ty.op() == Op::TypeCooperativeMatrixKHR && ty.arg(1).u32() == Some(Reach::Workgroup.0)
    };
    match module.declarations().find(is_shared) {
        Some(ty) if size.is_none_or(|size| size.id_args().skip(1).any(|(_, extent)| extent.index() > ty.index())) => {
            Err(fault!(MATRIX_BEFORE_WORKGROUP_SIZE, "a matrix of Workgroup scope needs LocalSize, or LocalSizeId with constants that come before it").at(ty))
        }
        _ => Ok(()),
    }
}
