//! The standard WGSL that naga refuses. A check goes on after such a fault, as the code's meaning is clear.

use rustc_hash::FxHashSet;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::Span;

use super::builtin_calls::Call;
use super::checker::Checker;
use super::naga_oil::blame_import;
use crate::builtins::Class;
use crate::global::{Operand, Phase};
use crate::naga::{Trait, is_keyword, stays_abstract};
use crate::predeclared::Predeclared;
use crate::types::{Scalar, Space, Type};

/// Without the standard layout, arrays and structs in `uniform` begin at multiples of this many bytes.
const UNIFORM_ALIGNMENT: u64 = 16;

/// The first part of a type that breaks the older layout of uniforms, in words that follow "has no", and its cure.
fn uniform_obstacle(ty: &Type, seen: &mut FxHashSet<Key>) -> Option<(String, String)> {
    match ty {
        Type::Array(array) => match array.element.shape().stride() {
            _ if array.element.shape().is_faulty => None,
            stride if stride % UNIFORM_ALIGNMENT == 0 => uniform_obstacle(&array.element, seen),
            stride => Some((
                format!("array in `uniform` whose elements are {stride} bytes apart, as in `{ty}`"),
                "give the elements a size that is a multiple of 16, as `vec4f` has".into(),
            )),
        },
        Type::Bindings(array) => uniform_obstacle(&array.element, seen),
        Type::Struct(whole) if !whole.shape.is_faulty && seen.insert(whole.key) => {
            let mut earliest = 0;
            whole.members.iter().find_map(|member| {
                let is_composite = matches!(member.ty, Type::Struct(_) | Type::Array(_));
                if member.offset < earliest || is_composite && member.offset % UNIFORM_ALIGNMENT != 0 {
                    let (name, offset) = (&member.name, member.offset);
                    return Some((
                        format!(
                            "layout in `uniform` that puts `{name}` of `{}` at the offset {offset}",
                            whole.name
                        ),
                        format!("put `@align(16)` before `{name}`"),
                    ));
                }
                if let Type::Struct(inner) = &member.ty {
                    earliest = member.offset + inner.shape.size.next_multiple_of(UNIFORM_ALIGNMENT);
                }
                uniform_obstacle(&member.ty, seen)
            })
        }
        _ => None,
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn naga_lacks(&self, what: Trait) -> bool {
        what.is_lacking_in(self.view.settings.naga)
    }

    /// Whether only naga judges the shader, and does not make this demand.
    pub(super) fn naga_waives(&self, demand: Trait) -> bool {
        self.is_wgpu() && self.naga_lacks(demand)
    }

    /// `what` follows "has no".
    #[inline]
    pub(super) fn need_of_naga(&mut self, needed: Trait, span: Span, what: &str, hint: &'static str) {
        if self.naga_lacks(needed) {
            self.record(needed.lack(self.view.settings.naga, span, what).hint(hint));
        }
    }

    pub(super) fn check_parameter_for_naga(&mut self, ty: &Type, name: Span) {
        if let Type::Pointer(view, _) = ty
            && matches!(view.space, Space::Workgroup | Space::Storage | Space::Uniform)
        {
            let what = format!("parameter that points into `{}`", view.space);
            self.need_of_naga(
                Trait::Missing,
                name,
                &what,
                "name the variable in the function, or pass a value",
            );
        }
    }

    pub(super) fn check_uniform_for_naga(&mut self, ty: &Type, name: Span) {
        if let Some((what, hint)) = uniform_obstacle(ty, &mut FxHashSet::default()) {
            self.record(blame_import(
                Trait::Missing.lack(self.view.settings.naga, name, &what).hint(hint),
                ty,
            ));
        }
    }

    #[inline]
    pub(super) fn check_name_for_naga(&mut self, token: u32) {
        if self.naga_lacks(Trait::RedeclaresTypes) {
            let name = self.text(token);
            if is_keyword(name) && Predeclared::named(name, self.view.settings.dialect).is_some() {
                let what = format!("declaration that is named `{name}`");
                self.need_of_naga(Trait::RedeclaresTypes, Span::of(token), &what, "choose another name");
            }
        }
    }

    /// `given` is the type of number that the first argument had before it was converted.
    pub(super) fn check_call_for_naga(&mut self, call: &Call<'_>, given: Option<Scalar>, result: &Operand) {
        let (name, span) = (call.builtin.name, call.span);
        let is_abstract = result.ty.leaf().is_some_and(Scalar::is_abstract);
        let is_evaluated =
            result.phase == Phase::Constant && (self.needs_constant || is_abstract && stays_abstract(name));
        if is_evaluated && self.naga_lacks(Trait::Evaluates(name)) {
            let what = format!("constant form of `{name}`");
            self.need_of_naga(
                Trait::Evaluates(name),
                span,
                &what,
                "call it in a `let`, with typed arguments",
            );
        } else if name == "subgroupElect" {
            self.need_of_naga(
                Trait::Missing,
                span,
                "`subgroupElect`",
                "compare `subgroup_invocation_id` with 0",
            );
        } else if matches!(call.builtin.class, Class::Derivative) && given == Some(Scalar::AbstractInt) {
            self.need_of_naga(Trait::Missing, span, "derivative of an integer", "write it as a float");
        }
    }
}
