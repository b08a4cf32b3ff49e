//! The rules of WESL's imports and permutations.

rules! {
    language: Wgsl, spec: "WESL: Imports, Visibility, Conditional Translation";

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
        /// A member of `constants` has a value. It is off until `--warn` or `--deny` names it, and such a member stands
        /// for an unknown integer.
        pub MISSING_CONSTANT = "missing-constant";
        /// Re-exports lead to a declaration in at most 64 steps. naga_oil's modules do not import each other in a circle.
        pub IMPORT_CIRCLE = "import-circle";
    };

    /// A declaration is named only from where it is visible.
    ///
    /// `private` keeps it to its module, and `public` opens it to other packages. A package that marks nothing `public`
    /// is taken to be older than these keywords, and all that it declares is visible.
    pub VISIBILITY = "visibility", codes: {
        /// A `private` declaration is named only in its own module.
        pub PRIVATE_DECLARATION = "private-declaration";
        /// A declaration of another package is `public`.
        pub NOT_PUBLIC = "not-public";
        /// What `public import` passes on is `public` itself.
        pub WIDENING_IMPORT = "widening-import";
        /// An alias is no more visible than the struct that it names.
        pub WIDENING_ALIAS = "widening-alias";
        /// No entry point or resource is `private`.
        pub PRIVATE_INTERFACE = "private-interface";
        /// The root declares, or passes on with `public import`, each resource that it uses and each override that needs a value.
        pub HIDDEN_INTERFACE = "hidden-interface", severity: Warning;
    };

    /// An import that ends in `*` leaves no doubt about what a name means.
    ///
    /// `@diagnostic(off, NAME)` on the import or the declaration turns off each code but the first. NAME is the code,
    /// with `_` for `-`.
    pub WILDCARD = "wildcard", codes: {
        /// No two wildcards give different declarations for a name that is used.
        pub AMBIGUOUS_WILDCARD = "ambiguous-wildcard";
        /// A module of another package has `@!wildcardable`.
        pub UNSUPPORTED_WILDCARD = "unsupported-wildcard";
        /// A library has no wildcard into another package.
        pub CROSS_PACKAGE_WILDCARD = "cross-package-wildcard";
        /// No declaration or import hides a name that a wildcard gives.
        pub WILDCARD_SHADOW = "wildcard-shadow", severity: Warning;
        /// A `@!wildcardable` module offers no name that WGSL has.
        pub BUILTIN_SHADOW = "builtin-shadow", severity: Warning;
    };

    /// Every line is checked.
    ///
    /// A line is left out if it has a template's hole in its declaration, or depends on such a declaration or on the type
    /// of a constant that has no value. The summary counts such lines, and their file is `partial`. `--warn` or `--deny`
    /// reports each.
    pub UNCHECKED = "unchecked", severity: Warning;

    /// No combination of features has a fault, even one that no table declares.
    ///
    /// Such a fault needs a combination that may never ship, so this is off until `--warn` or `--deny` names it. Each
    /// branch is then tried with only the features that turn it on.
    pub POSSIBLE_FAULT = "possible-fault", severity: Warning;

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
