// case: division by zero
const a = 1 % 0; // error: division-by-zero

// case: mended
const a = 1 % 2;

// case: integer overflow
const a = 1i << 31; // error: integer-overflow

// case: mended
const a = 1u << 31;

// case: shift range
const a = 1u << 32; // error: shift-range

// case: mended
const a = 1u << 31;

// case: value range
const a: u32 = -1; // error: value-range

// case: mended
const a: i32 = -1;

// case: infinite result
const a = 1e300 * 1e300; // error: infinite-result

// case: mended
const a = 1e300 * 1e3;

// case: not a number
const a = bitcast<f32>(0x7FC00000u); // error: not-a-number

// case: mended
const a = bitcast<f32>(0x3F800000u);

// case: builtin domain
const a = sqrt(-4.0); // error: builtin-domain

// case: mended
const a = sqrt(4.0);

// case: index range
fn f(v: vec2f) { _ = v[2]; } // error: index-range

// case: mended
fn f(v: vec2f) { _ = v[1]; }

// case: clamp bounds
fn f(a: f32) { _ = clamp(a, 1, 0); } // error: clamp-bounds

// case: mended
fn f(a: f32) { _ = clamp(a, 0, 1); }

// case: smoothstep edges
fn f(a: f32) { _ = smoothstep(1, 1, a); } // error: smoothstep-edges

// case: mended
fn f(a: f32) { _ = smoothstep(0, 1, a); }

// case: bit range
fn f(a: u32) { _ = extractBits(a, 24, 16); } // error: bit-range

// case: mended
fn f(a: u32) { _ = extractBits(a, 24, 8); }

// case: exponent range
fn f(a: f32) { _ = ldexp(a, 200); } // error: exponent-range

// case: mended
fn f(a: f32) { _ = ldexp(a, 20); }

// case: lane range
enable subgroups;
fn f(a: f32) { _ = quadBroadcast(a, 4); }
// error: lane-range

// case: mended
enable subgroups;
fn f(a: f32) { _ = quadBroadcast(a, 3); }

// case: gather component
fn f(t: texture_2d<f32>, s: sampler) { _ = textureGather(4, t, s, vec2f()); } // error: gather-component

// case: mended
fn f(t: texture_2d<f32>, s: sampler) { _ = textureGather(3, t, s, vec2f()); }

// case: texel offset
fn f(t: texture_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2f(), vec2(8)); } // error: texel-offset

// case: mended
fn f(t: texture_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2f(), vec2(7)); }

// case: workgroup size range
@compute @workgroup_size(8, 0) fn main() {} // error: workgroup-size-range

// case: mended
@compute @workgroup_size(8, 1) fn main() {}

// case: invocation count
@compute @workgroup_size(65536, 65536) fn main() {} // error: invocation-count

// case: mended
@compute @workgroup_size(16, 16) fn main() {}

// case: subgroup size power
enable subgroup_size_control;
@compute @workgroup_size(96) @subgroup_size(24) fn main() {}
// error: subgroup-size-power

// case: mended
enable subgroup_size_control;
@compute @workgroup_size(96) @subgroup_size(32) fn main() {}

// case: subgroup size divides
// args: --pipeline
enable subgroup_size_control;
@compute @workgroup_size(48) @subgroup_size(32) fn main() {}
// error: subgroup-size-divides

// case: mended
// args: --pipeline
enable subgroup_size_control;
@compute @workgroup_size(64) @subgroup_size(32) fn main() {}

// case: overridden count
// args: --pipeline
override n = 0;
var<workgroup> a: array<u32, n>;
@compute @workgroup_size(1) fn main() { _ = &a; }
// error: overridden-count

// case: mended
// args: --pipeline
override n = 1;
var<workgroup> a: array<u32, n>;
@compute @workgroup_size(1) fn main() { _ = &a; }

// case: buffer size
var<workgroup> b: buffer<6>; // error: buffer-size

// case: mended
var<workgroup> b: buffer<8>;

// case: view negative
fn f(p: ptr<storage, buffer>) { _ = bufferView<u32>(p, -4); } // error: view-negative

// case: mended
fn f(p: ptr<storage, buffer>) { _ = bufferView<u32>(p, 4); }

// case: view offset
fn f(p: ptr<storage, buffer>) { _ = bufferView<vec4f>(p, 4); } // error: view-offset

// case: mended
fn f(p: ptr<storage, buffer>) { _ = bufferView<vec4f>(p, 16); }

// case: view size
fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 0, 6); } // error: view-size

// case: mended
fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 0, 8); }

// case: view past end
var<workgroup> b: buffer<16>;
fn f() { _ = bufferView<u32>(&b, 16); }
// error: view-past-end

// case: mended
var<workgroup> b: buffer<16>;
fn f() { _ = bufferView<u32>(&b, 12); }

// case: a division that is skipped
const is_safe = false && 1 / 0 == 0;

// case: a division by zero
const ratio = 1 / 0; // error: division-by-zero

// case: outside a function's domain
const angle = acos(2.0); // error: builtin-domain

// case: a negative base
const square = pow(-2.0, 2.0); // error: builtin-domain

// case: a remainder whose quotient overflows
const rest = 3e38f % 1e-38f; // error: value-range

// case: too large for f16
enable f16;
const far = 300h * 300h; // error: value-range

// case: only the divisor is known
fn half(x: i32) -> i32 { return x / 0; } // error: division-by-zero

// case: with an override's value
// args: --override step=0
override step = 2;
@compute @workgroup_size(1) fn main() { _ = 8 / step; } // error: division-by-zero

// case: a view past the end of a caller's buffer
var<workgroup> bytes: buffer<16>;
fn read(p: ptr<workgroup, buffer>) { _ = *bufferView<mat4x4f>(p, 0); }
fn run() { read(&bytes); } // error: view-past-end
