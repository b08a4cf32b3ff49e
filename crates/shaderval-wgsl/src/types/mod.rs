//! Types, their layout, and automatic conversions.

mod imported;
mod io;
mod native;
mod scalar;
mod shape;
mod texture;

use std::fmt;
use std::sync::Arc;

pub use io::{BuiltinValue, Direction, Interpolation, Io, Sampling};
pub use native::{Native, Role};
pub use scalar::{Access, MemoryView, Scalar, Space};
use shaderval_engine::Key;
use shaderval_wgsl_syntax::Span;
pub use shape::{Count, Shape};
pub use texture::{Dimension, FORMATS, TexelFormat, Texture, TextureKind};

/// The letters of a swizzle are all from one of these.
pub const SWIZZLE_LETTERS: [&str; 2] = ["xyzw", "rgba"];

/// An array type.
#[derive(Debug, PartialEq)]
pub struct Array {
    pub element: Type,
    pub count: Count,
    shape: Shape,
}

/// A member of a struct, with its place in memory.
#[derive(Debug)]
pub struct Member {
    pub name: Box<str>,
    /// Here and in `io`, the tokens of a finished struct count from its first.
    pub span: Span,
    pub ty: Type,
    pub offset: u64,
    pub io: Io,
}

/// A struct type.
#[derive(Debug)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
    /// The positions of the members, in the order of their names.
    by_name: Box<[u16]>,
    /// The key of its declaration.
    pub key: Key,
    pub shape: Shape,
    /// Under naga_oil, other files may see it differently.
    imported: Option<Imported>,
    /// It is what naga_oil's importers see of a struct, and has other offsets or another size than that.
    pub has_lost_layout: bool,
}

/// What naga_oil's importers see of a struct, if that differs from its declaration.
#[derive(Debug)]
struct Imported {
    /// The salt of the file that declares it.
    home: Key,
    whole: Arc<Struct>,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Struct {
    pub fn new(name: &str, members: Vec<Member>, shape: Shape, key: Key) -> Self {
        let mut by_name: Box<[u16]> = (0..members.len() as u16).collect();
        by_name.sort_by_key(|&position| order(&members[usize::from(position)].name));
        Self { name: name.to_owned(), members, by_name, key, shape, imported: None, has_lost_layout: false }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let found = self
            .by_name
            .binary_search_by_key(&order(name), |&position| order(&self.members[usize::from(position)].name));
        found.ok().map(|found| self.by_name[found].into())
    }

    /// The members whose names earlier ones have.
    pub fn repeated(&self) -> impl Iterator<Item = &Member> {
        let pairs = self
            .by_name
            .windows(2)
            .map(|pair| [pair[0], pair[1]].map(|position| &self.members[usize::from(position)]));
        pairs.filter(|[first, second]| first.name == second.name).map(|[_, second]| second)
    }
}

/// Most names differ in length, which is quicker to compare.
fn order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

/// The structs that built-in functions return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    Frexp,
    Modf,
    Exchange,
}

/// A type. A scalar is a vector of one component.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A scalar is a vector of width 1.
    Vector(u8, Scalar),
    /// Columns, then rows.
    Matrix(u8, u8, Scalar),
    Atomic(Scalar),
    /// `atomic<vec2<u32>>`, which stands for 64 bits.
    WideAtomic,
    Array(Arc<Array>),
    Struct(Arc<Struct>),
    Pair(Pair, u8, Scalar),
    Pointer(MemoryView, Arc<Type>),
    Sampler {
        compares: bool,
    },
    Texture(Texture),
    Buffer(Arc<Count>),
    /// wgpu's `binding_array`.
    Bindings(Arc<Array>),
    Native(Native),
    /// The result of a function that returns nothing.
    Void,
    /// The type of a member, a parameter or a result whose type has a fault. What depends on it reports nothing more.
    Faulty,
}

impl Type {
    pub const BOOL: Self = Self::Vector(1, Scalar::Bool);
    pub const U32: Self = Self::Vector(1, Scalar::U32);

    pub fn array(element: Self, count: Count) -> Self {
        let inner = element.shape();
        let length = if let Count::Fixed(length) = count { length } else { 1 };
        let shape = Shape {
            size: inner.stride().saturating_mul(length.into()),
            depth: inner.depth + 1,
            longest_array: inner.longest_array.max(length),
            is_runtime_sized: count == Count::Runtime,
            is_override_sized: matches!(count, Count::Override { .. }),
            ..inner
        };
        Self::Array(Arc::new(Array { element, count, shape }))
    }

    pub fn bindings(element: Self, count: Count) -> Self {
        Self::Bindings(Arc::new(Array { element, count, shape: Shape::default() }))
    }

    pub fn shape(&self) -> Shape {
        let vector = |width: u8, scalar: Scalar| Shape {
            size: u64::from(width) * scalar.size(),
            align: u64::from(width.next_power_of_two()) * scalar.size(),
            depth: (width > 1).into(),
            is_plain: true,
            has_bool: scalar == Scalar::Bool,
            ..Shape::default()
        };
        match *self {
            Self::Vector(width, scalar) => vector(width, scalar),
            Self::Matrix(columns, rows, scalar) => {
                let column = vector(rows, scalar);
                Shape { size: column.align * u64::from(columns), depth: 2, ..column }
            }
            Self::Atomic(scalar) => Shape { has_atomic: true, ..vector(1, scalar) },
            Self::WideAtomic => {
                Shape { has_atomic: true, has_wide_atomic: true, depth: 0, ..vector(2, Scalar::U32) }
            }
            Self::Faulty => Shape { size: 1, align: 1, is_plain: true, is_faulty: true, ..Shape::default() },
            Self::Native(Native::Tile { size, scalar, .. }) => {
                Shape { size: u64::from(size).pow(2) * scalar.size(), ..vector(1, scalar) }
            }
            Self::Array(ref array) => array.shape,
            Self::Struct(ref whole) => whole.shape,
            Self::Pair(_, width, scalar) => {
                Shape { size: 2 * vector(width, scalar).stride(), ..vector(width, scalar) }
            }
            _ => Shape::default(),
        }
    }

    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Sampler { .. } | Self::Texture(_) | Self::Native(Native::Scene { .. }))
    }

    #[inline]
    pub fn is_faulty(&self) -> bool {
        matches!(self, Self::Faulty)
    }

    /// As people write it, such as `vec3f`.
    pub fn short_name(&self) -> String {
        match (self, self.leaf().and_then(Scalar::suffix)) {
            (Self::Vector(width @ 2.., _), Some(suffix)) => format!("vec{width}{suffix}"),
            (Self::Matrix(columns, rows, _), Some(suffix)) => format!("mat{columns}x{rows}{suffix}"),
            _ => self.to_string(),
        }
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Self::Vector(1, scalar) = *self { Some(scalar) } else { None }
    }

    /// The scalar at the bottom of a type that may be abstract.
    pub fn leaf(&self) -> Option<Scalar> {
        match *self {
            Self::Vector(_, scalar)
            | Self::Matrix(_, _, scalar)
            | Self::Pair(Pair::Frexp | Pair::Modf, _, scalar) => Some(scalar),
            Self::Array(ref array) => array.element.leaf(),
            _ => None,
        }
    }

    pub fn with_leaf(&self, scalar: Scalar) -> Self {
        match *self {
            Self::Vector(width, _) => Self::Vector(width, scalar),
            Self::Matrix(columns, rows, _) => Self::Matrix(columns, rows, scalar),
            Self::Pair(pair, width, _) => Self::Pair(pair, width, scalar),
            Self::Array(ref array) => Self::array(array.element.with_leaf(scalar), array.count),
            _ => self.clone(),
        }
    }

    pub fn converts_to(&self, target: &Self) -> bool {
        self == target
            || self
                .leaf()
                .zip(target.leaf())
                .is_some_and(|(from, to)| from.converts_to(to) && self.with_leaf(to) == *target)
    }

    /// A pointer stands for what it points to.
    pub fn pointee(&self) -> &Self {
        if let Self::Pointer(_, target) = self { target } else { self }
    }

    /// For a vector, its components and the commonest swizzles.
    pub fn members(&self) -> Vec<(String, Self)> {
        match *self {
            Self::Struct(ref whole) => {
                whole.members.iter().map(|member| (member.name.to_string(), member.ty.clone())).collect()
            }
            Self::Pair(pair, width, scalar) => {
                pair.members(width, scalar).map(|(name, ty)| (name.to_owned(), ty)).into()
            }
            Self::Vector(width @ 2.., scalar) => {
                let runs =
                    (1..=width).flat_map(|length| (0..=width - length).map(move |start| (start, length)));
                let swizzle = |letters: &str, (start, length): (u8, u8)| {
                    (letters[start.into()..][..length.into()].to_owned(), Self::Vector(length, scalar))
                };
                SWIZZLE_LETTERS
                    .into_iter()
                    .flat_map(|letters| runs.clone().map(move |run| swizzle(letters, run)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The type and the number of what an index selects.
    pub fn indexed(&self) -> Option<(Self, Count)> {
        match *self {
            Self::Vector(width @ 2.., scalar) => Some((Self::Vector(1, scalar), Count::Fixed(width.into()))),
            Self::Matrix(columns, rows, scalar) => {
                Some((Self::Vector(rows, scalar), Count::Fixed(columns.into())))
            }
            Self::Array(ref array) | Self::Bindings(ref array) => Some((array.element.clone(), array.count)),
            _ => None,
        }
    }
}

impl Pair {
    pub fn members(self, width: u8, scalar: Scalar) -> [(&'static str, Type); 2] {
        let number = Type::Vector(width, scalar);
        let exponent = if scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 };
        match self {
            Self::Frexp => [("fract", number), ("exp", Type::Vector(width, exponent))],
            Self::Modf => [("fract", number.clone()), ("whole", number)],
            Self::Exchange => [("old_value", number), ("exchanged", Type::BOOL)],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(1, scalar) => write!(out, "{scalar}"),
            Self::Vector(width, scalar) => write!(out, "vec{width}<{scalar}>"),
            Self::Matrix(columns, rows, scalar) => write!(out, "mat{columns}x{rows}<{scalar}>"),
            Self::Atomic(scalar) => write!(out, "atomic<{scalar}>"),
            Self::Array(array) => match array.count {
                Count::Fixed(count) => write!(out, "array<{}, {count}>", array.element),
                Count::Override { .. } => write!(out, "array<{}, an override>", array.element),
                Count::Unknown => write!(out, "array<{}, a constant>", array.element),
                Count::Runtime => write!(out, "array<{}>", array.element),
            },
            Self::Struct(whole) => out.write_str(&whole.name),
            &Self::Pair(pair, width, scalar) => {
                let [(first, ty), (second, second_type)] = pair.members(width, scalar);
                write!(out, "{{ {first}: {ty}, {second}: {second_type} }}")
            }
            Self::Pointer(MemoryView { space: Space::Storage, access }, ty) => {
                write!(out, "ptr<storage, {ty}, {access}>")
            }
            Self::Pointer(view, ty) => write!(out, "ptr<{}, {ty}>", view.space),
            Self::Sampler { compares } => {
                out.write_str(if *compares { "sampler_comparison" } else { "sampler" })
            }
            Self::Texture(texture) => texture.fmt(out),
            Self::Buffer(count) => match **count {
                Count::Fixed(size) => write!(out, "buffer<{size}>"),
                Count::Override { .. } => out.write_str("buffer<an override>"),
                Count::Unknown => out.write_str("buffer<a constant>"),
                Count::Runtime => out.write_str("buffer"),
            },
            Self::Bindings(array) => match array.count {
                Count::Fixed(count) => write!(out, "binding_array<{}, {count}>", array.element),
                _ => write!(out, "binding_array<{}>", array.element),
            },
            Self::Native(native) => native.fmt(out),
            Self::WideAtomic => out.write_str("atomic<vec2<u32>>"),
            Self::Faulty => out.write_str("an unknown type"),
            Self::Void => out.write_str("nothing"),
        }
    }
}
