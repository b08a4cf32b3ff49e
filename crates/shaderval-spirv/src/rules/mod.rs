//! The rules, a file for each family, and the order in which they run.

mod access_chains;
mod arithmetic;
mod atomics;
mod bitwise;
mod block_layout;
pub mod built_ins;
mod composites;
mod constants;
mod control;
mod conversion;
mod cooperative;
mod cooperative_vectors;
mod debug;
mod decorations;
mod derivatives;
pub mod entry_points;
mod expect;
mod extended;
mod graphs;
mod groups;
mod images;
mod interfaces;
pub mod limits;
mod locations;
mod logical;
mod memory;
mod modes;
mod operands;
pub mod ordinary;
mod pipes;
mod pointer_flow;
mod pointers;
mod rays;
mod requirements;
mod scopes;
mod small_types;
mod stage_instructions;
mod tensors;
mod types;
mod variables;

use operands::Operands;
use prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_spirv_syntax::{FPFastMathMode, Index};
use shaderval_stages::Program;

use crate::opcodes::Section;
use crate::resolve::Resolved;

/// What nearly every family needs.
mod prelude {
    pub use shaderval_diagnostics::{one_of, rules};
    pub use shaderval_spirv_syntax::{Capability, Decoration, Extension, Op, StorageClass};

    pub use super::expect::RESULT;
    pub use super::expect::Want::{self, *};
    pub use crate::finding::{Checked, Finding, Findings};
    pub use crate::function::{Limits, Scope};
    pub(crate) use crate::limitations as limit;
    pub use crate::module::*;
    pub(crate) use crate::opcodes::among;
}

/// Checks everything before the functions, and marks what has an error or names something that has.
pub fn check_globals(module: &Module, is_broken: &mut [bool], findings: &mut Findings) {
    requirements::check(module, findings);
    let mut declarations = Declarations {
        types: FxHashMap::with_capacity_and_hasher(64, Default::default()),
        announced: FxHashSet::default(),
    };
    for inst in module.globals() {
        let checked = match inst.class().section {
            Section::Names if inst.op() == Op::Name && inst.arg(0).exists() => continue,
            Section::Declarations if !inst.is_debug() => declarations.check(module, inst, is_broken),
            Section::Annotations => decorations::check_instruction(inst).map(|()| Operands::Sound),
            Section::Sources | Section::Names => {
                debug::check_name_or_source(module, inst).map(|()| Operands::Sound)
            }
            _ => continue,
        };
        is_broken[inst.index().get()] =
            matches!(checked, Ok(Operands::Broken)) || !findings.record(inst, checked.map(drop));
    }
    decorations::check(module, is_broken, findings);
    let (variables, most) = (&module.layout.variables, module.facts.options.limits.global_variables);
    findings.record(
        Index::UNDEFINED,
        limits::within(variables.len(), "global variables", most, "--max-global-variables"),
    );
    for variable in module
        .each(variables)
        .filter(|variable| variable.in_vulkan() && !is_broken[variable.ty().index().get()])
    {
        findings.record(variable, built_ins::check_variable(variable, StorageClass(variable.word(0))));
    }
}

struct Declarations<'m> {
    /// Those that may not repeat.
    types: FxHashMap<(Op, &'m [u32]), Index>,
    /// The pointers of the OpTypeForwardPointer instructions so far.
    announced: FxHashSet<Index>,
}

impl<'m> Declarations<'m> {
    #[inline]
    fn check(&mut self, module: &Module, inst: Node<'m>, is_broken: &[bool]) -> Checked<Operands> {
        let (op, class) = (inst.op(), inst.class());
        if op == Op::TypeForwardPointer && inst.arg(0).exists() {
            let is_first = self.announced.insert(inst.arg(0).index()) && inst.index() < inst.arg(0).index();
            ensure!(is_first, types::DUPLICATE_TYPE, "{} is already declared", inst.operand(0));
        }
        let may_look_ahead = class.is_type || op == Op::TypeForwardPointer;
        if operands::in_declaration(inst, is_broken, |arg| {
            may_look_ahead && self.announced.contains(&arg.index())
        })? == Operands::Broken
        {
            return Ok(Operands::Broken);
        }
        if class.is_type
            && !types::may_repeat(op)
            && let Some(first) = self.types.insert((op, inst.words()), inst.index())
            && !allows_duplicate_types(module)
        {
            return Err(fault!(types::DUPLICATE_TYPE, "this type is already declared")
                .related("the first declaration", first));
        }
        match op {
            _ if may_look_ahead => types::check(inst)?,
            _ if class.is_constant => constants::check(inst)?,
            Op::Variable | Op::UntypedVariableKHR => variables::check(inst, false)?,
            Op::GraphConstantARM => graphs::check_constant(inst)?,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                fail!(MODULE_LAYOUT, "this instruction must be inside a function")
            }
            _ => check_operation(inst, &mut Limits::default())?,
        }
        Ok(Operands::Sound)
    }
}

/// Tools that link modules mark them with an extension of this name.
fn allows_duplicate_types(module: &Module) -> bool {
    module
        .each(&module.layout.preamble)
        .any(|inst| inst.op() == Op::Extension && inst.string(0) == "SPV_VALIDATOR_ignore_type_decl_unique")
}

/// Checks one instruction of a function.
#[inline(always)]
pub fn check_local(inst: Node<'_>, is_ordinary: bool, scope: &Scope<'_>, limits: &mut Limits) -> Checked {
    debug_assert!(
        !is_ordinary
            || operands::in_function(inst, scope, &mut Limits::default())
                .is_ok_and(|own| own == Operands::Sound)
    );
    let operands = if is_ordinary { Ok(Operands::Sound) } else { operands::in_function(inst, scope, limits) };
    if inst.has(Capability::FloatControls2) {
        let constants = inst.id_args().map(|(_, arg)| arg).filter(|arg| arg.is_constant());
        if constants.chain([inst]).flat_map(Node::decorations).any(contradicts_fast_math_default) {
            limits.add(limit::NO_FAST_MATH_DEFAULT);
        }
    }
    // It runs even on faulty operands, as a wrong type does not hide a wrong stage.
    let checked = match inst.op() {
        among!(Op: Function | Return | ReturnValue | Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi)
            if operands.is_ok() =>
        {
            control::check(inst, scope)
        }
        Op::Variable | Op::UntypedVariableKHR if matches!(operands, Ok(Operands::Sound)) => {
            variables::check(inst, true)
        }
        _ => check_operation(inst, limits),
    };
    if operands? == Operands::Sound { checked } else { Ok(()) }
}

fn contradicts_fast_math_default(own: Decorated<'_>) -> bool {
    own.kind() == Decoration::NoContraction
        || own.kind() == Decoration::FPFastMathMode && FPFastMathMode(own.value()).has(FPFastMathMode::Fast)
}

/// Checks an instruction that needs nothing of the function around it. Opcodes of a family are mostly adjacent.
#[rustfmt::skip]
fn check_operation(inst: Node<'_>, limits: &mut Limits) -> Checked {
    macro_rules! from { ($op:ident: $first:ident ..= $last:ident) => { (Op::$first..=Op::$last).contains(&$op) }; }
    match inst.op() {
        Op::Load => memory::load(inst, limits),
        Op::Store => memory::store(inst, limits),
        among!(Op: AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => access_chains::check(inst),
        Op::FunctionCall => control::call(inst),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(inst, limits),
        Op::Label | Op::FunctionParameter => Ok(()),
        among!(Op: VectorExtractDynamic | VectorInsertDynamic | VectorShuffle | CompositeConstruct | CompositeExtract
            | CompositeInsert | CopyObject | Transpose | CopyLogical | CompositeConstructReplicateEXT) => composites::check(inst),
        among!(Op: SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv | UMod | SRem | SMod | FRem
            | FMod | IAddCarry | ISubBorrow | UMulExtended | SMulExtended | FmaKHR) => arithmetic::check(inst),
        op if from!(op: VectorTimesScalar ..= Dot) => arithmetic::product(inst),
        op if from!(op: Any ..= FUnordGreaterThanEqual) => logical::check(inst),
        op if from!(op: ConvertFToU ..= Bitcast) || op == Op::BitcastExtractEXT => conversion::check(inst),
        op if from!(op: ShiftRightLogical ..= BitCount) => bitwise::check(inst),
        op if from!(op: SampledImage ..= ImageQuerySamples) => images::check(inst, limits),
        op if from!(op: DPdx ..= FwidthCoarse) => derivatives::check(inst, limits),
        among!(Op: Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT | BeginInvocationInterlockEXT
            | EndInvocationInterlockEXT) => stage_instructions::fragment(inst, limits),
        among!(Op: EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive | EmitMeshTasksEXT | SetMeshOutputsEXT) => {
            stage_instructions::primitive(inst, limits)
        }
        among!(Op: Undef | PoisonKHR | FreezeKHR | AssumeTrueKHR | ExpectKHR | ReadClockKHR | LifetimeStart | LifetimeStop
            | AbortKHR) => stage_instructions::miscellaneous(inst),
        Op::CopyMemory | Op::CopyMemorySized => memory::copy(inst, limits),
        Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => memory::predicated(inst, limits),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => access_chains::length(inst),
        Op::RawAccessChainNV => access_chains::raw(inst),
        Op::BufferPointerEXT => access_chains::buffer_pointer(inst),
        among!(Op: PtrEqual | PtrNotEqual | PtrDiff) => pointers::compare(inst),
        among!(Op: ControlBarrier | MemoryBarrier | NamedBarrierInitialize | MemoryNamedBarrier | ControlBarrierArriveEXT
            | ControlBarrierWaitEXT) => atomics::barrier(inst, limits),
        op if from!(op: AtomicLoad ..= AtomicXor) => atomics::check(inst, limits),
        among!(Op: AtomicFlagTestAndSet | AtomicFlagClear | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT) => atomics::check(inst, limits),
        among!(Op: ImageTexelPointer | UntypedImageTexelPointerEXT | ImageSparseRead | ImageGatherQCOM) => images::check(inst, limits),
        op if from!(op: ImageSparseSampleImplicitLod ..= ImageSparseSampleDrefExplicitLod)
            || from!(op: ImageSparseFetch ..= ImageSparseTexelsResident)
            || from!(op: ColorAttachmentReadEXT ..= StencilAttachmentReadEXT)
            || from!(op: ImageSampleWeightedQCOM ..= ImageBlockMatchSADQCOM)
            || from!(op: ImageBlockMatchWindowSSDQCOM ..= ImageBlockMatchGatherSADQCOM) => images::check(inst, limits),
        op if from!(op: GroupNonUniformElect ..= GroupNonUniformQuadSwap) || op == Op::GroupNonUniformRotateKHR => groups::non_uniform(inst, limits),
        op if from!(op: GroupAsyncCopy ..= GroupSMax) => groups::uniform(inst),
        op if from!(op: ReadPipe ..= GroupCommitWritePipe) || from!(op: ConstantPipeStorage ..= CreatePipeFromPipeStorage) => pipes::check(inst),
        op if from!(op: SDot ..= SUDotAccSat) => arithmetic::integer_dot(inst),
        among!(Op: FDot2MixAcc32VALVE | FDot2MixAcc16VALVE | FDot4MixAcc32VALVE) => arithmetic::mixed_dot(inst),
        among!(Op: CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV) => tensors::check_matrix_access(inst, limits),
        among!(Op: TensorReadARM | TensorWriteARM | TensorQuerySizeARM) => tensors::check(inst),
        op if from!(op: CreateTensorLayoutNV ..= TensorLayoutSetBlockSizeNV) => tensors::check_addressing(inst),
        among!(Op: BitCastArrayQCOM | CompositeConstructCoopMatQCOM | CompositeExtractCoopMatQCOM | ExtractSubArrayQCOM) => {
            cooperative::check_array_conversion(inst)
        }
        op if op.name().starts_with("OpCooperativeMatrix") => cooperative::check(inst, limits),
        op if op.name().starts_with("OpCooperativeVector") => cooperative_vectors::check(inst, limits),
        op if from!(op: TraceRayKHR ..= TerminateRayKHR) || op == Op::ReportIntersectionKHR || rays::is_ray_instruction(op) => rays::check(inst, limits),
        _ => Ok(()),
    }
}

/// Checks what no single function or declaration can decide.
pub fn check_module(
    resolved: &Resolved,
    entries: &[entry_points::Entry<'_>],
    program: &Program<'_>,
    findings: &mut Findings,
) {
    entry_points::check(resolved, entries, program, findings);
    modes::check(&resolved.module, entries, findings);
    interfaces::check(resolved, entries, program, findings);
    stage_instructions::check_mesh_outputs(&resolved.module, entries, program, findings);
    block_layout::check(resolved, findings);
    pointer_flow::check(&resolved.module, findings);
    graphs::check(resolved, findings);
    debug::check(resolved, findings);
}
