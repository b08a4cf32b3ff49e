//! An entry point's signatures.

use shaderval_dxil_syntax::coded;

use super::node::{Node, Read, malformed, unknown_tag};
use crate::model::{Element, Signatures, Start};
use crate::tables::{Component, Interpolation, Meaning, Point, Semantic, ShaderKind};

coded! { Tag { Stream = 0, Symbol = 1, IndexedColumns = 2, UsedColumns = 3, } }

/// The part PSV0 counts a signature's elements, and an element's rows, in one byte.
const MOST_ITEMS: usize = 255;
const MOST_NAME_LENGTH: usize = 256;
const NO_ROW: u32 = u32::MAX;
const NO_COLUMN: u32 = u8::MAX as u32;

pub fn read(signatures: Node<'_>, kind: ShaderKind, minor: u32) -> Read<Signatures<Vec<Element>>> {
    if signatures.is_null() {
        return Ok(Signatures::default());
    }
    let signature = |list: Node<'_>, point| {
        let records = list.optional_list("a signature")?;
        if records.len() > MOST_ITEMS {
            return Err(malformed("a signature", format_args!("a list of at most {MOST_ITEMS}")));
        }
        records.map(|record| element(record, point, minor)).collect()
    };
    let [inputs, outputs, patch_constants] = signatures.fields("an entry point's signatures")?;
    let points = kind.points();
    Ok(Signatures {
        inputs: signature(inputs, points[0])?,
        outputs: signature(outputs, points[1])?,
        patch_constants: signature(patch_constants, points[2])?,
    })
}

fn element(record: Node<'_>, point: Option<Point>, minor: u32) -> Read<Element> {
    let [id, name, component, semantic, indices, interpolation, rows, columns, row, column, tags] =
        record.fields("an element of a signature")?;
    id.number("an element's id")?;
    let semantic = Semantic::of(semantic.byte("an element's system value")?);
    let start = Start {
        row: row.number("an element's first row")?,
        column: column.byte("an element's first column")?,
    };
    let indices = indices.list("an element's indices")?.take(MOST_ITEMS);
    let meaning = semantic.zip(point).map_or(Meaning::NA, |(semantic, point)| semantic.meaning(point, minor));
    let mut element = Element {
        name: name.string("an element's name")?.chars().take(MOST_NAME_LENGTH).collect(),
        component: Component::of(component.byte("an element's type")?).unwrap_or(Component::Invalid),
        // Where a system value means nothing special, it is an arbitrary one.
        semantic: if meaning == Meaning::Arb { Some(Semantic::Arbitrary) } else { semantic },
        meaning,
        indices: indices.map(|index| index.number("an element's index")).collect::<Read<_>>()?,
        interpolation: Interpolation::of(interpolation.byte("an element's interpolation")?),
        rows: rows.number("an element's number of rows")?,
        columns: columns.byte("an element's number of columns")?,
        start: (start.row != NO_ROW && start.column != NO_COLUMN).then_some(start),
        stream: 0,
        indexed_columns: 0,
        used_columns: 0,
    };
    if element.indices.is_empty() {
        element.indices.push(0);
    }
    for pair in tags.tags("an element's properties")? {
        let (tag, value) = pair?;
        match Tag::of(tag).ok_or_else(|| unknown_tag("an element's properties", tag))? {
            Tag::Stream => element.stream = value.number("an element's stream")?,
            Tag::Symbol => {}
            Tag::IndexedColumns => {
                element.indexed_columns = value.number("an element's mask of indexed columns")?
            }
            Tag::UsedColumns => element.used_columns = value.number("an element's mask of used columns")?,
        }
    }
    Ok(element)
}
