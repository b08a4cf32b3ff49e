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

// case: naga wants a `return` at the end, even where that cannot be reached
fn search() -> u32 { loop { return 1; } } // error: naga-lacks
fn either(first: bool) -> u32 { if first { return 1; } else { return 2; } const unused = 3; }

// case: an invocation's id, and a literal
enable f16;
fn swap(value: f32) -> f32 { return subgroupShuffle(value, 1); } // error: naga-lacks
const eight = 0x1p3h; // error: naga-lacks
const far = distance(1e39, 0.0); // error: naga-lacks

// case: what naga 28 cannot read or work out
// args: --wgsl-dialect wgpu-28
enable f16;
alias Counter = atomic<u32,>; // error: naga-lacks
@group(0,) @binding(0) var maps: texture_2d<f32>; // error: naga-lacks
const signed = true; // error: naga-lacks
const both = true & false; // error: naga-lacks
const turned = mat2x2f(0, 1, 1, 0) * vec2f(1); // error: naga-lacks
const one = f16() + 1h; // error: naga-lacks
fn bits(pair: vec2h) -> u32 { return bitcast<u32>(pair); } // error: naga-lacks

// case: naga 27 has no word for a function's address space
// args: --wgsl-dialect wgpu-27
fn count() { var<function> n = 0; } // error: naga-lacks

// case: what naga 28 lets pass is a warning
// args: --wgsl-dialect wgpu-28
const endless = 1.0 / 0.0; // warning: division-by-zero
const square = pow(-2.0, 2.0); // warning: builtin-domain
const less = 1f < 2i; // warning: binary-operands
const_assert square == 4;
fn sloppy(n: u32, sin: f32) {
    cos(1f); // warning: unused-result
    _ = sin(sin); // warning: wrong-kind-of-name
    _ = vec2f(n); // warning: constructor-arguments
    _ = n / 0; // warning: division-by-zero
    _ = n << 32; // warning: shift-range
    _ = bitcast<vec2f>(n); // warning: bitcast-size
    _ = 1.0 / 0.0; // error: division-by-zero
}

// case: naga 31 refuses those
// args: --wgsl-dialect wgpu-31
const endless = 1.0 / 0.0; // error: division-by-zero
const square = pow(-2.0, 2.0); // error: builtin-domain
fn sloppy(n: u32) {
    cos(1f); // error: unused-result
    _ = n / 0; // error: division-by-zero
    _ = extractBits(n, 2, 31); // error: bit-range
    _ = clamp(1, 1, 0); // error: clamp-bounds
    _ = clamp(n, 1, 0); // warning: clamp-bounds
}

// case: before 29, a function does not hide a predeclared type
// args: --wgsl-dialect wgpu-28
fn vec4f() -> vec4f { return vec4f(1); }

// case: what naga 27 lets pass in declarations
// args: --wgsl-dialect wgpu-27
@id(1) const fixed = 4; // warning: attribute-place
alias Half = vec2h; // warning: missing-enable
alias Pointer = ptr<private, atomic<u32>>; // warning: atomic-space
@compute @workgroup_size(1) fn main(@location(0) value: f32) {} // warning: stray-location
