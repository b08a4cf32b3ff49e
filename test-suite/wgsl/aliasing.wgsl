// case: aliased arguments
fn g(p: ptr<function, f32>, q: ptr<function, f32>) { *p = *q; }
fn f() { var a = 1f; g(&a, &a); }
// error: aliased-arguments

// case: mended
fn g(p: ptr<function, f32>, q: ptr<function, f32>) { _ = *q; }
fn f() { var a = 1f; g(&a, &a); }

// case: aliased global
var<private> a: f32;
fn g(p: ptr<private, f32>) { *p = a + 1; }
fn f() { g(&a); }
// error: aliased-global

// case: mended
var<private> a: f32;
fn g(p: ptr<private, f32>) { *p = *p + 1; }
fn f() { g(&a); }

// case: two variables
fn copy(to: ptr<function, f32>, source: ptr<function, f32>) { *to = *source; }
fn run() { var a = 0.0; var b = 1.0; copy(&a, &b); }

// case: one variable twice
fn copy(to: ptr<function, f32>, source: ptr<function, f32>) { *to = *source; }
fn run() { var a = 0.0; copy(&a, &a); } // error: aliased-arguments

// case: by argument, and by name in a callee
var<private> seed: u32;
fn peek() -> u32 { return seed; }
fn advance(state: ptr<private, u32>) { *state = peek() + 1; }
fn run() { advance(&seed); } // error: aliased-global
