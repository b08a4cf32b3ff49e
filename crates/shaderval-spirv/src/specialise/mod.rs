//! Rewrites a module as a driver does when it creates a pipeline: each specialisation constant becomes a constant.

mod fold;

use std::collections::BTreeMap;
use std::sync::Arc;

use fold::{Constant, Constants};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::rules;
use shaderval_pipeline::Values;
use shaderval_spirv_syntax::assembler::NumberType;
use shaderval_spirv_syntax::{Decoration, FPEncoding, Index, Op, decode};

use crate::finding::{Checked, Finding, Findings, Ref};
use crate::module::{InFile, Module, Node};
use crate::shape::SINT;

rules! {
    language: Spirv, spec: "SPIR-V: Specialization";

    /// The value that `--spec-constant` gives is one of the constant's type.
    SPEC_CONSTANT_VALUE = "spec-constant-value";

    /// Once the module is specialised, a constant index is inside its array.
    ///
    /// The module is valid all the same, but what that access does is undefined. A branch on the same constant
    /// may keep it from running.
    SPECIALISED_INDEX = "specialised-index", severity: Warning;
}

/// The value of each specialisation id, as it was typed.
pub type Given = BTreeMap<u32, String>;

/// A walk for the constants behind one fault stops after this many instructions.
const MOST_VISITED: usize = 10_000;

/// A module whose specialisation constants have their values.
pub struct Specialised {
    pub module: Arc<Module>,
    /// For each instruction, the one that it comes from, with the offset of that one's first word.
    pub origins: Vec<(Index, u32)>,
}

fn spec_id(constant: Node<'_>) -> Option<u32> {
    constant.decoration(Decoration::SpecId).map(|decorated| decorated.value())
}

pub fn ids(module: &Module) -> impl Iterator<Item = u32> {
    module
        .all_decorations()
        .filter(|decorated| decorated.kind() == Decoration::SpecId)
        .map(|decorated| decorated.value())
}

/// False if specialising would give the same module again.
pub fn has_anything_to_settle(module: &Module) -> bool {
    ids(module).next().is_some() || module.globals().any(|node| node.class().is_spec_constant)
}

/// The given values that the module has ids for.
pub fn applying(module: &Module, given: &Given) -> Values {
    let declared: FxHashSet<_> = ids(module).collect();
    given
        .iter()
        .filter(|(id, _)| declared.contains(id))
        .map(|(id, value)| (id.to_string(), value.clone()))
        .collect()
}

fn parse(constant: Node<'_>, id: u32, text: &str) -> Checked<(Op, Vec<u32>)> {
    let ty = constant.ty();
    let mut words = Vec::new();
    let number = match (ty.op(), text) {
        (Op::TypeBool, "true" | "1") => return Ok((Op::ConstantTrue, words)),
        (Op::TypeBool, "false" | "0") => return Ok((Op::ConstantFalse, words)),
        (Op::TypeInt, _) => Some(NumberType::Integer { width: ty.width(), signed: ty.is(SINT) }),
        (Op::TypeFloat, _) => Some(NumberType::Float {
            width: ty.width(),
            encoding: ty.words().get(1).copied().map(FPEncoding),
        }),
        _ => None,
    };
    ensure!(
        number.and_then(|number| number.encode(text, &mut words)).is_some(),
        SPEC_CONSTANT_VALUE,
        "`{}`, given for id {}, is no {}",
        text.to_owned(),
        id,
        ty
    );
    Ok((Op::Constant, words))
}

/// A constant with no given value takes its default. `None` if a value does not fit.
pub fn specialise(module: &Module, given: &Given, findings: &mut Findings) -> Option<Specialised> {
    let binary = &module.binary;
    let before = findings.0.len();
    let mut constants = Constants::new(module, binary.bound.max(binary.definitions.len() as u32));
    let mut words = binary.words[..5].to_vec();
    let mut origins = vec![(Index::UNDEFINED, 0)];
    words.reserve(binary.words.len());
    for instruction in &binary.instructions[1..] {
        let node = module.node(instruction.index);
        let settled = match node.op() {
            Op::Decorate if node.word(1) == Decoration::SpecId.0 => continue,
            _ if !node.class().is_spec_constant || node.index() >= module.layout.code_start => None,
            _ if let Some((&id, text)) = spec_id(node).and_then(|id| given.get_key_value(&id)) => {
                parse(node, id, text).map_err(|finding| findings.push(finding.at(node))).ok()
            }
            _ => constants.settle(node),
        };
        match node.id().zip(node.type_id()).zip(settled) {
            Some(((result, ty), (op, operands))) => constants.define(result, Constant { op, ty, operands }),
            None if constants.made.is_empty() => words.extend_from_slice(&binary.words[instruction.words()]),
            // What a failed folding made is declared before the instruction that stays.
            None => constants.stay = Some(&binary.words[instruction.words()]),
        }
        let emitted = constants.emit(&mut words).max(1);
        origins.extend(std::iter::repeat_n((instruction.index, instruction.offset()), emitted));
    }
    words[3] = constants.bound;
    let binary = decode(words).ok().filter(|_| findings.0.len() == before)?;
    Some(Specialised { module: Arc::new(Module::new(binary, &module.options)), origins })
}

impl Specialised {
    /// The given values that a fault depends on, by way of the operands and types of what it names.
    pub fn causes(&self, finding: &Finding, original: &Module, values: &Values) -> Values {
        let mut open = Vec::new();
        crate::finding::for_each_ref(&mut finding.clone(), |place| {
            if let Ref::InFile(index) = *place {
                open.extend(self.origins.get(index as usize).map(|&(index, _)| original.node(index)));
            }
        });
        let mut seen = FxHashSet::default();
        let mut ids = FxHashSet::default();
        while let Some(node) = open.pop().filter(|_| seen.len() < MOST_VISITED) {
            if node.op() != Op::Function && seen.insert(node.index()) {
                ids.extend(spec_id(node).map(|id| id.to_string()));
                open.extend(node.id_args().map(|(_, operand)| operand).chain([node.ty()]));
            }
        }
        let causes: Values = values.iter().filter(|(id, _)| ids.contains(id)).cloned().collect();
        if causes.is_empty() { values.clone() } else { causes }
    }

    /// Finds the indexes that only specialisation has put outside their arrays.
    pub fn check_indexes(&self, original: &Module, findings: &mut Findings) {
        let module = &self.module;
        let was_open =
            |node: Node<'_>| original.node(self.origins[node.index().get()].0).class().is_spec_constant;
        let mut reported = FxHashMap::default();
        for chain in
            module.code().filter(|inst| matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain))
        {
            let mut ty = chain.arg_ty(0).pointee();
            for index in chain.args_from(1) {
                if let (Some(length), Some(position)) = (ty.length(), index.unsigned())
                    && position >= length
                    && (was_open(index) || was_open(ty.arg(1)))
                    && reported.insert((ty.index(), position), ()).is_none()
                {
                    findings
                        .push(fault!(SPECIALISED_INDEX, "index {} is outside {}", position, ty).at(chain));
                }
                let member = index.unsigned().filter(|_| ty.op() == Op::TypeStruct);
                ty = member.map_or(ty.element(), |member| ty.arg(member as usize));
            }
        }
    }
}
