//! The rules of types and address spaces.

rules! {
    language: Wgsl, spec: "WGSL: Types";

    /// A type has the template arguments that it takes, and its elements and members may be in it.
    pub TYPE = "type", codes: {
        /// A type has the template arguments that it takes.
        pub TEMPLATE_ARGUMENTS = "template-arguments";
        /// A vector, a matrix, an atomic or a texture holds a scalar that it can.
        pub COMPONENT_TYPE = "component-type";
        /// An array's elements are plain data of a fixed size.
        pub ELEMENT_TYPE = "element-type";
        /// A member is plain data of a fixed size, or last and an array.
        pub MEMBER_TYPE = "member-type";
        /// An array's length is an integer.
        pub COUNT_TYPE = "count-type";
        /// An array's length is at least 1.
        pub COUNT_RANGE = "count-range";
        /// A binding array holds textures, samplers, acceleration structures or structs.
        pub BINDING_ARRAY_ELEMENT = "binding-array-element";
        /// A ray query's only tag is `vertex_return`.
        pub RAY_TAG = "ray-tag";
    };

    /// A value has the type that its place needs, or an abstract type that converts to it.
    pub TYPE_MISMATCH = "type-mismatch", codes: {
        /// A value has the type that its place needs.
        pub WRONG_TYPE = "wrong-type";
        /// Only a function that has a return type returns a value.
        pub STRAY_RETURN_VALUE = "stray-return-value";
        /// A function that has a return type returns a value.
        pub MISSING_RETURN_VALUE = "missing-return-value";
        /// `++` and `--` apply to integers.
        pub STEP_TYPE = "step-type";
    };

    /// A variable or pointer has an address space and an access mode that suit its type.
    pub ADDRESS_SPACE = "address-space", codes: {
        /// A module's variable has an address space.
        pub MISSING_ADDRESS_SPACE = "missing-address-space";
        /// A texture or a sampler has no address space.
        pub HANDLE_ADDRESS_SPACE = "handle-address-space";
        /// A module's variable is not in `function`.
        pub GLOBAL_IN_FUNCTION_SPACE = "global-in-function-space";
        /// A function's variable is in `function`.
        pub LOCAL_ADDRESS_SPACE = "local-address-space";
        /// `var` has at most an address space and an access mode.
        pub VAR_TEMPLATE = "var-template";
        /// Only `storage` has an access mode.
        pub STRAY_ACCESS_MODE = "stray-access-mode";
        /// `storage` is `read` or `read_write`.
        pub WRITE_ONLY_STORAGE = "write-only-storage";
        /// What is in memory is plain data.
        pub NOT_STORABLE = "not-storable";
        /// What the host reads or writes has a layout that it knows.
        pub NOT_HOST_SHAREABLE = "not-host-shareable";
        /// An atomic is in an address space that has such atomics.
        pub ATOMIC_SPACE = "atomic-space";
        /// An atomic in `storage` is `read_write`.
        pub READ_ONLY_ATOMIC = "read-only-atomic";
        /// Only in `workgroup` does an override give a size.
        pub OVERRIDE_SIZED = "override-sized";
        /// Only `storage` holds what has no fixed size.
        pub UNSIZED_OUTSIDE_STORAGE = "unsized-outside-storage";
        /// An `immediate` variable has no array.
        pub IMMEDIATE_ARRAY = "immediate-array";
        /// Only `storage` holds an array of more than 65,535 elements.
        pub LONG_ARRAY = "long-array";
    };

    /// `@align` is a power of two and at least the member's own alignment, and `@size` is at least its own size.
    pub LAYOUT = "layout", codes: {
        /// An alignment is a power of two.
        pub ALIGN_POWER = "align-power";
        /// `@align` is at least the alignment of the member's type.
        pub ALIGN_TOO_SMALL = "align-too-small";
        /// `@size` is at least the size of the member's type.
        pub SIZE_TOO_SMALL = "size-too-small";
        /// An array of no fixed length has no `@size`.
        pub SIZE_OF_UNSIZED = "size-of-unsized";
    };
}
