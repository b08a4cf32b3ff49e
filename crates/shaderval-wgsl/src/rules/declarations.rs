//! The rules of names, declarations and attributes.

rules! {
    language: Wgsl, spec: "WGSL: Declaration and Scope";

    /// A name is declared, and is the kind of thing that its place needs: a type, a value or a function.
    pub NAME = "name", codes: {
        /// Each name is declared.
        pub UNDECLARED_NAME = "undeclared-name";
        /// A name is the kind of thing that its place needs.
        pub WRONG_KIND_OF_NAME = "wrong-kind-of-name";
        /// A type, an address space or a format is a name, and no other expression.
        pub NAME_REQUIRED = "name-required";
        /// Only a name that takes template arguments has them.
        pub STRAY_TEMPLATE = "stray-template";
    };

    /// A name is declared once in a scope, and once in a struct.
    pub REDECLARATION = "redeclaration", codes: {
        /// A module declares a name once.
        pub REPEATED_GLOBAL = "repeated-global";
        /// A scope declares a name once.
        pub REPEATED_LOCAL = "repeated-local";
        /// A struct has one member of a name.
        pub REPEATED_MEMBER = "repeated-member";
    };

    /// No declaration depends on itself. In particular, functions are not recursive.
    pub CYCLE = "cycle";

    /// A `const`, `override`, `let` or `var` has a type and an initializer that suit it.
    pub DECLARATION = "declaration", codes: {
        /// A declaration has a type or an initializer.
        pub MISSING_TYPE = "missing-type";
        /// An override is a scalar.
        pub OVERRIDE_TYPE = "override-type";
        /// Of a module's variables, only those in `private` have initializers.
        pub STRAY_INITIALIZER = "stray-initializer";
    };

    /// An attribute is known, stands where it applies, once, and has arguments in its range.
    pub ATTRIBUTE = "attribute", codes: {
        /// An attribute is one that WGSL has.
        pub UNKNOWN_ATTRIBUTE = "unknown-attribute";
        /// An attribute stands on something that it applies to.
        pub ATTRIBUTE_PLACE = "attribute-place";
        /// An attribute has as many arguments as it takes.
        pub ATTRIBUTE_ARGUMENTS = "attribute-arguments";
        /// An attribute stands once.
        pub REPEATED_ATTRIBUTE = "repeated-attribute";
        /// A number in an attribute is an integer.
        pub ATTRIBUTE_TYPE = "attribute-type";
        /// A number in an attribute is in that attribute's range.
        pub ATTRIBUTE_RANGE = "attribute-range";
        /// No two overrides have one `@id`.
        pub REPEATED_ID = "repeated-id";
        /// Only a function that returns something is `@must_use`.
        pub MUST_USE_WITHOUT_RESULT = "must-use-without-result";
        /// The sizes of a workgroup are all `i32`, or all `u32`.
        pub WORKGROUP_SIZE_TYPE = "workgroup-size-type";
        /// `@coherent` and `@volatile` stand only on a variable in `storage`.
        pub STORAGE_ATTRIBUTE = "storage-attribute";
        /// `@early_depth_test` names a known kind of test.
        pub UNKNOWN_DEPTH_TEST = "unknown-depth-test";
    };
}
