//! Follows logical pointers across the module, since what a parameter may do depends on what callers pass.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::Index;

use super::prelude::*;
use crate::rules::access_chains::is_array_of_blocks;
use crate::rules::memory::root_of;

rules! {
    language: Spirv, spec: "SPIR-V: Universal Validation Rules";

    /// A pointer that is chosen while the shader runs does not point to or into a matrix, or to an array of
    /// blocks, and gives no array's length.
    ///
    /// Without the VariablePointers capability, it is also chosen from within one buffer.
    VARIABLE_POINTER = "variable-pointer", codes: {
        /// No array's length is taken through a variable pointer.
        LENGTH_THROUGH_VARIABLE_POINTER = "length-through-variable-pointer";
        /// A variable pointer does not point to an array of blocks.
        VARIABLE_POINTER_TO_BLOCKS = "variable-pointer-to-blocks";
        /// A variable pointer does not point to what holds a matrix.
        VARIABLE_POINTER_TO_MATRIX = "variable-pointer-to-matrix";
        /// A variable pointer does not point into a matrix.
        VARIABLE_POINTER_INTO_MATRIX = "variable-pointer-into-matrix";
        /// Without VariablePointers, a pointer is chosen from within one buffer.
        VARIABLE_POINTER_ACROSS_BUFFERS = "variable-pointer-across-buffers";
    };
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Buffer {
    #[default]
    None,
    One(Index),
    Several,
}

/// What may be true of a pointer. It only grows, so the flow ends.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Origin {
    is_variable: bool,
    /// An access chain that enters a matrix, or undefined.
    matrix_entry: Index,
    /// A variable that is an array of blocks and is pointed to whole, or undefined.
    block_array: Index,
    buffer: Buffer,
}

impl Origin {
    fn join(self, other: Self) -> Self {
        let first = |earlier: Index, later: Index| if earlier == Index::UNDEFINED { later } else { earlier };
        let buffer = match (self.buffer, other.buffer) {
            (Buffer::None, buffer) | (buffer, Buffer::None) => buffer,
            (earlier, later) if earlier == later => earlier,
            _ => Buffer::Several,
        };
        Self {
            is_variable: self.is_variable | other.is_variable,
            matrix_entry: first(self.matrix_entry, other.matrix_entry),
            block_array: first(self.block_array, other.block_array),
            buffer,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Holder {
    /// An instruction's result; for a function, what it returns.
    Value(Index),
    /// The pointers that are stored in a variable.
    Stored(Index),
}

#[derive(Default)]
struct Flow {
    origins: FxHashMap<Holder, Origin>,
    edges: FxHashMap<Holder, Vec<Holder>>,
}

fn is_logical_pointer(value: Node<'_>) -> bool {
    value.ty().is_pointer() && value.ty().holds(Contents::LOGICAL_POINTER)
}

fn makes_variable_pointer(inst: Node<'_>) -> bool {
    matches!(
        inst.op(),
        among!(Op: Select | Phi | FunctionCall | PtrAccessChain | UntypedPtrAccessChainKHR | Load | ConstantNull)
    )
}

pub fn check(module: &Module, findings: &mut Findings) {
    let facts = &module.facts;
    if !facts.is_logical() || !facts.has_variable_pointers() || facts.options.relax_logical_pointer {
        return;
    }
    let mut flow = Flow::default();
    let mut function = Index::UNDEFINED;
    for inst in module.declarations().chain(module.code()) {
        if inst.op() == Op::Function {
            function = inst.index();
        }
        flow.add(module, function, inst);
    }
    flow.settle(module);
    for inst in module.code() {
        findings.record(inst, flow.check(inst));
    }
}

impl Flow {
    fn connect(&mut self, from: Node<'_>, to: Holder) {
        if is_logical_pointer(from) {
            self.edges.entry(Holder::Value(from.index())).or_default().push(to);
        }
    }

    fn add(&mut self, module: &Module, function: Index, inst: Node<'_>) {
        let result = Holder::Value(inst.index());
        match inst.op() {
            Op::Store => self.connect(inst.arg(1), Holder::Stored(root_of(inst.arg(0)).index())),
            Op::ReturnValue => self.connect(inst.arg(0), Holder::Value(function)),
            Op::Variable => self.connect(inst.arg(1), Holder::Stored(inst.index())),
            Op::FunctionCall => {
                let callee = inst.arg(0);
                let after =
                    module.nodes(Index(callee.index().0 + 1)..Index(module.binary.instructions.len() as u32));
                let parameters = after
                    .filter(|inst| !inst.is_debug())
                    .take_while(|inst| inst.op() == Op::FunctionParameter);
                inst.args_from(1).zip(parameters).for_each(|(argument, parameter)| {
                    self.connect(argument, Holder::Value(parameter.index()))
                });
                self.connect(callee, result);
            }
            _ if !is_logical_pointer(inst) => {}
            Op::Load => {
                self.edges.entry(Holder::Stored(root_of(inst.arg(0)).index())).or_default().push(result)
            }
            _ => inst.id_args().for_each(|(_, source)| self.connect(source, result)),
        }
        if is_logical_pointer(inst) {
            let when = |holds: bool| if holds { inst.index() } else { Index::UNDEFINED };
            let buffer = if inst.is_variable() { Buffer::One(inst.index()) } else { Buffer::None };
            self.origins.insert(
                result,
                Origin {
                    is_variable: makes_variable_pointer(inst),
                    matrix_entry: when(enters_matrix(inst)),
                    block_array: when(inst.is_variable() && is_array_of_blocks(inst.data_type())),
                    buffer,
                },
            );
        }
    }

    fn settle(&mut self, module: &Module) {
        let mut pending: Vec<_> = self.origins.keys().copied().collect();
        // Which origin is named must not depend on the map's order.
        pending.sort_unstable();
        while let Some(from) = pending.pop() {
            let origin = self.origins[&from];
            for &to in self.edges.get(&from).into_iter().flatten() {
                let is_part = matches!(to, Holder::Value(value) if module.node(value).is_access_chain());
                let origin =
                    if is_part { Origin { block_array: Index::UNDEFINED, ..origin } } else { origin };
                let known = self.origins.entry(to).or_default();
                if std::mem::replace(known, known.join(origin)) != *known {
                    pending.push(to);
                }
            }
        }
    }

    fn origin(&self, value: Node<'_>) -> Origin {
        self.origins.get(&Holder::Value(value.index())).copied().unwrap_or_default()
    }

    fn check(&self, inst: Node<'_>) -> Checked {
        if matches!(inst.op(), Op::ArrayLength | Op::UntypedArrayLengthKHR) {
            let pointer = inst.arg(usize::from(inst.op() == Op::UntypedArrayLengthKHR));
            ensure!(
                !self.origin(pointer).is_variable,
                LENGTH_THROUGH_VARIABLE_POINTER,
                "{} is chosen while the shader runs, so its array has no known length",
                pointer
            );
        }
        let (origin, pointee) = match inst.op() {
            Op::Load if !is_logical_pointer(inst) => (self.origin(inst.arg(0)), inst.ty()),
            Op::Store => (self.origin(inst.arg(0)), inst.arg_ty(1)),
            _ if inst.is_untyped_access_chain() => (self.origin(inst), inst.arg(0)),
            _ if makes_variable_pointer(inst) => (self.origin(inst), inst.ty().pointee()),
            _ => return Ok(()),
        };
        // What a typed pointer points to is checked where the pointer is made.
        let is_access = matches!(inst.op(), Op::Load | Op::Store) && !is_logical_pointer(inst);
        if !origin.is_variable
            || is_access && (inst.arg_ty(0).pointee().exists() || !pointee.holds(Contents::MATRIX))
        {
            return Ok(());
        }
        if is_array_of_blocks(pointee) || origin.block_array != Index::UNDEFINED {
            return Err(fault!(
                VARIABLE_POINTER_TO_BLOCKS,
                "a variable pointer cannot point to an array of blocks"
            )
            .related("the array", origin.block_array));
        }
        ensure!(
            !pointee.holds(Contents::MATRIX),
            VARIABLE_POINTER_TO_MATRIX,
            "a variable pointer cannot point to {}, which is or holds a matrix",
            pointee
        );
        if origin.matrix_entry != Index::UNDEFINED {
            return Err(fault!(
                VARIABLE_POINTER_INTO_MATRIX,
                "a variable pointer cannot point into a matrix"
            )
            .related("the matrix is entered here", origin.matrix_entry));
        }
        ensure!(
            origin.buffer != Buffer::Several
                || !matches!(inst.op(), Op::Select | Op::Phi)
                || inst.has(Capability::VariablePointers),
            VARIABLE_POINTER_ACROSS_BUFFERS,
            "choosing between pointers into different buffers needs the capability VariablePointers"
        );
        Ok(())
    }
}

fn enters_matrix(inst: Node<'_>) -> bool {
    if !inst.is_access_chain() || inst.op() == Op::RawAccessChainNV {
        return false;
    }
    let is_untyped = inst.is_untyped_access_chain();
    let mut ty = if is_untyped { inst.arg(0) } else { inst.arg_ty(0).pointee() };
    let first = 1 + usize::from(is_untyped) + usize::from(inst.op().name().contains("PtrAccess"));
    inst.args_from(first).any(|index| {
        let is_matrix = ty.op() == Op::TypeMatrix;
        ty = if ty.op() == Op::TypeStruct {
            ty.arg(index.unsigned().unwrap_or(0) as usize)
        } else {
            ty.element()
        };
        is_matrix
    })
}
