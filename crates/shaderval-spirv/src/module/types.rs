//! Each type's properties, computed once from those of its parts.

use shaderval_spirv_syntax::{Capability, Decoration, FPEncoding, Index, Op, StorageClass};

use super::contents::{Contents, Freedom, TypeInfo};
use super::node::{InFile, Node};
use super::tables::Module;
use crate::opcodes::among;
use crate::shape::{I32, Shape, bit};

fn freedom_of(ty: Node<'_>) -> Freedom {
    // An input may be a built-in, and so may a constant of WorkgroupSize's type.
    let may_be_built_in = ty.storage() == Some(StorageClass::Input) || ty.is(I32.vec(3));
    if may_be_built_in
        || ty.op() == Op::TypeFunction
        || ty.holds(Contents::RESTRICTED.or(Contents::STAGE_POINTER))
    {
        Freedom::Restricted
    } else if ty.holds(Contents::LOGICAL_POINTER) {
        Freedom::Pointer
    } else {
        Freedom::Full
    }
}

fn element_of(ty: Node<'_>) -> Index {
    match ty.op() {
        among!(Op: TypeVector | TypeVectorIdEXT | TypeMatrix | TypeArray | TypeRuntimeArray | TypeCooperativeMatrixKHR
            | TypeCooperativeMatrixNV | TypeNodePayloadArrayAMDX) => ty.arg(0).index(),
        _ => Index::UNDEFINED,
    }
}

impl Module {
    pub(super) fn compute_types(&mut self) {
        let declarations = self.layout.first_declaration.0..self.layout.code_start.0;
        self.types = vec![TypeInfo::NONE; declarations.len()];
        for (position, index) in declarations.map(Index).enumerate() {
            let node = self.node(index);
            if node.class().is_type {
                let (op, storage) = (node.op(), node.storage_class());
                let pointee = if op == Op::TypePointer { node.arg(1).index() } else { Index::UNDEFINED };
                let is_invariant = node
                    .decorations_with_members()
                    .any(|decorated| decorated.kind() == Decoration::Invariant);
                self.types[position] = TypeInfo {
                    op,
                    is_invariant,
                    storage,
                    pointee,
                    element: element_of(node),
                    ..compute(node)
                };
                self.types[position].freedom = freedom_of(self.node(index));
            }
        }
    }
}

fn scalar(ty: Node<'_>, kind: u32, width: u32, contents: Contents) -> TypeInfo {
    TypeInfo {
        shape: Shape::of_scalar(kind, width),
        contents,
        scalar: ty.index(),
        count: 1,
        width,
        ..TypeInfo::NONE
    }
}

/// The properties of a part, which may be a pointer that is declared later.
fn part(node: Node<'_>) -> TypeInfo {
    if node.is_pointer() { pointer(node) } else { *node.info() }
}

fn pointer(ty: Node<'_>) -> TypeInfo {
    let storage = ty.storage_class();
    let contents = match storage {
        StorageClass::PhysicalStorageBuffer => Contents::BUFFER_ADDRESS.or(Contents::NOT_NULLABLE),
        _ => Contents::LOGICAL_POINTER.when(ty.facts().is_logical()),
    };
    let is_limited = crate::limitations::of_storage(storage, ty.facts()).is_some();
    scalar(
        ty,
        bit::POINTER,
        ty.facts().pointer_width().unwrap_or(0),
        contents.or(Contents::STAGE_POINTER.when(is_limited)),
    )
}

fn compute(ty: Node<'_>) -> TypeInfo {
    let small = |contents: Contents, capability| {
        contents.or(Contents::STORAGE_ONLY.when(ty.has(Capability::Shader) && !ty.has(capability)))
    };
    let composite = |form, count, contents: Contents| {
        let element = part(ty.arg(0));
        let contents =
            contents.or(element.contents).or(Contents::LONG_VECTOR.when(form == bit::VECTOR && count > 4));
        TypeInfo { shape: element.shape.of_composite(form, count), contents, count, ..element }
    };

    match (ty.op(), ty.words()) {
        (Op::TypeBool, _) => scalar(ty, bit::BOOL, 1, Contents::BOOL),
        (Op::TypeInt, &[width, signedness]) => {
            let contents = match width {
                8 => small(Contents::INT8, Capability::Int8),
                16 => small(Contents::INT16, Capability::Int16),
                _ => Contents::NONE,
            };
            scalar(ty, if signedness == 0 { bit::UNSIGNED } else { bit::SIGNED }, width, contents)
        }
        (Op::TypeFloat, &[width]) => {
            scalar(ty, bit::IEEE, width, small(Contents::FLOAT16, Capability::Float16).when(width == 16))
        }
        (Op::TypeFloat, &[width, encoding]) => encoded_float(ty, width, FPEncoding(encoding)),
        (Op::TypePointer | Op::TypeUntypedPointerKHR, _) => pointer(ty),
        (Op::TypeVector, &[_, count]) => composite(bit::VECTOR, count, Contents::NONE),
        (Op::TypeVectorIdEXT, _) => {
            let count = ty.arg(1).u32();
            composite(
                bit::VECTOR,
                count.unwrap_or(0),
                Contents::VECTOR_ID.or(Contents::SPECIALISED_VECTOR.when(count.is_none())),
            )
        }
        (Op::TypeMatrix, &[_, columns]) => composite(bit::MATRIX, columns, Contents::MATRIX),
        (Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV, _) => {
            composite(bit::COOPERATIVE, 0, Contents::COOPERATIVE_MATRIX_CODES)
        }
        (Op::TypeArray, _) => aggregate(ty, ty.args_from(0).take(1), Contents::NONE),
        (Op::TypeNodePayloadArrayAMDX, _) => {
            // The layout is that of the payloads, wherever the array's variable is.
            let info = aggregate(ty, ty.args_from(0), Contents::NONE);
            TypeInfo { contents: info.contents.without(Contents::EXPLICIT_LAYOUT), ..info }
        }
        (Op::TypeRuntimeArray, _) => {
            aggregate(ty, ty.args_from(0), Contents::RUNTIME_ARRAY.or(Contents::NOT_NULLABLE))
        }
        (Op::TypeStruct, _) => aggregate(ty, ty.args_from(0), Contents::NONE),
        _ => TypeInfo { contents: opaque_contents(ty), ..TypeInfo::NONE },
    }
}

fn encoded_float(ty: Node<'_>, width: u32, encoding: FPEncoding) -> TypeInfo {
    let contents = match encoding {
        FPEncoding::BFloat16KHR => Contents::BFLOAT16,
        FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => Contents::FLOAT8,
        _ => Contents::MICROSCALING.or(Contents::SUB_BYTE.when(width < 8)),
    };
    scalar(ty, bit::ENCODED, width, contents)
}

fn opaque_contents(ty: Node<'_>) -> Contents {
    const HANDLE: Contents = Contents::DESCRIPTOR.or(Contents::NOT_NULLABLE);
    match ty.op() {
        Op::TypeImage | Op::TypeSampler => HANDLE.or(Contents::IMAGE_OR_SAMPLER),
        Op::TypeSampledImage => HANDLE.or(Contents::IMAGE_OR_SAMPLER).or(Contents::SAMPLED_IMAGE),
        // A tensor with a shape can be a constant.
        Op::TypeTensorARM if ty.arg_count() > 2 => Contents::DESCRIPTOR,
        among!(Op: TypeAccelerationStructureKHR | TypeBufferEXT | TypeTensorARM) => HANDLE,
        among!(Op: TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue) => Contents::OTHER_OPAQUE,
        among!(Op: TypeOpaque | TypePipe | TypePipeStorage | TypeNamedBarrier) => {
            Contents::OTHER_OPAQUE.or(Contents::NOT_NULLABLE)
        }
        _ => Contents::NOT_NULLABLE,
    }
}

fn aggregate<'m>(ty: Node<'m>, parts: impl Iterator<Item = Node<'m>>, contents: Contents) -> TypeInfo {
    let mut info = TypeInfo { contents, ..TypeInfo::NONE };
    for part in parts.map(part) {
        info.contents = info.contents.or(part.contents);
        info.width = info.width.max(part.width);
        info.struct_depth = info.struct_depth.max(part.struct_depth);
        info.nesting = info.nesting.max(part.nesting.saturating_add(1));
    }
    // Only structs that are directly nested count toward the limit.
    info.struct_depth = if ty.op() == Op::TypeStruct { info.struct_depth.saturating_add(1) } else { 0 };
    for decorated in ty.decorations_with_members() {
        info.contents = info.contents.or(match decorated.kind() {
            Decoration::Block | Decoration::BufferBlock => Contents::BLOCK.or(Contents::EXPLICIT_LAYOUT),
            among!(Decoration: Offset | OffsetIdEXT | ArrayStride | ArrayStrideIdEXT | MatrixStride) => {
                Contents::EXPLICIT_LAYOUT
            }
            Decoration::BuiltIn => Contents::BUILT_IN,
            _ => Contents::NONE,
        });
    }
    info
}

/// These ask about a node that is a type.
impl<'m> Node<'m> {
    #[inline]
    fn info(self) -> &'m TypeInfo {
        self.as_type().info
    }

    #[inline]
    pub fn is(self, set: Shape) -> bool {
        self.as_type().is(set)
    }

    /// Whether it is or holds any of `contents`.
    #[inline]
    pub fn holds(self, contents: Contents) -> bool {
        self.as_type().holds(contents)
    }

    /// The scalar type of a scalar, a vector or a matrix.
    #[inline]
    pub fn scalar(self) -> Self {
        self.module.node(self.info().scalar)
    }

    /// 1 for a scalar, a vector's components, a matrix's columns; 0 if specialisation decides it.
    #[inline]
    pub fn count(self) -> u32 {
        self.info().count
    }

    #[inline]
    pub fn width(self) -> u32 {
        self.info().width
    }

    pub fn struct_depth(self) -> u32 {
        self.info().struct_depth.into()
    }

    pub fn nesting(self) -> u32 {
        self.info().nesting.into()
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.op(), Op::TypeArray | Op::TypeRuntimeArray)
    }

    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then(|| StorageClass(self.raw_word(0)))
    }

    /// Undefined unless this is a typed pointer.
    #[inline]
    pub fn pointee(self) -> Self {
        self.module.node(self.info().pointee)
    }

    /// The type of each part of a vector, a matrix or an array; else undefined.
    #[inline]
    pub fn element(self) -> Self {
        self.module.node(self.info().element)
    }

    /// An array's element, or else the type itself.
    #[inline]
    pub fn without_array(self) -> Self {
        if self.is_array() { self.element() } else { self }
    }

    pub fn without_arrays(mut self) -> Self {
        // Only a pointer may be declared after an array of it, so this ends.
        while self.is_array() && (self.arg(0).index() < self.index() || self.arg(0).op() == Op::TypePointer) {
            self = self.arg(0);
        }
        self
    }

    /// The length of an array, unless it is a runtime array or specialisation decides it.
    pub fn length(self) -> Option<u64> {
        (self.op() == Op::TypeArray).then(|| self.arg(1).unsigned())?
    }

    /// What a variable holds; undefined for an untyped one with no data type.
    #[inline]
    pub fn data_type(self) -> Self {
        if self.op() == Op::UntypedVariableKHR {
            self.module.defined(self.raw_word(1))
        } else {
            self.ty().pointee()
        }
    }
}
