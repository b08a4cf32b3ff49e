//! The rules of statements and functions.

rules! {
    language: Wgsl, spec: "WGSL: Statements, Functions";

    /// `break`, `continue` and `return` stand where they may, every loop can end, and a function with a
    /// return type always returns.
    pub CONTROL_FLOW = "control-flow", codes: {
        /// A function that has a return type cannot reach its end.
        pub MISSING_RETURN = "missing-return";
        /// A loop has a way out.
        pub ENDLESS_LOOP = "endless-loop";
        /// `break` is in a loop or a `switch`.
        pub STRAY_BREAK = "stray-break";
        /// `continue` is in a loop.
        pub STRAY_CONTINUE = "stray-continue";
        /// `break if` is the last statement of a `continuing` block.
        pub MISPLACED_BREAK_IF = "misplaced-break-if";
        /// Only `break if` leaves a `continuing` block.
        pub BREAK_IN_CONTINUING = "break-in-continuing";
        /// A `continuing` block does not `continue`.
        pub CONTINUE_IN_CONTINUING = "continue-in-continuing";
        /// A `continuing` block does not return.
        pub RETURN_IN_CONTINUING = "return-in-continuing";
        /// No `continue` skips a declaration that `continuing` uses.
        pub CONTINUE_SKIPS_DECLARATION = "continue-skips-declaration";
    };

    /// A `switch` has an integer selector, distinct constant cases of that type, and one default.
    pub SWITCH = "switch", codes: {
        /// A selector and its cases are all `i32`, or all `u32`.
        pub CASE_TYPE = "case-type";
        /// Each case has another value.
        pub REPEATED_CASE = "repeated-case";
        /// A `switch` has a `default`.
        pub MISSING_DEFAULT = "missing-default";
        /// A `switch` has only one `default`.
        pub REPEATED_DEFAULT = "repeated-default";
    };

    /// A function's parameters and result have types that can be passed.
    pub SIGNATURE = "signature", codes: {
        /// A parameter is a value of a fixed size, a pointer, a texture or a sampler.
        pub PARAMETER_TYPE = "parameter-type";
        /// A result is a value of a fixed size.
        pub RESULT_TYPE = "result-type";
    };

    /// A call passes one argument for each parameter, is in a function, is not to an entry point, and does not
    /// drop a result that must be used.
    pub CALL = "call", codes: {
        /// A call has one argument for each parameter.
        pub ARGUMENT_COUNT = "argument-count";
        /// A result that must be used is.
        pub UNUSED_RESULT = "unused-result";
        /// A call in an expression returns something.
        pub NO_RESULT = "no-result";
        /// A declared function is called only in a function.
        pub CALL_OUTSIDE_FUNCTION = "call-outside-function";
        /// No entry point is called.
        pub ENTRY_POINT_CALLED = "entry-point-called";
    };

    /// A function is not given two ways to reach one variable if it writes through either.
    pub ALIASING = "aliasing", codes: {
        /// No two arguments point into one variable, if the callee writes through either.
        pub ALIASED_ARGUMENTS = "aliased-arguments";
        /// No argument points into a variable that the callee also names, if it writes it.
        pub ALIASED_GLOBAL = "aliased-global";
    };
}
