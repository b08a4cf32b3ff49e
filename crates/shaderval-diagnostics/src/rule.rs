//! A rule is declared once, beside its check. `rules`, `explain` and docs/rules read that declaration.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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

#[derive(Debug)]
pub struct Rule {
    pub language: Language,
    /// Stable and kebab-case. Two languages may each have a rule of one name.
    pub name: &'static str,
    pub severity: Severity,
    /// VUIDs, or DXC's rule names.
    pub aliases: &'static [&'static str],
    /// The part of the specification that states the rule.
    pub spec: &'static str,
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
        Self::all().iter().copied().filter(move |rule| rule.names().any(|own| Self::same_name(own, name)))
    }

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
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
        let lines: Vec<_> = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
        lines.join(" ")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.language, self.name).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (language, name) = <(Language, &str)>::deserialize(deserializer)?;
        let all = Rule::all();
        let found = all.binary_search_by_key(&(language, name), |rule| (rule.language, rule.name));
        found.map(|index| all[index]).map_err(|_| serde::de::Error::custom("unknown rule"))
    }
}

/// Declares a family of rules. The first paragraph of each doc comment states what must hold.
///
/// ```
/// shaderval_diagnostics::rules! {
///     language: Spirv, spec: "SPIR-V: Derivative Instructions";
///
///     /// A derivative has the type of its operand.
///     DERIVATIVE_TYPE = "derivative-type";
///
///     /// A compute shader says how its invocations are grouped.
///     DERIVATIVE_GROUP = "derivative-group", aliases: &["VUID-Example"], severity: Warning;
/// }
/// assert_eq!(DERIVATIVE_TYPE.summary(), "A derivative has the type of its operand.");
/// ```
#[macro_export]
macro_rules! rules {
    (
        language: $language:ident, spec: $spec:literal;
        $(
            $(#[doc = $doc:literal])+
            $vis:vis $ident:ident = $name:literal $(, aliases: $aliases:expr)? $(, severity: $severity:ident)?;
        )+
    ) => {
        $(
            $(#[doc = $doc])+
            $vis static $ident: $crate::Rule = $crate::Rule {
                language: $crate::Language::$language,
                name: $name,
                severity: $crate::rules!(@first $($crate::Severity::$severity,)? $crate::Severity::Error),
                aliases: $crate::rules!(@first $($aliases,)? &[]),
                spec: $spec,
                doc: concat!($($doc, "\n"),+),
            };
        )+
        $crate::inventory::submit! { $crate::RuleFamily(&[$(&$ident),+]) }
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
}
