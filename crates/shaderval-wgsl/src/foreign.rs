//! What HLSL and GLSL call things, and what to write in their place.

/// A name of WGSL for a foreign one.
pub struct Translation {
    pub name: String,
    /// It can mean nothing else.
    pub is_exact: bool,
}

/// WGSL's function, and those that take the same arguments.
#[rustfmt::skip]
const RENAMED_FUNCTIONS: &[(&str, &str)] = &[
    ("mix", "lerp"), ("fract", "frac"), ("inverseSqrt", "rsqrt inversesqrt"), ("fma", "mad"),
    ("faceForward", "faceforward"), ("round", "roundEven"), ("pow", "powf"), ("abs", "fabs"),
    ("dpdx", "ddx dFdx"), ("dpdxCoarse", "ddx_coarse dFdxCoarse"), ("dpdxFine", "ddx_fine dFdxFine"),
    ("dpdy", "ddy dFdy"), ("dpdyCoarse", "ddy_coarse dFdyCoarse"), ("dpdyFine", "ddy_fine dFdyFine"),
    ("countOneBits", "countbits bitCount"), ("reverseBits", "reversebits bitfieldReverse"),
    ("firstLeadingBit", "firstbithigh findMSB"), ("firstTrailingBit", "firstbitlow findLSB"),
    ("extractBits", "bitfieldExtract"), ("insertBits", "bitfieldInsert"),
    ("pack2x16float", "packHalf2x16"), ("unpack2x16float", "unpackHalf2x16"),
    ("pack2x16snorm", "packSnorm2x16"), ("unpack2x16snorm", "unpackSnorm2x16"),
    ("pack2x16unorm", "packUnorm2x16"), ("unpack2x16unorm", "unpackUnorm2x16"),
    ("pack4x8snorm", "packSnorm4x8"), ("unpack4x8snorm", "unpackSnorm4x8"),
    ("pack4x8unorm", "packUnorm4x8"), ("unpack4x8unorm", "unpackUnorm4x8"),
    ("bitcast<f32>", "asfloat intBitsToFloat uintBitsToFloat"), ("bitcast<i32>", "asint floatBitsToInt"),
    ("bitcast<u32>", "asuint floatBitsToUint"),
    ("textureLoad", "texelFetch imageLoad"), ("textureStore", "imageStore"),
    ("textureDimensions", "textureSize imageSize"), ("textureNumLevels", "textureQueryLevels"),
    ("textureNumSamples", "textureSamples imageSamples"),
    ("workgroupBarrier", "barrier memoryBarrierShared groupMemoryBarrier GroupMemoryBarrier GroupMemoryBarrierWithGroupSync"),
    ("storageBarrier", "memoryBarrier memoryBarrierBuffer DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync"),
    ("textureBarrier", "memoryBarrierImage"),
    ("subgroupAdd", "WaveActiveSum"), ("subgroupMul", "WaveActiveProduct"), ("subgroupMin", "WaveActiveMin"),
    ("subgroupMax", "WaveActiveMax"), ("subgroupAnd", "WaveActiveBitAnd"), ("subgroupOr", "WaveActiveBitOr"),
    ("subgroupXor", "WaveActiveBitXor"), ("subgroupAll", "WaveActiveAllTrue"), ("subgroupAny", "WaveActiveAnyTrue"),
    ("subgroupBallot", "WaveActiveBallot"), ("subgroupElect", "WaveIsFirstLane"),
    ("subgroupShuffle", "WaveReadLaneAt"), ("subgroupBroadcastFirst", "WaveReadLaneFirst"),
    ("subgroupExclusiveAdd", "WavePrefixSum"), ("subgroupExclusiveMul", "WavePrefixProduct"),
    ("quadBroadcast", "QuadReadLaneAt subgroupQuadBroadcast"), ("quadSwapX", "QuadReadAcrossX subgroupQuadSwapHorizontal"),
    ("quadSwapY", "QuadReadAcrossY subgroupQuadSwapVertical"),
    ("quadSwapDiagonal", "QuadReadAcrossDiagonal subgroupQuadSwapDiagonal"),
];

/// What to do, and the functions and values for which that takes more than a new name.
#[rustfmt::skip]
const ADVICE: &[(&str, &str)] = &[
    ("multiply with `a * b`", "mul"),
    ("write `a % b`", "fmod"),
    ("write `a - b * floor(a / b)`", "mod"),
    ("write `1 / x`", "rcp"),
    ("write `log(x) / log(10)`", "log10"),
    ("call `sin` and `cos`", "sincos"),
    ("write `if x < 0 { discard; }`", "clip"),
    ("compare vectors with the operators, such as `a < b`", "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual"),
    ("write `!v`", "not"),
    ("WGSL has no such function, so write your own", "inverse outerProduct matrixCompMult lit dst noise uaddCarry usubBorrow umulExtended imulExtended"),
    ("WGSL may assume that every float is finite, so test the bits of `bitcast<u32>(x)`", "isnan isinf isfinite"),
    ("write `pack2x16float(vec2(x, 0))`", "f32tof16"),
    ("write `unpack2x16float(x).x`", "f16tof32"),
    ("write `textureSample(texture, sampler, coordinates)`",
        "texture texture2D texture3D textureCube textureOffset textureProj tex1D tex2D tex3D texCUBE tex2Dproj"),
    ("write `textureSampleLevel(texture, sampler, coordinates, level)`", "textureLod textureLodOffset texture2DLod tex2Dlod texCUBElod"),
    ("write `textureSampleGrad(texture, sampler, coordinates, ddx, ddy)`", "textureGrad textureGradOffset tex2Dgrad"),
    ("write `textureSampleBias(texture, sampler, coordinates, bias)`", "tex2Dbias"),
    ("`textureGather` takes an offset as its last argument", "textureGatherOffset"),
    ("add the offset to the coordinates of `textureLoad`", "texelFetchOffset"),
    ("write `atomicAdd(&target, value)`", "InterlockedAdd"),
    ("write `atomicMin(&target, value)`", "InterlockedMin"),
    ("write `atomicMax(&target, value)`", "InterlockedMax"),
    ("write `atomicAnd(&target, value)`", "InterlockedAnd"),
    ("write `atomicOr(&target, value)`", "InterlockedOr"),
    ("write `atomicXor(&target, value)`", "InterlockedXor"),
    ("write `atomicExchange(&target, value)`", "InterlockedExchange"),
    ("write `atomicCompareExchangeWeak(&target, expected, value)`", "atomicCompSwap InterlockedCompareExchange InterlockedCompareStore"),
    ("call `workgroupBarrier` and `storageBarrier`", "AllMemoryBarrier AllMemoryBarrierWithGroupSync"),
    ("return a `@builtin(position)`", "gl_Position"),
    ("return a `@builtin(frag_depth)`", "gl_FragDepth"),
    ("return a `@location(0)`", "gl_FragColor"),
    ("take a parameter with `@builtin(position)`", "gl_FragCoord"),
    ("take a parameter with `@builtin(front_facing)`", "gl_FrontFacing"),
    ("take a parameter with `@builtin(sample_index)`", "gl_SampleID"),
    ("take a parameter with `@builtin(vertex_index)`", "gl_VertexID gl_VertexIndex"),
    ("take a parameter with `@builtin(instance_index)`", "gl_InstanceID gl_InstanceIndex"),
    ("take a parameter with `@builtin(global_invocation_id)`", "gl_GlobalInvocationID"),
    ("take a parameter with `@builtin(local_invocation_id)`", "gl_LocalInvocationID"),
    ("take a parameter with `@builtin(local_invocation_index)`", "gl_LocalInvocationIndex"),
    ("take a parameter with `@builtin(workgroup_id)`", "gl_WorkGroupID"),
    ("take a parameter with `@builtin(num_workgroups)`", "gl_NumWorkGroups"),
    ("take a parameter with `@builtin(subgroup_size)`", "gl_SubgroupSize WaveGetLaneCount"),
    ("take a parameter with `@builtin(subgroup_invocation_id)`", "gl_SubgroupInvocationID WaveGetLaneIndex"),
];

#[rustfmt::skip]
const TYPE_ADVICE: &[(&str, &str)] = &[
    ("leave out the `->` and the type", "void"),
    ("declare a `texture_2d<f32>`, and a `sampler` apart from it", "sampler2D Texture2D texture2D"),
    ("declare a `texture_2d_array<f32>`, and a `sampler` apart from it", "sampler2DArray Texture2DArray"),
    ("declare a `texture_3d<f32>`, and a `sampler` apart from it", "sampler3D Texture3D"),
    ("declare a `texture_cube<f32>`, and a `sampler` apart from it", "samplerCube TextureCube"),
    ("declare a `texture_depth_2d`, and a `sampler_comparison` apart from it", "sampler2DShadow"),
    ("declare a `texture_multisampled_2d<f32>`", "sampler2DMS Texture2DMS"),
    ("declare a `texture_storage_2d<format, access>`", "image2D RWTexture2D"),
    ("declare a `var<storage>` of an `array<T>`", "StructuredBuffer ByteAddressBuffer"),
    ("declare a `var<storage, read_write>` of an `array<T>`", "RWStructuredBuffer RWByteAddressBuffer"),
    ("declare a `var<uniform>`", "ConstantBuffer"),
];

#[rustfmt::skip]
const RENAMED_TYPES: &[(&str, &str)] = &[
    ("f32", "float float1 float32_t"), ("i32", "int int1 int32_t"), ("u32", "uint uint1 uint32_t dword"),
    ("sampler", "SamplerState"), ("sampler_comparison", "SamplerComparisonState samplerShadow"),
];

#[rustfmt::skip]
const KEYWORD_ADVICE: &[(&str, &str)] = &[
    ("write a `loop` that ends with `continuing { break if …; }`", "do"),
    ("declare a `var<workgroup>`", "groupshared shared"),
    ("write `const` or `var<private>`", "static"),
    ("write `alias Name = Type;`", "typedef type using"),
    ("write `@group` and `@binding`, or `@location`", "layout register"),
    ("write `@interpolate(flat)`", "nointerpolation"),
    ("write `@interpolate(linear)`", "noperspective"),
    ("leave it out, as WGSL has no precision qualifiers", "highp mediump lowp precision"),
    ("write `const_assert`", "static_assert"),
    ("list the values in one case, as in `case 1, 2`", "fallthrough"),
];

#[rustfmt::skip]
const METHOD_ADVICE: &[(&str, &str)] = &[
    ("write `textureSample(texture, sampler, coordinates)`", "Sample"),
    ("write `textureSampleLevel(texture, sampler, coordinates, level)`", "SampleLevel"),
    ("write `textureSampleBias(texture, sampler, coordinates, bias)`", "SampleBias"),
    ("write `textureSampleGrad(texture, sampler, coordinates, ddx, ddy)`", "SampleGrad"),
    ("write `textureSampleCompare(texture, sampler, coordinates, depth)`", "SampleCmp"),
    ("write `textureSampleCompareLevel(texture, sampler, coordinates, depth)`", "SampleCmpLevelZero"),
    ("write `textureGather(component, texture, sampler, coordinates)`", "Gather GatherRed GatherGreen GatherBlue GatherAlpha"),
    ("write `textureGatherCompare(texture, sampler, coordinates, depth)`", "GatherCmp"),
    ("write `textureLoad(texture, coordinates, level)`, or index a buffer", "Load"),
    ("write `textureDimensions(texture)`, or `arrayLength(&buffer)`", "GetDimensions"),
    ("write `arrayLength(&array)`", "length"),
];

fn look_up(table: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(_, names)| names.split(' ').any(|known| known == name)).map(|&(answer, _)| answer)
}

pub fn function_named(name: &str) -> Option<&'static str> {
    look_up(RENAMED_FUNCTIONS, name)
}

pub fn advice_for_value(name: &str) -> Option<&'static str> {
    look_up(ADVICE, name)
}

pub fn advice_for_method(name: &str) -> Option<&'static str> {
    look_up(METHOD_ADVICE, name)
}

pub fn advice_for_type(name: &str) -> Option<&'static str> {
    look_up(TYPE_ADVICE, name)
}

pub fn advice_for_keyword(word: &str) -> Option<&'static str> {
    look_up(KEYWORD_ADVICE, word).or_else(|| advice_for_value(word))
}

/// The foreign types that people misspell most.
pub const COMMON_TYPES: [&str; 6] = ["float", "float2", "float3", "float4", "int", "uint"];

pub fn type_named(name: &str) -> Option<Translation> {
    let exact = |name| Some(Translation { name, is_exact: true });
    // HLSL's halves may have 32 bits, and its matrices count their rows first.
    let likely = |name| Some(Translation { name, is_exact: false });
    if let Some(renamed) = look_up(RENAMED_TYPES, name) {
        return exact(renamed.to_owned());
    }
    let (stem, size) = name.split_at(name.find(['2', '3', '4']).unwrap_or(name.len()));
    let is_vector = matches!(size, "2" | "3" | "4");
    let is_matrix = matches!(size.as_bytes(), [_, b'x', b'2'..=b'4']);
    match stem {
        "float" | "vec" if is_vector => exact(format!("vec{size}f")),
        "int" | "ivec" if is_vector => exact(format!("vec{size}i")),
        "uint" | "uvec" if is_vector => exact(format!("vec{size}u")),
        "bool" | "bvec" if is_vector => exact(format!("vec{size}<bool>")),
        "mat" if is_vector => exact(format!("mat{size}x{size}f")),
        "mat" if is_matrix => exact(format!("mat{size}f")),
        "float" if is_matrix => likely(format!("mat{size}f")),
        "half" | "min16float" | "f16vec" if is_vector => likely(format!("vec{size}h")),
        "half" if is_matrix => likely(format!("mat{size}h")),
        "half" | "min16float" | "float16_t" if size.is_empty() => likely("f16".into()),
        "double" if size.is_empty() => likely("f32".into()),
        "double" | "dvec" if is_vector => likely(format!("vec{size}f")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use shaderval_options::Dialect;

    use super::*;
    use crate::predeclared::Predeclared;

    #[test]
    fn each_new_name_is_wgsl_and_no_foreign_one_is() {
        let is_known =
            |name: &str| Predeclared::named(name.split('<').next().unwrap(), Dialect::Standard).is_some();
        for &(renamed, _) in RENAMED_FUNCTIONS.iter().chain(RENAMED_TYPES) {
            assert!(is_known(renamed), "{renamed}");
        }
        for (_, names) in [RENAMED_FUNCTIONS, RENAMED_TYPES, ADVICE, TYPE_ADVICE].concat() {
            assert!(!names.split(' ').any(is_known), "{names}");
        }
    }
}
