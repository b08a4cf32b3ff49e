//! Types as values that hold their parts, so that they mean the same in any module.

use std::fmt;
use std::ops::{Deref, Index};
use std::sync::Arc;

use shaderval_dxil_syntax::{MOST_DEPTH, Module, Shape, TypeId, index};
use shaderval_engine::Hashed;

/// The numbers of DXIL's address spaces.
pub mod space {
    pub const GROUP_SHARED: u32 = 3;
    pub const GENERIC: u32 = 4;
    pub const NODE_RECORD: u32 = 6;
}

/// Sizes stop growing here, so that no sum of them overflows.
const MOST_SIZE: u64 = 1 << 40;
/// The names of DXIL's own structs begin with it.
const OWN_PREFIX: &str = "dx.types.";

/// The names of the structs that stand for HLSL's matrices begin with it.
pub const MATRIX_PREFIX: &str = "class.matrix";

/// Comparing or hashing one takes no longer for a large type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ty(Arc<Hashed<Facts>>);

#[derive(Debug, Hash)]
pub struct Facts {
    pub shape: Shape<Ty>,
    /// The type's size in bytes, with the padding that an array of it has.
    pub size: u64,
    alignment: u64,
    depth: u32,
}

impl Deref for Ty {
    type Target = Facts;

    #[inline]
    fn deref(&self) -> &Facts {
        &self.0
    }
}

impl Ty {
    fn new(shape: Shape<Ty>) -> Self {
        const POINTER_SIZE: u64 = 4;
        let (size, alignment) = match &shape {
            // The data layout of DXIL gives `i1` 32 bits.
            Shape::Int(1) => (4, 4),
            Shape::Int(bits) | Shape::Float(bits) => {
                let bytes = u64::from(bits.div_ceil(8)).next_power_of_two();
                (bytes, bytes.min(8))
            }
            Shape::Pointer(..) => (POINTER_SIZE, POINTER_SIZE),
            Shape::Array(length, element) | Shape::Vector(length, element) => {
                (element.size.saturating_mul(*length).min(MOST_SIZE), element.alignment)
            }
            Shape::Struct(_, members) => {
                let alignment = members.iter().map(|member| member.alignment).max().unwrap_or(1);
                (end_of(members).next_multiple_of(alignment), alignment)
            }
            _ => (0, 1),
        };
        let mut depth = 0;
        shape.parts().for_each(|part| depth = depth.max(part.depth + 1));
        Self(Arc::new(Hashed::new(Facts { shape, size, alignment, depth })))
    }

    /// A vector's element, or else itself.
    #[inline]
    pub fn scalar(&self) -> &Self {
        if let Shape::Vector(_, element) = &self.shape { element } else { self }
    }

    pub fn vector_length(&self) -> Option<u64> {
        if let Shape::Vector(length, _) = self.shape { Some(length) } else { None }
    }

    /// What is left when its arrays are taken apart.
    pub fn without_arrays(&self) -> &Self {
        if let Shape::Array(_, element) = &self.shape { element.without_arrays() } else { self }
    }

    pub fn pointee(&self) -> Option<&Self> {
        if let Shape::Pointer(target, _) = &self.shape { target.as_ref() } else { None }
    }

    pub fn space(&self) -> Option<u32> {
        if let Shape::Pointer(_, space) = self.shape { Some(space) } else { None }
    }

    #[inline]
    pub fn is_int(&self, bits: u32) -> bool {
        matches!(self.shape, Shape::Int(width) if width == bits)
    }

    pub fn members(&self) -> Option<&[Self]> {
        if let Shape::Struct(_, members) = &self.shape { Some(members) } else { None }
    }

    pub fn struct_name(&self) -> Option<&str> {
        if let Shape::Struct(name, _) = &self.shape { Some(name) } else { None }
    }

    /// `Handle`, for the struct `dx.types.Handle`.
    pub fn dxil_name(&self) -> Option<&str> {
        self.struct_name()?.strip_prefix(OWN_PREFIX)
    }

    /// The offset of a struct's member.
    pub fn offset_of(&self, position: usize) -> Option<u64> {
        let members = self.members()?;
        Some(end_of(members.get(..position)?).next_multiple_of(members.get(position)?.alignment))
    }

    /// Whether a value of this type can stand where one of `wanted` is needed.
    #[inline]
    pub fn fits(&self, wanted: &Self) -> bool {
        self == wanted
            || matches!((&self.shape, &wanted.shape), (Shape::Pointer(given, _), Shape::Pointer(needed, _)) if given.is_none() || needed.is_none())
    }
}

fn end_of(members: &[Ty]) -> u64 {
    members
        .iter()
        .fold(0, |end: u64, member| (end.next_multiple_of(member.alignment) + member.size).min(MOST_SIZE))
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Void => write!(out, "void"),
            Shape::Int(bits) => write!(out, "i{bits}"),
            Shape::Float(16) => write!(out, "half"),
            Shape::Float(32) => write!(out, "float"),
            Shape::Float(64) => write!(out, "double"),
            Shape::Float(bits) => write!(out, "fp{bits}"),
            Shape::Pointer(None, _) => write!(out, "ptr"),
            Shape::Pointer(Some(target), 0) => write!(out, "{target}*"),
            Shape::Pointer(Some(target), space) => write!(out, "{target} addrspace({space})*"),
            Shape::Array(length, element) => write!(out, "[{length} x {element}]"),
            Shape::Vector(length, element) => write!(out, "<{length} x {element}>"),
            Shape::Struct(name, _) if name.is_empty() => write!(out, "{{…}}"),
            Shape::Struct(name, _) | Shape::Target(name, _) => write!(out, "%{name:.200}"),
            Shape::Function { result, .. } => write!(out, "{result} (…)"),
            Shape::Label => write!(out, "label"),
            Shape::Metadata => write!(out, "metadata"),
            Shape::Foreign => write!(out, "x86_mmx"),
        }
    }
}

/// Each type of a module.
pub struct Types(Vec<Ty>);

impl Index<TypeId> for Types {
    type Output = Ty;

    #[inline]
    fn index(&self, id: TypeId) -> &Ty {
        &self.0[index(id)]
    }
}

impl Types {
    /// `None` if a type contains itself, or nests too deeply.
    pub fn new(module: &Module) -> Option<Self> {
        let mut builder = Builder { module, built: vec![None; module.types.len()], open: Vec::new() };
        for (id, _) in module.types.iter() {
            builder.build(id)?;
        }
        // This takes over the list's memory.
        builder.built.into_iter().collect::<Option<_>>().map(Self)
    }
}

struct Builder<'a> {
    module: &'a Module,
    built: Vec<Option<Ty>>,
    /// The types that are being built, outermost first.
    open: Vec<TypeId>,
}

impl Builder<'_> {
    fn build(&mut self, id: TypeId) -> Option<Ty> {
        if let Some(built) = &self.built[index(id)] {
            return Some(built.clone());
        }
        let module = self.module;
        if let Some(position) = self.open.iter().position(|&open| open == id) {
            // A struct may point to itself. Where it does, an opaque pointer stands in.
            let is_pointer = |&id: &TypeId| matches!(module.shape(id), Shape::Pointer(..));
            return self.open[position..].iter().any(is_pointer).then(|| Ty::new(Shape::Pointer(None, 0)));
        }
        if self.open.len() > MOST_DEPTH as usize {
            return None;
        }
        self.open.push(id);
        let ty = Ty::new(module.shape(id).try_map(|&part| self.build(part))?);
        self.open.pop();
        self.built[index(id)] = Some(ty.clone());
        (ty.depth <= MOST_DEPTH).then_some(ty)
    }
}
