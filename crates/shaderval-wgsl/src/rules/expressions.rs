//! The rules of expressions, and of their evaluation.

rules! {
    language: Wgsl, spec: "WGSL: Expressions";

    /// An operator, constructor or built-in function has an overload for its arguments.
    pub OVERLOAD = "overload", codes: {
        /// A built-in function has an overload for its arguments.
        pub NO_OVERLOAD = "no-overload";
        /// A built-in function that takes a pointer or a texture is given one of the right kind.
        pub BUILTIN_ARGUMENTS = "builtin-arguments";
        /// `bitcast` and its like have one template argument.
        pub BUILTIN_TEMPLATE = "builtin-template";
        /// The format of wgpu's `debugPrintf` has one known conversion for each value, and that fits the value's type.
        pub PRINT_FORMAT = "print-format";
        /// A texture function is given a kind of texture that it takes.
        pub TEXTURE_KIND = "texture-kind";
        /// `bitcast` keeps the number of bits.
        pub BITCAST_SIZE = "bitcast-size";
        /// A buffer is viewed as a type whose layout the host knows.
        pub VIEW_TYPE = "view-type";
        /// `bufferArrayView` gives a type of no fixed size.
        pub ARRAY_VIEW_TYPE = "array-view-type";
        /// A unary operator applies to its operand's type.
        pub UNARY_OPERAND = "unary-operand";
        /// A binary operator applies to its operands' types.
        pub BINARY_OPERANDS = "binary-operands";
        /// Only a type of a fixed size, with no atomic, is constructed.
        pub NOT_CONSTRUCTIBLE = "not-constructible";
        /// A matrix or an array with no arguments has its template arguments.
        pub CONSTRUCTOR_INFERENCE = "constructor-inference";
        /// An array or a struct is given one value for each part.
        pub CONSTRUCTOR_COUNT = "constructor-count";
        /// A scalar, a vector or a matrix is given as many numbers as it has, of its type.
        pub CONSTRUCTOR_ARGUMENTS = "constructor-arguments";
    };

    /// A member exists, a swizzle is well formed, and an index is an integer.
    pub ACCESS = "access", codes: {
        /// An index is an integer.
        pub INDEX_TYPE = "index-type";
        /// Only a vector, a matrix or an array is indexed.
        pub NOT_INDEXABLE = "not-indexable";
        /// Only a struct or a vector has members.
        pub NO_MEMBERS = "no-members";
        /// A struct has the member that is named.
        pub UNKNOWN_MEMBER = "unknown-member";
        /// A swizzle has at most four letters.
        pub SWIZZLE_LENGTH = "swizzle-length";
        /// A swizzle's letters are all from `xyzw`, or all from `rgba`.
        pub SWIZZLE_LETTERS = "swizzle-letters";
        /// A vector has each component that a swizzle names.
        pub SWIZZLE_RANGE = "swizzle-range";
    };

    /// Only memory that may be written is assigned to, only memory that may be loaded is read, and `&` and `*`
    /// apply to references and pointers.
    pub REFERENCE = "reference", codes: {
        /// Only a variable, or a part of one, is assigned to.
        pub ASSIGNED_VALUE = "assigned-value";
        /// Memory that is assigned to can be written.
        pub READ_ONLY = "read-only";
        /// An atomic is written with `atomicStore`.
        pub ASSIGNED_ATOMIC = "assigned-atomic";
        /// What is assigned to has a fixed size, and no atomic.
        pub NOT_ASSIGNABLE = "not-assignable";
        /// A swizzle that is assigned to names each component once.
        pub REPEATED_COMPONENT = "repeated-component";
        /// What is read as a value has a fixed size, and no atomic.
        pub NOT_LOADABLE = "not-loadable";
        /// `&` applies to a variable, or a part of one.
        pub ADDRESS_OF_VALUE = "address-of-value";
        /// `&` does not apply to a texture or a sampler.
        pub ADDRESS_OF_HANDLE = "address-of-handle";
        /// `&` does not apply to a vector's component.
        pub ADDRESS_OF_COMPONENT = "address-of-component";
        /// `*` applies to a pointer.
        pub NOT_A_POINTER = "not-a-pointer";
    };

    /// A value that must be known when the module or the pipeline is created is known by then.
    pub CONSTANT_REQUIRED = "constant-required", codes: {
        /// A value is known by the time that its place needs it.
        pub KNOWN_TOO_LATE = "known-too-late";
        /// Only functions use variables.
        pub VARIABLE_OUTSIDE_FUNCTION = "variable-outside-function";
    };

    /// What is evaluated early has a result: no overflow, no division by zero, no argument out of range.
    ///
    /// Expressions that depend on an `override` are evaluated only under `--pipeline`.
    pub EVALUATION = "evaluation", codes: {
        /// No divisor is zero.
        pub DIVISION_BY_ZERO = "division-by-zero";
        /// An integer result that does not wrap fits its type.
        pub INTEGER_OVERFLOW = "integer-overflow";
        /// A shift is by less than the number of bits.
        pub SHIFT_RANGE = "shift-range";
        /// A value fits the type that it is converted to, or computed in.
        pub VALUE_RANGE = "value-range";
        /// A floating-point result is finite.
        pub INFINITE_RESULT = "infinite-result";
        /// A floating-point result is a number.
        pub NOT_A_NUMBER = "not-a-number";
        /// A built-in function has a result for its arguments.
        pub BUILTIN_DOMAIN = "builtin-domain";
        /// An index that is known is in bounds.
        pub INDEX_RANGE = "index-range";
        /// The lower bound of `clamp` is not above the upper.
        pub CLAMP_BOUNDS = "clamp-bounds";
        /// The edges of `smoothstep` differ.
        pub SMOOTHSTEP_EDGES = "smoothstep-edges";
        /// A bit field lies within its integer.
        pub BIT_RANGE = "bit-range";
        /// The exponent of `ldexp` suits its type.
        pub EXPONENT_RANGE = "exponent-range";
        /// An invocation's id is one that a subgroup or a quad can have.
        pub LANE_RANGE = "lane-range";
        /// `textureGather` takes a component from 0 to 3.
        pub GATHER_COMPONENT = "gather-component";
        /// A texel offset is from -8 to 7.
        pub TEXEL_OFFSET = "texel-offset";
        /// Each size of a workgroup is at least 1.
        pub WORKGROUP_SIZE_RANGE = "workgroup-size-range";
        /// A workgroup's number of invocations fits in `u32`.
        pub INVOCATION_COUNT = "invocation-count";
        /// A subgroup's size is a power of two.
        pub SUBGROUP_SIZE_POWER = "subgroup-size-power";
        /// A workgroup's width is a multiple of its subgroups' size.
        pub SUBGROUP_SIZE_DIVIDES = "subgroup-size-divides";
        /// A size that an override gives is at least 1.
        pub OVERRIDDEN_COUNT = "overridden-count";
        /// A buffer's size is a multiple of the smallest scalar's.
        pub BUFFER_SIZE = "buffer-size";
        /// A view's offset and size are not negative.
        pub VIEW_NEGATIVE = "view-negative";
        /// A view's offset is a multiple of its type's alignment.
        pub VIEW_OFFSET = "view-offset";
        /// A view's size holds a whole number of elements.
        pub VIEW_SIZE = "view-size";
        /// A view ends within its buffer.
        pub VIEW_PAST_END = "view-past-end";
    };

    /// The condition of a `const_assert` is true.
    pub CONST_ASSERT = "const-assert";
}
