// case: missing address space
var a: f32; // error: missing-address-space

// case: mended
var<private> a: f32;

// case: handle address space
@group(0) @binding(0) var<uniform> s: sampler; // error: handle-address-space

// case: mended
@group(0) @binding(0) var s: sampler;

// case: global in function space
var<function> a: f32; // error: global-in-function-space

// case: mended
var<private> a: f32;

// case: local address space
fn f() { var<private> a: f32; } // error: local-address-space

// case: mended
fn f() { var a: f32; }

// case: var template
@group(0) @binding(0) var<storage, read, write> a: f32; // error: var-template

// case: mended
@group(0) @binding(0) var<storage, read_write> a: f32;

// case: stray access mode
var<private, read> a: f32; // error: stray-access-mode

// case: mended
var<private> a: f32;

// case: write only storage
@group(0) @binding(0) var<storage, write> a: f32; // error: write-only-storage

// case: mended
@group(0) @binding(0) var<storage, read_write> a: f32;

// case: not storable
fn f(s: sampler) { var copy = s; } // error: not-storable

// case: mended
fn f(s: sampler) { let copy = s; }

// case: not host shareable
@group(0) @binding(0) var<uniform> a: bool; // error: not-host-shareable

// case: mended
@group(0) @binding(0) var<uniform> a: u32;

// case: atomic space
enable atomic_vec2u_min_max;
var<workgroup> a: atomic<vec2u>;
// error: atomic-space

// case: mended
enable atomic_vec2u_min_max;
var<workgroup> a: atomic<u32>;

// case: read only atomic
@group(0) @binding(0) var<storage> a: atomic<u32>; // error: read-only-atomic

// case: mended
@group(0) @binding(0) var<storage, read_write> a: atomic<u32>;

// case: override sized
override n = 4;
var<private> a: array<f32, n>;
// error: override-sized

// case: mended
override n = 4;
var<workgroup> a: array<f32, n>;

// case: unsized outside storage
@group(0) @binding(0) var<uniform> a: array<vec4f>; // error: unsized-outside-storage

// case: mended
@group(0) @binding(0) var<storage> a: array<vec4f>;

// case: immediate array
var<immediate> a: array<f32, 4>; // error: immediate-array

// case: mended
var<immediate> a: vec4f;

// case: long array
var<private> a: array<u32, 70000>; // error: long-array

// case: mended
var<private> a: array<u32, 7000>;

// case: an atomic in writable storage
@group(0) @binding(0) var<storage, read_write> hits: atomic<u32>;

// case: an atomic in read-only storage
@group(0) @binding(0) var<storage> hits: atomic<u32>; // error: read-only-atomic

// case: a bool in a uniform
@group(0) @binding(0) var<uniform> is_lit: bool; // error: not-host-shareable

// case: a very long private array
var<private> history: array<u32, 65536>; // error: long-array
