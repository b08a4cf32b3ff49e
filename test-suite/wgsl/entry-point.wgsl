// case: several stages
@vertex @fragment fn main() {} // error: several-stages

// case: mended
@fragment fn main() {}

// case: missing workgroup size
@compute fn main() {} // error: missing-workgroup-size

// case: mended
@compute @workgroup_size(1) fn main() {}

// case: stray workgroup size
@fragment @workgroup_size(1) fn main() {} // error: stray-workgroup-size

// case: mended
@compute @workgroup_size(1) fn main() {}

// case: missing output
@vertex fn main() -> @location(0) vec4f { return vec4f(); } // error: missing-output

// case: mended
@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }

// case: stray result
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
@ray_generation fn main() -> u32 { return 1; }
// error: stray-result

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
@ray_generation fn main() {}

// case: stray depth test
// args: --wgsl-dialect wgpu
@early_depth_test(force) fn main() {} // error: stray-depth-test

// case: mended
// args: --wgsl-dialect wgpu
@fragment @early_depth_test(force) fn main() {}

// case: missing payload
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@miss fn main() {}
// error: missing-payload

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@miss @incoming_payload(p) fn main() {}

// case: stray payload
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@fragment @incoming_payload(p) fn main() {}
// error: stray-payload

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@miss @incoming_payload(p) fn main() {}

// case: stage variable
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<private> p: u32;
@miss @incoming_payload(p) fn main() {}
// error: stage-variable

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@miss @incoming_payload(p) fn main() {}

// case: mesh members
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}
// error: mesh-members

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}

// case: mesh arrays
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<vec4f, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}
// error: mesh-arrays

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}

// case: a workgroup size
@compute @workgroup_size(64) fn main() {}

// case: no workgroup size
@compute fn main() {} // error: missing-workgroup-size

// case: no position
@vertex fn main() -> @location(0) vec4f { return vec4f(); } // error: missing-output
