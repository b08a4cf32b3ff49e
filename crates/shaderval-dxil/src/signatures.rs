//! An entry point's inputs and outputs.

use crate::rules::code;
use rustc_hash::FxHashSet;

use crate::finding::Findings;
use crate::metadata::Node;
use crate::shader::Interface;
use crate::tables::Semantic::{self, *};
use crate::tables::{Component, Interpolation, MEANINGS, Meaning, Point, ShaderKind};

#[derive(Debug, Hash)]
pub struct Element {
    pub name: String,
    pub component: Component,
    pub semantic: Option<Semantic>,
    pub meaning: Meaning,
    pub indices: Vec<u32>,
    pub interpolation: Option<Interpolation>,
    pub rows: u32,
    pub columns: u32,
    /// The first row and column, if it is packed.
    pub start: Option<(u32, u32)>,
    pub stream: u32,
}

impl Element {
    pub fn read(node: Node<'_>, point: Option<Point>, minor: u32) -> Option<Self> {
        let (byte, name) =
            (|position| node.number(position).map(|number| number & 255), node.item(1).string()?);
        let (semantic, row) = (Semantic::of(byte(3)?), node.number(8)?);
        // What is arbitrary here may have the name of a system value, and must not be one that has no place here.
        let known = |own: &str| {
            name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
                && name[3..].eq_ignore_ascii_case(own)
        };
        let row_of_table = MEANINGS
            .iter()
            .position(|(own, _)| known(own))
            .filter(|_| semantic == Some(Arbitrary))
            .or(semantic.map(|semantic| semantic as usize));
        let meaning = row_of_table
            .zip(point)
            .map(|(row, point)| MEANINGS[row].1[point as usize])
            .filter(|&(_, least)| minor >= least.into());
        let shadows = point == Some(Point::GeometryIn) && semantic == Some(PrimitiveID);
        Some(Self {
            name: name.chars().take(256).collect(),
            component: Component::of(byte(2)?).unwrap_or(Component::Invalid),
            semantic,
            meaning: if shadows {
                Meaning::Shadow
            } else {
                meaning.map_or(Meaning::NA, |(meaning, _)| meaning)
            },
            indices: (0..node.item(4).items().len().min(256))
                .map(|position| node.item(4).number(position))
                .collect::<Option<_>>()?,
            interpolation: Interpolation::of(byte(5)?),
            rows: node.number(6)?,
            columns: byte(7)?,
            start: Some((row, byte(9)?)).filter(|&(row, column)| row != u32::MAX && column != 255),
            stream: node.item(10).tagged(0).wide().unwrap_or(0) as u32,
        })
    }

    pub fn is(&self, semantic: Semantic) -> bool {
        self.semantic == Some(semantic)
    }
}

/// `written` has a mask of columns for each element of each signature.
pub fn check(interface: &Interface, written: &[Vec<u8>; 3], findings: &mut Findings) {
    for ((elements, point), written) in interface.signatures.iter().zip(interface.kind.points()).zip(written)
    {
        let Some(point) = point else { continue };
        let (mut names, mut system_values) = (FxHashSet::default(), FxHashSet::default());
        for (position, element) in elements.iter().enumerate() {
            let name = &element.name;
            check_element(element, point, interface, findings);
            let is_new = element
                .indices
                .iter()
                .all(|&index| names.insert((name.to_lowercase(), index, element.stream)));
            expect!(findings, is_new, code::NoSemanticOverlap, "`{}` stands twice with one index", name);
            if matches!(element.semantic, Some(Depth | DepthLessEqual | DepthGreaterEqual)) {
                expect!(
                    findings,
                    system_values.insert(Depth),
                    code::PSMultipleDepthSemantic,
                    "`{}` is a second depth",
                    name
                );
            }
            let must_be_whole =
                element.semantic.is_some_and(|semantic| !matches!(semantic, Arbitrary | Target));
            let is_output = matches!(
                point,
                Point::VertexOut
                    | Point::DomainOut
                    | Point::GeometryOut
                    | Point::PixelOut
                    | Point::HullOut
                    | Point::PatchOut
                    | Point::MeshOut
                    | Point::PrimitiveOut
            );
            let (mask, whole) =
                (u32::from(written.get(position).copied().unwrap_or(0)), (1 << element.columns.min(8)) - 1);
            // A hull shader with no body passes its control points through.
            if is_output && must_be_whole && mask != whole && !(point == Point::HullOut && written.is_empty())
            {
                if element.is(Position) && mask != 0 {
                    report!(findings, code::CompletePosition, "not all of `{}` is written", name);
                }
                report!(findings, code::UndefinedOutput, "not every component of `{}` is written", name);
            }
        }
        crate::packing::check(elements, point, findings);
        match point {
            Point::PatchOut | Point::PatchIn => {
                check_tessellation_factors(elements, interface.domain, point, findings)
            }
            Point::PixelIn => check_pixel_input(elements, &interface.signatures[1], findings),
            _ => {}
        }
    }
    let has_none = interface.signatures.iter().all(Vec::is_empty);
    expect!(
        findings,
        has_none || !interface.kind.traces_rays(),
        code::RayShaderSignatures,
        "a ray-tracing shader has no inputs or outputs"
    );
    expect!(
        findings,
        has_none || interface.kind != ShaderKind::Compute,
        code::CSNoSignatures,
        "a compute shader has no inputs or outputs"
    );
}

fn check_element(element: &Element, point: Point, interface: &Interface, findings: &mut Findings) {
    let Element { name, component, meaning, rows, columns, stream, .. } = element;
    expect!(
        findings,
        (1..=64).contains(&name.len()),
        code::SemanticLen,
        "a semantic's name has 1 to 64 characters"
    );
    expect!(
        findings,
        !matches!(meaning, Meaning::NA | Meaning::NotInSig),
        code::Semantic,
        "`{}` has no place in the signature {}",
        name,
        format_args!("{point:?}")
    );
    expect!(
        findings,
        *meaning != Meaning::NA || point != Point::PixelOut,
        code::PSOutputSemantic,
        "a pixel shader outputs only targets, depth, stencil and coverage"
    );
    expect!(
        findings,
        !element.is(Target) || component.bits() < 64,
        code::SemanticCompType,
        "a target cannot be 64 bits wide"
    );
    expect!(
        findings,
        *component != Component::Invalid && component.bits() < 64
            || element.is(Target) && component.bits() == 64,
        code::SignatureCompType,
        "`{}` has no type that a signature can hold",
        name
    );
    expect!(
        findings,
        element.indices.len() == *rows as usize,
        code::ContentInvalid,
        "`{}` has {} rows, but {} indices",
        name,
        rows,
        element.indices.len()
    );
    let streams = if point == Point::GeometryOut { 4 } else { 1 };
    expect!(
        findings,
        *stream < streams,
        code::StreamIndexRange,
        "`{}` is in stream {}, but there are {}",
        name,
        stream,
        streams
    );
    let (interpolation, is_constant) =
        (element.interpolation, element.interpolation == Some(Interpolation::Constant));
    match point {
        Point::VertexIn | Point::PixelOut | Point::PatchOut | Point::PatchIn => expect!(
            findings,
            interpolation == Some(Interpolation::Undefined),
            code::NoInterpMode,
            "`{}` is not interpolated, so it takes no mode",
            name
        ),
        Point::PrimitiveOut => expect!(
            findings,
            is_constant,
            code::ConstantInterpMode,
            "`{}` belongs to a primitive, so it must be constant",
            name
        ),
        _ => {
            expect!(
                findings,
                interpolation.is_some_and(|mode| mode != Interpolation::Undefined),
                code::InterpModeValid,
                "`{}` needs an interpolation mode",
                name
            );
            expect!(
                findings,
                is_constant
                    || component.is_float()
                    || interpolation.is_none_or(|mode| mode == Interpolation::Undefined),
                code::IntegerInterpMode,
                "`{}` is an integer, so it must be constant",
                name
            );
        }
    }
    let Some(semantic) = element.semantic.filter(|&semantic| semantic != Arbitrary) else { return };
    let has_name = name.get(3..).is_some_and(|rest| rest.eq_ignore_ascii_case(MEANINGS[semantic as usize].0));
    expect!(
        findings,
        has_name,
        code::SemaKindMatchesName,
        "`{}` is marked as the system value {}",
        name,
        format_args!("{semantic:?}")
    );
    let (is_float, is_unsigned) =
        (component.is_float() && component.bits() < 64, matches!(component, Component::U32 | Component::U16));
    let (fits, wanted) = match semantic {
        Target => (true, ""),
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
    let most = match semantic {
        Target => 7,
        Barycentrics => 1,
        TessFactor | InsideTessFactor => rows.saturating_sub(1),
        ClipDistance | CullDistance => u32::MAX,
        _ => 0,
    };
    expect!(
        findings,
        element.indices.iter().all(|&index| index <= most),
        code::SemanticIndexMax,
        "the index of `{}` is at most {}",
        name,
        most
    );
    expect!(
        findings,
        *rows == 1 || most > 1 || matches!(semantic, TessFactor | InsideTessFactor),
        code::SystemValueRows,
        "`{}` takes one row",
        name
    );
    if let (Target, Some((row, column))) = (semantic, element.start) {
        expect!(findings, *rows == 1, code::NoPSOutputIdx, "`{}` cannot be an array", name);
        expect!(findings, column == 0, code::PSTargetCol0, "`{}` must begin at column 0", name);
        expect!(
            findings,
            element.indices.first() == Some(&row),
            code::PSTargetIndexMatchesRow,
            "`{}` must be in the row of its index",
            name
        );
    }
    if semantic == Barycentrics && interface.kind == ShaderKind::Pixel {
        expect!(findings, *columns == 3, code::BarycentricsFloat3, "`{}` must be float3", name);
        expect!(findings, !is_constant, code::BarycentricsInterpolation, "`{}` cannot be constant", name);
    }
}

fn check_tessellation_factors(elements: &[Element], domain: u32, point: Point, findings: &mut Findings) {
    let (edges, insides) = match domain {
        1 => (2, 0),
        2 => (3, 1),
        3 => (4, 2),
        _ => return,
    };
    let [outer, inner] = [TessFactor, InsideTessFactor]
        .map(|semantic| elements.iter().find(|element| element.is(semantic)).map(|element| element.rows));
    expect!(
        findings,
        outer.is_none_or(|rows| rows == edges),
        code::TessFactorSizeMatchDomain,
        "this domain has {} tessellation factors",
        edges
    );
    expect!(
        findings,
        inner.is_none_or(|rows| rows == insides),
        code::InsideTessFactorSizeMatchDomain,
        "this domain has {} inside tessellation factors",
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
    let runs_per_sample = inputs
        .iter()
        .any(|element| element.is(SampleIndex) || element.interpolation >= Some(Interpolation::Sample));
    expect!(
        findings,
        !is_conservative || !is_centred || runs_per_sample,
        code::PSConsistentInterp,
        "with a conservative depth, the position is interpolated at the centroid or the sample"
    );
}
