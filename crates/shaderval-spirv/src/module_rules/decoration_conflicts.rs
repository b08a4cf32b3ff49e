//! Decorations that may not stand together.

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Decoration, Annotation Instructions";

    /// A decoration with one value stands once on its target, and not with its opposite.
    DECORATION_CONFLICT = "decoration-conflict", aliases: vuids![4915], codes: {
        /// A decoration with one value stands once on its target.
        REPEATED_DECORATION = "repeated-decoration";
        /// A decoration does not stand with its opposite, nor a Location on a built-in.
        OPPOSITE_DECORATIONS = "opposite-decorations";
    };
}

#[inline]
pub fn check(decorated: Decorated<'_>, earlier: &[Decorated<'_>]) -> Checked {
    use Decoration as D;
    // The decoration with the lower number is first.
    let are_opposite = |pair| {
        matches!(
            pair,
            (D::Block, D::BufferBlock)
                | (D::Restrict, D::Aliased)
                | (D::RestrictPointer, D::AliasedPointer)
                | (D::RowMajor, D::ColMajor)
                | (D::Offset, D::OffsetIdEXT)
                | (D::ArrayStride, D::ArrayStrideIdEXT)
                | (D::FPFastMathMode, D::NoContraction)
        )
    };
    let kind = decorated.kind();
    for rival in earlier {
        let pair = (kind.min(rival.kind()), kind.max(rival.kind()));
        let places_built_in = matches!(pair, (D::BuiltIn, D::Location | D::Component))
            && decorated.target().in_vulkan()
            && decorated.member().is_none();
        let fault = if kind == rival.kind()
            && !matches!(kind, D::UserSemantic | D::FuncParamAttr)
            && kind < D::SIMTCallINTEL
            && !(D::NodeSharesPayloadLimitsWithAMDX..=D::ArrayStrideIdEXT).contains(&kind)
        {
            let is_of_group =
                |decorated: &Decorated<'_>| decorated.annotation().arg(0).op() == Op::DecorationGroup;
            fault!(REPEATED_DECORATION, "{} already has the decoration {}", decorated.target(), kind)
                .tolerated_if(is_of_group(&decorated) || is_of_group(rival))
        } else if places_built_in || are_opposite(pair) {
            fault!(
                OPPOSITE_DECORATIONS[if places_built_in { 4915 } else { 0 }],
                "{} cannot have both {} and {}",
                decorated.target(),
                rival.kind(),
                kind
            )
        } else {
            continue;
        };
        return Err(fault.related("the other", rival.annotation()));
    }
    Ok(())
}
