// case: an optional feature
// args: --device webgpu-core
enable f16;
@compute @workgroup_size(1) fn main() { _ = 1h; } // error: device-lacks-feature

// case: mended
// args: --device webgpu
enable f16;
@compute @workgroup_size(1) fn main() { _ = 1h; }

// case: flat interpolation in compatibility mode
// args: --device webgpu-compat
@fragment fn main(@location(0) @interpolate(flat) kind: u32) {} // error: device-lacks-feature

// case: mended
// args: --device webgpu-compat
@fragment fn main(@location(0) @interpolate(flat, either) kind: u32) {}

// case: a small uniform on WebGL 2
// args: --device webgl2 --wgsl-dialect wgpu
@group(0) @binding(0) var<uniform> time: f32; // error: device-lacks-feature
@fragment fn main() { _ = time; }

// case: mended
// args: --device webgl2 --wgsl-dialect wgpu
@group(0) @binding(0) var<uniform> time: vec4f;
@fragment fn main() { _ = time; }
