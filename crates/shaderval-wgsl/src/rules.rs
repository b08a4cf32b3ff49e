//! Every WGSL rule. One walk over a declaration checks most of them, so they are declared together.

use shaderval_diagnostics::rules;

rules! {
    language: Wgsl, spec: "WGSL: Textual Structure";

    /// The text follows WGSL's grammar.
    ///
    /// Operators that have no order between them, such as `*` and `^`, need parentheses. A byte-order mark
    /// is not WGSL.
    pub SYNTAX = "syntax";

    /// Nesting and sizes are within shaderval's limits, which docs/wgsl.md lists.
    pub LIMIT = "limit";

    /// `enable` and `requires` name known extensions, and what needs an `enable` has it.
    pub EXTENSION = "extension";

    /// wgpu's native extensions are used only under `--wgsl-dialect wgpu`.
    ///
    /// They are binding arrays, ray queries, 16- and 64-bit types, texture atomics, mesh shaders and more. No browser
    /// has them.
    pub WGPU_DIALECT = "wgpu-dialect";

    /// A `diagnostic` filter has a known severity, and no two in one place disagree about a rule.
    pub DIAGNOSTIC_FILTER = "diagnostic-filter";

    /// A `diagnostic` filter names a rule that WGSL has.
    pub UNKNOWN_DIAGNOSTIC = "unknown-diagnostic", severity: Warning;
}

rules! {
    language: Wgsl, spec: "WGSL: Declaration and Scope";

    /// A name is declared, and is the kind of thing that its place needs: a type, a value or a function.
    pub NAME = "name";

    /// A name is declared once in a scope, and once in a struct.
    pub REDECLARATION = "redeclaration";

    /// No declaration depends on itself. In particular, functions are not recursive.
    pub CYCLE = "cycle";

    /// A `const`, `override`, `let` or `var` has a type and an initializer that suit it.
    pub DECLARATION = "declaration";

    /// An attribute is known, stands where it applies, once, and has arguments in its range.
    pub ATTRIBUTE = "attribute";
}

rules! {
    language: Wgsl, spec: "WGSL: Types";

    /// A type has the template arguments that it takes, and its elements and members may be in it.
    pub TYPE = "type";

    /// A value has the type that its place needs, or an abstract type that converts to it.
    pub TYPE_MISMATCH = "type-mismatch";

    /// A variable or pointer has an address space and an access mode that suit its type.
    pub ADDRESS_SPACE = "address-space";

    /// `@align` is a multiple of the member's own alignment, and `@size` is at least its own size.
    pub LAYOUT = "layout";
}

rules! {
    language: Wgsl, spec: "WGSL: Expressions";

    /// An operator, constructor or built-in function has an overload for its arguments.
    pub OVERLOAD = "overload";

    /// A member exists, a swizzle is well formed, and an index is an integer that is in bounds if it is known.
    pub ACCESS = "access";

    /// Only memory that may be written is assigned to, only memory that may be loaded is read, and `&` and `*`
    /// apply to references and pointers.
    pub REFERENCE = "reference";

    /// A value that must be known when the module or the pipeline is created is known by then.
    pub CONSTANT_REQUIRED = "constant-required";

    /// What is evaluated early has a result: no overflow, no division by zero, no argument out of range.
    ///
    /// Expressions that depend on an `override` are evaluated only under `--pipeline`.
    pub EVALUATION = "evaluation";

    /// The condition of a `const_assert` is true.
    pub CONST_ASSERT = "const-assert";
}

rules! {
    language: Wgsl, spec: "WGSL: Statements, Functions";

    /// `break`, `continue` and `return` stand where they may, every loop can end, and a function with a
    /// return type always returns.
    pub CONTROL_FLOW = "control-flow";

    /// A `switch` has an integer selector, distinct constant cases of that type, and one default.
    pub SWITCH = "switch";

    /// A function's parameters and result have types that can be passed.
    pub SIGNATURE = "signature";

    /// A call passes one argument for each parameter, is in a function, is not to an entry point, and does not
    /// drop a result that must be used.
    pub CALL = "call";

    /// A function is not given two ways to reach one variable if it writes through either.
    pub ALIASING = "aliasing";
}

rules! {
    language: Wgsl, spec: "WGSL: Entry Points";

    /// An entry point has one stage. A compute shader has a workgroup size, and a vertex shader a position.
    pub ENTRY_POINT = "entry-point";

    /// Each input and output has either a location or a built-in, with a type, stage and direction that suit it.
    ///
    /// No location or built-in stands twice, structs do not nest, and integers are interpolated flat.
    pub SHADER_IO = "shader-io";

    /// A resource, and nothing else, has a group and a binding. No entry point uses two with the same pair, or
    /// two `immediate` variables.
    pub BINDING = "binding";

    /// An entry point reaches only operations and variables that its stage may use.
    pub STAGE = "stage";

    /// Under `--pipeline`, each `override` that an entry point uses has a value of its type.
    pub OVERRIDE_VALUE = "override-value";
}

rules! {
    language: Wgsl, spec: "WGSL: Uniformity";

    /// Barriers and `workgroupUniformLoad` are reached by all invocations of a workgroup together.
    pub UNIFORMITY = "uniformity";

    /// Derivatives, and sampling that takes them, are in uniform control flow.
    ///
    /// `diagnostic(off, derivative_uniformity)` turns this off in the shader itself.
    pub DERIVATIVE_UNIFORMITY = "derivative-uniformity";

    /// Subgroup and quad operations are reached by all invocations of a subgroup together.
    ///
    /// `diagnostic(off, subgroup_uniformity)` turns this off in the shader itself.
    pub SUBGROUP_UNIFORMITY = "subgroup-uniformity";
}

rules! {
    language: Wgsl, spec: "WESL: Imports, Conditional Translation";

    /// An import or a path that is used leads to a declaration, in a known package.
    ///
    /// `--package-root`, `--package` and wesl.toml say where packages are, and `--constant` fills the package
    /// `constants`.
    pub IMPORT = "import";

    /// Every permutation that shaderval.toml declares is checked.
    ///
    /// Where more of them differ than `limit` allows, only some are, with every pair of values among them. Such a
    /// file is not counted as valid. `--deny partial-coverage` makes it fail.
    pub PARTIAL_COVERAGE = "partial-coverage", severity: Warning;
}
