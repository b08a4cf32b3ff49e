//! Expressions that name types.

use std::sync::Arc;

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Path, Span};

use super::{Checker, Global, Phase};
use crate::extensions::Extension;
use crate::finding::Checked;
use crate::native::{Native, Role};
use crate::predeclared::{Generator, Predeclared};
use crate::rules;
use crate::texture::{Dimension, Texture, TextureKind};
use crate::types::{Access, Count, Scalar, Space, Type, View};

/// The specification promises 15.
const MOST_TYPE_DEPTH: u16 = 255;

impl Checker<'_> {
    pub(super) fn ty(&mut self, id: ExpressionId) -> Checked<Type> {
        let path = self.path(id, "a type")?;
        self.named_type(path, self.span(id))
    }

    fn path(&mut self, id: ExpressionId, wanted: &str) -> Checked<Path> {
        match self.module.expressions[id].kind {
            ExpressionKind::Path(path) => Ok(path),
            _ => {
                fail!(in self, rules::NAME @ self.span(id), "this is a value, but {} is needed here", wanted)
            }
        }
    }

    /// Checks that the extension which a predeclared name needs is on.
    #[inline]
    fn unlocked(&mut self, path: Path) -> Checked {
        match self.predeclared(path).and_then(Predeclared::extension) {
            // Ray pipelines share the types of ray queries.
            Some(Extension::RayQuery) if self.resolved.extensions.contains(Extension::RayPipeline) => Ok(()),
            Some(extension) => self.need(extension, path.token),
            None => Ok(()),
        }
    }

    pub(super) fn named_type(&mut self, path: Path, span: Span) -> Checked<Type> {
        self.unlocked(path)?;
        let ty = match (self.global(path)?, self.predeclared(path)) {
            (Some(Global::Type(ty)), _) | (_, Some(Predeclared::Type(ty))) => ty,
            (_, Some(&Predeclared::Generator(generator))) => return self.generate(generator, path, span),
            _ => return Err(self.misused(path, "a type")),
        };
        if matches!(ty, Type::Vector(_, Scalar::F16) | Type::Matrix(_, _, Scalar::F16)) {
            self.need(Extension::F16, path.token)?;
        }
        self.no_template(path).map(|()| ty.clone())
    }

    fn enumerant<T>(
        &mut self,
        id: ExpressionId,
        wanted: &str,
        pick: impl Fn(&Predeclared) -> Option<T>,
    ) -> Checked<T> {
        let path = self.path(id, wanted)?;
        let found = self.predeclared(path).and_then(pick).ok_or_else(|| self.misused(path, wanted))?;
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
            rules::TYPE @ self.span(id),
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
        self.enumerant(id, "an access mode", |name| {
            if let Predeclared::Access(access) = *name { Some(access) } else { None }
        })
    }

    pub(super) fn view(&mut self, space: ExpressionId, access: Option<ExpressionId>) -> Checked<View> {
        let space = self.enumerant(space, "an address space", |name| {
            if let Predeclared::Space(space) = *name { Some(space) } else { None }
        })?;
        let Some(id) = access else { return Ok(View { space, access: space.default_access() }) };
        let access = self.access_mode(id)?;
        ensure!(
            in self,
            space == Space::Storage,
            rules::ADDRESS_SPACE @ self.span(id),
            "only `storage` takes an access mode; `{}` does not"
        ,
            space
        );
        ensure!(
            in self,
            access != Access::Write,
            rules::ADDRESS_SPACE @ self.span(id),
            "`storage` is `read` or `read_write`, never `write`"

        );
        Ok(View { space, access })
    }

    fn scalar_among(&mut self, id: ExpressionId, allowed: &[Scalar], path: Path) -> Checked<Scalar> {
        let ty = self.ty(id)?;
        let scalar = ty.as_scalar().filter(|scalar| allowed.contains(scalar));
        scalar.ok_or_else(|| {
            report!(
                self,
                rules::TYPE @ self.span(id),
                "`{}` holds {}, not `{}`",
                self.text(path.token),
                shaderval_diagnostics::one_of(
                    allowed.iter().filter(|scalar| self.is_wgpu() || !scalar.is_native())
                ),
                ty
            )
        })
    }

    fn generate(&mut self, generator: Generator, path: Path, span: Span) -> Checked<Type> {
        use Scalar::{Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
        let texture = |kind, dimension| Type::Texture(Texture { kind, dimension });
        Ok(match (generator, self.module.list(path.template)) {
            (Generator::Vector(width), &[id]) => Type::Vector(
                width,
                self.scalar_among(id, &[F32, I32, U32, F16, Bool, I64, U64, F64, I16, U16], path)?,
            ),
            (Generator::Matrix(columns, rows), &[id]) => {
                Type::Matrix(columns, rows, self.scalar_among(id, &[F32, F16, F64], path)?)
            }
            (Generator::Atomic, &[id]) => {
                let scalar = self.scalar_among(id, &[I32, U32, I64, U64, F32], path)?;
                ensure!(
                    in self,
                    scalar != F32 || self.is_wgpu(),
                    rules::WGPU_DIALECT @ span,
                    "`atomic<f32>` is not standard WGSL, but wgpu's; pass `--wgsl-dialect wgpu`"

                );
                Type::Atomic(scalar)
            }
            (Generator::RayQuery, tags @ ([] | [_])) => {
                Type::Native(Native::RayQuery { returns_vertices: self.returns_vertices(tags)? })
            }
            (Generator::Scene, tags @ ([] | [_])) => {
                Type::Native(Native::Scene { returns_vertices: self.returns_vertices(tags)? })
            }
            (Generator::Tile(size), &[id, role])
                if let Some(Ok(role)) = self.word_in(role).map(str::parse::<Role>) =>
            {
                Type::Native(Native::Tile { size, scalar: self.scalar_among(id, &[F32, F16], path)?, role })
            }
            (Generator::Bindings, &[element, ref count @ ..]) if count.len() < 2 => {
                let (ty, count) =
                    (self.ty(element)?, count.first().map_or(Ok(Count::Runtime), |&id| self.count(id))?);
                let is_resource = ty.is_handle()
                    && !matches!(ty, Type::Texture(Texture { kind: TextureKind::External, .. }))
                    || matches!(ty, Type::Struct(_));
                ensure!(
                    in self,
                    is_resource,
                    rules::TYPE @ span,
                    "a binding array holds textures, samplers, acceleration structures or structs, not `{}`"
                ,
                    ty
                );
                Type::bindings(ty, count)
            }
            (Generator::Texture(dimension), &[id]) => {
                texture(TextureKind::Sampled(self.scalar_among(id, &[F32, I32, U32], path)?), dimension)
            }
            (Generator::MultisampledTexture, &[id]) => texture(
                TextureKind::Multisampled(self.scalar_among(id, &[F32, I32, U32], path)?),
                Dimension::D2,
            ),
            (Generator::StorageTexture(dimension), &[format, access]) => {
                let format = self.enumerant(format, "a texel format", |name| {
                    if let Predeclared::Format(format) = *name { Some(format) } else { None }
                })?;
                texture(TextureKind::Storage(format, self.access_mode(access)?), dimension)
            }
            (Generator::Array, &[element, ref count @ ..]) if count.len() < 2 => {
                let (ty, count) =
                    (self.ty(element), count.first().map_or(Ok(Count::Runtime), |&id| self.count(id)));
                self.array(ty?, count?, span)?
            }
            (Generator::Buffer, []) => Type::Buffer(Arc::new(Count::Runtime)),
            (Generator::Buffer, &[id]) => {
                let (count, unit) =
                    (self.count(id)?, if self.resolved.extensions.contains(Extension::F16) { 2 } else { 4 });
                let phase = if matches!(count, Count::Fixed(_)) { Phase::Constant } else { Phase::Pipeline };
                self.require(phase, span, count.known().is_none_or(|size| size % unit == 0), || {
                    format!("a buffer's size must be a multiple of {unit}")
                })?;
                Type::Buffer(Arc::new(count))
            }
            (Generator::Pointer, &[space, target, ref access @ ..]) if access.len() < 2 => {
                let (view, ty) = (self.view(space, access.first().copied())?, self.ty(target)?);
                self.check_storable(&ty, view, self.span(target))?;
                Type::Pointer(view, Arc::new(ty))
            }
            (_, given) => {
                let form = match generator {
                    Generator::Array | Generator::Bindings => "<T> or <T, count>",
                    Generator::Tile(_) => "<T, A>, <T, B> or <T, C>",
                    Generator::RayQuery | Generator::Scene => "<vertex_return>, or none",
                    Generator::Buffer => "<size>",
                    Generator::Pointer => "<space, T> or <space, T, access>",
                    Generator::StorageTexture(_) => "<format, access>",
                    _ => "<T>",
                };
                fail!(
                    in self,
                    rules::TYPE @ span,
                    "`{}` takes the template arguments {}, but has {}",
                    self.text(path.token),
                    form,
                    given.len()
                );
            }
        })
    }

    pub(super) fn array(&mut self, element: Type, count: Count, span: Span) -> Checked<Type> {
        ensure!(
            in self,
            element.shape().has_fixed_size(),
            rules::TYPE @ span,
            "an array's elements must be plain data of a fixed size, which `{}` is not"
        ,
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
            rules::LIMIT @ span,
            "types are nested more than {} deep"
        ,
            MOST_TYPE_DEPTH
        );
        ensure!(
            in self,
            shape.size <= u32::MAX.into(),
            rules::LIMIT @ span,
            "this type takes {} bytes, which is 4 GiB or more",
            shape.size
        );
        Ok(())
    }

    fn count(&mut self, id: ExpressionId) -> Checked<Count> {
        let (mut count, span) = (self.early_value(id, Phase::Pipeline, "a size")?, self.span(id));
        ensure!(
            in self,
            count.ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::TYPE @ span,
            "a size must be an integer, but this is `{}`",
            count.ty
        );
        self.make_concrete(&mut count, id)?;
        let value = count.int();
        if let Some(value @ ..=0) = value {
            ensure!(
                in self,
                count.phase != Phase::Constant,
                rules::TYPE @ span,
                "a size must be at least 1, but this is {}"
            ,
                value
            );
            self.require(count.phase, span, false, || {
                format!("this size is {value}, but must be at least 1")
            })?;
        }
        let value = value.and_then(|value| u32::try_from(value).ok());
        let (own, sight) = self.own();
        let (declaration, offset) = match self.module.expressions[id].kind {
            ExpressionKind::Path(path) if let Some(named) = self.item_named(path.token) => (named, 0),
            _ => (own, span.start - sight.item.span.start),
        };
        Ok(match value {
            Some(value) if count.phase == Phase::Constant => Count::Fixed(value),
            _ => Count::Override {
                origin: (self.resolved.key_of(declaration).0 as u64).wrapping_add(offset.into()),
                value,
            },
        })
    }

    /// What must hold of a variable's type, and of what a pointer points to.
    pub(super) fn check_storable(&mut self, ty: &Type, View { space, access }: View, span: Span) -> Checked {
        let shape = ty.shape();
        let obstacle = match (ty, space) {
            (Type::Buffer(size), Space::Storage | Space::Uniform)
                if matches!(**size, Count::Override { .. }) =>
            {
                "an override gives its size"
            }
            (Type::Buffer(_), Space::Storage | Space::Uniform | Space::Workgroup) => return Ok(()),
            (Type::Bindings(array), Space::Storage | Space::Uniform) => {
                return self.check_storable(&array.element, View { space, access }, span);
            }
            (Type::Native(Native::RayQuery { .. }), Space::Function | Space::Private) => return Ok(()),
            (Type::Native(Native::Tile { .. }), Space::Storage | Space::Uniform | Space::Immediate) => {
                "it has no layout that the host knows"
            }
            (Type::Atomic(Scalar::F32), Space::Workgroup) => "floating-point atomics are only for `storage`",
            _ if !shape.is_plain => "it is not plain data",
            (_, Space::Storage | Space::Uniform | Space::Immediate) if shape.has_bool => {
                "`bool` has no layout that the host knows"
            }
            (_, Space::Storage) if shape.has_atomic && access == Access::Read && !self.is_wgpu() => {
                "atomics need `read_write`"
            }
            _ if shape.has_atomic
                && !matches!(space, Space::Storage | Space::Workgroup | Space::TaskPayload) =>
            {
                "atomics are only for `storage` and `workgroup`"
            }
            _ if shape.is_override_sized && space != Space::Workgroup => "an override gives its length",
            (_, Space::Function | Space::Private) if shape.is_runtime_sized => "its size is not fixed",
            _ if self.is_wgpu() => return Ok(()),
            (_, Space::Immediate) if shape.longest_array > 0 => "it has an array",
            _ if shape.longest_array > 65535 && space != Space::Storage => {
                "only `storage` holds arrays of more than 65,535 elements"
            }
            _ => return Ok(()),
        };
        fail!(in self, rules::ADDRESS_SPACE @ span, "`{}` cannot be in the address space `{}`: {}", ty, space, obstacle);
    }
}
