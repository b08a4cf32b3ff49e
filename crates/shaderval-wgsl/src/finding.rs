//! A fault, placed by tokens.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Code, Severity, Vocabulary};
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::Span;

use crate::summary::Cause;

/// The fault has been recorded, here or in a declaration that this depends on.
#[derive(Clone, Copy, Debug)]
pub struct Reported;
pub type Checked<T = ()> = Result<T, Reported>;

pub type Finding = shaderval_diagnostics::Finding<Terms>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms;

impl Vocabulary for Terms {
    type Place = Span;
    type Operand = String;
    type Detail = Kind;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Plain,
    /// The report suggests a near name, which may be anywhere in the file.
    UnknownName,
    /// It counts only if an entry point uses the declaration.
    Pipeline,
    /// The report follows this into the callee.
    NonUniform(Cause),
}

/// A finding whose message is already worded.
pub fn worded(code: &'static Code, span: Span, message: String) -> Finding {
    *fault!((*code) @ span, "{}", message)
}

/// What only WGSL does with a finding.
pub trait FindingExt {
    /// For a fault that naga lets pass.
    fn tolerate_in(&mut self, dialect: Dialect);
    /// Renumbers its tokens.
    fn moved(self, to: impl Fn(u32) -> u32) -> Self;
}

impl FindingExt for Finding {
    fn tolerate_in(&mut self, dialect: Dialect) {
        match dialect {
            Dialect::Wgpu => self.severity = self.severity.min(Severity::Warning),
            Dialect::Standard if self.severity == Severity::Error => {
                self.notes.push("naga lets this pass, and `--wgsl-dialect wgpu` makes it a warning".into())
            }
            Dialect::Standard => {}
        }
    }

    fn moved(mut self, to: impl Fn(u32) -> u32) -> Self {
        for span in self.places_mut() {
            *span = Span { start: to(span.start), end: to(span.end) };
        }
        if let Kind::NonUniform(cause) = &mut self.detail {
            cause.call = to(cause.call);
        }
        self
    }
}

/// Declares an enum whose variants are spelled as words.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::str::FromStr for $name {
            /// A sentence's end that says what was expected.
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::finding::hint(word, Self::ALL.iter().map(|known| known.word()))),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.word())
            }
        }
    };
}

/// Suggests the nearest of `known`, or lists them.
pub fn hint<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    match shaderval_diagnostics::nearest(word, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "expected {}",
            shaderval_diagnostics::one_of(known.take(24).map(|word| format!("`{word}`")))
        ),
    }
}
