//! Checks everything before the functions, in the order of the file.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::{Key, PassedChecks};
use shaderval_spirv_syntax::Index;

use super::prelude::*;
use super::{annotations, built_ins, debug, decorations, graphs, operands, requirements, resources};
use crate::limits;
use crate::module::layout::INSTRUCTION_OUTSIDE_FUNCTION;
use crate::opcodes::Section;
use crate::rules::operands::Operands;
use crate::rules::types::{POINTER_ANNOUNCED_LATE, TYPE_DECLARED_TWICE};
use crate::rules::{
    check_operation, constants, cooperative, images, tensor_addressing, tensors, types, variables,
};
use crate::view::Digests;

/// Checks everything before the functions, and marks what has an error or names something that has.
pub fn check(
    module: &Module,
    digests: &Digests,
    passes: &mut PassedChecks,
    is_broken: &mut [bool],
    findings: &mut Findings,
) {
    requirements::check(module, findings);
    let mut declarations = Declarations {
        types: FxHashMap::with_capacity_and_hasher(64, Default::default()),
        announced: FxHashSet::default(),
        passes,
    };
    let mut rest = module.globals();
    let is_defined = |name: Node<'_>| module.binary.definition(name.words()[0]) != Index::UNDEFINED;
    // A fifth of all instructions are names, which only have to name something.
    while let Some(inst) = rest.find(|&inst| inst.op() != Op::Name || !is_defined(inst)) {
        let checked = match inst.class().section {
            Section::Declarations if !inst.is_debug() => {
                // The digests were made as if the sections were in order and nothing were broken.
                let key = digests.key_of(inst).filter(|_| findings.0.is_empty());
                match declarations.check(module, inst, key, is_broken) {
                    Ok(Operands::Broken) => {
                        is_broken[inst.index().get()] = true;
                        continue;
                    }
                    checked => checked.map(drop),
                }
            }
            Section::Annotations => annotations::check(inst),
            Section::Sources | Section::Names => debug::check_name_or_source(module, inst),
            _ => continue,
        };
        if !findings.record(inst, checked) {
            is_broken[inst.index().get()] = true;
        }
    }
    decorations::check(module, is_broken, findings);
    let variables = &module.layout.variables;
    let most = module.facts.options.limits.global_variables;
    findings.record(
        Index::UNDEFINED,
        limits::within(variables.len(), "global variables", most, "--max-global-variables"),
    );
    for variable in module
        .each(variables)
        .filter(|variable| variable.in_vulkan() && !is_broken[variable.ty().index().get()])
    {
        findings.record(variable, built_ins::check_variable(variable, variable.storage_class()));
    }
}

struct Declarations<'m> {
    /// The types so far that may not be declared twice.
    types: FxHashMap<(Op, &'m [u32]), Index>,
    /// The pointers of the OpTypeForwardPointer instructions so far.
    announced: FxHashSet<Index>,
    passes: &'m mut PassedChecks,
}

impl<'m> Declarations<'m> {
    #[inline]
    fn check(
        &mut self,
        module: &Module,
        inst: Node<'m>,
        key: Option<Key>,
        is_broken: &[bool],
    ) -> Checked<Operands> {
        if self.passes.has(key) {
            return self.check_unique(module, inst).map(|()| Operands::Sound);
        }
        self.check_afresh(module, inst, key, is_broken)
    }

    #[inline(never)]
    fn check_afresh(
        &mut self,
        module: &Module,
        inst: Node<'m>,
        key: Option<Key>,
        is_broken: &[bool],
    ) -> Checked<Operands> {
        let op = inst.op();
        let class = inst.class();
        if op == Op::TypeForwardPointer && inst.arg(0).exists() {
            let is_first = self.announced.insert(inst.arg(0).index()) && inst.index() < inst.arg(0).index();
            ensure!(is_first, POINTER_ANNOUNCED_LATE, "{} is already declared", inst.operand(0));
        }
        let may_look_ahead = class.is_type || op == Op::TypeForwardPointer;
        let is_announced = |arg: Node<'_>| may_look_ahead && self.announced.contains(&arg.index());
        let operands = operands::in_declaration(inst, is_broken, is_announced);
        if !matches!(operands, Ok(Operands::Sound)) {
            self.passes.note(key, false);
            return operands;
        }
        self.check_unique(module, inst)?;
        let checked = declaration(inst);
        self.passes.note(key, checked.is_ok());
        checked.map(|()| Operands::Sound)
    }

    /// This depends on the other declarations, so no key covers it.
    #[inline(always)]
    fn check_unique(&mut self, module: &Module, inst: Node<'m>) -> Checked {
        if inst.class().is_type && !types::may_repeat(inst.op()) {
            self.add_type(module, inst)
        } else {
            Ok(())
        }
    }

    fn add_type(&mut self, module: &Module, inst: Node<'m>) -> Checked {
        if let Some(first) = self.types.insert((inst.op(), inst.words()), inst.index())
            && !allows_duplicate_types(module)
        {
            return Err(fault!(TYPE_DECLARED_TWICE, "this type is already declared")
                .related("the first declaration", first));
        }
        Ok(())
    }
}

/// For one whose operands are sound. It must read only what [`Node::walk`] visits, as other files share a pass.
#[inline]
fn declaration(inst: Node<'_>) -> Checked {
    match inst.op() {
        Op::TypeImage => images::check_type(inst),
        Op::TypeSampledImage => images::check_sampled_type(inst),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => cooperative::check_type(inst),
        Op::TypeTensorARM => tensors::check_type(inst),
        Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => tensor_addressing::check_type(inst),
        Op::TypeGraphARM => graphs::check_type(inst),
        op if inst.class().is_type || op == Op::TypeForwardPointer => types::check(inst),
        Op::SpecConstantOp => {
            constants::check(inst)?;
            inst.recast(Op(inst.word(0) as u16), 1, |operation| {
                check_operation(operation, &mut Limits::default())
                    .map_err(|fault| fault.tolerated_if(operation.is_access_chain()))
            })
        }
        _ if inst.is_constant() => constants::check(inst),
        Op::Variable | Op::UntypedVariableKHR => {
            variables::check(inst, false)?;
            if inst.data_type().exists() {
                resources::check_block(inst, inst.storage_class())
            } else {
                Ok(())
            }
        }
        Op::GraphConstantARM => graphs::check_constant(inst),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
            fail!(INSTRUCTION_OUTSIDE_FUNCTION, "this instruction must be inside a function")
        }
        _ => check_operation(inst, &mut Limits::default()),
    }
}

/// Tools that link modules mark them with an extension of this name.
fn allows_duplicate_types(module: &Module) -> bool {
    module
        .each(&module.layout.preamble)
        .any(|inst| inst.op() == Op::Extension && inst.string(0) == "SPV_VALIDATOR_ignore_type_decl_unique")
}
