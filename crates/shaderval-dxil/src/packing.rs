//! How a signature's elements lie in its rows of four components.

use crate::finding::Findings;
use crate::rules::code;
use crate::signatures::Element;
use crate::tables::{Meaning, Point};

const ROWS: usize = 32;

/// Within a row, elements stand in this order.
fn rank(element: &Element) -> u8 {
    match element.meaning {
        Meaning::SV | Meaning::ClipCull => 1,
        Meaning::SGV => 2,
        Meaning::TessFactor => 3,
        _ => 0,
    }
}

pub fn rows_used(elements: &[Element]) -> u32 {
    elements
        .iter()
        .filter_map(|element| Some(element.start?.0.saturating_add(element.rows)))
        .max()
        .unwrap_or(0)
}

pub fn check(elements: &[Element], point: Point, findings: &mut Findings) {
    let mut streams = [[[None::<&Element>; 4]; ROWS]; 4];
    for element in
        elements.iter().filter(|element| !matches!(element.meaning, Meaning::NA | Meaning::NotInSig))
    {
        let (name, is_packed) =
            (&element.name, !matches!(element.meaning, Meaning::NotPacked | Meaning::Shadow));
        let Some((row, column)) = element.start else {
            expect!(
                findings,
                !is_packed,
                code::SemanticShouldBeAllocated,
                "`{}` needs a row and a column",
                name
            );
            continue;
        };
        expect!(findings, is_packed, code::SemanticShouldNotBeAllocated, "`{}` takes no row or column", name);
        let (rows, columns) = (
            row as usize..row as usize + element.rows as usize,
            column as usize..(column + element.columns) as usize,
        );
        let Some(rows) = streams[element.stream as usize % 4].get_mut(rows).filter(|_| columns.end <= 4)
        else {
            report!(
                findings,
                code::SignatureOutOfRange,
                "`{}` does not fit in {} rows of 4 components",
                name,
                ROWS
            );
            continue;
        };
        let neighbours = rows.iter().flatten().flatten();
        let is_sound = point == Point::VertexIn
            || neighbours.take(128).all(|other| may_share_row(element, other, findings));
        if let Some(other) =
            rows.iter().flat_map(|row| &row[columns.clone()]).flatten().next().filter(|_| is_sound)
        {
            report!(findings, code::SignatureOverlap, "`{}` overlaps `{}`", name, other.name);
        }
        rows.iter_mut().for_each(|row| row[columns.clone()].fill(Some(element)));
    }
    for rows in &streams {
        let distances = |row: &[Option<&Element>; 4]| {
            row.iter().flatten().filter(|element| element.meaning == Meaning::ClipCull).count()
        };
        expect!(
            findings,
            rows.iter().filter(|row| distances(row) > 0).count() <= 2,
            code::ClipCullMaxRows,
            "clip and cull distances take more than 2 rows"
        );
        expect!(
            findings,
            rows.iter().map(distances).sum::<usize>() <= 8,
            code::ClipCullMaxComponents,
            "there are more than 8 clip and cull distances"
        );
    }
}

fn may_share_row(element: &Element, other: &Element, findings: &mut Findings) -> bool {
    let (before, names) =
        (findings.all.len(), format_args!("`{}` and `{}` share a row", element.name, other.name));
    let (left, right) = if element.start.map(|start| start.1) < other.start.map(|start| start.1) {
        (element, other)
    } else {
        (other, element)
    };
    let span = |element: &Element| element.start.map_or(0..0, |(row, _)| row..row + element.rows);
    let hinders = |indexed: &Element, fixed: &Element| match fixed.meaning {
        Meaning::TessFactor => span(indexed).start < span(fixed).start || span(indexed).end > span(fixed).end,
        Meaning::SV | Meaning::SGV => indexed.rows > 1,
        _ => false,
    };
    if hinders(element, other) || hinders(other, element) {
        report!(
            findings,
            code::SignatureIndexConflict,
            "{}, but a system value cannot be within what is indexed",
            names
        );
    } else if element.interpolation != other.interpolation {
        report!(findings, code::InterpModeInOneRow, "{}, but are interpolated differently", names);
    } else {
        let overlaps = left.start.zip(right.start).is_some_and(|(a, b)| a.1 + left.columns > b.1);
        expect!(
            findings,
            overlaps || rank(left) <= rank(right),
            code::SignatureIllegalComponentOrder,
            "{} in the wrong order: arbitrary values, then system values, then generated ones",
            names
        );
    }
    findings.all.len() == before
}

/// With 16-bit types that are really 16 bits wide.
pub fn check_widths(elements: &[Element], findings: &mut Findings) {
    for (position, element) in elements.iter().enumerate() {
        let clashes = |other: &&Element| {
            element.start.zip(other.start).is_some_and(|(a, b)| a.0 == b.0)
                && element.stream == other.stream
                && element.component.bits() != other.component.bits()
        };
        if let Some(other) = elements[..position].iter().find(clashes) {
            report!(
                findings,
                code::SignatureDataWidth,
                "`{}` and `{}` share a row, but differ in width",
                element.name,
                other.name
            );
        }
    }
}

/// The view id needs a component in a row that is not interpolated.
pub fn has_room_for_view_id(inputs: &[Element]) -> bool {
    (0..ROWS as u32).any(|row| {
        let mut in_row = inputs
            .iter()
            .filter(|element| element.start.is_some_and(|(first, _)| row.wrapping_sub(first) < element.rows));
        in_row.clone().map(|element| element.columns).sum::<u32>() < 4
            && in_row.all(|element| {
                element.rows == 1 && element.interpolation == Some(crate::tables::Interpolation::Constant)
            })
    })
}

/// One past the last component of the first stream, counting four to a row.
pub fn scalars_used(elements: &[Element]) -> u64 {
    let end = |element: &Element| {
        element.start.map(|(row, column)| {
            (4 * (u64::from(row) + u64::from(element.rows)) + u64::from(column + element.columns))
                .saturating_sub(4)
        })
    };
    elements.iter().filter(|element| element.stream == 0).filter_map(end).max().unwrap_or(0)
}
