//! Calls of wgpu's ray and cooperative-matrix functions.

use super::builtin_calls::Call;
use super::checker::Checker;
use crate::builtins::NativeCall;
use crate::finding::Checked;
use crate::global::Operand;
use crate::limitations::{COMPUTE_ONLY, TRACES_RAYS};
use crate::predeclared::native::{INTERSECTION, RAY};
use crate::types::{Access, Count, Native, Role, Scalar, Space, Type};

fn pointee(operand: &Operand) -> Option<(Space, Access, &Type)> {
    if let Type::Pointer(view, target) = &operand.ty { Some((view.space, view.access, target)) } else { None }
}

fn native(operand: &Operand) -> Option<Native> {
    if let Type::Native(native) = operand.ty { Some(native) } else { None }
}

impl NativeCall {
    fn wanted(self) -> &'static str {
        match self {
            Self::Print => "a format in quotes, and its values",
            Self::Initialize => {
                "a pointer to a `ray_query`, an acceleration structure with the same tag, and a `RayDesc`"
            }
            Self::Generate => "a pointer to a `ray_query`, and an `f32`",
            Self::Proceed | Self::Command | Self::Intersection => "a pointer to a `ray_query`",
            Self::Vertices => "a pointer to a `ray_query<vertex_return>`",
            Self::Trace => "an acceleration structure, a `RayDesc`, and a pointer to a ray payload",
            Self::LoadTile => {
                "a cooperative matrix type, a pointer to its numbers, and perhaps a `u32` stride"
            }
            Self::StoreTile => {
                "a cooperative matrix, a writable pointer to its numbers, and perhaps a `u32` stride"
            }
            Self::MultiplyAdd => "cooperative matrices of one size, in the roles A, B and C",
        }
    }

    /// `None` if the arguments do not fit. `target` is the template argument.
    fn result(self, arguments: &[Operand], target: &Type) -> Option<Type> {
        let query = arguments.first().and_then(pointee).and_then(|(_, _, ty)| match *ty {
            Type::Native(Native::RayQuery { returns_vertices }) => Some(returns_vertices),
            _ => None,
        });
        let is_stride =
            |rest: &[Operand]| rest.len() < 2 && rest.iter().all(|stride| stride.ty.converts_to(&Type::U32));
        let holds = |pointer: &Operand, tile: Option<Native>| match (pointee(pointer), tile) {
            (Some((_, access, &Type::Vector(_, found))), Some(Native::Tile { scalar, .. }))
                if found == scalar =>
            {
                Some(access)
            }
            _ => None,
        };
        match (self, arguments) {
            (Self::Initialize, [_, scene, ray]) => {
                let Native::Scene { returns_vertices } = native(scene)? else { return None };
                (query? <= returns_vertices && ray.ty == *RAY).then_some(Type::Void)
            }
            (Self::Generate, [_, distance]) => {
                query.and(distance.ty.converts_to(&Type::Vector(1, Scalar::F32)).then_some(Type::Void))
            }
            (Self::Proceed, [_]) => query.map(|_| Type::BOOL),
            (Self::Command, [_]) => query.map(|_| Type::Void),
            (Self::Intersection, [_]) => query.map(|_| INTERSECTION.clone()),
            (Self::Vertices, [_]) => {
                query?.then(|| Type::array(Type::Vector(3, Scalar::F32), Count::Fixed(3)))
            }
            (Self::Trace, [scene, ray, payload]) => {
                let is_payload = matches!(pointee(payload)?.0, Space::RayPayload | Space::IncomingPayload);
                (matches!(native(scene)?, Native::Scene { .. }) && ray.ty == *RAY && is_payload)
                    .then_some(Type::Void)
            }
            (Self::LoadTile, [pointer, rest @ ..]) if is_stride(rest) => {
                holds(pointer, native(&Operand::at_run_time(target.clone()))).map(|_| target.clone())
            }
            (Self::StoreTile, [tile, pointer, rest @ ..]) if is_stride(rest) => {
                (holds(pointer, native(tile))? != Access::Read).then_some(Type::Void)
            }
            (Self::MultiplyAdd, [_, _, sum]) => {
                let Native::Tile { size, .. } = native(sum)? else { return None };
                let fits = |(tile, &wanted): (&Operand, &Role)| matches!(native(tile), Some(Native::Tile { size: found, role, .. }) if (found, role) == (size, wanted));
                arguments.iter().zip(Role::ALL).all(fits).then(|| sum.ty.clone())
            }
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn native_call(&mut self, call: &Call<'_>, kind: NativeCall, target: &Type) -> Checked<Type> {
        kind.extension().map_or(Ok(()), |extension| self.need(extension, call.span.start))?;
        match kind {
            NativeCall::Trace => self.limit(TRACES_RAYS, call.span.start),
            NativeCall::LoadTile | NativeCall::StoreTile | NativeCall::MultiplyAdd => {
                self.limit(COMPUTE_ONLY, call.span.start)
            }
            _ => {}
        }
        kind.result(call.arguments, target).ok_or_else(|| self.unfit(call, kind.wanted()))
    }
}
