//! Indices, members and swizzles.

use shaderval_wgsl_syntax::{ExpressionId, Span};

use super::checker::Checker;
use crate::finding::{Checked, Reported, with_choices};
use crate::global::{Operand, Part, Phase};
use crate::rules;
use crate::types::{Count, SWIZZLE_LETTERS, Scalar, Type};
use crate::value::Value;

const LONGEST_SWIZZLE: usize = 4;

impl Checker<'_> {
    /// A pointer stands for what it points to.
    fn composite(&mut self, id: ExpressionId) -> Checked<Operand> {
        let mut base = self.expression(id)?;
        if let Type::Pointer(view, target) = &base.ty {
            base.reference = Some(*view);
            base.ty = Type::clone(target);
        }
        Ok(base)
    }

    pub(super) fn index(&mut self, base_id: ExpressionId, index_id: ExpressionId) -> Checked<Operand> {
        let base = self.composite(base_id);
        let index = self.value(index_id);
        let mut base = base?;
        let mut index = index?;
        let span = self.span(index_id);
        ensure!(
            in self,
            index.ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::INDEX_TYPE @ span,
            "an index must be `i32` or `u32`, but this is `{}`",
            index.ty
        );
        self.make_concrete(&mut index, index_id)?;
        if index.phase != Phase::Constant {
            self.make_concrete(&mut base, base_id)?;
        }
        let Some((element, count)) = base.ty.indexed() else {
            fail!(in self, rules::NOT_INDEXABLE @ self.span(base_id), "`{}` cannot be indexed", base.ty);
        };
        let mut value = None;
        if let Some(position) = index.int() {
            let is_inside = position >= 0 && count.known().is_none_or(|count| position < count.into());
            let phase = if matches!(count, Count::Override { .. }) && position >= 0 {
                Phase::Pipeline
            } else {
                index.phase
            };
            self.require(
                phase,
                is_inside,
                || fault!(rules::INDEX_RANGE @ span, "index {} is outside `{}`", position, base.ty),
            )?;
            value = base
                .value
                .as_ref()
                .filter(|_| is_inside)
                .map(|whole| whole.element(position as usize, &element));
        }
        let part = if matches!(base.ty, Type::Vector(..)) { Part::Component } else { Part::Addressable };
        Ok(Operand { ty: element, phase: base.phase.max(index.phase), value, part, ..base })
    }

    pub(super) fn member(&mut self, base_id: ExpressionId, token: u32) -> Checked<Operand> {
        let base = self.composite(base_id)?;
        let name = self.text(token);
        let span = Span::of(token);
        let no_member = || fault!(rules::UNKNOWN_MEMBER @ span, "`{}` has no member `{}`", base.ty, name);
        let (position, ty) = match &base.ty {
            &Type::Vector(width @ 2.., scalar) => return self.swizzle(base, width, scalar, token),
            Type::Struct(whole) => {
                let Some(position) = whole.position(name) else {
                    let names = whole.members.iter().map(|member| &*member.name);
                    return Err(self.record(with_choices(no_member(), name, names)));
                };
                (position, whole.members[position].ty.clone())
            }
            &Type::Pair(pair, width, scalar) => match pair.members(width, scalar) {
                [(member, ty), _] if member == name => (0, ty),
                [_, (member, ty)] if member == name => (1, ty),
                [(first, _), (second, _)] => {
                    return Err(self.record(with_choices(no_member(), name, [first, second].into_iter())));
                }
            },
            ty => fail!(in self, rules::NO_MEMBERS @ span, "`{}` has no members", ty),
        };
        if ty.is_faulty() {
            return Err(Reported);
        }
        let value = base.value.as_ref().map(|whole| whole.element(position, &ty));
        Ok(Operand { ty, value, ..base })
    }

    /// The position that each letter of a swizzle selects.
    #[inline]
    fn swizzle_positions(&mut self, vector: &Type, width: u8, token: u32) -> Checked<[u8; LONGEST_SWIZZLE]> {
        let name = self.text(token);
        let span = Span::of(token);
        if name.len() > LONGEST_SWIZZLE {
            let finding = fault!(rules::SWIZZLE_LENGTH @ span, "`{}` has no member `{}`", vector, name);
            return Err(self.record(finding.hint("a swizzle has at most four letters")));
        }
        let [coordinates, colours] = SWIZZLE_LETTERS;
        let letters = if matches!(name.as_bytes()[0], b'w'..=b'z') { coordinates } else { colours };
        let mut positions = [0; LONGEST_SWIZZLE];
        for (slot, letter) in positions.iter_mut().zip(name.bytes()) {
            let Some(position) = letters.bytes().position(|known| known == letter) else {
                let finding = fault!(rules::SWIZZLE_LETTERS @ span, "`{}` is no swizzle", name);
                return Err(
                    self.record(finding.hint("its letters must all be from `xyzw`, or all from `rgba`"))
                );
            };
            *slot = position as u8;
            ensure!(
                in self,
                *slot < width,
                rules::SWIZZLE_RANGE @ span,
                "`{}` has no component `{}`",
                vector,
                char::from(letter)
            );
        }
        Ok(positions)
    }

    fn swizzle(&mut self, base: Operand, width: u8, scalar: Scalar, token: u32) -> Checked<Operand> {
        let positions = self.swizzle_positions(&base.ty, width, token)?;
        let count = self.text(token).len();
        let value = base.value.as_ref().map(|whole| match positions[..count] {
            [only] => whole.lane(only.into()).clone(),
            ref several => {
                several.iter().map(|&position| whole.lane(position.into()).clone()).collect::<Value>()
            }
        });
        let part = match base.part {
            _ if count == 1 => Part::Component,
            Part::Swizzle { positions: outer, width } => {
                Part::Swizzle { positions: positions.map(|position| outer[usize::from(position)]), width }
            }
            _ => Part::Swizzle { positions, width },
        };
        Ok(Operand { ty: Type::Vector(count as u8, scalar), value, part, ..base })
    }
}
