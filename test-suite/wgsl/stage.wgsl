// case: fragment only
@compute @workgroup_size(1) fn main() { discard; } // error: fragment-only

// case: mended
@fragment fn main() { discard; }

// case: compute only
@fragment fn main() { workgroupBarrier(); } // error: compute-only

// case: mended
@compute @workgroup_size(1) fn main() { workgroupBarrier(); }

// case: not in vertex
@group(0) @binding(0) var<storage, read_write> a: vec4f;
@vertex fn main() -> @builtin(position) vec4f { return a; }
// error: not-in-vertex

// case: mended
@group(0) @binding(0) var<storage> a: vec4f;
@vertex fn main() -> @builtin(position) vec4f { return a; }

// case: task payload stage
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
var<task_payload> p: u32;
@fragment fn main() { _ = p; }
// error: task-payload-stage

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
var<private> p: u32;
@fragment fn main() { _ = p; }

// case: trace stage
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<ray_payload> p: u32;
@fragment fn main() { p = 1; }
// error: trace-stage

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<ray_payload> p: u32;
@ray_generation fn main() { p = 1; }

// case: incoming ray stage
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@ray_generation fn main() { p = 1; }
// error: incoming-ray-stage

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
var<incoming_ray_payload> p: u32;
@miss @incoming_payload(p) fn main() { p = 1; }

// case: unnamed payload
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
var<task_payload> p: vec3u;
var<task_payload> q: vec3u;
@task @payload(p) @workgroup_size(1) fn main() -> @builtin(mesh_task_size) vec3u { return q; }
// error: unnamed-payload

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
var<task_payload> p: vec3u;
var<task_payload> q: vec3u;
@task @payload(p) @workgroup_size(1) fn main() -> @builtin(mesh_task_size) vec3u { return p; }

// case: payload written
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}
var<task_payload> p: u32;
@mesh(mesh) @payload(p) @workgroup_size(1) fn second() { p = 1; }
// error: payload-written

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}
var<task_payload> p: u32;
@mesh(mesh) @payload(p) @workgroup_size(1) fn second() { _ = p; }

// case: a derivative in a fragment shader
fn edge(x: f32) -> f32 { return fwidth(x); }
@fragment fn main() { _ = edge(1.0); }

// case: a derivative in a compute shader
fn edge(x: f32) -> f32 { return fwidth(x); } // error: fragment-only
@compute @workgroup_size(1) fn main() { _ = edge(1.0); }

// case: writable storage in a vertex shader
@group(0) @binding(0) var<storage, read_write> at: vec4f;
@vertex fn main() -> @builtin(position) vec4f { return at; } // error: not-in-vertex
