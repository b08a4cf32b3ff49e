//! The rules of WESL's imports and permutations.

rules! {
    language: Wgsl, spec: "WESL: Imports, Conditional Translation";

    /// An import or a path that is used leads to a declaration, in a known package.
    ///
    /// `--package-root`, `--package` and wesl.toml say where packages are, and `--constant` fills the package
    /// `constants`.
    pub IMPORT = "import", codes: {
        /// A path begins with a known package.
        pub UNKNOWN_PACKAGE = "unknown-package";
        /// `super` does not leave the package.
        pub SUPER_OUTSIDE_PACKAGE = "super-outside-package";
        /// `package` and `super` stand only at the start of a path.
        pub PATH_KEYWORD = "path-keyword";
        /// The module that a path leads to has a file.
        pub MISSING_MODULE = "missing-module";
        /// That file can be read as text.
        pub UNREADABLE_MODULE = "unreadable-module";
        /// The module declares the name, under these features.
        pub MISSING_DECLARATION = "missing-declaration";
        /// What stands before `::` is a module.
        pub NOT_A_MODULE = "not-a-module";
        /// A path in an expression ends at a declaration.
        pub NOT_A_DECLARATION = "not-a-declaration";
        /// A member of `constants` has a value.
        pub MISSING_CONSTANT = "missing-constant";
    };

    /// Every permutation that shaderval.toml declares is checked.
    ///
    /// Where more of them differ than `limit` allows, only some are, with every pair of values among them. Such a
    /// file is not counted as valid. `--deny partial-coverage` makes it fail.
    pub PARTIAL_COVERAGE = "partial-coverage", severity: Warning, codes: {
        /// No more permutations differ than the limit allows.
        pub SAMPLED_PERMUTATIONS = "sampled-permutations";
        /// The tables of permutations can be followed: some permutation meets them, and they are not too large.
        pub PERMUTATION_TABLE = "permutation-table", severity: Error;
    };
}
