//! Expressions that name types.

use std::sync::Arc;

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Path, Span};

use super::checker::Checker;
use crate::directives::only_in_wgpu;
use crate::extensions::Extension;
use crate::finding::{Checked, Finding, Wanted, change_to};
use crate::global::{Global, Phase};
use crate::naga::{Fault, Trait};
use crate::predeclared::{Generator, Predeclared};
use crate::rules;
use crate::types::Scalar::{self, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
use crate::types::{Access, Count, Dimension, MemoryView, Native, Role, Space, Texture, TextureKind, Type};
use crate::words::Words;

/// The specification promises 15.
const MOST_TYPE_DEPTH: u16 = 255;

impl Checker<'_> {
    pub(super) fn ty(&mut self, id: ExpressionId) -> Checked<Type> {
        let path = self.path(id, Wanted::Type)?;
        self.named_type(path, self.span(id))
    }

    fn path(&mut self, id: ExpressionId, wanted: Wanted) -> Checked<Path> {
        match self.module.expressions[id].kind {
            ExpressionKind::Path(path) => Ok(path),
            _ => {
                fail!(
                    in self,
                    rules::NAME_REQUIRED @ self.span(id),
                    "this is a value, but {} is needed here",
                    wanted
                )
            }
        }
    }

    /// Checks that the extension which a predeclared name needs is on.
    #[inline]
    fn unlocked(&mut self, path: Path) -> Checked {
        match self.predeclared(path).and_then(Predeclared::extension) {
            // Ray pipelines share the types of ray queries.
            Some(Extension::RayQuery) if self.view.settings.extensions.contains(Extension::RayPipeline) => {
                Ok(())
            }
            Some(extension) => self.need(extension, path.token),
            None => Ok(()),
        }
    }

    pub(super) fn named_type(&mut self, path: Path, span: Span) -> Checked<Type> {
        self.unlocked(path)?;
        if let Some(Predeclared::Generator(Generator::Buffer)) = self.predeclared(path) {
            self.need_of_naga(Trait::Missing, span, "type `buffer`", "use an array");
        }
        let ty = match (self.global(path)?, self.predeclared(path)) {
            (Some(Global::Type(ty)), _) | (_, Some(Predeclared::Type(ty))) => ty,
            (_, Some(&Predeclared::Generator(generator))) => return self.generate(generator, path, span),
            _ => return Err(self.misused(path, Wanted::Type)),
        };
        let need_halves = |checker: &mut Self| checker.need(Extension::F16, path.token);
        match ty {
            Type::Vector(1, F16) => need_halves(self)?,
            Type::Vector(_, F16) | Type::Matrix(_, _, F16) => {
                self.unless_tolerated(Fault::HalfAliasWithoutEnable, need_halves)?;
            }
            _ => {}
        }
        self.no_template(path).map(|()| self.type_here(ty, path.token))
    }

    fn enumerant<T>(
        &mut self,
        id: ExpressionId,
        wanted: Wanted,
        pick: impl Fn(&Predeclared) -> Option<T>,
    ) -> Checked<T> {
        let path = self.path(id, wanted)?;
        let found = self.predeclared(path).and_then(pick).ok_or_else(|| self.misused(path, wanted))?;
        if let Some(Predeclared::Space(Space::Immediate)) = self.predeclared(path) {
            let span = Span::of(path.token);
            if self.text(path.token) == Space::Immediate.word() {
                self.need_of_naga(
                    Trait::Immediates,
                    span,
                    "address space `immediate`",
                    "it is called `push_constant`",
                );
            } else if !self.naga_lacks(Trait::Immediates) {
                self.need_of_naga(
                    Trait::Missing,
                    span,
                    "address space `push_constant`",
                    "it is now called `immediate`",
                );
            }
        }
        self.unlocked(path).and_then(|()| self.no_template(path)).map(|()| found)
    }

    /// A word that has its meaning only as this template argument.
    fn word_in(&self, id: ExpressionId) -> Option<&str> {
        match self.module.expressions[id].kind {
            ExpressionKind::Path(path) if path.template.is_empty() => Some(self.text(path.token)),
            _ => None,
        }
    }

    fn returns_vertices(&mut self, tags: &[ExpressionId]) -> Checked<bool> {
        let Some(&id) = tags.first() else { return Ok(false) };
        ensure!(
            in self,
            self.word_in(id) == Some("vertex_return"),
            rules::RAY_TAG @ self.span(id),
            "only `vertex_return` can stand here"
        );
        self.need(Extension::VertexReturn, self.span(id).start).map(|()| true)
    }

    fn access_mode(&mut self, id: ExpressionId) -> Checked<Access> {
        if let ExpressionKind::Path(path) = self.module.expressions[id].kind
            && let Some(Predeclared::Generator(Generator::Atomic)) = self.predeclared(path)
        {
            return self.need_wgpu(path.token).and_then(|()| self.no_template(path)).map(|()| Access::Atomic);
        }
        self.enumerant(id, Wanted::Access, |name| {
            if let Predeclared::Access(access) = *name { Some(access) } else { None }
        })
    }

    pub(super) fn memory_view(
        &mut self,
        space: ExpressionId,
        access: Option<ExpressionId>,
    ) -> Checked<MemoryView> {
        let space = self.enumerant(space, Wanted::Space, |name| {
            if let Predeclared::Space(space) = *name { Some(space) } else { None }
        })?;
        let Some(id) = access else { return Ok(MemoryView { space, access: space.default_access() }) };
        let access = self.access_mode(id)?;
        ensure!(
            in self,
            space == Space::Storage,
            rules::STRAY_ACCESS_MODE @ self.span(id),
            "`{}` takes no access mode, as only `storage` does",
            space
        );
        ensure!(
            in self,
            access != Access::Write,
            rules::WRITE_ONLY_STORAGE @ self.span(id),
            "`storage` is `read` or `read_write`, never `write`"
        );
        Ok(MemoryView { space, access })
    }

    fn scalar_among(&mut self, id: ExpressionId, allowed: &[Scalar], path: Path) -> Checked<Scalar> {
        let ty = self.ty(id)?;
        self.scalar_of(&ty, id, allowed, path)
    }

    fn scalar_of(&mut self, ty: &Type, id: ExpressionId, allowed: &[Scalar], path: Path) -> Checked<Scalar> {
        let scalar = ty.as_scalar().filter(|scalar| allowed.contains(scalar));
        scalar.ok_or_else(|| {
            report!(
                self,
                rules::COMPONENT_TYPE @ self.span(id),
                "`{}` holds {}, not `{}`",
                self.text(path.token),
                shaderval_diagnostics::one_of(allowed.iter().filter(|scalar| self.is_wgpu() || !scalar.is_native())),
                ty
            )
        })
    }

    fn generate(&mut self, generator: Generator, path: Path, span: Span) -> Checked<Type> {
        let texture = |kind, dimension| Type::Texture(Texture { kind, dimension });
        let may_end_in_comma = matches!(
            (generator, self.module.list(path.template)),
            (Generator::Vector(_) | Generator::Matrix(..) | Generator::Array | Generator::Bindings, _)
                | (Generator::Pointer, [_, _, _])
                | (_, [])
        );
        if !may_end_in_comma {
            self.check_comma_for_naga(span.end - 1);
        }
        Ok(match (generator, self.module.list(path.template)) {
            (Generator::Vector(width), &[id]) => Type::Vector(
                width,
                self.scalar_among(id, &[F32, I32, U32, F16, Bool, I64, U64, F64, I16, U16], path)?,
            ),
            (Generator::Matrix(columns, rows), &[id]) => {
                Type::Matrix(columns, rows, self.scalar_among(id, &[F32, F16, F64], path)?)
            }
            (Generator::Atomic, &[id]) => self.atomic(id, path, span)?,
            (Generator::RayQuery, tags @ ([] | [_])) => {
                Type::Native(Native::RayQuery { returns_vertices: self.returns_vertices(tags)? })
            }
            (Generator::Scene, tags @ ([] | [_])) => {
                Type::Native(Native::Scene { returns_vertices: self.returns_vertices(tags)? })
            }
            (Generator::Tile(size), &[id, role])
                if let Some(role) = self.word_in(role).and_then(Role::named) =>
            {
                Type::Native(Native::Tile { size, scalar: self.scalar_among(id, &[F32, F16], path)?, role })
            }
            (Generator::Bindings, &[element, ref count @ ..]) if count.len() < 2 => {
                self.binding_array(element, count.first().copied(), span)?
            }
            (Generator::Texture(dimension), &[id]) => {
                texture(TextureKind::Sampled(self.scalar_among(id, &[F32, I32, U32], path)?), dimension)
            }
            (Generator::MultisampledTexture, &[id]) => texture(
                TextureKind::Multisampled(self.scalar_among(id, &[F32, I32, U32], path)?),
                Dimension::D2,
            ),
            (Generator::StorageTexture(dimension), &[format, access]) => {
                let format = self.enumerant(format, Wanted::Format, |name| {
                    if let Predeclared::Format(format) = *name { Some(format) } else { None }
                });
                let access = self.access_mode(access);
                texture(TextureKind::Storage(format?, access?), dimension)
            }
            (Generator::Array, &[element, ref count @ ..]) if count.len() < 2 => {
                let ty = self.ty(element);
                let count = count.first().map_or(Ok(Count::Runtime), |&id| self.count(id));
                self.array(ty?, count?, span)?
            }
            (Generator::Buffer, []) => Type::Buffer(Arc::new(Count::Runtime)),
            (Generator::Buffer, &[id]) => self.buffer(id, span)?,
            (Generator::Pointer, &[space, target, ref access @ ..]) if access.len() < 2 => {
                let view = self.memory_view(space, access.first().copied());
                let ty = self.ty(target)?;
                let view = view?;
                let check = |checker: &mut Self| checker.check_storable(&ty, view, checker.span(target));
                if ty.shape().has_fixed_size() {
                    self.unless_tolerated(Fault::PointerTarget, check)
                } else {
                    check(self)
                }?;
                Type::Pointer(view, Arc::new(ty))
            }
            (_, given) => return Err(self.record(self.wrong_template(generator, path, given.len(), span))),
        })
    }

    #[cold]
    fn wrong_template(&self, generator: Generator, path: Path, count: usize, span: Span) -> Box<Finding> {
        let form = match generator {
            Generator::Array | Generator::Bindings => "<T> or <T, count>",
            Generator::Tile(_) => "<T, A>, <T, B> or <T, C>",
            Generator::RayQuery | Generator::Scene => "<vertex_return>, or none",
            Generator::Buffer => "<size>",
            Generator::Pointer => "<space, T> or <space, T, access>",
            Generator::StorageTexture(_) => "<format, access>",
            _ => "<T>",
        };

        let name = self.text(path.token);
        let finding = fault!(
            rules::TEMPLATE_ARGUMENTS @ span,
            "`{}` takes the template arguments {}, but has {}",
            name,
            form,
            count
        );
        // In GLSL, such a name alone means floats.
        let of_floats = match (generator, count) {
            (Generator::Vector(_) | Generator::Matrix(..), 0) => format!("{name}f"),
            (Generator::Texture(_) | Generator::MultisampledTexture, 0) => format!("{name}<f32>"),
            _ => return finding,
        };
        finding.hint(format!("for floats, write `{of_floats}`")).fix(change_to(span, &of_floats))
    }

    fn atomic(&mut self, id: ExpressionId, path: Path, span: Span) -> Checked<Type> {
        let ty = self.ty(id)?;
        if ty == Type::Vector(2, U32) {
            return self.need(Extension::WideAtomics, self.span(id).start).map(|()| Type::WideAtomic);
        }
        match self.scalar_of(&ty, id, &[I32, U32, I64, U64, F32], path)? {
            F32 if !self.is_wgpu() => Err(self.record(only_in_wgpu(span, "atomic<f32>"))),
            scalar => Ok(Type::Atomic(scalar)),
        }
    }

    fn binding_array(
        &mut self,
        element: ExpressionId,
        count: Option<ExpressionId>,
        span: Span,
    ) -> Checked<Type> {
        let ty = self.ty(element)?;
        let count = count.map_or(Ok(Count::Runtime), |id| self.count(id))?;
        let is_resource = ty.is_handle()
            && !matches!(ty, Type::Texture(Texture { kind: TextureKind::External, .. }))
            || matches!(ty, Type::Struct(_));
        ensure!(
            in self,
            is_resource,
            rules::BINDING_ARRAY_ELEMENT @ span,
            "a binding array holds textures, samplers, acceleration structures or structs, not `{}`",
            ty
        );
        Ok(Type::bindings(ty, count))
    }

    fn buffer(&mut self, size: ExpressionId, span: Span) -> Checked<Type> {
        let count = self.count(size)?;
        let least_scalar = if self.view.settings.extensions.contains(Extension::F16) { F16 } else { F32 };
        let unit = least_scalar.size();
        let phase = if matches!(count, Count::Fixed(_)) { Phase::Constant } else { Phase::Pipeline };
        self.require(
            phase,
            count.known().is_none_or(|size| u64::from(size) % unit == 0),
            || fault!(rules::BUFFER_SIZE @ span, "a buffer's size must be a multiple of {}", unit),
        )?;
        Ok(Type::Buffer(Arc::new(count)))
    }

    pub(super) fn array(&mut self, element: Type, count: Count, span: Span) -> Checked<Type> {
        ensure!(
            in self,
            element.shape().has_fixed_size(),
            rules::ELEMENT_TYPE @ span,
            "an array's elements must be plain data of a fixed size, which `{}` is not",
            element
        );
        let ty = Type::array(element, count);
        self.check_extent(&ty, span).map(|()| ty)
    }

    pub(super) fn check_extent(&mut self, ty: &Type, span: Span) -> Checked {
        let shape = ty.shape();
        ensure!(
            in self,
            shape.depth <= MOST_TYPE_DEPTH,
            rules::DEEP_TYPE @ span,
            "types are nested more than {} deep",
            MOST_TYPE_DEPTH
        );
        ensure!(
            in self,
            shape.size <= u32::MAX.into(),
            rules::TYPE_SIZE @ span,
            "this type takes {} bytes, which is 4 GiB or more",
            shape.size
        );
        Ok(())
    }

    fn count(&mut self, id: ExpressionId) -> Checked<Count> {
        let mut count = self.early_value(id, Phase::Pipeline, "a size")?;
        let span = self.span(id);
        ensure!(
            in self,
            count.ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::COUNT_TYPE @ span,
            "a size must be an integer, but this is `{}`",
            count.ty
        );
        self.make_concrete(&mut count, id)?;
        let value = count.int();
        if let Some(value @ ..=0) = value {
            ensure!(
                in self,
                count.phase != Phase::Constant,
                rules::COUNT_RANGE @ span,
                "a size must be at least 1, but this is {}",
                value
            );
            self.require(
                count.phase,
                false,
                || fault!(rules::OVERRIDDEN_COUNT @ span, "this size is {}, but must be at least 1", value),
            )?;
        }
        let value = value.and_then(|value| u32::try_from(value).ok());
        let (key, offset) = match self.module.expressions[id].kind {
            ExpressionKind::Path(path) if let Some(named) = self.view.declared(path.token) => (named.key, 0),
            _ => (self.key, span.start - self.view.text.item.span.start),
        };
        Ok(match value {
            Some(value) if count.phase == Phase::Constant => Count::Fixed(value),
            None if count.is_unknown() => Count::Unknown,
            _ => Count::Override { origin: (key.0 as u64).wrapping_add(offset.into()), value },
        })
    }
}
