//! What holds for every id that an instruction names, whatever its opcode.

use super::prelude::*;
use super::{built_ins, pointers, small_types};
use crate::module::{Freedom, Id};
use crate::opcodes::{Class, function_arguments};

rules! {
    language: Spirv, spec: "SPIR-V: Universal Validation Rules";

    /// Every id that an instruction names is defined in the module.
    UNDEFINED_ID = "undefined-id";

    /// An id is defined before it is used.
    ///
    /// Labels, called functions, the values of phis, the targets of names and decorations, and pointer types
    /// that OpTypeForwardPointer announces may come later.
    FORWARD_REFERENCE = "forward-reference", codes: {
        /// An operand is defined before its use.
        pub USED_BEFORE_DEFINITION = "used-before-definition";
        /// A result type is declared before its use.
        TYPE_DECLARED_LATER = "type-declared-later";
        /// A decoration's operand is defined before what it decorates.
        pub DECORATION_OPERAND_AFTER_TARGET = "decoration-operand-after-target";
    };

    /// A value is used only in its own function, and only where every path has passed its definition.
    ///
    /// Where paths with different values join, use an OpPhi.
    ID_DOMINANCE = "id-dominance", codes: {
        /// Every path to a use passes the definition.
        pub USE_NOT_DOMINATED = "use-not-dominated";
        /// Every path out of a phi's predecessor passes the definition of its value.
        pub PHI_VALUE_NOT_DOMINATED = "phi-value-not-dominated";
        /// A value is used only in its own function or graph.
        pub VALUE_OF_ANOTHER_FUNCTION = "value-of-another-function";
    };

    /// An id is of the kind that its place asks for: a type, a value, a label, a function or a string.
    ID_KIND = "id-kind", codes: {
        /// An operand that stands for a value is one.
        NOT_A_VALUE = "not-a-value";
        /// What stands for a type is one.
        pub NOT_A_TYPE = "not-a-type";
        /// A branch or a phi names labels.
        pub NOT_A_LABEL = "not-a-label";
        /// A call names a function.
        pub NOT_A_FUNCTION = "not-a-function";
        /// OpLine names its file by an OpString.
        pub NOT_A_STRING = "not-a-string";
        /// OpGroupDecorate applies an OpDecorationGroup.
        pub NOT_A_DECORATION_GROUP = "not-a-decoration-group";
        /// No value has a function's type.
        VALUE_OF_FUNCTION_TYPE = "value-of-function-type";
        /// No parameter is void.
        pub VOID_PARAMETER = "void-parameter";
    };

    /// The result of OpSampledImage is used in its own block, by an instruction that samples or takes it apart.
    SAMPLED_IMAGE_USE = "sampled-image-use", codes: {
        /// Only an instruction that samples it or takes it apart takes the result of OpSampledImage.
        SAMPLED_IMAGE_CONSUMER = "sampled-image-consumer";
        /// The result of OpSampledImage is used in its own block.
        SAMPLED_IMAGE_IN_OTHER_BLOCK = "sampled-image-in-other-block";
    };
}

/// Whether everything that an instruction names is free of errors. If not, the instruction stays quiet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Sound,
    Broken,
}

/// These apply the rules of operands to the instruction being checked, and leave the outcome in [`Self::unsound`].
impl Scope<'_> {
    /// Checks the result, which the instruction must have. `class` is that of the instruction, and a caller that knows
    /// the opcode makes it a constant. Returns what [`Self::define`] needs once the arguments are checked.
    #[inline(always)]
    pub fn check_result(&mut self, inst: Node<'_>, class: &Class, limits: &mut Limits) -> Freedom {
        let freedom = inst.value_type().freedom();
        if self.may_object_to(freedom, class.gives_pointers) {
            self.check_special_result(inst, limits);
        }
        freedom
    }

    /// Checks the nth argument, which is `id`, and returns its type.
    #[inline(always)]
    pub fn check_argument<'m>(
        &mut self,
        inst: Node<'m>,
        class: &Class,
        (n, id): (usize, Id),
        limits: &mut Limits,
    ) -> Type<'m> {
        match self.usable(id, class.takes_pointers) {
            Some(ty) => inst.type_by_id(ty),
            None => {
                std::hint::cold_path();
                self.check_special_argument(inst, n, limits);
                inst.arg(n).value_type()
            }
        }
    }

    /// Checks the first arguments, which the grammar must require to be ids, and returns their types.
    #[inline(always)]
    pub fn check_leading<'m, const N: usize>(
        &mut self,
        inst: Node<'m>,
        class: &Class,
        limits: &mut Limits,
    ) -> [Type<'m>; N] {
        let ids: [Id; N] = inst.leading_ids();
        let mut types = [inst.value_type(); N];
        for n in 0..N {
            types[n] = self.check_argument(inst, class, (n, ids[n]), limits);
        }
        types
    }

    /// Checks the arguments that are ids, from the nth on, for any opcode.
    #[inline(never)]
    pub fn check_arguments_from(&mut self, inst: Node<'_>, first: usize, limits: &mut Limits) {
        let class = inst.class();
        for argument in inst.ids_from(first) {
            self.check_argument(inst, class, argument, limits);
        }
    }

    /// A call's first argument is no value, but no rule objects if it is a function.
    #[inline(always)]
    pub fn check_callee(&mut self, call: Node<'_>, callee: Node<'_>, limits: &mut Limits) {
        if callee.op() != Op::Function || self.has_broken {
            self.check_special_argument(call, 0, limits);
        }
    }

    /// A phi may name any label or value of its function. Its own rule says where those must be.
    pub fn check_phi_arguments(&mut self, phi: Node<'_>, limits: &mut Limits) {
        for (n, arg) in phi.trailing_args(0) {
            let is_value = !arg.is_debug() && !self.may_object_to(arg.value_type().freedom(), false);
            if !(is_value && self.is_global(arg)
                || self.contains(arg) && (arg.op() == Op::Label || is_value && arg.op() != Op::Function))
            {
                self.check_special_argument(phi, n, limits);
            }
        }
    }

    #[inline(never)]
    fn check_special_result(&mut self, inst: Node<'_>, limits: &mut Limits) {
        self.note(|scope| result(inst, scope, limits));
    }

    #[inline(never)]
    fn check_special_argument(&mut self, inst: Node<'_>, n: usize, limits: &mut Limits) {
        self.note(|scope| argument(inst, n, inst.arg(n), scope, limits));
    }

    /// Whether a rule on the kinds and types of operands may have anything to say about a value.
    #[inline(always)]
    fn may_object_to(&self, freedom: Freedom, allows_pointers: bool) -> bool {
        freedom < if allows_pointers { Freedom::Pointer } else { Freedom::Full } || self.has_broken
    }

    /// Only an instruction's first fault counts.
    #[inline(always)]
    fn note(&mut self, check: impl FnOnce(&Self) -> Checked<Operands>) {
        if !self.has_faulty_operand() {
            match check(self) {
                Ok(Operands::Sound) => {}
                outcome => self.unsound = Some(outcome.map(drop)),
            }
        }
    }

    pub fn has_faulty_operand(&self) -> bool {
        matches!(self.unsound, Some(Err(_)))
    }
}

#[inline(always)]
fn result(inst: Node<'_>, scope: &Scope<'_>, limits: &mut Limits) -> Checked<Operands> {
    let ty = result_type(inst)?;
    if ty.holds(Contents::STAGE_POINTER)
        && let Some(limit) = ty.storage().and_then(|storage| limit::of_storage(storage, inst.facts()))
    {
        limits.add_once(limit);
    }
    if scope.is_broken(ty) { Ok(Operands::Broken) } else { restricted_result(inst).map(|()| Operands::Sound) }
}

#[inline(always)]
fn argument(
    inst: Node<'_>,
    n: usize,
    arg: Node<'_>,
    scope: &Scope<'_>,
    limits: &mut Limits,
) -> Checked<Operands> {
    if scope.is_global(arg) {
        defined(inst, n, arg)?;
        if arg.is_variable() || arg.is_constant() && arg.ty().is(I32.vec(3)) {
            incur_limitations(arg, limits);
        }
    } else if arg.op() == Op::Function {
        function_use(inst, n)?;
        return Ok(if scope.is_broken(arg.ty()) { Operands::Broken } else { Operands::Sound });
    } else if !scope.has_passed(arg, inst)
        && !(scope.contains(arg) && (arg.op() == Op::Label || inst.op() == Op::Phi))
    {
        return Err(out_of_reach(inst, n, arg, scope));
    }
    let pointers = Contents::LOGICAL_POINTER.when(!inst.class().takes_pointers);
    if scope.has_broken && scope.is_broken(arg) {
        return Ok(Operands::Broken);
    } else if !arg.has_result_type() || arg.is_debug() {
        non_value(inst, n, arg)?;
    } else if arg.ty().holds(Contents::RESTRICTED.or(pointers)) {
        restricted_argument(inst, n, arg)?;
        sampled_image_use(inst, n, arg, scope)?;
    }
    Ok(Operands::Sound)
}

#[inline(always)]
pub fn defined(inst: Node<'_>, n: usize, arg: Node<'_>) -> Checked {
    ensure!(arg.exists(), UNDEFINED_ID, "{} is not defined", inst.undefined_operand(n));
    Ok(())
}

#[inline]
pub fn result_type(inst: Node<'_>) -> Checked<Node<'_>> {
    let ty = inst.ty();
    if ty.class().is_type && ty.op() != Op::TypeFunction { Ok(ty) } else { Err(bad_result_type(inst)) }
}

#[cold]
fn bad_result_type(inst: Node<'_>) -> Box<Finding> {
    let named = inst.named_result_type();
    if !named.exists() {
        fault!(UNDEFINED_ID, "{} is not defined", inst.undefined_result_type())
    } else if !named.class().is_type {
        fault!(NOT_A_TYPE, "the result type, {}, is not a type", named)
    } else if inst.ty().exists() {
        fault!(VALUE_OF_FUNCTION_TYPE, "no value can have a function's type")
    } else {
        fault!(TYPE_DECLARED_LATER, "the result type must be declared earlier")
            .related("it is declared here", named)
    }
}

#[cold]
pub fn too_early(inst: Node<'_>, n: usize, arg: Node<'_>) -> Box<Finding> {
    fault!(USED_BEFORE_DEFINITION, "{} is used before it is defined", inst.operand(n))
        .related("it is defined here", arg)
}

/// Says why `arg`, which is defined in some function, cannot be used here.
#[cold]
fn out_of_reach(inst: Node<'_>, n: usize, arg: Node<'_>, scope: &Scope<'_>) -> Box<Finding> {
    if !scope.contains(arg) {
        let fault = fault!(VALUE_OF_ANOTHER_FUNCTION, "{} belongs to another function", inst.operand(n));
        return fault.related("it is defined here", arg);
    }
    if scope.position(arg) >= scope.position(inst) {
        return too_early(inst, n, arg);
    }
    fault!(USE_NOT_DOMINATED, "some path reaches this point without defining {}", inst.operand(n))
        .related("it is defined here", arg)
        .related("the block that uses it", scope.label)
}

#[inline(never)]
fn incur_limitations(global: Node<'_>, limits: &mut Limits) {
    if global.ty().holds(Contents::STAGE_POINTER) {
        limit::of_storage(global.storage_class(), global.facts()).inspect(|&id| limits.add_once(id));
    }
    if global.in_vulkan() {
        built_ins::incur_limitations(global, limits);
    }
}

#[inline]
pub fn function_use(inst: Node<'_>, n: usize) -> Checked {
    if n >= function_arguments(inst.op()) {
        let fault = fault!(NOT_A_VALUE, "{} is a function, which is not a value", inst.operand(n));
        return Err(fault.related("it is defined here", inst.arg(n)));
    }
    Ok(())
}

#[inline(always)]
pub fn non_value(inst: Node<'_>, n: usize, arg: Node<'_>) -> Checked {
    let op = if inst.op() == Op::SpecConstantOp { Op(inst.word(0) as u16) } else { inst.op() };
    let is_allowed = match arg.op() {
        _ if arg.is_debug() => false,
        Op::TypeFunction => {
            matches!(op, Op::Function | Op::AsmINTEL)
                || op == Op::TypePointer && inst.has(Capability::FunctionPointersINTEL)
        }
        Op::ExtInstImport => n == 0 && inst.extended().is_some(),
        among!(Op: AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL | AsmTargetINTEL) => {
            true
        }
        Op::DecorationGroup => false,
        _ => crate::opcodes::class(op).takes_any_id || inst.extended().is_some() && !arg.class().is_type,
    };
    if is_allowed { Ok(()) } else { Err(wrong_kind(inst, n, arg)) }
}

#[cold]
fn wrong_kind(inst: Node<'_>, n: usize, arg: Node<'_>) -> Box<Finding> {
    let what = match arg.op() {
        Op::TypeFunction => "a function's type",
        Op::Label => "a label",
        _ if arg.class().is_type => "a type",
        _ if arg.is_debug() => "non-semantic",
        _ => "not a value",
    };
    fault!(NOT_A_VALUE, "{} cannot stand here: it is {}", inst.operand(n), what)
        .related("it is defined here", arg)
}

#[inline]
pub fn restricted_result(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    if ty.holds(Contents::LOGICAL_POINTER) && !inst.class().gives_pointers {
        pointers::check_result(inst)?;
    }
    if ty.holds(Contents::RESTRICTED) { small_types::check_result(inst) } else { Ok(()) }
}

fn restricted_argument(inst: Node<'_>, n: usize, arg: Node<'_>) -> Checked {
    if arg.ty().holds(Contents::LOGICAL_POINTER) {
        pointers::check_argument(inst, n)?;
    }
    small_types::check_argument(inst, n)
}

fn sampled_image_use(inst: Node<'_>, n: usize, arg: Node<'_>, scope: &Scope<'_>) -> Checked {
    if arg.op() != Op::SampledImage {
        return Ok(());
    }
    let is_consumer = match inst.op() {
        among!(Op: ImageFetch | ImageSparseFetch | ImageRead | ImageSparseRead | ImageWrite) => false,
        among!(Op: Image | SampledImage | CopyObject | ConvertSampledImageToUNV) => true,
        Op::Store => inst.has(Capability::BindlessTextureNV),
        op => op == Op::ImageQueryLod || inst.class().family == Family::Image,
    };
    let fault = if !is_consumer {
        fault!(
            SAMPLED_IMAGE_CONSUMER,
            "this instruction cannot take {}, which OpSampledImage makes",
            inst.operand(n)
        )
    } else if scope.blocks.block_of(arg) != scope.blocks.block_of(inst) {
        fault!(SAMPLED_IMAGE_IN_OTHER_BLOCK, "{} must be made in the block that uses it", inst.operand(n))
    } else {
        return Ok(());
    };
    Err(fault.related("it is made here", arg))
}
