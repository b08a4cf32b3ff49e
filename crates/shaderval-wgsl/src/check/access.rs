//! Indices, members and swizzles.

use shaderval_wgsl_syntax::{ExpressionId, Span};

use super::{Checker, Operand, Part, Phase};
use crate::finding::{Checked, hint};
use crate::rules;
use crate::types::{Count, Scalar, Type};
use crate::value::Value;

impl Checker<'_> {
    /// A pointer stands for what it points to.
    fn composite(&mut self, id: ExpressionId) -> Checked<Operand> {
        let mut base = self.expression(id)?;
        if let Type::Pointer(view, target) = &base.ty {
            (base.reference, base.ty) = (Some(*view), Type::clone(target));
        }
        Ok(base)
    }

    pub(super) fn index(&mut self, base_id: ExpressionId, index_id: ExpressionId) -> Checked<Operand> {
        let (base, index) = (self.composite(base_id), self.value(index_id));
        let (mut base, mut index, span) = (base?, index?, self.span(index_id));
        ensure!(
            in self,
            index.ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::ACCESS @ span,
            "an index must be `i32` or `u32`, but this is `{}`",
            index.ty
        );
        self.make_concrete(&mut index, index_id)?;
        if index.phase != Phase::Constant {
            self.make_concrete(&mut base, base_id)?;
        }
        let Some((element, count)) = base.ty.indexed() else {
            fail!(in self, rules::ACCESS @ self.span(base_id), "`{}` cannot be indexed", base.ty);
        };
        let mut value = None;
        if let Some(position) = index.int() {
            let is_inside = position >= 0 && count.known().is_none_or(|count| position < count.into());
            let phase = if matches!(count, Count::Override { .. }) && position >= 0 {
                Phase::Pipeline
            } else {
                index.phase
            };
            self.require(phase, span, is_inside, || format!("index {position} is outside `{}`", base.ty))?;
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
        let (base, name, span) = (self.composite(base_id)?, self.text(token), Span::of(token));
        let (position, ty) = match &base.ty {
            &Type::Vector(width @ 2.., scalar) => return self.swizzle(base, width, scalar, token),
            Type::Struct(whole) => {
                let Some(position) = whole.position(name) else {
                    let names = whole.members.iter().map(|member| &*member.name);
                    fail!(in self, rules::ACCESS @ span, "`{}` has no member `{}`; {}", base.ty, name, hint(name, names));
                };
                (position, whole.members[position].ty.clone())
            }
            &Type::Pair(pair, width, scalar) => match pair.members(width, scalar) {
                [(own, ty), _] if own == name => (0, ty),
                [_, (own, ty)] if own == name => (1, ty),
                _ => fail!(in self, rules::ACCESS @ span, "`{}` has no member `{}`", base.ty, name),
            },
            ty => fail!(in self, rules::ACCESS @ span, "`{}` has no members", ty),
        };
        let value = base.value.as_ref().map(|whole| whole.element(position, &ty));
        Ok(Operand { ty, value, ..base })
    }

    fn swizzle(&mut self, base: Operand, width: u8, scalar: Scalar, token: u32) -> Checked<Operand> {
        let (name, span) = (self.text(token), Span::of(token));
        let letters = if matches!(name.as_bytes()[0], b'w'..=b'z') { b"xyzw" } else { b"rgba" };
        ensure!(
            in self,
            name.len() <= 4,
            rules::ACCESS @ span,
            "`{}` has no member `{}`; a swizzle has at most four letters",
            base.ty,
            name
        );
        let (mut positions, mut in_memory) = ([0; 4], 0);
        for (slot, letter) in name.bytes().enumerate() {
            let Some(position) = letters.iter().position(|&own| own == letter) else {
                fail!(
                    in self,
                    rules::ACCESS @ span,
                    "`{}` is no swizzle; its letters must all be from `xyzw`, or all from `rgba`"
                ,
                    name
                );
            };
            ensure!(
                in self,
                position < width.into(),
                rules::ACCESS @ span,
                "`{}` has no component `{}`",
                base.ty,
                char::from(letter)
            );
            positions[slot] = position;
            let original = if let Part::Swizzle { positions: outer, .. } = base.part {
                outer >> (2 * position) & 3
            } else {
                position as u8
            };
            in_memory |= original << (2 * slot);
        }
        let value = base.value.as_ref().map(|whole| match name.len() {
            1 => whole.lane(positions[0]).clone(),
            count => {
                positions[..count].iter().map(|&position| whole.lane(position).clone()).collect::<Value>()
            }
        });
        let width = if let Part::Swizzle { width, .. } = base.part { width } else { width };
        let part =
            if name.len() == 1 { Part::Component } else { Part::Swizzle { positions: in_memory, width } };
        Ok(Operand { ty: Type::Vector(name.len() as u8, scalar), value, part, ..base })
    }
}
