//! The built-in functions that only wgpu has.

use super::builtin::{Builtin, Class, NativeCall, Typing};
use super::table::{NOTHING, of_class};
use super::textures::TextureCall;

const fn native(name: &'static str, call: NativeCall) -> Builtin {
    of_class(name, Typing::Native(call), Class::Atomic { reads: true, writes: false })
}

const fn texture_atomic(name: &'static str, call: TextureCall) -> Builtin {
    of_class(name, Typing::Texture(call), Class::Pure)
}

#[rustfmt::skip]
pub static NATIVE_BUILTINS: &[Builtin] = &[
    native("rayQueryInitialize", NativeCall::Initialize), native("rayQueryProceed", NativeCall::Proceed),
    native("rayQueryGenerateIntersection", NativeCall::Generate),
    native("rayQueryConfirmIntersection", NativeCall::Command), native("rayQueryTerminate", NativeCall::Command),
    native("rayQueryGetCommittedIntersection", NativeCall::Intersection),
    native("rayQueryGetCandidateIntersection", NativeCall::Intersection),
    native("getCommittedHitVertexPositions", NativeCall::Vertices),
    native("getCandidateHitVertexPositions", NativeCall::Vertices),
    native("traceRay", NativeCall::Trace), of_class("debugPrintf", Typing::Native(NativeCall::Print), Class::Pure),
    native("coopLoad", NativeCall::LoadTile), native("coopLoadT", NativeCall::LoadTile),
    native("coopStore", NativeCall::StoreTile), native("coopStoreT", NativeCall::StoreTile),
    native("coopMultiplyAdd", NativeCall::MultiplyAdd),
    texture_atomic("textureAtomicMin", TextureCall::AtomicBound), texture_atomic("textureAtomicMax", TextureCall::AtomicBound),
    texture_atomic("textureAtomicAdd", TextureCall::Atomic), texture_atomic("textureAtomicAnd", TextureCall::Atomic),
    texture_atomic("textureAtomicOr", TextureCall::Atomic), texture_atomic("textureAtomicXor", TextureCall::Atomic),
    of_class("subgroupBarrier", NOTHING, Class::Subgroup { agrees: true }),
];
