//! The rules of the text, and of directives.

rules! {
    language: Wgsl, spec: "WGSL: Textual Structure";

    /// The text follows WGSL's grammar.
    ///
    /// Operators that have no order between them, such as `*` and `^`, need parentheses. A byte-order mark
    /// is not WGSL.
    pub SYNTAX = "syntax", codes: {
        /// The file does not begin with a byte-order mark.
        pub BYTE_ORDER_MARK = "byte-order-mark";
        /// Each character outside comments is part of a token, or blank.
        pub STRAY_CHARACTER = "stray-character";
        /// No name begins with two underscores.
        pub DOUBLE_UNDERSCORE = "double-underscore";
        /// Each `/*` has its `*/`.
        pub UNENDED_COMMENT = "unended-comment";
        /// A whole number does not begin with 0.
        pub LEADING_ZERO = "leading-zero";
        /// A number, and its exponent, have digits.
        pub MISSING_DIGITS = "missing-digits";
        /// A literal fits its type.
        pub NUMBER_TOO_LARGE = "number-too-large";
        /// Each token can stand where it does.
        pub UNEXPECTED_TOKEN = "unexpected-token";
        /// The file does not end inside a declaration.
        pub UNEXPECTED_END = "unexpected-end";
        /// No name is a word that WGSL keeps for later.
        pub RESERVED_WORD = "reserved-word";
        /// A statement or a declaration ends with `;`.
        pub MISSING_SEMICOLON = "missing-semicolon";
        /// The body of an `if` or a loop is in braces.
        pub MISSING_BRACES = "missing-braces";
        /// Operators that have no order between them are in parentheses.
        pub MISSING_PARENTHESES = "missing-parentheses";
        /// A choice is written with `select`.
        pub TERNARY = "ternary";
        /// A declaration has its name before its type.
        pub TYPE_FIRST = "type-first";
        /// Directives come before all declarations.
        pub LATE_DIRECTIVE = "late-directive";
        /// `let` stands only in a function.
        pub GLOBAL_LET = "global-let";
        /// In WESL, imports come first in a file. For naga_oil, an import comes before its uses.
        pub LATE_IMPORT = "late-import";
        /// One thing has one condition.
        pub TWO_CONDITIONS = "two-conditions";
        /// `@elif` and `@else` follow something that has `@if` or `@elif`.
        pub LONE_ALTERNATIVE = "lone-alternative";
        /// A condition is made of features, `true`, `false` and logic.
        pub MALFORMED_CONDITION = "malformed-condition";
        /// A condition stands only on something that may be left out.
        pub MISPLACED_CONDITION = "misplaced-condition";
        /// A directive, an import or a case has no attribute but a condition.
        pub CONDITION_ONLY = "condition-only";
    };

    /// Nesting and sizes are within shaderval's limits, which docs/limits.md lists.
    pub LIMIT = "limit", codes: {
        /// A file has at most 4,194,304 tokens.
        pub TOO_MANY_TOKENS = "too-many-tokens";
        /// Blocks are nested at most 255 deep.
        pub DEEP_BLOCKS = "deep-blocks";
        /// An expression is at most 512 levels deep.
        pub DEEP_EXPRESSION = "deep-expression";
        /// An import's braces are nested at most 32 deep.
        pub DEEP_IMPORT = "deep-import";
        /// A path has at most 1,024 bytes.
        pub LONG_PATH = "long-path";
        /// Included files, and definitions that name each other, are nested at most 64 deep.
        pub DEEP_INCLUSION = "deep-inclusion";
        /// What follows `#if` is at most 64 levels deep.
        pub DEEP_CONDITION = "deep-condition";
        /// A preprocessor makes at most 32 MiB of text for one shader or module.
        pub LARGE_EXPANSION = "large-expansion";
        /// Types are nested at most 255 deep.
        pub DEEP_TYPE = "deep-type";
        /// A type takes less than 4 GiB.
        pub TYPE_SIZE = "type-size";
        /// An array of abstract numbers takes at most 4 MiB.
        pub ABSTRACT_ARRAY_SIZE = "abstract-array-size";
        /// A function has at most 255 parameters.
        pub TOO_MANY_PARAMETERS = "too-many-parameters";
        /// A struct has at most 16,383 members.
        pub TOO_MANY_MEMBERS = "too-many-members";
    };

    /// `enable` and `requires` name known extensions, and what needs an `enable` has it.
    pub EXTENSION = "extension", codes: {
        /// `enable` names a known extension.
        pub UNKNOWN_ENABLE = "unknown-enable";
        /// `requires` names a known language extension.
        pub UNKNOWN_REQUIRES = "unknown-requires";
        /// What needs an `enable` has it.
        pub MISSING_ENABLE = "missing-enable";
    };

    /// wgpu's native extensions are used only under `--wgsl-dialect wgpu`.
    ///
    /// They are binding arrays, ray queries, 16- and 64-bit types, texture atomics, mesh shaders and more. No browser
    /// has them.
    pub WGPU_DIALECT = "wgpu-dialect";

    /// Under `--wgsl-dialect wgpu`, a shader uses only what its release of naga has.
    ///
    /// naga, the compiler of wgpu and of Firefox, refuses some standard WGSL. The error names the first release that
    /// takes it, if one does.
    pub NAGA_LACKS = "naga-lacks";

    /// A `diagnostic` filter has a known severity, and no two in one place disagree about a rule.
    pub DIAGNOSTIC_FILTER = "diagnostic-filter", codes: {
        /// A filter has a severity and a rule.
        pub FILTER_ARGUMENTS = "filter-arguments";
        /// The severity is `error`, `warning`, `info` or `off`.
        pub FILTER_SEVERITY = "filter-severity";
        /// No two filters in one place disagree about a rule.
        pub FILTER_CONFLICT = "filter-conflict";
    };

    /// A `diagnostic` filter names a rule that WGSL has.
    pub UNKNOWN_DIAGNOSTIC = "unknown-diagnostic", severity: Warning;
}
