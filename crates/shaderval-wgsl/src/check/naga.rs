//! The standard WGSL that naga refuses. A check goes on after such a fault, as the code's meaning is clear.

use rustc_hash::FxHashSet;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Block, ExpressionId, ExpressionKind, List, Span, StatementKind, TokenKind};

use super::builtin_calls::Call;
use super::checker::Checker;
use super::naga_oil::blame_import;
use crate::builtins::{Class, Constraint};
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
            } else if name == "signed" {
                let what = "declaration that is named `signed`";
                self.need_of_naga(Trait::FreesSigned, Span::of(token), what, "choose another name");
            }
        }
    }

    /// Whether naga makes no code of a statement.
    fn is_silent(&mut self, statement: &StatementKind) -> bool {
        let value = match statement {
            StatementKind::Assert(_) => None,
            StatementKind::Declare(_, declaration) => declaration.initializer,
            &StatementKind::Assign { target: None, value, .. } => Some(value),
            _ => return false,
        };
        value.is_none_or(|id| {
            matches!(self.module.expressions[id].kind, ExpressionKind::Path(_))
                || self.note(id).is_none_or(|note| note.is_known_early)
        })
    }

    /// The place where some path through a block ends with no jump, even if that cannot be reached.
    fn open_end(&mut self, block: &Block) -> Option<Span> {
        let module = self.module;
        let mut statements = block.statements.iter().rev().map(|&id| &module.statements[id]);
        let Some(last) = statements.find(|statement| !self.is_silent(&statement.kind)) else {
            return Some(Span::of(block.span.start));
        };
        match &last.kind {
            StatementKind::Return(_)
            | StatementKind::Discard
            | StatementKind::Break
            | StatementKind::Continue => None,
            StatementKind::Block(inner) => self.open_end(inner),
            StatementKind::If(arms) if matches!(arms.last(), Some((None, _))) => {
                arms.iter().find_map(|(_, arm)| self.open_end(arm))
            }
            StatementKind::Switch(switch) => switch.cases.iter().find_map(|(_, case)| self.open_end(case)),
            _ => Some(Span::of(last.span.start)),
        }
    }

    /// For the body of a function that returns a value on every path that can be taken.
    pub(super) fn check_end_for_naga(&mut self, body: &Block) {
        if let Some(span) = self.open_end(body) {
            let what = "function with a result whose last statement is no `return`";
            self.need_of_naga(
                Trait::Missing,
                span,
                what,
                "end it with a `return`, even if that cannot be reached",
            );
        }
    }

    /// `closer` is the token that ends a list of arguments.
    #[inline]
    pub(super) fn check_comma_for_naga(&mut self, closer: u32) {
        if self.naga_lacks(Trait::TrailingCommas) && self.module.kind_at(closer - 1) == TokenKind::Comma {
            self.need_of_naga(
                Trait::TrailingCommas,
                Span::of(closer - 1),
                "comma at the end of this list",
                "remove it",
            );
        }
    }

    /// `template` is what stands after a `var`.
    #[inline]
    pub(super) fn check_space_for_naga(&mut self, template: List) {
        let Some(&last) = self.module.list(template).last().filter(|_| self.view.settings.naga.is_some())
        else {
            return;
        };
        let span = self.span(last);
        if self.is_in_function {
            self.need_of_naga(Trait::NamesFunctionSpace, span, "`var<function>`", "write only `var`");
        } else if self.module.kind_at(span.end) == TokenKind::Comma {
            self.check_comma_for_naga(span.end + 1);
        }
    }

    /// For the operands of something that is evaluated as a constant. `ty` is theirs.
    pub(super) fn check_zeros_for_naga(&mut self, operands: &[ExpressionId], ty: &Type) {
        let is_zero = |&&id: &&ExpressionId| {
            matches!(self.module.expressions[id].kind, ExpressionKind::Call(_, arguments)
                if arguments.is_empty())
        };
        if ty.leaf() == Some(Scalar::F16)
            && let Some(&zero) = operands.iter().find(is_zero)
        {
            let what = "arithmetic on this zero value";
            self.need_of_naga(
                Trait::EvaluatesZeroHalves,
                self.span(zero),
                what,
                "give it an argument, such as `0h`",
            );
        }
    }

    /// Both operands are constants, and are converted.
    pub(super) fn check_operation_for_naga(&mut self, operator: TokenKind, operands: [&Type; 2], span: Span) {
        let is_abstract = operands[0].leaf().is_some_and(Scalar::is_abstract);
        let (needed, what) = match operands {
            _ if !self.needs_constant && !is_abstract => return,
            [Type::Matrix(..), Type::Matrix(..) | Type::Vector(2.., _)]
            | [Type::Vector(2.., _), Type::Matrix(..)] => {
                (Trait::EvaluatesMatrices, "arithmetic on constant matrices")
            }
            [Type::Vector(_, Scalar::Bool), _] if matches!(operator, TokenKind::And | TokenKind::Or) => {
                (Trait::EvaluatesLogic, "constant form of this operator on `bool`")
            }
            _ => return,
        };
        self.need_of_naga(needed, span, what, "work it out in a `let`, with typed operands");
    }

    fn check_abstract_arguments(&mut self, call: &Call<'_>) {
        let is_too_large = |argument: &Operand| {
            argument.value.as_ref().is_some_and(|value| value.rounded_down(Scalar::F32).is_none())
        };
        let needed = Trait::EvaluatesAbstract(call.builtin.name);
        if self.naga_lacks(needed) && call.arguments.iter().any(is_too_large) {
            let what = format!("`{}` of numbers that do not fit in `f32`", call.builtin.name);
            self.need_of_naga(needed, call.span, &what, "scale them down");
        }
    }

    /// `given` are the types of number that the first two arguments had before they were converted.
    pub(super) fn check_call_for_naga(
        &mut self,
        call: &Call<'_>,
        given: [Option<Scalar>; 2],
        result: &Operand,
    ) {
        let (name, span) = (call.builtin.name, call.span);
        let is_abstract = result.ty.leaf().is_some_and(Scalar::is_abstract);
        let is_evaluated =
            result.phase == Phase::Constant && (self.needs_constant || is_abstract && stays_abstract(name));
        let takes_lane = matches!(
            call.builtin.constraint,
            Constraint::ConstantLane(_) | Constraint::Lane | Constraint::UniformLane
        );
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
        } else if matches!(call.builtin.class, Class::Derivative) && given[0] == Some(Scalar::AbstractInt) {
            self.need_of_naga(Trait::Missing, span, "derivative of an integer", "write it as a float");
        } else if takes_lane && given[1] != Some(Scalar::U32) {
            let what = format!("`{name}` whose second argument is no `u32`");
            self.need_of_naga(Trait::Missing, span, &what, "write it as in `1u`");
        } else if result.phase == Phase::Constant && is_abstract {
            self.check_abstract_arguments(call);
        } else if result.phase == Phase::Constant {
            self.check_zeros_for_naga(call.ids, &result.ty);
        }
    }
}
