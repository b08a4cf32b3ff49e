//! The built-in functions of standard WGSL. Those of one shape share their overloads.

use super::builtin::Evaluation::{Bits, Each, Never, Real, Whole};
use super::builtin::{Builtin, Class, Constraint, Evaluation, MOST_LANES, Typing};
use super::overload::Pattern::{self, *};
use super::overload::{Overload, Scalars};
use super::textures::TextureCall;
use crate::eval::{bits, numeric};
use crate::types::Pair::{Exchange, Frexp, Modf};
use crate::types::Scalar::*;
use crate::value::Value;

const NONE: Scalars = Scalars(&[]);
// Only wgpu's dialect can name its own types, so they need no overloads apart.
const ALL: Scalars =
    Scalars(&[Bool, AbstractInt, I32, U32, AbstractFloat, F32, F16, I64, U64, F64, I16, U16]);
const NUMBERS: Scalars = Scalars(&[AbstractInt, I32, U32, AbstractFloat, F32, F16, I64, U64, F64, I16, U16]);
const SIGNED: Scalars = Scalars(&[AbstractInt, I32, AbstractFloat, F32, F16, I64, F64, I16]);
const FLOATS: Scalars = Scalars(&[AbstractFloat, F32, F16, F64]);
const INTEGERS: Scalars = Scalars(&[I32, U32, I64, U64, I16, U16]);
const ATOMICS: Scalars = Scalars(&[I32, U32, I64, U64, F32]);
const CONCRETE: Scalars = Scalars(&[I32, U32, F32, F16, I64, U64, F64, I16, U16]);
const SINGLE: Scalars = Scalars(&[F32]);
const BOOLS: Scalars = Scalars(&[Bool]);

const UINT: Pattern = Fixed(1, U32);
const BOOL: Pattern = Fixed(1, Bool);

macro_rules! overloads {
    ($scalars:ident: $(($($parameter:expr),*) -> $result:expr);+) => {
        Typing::Overloads(&[$(Overload { scalars: $scalars, parameters: &[$($parameter),*], result: $result }),+])
    };
}

const FLOAT_1: Typing = overloads!(FLOATS: (Any) -> Any);
const FLOAT_2: Typing = overloads!(FLOATS: (Any, Any) -> Any);
const FLOAT_3: Typing = overloads!(FLOATS: (Any, Any, Any) -> Any);
const INTEGER_1: Typing = overloads!(INTEGERS: (Any) -> Any);
const NUMBER_2: Typing = overloads!(NUMBERS: (Any, Any) -> Any);
const SINGLE_1: Typing = overloads!(SINGLE: (Any) -> Any);
const CONCRETE_1: Typing = overloads!(CONCRETE: (Any) -> Any);
const BY_LANE: Typing = overloads!(CONCRETE: (Any, Integer(1)) -> Any);
const BY_DISTANCE: Typing = overloads!(CONCRETE: (Any, UINT) -> Any);
const VOTE: Typing = overloads!(NONE: (BOOL) -> BOOL);
const UPDATE: Typing = overloads!(INTEGERS: (AtomicPointer, T) -> T);
const ARITHMETIC: Typing = overloads!(ATOMICS: (AtomicPointer, T) -> T);
pub(super) const NOTHING: Typing = overloads!(NONE: () -> Void);
const PACK_2: Typing = overloads!(NONE: (Fixed(2, F32)) -> UINT);
const PACK_4: Typing = overloads!(NONE: (Fixed(4, F32)) -> UINT);
const PACK_I8: Typing = overloads!(NONE: (Fixed(4, I32)) -> UINT);
const PACK_U8: Typing = overloads!(NONE: (Fixed(4, U32)) -> UINT);
const UNPACK_2: Typing = overloads!(NONE: (UINT) -> Fixed(2, F32));
const UNPACK_4: Typing = overloads!(NONE: (UINT) -> Fixed(4, F32));

const fn pure(name: &'static str, typing: Typing, evaluation: Evaluation) -> Builtin {
    Builtin { name, typing, evaluation, class: Class::Pure, constraint: Constraint::None }
}

const fn real(name: &'static str, function: fn(f64) -> f64) -> Builtin {
    pure(name, FLOAT_1, Real(function))
}

pub(super) const fn of_class(name: &'static str, typing: Typing, class: Class) -> Builtin {
    Builtin { class, ..pure(name, typing, Never) }
}

const fn derivative(name: &'static str) -> Builtin {
    of_class(name, SINGLE_1, Class::Derivative)
}

const fn texture(name: &'static str, call: TextureCall) -> Builtin {
    pure(name, Typing::Texture(call), Never)
}

const fn atomic(name: &'static str, typing: Typing) -> Builtin {
    of_class(name, typing, Class::Atomic { reads: true, writes: true })
}

const fn reduction(name: &'static str, typing: Typing) -> Builtin {
    of_class(name, typing, Class::Subgroup { agrees: true })
}

const fn exchange(name: &'static str, typing: Typing) -> Builtin {
    of_class(name, typing, Class::Subgroup { agrees: false })
}

impl Builtin {
    const fn with(self, constraint: Constraint) -> Self {
        Self { constraint, ..self }
    }
}

#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    pure("bitcast", Typing::Bitcast, Never),
    pure("all", overloads!(BOOLS: (Any) -> BOOL), Whole(|_, x| Ok(Value::Bool(x[0].parts().iter().all(Value::is_true))))),
    pure("any", overloads!(BOOLS: (Any) -> BOOL), Whole(|_, x| Ok(Value::Bool(x[0].parts().iter().any(Value::is_true))))),
    pure("select", overloads!(ALL: (Any, Any, Condition) -> Any), Each(|_, x| Ok(x[usize::from(x[2].is_true())].clone()))),
    pure("arrayLength", Typing::ArrayLength, Never),

    real("acos", f64::acos), real("acosh", numeric::acosh), real("asin", f64::asin), real("asinh", f64::asinh),
    real("atan", f64::atan), real("atanh", f64::atanh), real("ceil", f64::ceil), real("cos", f64::cos),
    real("cosh", f64::cosh), real("degrees", f64::to_degrees), real("exp", f64::exp), real("exp2", f64::exp2),
    real("floor", f64::floor), real("fract", |x| x - x.floor()), real("inverseSqrt", |x| x.sqrt().recip()),
    real("log", f64::ln), real("log2", f64::log2), real("radians", f64::to_radians),
    real("round", f64::round_ties_even), real("saturate", |x| x.clamp(0.0, 1.0)), real("sin", f64::sin),
    real("sinh", f64::sinh), real("sqrt", f64::sqrt), real("tan", f64::tan), real("tanh", f64::tanh),
    real("trunc", f64::trunc),
    pure("abs", overloads!(NUMBERS: (Any) -> Any), Each(|t, x| Ok(numeric::abs(t, &x[0])))),
    pure("atan2", FLOAT_2, Each(|t, x| t.round(x[0].float().atan2(x[1].float())).map(Value::Float))),
    pure("clamp", overloads!(NUMBERS: (Any, Any, Any) -> Any), Each(|t, x| Ok(numeric::min(t, &numeric::max(t, &x[0], &x[1]), &x[2]))))
        .with(Constraint::OrderedBounds),
    pure("cross", overloads!(FLOATS: (Vector3, Vector3) -> Vector3), Whole(numeric::cross)),
    pure("determinant", overloads!(FLOATS: (Square) -> T), Whole(|t, x| numeric::determinant(t, &x[0]))),
    pure("distance", overloads!(FLOATS: (Any, Any) -> T), Whole(numeric::distance)),
    pure("dot", overloads!(NUMBERS: (Vector, Vector) -> T), Whole(|t, x| numeric::dot(t, &x[0], &x[1]))),
    pure("faceForward", overloads!(FLOATS: (Vector, Vector, Vector) -> Vector), Whole(numeric::face_forward)),
    pure("fma", FLOAT_3, Whole(numeric::fma)),
    pure("frexp", overloads!(FLOATS: (Any) -> Pair(Frexp)), Whole(numeric::frexp)),
    pure("ldexp", overloads!(FLOATS: (Any, Exponent) -> Any), Each(numeric::ldexp)).with(Constraint::Exponent),
    pure("length", overloads!(FLOATS: (Any) -> T), Whole(|t, x| numeric::length(t, &x[0]))),
    pure("max", NUMBER_2, Each(|t, x| Ok(numeric::max(t, &x[0], &x[1])))),
    pure("min", NUMBER_2, Each(|t, x| Ok(numeric::min(t, &x[0], &x[1])))),
    pure("mix", overloads!(FLOATS: (Any, Any, Any) -> Any; (Vector, Vector, T) -> Vector), Whole(numeric::mix)),
    pure("modf", overloads!(FLOATS: (Any) -> Pair(Modf)), Whole(numeric::modf)),
    pure("normalize", overloads!(FLOATS: (Vector) -> Vector), Whole(numeric::normalize)),
    pure("pow", FLOAT_2, Each(numeric::pow)),
    pure("quantizeToF16", SINGLE_1, Each(|_, x| F16.round(x[0].float()).map(Value::Float))),
    pure("reflect", overloads!(FLOATS: (Vector, Vector) -> Vector), Whole(numeric::reflect)),
    pure("refract", overloads!(FLOATS: (Vector, Vector, T) -> Vector), Whole(numeric::refract)),
    pure("sign", overloads!(SIGNED: (Any) -> Any), Each(|_, x| Ok(numeric::sign(&x[0])))),
    pure("smoothstep", FLOAT_3, Each(numeric::smoothstep)).with(Constraint::DistinctEdges),
    pure("step", FLOAT_2, Each(|_, x| Ok(Value::Float(f64::from(!x[1].is_less(&x[0], F32)))))),
    pure("transpose", overloads!(FLOATS: (Matrix) -> Transposed), Whole(|_, x| Ok(numeric::transpose(&x[0])))),

    pure("countLeadingZeros", INTEGER_1, Bits(u32::leading_zeros)),
    pure("countOneBits", INTEGER_1, Bits(u32::count_ones)),
    pure("countTrailingZeros", INTEGER_1, Bits(u32::trailing_zeros)),
    pure("firstLeadingBit", INTEGER_1, Each(bits::first_leading_bit)),
    pure("firstTrailingBit", INTEGER_1, Bits(|x| if x == 0 { u32::MAX } else { x.trailing_zeros() })),
    pure("reverseBits", INTEGER_1, Bits(u32::reverse_bits)),
    pure("extractBits", overloads!(INTEGERS: (Any, UINT, UINT) -> Any), Each(bits::extract)).with(Constraint::BitRange),
    pure("insertBits", overloads!(INTEGERS: (Any, Any, UINT, UINT) -> Any), Each(bits::insert)).with(Constraint::BitRange),
    pure("dot4I8Packed", overloads!(NONE: (UINT, UINT) -> Fixed(1, I32)), Whole(|_, x| bits::packed_dot(x, true))),
    pure("dot4U8Packed", overloads!(NONE: (UINT, UINT) -> UINT), Whole(|_, x| bits::packed_dot(x, false))),

    pure("pack2x16float", PACK_2, Whole(|_, x| bits::pack(&x[0], bits::half_bits))),
    pure("pack2x16snorm", PACK_2, Whole(|_, x| bits::pack_normalized(&x[0], -1.0, 32767.0))),
    pure("pack2x16unorm", PACK_2, Whole(|_, x| bits::pack_normalized(&x[0], 0.0, 65535.0))),
    pure("pack4x8snorm", PACK_4, Whole(|_, x| bits::pack_normalized(&x[0], -1.0, 127.0))),
    pure("pack4x8unorm", PACK_4, Whole(|_, x| bits::pack_normalized(&x[0], 0.0, 255.0))),
    pure("pack4xI8", PACK_I8, Whole(|_, x| bits::pack(&x[0], |part| Ok(part.int())))),
    pure("pack4xU8", PACK_U8, Whole(|_, x| bits::pack(&x[0], |part| Ok(part.int())))),
    pure("pack4xI8Clamp", PACK_I8, Whole(|_, x| bits::pack(&x[0], |part| Ok(part.int().clamp(-128, 127))))),
    pure("pack4xU8Clamp", PACK_U8, Whole(|_, x| bits::pack(&x[0], |part| Ok(part.int().min(255))))),
    pure("unpack2x16float", UNPACK_2, Whole(|_, x| bits::fields(&x[0], 2, false).map(bits::half_from_bits).collect())),
    pure("unpack2x16snorm", UNPACK_2, Whole(|_, x| bits::unpack_normalized(&x[0], 2, true))),
    pure("unpack2x16unorm", UNPACK_2, Whole(|_, x| bits::unpack_normalized(&x[0], 2, false))),
    pure("unpack4x8snorm", UNPACK_4, Whole(|_, x| bits::unpack_normalized(&x[0], 4, true))),
    pure("unpack4x8unorm", UNPACK_4, Whole(|_, x| bits::unpack_normalized(&x[0], 4, false))),
    pure("unpack4xI8", overloads!(NONE: (UINT) -> Fixed(4, I32)), Whole(|_, x| Ok(bits::fields(&x[0], 4, true).map(Value::Int).collect()))),
    pure("unpack4xU8", overloads!(NONE: (UINT) -> Fixed(4, U32)), Whole(|_, x| Ok(bits::fields(&x[0], 4, false).map(Value::Int).collect()))),

    derivative("dpdx"), derivative("dpdxCoarse"), derivative("dpdxFine"),
    derivative("dpdy"), derivative("dpdyCoarse"), derivative("dpdyFine"),
    derivative("fwidth"), derivative("fwidthCoarse"), derivative("fwidthFine"),

    texture("textureDimensions", TextureCall::Dimensions),
    texture("textureGather", TextureCall::Gather),
    texture("textureGatherCompare", TextureCall::GatherCompare),
    texture("textureLoad", TextureCall::Load),
    texture("textureNumLayers", TextureCall::NumLayers),
    texture("textureNumLevels", TextureCall::NumLevels),
    texture("textureNumSamples", TextureCall::NumSamples),
    texture("textureSampleBaseClampToEdge", TextureCall::SampleClamped),
    texture("textureSampleCompareLevel", TextureCall::SampleCompare),
    texture("textureSampleGrad", TextureCall::SampleGrad),
    texture("textureSampleLevel", TextureCall::SampleLevel),
    texture("textureStore", TextureCall::Store),
    of_class("textureSample", Typing::Texture(TextureCall::Sample), Class::Derivative),
    of_class("textureSampleBias", Typing::Texture(TextureCall::SampleBias), Class::Derivative),
    of_class("textureSampleCompare", Typing::Texture(TextureCall::SampleCompare), Class::Derivative),

    of_class("atomicLoad", overloads!(ATOMICS: (AtomicPointer) -> T), Class::Atomic { reads: true, writes: false }),
    of_class("atomicStore", overloads!(ATOMICS: (AtomicPointer, T) -> Void), Class::Atomic { reads: false, writes: true }),
    atomic("atomicAdd", ARITHMETIC), atomic("atomicSub", ARITHMETIC), atomic("atomicMax", UPDATE), atomic("atomicMin", UPDATE),
    atomic("atomicAnd", UPDATE), atomic("atomicOr", UPDATE), atomic("atomicXor", UPDATE), atomic("atomicExchange", ARITHMETIC),
    atomic("atomicCompareExchangeWeak", overloads!(INTEGERS: (AtomicPointer, T, T) -> Pair(Exchange))),
    atomic("atomicStoreMin", Typing::WideAtomic), atomic("atomicStoreMax", Typing::WideAtomic),

    of_class("storageBarrier", NOTHING, Class::Barrier),
    of_class("textureBarrier", NOTHING, Class::Barrier),
    of_class("workgroupBarrier", NOTHING, Class::Barrier),
    of_class("workgroupUniformLoad", Typing::UniformLoad, Class::Barrier),

    reduction("subgroupAdd", CONCRETE_1), reduction("subgroupMul", CONCRETE_1),
    reduction("subgroupMax", CONCRETE_1), reduction("subgroupMin", CONCRETE_1),
    reduction("subgroupAnd", INTEGER_1), reduction("subgroupOr", INTEGER_1), reduction("subgroupXor", INTEGER_1),
    reduction("subgroupAll", VOTE), reduction("subgroupAny", VOTE),
    reduction("subgroupBallot", overloads!(NONE: (BOOL) -> Fixed(4, U32))),
    reduction("subgroupBroadcast", BY_LANE).with(Constraint::ConstantLane(MOST_LANES)),
    reduction("subgroupBroadcastFirst", CONCRETE_1),
    exchange("subgroupElect", overloads!(NONE: () -> BOOL)),
    exchange("subgroupExclusiveAdd", CONCRETE_1), exchange("subgroupInclusiveAdd", CONCRETE_1),
    exchange("subgroupExclusiveMul", CONCRETE_1), exchange("subgroupInclusiveMul", CONCRETE_1),
    exchange("subgroupShuffle", BY_LANE).with(Constraint::Lane),
    exchange("subgroupShuffleDown", BY_DISTANCE).with(Constraint::UniformLane),
    exchange("subgroupShuffleUp", BY_DISTANCE).with(Constraint::UniformLane),
    exchange("subgroupShuffleXor", BY_DISTANCE).with(Constraint::UniformLane),
    exchange("quadBroadcast", BY_LANE).with(Constraint::ConstantLane(4)),
    exchange("quadSwapDiagonal", CONCRETE_1), exchange("quadSwapX", CONCRETE_1), exchange("quadSwapY", CONCRETE_1),

    pure("bufferView", Typing::BufferView, Never),
    pure("bufferArrayView", Typing::BufferArrayView, Never),
    pure("bufferLength", Typing::BufferLength, Never),
];
