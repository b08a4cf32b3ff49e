//! The structs and constants of wgpu's native extensions, after wgpu's own descriptions of them.

use std::sync::{Arc, LazyLock};

use shaderval_engine::Key;
use shaderval_wgsl_syntax::Span;

use crate::types::Scalar::{Bool, F32};
use crate::types::{Io, Member, Shape, Struct, Type};

fn structure(name: &str, fields: &[(&str, Type)]) -> Type {
    let mut shape = Shape { align: 16, depth: 3, is_plain: true, ..Shape::default() };
    let member = |(name, ty): &(&str, Type)| {
        let offset = shape.size.next_multiple_of(ty.shape().align);
        shape.size = offset + ty.shape().size;
        shape.has_bool |= ty.shape().has_bool;
        Member { name: (*name).into(), span: Span::default(), ty: ty.clone(), offset, io: Io::default() }
    };
    let members = fields.iter().map(member).collect();
    Type::Struct(Arc::new(Struct::new(
        name,
        members,
        Shape { size: shape.stride(), ..shape },
        Key::of(&name),
    )))
}

const FLOAT: Type = Type::Vector(1, F32);

#[rustfmt::skip]
pub static RAY: LazyLock<Type> = LazyLock::new(|| structure("RayDesc", &[
    ("flags", Type::U32), ("cull_mask", Type::U32), ("tmin", FLOAT), ("tmax", FLOAT),
    ("origin", Type::Vector(3, F32)), ("dir", Type::Vector(3, F32)),
]));

#[rustfmt::skip]
pub static INTERSECTION: LazyLock<Type> = LazyLock::new(|| structure("RayIntersection", &[
    ("kind", Type::U32), ("t", FLOAT), ("instance_custom_data", Type::U32), ("instance_index", Type::U32),
    ("sbt_record_offset", Type::U32), ("geometry_index", Type::U32), ("primitive_index", Type::U32),
    ("barycentrics", Type::Vector(2, F32)), ("front_face", Type::Vector(1, Bool)),
    ("object_to_world", Type::Matrix(4, 3, F32)), ("world_to_object", Type::Matrix(4, 3, F32)),
]));

/// The first is 0, and the others are one bit each, in order.
#[rustfmt::skip]
pub const RAY_FLAGS: [&str; 11] = [
    "NONE", "FORCE_OPAQUE", "FORCE_NO_OPAQUE", "TERMINATE_ON_FIRST_HIT", "SKIP_CLOSEST_HIT_SHADER", "CULL_BACK_FACING",
    "CULL_FRONT_FACING", "CULL_OPAQUE", "CULL_NO_OPAQUE", "SKIP_TRIANGLES", "SKIP_AABBS",
];
pub const INTERSECTION_KINDS: [&str; 4] = ["NONE", "TRIANGLE", "GENERATED", "AABB"];
