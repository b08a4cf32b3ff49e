//! The members of constant buffers and of structured buffers, from type annotations.

use shaderval_dxil_syntax::Shape;
use shaderval_pipeline::reflection::{MOST_MEMBERS, Member};
use shaderval_pipeline::{Scalar, Type};

use super::scalar::scalar;
use crate::checks::constant_buffers::{Layouts, ROW_BYTES};
use crate::finding::Findings;
use crate::metadata::annotations::{self, Structs};
use crate::model::{Resource, Shader};
use crate::tables::ResourceKind;
use crate::types::{MATRIX_PREFIX, Ty};

/// The deepest nesting of structs within structs.
const DEEPEST: u32 = 32;

struct Lister<'a, 'l> {
    annotations: &'a Structs<'a>,
    /// Only a constant buffer is laid out in rows. A structured buffer has the layout of its LLVM type.
    rows: Option<&'l mut Layouts<'a>>,
    budget: usize,
}

/// For each of the shader's resources, its struct's name and its members. One without annotations has no members.
pub fn of_resources(shader: &Shader) -> Vec<(Option<String>, Vec<Member>)> {
    let mut unreported = Findings::default();
    let annotations = annotations::read(shader, &mut unreported).unwrap_or_default();
    let mut layouts = Layouts::new(shader, &annotations, &mut unreported);
    let members = |(resource, symbol): (&Resource, &Option<_>)| {
        let held = shader.type_of((*symbol)?).pointee()?.without_arrays();
        let (whole, rows) = match (resource.properties.kind, held.members()?) {
            (ResourceKind::CBuffer, _) => (held, Some(&mut layouts)),
            (ResourceKind::StructuredBuffer, [element])
                if element.size == u64::from(resource.properties.size) =>
            {
                (element, None)
            }
            _ => return None,
        };
        let mut lister = Lister { annotations: &annotations, rows, budget: MOST_MEMBERS };
        let members = lister.members(whole, DEEPEST);
        if members.is_empty() {
            // An element that is no struct is the only member of the buffer's own type. Its size is the buffer's.
            let as_element = |member| Member { name: "0".into(), size: None, ..member };
            return Some((None, lister.members(held, 1).into_iter().map(as_element).collect()));
        }
        Some((source_name(whole), members))
    };
    shader.resources.all.iter().zip(&shader.symbols).map(members).map(Option::unwrap_or_default).collect()
}

/// The lengths of a member's arrays, outermost first, and what they hold.
fn arrays_of<'a>(ty: &'a Ty, annotation: &annotations::Member<'_>) -> (Vec<u64>, &'a Ty) {
    let mut lengths = Vec::new();
    let mut element = ty;
    while let Shape::Array(length, inner) = &element.shape {
        // DXC may turn a matrix of several vectors into an array of them.
        if annotation.matrix.is_some_and(|matrix| matrix.vectors() > 1) && !is_aggregate(inner) {
            break;
        }
        lengths.push(*length);
        element = inner;
    }
    (lengths, element)
}

fn is_aggregate(ty: &Ty) -> bool {
    matches!(ty.shape, Shape::Array(..) | Shape::Struct(..))
}

fn source_name(ty: &Ty) -> Option<String> {
    Some(ty.struct_name()?.trim_start_matches("hostlayout.").trim_start_matches("struct.").to_owned())
}

/// As the other languages' reflection spells it.
fn type_name(lengths: &[u64], element: &Ty, annotation: &annotations::Member<'_>) -> String {
    let number = annotation.component.map_or(Scalar::Unsigned(32), scalar);
    let innermost = match (annotation.matrix, source_name(element)) {
        (Some(matrix), _) => Type::Matrix(matrix.columns, matrix.rows, number).to_string(),
        (None, Some(name)) => name,
        (None, None) => Type::Vector(element.vector_length().unwrap_or(1) as u32, number).to_string(),
    };
    lengths.iter().rev().fold(innermost, |inner, length| format!("array<{inner}, {length}>"))
}

impl<'a> Lister<'a, '_> {
    fn members(&mut self, whole: &'a Ty, depth: u32) -> Vec<Member> {
        let is_matrix = whole.struct_name().is_some_and(|name| name.starts_with(MATRIX_PREFIX));
        let (Some(types), Some(annotated)) = (whole.members(), self.annotations.get(whole)) else {
            return Vec::new();
        };
        if is_matrix || depth == 0 || types.len() > self.budget {
            return Vec::new();
        }
        self.budget -= types.len();
        let member = |(position, (ty, annotation)): (usize, (&'a Ty, &annotations::Member<'_>))| {
            let offset = if self.rows.is_some() {
                annotation.offset.map(u64::from)
            } else {
                whole.offset_of(position)
            };
            Member { offset, ..self.member(ty, annotation, depth) }
        };
        types.iter().zip(annotated).enumerate().map(member).collect()
    }

    fn member(&mut self, ty: &'a Ty, annotation: &annotations::Member<'_>, depth: u32) -> Member {
        let (lengths, element) = arrays_of(ty, annotation);
        let mut strides = Vec::new();
        let mut outer = ty;
        while let Shape::Array(_, inner) = &outer.shape
            && strides.len() < lengths.len()
        {
            let size = self.size_of(inner, annotation);
            strides.push(self.stride(size));
            outer = inner;
        }
        let matrix_stride = annotation.matrix.map(|matrix| {
            let size = self.size_of(element, annotation);
            self.stride(size) / u64::from(matrix.vectors().max(1))
        });
        Member {
            name: annotation.name.to_owned(),
            ty: Some(type_name(&lengths, element, annotation)),
            offset: None,
            size: Some(self.size_of(ty, annotation)),
            array_stride: strides.first().copied(),
            inner_array_strides: strides.into_iter().skip(1).collect(),
            matrix_stride,
            row_major: annotation.matrix.map(|matrix| matrix.is_row_major),
            members: self.members(element, depth - 1),
        }
    }

    fn size_of(&mut self, ty: &'a Ty, annotation: &annotations::Member<'_>) -> u64 {
        self.rows.as_mut().map_or(ty.size, |rows| rows.size_of(ty, annotation))
    }

    fn stride(&self, size: u64) -> u64 {
        if self.rows.is_some() { size.next_multiple_of(ROW_BYTES) } else { size }
    }
}
