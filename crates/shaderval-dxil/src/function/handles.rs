//! Follows a handle back to the resources that it may stand for.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use shaderval_dxil_syntax::{Opcode, Type, ValueId, ValueKind};

use super::Checker;
use crate::resources::{self, Properties};
use crate::tables::{Class, OPERATIONS, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// A position in the shader's resources.
    Resource(usize),
    Parameter(usize),
}

impl<'a> Checker<'a> {
    /// The operation that gives this value, and its operands after the opcode.
    pub(super) fn producer(&self, value: ValueId) -> Option<(Op, &'a [ValueId])> {
        let (Opcode::Call, &[callee, opcode, ref operands @ ..]) = self.module.definition(value)? else {
            return None;
        };
        let ValueKind::Function(callee) = self.module.values[callee].kind else { return None };
        let operation = OPERATIONS
            .get(self.module.int(opcode)? as usize)
            .filter(|operation| operation.operands.len() == operands.len() + 2)?;
        self.module.functions[callee].name.starts_with("dx.op.").then_some((operation.op, operands))
    }

    pub(super) fn words<const N: usize>(&self, constant: ValueId) -> Option<[u32; N]> {
        match &self.module.values[constant].kind {
            ValueKind::Zero => Some([0; N]),
            ValueKind::Aggregate(parts) if parts.len() == N => {
                Some(std::array::from_fn(|position| self.module.int(parts[position]).unwrap_or(0) as u32))
            }
            _ => None,
        }
    }

    fn at_register(&self, class: Class, space: u32, first: u32) -> Option<usize> {
        let position = self
            .shader
            .by_register
            .binary_search_by_key(&(class, space, first), |&(register, _)| register)
            .ok()?;
        Some(self.shader.by_register[position].1)
    }

    /// The resource of a handle that is created here.
    pub(super) fn created(&self, handle: ValueId) -> Option<usize> {
        let number = |value| self.module.int(value).map(|number| number as u32);
        match self.producer(handle) {
            Some((Op::CreateHandle, operands)) => {
                self.shader.by_id.get(&(Class::of(number(operands[0])?)?, number(operands[1])?)).copied()
            }
            Some((Op::CreateHandleForLib, operands)) => {
                self.shader.by_global.get(&resources::global_of(self.module, operands[0])?).copied()
            }
            Some((Op::CreateHandleFromBinding, operands)) => self
                .words(operands[0])
                .and_then(|[first, _, space, class]| self.at_register(Class::of(class)?, space, first)),
            _ => {
                let bound = resources::bound_by(
                    self.module,
                    self.module.type_of(handle),
                    self.module.definition(handle)?.1,
                )?;
                self.at_register(bound.properties.class, bound.space, bound.first)
            }
        }
    }

    pub(super) fn properties(&self, handle: ValueId) -> Option<Properties> {
        match self.producer(handle)? {
            (Op::AnnotateHandle, operands) => self.words(operands[1]).map(Properties::unpack),
            _ => self.created(handle).map(|position| self.shader.resources[position].properties),
        }
    }

    pub(super) fn is_handle(&self, value: ValueId) -> bool {
        matches!(self.module.type_of(value), Type::Target(..))
            || matches!(self.module.type_of(value), Type::Struct(name, _) if name == "dx.types.Handle")
    }

    /// Through annotations, phis and selects.
    pub(super) fn origins(&mut self, handle: ValueId) -> Vec<Origin> {
        let (mut origins, mut seen, mut open) = (FxHashSet::default(), FxHashSet::default(), vec![handle]);
        while let Some(value) = open.pop() {
            match (self.module.definition(value), self.producer(value), &self.module.values[value].kind) {
                _ if !seen.insert(value) => {}
                _ if let Some(known) = self.origins.get(&value) => origins.extend(known),
                (Some((Opcode::Phi | Opcode::Select, operands)), ..) => open.extend(operands),
                (_, Some((Op::AnnotateHandle, operands)), _) => open.push(operands[0]),
                (_, _, &ValueKind::Argument(position)) => _ = origins.insert(Origin::Parameter(position)),
                _ => origins.extend(self.created(value).map(Origin::Resource)),
            }
        }
        self.origins.entry(handle).insert_entry(origins.into_iter().collect()).get().clone()
    }

    pub(super) fn update_counter(&mut self, handle: ValueId, step: ValueId) {
        let Some(step) = self.module.int(step) else { return };
        for origin in self.origins(handle) {
            self.summary.counters.push((origin, step == 1, self.position));
        }
    }
}
