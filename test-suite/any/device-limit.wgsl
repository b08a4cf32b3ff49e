// args: --device webgpu

// case: 1,024 invocations
@compute @workgroup_size(32, 32) fn main() {}  // error: device-limit-exceeded

// case: 256 invocations
@compute @workgroup_size(16, 16) fn main() {}

// case: a fifth group
@group(4) @binding(0) var<uniform> scale: f32;  // error: device-limit-exceeded
@compute @workgroup_size(1) fn main() { _ = scale; }

// case: one that is not used
@group(4) @binding(0) var<uniform> scale: f32;
@compute @workgroup_size(1) fn main() {}

// case: shared memory, by an override
// args: --device webgpu --override N=4097
override N = 1;
var<workgroup> tile: array<f32, N>;  // error: device-limit-exceeded
@compute @workgroup_size(1) fn main() { tile[0] = 1; }

// case: a size that has no value
override N: u32;
@compute @workgroup_size(N) fn main() {}  // warning: device-limit-unknown

// case: the same with a value
// args: --device webgpu --override N=64
override N: u32;
@compute @workgroup_size(N) fn main() {}

// case: pairs of textures and samplers in compatibility mode
// args: --device webgpu-compat
@group(0) @binding(0) var s0: sampler;
@group(0) @binding(1) var s1: sampler;
«9 × @group(1) @binding(#) var t#: texture_2d<f32>;»
fn both(t: texture_2d<f32>) { _ = textureSample(t, s0, vec2f()) + textureSample(t, s1, vec2f()); }
@fragment fn main() { «9 × both(t#);» } // error: device-limit-exceeded

// case: the core does not count them
// args: --device webgpu-core
@group(0) @binding(0) var s0: sampler;
@group(0) @binding(1) var s1: sampler;
«9 × @group(1) @binding(#) var t#: texture_2d<f32>;»
fn both(t: texture_2d<f32>) { _ = textureSample(t, s0, vec2f()) + textureSample(t, s1, vec2f()); }
@fragment fn main() { «9 × both(t#);» }

// case: an index counts as an attribute in compatibility mode
// args: --device webgpu-compat
struct Corner { «16 × @location(#) a#: f32,» @builtin(vertex_index) index: u32 }
@vertex fn main(corner: Corner) -> @builtin(position) vec4f { return vec4f(); } // error: device-limit-exceeded
