//! The members of a buffer, as its decorations lay them out.

use shaderval_pipeline::reflection::{Buffer, MOST_MEMBERS, Member, given_name};
use shaderval_spirv_syntax::{Decoration, Op};

use super::describer::Describer;
use crate::module::{Decorated, InFile, Node};

/// Members are listed down to this many structs within structs.
const DEEPEST: u32 = 32;

/// The most types behind pointers that are listed for one buffer.
const MOST_POINTEES: usize = 32;

fn inner_strides(mut ty: Node<'_>) -> Vec<u64> {
    let mut strides = Vec::new();
    while ty.is_array() && ty.element().is_array() && strides.len() < DEEPEST as usize {
        ty = ty.element();
        strides.push(ty.decoration_value(Decoration::ArrayStride).map_or(0, u64::from));
    }
    strides
}

/// What a pointer leads to, through any arrays and further pointers. Those may form a circle.
fn behind_pointers(mut ty: Node<'_>) -> Node<'_> {
    for _ in 0..DEEPEST {
        if ty.op() != Op::TypePointer {
            break;
        }
        ty = ty.pointee().without_arrays();
    }
    ty
}

impl<'m> Describer<'_, 'm> {
    /// `None` if the variable holds no struct.
    pub(super) fn buffer(&self, variable: Node<'m>) -> Option<Buffer> {
        let block = variable.data_type().without_arrays();
        let mut budget = if self.lists_members { MOST_MEMBERS } else { 0 };
        (block.op() == Op::TypeStruct).then(|| {
            let mut members = self.members(block, DEEPEST, &mut budget);
            self.follow_pointers(block, &mut members, &mut Vec::new(), &mut budget);
            let name = Some(self.wording.type_name(block)).filter(|name| given_name(name).is_some());
            Buffer { name, size: self.sizes.of(block).explicit, is_repeated: false, members }
        })
    }

    /// Lists each struct behind a pointer once, at the first pointer to it, as such structs may form circles.
    fn follow_pointers(
        &self,
        block: Node<'m>,
        members: &mut [Member],
        seen: &mut Vec<Node<'m>>,
        budget: &mut usize,
    ) {
        for (member, ty) in members.iter_mut().zip(block.args_from(0)) {
            let mut inner = ty.without_arrays();
            if inner.op() == Op::TypePointer {
                inner = behind_pointers(inner);
                if seen.len() >= MOST_POINTEES || seen.iter().any(|known| known.index() == inner.index()) {
                    continue;
                }
                seen.push(inner);
                member.members = self.members(inner, DEEPEST, budget);
            }
            if !member.members.is_empty() {
                self.follow_pointers(inner, &mut member.members, seen, budget);
            }
        }
    }

    fn members(&self, block: Node<'m>, depth: u32, budget: &mut usize) -> Vec<Member> {
        if block.op() != Op::TypeStruct || depth == 0 || block.arg_count() > *budget {
            return Vec::new();
        }
        *budget -= block.arg_count();
        let member = |(n, ty): (usize, Node<'m>)| {
            let decorations = block.member_decorations(n);
            let stated = |kind| {
                decorations
                    .clone()
                    .find(|decorated| decorated.kind() == kind)
                    .map(Decorated::value)
                    .map(u64::from)
            };
            let array_stride = ty.decoration_value(Decoration::ArrayStride).map(u64::from);
            let matrix_stride = stated(Decoration::MatrixStride);
            let is_row_major = stated(Decoration::RowMajor).is_some();
            let size = match (array_stride.filter(|_| ty.is_array()), matrix_stride) {
                (Some(stride), _) => ty.length().map(|length| length.saturating_mul(stride)),
                (None, Some(stride)) => {
                    Some(stride * u64::from(if is_row_major { ty.element().count() } else { ty.count() }))
                }
                (None, None) => Some(self.sizes.of(ty).explicit),
            };
            Member {
                name: self.wording.member_name(block, n),
                ty: Some(self.wording.type_name(ty)),
                offset: stated(Decoration::Offset),
                size,
                array_stride,
                inner_array_strides: inner_strides(ty),
                matrix_stride,
                row_major: matrix_stride.map(|_| is_row_major),
                members: self.members(ty.without_arrays(), depth - 1, budget),
            }
        };
        block.args_from(0).enumerate().map(member).collect()
    }
}
