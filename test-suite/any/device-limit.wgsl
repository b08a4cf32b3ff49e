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
