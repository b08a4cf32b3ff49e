//! Each type's size in memory and in locations, computed once from those of its parts.

use std::hash::{Hash, Hasher};

use shaderval_pipeline::{Scalar, Type};
use shaderval_spirv_syntax::{Decoration, Op};

use crate::module::{InFile, Module, Node};
use crate::shape::{FLOAT, NUMBERS, SINT};

/// The most levels of arrays in an interface. Deeper ones are compared by their hashes.
const MOST_ARRAY_DEPTH: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// As std430 would lay it out, with a Boolean of 4 bytes.
    pub bytes: u64,
    pub align: u64,
    /// To the end of its last member, as its decorations lay it out.
    pub explicit: u64,
    /// The size with no padding, as transform feedback writes it.
    pub packed: u64,
    pub locations: u64,
    /// The widths of the numbers in it. Each is a power of two, and so a bit of its own.
    pub widths: u32,
    /// Equal for types of the same structure.
    form: u64,
}

pub struct Sizes {
    /// For each instruction before the functions, its position in `sizes`. The first of those is that of no type.
    positions: Vec<u32>,
    sizes: Vec<Size>,
}

pub fn aligned(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX)
}

impl Sizes {
    pub fn new(module: &Module) -> Self {
        let mut sizes =
            Self { positions: vec![0; module.layout.code_start.get()], sizes: vec![Size::default()] };
        let mut forms = Vec::new();
        for ty in module
            .declarations()
            .filter(|node| node.class().is_type && node.op() != Op::TypeFunction && !node.is_pointer())
        {
            let mut hasher = rustc_hash::FxHasher::default();
            forms.clear();
            let mut widths = ty.width();
            for (_, part) in ty.id_args() {
                let size = sizes.of(part);
                forms.push(part.default_value().unwrap_or(size.form));
                widths |= size.widths;
            }
            (ty.op().0, ty.count(), ty.width(), ty.is(SINT), &forms).hash(&mut hasher);
            sizes.sizes.push(Size { form: hasher.finish(), widths, ..sizes.compute(ty) });
            sizes.positions[ty.index().get()] = sizes.sizes.len() as u32 - 1;
        }
        sizes
    }

    pub fn of(&self, ty: Node<'_>) -> Size {
        // A pointer may be declared after the struct that holds it.
        let pointer =
            Size { bytes: 8, align: 8, explicit: 8, packed: 8, locations: 1, widths: 64, ..Size::default() };
        if ty.is_pointer() {
            pointer
        } else {
            self.sizes[self.positions.get(ty.index().get()).map_or(0, |&position| position as usize)]
        }
    }

    fn compute(&self, ty: Node<'_>) -> Size {
        let repeated = |part: Size, count: u64, stride: Option<u64>| Size {
            bytes: aligned(part.bytes, part.align).saturating_mul(count),
            explicit: stride
                .unwrap_or(part.explicit)
                .saturating_mul(count.saturating_sub(1))
                .saturating_add(part.explicit),
            packed: part.packed.saturating_mul(count),
            locations: part.locations.saturating_mul(count),
            ..part
        };
        match ty.op() {
            Op::TypeArray | Op::TypeRuntimeArray => {
                let stride = ty.decoration_value(Decoration::ArrayStride).map(u64::from);
                repeated(self.of(ty.element()), ty.length().unwrap_or(1), stride)
            }
            Op::TypeMatrix => repeated(self.of(ty.element()), ty.count().into(), None),
            Op::TypeStruct => ty.args_from(0).enumerate().fold(
                Size { align: 1, ..Size::default() },
                |whole, (n, member)| {
                    let part = self.of(member);
                    let offset =
                        ty.member_decoration(n, Decoration::Offset).map_or(0, |offset| offset.value());
                    Size {
                        bytes: aligned(whole.bytes, part.align).saturating_add(part.bytes),
                        align: whole.align.max(part.align),
                        explicit: whole
                            .explicit
                            .max(self.explicit_member(ty, n).saturating_add(offset.into())),
                        packed: whole.packed.saturating_add(part.packed),
                        locations: whole.locations.saturating_add(part.locations),
                        ..Size::default()
                    }
                },
            ),
            _ => {
                let scalar = if ty.width() == 1 { 4 } else { u64::from(ty.width().div_ceil(8)) };
                let count = u64::from(ty.count());
                let locations = 1 + u64::from(scalar == 8 && count > 2);
                Size {
                    bytes: scalar * count,
                    align: scalar * count.next_power_of_two().min(4),
                    explicit: scalar * count,
                    packed: scalar * count,
                    locations,
                    ..Size::default()
                }
            }
        }
    }

    /// A matrix's layout is its member's to say.
    pub fn explicit_member(&self, block: Node<'_>, n: usize) -> u64 {
        let matrix = block.arg(n).without_arrays();
        let whole = self.of(block.arg(n)).explicit;
        if matrix.op() != Op::TypeMatrix {
            return whole;
        }
        let Some(stride) = block.member_decoration(n, Decoration::MatrixStride) else { return whole };
        let columns = u64::from(matrix.count());
        let rows = u64::from(matrix.element().count());
        let (lines, length) = if block.member_decoration(n, Decoration::RowMajor).is_some() {
            (rows, columns)
        } else {
            (columns, rows)
        };
        let laid_out = u64::from(stride.value())
            .saturating_mul(lines.saturating_sub(1))
            .saturating_add(length * u64::from(matrix.width() / 8));
        whole.saturating_sub(self.of(matrix).explicit).saturating_add(laid_out)
    }

    pub fn port_type(&self, ty: Node<'_>) -> Type {
        let scalar = match ty.scalar() {
            scalar if scalar.is(FLOAT) => Scalar::Float(ty.width()),
            scalar if scalar.is(SINT) => Scalar::Signed(ty.width()),
            _ => Scalar::Unsigned(ty.width()),
        };
        match ty.length() {
            _ if ty.is(NUMBERS) => Type::Vector(ty.count(), scalar),
            _ if ty.op() == Op::TypeMatrix => Type::Matrix(ty.count(), ty.element().count(), scalar),
            Some(length) if ty.nesting() <= MOST_ARRAY_DEPTH && ty.element().index() < ty.index() => {
                Type::Array(Box::new(self.port_type(ty.element())), length)
            }
            _ => Type::Other(self.of(ty).form),
        }
    }
}
