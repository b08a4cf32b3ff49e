// case: entry points that each use one
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(0) var<uniform> bias: f32;
@fragment fn first() { _ = gain; }
@fragment fn second() { _ = bias; }

// case: an entry point that uses both
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(0) var<uniform> bias: f32; // error: binding
@fragment fn main() { _ = gain + bias; }
