// case: assigned value
fn f() { let a = 1; a = 2; } // error: assigned-value

// case: mended
fn f() { var a = 1; a = 2; }

// case: read only
@group(0) @binding(0) var<storage> total: u32;
fn f() { total = 1; }
// error: read-only

// case: mended
@group(0) @binding(0) var<storage, read_write> total: u32;
fn f() { total = 1; }

// case: assigned atomic
var<workgroup> a: atomic<u32>;
fn f() { a = 1; }
// error: assigned-atomic

// case: mended
var<workgroup> a: atomic<u32>;
fn f() { atomicStore(&a, 1); }

// case: not assignable
var<workgroup> a: array<atomic<u32>, 2>;
fn f() { a = array(1u, 2u); }
// error: not-assignable

// case: mended
var<workgroup> a: array<u32, 2>;
fn f() { a = array(1u, 2u); }

// case: repeated component
fn f() { var v = vec2f(); v.xx = v; } // error: repeated-component

// case: mended
fn f() { var v = vec2f(); v.yx = v; }

// case: not loadable
var<workgroup> a: atomic<u32>;
fn f() { let b = a; }
// error: not-loadable

// case: mended
var<workgroup> a: atomic<u32>;
fn f() { let b = atomicLoad(&a); }

// case: address of value
fn f() { let a = 1; let p = &a; } // error: address-of-value

// case: mended
fn f() { var a = 1; let p = &a; }

// case: address of handle
@group(0) @binding(0) var s: sampler;
fn f() { let p = &s; }
// error: address-of-handle

// case: mended
@group(0) @binding(0) var s: sampler;
fn f() { let p = s; }

// case: address of component
fn f() { var v = vec2f(); let p = &v.x; } // error: address-of-component

// case: mended
fn f() { var v = vec2f(); let p = &v; }

// case: not a pointer
fn f(a: f32) { _ = *a; } // error: not-a-pointer

// case: mended
fn f(a: f32) { _ = a; }

// case: assigning to a swizzle of a variable
fn flip() { var at = vec3f(); at.yx = at.xy; }

// case: assigning to a `let`
fn flip() { let at = vec3f(); at.yx = at.xy; } // error: assigned-value

// case: a repeated component
fn flip() { var at = vec3f(); at.xx = at.xy; } // error: repeated-component
