//! What a function uses, as far as a device or another stage can tell.

use shaderval_pipeline::{Limit, Need};
use shaderval_spirv_syntax::{BuiltIn, Capability, Index};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Used {
    Function(usize),
    Variable(Index),
    Capability(Capability),
    /// A need of a device, and the numbers of its VUIDs.
    Need(Need, Vec<u32>),
    /// Something that the device must have in the entry point's stage: the property that lists those, and the VUID.
    Staged(&'static str, u32),
    QuadOperation,
    /// A cooperative matrix that a subgroup shares.
    SubgroupMatrix,
    /// Something for which the device keeps a part of shared memory, with the limit on the rest.
    SharedMemoryReserved(Limit),
    Written(BuiltIn),
    /// A load of the built-in that lacks the memory operand Volatile.
    PlainLoad(BuiltIn),
    /// An instruction after which an invocation may belong to another subgroup.
    Repack,
    /// An array of descriptors in this variable is indexed by a value that is not constant.
    DynamicIndex(Index),
    /// The same, where the index or the descriptor is decorated NonUniform.
    MarkedIndex(Index),
    /// A geometry shader emits to this stream.
    Stream(u64),
}

pub type Add<'a> = &'a mut dyn FnMut(Used);

pub fn feature(name: &str, vuid: u32) -> Used {
    Used::Need(Need::feature(name), vec![vuid])
}

pub fn amount(limit: Limit, amount: u64) -> Used {
    Used::Need(Need::Limit(limit, Some(amount)), Vec::new())
}

/// The argument of OpExecutionMode that holds the mode's first operand.
pub const OPERAND: usize = 2;

/// No device allows it. The words follow the name of the entry point.
pub fn forbidden(words: &str, vuid: u32) -> Used {
    Used::Need(Need::Impossible(words.into()), vec![vuid])
}
