//! The making of handles, and the way back from a handle to the resources that it may stand for.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Opcode, Shape};

use super::body::{Leaf, Value};
use super::checker::Checker;
use super::summary::{CounterUpdate, Origin};
use crate::metadata::unlowered;
use crate::model::{Flags, Properties};
use crate::rules::{code, tolerated};
use crate::tables::{Class, Op, ResourceKind};

impl Checker<'_> {
    /// The position of the resource whose handle is created here.
    pub(super) fn created(&self, handle: Value) -> Option<usize> {
        let body = self.body;
        match self.producer(handle) {
            Some((Op::CreateHandle, &[class, id, ..])) => {
                self.resources.with_id(Class::of(body.unsigned(class)?)?, body.unsigned(id)?)
            }
            Some((Op::CreateHandleForLib, &[variable])) => match body.base(variable)? {
                &Leaf::Global { resource, .. } => resource,
                _ => None,
            },
            Some((Op::CreateHandleFromBinding, &[binding, ..])) => {
                let [first, _last, space, class] = body.words(binding)?;
                self.resources.at_register(Class::of(class)?, space, first)
            }
            Some(_) => None,
            None => {
                let &[callee, space, first, ..] = body.definition(handle)?.1 else { return None };
                body.function_name(callee).filter(|name| name.starts_with(unlowered::HANDLE_FROM_BINDING))?;
                let class = unlowered::class_of(&body.type_of(handle).shape)?;
                self.resources.at_register(class, body.unsigned(space)?, body.unsigned(first)?)
            }
        }
    }

    pub(super) fn properties(&self, handle: Value) -> Option<Properties> {
        match self.producer(handle)? {
            (Op::AnnotateHandle, &[_, annotation]) => self.body.words(annotation).map(Properties::unpack),
            _ => self.created(handle).map(|position| self.resources.all[position].properties),
        }
    }

    /// The properties of a handle that an operation works on.
    pub(super) fn used_handle(&mut self, handle: Value) -> Option<Properties> {
        let is_annotated = || matches!(self.producer(handle), Some((Op::AnnotateHandle, _)));
        let properties = self.properties(handle).filter(|_| self.target.minor < 6 || is_annotated());
        let is_from_library = matches!(self.producer(handle), Some((Op::CreateHandleForLib, _)));
        if properties.is_none() && is_from_library && self.properties(handle).is_some() {
            report!(self.findings, tolerated::BARE_HANDLE, "this handle is used without its annotation");
            return None;
        }
        // A handle that is created wrongly is reported there.
        let is_reported =
            || matches!(self.producer(handle), Some((Op::CreateHandle, _))) && self.target.minor < 6;
        expect!(
            self.findings,
            properties.is_some() || is_reported(),
            code::HandleNotFromCreateHandle,
            "this handle does not come straight from the operation that creates or annotates it"
        );
        properties
    }

    /// Whether a library makes this handle of an element of an array of resources.
    pub(super) fn is_from_array_variable(&self, handle: Value) -> bool {
        let Some((Op::CreateHandleForLib, &[loaded])) = self.producer(handle) else { return false };
        matches!(self.body.definition(loaded), Some((_, &[pointer])) if self.body.definition(pointer).is_some())
    }

    pub(super) fn is_handle(&self, value: Value) -> bool {
        let ty = self.body.type_of(value);
        matches!(ty.shape, Shape::Target(..)) || ty.dxil_name() == Some("Handle")
    }

    /// Through annotations, phis and selects.
    pub(super) fn origins(&mut self, handle: Value) -> Vec<Origin> {
        let mut origins = Vec::new();
        let mut seen = FxHashSet::default();
        let mut open = vec![handle];
        while let Some(value) = open.pop() {
            match (self.body.definition(value), self.producer(value), self.body.leaf(value)) {
                _ if !seen.insert(value) => {}
                _ if let Some(known) = self.origins.get(&value) => origins.extend(known),
                (Some((Opcode::Phi | Opcode::Select, operands)), ..) => open.extend(operands),
                (_, Some((Op::AnnotateHandle, &[inner, _])), _) => open.push(inner),
                (_, _, Some(&Leaf::Argument(position))) => origins.push(Origin::Parameter(position)),
                _ => origins.extend(self.created(value).map(Origin::Resource)),
            }
        }
        origins.sort_unstable();
        origins.dedup();
        self.origins.insert(handle, origins.clone());
        origins
    }

    pub(super) fn update_counter(&mut self, handle: Value, step: Value) {
        let Some(step) = self.body.int(step) else { return };
        for origin in self.origins(handle) {
            self.summary.counter_updates.push(CounterUpdate {
                origin,
                is_increment: step == 1,
                at: self.position,
            });
        }
    }

    /// `operands` come after the opcode.
    pub(super) fn check_handle_creation(&mut self, op: Op, operands: &[Value]) {
        let body = self.body;
        match (op, operands) {
            (Op::CreateHandle, &[class, id, register, _]) => {
                expect!(
                    self.findings,
                    self.target.minor < 6 && !self.target.is_library(),
                    code::OpcodeInInvalidFunction,
                    "CreateHandle is only for shader models up to 6.5, outside libraries"
                );
                let class = body.unsigned(class).and_then(Class::of);
                let Some(position) =
                    class.zip(body.unsigned(id)).and_then(|(class, id)| self.resources.with_id(class, id))
                else {
                    return report!(self.findings, code::OpConstRange, "no resource has this class and id");
                };
                let resource = &self.resources.all[position];
                let is_inside = match body.unsigned(register) {
                    Some(register) => (resource.first..=resource.last()).contains(&register),
                    None => resource.count != 1,
                };
                expect!(self.findings, is_inside, code::OpConstRange, "this is no register of {}", resource);
                self.note_handle(resource.properties);
            }
            (Op::CreateHandleFromBinding, &[binding, register, _])
                if let Some([first, last, _, class]) = body.words(binding) =>
            {
                let is_inside =
                    body.unsigned(register).is_none_or(|register| (first..=last).contains(&register));

                expect!(
                    self.findings,
                    is_inside && Class::of(class).is_some(),
                    code::OpConstRange,
                    "this binding has no such class or register"
                );
            }
            (Op::CreateHandleForLib, &[variable]) => {
                if let Some(&Leaf::Global { resource: Some(position), .. }) = body.base(variable) {
                    self.note_handle(self.resources.all[position].properties);
                }
            }
            (Op::CreateHandleFromHeap, &[_, is_sampler, _]) => {
                self.need(if body.int(is_sampler) == Some(0) {
                    Flags::RESOURCE_HEAP
                } else {
                    Flags::SAMPLER_HEAP
                })
            }
            (Op::AnnotateHandle, &[_, annotation])
                if let Some(properties) = body.words(annotation).map(Properties::unpack) =>
            {
                expect!(
                    self.findings,
                    properties.kind != ResourceKind::Invalid,
                    code::OpConstRange,
                    "this annotation names no kind of resource"
                );
                expect!(
                    self.findings,
                    !properties.is_reorder_coherent || self.target.minor >= 9,
                    code::ReorderCoherentRequiresSM69,
                    "`reordercoherent` needs shader model 6.9"
                );
                self.note_handle(properties);
            }
            _ => {}
        }
    }

    fn note_handle(&mut self, properties: Properties) {
        if properties.class == Class::Uav {
            self.need(
                Flags::UAVS_DO_NOT_ALIAS
                    | Flags::WRITABLE_MULTISAMPLED.when(properties.kind.is_multisampled()),
            );
        }
    }
}
