// case: unbound io
@fragment fn main(a: f32) {} // error: unbound-io

// case: mended
@fragment fn main(@location(0) a: f32) {}

// case: location and builtin
@fragment fn main(@location(0) @builtin(position) a: vec4f) {} // error: location-and-builtin

// case: mended
@fragment fn main(@location(0) a: vec4f) {}

// case: nested io
struct A { @location(0) a: f32 }
struct B { a: A }
@fragment fn main(input: B) {}
// error: nested-io

// case: mended
struct A { @location(0) a: f32 }
struct B { a: A }
@fragment fn main(input: A) {}

// case: repeated location
@fragment fn main(@location(0) a: f32, @location(0) b: f32) {} // error: repeated-location

// case: mended
@fragment fn main(@location(0) a: f32, @location(1) b: f32) {}

// case: repeated builtin
@fragment fn main(@builtin(sample_mask) a: u32, @builtin(sample_mask) b: u32) {} // error: repeated-builtin

// case: mended
@fragment fn main(@builtin(sample_mask) a: u32, @builtin(sample_index) b: u32) {}

// case: location type
@fragment fn main(@location(0) a: mat2x2f) {} // error: location-type

// case: mended
@fragment fn main(@location(0) a: vec4f) {}

// case: stray location
@compute @workgroup_size(1) fn main(@location(0) a: f32) {} // error: stray-location

// case: mended
@fragment fn main(@location(0) a: f32) {}

// case: missing location
struct S { @interpolate(flat) a: f32 } // error: missing-location

// case: mended
struct S { @location(0) @interpolate(flat) a: f32 }

// case: unknown builtin
@fragment fn main(@builtin(frag_coord) a: vec4f) {} // error: unknown-builtin

// case: mended
@fragment fn main(@builtin(position) a: vec4f) {}

// case: builtin type
@fragment fn main(@builtin(position) a: vec2f) {} // error: builtin-type

// case: mended
@fragment fn main(@builtin(position) a: vec4f) {}

// case: builtin stage
@fragment fn main(@builtin(vertex_index) a: u32) {} // error: builtin-stage

// case: mended
@fragment fn main(@builtin(sample_index) a: u32) {}

// case: stray depth mode
struct S { @builtin(position, less) a: vec4f } // error: stray-depth-mode

// case: mended
struct S { @builtin(position) a: vec4f }

// case: unknown depth mode
struct S { @builtin(frag_depth, equal) a: f32 } // error: unknown-depth-mode

// case: mended
struct S { @builtin(frag_depth, less) a: f32 }

// case: stray invariant
struct S { @invariant @location(0) a: vec4f } // error: stray-invariant

// case: mended
struct S { @invariant @builtin(position) a: vec4f }

// case: unknown interpolation
struct S { @location(0) @interpolate(constant) a: f32 } // error: unknown-interpolation

// case: mended
struct S { @location(0) @interpolate(flat) a: f32 }

// case: unknown sampling
struct S { @location(0) @interpolate(linear, centre) a: f32 } // error: unknown-sampling

// case: mended
struct S { @location(0) @interpolate(linear, center) a: f32 }

// case: sampling mismatch
struct S { @location(0) @interpolate(flat, center) a: f32 } // error: sampling-mismatch

// case: mended
struct S { @location(0) @interpolate(flat, first) a: f32 }

// case: integer interpolation
struct S { @location(0) @interpolate(linear) a: u32 } // error: integer-interpolation

// case: mended
struct S { @location(0) @interpolate(flat) a: u32 }

// case: integer not flat
@fragment fn main(@location(0) a: i32) {} // error: integer-not-flat

// case: mended
@fragment fn main(@location(0) @interpolate(flat) a: i32) {}

// case: blend source pair
enable dual_source_blending;
struct S { @location(0) @blend_src(0) a: vec4f, @location(1) @blend_src(1) b: vec4f }
// error: blend-source-pair

// case: mended
enable dual_source_blending;
struct S { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }

// case: stray blend source
enable dual_source_blending;
struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 }
@fragment fn main(input: S) {}
// error: stray-blend-source, stray-blend-source

// case: mended
enable dual_source_blending;
struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 }
@fragment fn main() -> S { return S(); }

// case: per vertex type
// args: --wgsl-dialect wgpu
enable wgpu_per_vertex;
struct S { @location(0) @interpolate(per_vertex) a: f32 }
// error: per-vertex-type

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_per_vertex;
struct S { @location(0) @interpolate(per_vertex) a: array<f32, 3> }

// case: stray per vertex
// args: --wgsl-dialect wgpu
enable wgpu_per_vertex;
struct S { @location(0) @interpolate(per_vertex) a: array<f32, 3> }
@fragment fn main() -> S { return S(); }
// error: stray-per-vertex

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_per_vertex;
struct S { @location(0) @interpolate(per_vertex) a: array<f32, 3> }
@fragment fn main(input: S) {}

// case: stray per primitive
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct S { @location(0) @per_primitive a: f32 }
@fragment fn main() -> S { return S(); }
// error: stray-per-primitive

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct S { @location(0) @per_primitive a: f32 }
@fragment fn main(input: S) {}

// case: mesh rate
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Face, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}
// error: mesh-rate

// case: mended
// args: --wgsl-dialect wgpu
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) at: vec4f }
struct Face { @builtin(point_index) corner: u32 }
struct Mesh { @builtin(vertex_count) vertex_count: u32, @builtin(vertices) vertices: array<Vertex, 3>, @builtin(primitives) faces: array<Face, 1>, @builtin(primitive_count) face_count: u32 }
var<workgroup> mesh: Mesh;
@mesh(mesh) @workgroup_size(1) fn main() {}

// case: a flat integer
@fragment fn main(@location(0) @interpolate(flat) material: u32) {}

// case: an interpolated integer
@fragment fn main(@location(0) material: u32) {} // error: integer-not-flat

// case: a member with neither attribute
struct Varyings { @location(0) uv: vec2f, depth: f32 } // error: unbound-io
@fragment fn main(input: Varyings) {}

// case: one location twice, even if unused
struct Varyings { @location(0) uv: vec2f, @location(0) depth: f32 } // error: repeated-location

// case: a location in a compute shader
@compute @workgroup_size(1) fn main(@location(0) x: f32) {} // error: stray-location

// case: an invariant colour
@fragment fn main() -> @invariant @location(0) vec4f { return vec4f(); } // error: stray-invariant
