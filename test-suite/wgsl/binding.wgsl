// case: missing binding
@group(0) var<uniform> a: f32; // error: missing-binding

// case: mended
@group(0) @binding(0) var<uniform> a: f32;

// case: stray binding
@group(0) @binding(0) var<private> a: f32; // error: stray-binding

// case: mended
@group(0) @binding(0) var<uniform> a: f32;

// case: shared binding
@group(0) @binding(0) var s: sampler;
@group(0) @binding(0) var<uniform> a: f32;
@fragment fn main() { _ = s; _ = a; }
// error: shared-binding

// case: mended
@group(0) @binding(0) var s: sampler;
@group(0) @binding(1) var<uniform> a: f32;
@fragment fn main() { _ = s; _ = a; }

// case: two immediates
var<immediate> a: f32;
var<immediate> b: f32;
@fragment fn main() { _ = a + b; }
// error: two-immediates

// case: mended
var<immediate> a: f32;
var<private> b: f32;
@fragment fn main() { _ = a + b; }

// case: entry points that each use one
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(0) var<uniform> bias: f32;
@fragment fn first() { _ = gain; }
@fragment fn second() { _ = bias; }

// case: an entry point that uses both
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(0) var<uniform> bias: f32; // error: shared-binding
@fragment fn main() { _ = gain + bias; }
