//! The properties that are kept for each type.

use shaderval_spirv_syntax::{Index, Op, StorageClass};

use crate::shape::Shape;

/// What a type is or holds, at any depth. Nothing is inherited through a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents(u32);

impl Contents {
    pub const NONE: Self = Self(0);
    pub const BOOL: Self = Self(1);
    pub const INT8: Self = Self(1 << 1);
    pub const INT16: Self = Self(1 << 2);
    pub const FLOAT16: Self = Self(1 << 3);
    pub const BFLOAT16: Self = Self(1 << 4);
    pub const FLOAT8: Self = Self(1 << 5);
    /// A float of the OCP microscaling formats.
    pub const MICROSCALING: Self = Self(1 << 6);
    /// A float of 4 or 6 bits.
    pub const SUB_BYTE: Self = Self(1 << 7);
    /// An 8- or 16-bit type that the module's capabilities let it store, but not compute with.
    pub const STORAGE_ONLY: Self = Self(1 << 8);
    pub const MATRIX: Self = Self(1 << 9);
    pub const COOPERATIVE_MATRIX_CODES: Self = Self(1 << 10);
    /// OpTypeVectorIdEXT.
    pub const VECTOR_ID: Self = Self(1 << 11);
    pub const LONG_VECTOR: Self = Self(1 << 12);
    pub const RUNTIME_ARRAY: Self = Self(1 << 13);
    /// An image, a sampler or a sampled image.
    pub const IMAGE_OR_SAMPLER: Self = Self(1 << 14);
    /// What a descriptor heap can hold.
    pub const DESCRIPTOR: Self = Self(1 << 15);
    /// An opaque type that is no descriptor.
    pub const OTHER_OPAQUE: Self = Self(1 << 16);
    pub const LOGICAL_POINTER: Self = Self(1 << 17);
    pub const BUFFER_ADDRESS: Self = Self(1 << 18);
    /// A pointer into a storage class that some stages lack.
    pub const STAGE_POINTER: Self = Self(1 << 19);
    pub const BLOCK: Self = Self(1 << 20);
    pub const BUILT_IN: Self = Self(1 << 21);
    /// An Offset, a stride or a Block decoration.
    pub const EXPLICIT_LAYOUT: Self = Self(1 << 22);
    /// A vector whose size specialisation decides.
    pub const SPECIALISED_VECTOR: Self = Self(1 << 23);
    pub const NOT_NULLABLE: Self = Self(1 << 24);
    pub const SAMPLED_IMAGE: Self = Self(1 << 25);

    pub const ENCODED_FLOAT: Self = Self::BFLOAT16.or(Self::FLOAT8).or(Self::MICROSCALING);
    /// What only some instructions may take or give.
    pub const RESTRICTED: Self = Self::STORAGE_ONLY.or(Self::ENCODED_FLOAT).or(Self::SAMPLED_IMAGE);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

/// How freely a value may be used as an operand or given as a result, by its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// It may be no value, have a restricted type, or incur a limitation.
    #[default]
    Restricted,
    /// Any instruction that takes or gives pointers may have it.
    Pointer,
    /// Any instruction may.
    Full,
}

/// What the common rules ask about a type, worked out once.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypeInfo {
    pub op: Op,
    pub freedom: Freedom,
    /// It, or a member of its own, is decorated Invariant.
    pub is_invariant: bool,
    /// Where a pointer points.
    pub storage: StorageClass,
    pub shape: Shape,
    pub contents: Contents,
    pub scalar: Index,
    /// What a typed pointer points to.
    pub pointee: Index,
    /// The type of each part of a vector, a matrix or an array.
    pub element: Index,
    pub count: u32,
    /// The width of the scalar, or of an aggregate's widest scalar.
    pub width: u32,
    pub struct_depth: u16,
    /// How deeply arrays and structs are nested in it.
    pub nesting: u16,
}

impl TypeInfo {
    /// The properties of what is no type.
    pub const NONE: Self = Self {
        op: Op::Nop,
        freedom: Freedom::Restricted,
        is_invariant: false,
        storage: StorageClass(0),
        shape: Shape::NONE,
        contents: Contents::NONE,
        scalar: Index::UNDEFINED,
        pointee: Index::UNDEFINED,
        element: Index::UNDEFINED,
        count: 0,
        width: 0,
        struct_depth: 0,
        nesting: 0,
    };
}
