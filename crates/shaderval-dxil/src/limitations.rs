//! What only some entry points may reach.

use std::sync::LazyLock;

use shaderval_diagnostics::Diagnostic;
use shaderval_stages::Stage::*;
use shaderval_stages::{LimitId, Limitation, Stage, StageSet, Traits, limitations};

use crate::model::{Entry, Shader};
use crate::rules::code;
use crate::tables::{Launch, OPERATIONS, ShaderKind};

const HAS_GROUP: Traits = Traits::bit(0);
const HAS_QUADS: Traits = Traits::bit(1);
const GROUPED: StageSet = StageSet::of(&[Compute, Mesh, Task, Node]);

/// The stage of each [`ShaderKind`], by its number.
const STAGE_OF: [Option<Stage>; 16] = [
    Some(Fragment),
    Some(Vertex),
    Some(Geometry),
    Some(TessellationControl),
    Some(TessellationEvaluation),
    Some(Compute),
    None,
    Some(RayGeneration),
    Some(Intersection),
    Some(AnyHit),
    Some(ClosestHit),
    Some(Miss),
    Some(Callable),
    Some(Mesh),
    Some(Task),
    Some(Node),
];

limitations! {
    pub static FIXED;
    GROUP_MEMORY = Limitation::requires(HAS_GROUP, StageSet::ALL, &code::TGSMUnsupported, "a thread group");
    GROUP_BARRIER = Limitation::requires(HAS_GROUP, StageSet::ALL, &code::BarrierModeForNonCS, "a thread group");
    NODE_BARRIER = Limitation::only_in(StageSet::of(&[Node]), &code::BarrierRequiresNode);
    DERIVATIVE = Limitation::requires(HAS_QUADS, GROUPED, &code::IncompatibleThreadGroupDim, "shader model 6.6, and a broadcast thread group that divides into quads");
}

/// The distinct sets of shader kinds that operations have.
static KINDS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut kinds: Vec<_> = OPERATIONS.iter().map(|operation| operation.kinds).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
});

pub static TABLE: LazyLock<Vec<Limitation>> = LazyLock::new(|| {
    let of_kinds = |&kinds: &u16| Limitation::only_in(stages(kinds), &code::Opcode);
    FIXED.iter().copied().chain(KINDS.iter().map(of_kinds)).collect()
});

pub fn stages(kinds: u16) -> StageSet {
    let stages: Vec<_> =
        (0..16).filter(|bit| kinds >> bit & 1 == 1).filter_map(|bit| STAGE_OF[bit]).collect();
    StageSet::of(&stages)
}

pub fn only_in(kinds: u16) -> LimitId {
    LimitId((FIXED.len() + KINDS.partition_point(|&known| known < kinds)) as u8)
}

pub fn stage(kind: ShaderKind) -> Option<Stage> {
    STAGE_OF[kind as usize]
}

pub fn traits(shader: &Shader, entry: &Entry) -> Traits {
    let [x, y, z] = entry.state.threads;
    let launch = entry.interface.launch;
    let has_group = entry.interface.kind.has_thread_group() && launch != Launch::Thread;
    let divides = if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
    let has_quads = divides && shader.target.minor >= 6 && launch <= Launch::Broadcasting;
    [(has_group, HAS_GROUP), (has_quads, HAS_QUADS)]
        .into_iter()
        .filter(|&(has, _)| has)
        .fold(Traits::NONE, |all, (_, traits)| all.union(traits))
}

/// Adds the further rules under which DXC reports a violation, in shader model 6.`minor`.
pub fn add_references(violation: &mut Diagnostic, limit: LimitId, minor: u32) {
    let is_direct = violation.chain.as_ref().is_some_and(|chain| chain.calls.is_empty());
    let reach = if is_direct { "Sm.IncompatibleOperation" } else { "Sm.IncompatibleCallInEntry" };
    let causes: &[_] = match limit {
        DERIVATIVE if minor < 6 => {
            &["Sm.IncompatibleShaderModel", "Sm.IncompatibleDerivInComputeShaderModel"]
        }
        DERIVATIVE => &["Sm.IncompatibleDerivLaunch"],
        GROUP_MEMORY | GROUP_BARRIER => &["Sm.IncompatibleRequiresGroup"],
        _ => &["Sm.IncompatibleStage"],
    };
    violation.references.extend([reach].iter().chain(causes).map(|&name| name.to_owned()));
}
