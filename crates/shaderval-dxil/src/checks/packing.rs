//! How a signature's elements lie in its rows of four components.

use crate::finding::Findings;
use crate::model::{COLUMNS, Element, ROWS, STREAMS, Start};
use crate::rules::code;
use crate::tables::{Interpolation, Meaning, Point};

const MOST_DISTANCE_ROWS: usize = 2;
const MOST_DISTANCES: usize = 8;

/// For each component of a row, the element that takes it.
type Row<'a> = [Option<&'a Element>; COLUMNS as usize];

/// Within a row, elements stand in this order.
fn rank(element: &Element) -> u8 {
    match element.meaning {
        Meaning::SV | Meaning::ClipCull => 1,
        Meaning::SGV => 2,
        Meaning::TessFactor => 3,
        _ => 0,
    }
}

pub fn check(elements: &[Element], point: Point, findings: &mut Findings) {
    let stream_count = elements.iter().map(|element| element.stream % STREAMS + 1).max().unwrap_or(0);
    let mut streams = vec![[Row::default(); ROWS as usize]; stream_count as usize];
    for element in
        elements.iter().filter(|element| !matches!(element.meaning, Meaning::NA | Meaning::NotInSig))
    {
        let is_packed = !matches!(element.meaning, Meaning::NotPacked | Meaning::Shadow);
        match element.start {
            None => expect!(
                findings,
                !is_packed,
                code::SemanticShouldBeAllocated,
                "`{}` needs a row and a column",
                element.name
            ),
            Some(start) => {
                expect!(
                    findings,
                    is_packed,
                    code::SemanticShouldNotBeAllocated,
                    "`{}` takes no row or column",
                    element.name
                );
                place(element, start, point, &mut streams[(element.stream % STREAMS) as usize], findings);
            }
        }
    }
    for rows in &streams {
        let distances = |row: &Row<'_>| {
            row.iter().flatten().filter(|element| element.meaning == Meaning::ClipCull).count()
        };
        expect!(
            findings,
            rows.iter().filter(|row| distances(row) > 0).count() <= MOST_DISTANCE_ROWS,
            code::ClipCullMaxRows,
            "clip and cull distances take more than 2 rows"
        );
        expect!(
            findings,
            rows.iter().map(distances).sum::<usize>() <= MOST_DISTANCES,
            code::ClipCullMaxComponents,
            "there are more than 8 clip and cull distances"
        );
    }
}

fn place<'a>(
    element: &'a Element,
    start: Start,
    point: Point,
    rows: &mut [Row<'a>],
    findings: &mut Findings,
) {
    let name = &element.name;
    let columns = start.column as usize..(start.column + element.columns) as usize;
    let rows = rows.get_mut(start.row as usize..element.end_row() as usize);
    let Some(rows) = rows.filter(|_| columns.end <= COLUMNS as usize) else {
        return report!(
            findings,
            code::SignatureOutOfRange,
            "`{}` does not fit in {} rows of 4 components",
            name,
            ROWS
        );
    };
    if let Some(covered) = rows.iter().flat_map(|row| &row[columns.clone()]).flatten().next() {
        report!(findings, code::SignatureOverlap, "`{}` overlaps `{}`", name, covered.name);
    }
    // The input assembler gives each element a row of its own, whatever it is.
    if point != Point::VertexIn {
        rows.iter().flatten().flatten().all(|neighbour| may_share_row(element, neighbour, findings));
    }
    rows.iter_mut().for_each(|row| row[columns.clone()].fill(Some(element)));
}

fn may_share_row(element: &Element, neighbour: &Element, findings: &mut Findings) -> bool {
    let names = format_args!("`{}` and `{}` share a row", element.name, neighbour.name);
    let start = |element: &Element| element.start.unwrap_or(Start { row: 0, column: 0 });
    let hinders = |indexed: &Element, fixed: &Element| match fixed.meaning {
        Meaning::TessFactor => start(indexed).row < start(fixed).row || indexed.end_row() > fixed.end_row(),
        Meaning::SV | Meaning::SGV => indexed.rows > 1,
        _ => false,
    };
    let (left, right) = if start(element).column < start(neighbour).column {
        (element, neighbour)
    } else {
        (neighbour, element)
    };
    let overlaps = start(left).column + left.columns > start(right).column;
    let modes = [element.interpolation, neighbour.interpolation];
    if hinders(element, neighbour) || hinders(neighbour, element) {
        report!(
            findings,
            code::SignatureIndexConflict,
            "{}, but a system value cannot be within what is indexed",
            names
        );
    } else if modes[0] != modes[1] && modes[1] != Some(Interpolation::Undefined) {
        report!(findings, code::InterpModeInOneRow, "{}, but are interpolated differently", names);
    } else if !overlaps && rank(left) > rank(right) {
        report!(
            findings,
            code::SignatureIllegalComponentOrder,
            "{} in the wrong order: arbitrary values, then system values, then generated ones",
            names
        );
    } else {
        return true;
    }
    false
}

/// Checks the elements' widths, in a module whose 16-bit types are really 16 bits wide.
pub fn check_widths(elements: &[Element], findings: &mut Findings) {
    for (position, element) in elements.iter().enumerate() {
        let clashes = |earlier: &&Element| {
            element.start.zip(earlier.start).is_some_and(|(start, earlier)| start.row == earlier.row)
                && element.stream == earlier.stream
                && element.component.bits() != earlier.component.bits()
        };
        if let Some(earlier) = elements[..position].iter().find(clashes) {
            report!(
                findings,
                code::SignatureDataWidth,
                "`{}` and `{}` share a row, but differ in width",
                element.name,
                earlier.name
            );
        }
    }
}

/// The view id needs a component in a row that is not interpolated.
pub fn has_room_for_view_id(inputs: &[Element]) -> bool {
    (0..ROWS).any(|row| {
        let mut in_row = inputs.iter().filter(|element| {
            element.start.is_some_and(|start| (start.row..element.end_row()).contains(&row))
        });
        in_row.clone().map(|element| element.columns).sum::<u32>() < COLUMNS
            && in_row
                .all(|element| element.rows == 1 && element.interpolation == Some(Interpolation::Constant))
    })
}
