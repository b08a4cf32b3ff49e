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

// case: a depth texture in compatibility mode, through a function
// args: --device webgpu-compat
@group(0) @binding(0) var shadows: texture_depth_2d; // error: device-lacks-feature
fn nearest(map: texture_depth_2d) -> f32 { let same = map; return textureLoad(same, vec2u(), 0); }
@fragment fn main() { _ = nearest(shadows); }

// case: with a sampler that does not compare
// args: --device webgpu-compat
@group(0) @binding(0) var shadows: texture_depth_2d; // error: device-lacks-feature
@group(0) @binding(1) var plain: sampler;
@fragment fn main() { _ = textureSample(shadows, plain, vec2f()); }

// case: mended
// args: --device webgpu-compat
@group(0) @binding(0) var shadows: texture_depth_2d;
@group(0) @binding(1) var comparing: sampler_comparison;
@fragment fn main() { _ = textureSampleCompare(shadows, comparing, vec2f(), 0.5); }

// case: a fine derivative in compatibility mode
// args: --device webgpu-compat
fn slope(x: f32) -> f32 { return dpdxFine(x); }
@fragment fn main() { _ = slope(1); } // error: device-lacks-feature

// case: Chrome's compatibility mode lets a shader read the mask of samples, but not write it
// args: --device webgpu-compat
@fragment fn reads(@builtin(sample_mask) mask: u32) {} // warning: device-lacks-feature
@fragment fn writes() -> @builtin(sample_mask) u32 { return 1; } // error: device-lacks-feature

// case: it judges the interpolation of an output only where that is read
// args: --device webgpu-compat
struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) depth: f32, // warning: device-lacks-feature
}
@vertex fn main() -> Corner { return Corner(); }
