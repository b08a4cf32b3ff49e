// case: template arguments
var<private> a: vec3; // error: template-arguments

// case: mended
var<private> a: vec3f;

// case: component type
alias A = atomic<bool>; // error: component-type

// case: mended
alias A = atomic<u32>;

// case: element type
alias A = array<array<f32>, 2>; // error: element-type

// case: mended
alias A = array<array<f32, 4>, 2>;

// case: member type
struct S { a: sampler } // error: member-type

// case: mended
struct S { a: u32 }

// case: count type
alias A = array<f32, 4.0>; // error: count-type

// case: mended
alias A = array<f32, 4>;

// case: count range
alias A = array<f32, 0>; // error: count-range

// case: mended
alias A = array<f32, 1>;

// case: binding array element
// args: --wgsl-dialect wgpu
enable wgpu_binding_array;
alias A = binding_array<f32>;
// error: binding-array-element

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_binding_array;
alias A = binding_array<sampler>;

// case: ray tag
// args: --wgsl-dialect wgpu
enable wgpu_ray_query;
alias A = ray_query<f32>;
// error: ray-tag

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_query;
alias A = ray_query;

// case: a runtime-sized array comes last
struct Mesh { count: u32, points: array<vec4f> }

// case: a runtime-sized array comes first
struct Mesh { points: array<vec4f>, count: u32 } // error: member-type

// case: a matrix of integers
alias Grid = mat2x2<i32>; // error: component-type
