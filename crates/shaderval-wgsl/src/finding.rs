//! A fault, placed by tokens.

use serde::{Deserialize, Serialize};
use shaderval_db::options::Dialect;
use shaderval_diagnostics::{Rule, Severity};
use shaderval_wgsl_syntax::Span;

use crate::summary::Cause;

/// The fault has been recorded, here or in a declaration that this depends on.
#[derive(Clone, Copy, Debug)]
pub struct Reported;
pub type Checked<T = ()> = Result<T, Reported>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Plain,
    /// The report suggests a near name, which may be anywhere in the file.
    UnknownName,
    /// It counts only if an entry point uses the declaration.
    Pipeline,
    /// The report follows this into the callee.
    NonUniform(Cause),
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            severity: rule.severity,
            span,
            message,
            related: Vec::new(),
            notes: Vec::new(),
            kind: Kind::Plain,
        }
    }

    pub fn relate(&mut self, span: Span, message: impl Into<String>) {
        self.related.push((span, message.into()));
    }

    /// For a fault that naga lets pass.
    pub fn tolerate_in(&mut self, dialect: Dialect) {
        match dialect {
            Dialect::Wgpu => self.severity = self.severity.min(Severity::Warning),
            Dialect::Standard if self.severity == Severity::Error => {
                self.notes.push("naga lets this pass, and `--wgsl-dialect wgpu` makes it a warning".into())
            }
            Dialect::Standard => {}
        }
    }

    /// Renumbers its tokens.
    pub fn moved(mut self, to: impl Fn(u32) -> u32) -> Self {
        for span in self.related.iter_mut().map(|(span, _)| span).chain([&mut self.span]) {
            *span = Span { start: to(span.start), end: to(span.end) };
        }
        if let Kind::NonUniform(cause) = &mut self.kind {
            cause.call = to(cause.call);
        }
        self
    }
}

/// Records a fault, and gives [`Reported`].
macro_rules! fault {
    ($checker:expr, $rule:ident, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $checker.record(&$crate::rules::$rule, span, message)
    }};
}

macro_rules! fail {
    ($($fault:tt)+) => { return Err(fault!($($fault)+)) };
}

macro_rules! ensure {
    ($checker:expr, $condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($checker, $($fault)+);
        }
    };
}

/// Like `ensure!`, but checking goes on.
macro_rules! expect {
    ($checker:expr, $condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fault!($checker, $($fault)+);
        }
    };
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
