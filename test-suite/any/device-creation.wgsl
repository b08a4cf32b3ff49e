// args: --device webgpu
@compute @workgroup_size(1) fn main() { _ = flow; }

// case: a format that cannot be both read and written
@group(0) @binding(0) var flow: texture_storage_2d<rg32float, read_write>;  // error: device-creation

// case: one that can
@group(0) @binding(0) var flow: texture_storage_2d<r32float, read_write>;
