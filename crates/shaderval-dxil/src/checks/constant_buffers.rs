//! The offsets that type annotations give a constant buffer's members.

use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::Shape;

use crate::finding::Findings;
use crate::metadata::annotations::{self, Member, Structs};
use crate::model::Shader;
use crate::rules::code;
use crate::tables::Class;
use crate::types::{MATRIX_PREFIX, Ty};

/// Each element of an array, and each row or column of a matrix, begins a row of this many bytes.
pub const ROW_BYTES: u64 = 16;
const MOST_SIZE: u64 = 1 << 40;

pub struct Layouts<'a> {
    shader: &'a Shader,
    annotations: &'a Structs<'a>,
    /// The end of each struct's last member, with that member's name.
    ends: FxHashMap<&'a Ty, (u64, &'a str)>,
    findings: &'a mut Findings,
}

pub fn check(shader: &Shader, findings: &mut Findings) {
    let annotations = annotations::read(shader, findings);
    let annotations = findings.accept_read(annotations).unwrap_or_default();
    let mut layouts = Layouts::new(shader, &annotations, findings);
    for (buffer, symbol) in shader.resources.all.iter().zip(&shader.symbols) {
        let ty = symbol.and_then(|symbol| shader.type_of(symbol).pointee());
        let Some(ty) =
            ty.filter(|_| buffer.properties.class == Class::ConstantBuffer).map(Ty::without_arrays)
        else {
            continue;
        };
        expect!(
            layouts.findings,
            ty.members().is_some(),
            code::CBufferTemplateTypeMustBeStruct,
            "{} holds `{}`, but a constant buffer holds a struct",
            buffer,
            ty
        );
        let (end, name) = layouts.end_of(ty);
        let size = buffer.properties.size;
        expect!(
            layouts.findings,
            end <= size.into(),
            code::CBufferElementOverflow,
            "`{}` ends at byte {}, but {} has {}",
            name,
            end,
            buffer,
            size
        );
    }
}

/// The size of `count` things, each of which begins a row.
fn in_rows(count: u64, size: u64) -> u64 {
    count
        .checked_sub(1)
        .map_or(0, |before| before.saturating_mul(size.next_multiple_of(ROW_BYTES)).min(MOST_SIZE) + size)
}

impl<'a> Layouts<'a> {
    pub fn new(shader: &'a Shader, annotations: &'a Structs<'a>, findings: &'a mut Findings) -> Self {
        Self { shader, annotations, ends: FxHashMap::default(), findings }
    }

    /// Checks a struct's members the first time that it is asked for.
    fn end_of(&mut self, ty: &'a Ty) -> (u64, &'a str) {
        if let Some(&end) = self.ends.get(ty) {
            return end;
        }
        let (Some(types), Some(members)) = (ty.members(), self.annotations.get(ty)) else { return (0, "") };
        let mut extents = Vec::new();
        for (ty, member) in types.iter().zip(members) {
            let Some(offset) = member.offset.map(u64::from) else { continue };
            let is_aligned = offset.is_multiple_of(ROW_BYTES) || !matches!(ty.shape, Shape::Array(..));
            expect!(
                self.findings,
                is_aligned,
                code::CBufferArrayOffsetAlignment,
                "the array `{}` begins at byte {}, which is no multiple of 16",
                member.name,
                offset
            );
            let size = self.size_of(ty, member);
            if size > 0 {
                extents.push((offset, offset + size, member.name));
            }
        }
        extents.sort_unstable();
        for [(_, end, first), (start, _, second)] in extents.array_windows() {
            expect!(
                self.findings,
                end <= start,
                code::CBufferOffsetOverlap,
                "`{}` and `{}` overlap in their constant buffer",
                first,
                second
            );
        }
        let end = extents.iter().map(|&(_, end, name)| (end, name)).max().unwrap_or_default();
        self.ends.insert(ty, end);
        end
    }

    pub fn size_of(&mut self, ty: &'a Ty, member: &Member<'_>) -> u64 {
        let component = match member.component.map(|component| component.bits()) {
            Some(16) if self.shader.target.has_native_16_bits => 2,
            Some(64) => 8,
            Some(_) => 4,
            None => ty.scalar().size,
        };
        let is_matrix = |ty: &Ty| ty.struct_name().is_some_and(|name| name.starts_with(MATRIX_PREFIX));
        match (&ty.shape, member.matrix) {
            (Shape::Struct(..), Some(matrix)) if is_matrix(ty) && member.component.is_some() => {
                let length = if matrix.is_row_major { matrix.columns } else { matrix.rows };
                in_rows(matrix.vectors().into(), u64::from(length) * component)
            }
            (Shape::Array(length, element), _) => in_rows(*length, self.size_of(element, member)),
            (Shape::Struct(..), _) => self.end_of(ty).0,
            _ => ty.vector_length().unwrap_or(1).saturating_mul(component).min(MOST_SIZE),
        }
    }
}
