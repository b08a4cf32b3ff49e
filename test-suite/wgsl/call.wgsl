// case: argument count
fn g(a: f32) {}
fn f() { g(); }
// error: argument-count

// case: mended
fn g(a: f32) {}
fn f() { g(1); }

// case: unused result
fn f(a: f32) { sin(a); } // error: unused-result

// case: mended
fn f(a: f32) { _ = sin(a); }

// case: no result
fn g() {}
fn f() { _ = g(); }
// error: no-result

// case: mended
fn g() {}
fn f() { g(); }

// case: call outside function
fn g() -> i32 { return 1; }
const a = g();
// error: call-outside-function

// case: mended
fn g() -> i32 { return 1; }
fn f() { let a = g(); }

// case: entry point called
@fragment fn g() {}
fn f() { g(); }
// error: entry-point-called

// case: mended
fn g() {}
fn f() { g(); }

// case: a result that is dropped on purpose
@must_use fn noise() -> f32 { return 0.5; }
fn shade() { _ = noise(); }

// case: a result that is dropped silently
@must_use fn noise() -> f32 { return 0.5; }
fn shade() { noise(); } // error: unused-result

// case: a call of an entry point
@fragment fn main() {}
fn shade() { main(); } // error: entry-point-called
