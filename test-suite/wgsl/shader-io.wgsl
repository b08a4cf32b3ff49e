// case: a flat integer
@fragment fn main(@location(0) @interpolate(flat) material: u32) {}

// case: an interpolated integer
@fragment fn main(@location(0) material: u32) {} // error: shader-io

// case: a member with neither attribute
struct Varyings { @location(0) uv: vec2f, depth: f32 } // error: shader-io
@fragment fn main(input: Varyings) {}

// case: one location twice, even if unused
struct Varyings { @location(0) uv: vec2f, @location(0) depth: f32 } // error: shader-io

// case: a location in a compute shader
@compute @workgroup_size(1) fn main(@location(0) x: f32) {} // error: shader-io

// case: an invariant colour
@fragment fn main() -> @invariant @location(0) vec4f { return vec4f(); } // error: shader-io
