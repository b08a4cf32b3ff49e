//! Every DXIL rule, and the codes of its faults.

pub mod code;

rules! {
    language: Dxil, spec: "DirectX proposal INF-0004: Validator Hashing";

    /// A container's digest is that of its contents. Direct3D refuses one that is zero or wrong; dxv ignores it.
    ///
    /// A wrong digest means that the container was changed or damaged after it was signed. One of zeros is only a
    /// warning, since a later step of a build may sign it.
    DIGEST = "digest", codes: {
        /// The digest is right, or asks Direct3D not to check it.
        pub WRONG_DIGEST = "digest-wrong";
        /// The container is signed.
        pub MISSING_DIGEST = "digest-missing", severity: Warning;
        /// The digest is not the one for preview shaders, which Direct3D takes only in developer mode.
        pub PREVIEW_DIGEST = "digest-preview", severity: Warning;
    };
}

/// DXC has one name for all of these.
pub mod llvm {
    rules! {
        language: Dxil, spec: "LLVM 3.7 Language Reference";

        /// A module is well-formed LLVM: types agree, and each value is defined before it is used.
        LLVM = "llvm", aliases: &["Bitcode.Valid"], codes: {
            /// Each path to a use passes the value's definition.
            pub DOMINANCE = "llvm-dominance";
            /// Only a phi uses its own result.
            pub SELF_REFERENCE = "llvm-self-reference";
            /// Nothing branches to a function's first block.
            pub ENTRY_BLOCK = "llvm-entry-block";
            /// A block's phis come before its other instructions.
            pub PHI_POSITION = "llvm-phi-position";
            /// A phi has one value for each branch to its block.
            pub PHI_ENTRIES = "llvm-phi-entries";
            /// Each operand has a type that the instruction takes.
            pub OPERAND_TYPE = "llvm-operand-type";
            /// A cast is between types that its kind converts.
            pub CAST = "llvm-cast";
            /// A call's arguments have the types of the callee's parameters.
            pub CALL = "llvm-call";
            /// A `musttail` call comes just before a return, and its callee has the caller's type.
            pub TAIL_CALL = "llvm-tail-call";
            /// A function returns a value of its result's type.
            pub RETURN = "llvm-return";
            /// A switch's cases are distinct constants.
            pub SWITCH = "llvm-switch";
            /// An atomic access has an ordering that its kind can have.
            pub ATOMIC_ORDERING = "llvm-atomic-ordering";
            /// A linkage suits the function or the variable that has it.
            pub LINKAGE = "llvm-linkage";
            /// An alias names something that the module defines.
            pub ALIAS = "llvm-alias";
            /// What has a name that begins with `llvm.` has the form that LLVM gives it.
            pub INTRINSIC = "llvm-intrinsic";
            /// An attribute stands on a function, a parameter or a type that can have it.
            pub ATTRIBUTE_PLACE = "llvm-attribute-place";
            /// No two attributes contradict each other.
            pub ATTRIBUTE_CONFLICT = "llvm-attribute-conflict";
            /// `!range`, `!fpmath` and `!nonnull` have their form, and stand on an instruction that can have them.
            pub ATTACHMENT = "llvm-attachment";
            /// `!llvm.ident` and `!llvm.module.flags` have their form.
            pub NAMED_METADATA = "llvm-named-metadata";
        };
    }
}

/// DXC has one name for all of these.
pub mod root {
    rules! {
        language: Dxil, spec: "Direct3D 12: Root Signatures";

        /// A root signature is well formed, and gives the shader each register that it uses.
        ROOT_SIGNATURE = "root-signature", aliases: &["Container.RootSignatureIncompatible"], codes: {
            /// It can be read, and its version, its parameters and its ranges are of kinds that exist.
            pub MALFORMED = "root-signature-malformed";
            /// Its flags, and those of its descriptors and ranges, exist and do not contradict each other.
            pub FLAGS = "root-signature-flags";
            /// Each visibility exists.
            pub VISIBILITY = "root-signature-visibility";
            /// No register is in a space that is reserved for the system.
            pub SPACE = "root-signature-space";
            /// A table holds samplers or other resources, and each range has descriptors and does not overflow.
            pub TABLE = "root-signature-table";
            /// Each setting of a static sampler is in its range.
            pub SAMPLER = "root-signature-sampler";
            /// No stage is given one register twice.
            pub OVERLAP = "root-signature-overlap";
            /// Each of the shader's resources lies within one range that its stage can see.
            pub UNBOUND = "root-signature-unbound";
            /// A stage that has resources is not denied access.
            pub DENIED = "root-signature-denied";
            /// A root descriptor stands only for a buffer without texels or a counter.
            pub DESCRIPTOR = "root-signature-descriptor";
        };
    }
}

pub mod tolerated {
    rules! {
        language: Dxil, spec: "DXIL";

        /// The shader does nothing that the specification forbids and dxv lets pass. A driver need not.
        TOLERATED = "tolerated", severity: Warning, codes: {
            /// The flag for rasterizer-ordered views says whether the shader has one.
            pub FLAG = "tolerated-flag";
            /// An operand or a setting is in its range, also where dxv does not look.
            pub RANGE = "tolerated-range";
            /// An operand that the specification calls a constant is one, also where dxv does not look.
                pub CONSTANT = "tolerated-constant";
                /// An operation that dxv does not examine, such as TextureGatherRaw, follows the rules of its siblings.
                pub UNEXAMINED = "tolerated-unexamined";
                /// In a library too, a function has only the string attributes of DXIL.
                pub ATTRIBUTE = "tolerated-attribute";
                /// Among the hints about unrolling a loop, only the count has a value.
            pub LOOP_HINT = "tolerated-loop-hint";
            /// The position in a constant buffer is defined, and so is a handle that is annotated.
            pub UNDEFINED = "tolerated-undefined";
            /// No function with a body has a name that begins with `dx.op.`.
            pub RESERVED_NAME = "tolerated-reserved-name";
            /// In a library, an operation gets the annotated handle, and not the one that was annotated.
            pub BARE_HANDLE = "tolerated-bare-handle";
            /// A load or a store has just the coordinates of its texture.
            pub COORDINATES = "tolerated-coordinates";
            /// An operation is on a vector only from shader model 6.9.
            pub VECTOR = "tolerated-vector";
            /// No constant expression uses an external variable.
            pub EXTERNAL = "tolerated-external";
            /// The annotations of payloads after the first are well formed too.
            pub PAYLOAD = "tolerated-payload";
            /// The program's header names the stage that its metadata names.
            pub PROGRAM_HEADER = "tolerated-program-header";
            /// The part HASH is the hash of the program, unless it says that it covers the source.
            pub HASH = "tolerated-hash";
        };
    }
}
