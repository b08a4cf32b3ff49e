// case: 64-bit integers, under the option
// args: --wgsl-dialect wgpu
const most: u64 = 18446744073709551615lu;
const_assert most / 2 > 1lu << 62 && max(most, 1) == most && i64(-1.5) == -1li;

// case: the same without it
var<private> a: u64; // error: wgpu-dialect

// case: each kind of extension, without it
enable wgpu_binding_array; // error: wgpu-dialect
const a = 1lf; // error: wgpu-dialect
var<push_constant> b: u32; // error: wgpu-dialect
var<workgroup> c: atomic<f32>; // error: wgpu-dialect
@group(0) @binding(0) var d: texture_storage_2d<r32uint, atomic>; // error: wgpu-dialect
@fragment fn e(@builtin(barycentric) a: vec3f) {} // error: wgpu-dialect
@task @workgroup_size(1) fn f() {} // error: wgpu-dialect
fn g() { var q: ray_query; } // error: wgpu-dialect

// case: binding arrays
// args: --wgsl-dialect wgpu
enable wgpu_binding_array;
struct Mesh { count: u32, points: array<vec4f> }
@group(0) @binding(0) var textures: binding_array<texture_2d<f32>, 8>;
@group(0) @binding(1) var<storage> meshes: binding_array<Mesh>;
@group(0) @binding(2) var<storage> numbers: binding_array<u32>; // error: binding-array-element
fn f(i: u32) -> vec4f { return textureLoad(textures[i], vec2(0), 0) + meshes[i].points[0]; }

// case: an extension of wgpu needs its `enable` too
// args: --wgsl-dialect wgpu
@group(0) @binding(0) var scene: acceleration_structure; // error: missing-enable
var<private> small: i16; // error: missing-enable

// case: ray queries
// args: --wgsl-dialect wgpu
enable wgpu_ray_query;
@group(0) @binding(0) var scene: acceleration_structure;
fn hits(start: vec3f) -> bool {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 255, 0.1, 9, start, vec3(1)));
    while rayQueryProceed(&query) {}
    _ = getCommittedHitVertexPositions(&query); // error: builtin-arguments
    return rayQueryGetCommittedIntersection(&query).kind != RAY_QUERY_INTERSECTION_NONE;
}

// case: ray pipelines
// args: --wgsl-dialect wgpu
enable wgpu_ray_tracing_pipeline;
@group(0) @binding(0) var scene: acceleration_structure;
var<ray_payload> sent: u32;
var<incoming_ray_payload> received: u32;
@ray_generation fn start() { traceRay(scene, RayDesc(), &sent); }
@closest_hit @incoming_payload(received) fn hit(@builtin(hit_kind) kind: u32) { received = kind; }
@miss fn lost() {} // error: missing-payload
@any_hit @incoming_payload(received) fn again() { traceRay(scene, RayDesc(), &received); } // error: trace-stage

// case: atomics
// args: --wgsl-dialect wgpu
@group(0) @binding(0) var depth: texture_storage_2d<r64uint, atomic>;
@group(0) @binding(1) var<storage, read_write> sum: atomic<f32>;
fn f() {
    textureAtomicMax(depth, vec2(0), 1lu);
    textureAtomicAdd(depth, vec2(0), 1lu); // error: texture-kind
    atomicAdd(&sum, 1.0);
    atomicMax(&sum, 1.0); // error: no-overload
}

// case: mesh shaders
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(triangle_indices) corners: vec3u, @per_primitive @location(0) tint: vec4f }
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>,
    @builtin(vertex_count) vertex_count: u32, @builtin(primitive_count) face_count: u32,
}
var<workgroup> mesh: Mesh;
var<task_payload> tint: vec4f;
@task @payload(tint) @workgroup_size(1) fn task() -> @builtin(mesh_task_size) vec3u { tint.x = 1; return vec3(1); }
@mesh(mesh) @payload(tint) @workgroup_size(1) fn good() { mesh.faces[0].tint = tint; }
@mesh(mesh) @payload(tint) @workgroup_size(1) fn writes() { tint.x = 1; } // error: payload-written
@mesh(mesh) @workgroup_size(1) fn unnamed() { _ = tint.x; } // error: unnamed-payload
@mesh(tint) @workgroup_size(1) fn wrong() {} // error: stage-variable

// case: cooperative matrices
// args: --wgsl-dialect wgpu
enable wgpu_cooperative_matrix;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
fn f(a: coop_mat8x8<f32, A>, b: coop_mat8x8<f32, B>) {
    let c = coopLoad<coop_mat8x8<f32, C>>(&data[0]);
    coopStore(coopMultiplyAdd(a, b, c + c * 2), &data[64], 8);
    _ = coopMultiplyAdd(b, a, c); // error: builtin-arguments
}

// case: what naga lets pass is a warning
// args: --wgsl-dialect wgpu
var<workgroup> count: atomic<u32>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
    if i == 0 { workgroupBarrier(); } // warning: barrier-flow
    _ = i & 1 | 2; // warning: missing-parentheses
    count = 0u; // warning: assigned-atomic
    _ = bitcast<f32>(0x7F800000u) + f32(subgroupAdd(i)) + 3.40282347e38f;
}

// case: naga takes a component for a depth texture too
// args: --wgsl-dialect wgpu
@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(1) var nearest: sampler;
fn gather() -> vec4f { return textureGather(0, depths, nearest, vec2f()); }
