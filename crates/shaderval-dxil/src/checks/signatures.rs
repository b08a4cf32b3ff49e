//! An entry point's inputs and outputs.

use rustc_hash::FxHashSet;

use super::packing;
use crate::finding::Findings;
use crate::model::{Element, Interface, STREAMS, Signatures};
use crate::rules::{code, tolerated};
use crate::tables::Semantic::{self, *};
use crate::tables::{Component, Domain, Interpolation, Meaning, Point, ShaderKind};

const MOST_NAME_LENGTH: usize = 64;
const LAST_TARGET: u32 = 7;

/// `written` has a mask of columns for each element. It is `None` for a shader that has no body.
pub fn check(interface: &Interface, written: Signatures<Option<&[u8]>>, findings: &mut Findings) {
    let kind = interface.kind;
    for ((elements, point), written) in
        interface.signatures.each().into_iter().zip(kind.points()).zip(written.each())
    {
        match point {
            Some(point) => check_signature(interface, elements, point, *written, findings),
            None if elements.is_empty() => {}
            None if kind.traces_rays() => {
                report!(findings, code::RayShaderSignatures, "a ray-tracing shader has no inputs or outputs")
            }
            None if kind == ShaderKind::Compute => {
                report!(findings, code::CSNoSignatures, "a compute shader has no inputs or outputs")
            }
            None => report!(
                findings,
                code::Semantic,
                "`{}` stands in a signature that this stage does not have",
                elements[0].name
            ),
        }
    }
    let may_have_third = kind.points()[2].is_some();
    expect!(
        findings,
        may_have_third || interface.signatures.patch_constants.is_empty(),
        code::PatchConstantOnlyForHSDS,
        "only hull and domain shaders have patch constants"
    );
}

fn check_signature(
    interface: &Interface,
    elements: &[Element],
    point: Point,
    written: Option<&[u8]>,
    findings: &mut Findings,
) {
    let mut names = FxHashSet::default();
    for (position, element) in elements.iter().enumerate() {
        check_element(element, point, findings);
        check_interpolation(element, point, findings);
        let name = element.name.to_ascii_lowercase();
        let is_new = element.indices.iter().all(|&index| names.insert((name.clone(), index, element.stream)));
        expect!(findings, is_new, code::NoSemanticOverlap, "`{}` stands twice with one index", element.name);
        if let Some(semantic) = element.semantic.filter(|&semantic| semantic != Arbitrary) {
            check_system_value(element, semantic, findings);
            if let Some(written) = written.filter(|_| point.is_output() && semantic != Target) {
                check_written(element, written.get(position).copied().unwrap_or(0), findings);
            }
        }
    }
    if let Some(second) = elements.iter().filter(|element| element.is_depth()).nth(1) {
        report!(findings, code::PSMultipleDepthSemantic, "`{}` is a second depth", second.name);
    }
    packing::check(elements, point, findings);
    match (point, interface.domain) {
        (Point::PatchOut | Point::PatchIn, Some(domain)) => {
            check_tessellation_factors(elements, domain, point, findings)
        }
        (Point::PixelIn, _) => check_pixel_input(elements, &interface.signatures.outputs, findings),
        _ => {}
    }
}

fn check_written(element: &Element, mask: u8, findings: &mut Findings) {
    if u32::from(mask) + 1 != 1 << element.columns.min(u8::BITS) {
        expect!(
            findings,
            !element.is(Position) || mask == 0,
            code::CompletePosition,
            "not all of `{}` is written",
            element.name
        );
        report!(findings, code::UndefinedOutput, "not every component of `{}` is written", element.name);
    }
}

fn check_element(element: &Element, point: Point, findings: &mut Findings) {
    let Element { name, component, meaning, rows, stream, .. } = element;
    expect!(
        findings,
        (1..=MOST_NAME_LENGTH).contains(&name.len()),
        code::SemanticLen,
        "a semantic's name has 1 to 64 characters"
    );
    expect!(
        findings,
        element.semantic.is_some(),
        code::SemaKindValid,
        "`{}` is marked as a system value that does not exist",
        name
    );
    if matches!(meaning, Meaning::NA | Meaning::NotInSig) {
        report!(
            findings,
            code::Semantic,
            "`{}` has no place in the signature {}",
            name,
            format_args!("{point:?}")
        );
        expect!(
            findings,
            point != Point::PixelOut,
            code::PSOutputSemantic,
            "a pixel shader outputs only targets, depth, stencil and coverage"
        );
    }
    if let Some(named) = Semantic::named(name).filter(|&named| Some(named) != element.semantic) {
        // Where a system value means nothing special, it is marked as arbitrary.
        let is_plain_here = element.is(Arbitrary) && named.meaning(point, u32::MAX) == Meaning::Arb;
        expect!(
            findings,
            is_plain_here || !element.is(Arbitrary),
            code::SemaKindMatchesName,
            "`{}` is not marked as that system value",
            name
        );
    }
    if *component == Component::Invalid || component.bits() == 64 || *component >= Component::PackedS8 {
        let code =
            if *component == Component::Invalid { &code::SignatureCompType } else { &tolerated::RANGE };
        findings.push(code, format!("`{name}` has no type that a signature can hold"));
    }
    if element.indices.len() != *rows as usize {
        // DXC finds this when it makes the part PSV0.
        let code = if element.indices.len() < *rows as usize {
            &code::ContentInvalid
        } else {
            &code::ContentMatches
        };
        findings.push(code, format!("`{name}` has {rows} rows, but {} indices", element.indices.len()));
    }
    let streams = if point == Point::GeometryOut { STREAMS } else { 1 };
    expect!(
        findings,
        *stream < streams,
        code::StreamIndexRange,
        "`{}` is in stream {}, but there are {}",
        name,
        stream,
        streams
    );
}

fn check_interpolation(element: &Element, point: Point, findings: &mut Findings) {
    let name = &element.name;
    let Some(mode) = element.interpolation else {
        return report!(
            findings,
            code::InterpModeValid,
            "`{}` has an interpolation mode that does not exist",
            name
        );
    };
    match point {
        Point::VertexIn | Point::PixelOut | Point::PatchOut | Point::PatchIn => {
            expect!(
                findings,
                mode == Interpolation::Undefined,
                code::NoInterpMode,
                "`{}` is not interpolated, so it takes no mode",
                name
            )
        }
        Point::PrimitiveOut => {
            expect!(
                findings,
                mode == Interpolation::Constant,
                code::ConstantInterpMode,
                "`{}` belongs to a primitive, so it must be constant",
                name
            )
        }
        _ => {}
    }
    let is_integer = !element.component.is_float() && element.component != Component::Invalid;
    expect!(
        findings,
        !is_integer || mode <= Interpolation::Constant,
        code::IntegerInterpMode,
        "`{}` is an integer, so it must be constant",
        name
    );
}

fn check_system_value(element: &Element, semantic: Semantic, findings: &mut Findings) {
    let Element { name, component, rows, columns, .. } = element;
    expect!(
        findings,
        Semantic::named(name) == Some(semantic),
        code::SemaKindMatchesName,
        "`{}` is marked as the system value {}",
        name,
        semantic
    );
    let is_float = component.is_float() && component.bits() < 64;
    let is_unsigned = matches!(component, Component::U32 | Component::U16);
    let (fits, wanted) = match semantic {
        Target => (component.bits() < 64, "at most 32 bits wide"),
        Position => (is_float && *columns == 4, "float4"),
        Depth | DepthLessEqual | DepthGreaterEqual | TessFactor | InsideTessFactor => {
            (is_float && *columns == 1, "float")
        }
        ClipDistance | CullDistance | Barycentrics => (is_float, "made of float"),
        IsFrontFace | CullPrimitive => {
            ((is_unsigned || *component == Component::I1) && *columns == 1, "bool or uint")
        }
        _ => (is_unsigned && *columns == 1 || semantic == Coverage && *component == Component::U32, "uint"),
    };
    expect!(findings, fits, code::SemanticCompType, "`{}` must be {}", name, wanted);
    let last_index = match semantic {
        Target => LAST_TARGET,
        Barycentrics => 1,
        TessFactor | InsideTessFactor => rows.saturating_sub(1),
        ClipDistance | CullDistance => u32::MAX,
        _ => 0,
    };
    let is_within = element.indices.iter().all(|&index| index <= last_index)
        && (semantic != Target || *rows <= LAST_TARGET + 1);
    expect!(findings, is_within, code::SemanticIndexMax, "the index of `{}` is at most {}", name, last_index);
    let may_be_array =
        matches!(semantic, Target | ClipDistance | CullDistance | TessFactor | InsideTessFactor);
    expect!(findings, *rows == 1 || may_be_array, code::SystemValueRows, "`{}` takes one row", name);
    match (semantic, element.start) {
        (Target, Some(start)) => {
            expect!(findings, *rows == 1, code::NoPSOutputIdx, "`{}` cannot be an array", name);
            expect!(findings, start.column == 0, code::PSTargetCol0, "`{}` must begin at column 0", name);
            expect!(
                findings,
                element.indices.first().is_none_or(|&index| index == start.row),
                code::PSTargetIndexMatchesRow,
                "`{}` must be in the row of its index",
                name
            );
        }
        (Barycentrics, _) => {
            expect!(findings, *columns == 3, code::BarycentricsFloat3, "`{}` must be float3", name);
            expect!(
                findings,
                element.interpolation > Some(Interpolation::Constant),
                code::BarycentricsInterpolation,
                "`{}` must be interpolated",
                name
            );
        }
        _ => {}
    }
}

fn check_tessellation_factors(elements: &[Element], domain: Domain, point: Point, findings: &mut Findings) {
    let (edges, insides) = match domain {
        Domain::Isolines => (2, 0),
        Domain::Triangles => (3, 1),
        Domain::Quads => (4, 2),
    };
    let shape = |semantic| {
        elements.iter().find(|element| element.is(semantic)).map(|element| (element.rows, element.columns))
    };
    let (outer, inner) = (shape(TessFactor), shape(InsideTessFactor));
    expect!(
        findings,
        outer.is_none_or(|shape| shape == (edges, 1)),
        code::TessFactorSizeMatchDomain,
        "{} have {} tessellation factors, each in a row",
        domain,
        edges
    );
    expect!(
        findings,
        inner.is_none_or(|shape| shape == (insides, 1)),
        code::InsideTessFactorSizeMatchDomain,
        "{} have {} inside tessellation factors, each in a row",
        domain,
        insides
    );
    let is_whole = outer.is_some() && (inner.is_some() || insides == 0);
    expect!(
        findings,
        is_whole || point == Point::PatchIn,
        code::TessFactorForDomain,
        "the patch constants lack a tessellation factor"
    );
}

fn check_pixel_input(inputs: &[Element], outputs: &[Element], findings: &mut Findings) {
    use Interpolation::{NoPerspective, NoPerspectiveCentroid, NoPerspectiveSample};
    let is_flat = |element: &&Element| {
        matches!(element.interpolation, Some(NoPerspective | NoPerspectiveCentroid | NoPerspectiveSample))
    };
    let (flat, perspective): (Vec<_>, Vec<_>) =
        inputs.iter().filter(|element| element.is(Barycentrics)).partition(is_flat);
    expect!(
        findings,
        flat.len() < 2 && perspective.len() < 2,
        code::BarycentricsTwoPerspectives,
        "of two barycentric inputs, just one has perspective"
    );
    let is_conservative =
        outputs.iter().any(|element| element.is(DepthLessEqual) || element.is(DepthGreaterEqual));
    let is_centred = inputs.iter().any(|element| {
        element.is(Position)
            && !matches!(element.interpolation, Some(NoPerspectiveCentroid | NoPerspectiveSample))
    });
    expect!(
        findings,
        !is_conservative || !is_centred || inputs.iter().any(Element::runs_per_sample),
        code::PSConsistentInterp,
        "with a conservative depth, the position is interpolated at the centroid or the sample"
    );
}
