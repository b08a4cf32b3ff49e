//! The types and names of wgpu's native extensions, after wgpu's own descriptions of them.

use std::fmt;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::Span;

use crate::builtins::NATIVE_BUILTINS;
use crate::check::Io;
use crate::predeclared::{Generator, Predeclared};
use crate::texture::TexelFormat;
use crate::types::Scalar::{self, Bool, F32, U32};
use crate::types::{Member, Shape, Space, Struct, Type};

words! {
    /// A cooperative matrix's place in `A * B + C`.
    Role { A = "A", B = "B", C = "C", }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native {
    RayQuery {
        returns_vertices: bool,
    },
    Scene {
        returns_vertices: bool,
    },
    /// A square cooperative matrix.
    Tile {
        size: u8,
        scalar: Scalar,
        role: Role,
    },
}

impl fmt::Display for Native {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tag = |returns_vertices| if returns_vertices { "<vertex_return>" } else { "" };
        match *self {
            Self::RayQuery { returns_vertices } => write!(out, "ray_query{}", tag(returns_vertices)),
            Self::Scene { returns_vertices } => {
                write!(out, "acceleration_structure{}", tag(returns_vertices))
            }
            Self::Tile { size, scalar, role } => write!(out, "coop_mat{size}x{size}<{scalar}, {role}>"),
        }
    }
}

fn structure(name: &str, fields: &[(&str, Type)]) -> Type {
    let mut shape = Shape { align: 16, depth: 3, is_plain: true, ..Shape::default() };
    let member = |(name, ty): &(&str, Type)| {
        let offset = shape.size.next_multiple_of(ty.shape().align);
        (shape.size, shape.has_bool) = (offset + ty.shape().size, shape.has_bool | ty.shape().has_bool);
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
const RAY_FLAGS: [&str; 11] = [
    "NONE", "FORCE_OPAQUE", "FORCE_NO_OPAQUE", "TERMINATE_ON_FIRST_HIT", "SKIP_CLOSEST_HIT_SHADER", "CULL_BACK_FACING",
    "CULL_FRONT_FACING", "CULL_OPAQUE", "CULL_NO_OPAQUE", "SKIP_TRIANGLES", "SKIP_AABBS",
];
const INTERSECTION_KINDS: [&str; 4] = ["NONE", "TRIANGLE", "GENERATED", "AABB"];

pub static NAMES: LazyLock<FxHashMap<String, Predeclared>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    let mut add = |parts: &[&str], meaning| _ = all.insert(parts.concat(), meaning);
    NATIVE_BUILTINS.iter().for_each(|builtin| add(&[builtin.name], Predeclared::Function(builtin)));
    for &scalar in Scalar::ALL.iter().filter(|scalar| scalar.is_native()) {
        add(&[scalar.word()], Predeclared::Type(Type::Vector(1, scalar)));
    }
    Space::ALL
        .iter()
        .filter(|space| space.is_native())
        .for_each(|&space| add(&[space.word()], Predeclared::Space(space)));
    add(&["push_constant"], Predeclared::Space(Space::Immediate));
    add(&[TexelFormat::R64.word()], Predeclared::Format(TexelFormat::R64));
    add(&["RayDesc"], Predeclared::Type(RAY.clone()));
    add(&["RayIntersection"], Predeclared::Type(INTERSECTION.clone()));
    (0..)
        .zip(RAY_FLAGS)
        .for_each(|(bit, name)| add(&["RAY_FLAG_", name], Predeclared::Constant(U32, (1 << bit) / 2)));
    (0..)
        .zip(INTERSECTION_KINDS)
        .for_each(|(kind, name)| add(&["RAY_QUERY_INTERSECTION_", name], Predeclared::Constant(U32, kind)));
    for (name, generator) in [
        ("binding_array", Generator::Bindings),
        ("ray_query", Generator::RayQuery),
        ("acceleration_structure", Generator::Scene),
        ("coop_mat8x8", Generator::Tile(8)),
        ("coop_mat16x16", Generator::Tile(16)),
    ] {
        add(&[name], Predeclared::Generator(generator));
    }
    all
});
