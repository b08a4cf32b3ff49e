//! Holds the part RDAT against the library that it describes.

use shaderval_dxil_syntax::container::Bytes;

use super::expected::{self, Functions};
use super::layout::Section;
use super::reader::{Flaw, Reader};
use super::subobjects;
use crate::container::compare::Comparison;
use crate::model::Shader;
use crate::needs::Needs;
use crate::rules::code;

/// Reports how a stored part differs from what the library gives.
pub fn compare(part: Bytes<'_>, shader: &Shader, needs: &Needs<'_>, comparison: &mut Comparison<'_>) {
    if let Err(flaw) = compare_tables(part, shader, needs, comparison) {
        report!(comparison.findings, code::PartMatches, "the part RDAT is malformed: {}", flaw);
    }
}

fn compare_tables(
    part: Bytes<'_>,
    shader: &Shader,
    needs: &Needs<'_>,
    comparison: &mut Comparison<'_>,
) -> Result<(), Flaw> {
    let before = comparison.findings.all.len();
    let mut reader = Reader::new(part)?;
    if comparison.value(
        "the table of resources",
        "count",
        reader.count(Section::Resources),
        shader.resources.all.len(),
    ) {
        for ((_, resource), position) in shader.resources.in_part_order().zip(0..) {
            reader.compare_record(
                Section::Resources,
                position,
                &expected::resource(resource),
                resource,
                comparison,
            )?;
        }
    }
    let count = shader.module.functions.iter().filter(|function| !function.body.is_empty()).count();
    if comparison.value("the table of functions", "count", reader.count(Section::Functions), count) {
        for ((name, record), position) in
            Functions::new(shader, needs, reader.describes_stages()).records().zip(0..)
        {
            reader.compare_record(
                Section::Functions,
                position,
                &record,
                &format_args!("the function `{name:.200}`"),
                comparison,
            )?;
        }
    }
    subobjects::check(&mut reader)?;
    // After a difference, what was not compared would seem unused.
    if comparison.findings.all.len() == before { reader.check_all_used() } else { Ok(()) }
}
