//! A rule is declared once, beside its check. `rules`, `explain` and docs/rules read that declaration.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The language that a rule or a file belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// A rule about files as such, or a file in no known format.
    Any,
    Spirv,
    Wgsl,
    Dxil,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Spirv => "spirv",
            Self::Wgsl => "wgsl",
            Self::Dxil => "dxil",
        }
    }
}

/// How much a diagnostic matters. Only an error makes a file invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    /// `error`, `warning` or `info`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A family of faults. Its name is the one that reports, baselines and configuration use.
pub struct Rule {
    pub language: Language,
    /// Stable and kebab-case. Two languages may each have a rule of one name.
    pub name: &'static str,
    pub severity: Severity,
    /// The VUIDs that its faults can carry.
    pub vuids: &'static [&'static str],
    /// Its distinct faults.
    pub codes: &'static [&'static Code],
    /// The part of the specification that states the rule.
    pub spec: &'static str,
    #[doc(hidden)]
    pub doc: &'static str,
}

/// One distinct fault. A check reports a code, never a rule.
///
/// A rule that has only one fault has one code, which shares the rule's name.
pub struct Code {
    pub rule: &'static Rule,
    /// Kebab-case, or DXC's name. It is unique in its language, among rules too.
    pub name: &'static str,
    pub severity: Severity,
    #[doc(hidden)]
    pub doc: &'static str,
}

/// The rules of one `rules!` block.
pub struct RuleFamily(pub &'static [&'static Rule]);
inventory::collect!(RuleFamily);

impl Rule {
    /// Every rule that is linked in, by language and then by name.
    pub fn all() -> &'static [&'static Rule] {
        static ALL: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
            let mut all: Vec<_> = inventory::iter::<RuleFamily>().flat_map(|f| f.0.iter().copied()).collect();
            all.sort_by_key(|rule| (rule.language, rule.name));
            all
        });
        &ALL
    }

    /// The rules that have this name or alias.
    pub fn matching(name: &str) -> impl Iterator<Item = &'static Rule> {
        Self::all().iter().copied().filter(move |rule| rule.names().any(|known| Self::same_name(known, name)))
    }

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases())
    }

    /// The VUIDs, then the names of the codes.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> {
        self.vuids.iter().copied().chain(self.codes.iter().filter_map(|code| code.alias()))
    }

    /// Names compare without regard to letter case or dots.
    pub fn same_name(a: &str, b: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&c| c != b'.').map(|c| c.to_ascii_lowercase())
        }
        letters(a).eq(letters(b))
    }

    /// The whole doc comment, as Markdown.
    pub fn explanation(&self) -> String {
        let lines: Vec<_> = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        lines.join("\n")
    }

    /// The first paragraph, on one line.
    pub fn summary(&self) -> String {
        first_paragraph(self.doc)
    }
}

fn first_paragraph(doc: &str) -> String {
    let lines: Vec<_> = doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ")
}

impl Code {
    /// Its name, unless that is the rule's.
    pub fn alias(&self) -> Option<&'static str> {
        (self.name != self.rule.name).then_some(self.name)
    }

    /// What must hold, on one line.
    pub fn summary(&self) -> String {
        first_paragraph(self.doc)
    }
}

/// Each rule and each code is one static, so its address identifies it.
macro_rules! identified_by_address {
    ($($type:ty),+) => {$(
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.name.hash(state);
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.name)
            }
        }
    )+};
}

identified_by_address!(Rule, Code);

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.rule.language, self.rule.name, self.name).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (language, rule, name) = <(Language, &str, &str)>::deserialize(deserializer)?;
        let all = Rule::all();
        let position = all.binary_search_by_key(&(language, rule), |rule| (rule.language, rule.name));
        let codes = position.map_or(&[][..], |position| all[position].codes);
        let code = codes.iter().copied().find(|code| code.name == name);
        code.ok_or_else(|| serde::de::Error::custom("unknown code"))
    }
}

/// Declares a family of rules. The first paragraph of each doc comment states what must hold.
///
/// A rule with several faults lists a [`Code`] for each. The static of any other rule is its one code.
///
/// ```
/// shaderval_diagnostics::rules! {
///     language: Spirv, spec: "SPIR-V: Derivative Instructions";
///
///     /// A derivative is a float, and has the type of its operand.
///     DERIVATIVE_TYPE = "derivative-type", codes: {
///         /// The result is a float.
///         DERIVATIVE_RESULT = "derivative-result";
///         /// The operand has the result's type.
///         DERIVATIVE_OPERAND = "derivative-operand";
///     };
///
///     /// A compute shader says how its invocations are grouped.
///     DERIVATIVE_GROUP = "derivative-group", aliases: &["VUID-Example"], severity: Warning;
/// }
/// assert_eq!(DERIVATIVE_RESULT.rule.name, "derivative-type");
/// assert_eq!(DERIVATIVE_RESULT.alias(), Some("derivative-result"));
/// assert_eq!(DERIVATIVE_GROUP.alias(), None);
/// ```
#[macro_export]
macro_rules! rules {
    (
        language: $language:ident, spec: $spec:literal;
        $(
            $(#[doc = $doc:expr])+
            $vis:vis $ident:ident = $name:literal
            $(, aliases: $aliases:expr)? $(, severity: $severity:ident)? $(, codes: $codes:tt)?;
        )+
    ) => {
        $($crate::rules! {
            @declare $(#[doc = $doc])+ $vis $ident,
            {
                language: $crate::Language::$language,
                name: $name,
                severity: $crate::rules!(@first $($crate::Severity::$severity,)? $crate::Severity::Error),
                vuids: $crate::rules!(@first $($aliases,)? &[]),
                spec: $spec,
                doc: concat!($($doc, "\n"),+),
            },
            $name,
            $crate::rules!(@first $($crate::Severity::$severity,)? $crate::Severity::Error)
            $(, $codes)?
        })+
        $crate::inventory::submit! { $crate::RuleFamily(&[$($crate::rules!(@rule $ident $($codes)?)),+]) }
    };
    (@declare $(#[doc = $doc:expr])+ $vis:vis $ident:ident, { $($fields:tt)+ }, $name:literal, $severity:expr) => {
        $(#[doc = $doc])+
        $vis static $ident: $crate::Code = $crate::Code {
            rule: &$crate::Rule { codes: &[&$ident], $($fields)+ },
            name: $name,
            severity: $severity,
            doc: concat!($($doc, "\n"),+),
        };
    };
    (
        @declare $(#[doc = $doc:expr])+ $vis:vis $ident:ident, { $($fields:tt)+ }, $name:literal, $severity:expr,
        { $($(#[doc = $code_doc:expr])+ $code_vis:vis $code:ident = $code_name:expr $(, severity: $code_severity:ident)?;)+ }
    ) => {
        $(#[doc = $doc])+
        $vis static $ident: $crate::Rule = $crate::Rule { codes: &[$(&$code),+], $($fields)+ };
        $(
            $(#[doc = $code_doc])+
            $code_vis static $code: $crate::Code = $crate::Code {
                rule: &$ident,
                name: $code_name,
                severity: $crate::rules!(@first $($crate::Severity::$code_severity,)? $severity),
                doc: concat!($($code_doc, "\n"),+),
            };
        )+
    };
    (@rule $ident:ident) => { $ident.rule };
    (@rule $ident:ident $codes:tt) => { &$ident };
    (@first $first:expr $(, $rest:expr)?) => { $first };
}
