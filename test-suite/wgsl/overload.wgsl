// case: no overload
fn f(v: vec3f) { _ = clamp(v, 0.0, 1.0); } // error: no-overload

// case: mended
fn f(v: vec3f) { _ = clamp(v, vec3f(0.0), vec3f(1.0)); }

// case: builtin arguments
fn f(p: ptr<storage, array<f32>>) { _ = arrayLength(1); } // error: builtin-arguments

// case: mended
fn f(p: ptr<storage, array<f32>>) { _ = arrayLength(p); }

// case: builtin template
const a = bitcast(1f); // error: builtin-template

// case: mended
const a = bitcast<u32>(1f);

// case: texture kind
fn f(t: texture_multisampled_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2f()); } // error: texture-kind

// case: mended
fn f(t: texture_multisampled_2d<f32>, s: sampler) { _ = textureLoad(t, vec2u(), 0); }

// case: bitcast size
const a = bitcast<vec2u>(1f); // error: bitcast-size

// case: mended
const a = bitcast<u32>(1f);

// case: view type
fn f(p: ptr<storage, buffer>) { _ = bufferView<bool>(p, 0); } // error: view-type

// case: mended
fn f(p: ptr<storage, buffer>) { _ = bufferView<u32>(p, 0); }

// case: array view type
fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<u32>(p, 0, 4); } // error: array-view-type

// case: mended
fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 0, 4); }

// case: unary operand
const a = -1u; // error: unary-operand

// case: mended
const a = -1i;

// case: binary operands
fn f(a: f32, n: u32) { _ = a * n; } // error: binary-operands

// case: mended
fn f(a: f32, n: u32) { _ = a * f32(n); }

// case: not constructible
const a = atomic<u32>(); // error: not-constructible

// case: mended
const a = u32();

// case: constructor inference
const a = mat2x2(); // error: constructor-inference

// case: mended
const a = mat2x2f();

// case: constructor count
const a = array<i32, 2>(1); // error: constructor-count

// case: mended
const a = array<i32, 2>(1, 2);

// case: constructor arguments
const a = vec3f(1, 2); // error: constructor-arguments

// case: mended
const a = vec3f(1, 2, 3);

// case: a scalar blends two vectors
fn blend(a: vec3f, b: vec3f) -> vec3f { return mix(a, b, 0.5); }

// case: vectors of different widths
fn blend(a: vec3f, b: vec4f) -> vec3f { return mix(a, b, 0.5); } // error: no-overload

// case: signed and unsigned
fn sum(a: i32, b: u32) { _ = a + b; } // error: binary-operands

// case: a format that does not fit its values
// args: --wgsl-dialect wgpu-31
enable wgpu_debug_printf;
fn few() { debugPrintf("%d of %d", 1); } // error: print-format
fn unlike(depth: f32) { debugPrintf("%u", depth); } // error: print-format
fn unknown() { debugPrintf("100%"); } // error: print-format

// case: mended
// args: --wgsl-dialect wgpu-31
enable wgpu_debug_printf;
fn show(depth: f32, id: u32) { debugPrintf("\"%5.2f\" is 100%% of %x /*", depth, id); }
