//! Module-scope declarations: aliases, structs and assertions.

use std::sync::Arc;

use shaderval_engine::Key;
use shaderval_wgsl_syntax::{ExpressionId, Field, ItemKind, Span};

use super::attributes::{Found, Kind, bearers};
use super::checker::{Checker, ForeignStruct};
use crate::finding::{Checked, Finding, Reported, renumbered};
use crate::global::{Declared, Global, Phase};
use crate::rules;
use crate::types::{Member, Shape, Struct, Type};
use crate::view::View;

const MOST_MEMBERS: usize = 16383;

/// The result of checking all of a declaration but a function's body.
pub struct Outcome {
    pub declared: Declared,
    /// Their tokens count from the declaration's first, unless they are among those of `foreign_structs`.
    pub findings: Vec<Finding>,
    pub foreign_structs: Vec<ForeignStruct>,
}

pub fn declaration(view: &View<'_>) -> Outcome {
    // An override adds its own value to the key.
    let key = Key::of(&(View { pipeline: None, ..view.clone() }, view.pipeline.is_some()));
    let mut checker = Checker::new(view, key);
    let global = checker.item().ok();
    let span = view.text.item.span;
    let relative = |token| if token <= span.end { token - span.start } else { token };
    Outcome {
        declared: Declared { key: checker.key, salt: view.salt, global },
        findings: checker.findings.into_iter().map(|finding| renumbered(finding, relative)).collect(),
        foreign_structs: checker.foreign_structs,
    }
}

impl<'a> Checker<'a> {
    fn item(&mut self) -> Checked<Global> {
        let item = self.view.text.item;
        let name = item.name_span();
        if !matches!(item.kind, ItemKind::Value(_) | ItemKind::Function(_) | ItemKind::Broken) {
            self.attributes(&item.attributes, &bearers::OTHER);
        }
        if !matches!(item.kind, ItemKind::Assert(_) | ItemKind::Broken) {
            self.check_name_for_naga(name.start);
        }
        match &item.kind {
            ItemKind::Value(declaration) => self.global_value(declaration, &item.attributes),
            ItemKind::Alias(ty) => self.ty(*ty).map(Global::Type),
            ItemKind::Struct(fields) => self.structure(fields, name).map(Global::Type),
            ItemKind::Function(function) if function.has_signature => {
                self.signature(item, function, name).map(|signature| Global::Function(Arc::new(signature)))
            }
            ItemKind::Assert(condition) => self.assertion(*condition).map(|()| Global::Assertion),
            ItemKind::Function(_) | ItemKind::Broken => Err(Reported),
        }
    }

    pub(super) fn assertion(&mut self, id: ExpressionId) -> Checked {
        let mut condition = self.early_value(id, Phase::Constant, "the condition")?;
        self.coerce(&mut condition, &Type::BOOL, id, "the condition")?;
        ensure!(
            in self,
            condition.int() != Some(0),
            rules::CONST_ASSERT @ self.span(id),
            "this assertion is false"
        );
        Ok(())
    }

    fn structure(&mut self, fields: &'a [Field], name: Span) -> Checked<Type> {
        ensure!(
            in self,
            fields.len() <= MOST_MEMBERS,
            rules::TOO_MANY_MEMBERS @ name,
            "a struct has at most {} members",
            MOST_MEMBERS
        );
        let mut shape = Shape { align: 1, is_plain: true, ..Shape::default() };
        let mut members = Vec::with_capacity(fields.len());
        for (position, field) in fields.iter().enumerate() {
            members.push(self.lay_out(field, position + 1 == fields.len(), &mut shape));
        }
        self.check_locations(&members);
        shape.size = shape.stride();
        let mut whole = Struct::new(self.text(name.start), members, shape, self.key);
        for Member { name, span, .. } in whole.repeated() {
            report!(self, rules::REPEATED_MEMBER @ *span, "the struct already has a member `{}`", name);
        }
        let shift = self.view.text.item.span.start.wrapping_neg();
        for member in &mut whole.members {
            member.span = member.span.shifted(shift);
            member.io = member.io.shifted(shift);
        }
        if self.view.settings.is_composed {
            whole.prepare_import(self.view.salt);
        }
        let ty = Type::Struct(Arc::new(whole));
        self.check_extent(&ty, name).map(|()| ty)
    }

    /// Appends a member to a struct's shape. A faulty one still takes its place, so that the others can be used.
    fn lay_out(&mut self, field: &'a Field, is_last: bool, whole: &mut Shape) -> Member {
        self.check_name_for_naga(field.name);
        let found = self.attributes(&field.attributes, &bearers::MEMBER);
        let ty = self.member_type(field, is_last).unwrap_or(Type::Faulty);
        let shape = ty.shape();
        let align = self.alignment(&found, &ty);
        let size = self.size(&found, &ty);
        let is_faulty = whole.is_faulty || shape.is_faulty || found.has_fault || align.and(size).is_err();
        let align = align.unwrap_or(shape.align);
        let offset = whole.size.next_multiple_of(align);
        *whole = Shape {
            size: offset + size.unwrap_or(shape.size),
            align: whole.align.max(align),
            depth: whole.depth.max(shape.depth + 1),
            has_bool: whole.has_bool | shape.has_bool,
            has_atomic: whole.has_atomic | shape.has_atomic,
            has_wide_atomic: whole.has_wide_atomic | shape.has_wide_atomic,
            longest_array: whole.longest_array.max(shape.longest_array),
            is_faulty,
            ..shape
        };
        Member {
            name: self.text(field.name).into(),
            span: Span::of(field.name),
            offset,
            io: self.io(&found, &ty),
            ty,
        }
    }

    fn member_type(&mut self, field: &Field, is_last: bool) -> Checked<Type> {
        let ty = self.ty(field.ty)?;
        let may_end = is_last && ty.shape().is_runtime_sized && matches!(ty, Type::Array(_));
        ensure!(
            in self,
            ty.shape().has_fixed_size() || may_end,
            rules::MEMBER_TYPE @ Span::of(field.name),
            "a member must be plain data of a fixed size, or last and an array, but this is `{}`",
            ty
        );
        Ok(ty)
    }

    fn alignment(&mut self, found: &Found<'a>, ty: &Type) -> Checked<u64> {
        let least = ty.shape().align;
        let Some(span) = found.span(Kind::Align) else { return Ok(least) };
        let align = self.number(found, Kind::Align, 1..=u32::MAX)?.map_or(least, u64::from);
        ensure!(
            in self,
            align.is_power_of_two(),
            rules::ALIGN_POWER @ span,
            "`@align` must be a power of two, but is {}",
            align
        );
        ensure!(
            in self,
            align >= least,
            rules::ALIGN_TOO_SMALL @ span,
            "`{}` needs an alignment of at least {}, but this is {}",
            ty,
            least,
            align
        );
        Ok(align)
    }

    fn size(&mut self, found: &Found<'a>, ty: &Type) -> Checked<u64> {
        let shape = ty.shape();
        let Some(span) = found.span(Kind::Size) else { return Ok(shape.size) };
        let size = self.number(found, Kind::Size, 1..=u32::MAX)?.map_or(shape.size, u64::from);
        ensure!(
            in self,
            !shape.is_runtime_sized,
            rules::SIZE_OF_UNSIZED @ span,
            "`{}` has no fixed size, so it takes no `@size`",
            ty
        );
        ensure!(
            in self,
            size >= shape.size,
            rules::SIZE_TOO_SMALL @ span,
            "`{}` takes {} bytes, but this is {}",
            ty,
            shape.size,
            size
        );
        Ok(size)
    }
}
