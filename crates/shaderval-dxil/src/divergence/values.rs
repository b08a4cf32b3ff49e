//! Says what each part of a value is made from.

use shaderval_divergence::code::*;
use shaderval_divergence::parts::Span;
use shaderval_divergence::{Among, Variation};
use shaderval_dxil_syntax::{Binary, Instruction, Opcode, Shape, ValueId, ValueKind, id_at};

use super::outline::{Function, TypeIn};
use super::sources::{Source, operation};
use crate::model::global_of;
use crate::tables::Op;
use crate::types::space;

const COMPUTED: Variation = Variation::SELECTIVE;

/// Whether an operation tells of a ray or of its hit.
fn is_about_hit(op: Op) -> bool {
    use Op::*;
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    !matches!(op, RayQuery_RayFlags | RayQuery_RayTMin)
        && (within(InstanceID, HitKind)
            || within(WorldRayOrigin, WorldToObject)
            || within(RayTCurrent, CallShader)
            || within(RayQuery_Proceed, RayQuery_CommittedInstanceContributionToHitGroupIndex)
            || within(HitObject_TraceRay, HitObject_Attributes)
            || op == PrimitiveIndex)
}

impl Code for Function<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn block_of(&self, value: Value) -> BlockId {
        BlockId(self.module.instructions.get(value.0 as usize).map_or(0, |instruction| instruction.block))
    }

    fn exit(&self, end: Value, target: impl FnMut(BlockId)) -> Exit {
        let instruction = &self.module.instructions[end.0 as usize];
        let first = self.module.operands(instruction).first().copied();
        let mut targets = self.module.immediates(instruction);
        let exit = match (instruction.opcode, first.and_then(|first| self.module.int(first))) {
            (Opcode::Return, _) => return Exit::Return(first.map(|first| self.value(first))),
            (Opcode::Branch, Some(constant)) if targets.len() == 2 => {
                targets = if constant != 0 { &targets[..1] } else { &targets[1..] };
                Exit::Branch(None)
            }
            _ => Exit::Branch(first.map(|first| self.value(first))),
        };
        targets.iter().copied().map(BlockId).for_each(target);
        exit
    }

    fn loop_merge(&self, _: Value) -> Option<BlockId> {
        None
    }

    fn store(&self, at: Value) -> Option<Store> {
        let instruction = &self.module.instructions[at.0 as usize];
        if let (Opcode::Store(_), &[pointer, stored]) =
            (instruction.opcode, self.module.operands(instruction))
        {
            return self.store_through(pointer, self.value(stored));
        }
        let (op, operands) = operation(self.module, instruction)?;
        self.store_of_operation(at, op, operands)
    }

    fn ordinal(&self, value: Value) -> u32 {
        if self.body.contains(&(value.0 as usize)) { value.0 - self.body.start as u32 } else { 0 }
    }

    fn define(&self, value: Value, part: Part, definition: &mut Definition) -> Meaning {
        match self.module.instructions.get(value.0 as usize) {
            Some(instruction) => self.instruction(instruction, part, definition),
            None => match self.module.values[id_at(value.0 - self.module.instructions.len() as u32)].kind {
                ValueKind::Undef => Meaning::Undefined,
                ValueKind::Argument(position) => Meaning::Parameter(position as u32),
                _ => Meaning::Computed,
            },
        }
    }
}

impl Function<'_> {
    /// Adds the operands that are not constant. A vector as long as the result gives the same part.
    fn add_operands(
        &self,
        instruction: &Instruction,
        operands: &[ValueId],
        part: Part,
        drops: Variation,
        definition: &mut Definition,
    ) {
        let length =
            |shape: &Shape<_>| if let &Shape::Vector(length, _) = shape { Some(length) } else { None };
        let given = length(self.module.shape(instruction.ty));
        for &id in operands {
            if matches!(self.module.values[id].kind, ValueKind::Result(_) | ValueKind::Argument(_)) {
                let is_aligned = given.is_some() && given == length(self.module.type_of(id));
                definition.add(self.value(id), if is_aligned { part } else { WHOLE }, drops);
            }
        }
    }

    fn instruction(&self, instruction: &Instruction, part: Part, definition: &mut Definition) -> Meaning {
        let module = self.module;
        let operands = module.operands(instruction);
        let constant = || operands.iter().find_map(|&id| module.int(id)).map(i64::cast_unsigned);
        let number = |id: ValueId| module.int(id).map(i64::cast_unsigned);
        let members = || module.immediates(instruction).iter().map(|&index| Some(index.into()));
        let (meaning, drops) = match (instruction.opcode, operands) {
            _ if let Some((op, operands)) = operation(module, instruction) => {
                return self.operation(instruction, op, operands, part, definition);
            }
            (Opcode::Call { .. }, &[callee, ..]) if !self.is_intrinsic(callee) => return Meaning::Call,
            (Opcode::Phi, _) => {
                let incoming = |(&id, &block)| {
                    (Operand::Incoming(BlockId(block), self.value(id), part), Variation::NONE)
                };
                definition.operands.extend(operands.iter().zip(module.immediates(instruction)).map(incoming));
                return Meaning::Phi;
            }
            (Opcode::Load(_), &[pointer]) => return self.load(pointer, part, definition),
            (Opcode::AtomicUpdate(_) | Opcode::CompareExchange { .. }, _) => {
                definition.own = Variation::VARYING;
                return Meaning::Computed;
            }
            (Opcode::ExtractValue, &[whole]) => return self.extract(whole, members(), part, definition),
            (Opcode::ExtractElement, &[whole, index]) => {
                self.add_operands(instruction, &[index], WHOLE, COMPUTED, definition);
                return self.extract(whole, [number(index)], part, definition);
            }
            (Opcode::InsertValue, &[whole, new]) => {
                return self.insert(whole, new, members(), part, definition);
            }
            (Opcode::InsertElement, &[whole, new, index]) => {
                self.add_operands(instruction, &[index], WHOLE, Variation::EVIDENCE, definition);
                return self.insert(whole, new, [number(index)], part, definition);
            }
            (Opcode::Shuffle, _) => {
                self.add_operands(instruction, operands, WHOLE, Variation::EVIDENCE, definition);
                return Meaning::Computed;
            }
            (Opcode::ElementPointer, _) => (Meaning::Copy, Variation::NONE),
            (Opcode::Cast(_), _) => (Meaning::Computed, Variation::NONE),
            (Opcode::Compare(predicate), _) if predicate.is_integer_equality() => {
                (Meaning::Equality, Variation::NONE)
            }
            (Opcode::Compare(_), _) if let Some(bound) = constant() => {
                (Meaning::Computed, COMPUTED | Variation::below_bound(Some(bound)))
            }
            (Opcode::Compare(predicate), _) if !predicate.is_float() => (Meaning::Difference, COMPUTED),
            (Opcode::Binary(Binary::Add), _) => (Meaning::Sum, COMPUTED),
            (Opcode::Binary(Binary::Subtract), _) => (Meaning::Difference, COMPUTED),
            (Opcode::Binary(_), _) if *module.shape(instruction.ty) == Shape::Int(1) => {
                (Meaning::Computed, Variation::NONE)
            }
            (Opcode::Binary(binary), &[_, right]) => {
                let coarsening = match binary {
                    Binary::UnsignedDivide | Binary::SignedDivide => Variation::below_divisor(number(right)),
                    Binary::LogicalShiftRight | Binary::ArithmeticShiftRight => {
                        Variation::below_divisor(number(right).and_then(|bits| 1u64.checked_shl(bits as u32)))
                    }
                    Binary::And if let Some(mask) = constant() => Variation::below_divisor(Some(mask)),
                    _ => Variation::NONE,
                };
                (Meaning::Computed, COMPUTED | coarsening)
            }
            _ => (Meaning::Computed, COMPUTED),
        };
        if let Opcode::Binary(Binary::And | Binary::Or) = instruction.opcode {
            definition.own = self.reduction(operands);
        }
        self.add_operands(instruction, operands, part, drops, definition);
        meaning
    }

    /// [`Variation::REDUCED`], if an instruction that merges these operands takes one from group-shared memory.
    fn reduction(&self, operands: &[ValueId]) -> Variation {
        let module = self.module;
        let is_shared = |&id: &ValueId| matches!(module.definition(id), Some((Opcode::Load(_), &[pointer])) if matches!(module.type_of(pointer), Shape::Pointer(_, space::GROUP_SHARED)));
        let has_constant = operands.iter().any(|&id| module.definition(id).is_none());
        if operands.iter().any(is_shared) && !has_constant { Variation::REDUCED } else { Variation::NONE }
    }

    fn span(&self, whole: ValueId, indices: impl IntoIterator<Item = Option<u64>>) -> Span<TypeIn<'_>> {
        let parts = &self.tables.parts;
        indices.into_iter().fold(parts.whole(self.type_of(whole)), |span, index| parts.member(span, index))
    }

    fn extract(
        &self,
        whole: ValueId,
        indices: impl IntoIterator<Item = Option<u64>>,
        part: Part,
        definition: &mut Definition,
    ) -> Meaning {
        let Span { parts, is_exact, .. } = self.span(whole, indices);
        for (cell, drops) in (Region { root: Root::Result, parts, is_exact }).cells(part) {
            definition.add(self.value(whole), cell.part, drops);
        }
        Meaning::Copy
    }

    fn insert(
        &self,
        whole: ValueId,
        new: ValueId,
        indices: impl IntoIterator<Item = Option<u64>>,
        part: Part,
        definition: &mut Definition,
    ) -> Meaning {
        let Span { parts, is_exact, .. } = self.span(whole, indices);
        let count = self.tables.parts.count(self.type_of(whole));
        for part in if part < count { part..part + 1 } else { 0..count } {
            if !parts.contains(&part) {
                definition.add(self.value(whole), part, Variation::NONE);
            } else if is_exact {
                definition.add(
                    self.value(new),
                    if parts.len() == 1 { WHOLE } else { part - parts.start },
                    Variation::NONE,
                );
            } else {
                definition.add(self.value(whole), part, Variation::EVIDENCE);
                definition.add(self.value(new), WHOLE, Variation::EVIDENCE);
            }
        }
        Meaning::Copy
    }

    fn load(&self, pointer: ValueId, part: Part, definition: &mut Definition) -> Meaning {
        if let Some(region) = self.region(pointer) {
            definition.read(&region, part);
            if !region.is_exact {
                definition.add(self.value(pointer), WHOLE, COMPUTED);
            }
            return Meaning::Copy;
        }
        // Threads that read one place together get one value, unless they have a data race.
        definition.own = match self.module.type_of(pointer) {
            Shape::Pointer(_, space::GROUP_SHARED) => Variation::possible(Among::DRAW),
            _ if global_of(self.module, pointer).is_some() => Variation::NONE,
            _ => Variation::UNKNOWN,
        };
        definition.add(self.value(pointer), WHOLE, COMPUTED);
        Meaning::Lookup
    }

    fn operation(
        &self,
        instruction: &Instruction,
        op: Op,
        operands: &[ValueId],
        part: Part,
        definition: &mut Definition,
    ) -> Meaning {
        use Op::*;
        if let Some((source, part)) = Source::of(self.shader, self.position, op, operands)
            && let Some(number) = self.number(source)
        {
            // All rows of an element are interpolated alike.
            definition.operands.push((
                Operand::Cell(Cell { root: Root::Global(number), part: part.unwrap_or(0) }),
                Variation::NONE,
            ));
            self.add_operands(instruction, operands, WHOLE, COMPUTED, definition);
            if part.is_none() {
                definition.own = Variation::possible(Among::PRIMITIVES);
            }
            return Meaning::Copy;
        }
        let (meaning, own, drops) = match (op, operands) {
            (WaveIsFirstLane | WaveGetLaneIndex, _) => {
                (Meaning::Computed, Variation::VARYING | Variation::SELECTIVE, Variation::EVERYTHING)
            }
            (
                AtomicBinOp
                | AtomicCompareExchange
                | BufferUpdateCounter
                | WavePrefixOp
                | WavePrefixBitCount
                | WaveMatch
                | WaveMultiPrefixOp
                | WaveMultiPrefixBitCount
                | EvalSnapped
                | EvalSampleIndex
                | EvalCentroid
                | Coverage
                | InnerCoverage
                | GSInstanceID
                | DomainLocation
                | OutputControlPointID
                | IsHelperLane,
                _,
            ) => (Meaning::Computed, Variation::VARYING, Variation::EVERYTHING),
            _ if is_about_hit(op) => (Meaning::Computed, Variation::VARYING, Variation::EVERYTHING),
            (PrimitiveID | SampleIndex, _) => {
                (Meaning::Computed, Variation::evident(Among::PRIMITIVES), Variation::EVERYTHING)
            }
            (
                ViewID
                | RayFlags
                | RayTMin
                | RayQuery_RayFlags
                | RayQuery_RayTMin
                | LoadOutputControlPoint
                | CycleCounterLegacy
                | LoadInput
                | TempRegLoad
                | MinPrecXRegLoad,
                _,
            ) => (Meaning::Computed, Variation::UNKNOWN, Variation::EVIDENCE),
            (WaveAnyTrue | WaveAllTrue | WaveActiveBallot | WaveAllBitCount, _) => {
                (Meaning::Computed, Variation::NONE, Variation::WITHIN_SUBGROUP | COMPUTED)
            }
            (WaveActiveAllEqual | WaveReadLaneFirst | WaveActiveOp | WaveActiveBit, _) => {
                (Meaning::Computed, Variation::SELECTIVE, Variation::WITHIN_SUBGROUP)
            }
            (WaveReadLaneAt, &[read, lane]) => {
                definition.own = Variation::SELECTIVE;
                definition.add(self.value(read), part, Variation::WITHIN_SUBGROUP);
                definition.add(self.value(lane), WHOLE, COMPUTED);
                return Meaning::Computed;
            }
            (WaveGetLaneCount, _) => (Meaning::Computed, Variation::SIZED, Variation::EVERYTHING),
            (FMax | FMin | IMax | IMin | UMax | UMin, _) => {
                (Meaning::Computed, self.reduction(operands), COMPUTED)
            }
            (QuadReadLaneAt | QuadVote, _) => {
                (Meaning::Computed, Variation::NONE, Variation::WITHIN_QUAD | COMPUTED)
            }
            (
                CreateHandle
                | CreateHandleForLib
                | CreateHandleFromBinding
                | CreateHandleFromHeap
                | AnnotateHandle,
                _,
            ) => (Meaning::Computed, Variation::NONE, COMPUTED),
            (_, &[first, ..]) if self.shader.type_of(first).dxil_name() == Some("Handle") => {
                (Meaning::Lookup, Variation::NONE, COMPUTED)
            }
            _ => (Meaning::Computed, Variation::NONE, COMPUTED),
        };
        definition.own = own;
        if drops != Variation::EVERYTHING {
            self.add_operands(instruction, operands, part, drops, definition);
        }
        meaning
    }
}
