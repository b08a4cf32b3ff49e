//! A value's type, for the rules of the most common instructions.

use shaderval_spirv_syntax::{Index, Op, StorageClass};

use super::contents::{Contents, Freedom, TypeInfo};
use super::node::{InFile, Node};
use super::tables::Module;
use crate::finding::Part;
use crate::shape::Shape;

/// It answers as the type's [`Node`] does, but from the table of types alone. That takes half as many look-ups.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    module: &'m Module,
    index: Index,
    pub(super) info: &'m TypeInfo,
}

/// A [`Type`] without its module, for tables.
#[derive(Clone, Copy, Default)]
pub struct TypeId(Index);

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl From<Type<'_>> for Part {
    fn from(ty: Type<'_>) -> Self {
        Self::Node(ty.index.into())
    }
}

impl<'m> Node<'m> {
    /// The same type as [`Self::ty`].
    #[inline(always)]
    pub fn value_type(self) -> Type<'m> {
        Type::at(self.module, self.instruction.result_type)
    }

    #[inline(always)]
    pub fn as_type(self) -> Type<'m> {
        Type::at(self.module, self.index())
    }

    /// Another type of this node's module.
    #[inline(always)]
    pub fn type_by_id(self, TypeId(index): TypeId) -> Type<'m> {
        Type::at(self.module, index)
    }
}

impl<'m> Type<'m> {
    #[inline(always)]
    fn at(module: &'m Module, index: Index) -> Self {
        let position = index.0.wrapping_sub(module.layout.first_declaration.0);
        let info = module.types.get(position as usize).unwrap_or_else(|| {
            std::hint::cold_path();
            &TypeInfo::NONE
        });
        Self { module, index, info }
    }

    #[inline]
    pub fn id(self) -> TypeId {
        TypeId(self.index)
    }

    #[inline]
    pub fn node(self) -> Node<'m> {
        self.module.node(self.index)
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.index != Index::UNDEFINED
    }

    /// False if the result type of a faulty instruction is something else.
    #[inline]
    pub fn is_type(self) -> bool {
        self.op() != TypeInfo::NONE.op
    }

    #[inline]
    pub fn op(self) -> Op {
        self.info.op
    }

    #[inline]
    pub fn freedom(self) -> Freedom {
        self.info.freedom
    }

    #[inline]
    pub fn is_invariant(self) -> bool {
        self.info.is_invariant
    }

    #[inline]
    pub fn is(self, set: Shape) -> bool {
        self.info.shape.is_within(set)
    }

    #[inline]
    pub fn holds(self, contents: Contents) -> bool {
        self.info.contents.overlaps(contents)
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.info.count
    }

    #[inline]
    pub fn width(self) -> u32 {
        self.info.width
    }

    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        let &TypeInfo { op, storage, .. } = self.info;
        matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR).then_some(storage)
    }

    #[inline]
    pub fn scalar(self) -> Self {
        Self::at(self.module, self.info.scalar)
    }

    #[inline]
    pub fn pointee(self) -> Self {
        Self::at(self.module, self.info.pointee)
    }

    #[inline]
    pub fn element(self) -> Self {
        Self::at(self.module, self.info.element)
    }
}
