//! What a function reads and writes besides its own values: variables, signatures and the thread's position.

use shaderval_divergence::code::Part;
use shaderval_divergence::{Address, Among, Context, Variation};
use shaderval_dxil_syntax::{Instruction, Module, ValueId, ValueKind};
use shaderval_stages::Stage;

use crate::model::{COLUMNS, Element, ROWS, Shader};
use crate::tables::{Interpolation, OPERATION_PREFIX, OPERATIONS, Op, Semantic};

/// The operation that an instruction calls, with the operands after its opcode.
pub fn operation<'a>(module: &'a Module, instruction: &Instruction) -> Option<(Op, &'a [ValueId])> {
    let (true, &[callee, number, ref operands @ ..]) =
        (instruction.opcode.is_call(), module.operands(instruction))
    else {
        return None;
    };
    let ValueKind::Function(callee) = module.values[callee].kind else { return None };
    let operation = OPERATIONS.get(module.int(number)? as usize)?;
    let is_operation = operation.operands.len() == operands.len() + 2
        && module.functions[callee].name.starts_with(OPERATION_PREFIX);
    is_operation.then_some((operation.op, operands))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Signature {
    Inputs,
    Outputs,
    /// Or, in a mesh shader, the outputs of primitives.
    PatchConstants,
}

/// What the analysis takes for a global variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// A static variable, by its position among the module's globals.
    Variable(usize),
    /// Its parts are its components, row by row.
    Element { entry: usize, signature: Signature, position: usize },
    /// The operation that gives a system value. Its parts are the axes.
    System(Op),
}

impl Source {
    /// The source that an operation of a function reads or writes, with the part. The part is `None` if a row is
    /// chosen at run time.
    pub fn of(
        shader: &Shader,
        function: usize,
        op: Op,
        operands: &[ValueId],
    ) -> Option<(Self, Option<Part>)> {
        let number = |n: usize| u32::try_from(shader.module.int(*operands.get(n)?)?).ok();
        let signature = match op {
            Op::LoadInput | Op::AttributeAtVertex => Signature::Inputs,
            Op::StoreOutput | Op::StoreVertexOutput => Signature::Outputs,
            Op::LoadPatchConstant | Op::StorePatchConstant | Op::StorePrimitiveOutput => {
                Signature::PatchConstants
            }
            Op::ThreadId
            | Op::ThreadIdInGroup
            | Op::GroupId
            | Op::FlattenedThreadIdInGroup
            | Op::DispatchRaysIndex => {
                return Some((Self::System(op), Some(number(0).unwrap_or(0) as Part)));
            }
            _ => return None,
        };
        let element = Self::Element {
            entry: shader.roles.get(&function)?.entry,
            signature,
            position: number(0)? as usize,
        };
        let cell = number(1).zip(number(2)).filter(|&(row, column)| row < ROWS && column < COLUMNS);
        Some((element, cell.map(|(row, column)| (row * COLUMNS + column) as Part)))
    }

    pub fn element(self, shader: &Shader) -> Option<&Element> {
        let Self::Element { entry, signature, position } = self else { return None };
        shader.entries[entry].interface.signatures.each()[signature as usize].get(position)
    }

    pub fn variation(self, shader: &Shader, context: &Context, part: Part) -> Variation {
        let axis = usize::from(part);
        match (self, self.element(shader)) {
            (Self::System(Op::ThreadId), _) => context.global_id(axis),
            (Self::System(Op::ThreadIdInGroup), _) => context.local_id(axis),
            (Self::System(Op::FlattenedThreadIdInGroup), _) => context.local_index(),
            (Self::System(Op::GroupId), _) => Variation::evident(Among::DRAW),
            // Most dispatches of rays have one layer.
            (Self::System(_), _) if axis == 2 => Variation::UNKNOWN,
            (Self::System(_), _) => Variation::VARYING,
            (Self::Element { signature: Signature::Inputs, .. }, Some(element)) => {
                match (context.stage, element.semantic) {
                    (Stage::Vertex, _) => Variation::VARYING,
                    (_, Some(Semantic::PrimitiveID | Semantic::IsFrontFace | Semantic::SampleIndex)) => {
                        Variation::evident(Among::PRIMITIVES)
                    }
                    (Stage::Fragment, _) if element.interpolation > Some(Interpolation::Constant) => {
                        Variation::VARYING
                    }
                    _ => context.passed_input(),
                }
            }
            (Self::Element { .. }, _)
                if context.stage == Stage::TessellationEvaluation && self.is_patch_constant() =>
            {
                context.passed_input()
            }
            _ => Variation::NONE,
        }
    }

    fn is_patch_constant(self) -> bool {
        matches!(self, Self::Element { signature: Signature::PatchConstants, .. })
    }

    pub fn address(self, shader: &Shader, part: Part) -> Option<Address> {
        let element = self.element(shader)?;
        let location = *element.indices.get(usize::from(part) / COLUMNS as usize)?;
        Some(Address {
            semantic: element.name.to_uppercase(),
            location,
            component: u32::from(part) % COLUMNS,
        })
    }

    pub fn name(self, shader: &Shader, part: Part) -> String {
        match (self, self.element(shader)) {
            (Self::Variable(position), _) => {
                crate::wording::undecorated(&shader.module.globals[position].name).into()
            }
            (Self::System(Op::ThreadId), _) => "SV_DispatchThreadID".into(),
            (Self::System(Op::ThreadIdInGroup), _) => "SV_GroupThreadID".into(),
            (Self::System(Op::FlattenedThreadIdInGroup), _) => "SV_GroupIndex".into(),
            (Self::System(Op::GroupId), _) => "SV_GroupID".into(),
            (Self::System(op), _) => op.to_string(),
            (_, Some(element)) => match self.address(shader, part).map_or(0, |address| address.location) {
                0 => element.proper_name().into(),
                index => format!("{}{index}", element.proper_name()),
            },
            (_, None) => "an input".into(),
        }
    }
}
