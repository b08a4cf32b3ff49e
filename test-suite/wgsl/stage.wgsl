// case: a derivative in a fragment shader
fn edge(x: f32) -> f32 { return fwidth(x); }
@fragment fn main() { _ = edge(1.0); }

// case: a derivative in a compute shader
fn edge(x: f32) -> f32 { return fwidth(x); } // error: stage
@compute @workgroup_size(1) fn main() { _ = edge(1.0); }

// case: writable storage in a vertex shader
@group(0) @binding(0) var<storage, read_write> at: vec4f;
@vertex fn main() -> @builtin(position) vec4f { return at; } // error: stage
