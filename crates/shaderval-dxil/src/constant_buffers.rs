//! The offsets that type annotations give a constant buffer's members.

use crate::rules::code;
use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::{Type, TypeId};

use crate::finding::Findings;
use crate::metadata::Node;
use crate::shader::Shader;
use crate::tables::Class;

const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const NAME: u32 = 6;

/// Each annotation is the struct's size, then its members' properties.
type Annotations<'a> = FxHashMap<TypeId, Node<'a>>;

/// The least that a member takes. Each element of an array begins a row of 16 bytes.
fn least_size(shader: &Shader, annotations: &Annotations<'_>, ty: TypeId) -> u64 {
    match shader.module.types[ty] {
        Type::Array(length, element) => match (length, least_size(shader, annotations, element)) {
            (0, _) => 0,
            (_, size) => (length - 1).saturating_mul(size.next_multiple_of(16)).min(1 << 40) + size,
        },
        Type::Struct(..) => {
            annotations.get(&ty).and_then(|annotation| annotation.number(0)).unwrap_or(0).into()
        }
        _ => shader.types.get(ty).size,
    }
}

pub fn check(shader: &Shader, findings: &mut Findings) {
    let module = &shader.module;
    let of_structs = Node::all_named(module, "dx.typeAnnotations").find(|list| list.number(0) == Some(0));
    let pairs = of_structs.into_iter().flat_map(|list| {
        (1..list.items().len()).step_by(2).map(move |at| (list.item(at), list.item(at + 1)))
    });
    let annotations: Annotations<'_> =
        pairs.filter_map(|(ty, annotation)| Some((module.values[ty.value()?].ty, annotation))).collect();
    for buffer in Node::named(module, "dx.resources").item(Class::ConstantBuffer as usize).items() {
        let Some(&Type::Pointer(Some(ty), _)) = buffer.item(1).value().map(|symbol| module.type_of(symbol))
        else {
            continue;
        };
        let (Type::Struct(_, members), Some(annotation)) = (&module.types[ty], annotations.get(&ty)) else {
            continue;
        };
        let extent = |(&ty, member): (&TypeId, Node<'_>)| {
            // A matrix is stored in another shape than its type's.
            let size =
                if member.tagged(MATRIX).id.is_some() { 1 } else { least_size(shader, &annotations, ty) };
            let offset = u64::from(member.tagged(OFFSET).wide()? as u32);
            (size > 0)
                .then(|| (offset, offset + size, member.tagged(NAME).string().unwrap_or_default().to_owned()))
        };
        let mut extents: Vec<_> = members.iter().zip(annotation.items().skip(1)).filter_map(extent).collect();
        extents.sort_unstable();
        for [(_, end, first), (start, _, second)] in extents.array_windows() {
            expect!(
                findings,
                end <= start,
                code::CBufferOffsetOverlap,
                "`{}` and `{}` overlap in their constant buffer",
                first,
                second
            );
        }
        if let (Some((_, end, name)), Some(size)) = (extents.last(), buffer.number(6)) {
            expect!(
                findings,
                *end <= size.into(),
                code::CBufferElementOverflow,
                "`{}` ends at byte {}, but its constant buffer has {}",
                name,
                end,
                size
            );
        }
    }
}
