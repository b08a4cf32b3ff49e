// args: --warn unused-binding

// case: no entry point reaches it
@group(0) @binding(0) var<uniform> gain: f32; // warning: unused-binding
@fragment fn main() {}

// case: one does
@group(0) @binding(0) var<uniform> gain: f32;
@fragment fn main() { _ = gain; }
