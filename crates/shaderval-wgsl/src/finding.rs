//! A fault, placed by tokens.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Edit, Fix, Severity, Side, Vocabulary, nearest, one_of};
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::Span;

use crate::extensions::Extension;
use crate::interface::Cause;

/// The most words that a hint lists.
const MOST_LISTED: usize = 24;

/// The fault has been recorded, here or in a declaration that this depends on.
#[derive(Clone, Copy, Debug)]
pub struct Reported;
/// The result of a check that has recorded its fault if it fails.
pub type Checked<T = ()> = Result<T, Reported>;

/// A fault in WGSL, as data.
pub type Finding = shaderval_diagnostics::Finding<Terms>;

/// The kinds of places and operands that WGSL's findings have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms;

impl Vocabulary for Terms {
    type Place = Span;
    type Operand = String;
    type Detail = Detail;
}

/// What the report adds to a finding, from parts of the shader that its check could not see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    #[default]
    None,
    /// The report suggests a name of this kind.
    UnknownName(Wanted),
    /// It counts only if an entry point uses the declaration.
    Pipeline,
    /// The report follows this into the callee.
    NonUniform(Cause),
    /// An earlier finding of uniformity has the same cause. This one is shown only if a comment may hide that.
    SameCause,
    /// The report offers to enable it.
    LacksExtension(Extension),
    /// It holds a token that names the variable. The report shows its declaration.
    ReadOnly(u32),
    /// It is placed in an import or in a struct, but is a fault only because of the use at this token.
    FoundIn(u32),
    /// naga finds this mismatch of types as it reads a function, and not only when it validates that.
    FoundInReading,
    /// Something is missing just after the finding's place.
    Gap,
}

words! {
    /// The kind of thing that a name must be where it stands.
    #[derive(Serialize, Deserialize)]
    Wanted {
        Type = "a type", Value = "a value", Callable = "a function or a type", Variable = "a variable",
        Space = "an address space", Access = "an access mode", Format = "a texel format",
    }
}

pub fn with_detail(mut finding: Box<Finding>, detail: Detail) -> Box<Finding> {
    finding.detail = detail;
    finding
}

/// For a fault that naga lets pass.
pub fn tolerate_in(dialect: Dialect, finding: &mut Finding) {
    match dialect {
        Dialect::Wgpu => finding.severity = finding.severity.min(Severity::Warning),
        Dialect::Standard if finding.is_error() => {
            finding.notes.push("naga lets this pass, and `--wgsl-dialect wgpu` makes it a warning".into());
        }
        Dialect::Standard => {}
    }
}

/// Moves each of its places so that it begins where `to` says.
pub fn renumbered(mut finding: Finding, to: impl Fn(u32) -> u32) -> Finding {
    for span in finding.places_mut() {
        *span = span.shifted(to(span.start).wrapping_sub(span.start));
    }
    if let Detail::NonUniform(Cause { call: token, .. }) | Detail::ReadOnly(token) | Detail::FoundIn(token) =
        &mut finding.detail
    {
        *token = to(*token);
    }
    finding
}

pub fn edit(side: Side, at: Span, text: impl Into<String>) -> Edit<Span> {
    Edit { at, side, text: text.into() }
}

/// Puts text before and after some tokens.
pub fn wrapped(at: Span, before: impl Into<String>, after: impl Into<String>) -> [Edit<Span>; 2] {
    [edit(Side::Before, at, before), edit(Side::After, at, after)]
}

pub fn change_to(at: Span, word: &str) -> Fix<Edit<Span>> {
    Fix::offered(format!("Change to `{word}`"), [edit(Side::Instead, at, word)])
}

/// Offers `near` in place of the marked word.
pub fn did_you_mean(finding: Box<Finding>, near: &str) -> Box<Finding> {
    let fix = change_to(finding.at, near);
    finding.hint(format!("did you mean `{near}`?")).fix(fix)
}

/// Suggests the nearest of `known` for the marked `word`, or else lists them.
pub fn with_choices<'a>(
    finding: Box<Finding>,
    word: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Box<Finding> {
    match nearest(word, known.clone()) {
        Some(near) => did_you_mean(finding, near),
        None => finding
            .hint(format!("expected {}", one_of(known.take(MOST_LISTED).map(|word| format!("`{word}`"))))),
    }
}
