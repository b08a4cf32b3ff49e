// args: --wgsl-dialect wgpu

// case: a parameter that points into workgroup memory
fn clear(cell: ptr<workgroup, f32>) { *cell = 0; } // error: naga-lacks

// case: mended
var<workgroup> cell: f32;
fn clear() { cell = 0; }

// case: tightly packed uniforms
struct Edge { width: f32 }
struct Style { edge: Edge, gain: f32 }
@group(0) @binding(0) var<uniform> weights: array<f32, 8>; // error: naga-lacks
@group(0) @binding(1) var<uniform> style: Style; // error: naga-lacks

// case: mended
struct Edge { width: f32 }
struct Style { edge: Edge, @align(16) gain: f32 }
@group(0) @binding(0) var<uniform> weights: array<vec4f, 2>;
@group(0) @binding(1) var<uniform> style: Style;

// case: directives and statements
enable subgroups; // error: naga-lacks
requires linear_indexing; // error: naga-lacks
fn tint() {
    var colour = vec4f();
    colour.rg = vec2f(1); // error: naga-lacks
    @diagnostic(off, derivative_uniformity) {} // error: naga-lacks
}

// case: a function that naga calls only when the shader runs
const middle = mix(0f, 2f, 0.5f); // error: naga-lacks
fn late() -> f32 { return mix(0f, 2f, 0.5f) + ldexp(1.0, 2); }
fn untyped() -> f32 { return mix(0.0, 2.0, 0.5); } // error: naga-lacks

// case: what naga 27 needs no word for
// args: --wgsl-dialect wgpu-27
@group(0) @binding(0) var maps: binding_array<texture_2d<f32>, 4>;
var<push_constant> gain: f32;
var<workgroup> count: atomic<u32>;
fn counted() -> u32 { return count; }
@fragment fn main(@location(0) kind: u32) {}

// case: what naga 27 does not have yet
// args: --wgsl-dialect wgpu-27
enable wgpu_binding_array; // error: naga-lacks
var<immediate> gain: f32; // error: naga-lacks
const reach = length(vec2f(3, 4)); // error: naga-lacks
fn array() {} // error: naga-lacks

// case: naga 31 wants a word for doubles
// args: --wgsl-dialect wgpu-31
const precise_half = 0.5lf; // error: missing-enable

// case: mended
// args: --wgsl-dialect wgpu-31
enable wgpu_f64;
const precise_half: f64 = 0.5lf;

// case: a page must pass every browser
// args: --wgsl-dialect wgpu --device webgpu
fn clear(cell: ptr<workgroup, f32>) { *cell = 0; } // error: naga-lacks
const wide = 1lu; // error: wgpu-dialect
