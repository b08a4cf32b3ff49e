//! The rules of uniformity.

rules! {
    language: Wgsl, spec: "WGSL: Uniformity";

    /// Barriers and `workgroupUniformLoad` are reached by all invocations of a workgroup together.
    pub UNIFORMITY = "uniformity", codes: {
        /// A barrier is called in uniform control flow.
        pub BARRIER_FLOW = "barrier-flow";
        /// An argument that decides whether a barrier is reached, or what is loaded, is uniform.
        pub BARRIER_ARGUMENT = "barrier-argument";
    };

    /// Derivatives, and sampling that takes them, are in uniform control flow.
    ///
    /// `diagnostic(off, derivative_uniformity)` turns this off in the shader itself.
    pub DERIVATIVE_UNIFORMITY = "derivative-uniformity", codes: {
        /// A derivative is taken in uniform control flow.
        pub DERIVATIVE_FLOW = "derivative-flow";
        /// An argument that decides whether a derivative is taken is uniform.
        pub DERIVATIVE_ARGUMENT = "derivative-argument";
    };

    /// Subgroup and quad operations are reached by all invocations of a subgroup together.
    ///
    /// `diagnostic(off, subgroup_uniformity)` turns this off in the shader itself.
    pub SUBGROUP_UNIFORMITY = "subgroup-uniformity", codes: {
        /// A subgroup operation is called in control flow that is uniform in the subgroup.
        pub SUBGROUP_FLOW = "subgroup-flow";
        /// A shuffle's distance, or an argument that decides whether one is reached, is uniform in the subgroup.
        pub SUBGROUP_ARGUMENT = "subgroup-argument";
    };
}
