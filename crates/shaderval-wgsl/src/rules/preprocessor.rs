//! The rules of `#` directives.

rules! {
    language: Wgsl, spec: "naga_oil: README";

    /// Under `--preprocessor`, each directive can be followed.
    ///
    /// `--feature` and `--constant` give the definitions, and `--include-dir` says where files are. While a directive
    /// has a fault, the text that the engine compiles is not known, so no other fault is reported.
    pub PREPROCESSOR = "preprocessor", codes: {
        /// A directive has its name, its path or its comparison.
        pub MALFORMED_DIRECTIVE = "malformed-directive";
        /// `#else` and `#endif` belong to an `#if`, `#ifdef` or `#ifndef` of the same file.
        pub UNOPENED_BRANCH = "unopened-branch";
        /// Each of those has its `#endif`.
        pub UNCLOSED_BRANCH = "unclosed-branch";
        /// A name that is substituted has a value. For naga_oil, so has one that `#if` compares. It is off until `--warn` or
        /// `--deny` names it, and such a name stands for an unknown integer.
        pub MISSING_DEFINITION = "missing-definition";
        /// `#if` compares whole numbers or truth values. For naga_oil both sides are of one kind, and a number is plain digits.
        pub INCOMPARABLE_VALUES = "incomparable-values";
        /// The prelude, and each file that is included, can be found and read as text.
        pub MISSING_INCLUDE = "missing-include";
        /// No `#error` is reached.
        pub ERROR_DIRECTIVE = "error-directive";
        /// For naga_oil, `#define` stands only in the shader that imports, and not in a module.
        pub DEFINE_IN_MODULE = "define-in-module";
        /// naga_oil's `override fn` names a `virtual fn`.
        pub NOT_VIRTUAL = "not-virtual";
        /// It has the parameters' and the result's types of that function.
        pub OVERRIDE_SIGNATURE = "override-signature";
    };

    /// Under `--preprocessor naga-oil`, a shader keeps to what naga_oil can compose.
    ///
    /// naga_oil has naga write each module out as text, and puts that before the shader. So it refuses some valid WGSL.
    pub NAGA_OIL = "naga-oil", codes: {
        /// A module has no name that naga would change, such as that of a member which ends in a digit.
        pub RENAMED_IN_MODULE = "renamed-in-module";
        /// A module has no alias of a predeclared type.
        pub ALIAS_IN_MODULE = "alias-in-module";
        /// A constant that is imported has a concrete type, and no override or alias is imported.
        pub LEFT_OUT_OF_MODULE = "left-out-of-module";
        /// No member that is used has the name of an import of its file.
        pub MEMBER_NAMED_AS_IMPORT = "member-named-as-import";
        /// An imported struct does not rely on `@align` or `@size`, which naga_oil drops. Without them it still fits
        /// `uniform`, and no function of its module takes it from the importer.
        pub LAYOUT_LOST_IN_IMPORT = "layout-lost-in-import";
        /// In a file that imports, `enable`, `requires` and `diagnostic` come before every `#` line.
        pub DIRECTIVE_AFTER_IMPORTS = "directive-after-imports";
    };
}
