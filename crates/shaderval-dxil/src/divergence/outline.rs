//! Lists a function's blocks and effects for the analysis.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_divergence::code::*;
use shaderval_divergence::parts::{Members, Parts, Type};
use shaderval_divergence::{Global, Setting};
use shaderval_dxil_syntax::{Module, Opcode, Shape, TypeId, ValueId, ValueKind, index};

use super::sources::{Source, operation};
use crate::model::{COLUMNS, MOST_POINTER_STEPS, ROWS, Shader, global_of};
use crate::resolved::Resolved;
use crate::tables::{OPERATIONS, Op};

/// The bit of a barrier's mode, or of its semantics, that makes a group's threads wait for each other.
const SYNCHRONIZES_GROUP: i64 = 1;

/// The module's reader bounds how deeply types nest.
#[derive(Clone, Copy)]
pub struct TypeIn<'a>(pub &'a Module, pub TypeId);

impl Type for TypeIn<'_> {
    fn number(self) -> u32 {
        index(self.1) as u32
    }

    fn members(self) -> Members {
        match self.0.shape(self.1) {
            Shape::Array(length, _) | Shape::Vector(length, _) => Members::Alike(*length),
            Shape::Struct(_, members) => Members::Distinct(members.len()),
            _ => Members::None,
        }
    }

    fn member(self, position: usize) -> Self {
        Self(self.0, self.0.shape(self.1).member(position as u64).copied().unwrap_or(self.1))
    }
}

/// What the functions of a module share.
pub struct Tables {
    pub parts: Parts,
    /// The analysis's number for each source that some function names.
    pub numbers: FxHashMap<Source, Global>,
    /// The instructions that have the attachment `!dx.nonuniform`.
    pub marked: FxHashSet<usize>,
}

/// Whether a global is a static variable, of which each thread has its own copy.
pub fn is_static(shader: &Shader, position: usize) -> bool {
    let global = &shader.module.globals[position];
    global.space == 0 && !global.is_constant && !shader.resource_of_global.contains_key(&position)
}

pub fn is_barrier(module: &Module, op: Op, operands: &[ValueId]) -> bool {
    matches!(
        op,
        Op::Barrier | Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle
    ) && operands.last().and_then(|&mode| module.int(mode)).is_some_and(|mode| mode & SYNCHRONIZES_GROUP != 0)
}

/// What picks the descriptor of the handle that an operation creates, if that is computed and has no mark.
pub fn unmarked_index(
    module: &Module,
    marked: &FxHashSet<usize>,
    op: Op,
    operands: &[ValueId],
) -> Option<ValueId> {
    let is_computed =
        |id: ValueId| matches!(module.values[id].kind, ValueKind::Result(_) | ValueKind::Argument(_));
    match (op, operands) {
        (Op::CreateHandle, &[_, _, index, mark])
        | (Op::CreateHandleFromBinding, &[_, index, mark])
        | (Op::CreateHandleFromHeap, &[index, _, mark]) => {
            (is_computed(index) && module.int(mark) == Some(0)).then_some(index)
        }
        // A library loads the resource from an array, and marks the pointer to its element.
        (Op::CreateHandleForLib, &[loaded]) => {
            let (Opcode::Load(_), &[pointer]) = module.definition(loaded)? else { return None };
            let ValueKind::Result(position) = module.values[pointer].kind else { return None };
            let (Opcode::ElementPointer, [_, indices @ ..]) = module.definition(pointer)? else {
                return None;
            };
            let is_open = indices.iter().copied().any(is_computed) && global_of(module, pointer).is_some();
            (is_open && !marked.contains(&position)).then_some(pointer)
        }
        _ => None,
    }
}

fn action_of(store: Store) -> Action {
    Action::Store(store.region.root)
}

/// A function, as the analysis asks about it. A [`Value`] is an instruction's position in the module. The numbers after
/// those stand for the module's other values.
pub struct Function<'a> {
    pub shader: &'a Shader,
    pub module: &'a Module,
    /// Its position among the module's functions.
    pub position: usize,
    pub body: Range<usize>,
    pub setting: &'a Setting,
    pub tables: &'a Tables,
    pub outline: Outline,
}

impl<'a> Function<'a> {
    pub fn new(resolved: &'a Resolved, position: usize, setting: &'a Setting, tables: &'a Tables) -> Self {
        let shader = &resolved.shader;
        let module = &*shader.module;
        let body = module.functions[position].body.clone();
        let mut function = Self {
            shader,
            module,
            position,
            body: body.clone(),
            setting,
            tables,
            outline: Outline::default(),
        };
        let mut outline = Outline::new(body.len());
        if let &Shape::Function { result, .. } = module.shape(module.functions[position].ty)
            && *module.shape(result) != Shape::Void
        {
            outline.result_parts = tables.parts.count(TypeIn(module, result));
        }
        // A hull shader's patch-constant function runs as if it were called.
        let patch_function =
            shader.entry_of(position).and_then(|entry| entry.state.tessellation.patch_function);
        if let Some(&callee) = patch_function.and_then(|callee| resolved.ids.get(&callee)) {
            outline.push(
                Value(body.start as u32),
                Action::Call { callee: setting.callee(callee), arguments: Vec::new() },
            );
        }
        for (position, instruction) in body.clone().zip(&module.instructions[body]) {
            let at = Value(position as u32);
            let action = match (instruction.opcode, module.operands(instruction)) {
                (Opcode::Store(_), &[pointer, stored]) => {
                    function.store_through(pointer, function.value(stored)).map(action_of)
                }
                _ if let Some((op, operands)) = operation(module, instruction) => {
                    function.effect(at, op, operands)
                }
                (Opcode::Call { .. }, &[callee, ref arguments @ ..]) if !function.is_intrinsic(callee) => {
                    let argument =
                        |&id: &ValueId| Argument { value: function.value(id), region: function.region(id) };
                    let callee = resolved.callee(position).and_then(|callee| setting.callee(callee));
                    Some(Action::Call { callee, arguments: arguments.iter().map(argument).collect() })
                }
                _ => None,
            };
            if let Some(action) = action {
                outline.push(at, action);
            } else if instruction.opcode.ends_block() {
                outline.end_block(at);
            }
        }
        function.outline = outline;
        function
    }

    /// Whether a callee is one of LLVM's own, which mark lifetimes and debug information.
    pub fn is_intrinsic(&self, callee: ValueId) -> bool {
        matches!(self.module.values[callee].kind, ValueKind::Function(callee) if self.module.functions[callee].name.starts_with("llvm."))
    }

    pub fn value(&self, id: ValueId) -> Value {
        match self.module.values[id].kind {
            ValueKind::Result(position) if self.body.contains(&position) => Value(position as u32),
            _ => Value((self.module.instructions.len() + index(id)) as u32),
        }
    }

    pub fn type_of(&self, id: ValueId) -> TypeIn<'a> {
        TypeIn(self.module, self.module.values[id].ty)
    }

    pub fn number(&self, source: Source) -> Option<u32> {
        self.setting.global(*self.tables.numbers.get(&source)?)
    }

    /// What a pointer leads to, if that is memory of the thread's own.
    pub fn region(&self, pointer: ValueId) -> Option<Region> {
        let module = self.module;
        let Shape::Pointer(_, 0) = module.type_of(pointer) else { return None };
        let base = |&id: &ValueId| match module.definition(id)? {
            (Opcode::ElementPointer | Opcode::Cast(_), &[base, ..]) => Some(base),
            _ => None,
        };
        let mut steps: Vec<_> = std::iter::successors(Some(pointer), base).take(MOST_POINTER_STEPS).collect();
        let variable = steps.pop()?;
        let root = match module.values[variable].kind {
            ValueKind::Argument(position) => Root::Pointee(position as u32),
            ValueKind::Global(position) => Root::Global(self.number(Source::Variable(position))?),
            ValueKind::Result(position) if module.instructions[position].opcode == Opcode::Alloca => {
                Root::Local(position as u32)
            }
            _ => return None,
        };
        let &Shape::Pointer(Some(target), _) = module.type_of(variable) else { return None };
        let parts = &self.tables.parts;
        let mut span = parts.whole(TypeIn(module, target));
        for step in steps.into_iter().rev() {
            match module.definition(step)? {
                (Opcode::ElementPointer, [_, first, indices @ ..]) if module.int(*first) == Some(0) => {
                    span = indices
                        .iter()
                        .fold(span, |span, &id| parts.member(span, module.int(id).map(i64::cast_unsigned)))
                }
                (Opcode::Cast(_), _) => span.is_exact = false,
                // The first index steps to a neighbour, which may be anywhere in the variable.
                _ => {
                    return Some(Region {
                        root,
                        parts: 0..parts.count(TypeIn(module, target)),
                        is_exact: false,
                    });
                }
            }
        }
        Some(Region { root, parts: span.parts, is_exact: span.is_exact })
    }

    pub fn store_through(&self, pointer: ValueId, value: Value) -> Option<Store> {
        Some(Store { region: self.region(pointer)?, pointer: self.value(pointer), value })
    }

    fn effect(&self, at: Value, op: Op, operands: &[ValueId]) -> Option<Action> {
        if is_barrier(self.module, op, operands) {
            Some(Action::Barrier)
        } else if OPERATIONS[op as usize].is_gradient {
            self.setting.follows_derivatives.then_some(Action::Derivative)
        } else if let Some(store) = self.store_of_operation(at, op, operands) {
            Some(action_of(store))
        } else {
            let index = unmarked_index(self.module, &self.tables.marked, op, operands)?;
            Some(Action::Index(self.value(index), WHOLE))
        }
    }

    pub fn store_of_operation(&self, at: Value, op: Op, operands: &[ValueId]) -> Option<Store> {
        match (op, operands) {
            // What the shaders that it runs leave in the payload is the instruction's own value.
            (
                Op::TraceRay
                | Op::CallShader
                | Op::HitObject_TraceRay
                | Op::HitObject_Invoke
                | Op::HitObject_Attributes,
                &[.., payload],
            ) => self.store_through(payload, at),
            (
                Op::StoreOutput | Op::StorePatchConstant | Op::StoreVertexOutput | Op::StorePrimitiveOutput,
                &[_, row, _, stored, ..],
            ) if self.setting.follows_varyings => {
                let (source, part) = Source::of(self.shader, self.position, op, operands)?;
                let is_of_one_vertex = matches!(op, Op::StoreOutput | Op::StorePatchConstant);
                let root = if is_of_one_vertex { Root::Global } else { Root::Gathered }(self.number(source)?);
                let all = 0..(source.element(self.shader)?.rows.min(ROWS) * COLUMNS) as Part;
                let region =
                    Region { root, parts: part.map_or(all, |part| part..part + 1), is_exact: part.is_some() };
                Some(Store { region, pointer: self.value(row), value: self.value(stored) })
            }
            _ => None,
        }
    }
}
