// case: wrong type
fn f(n: u32) { let a: f32 = n; } // error: wrong-type

// case: mended
fn f(n: u32) { let a: f32 = f32(n); }

// case: stray return value
fn f() { return 1; } // error: stray-return-value

// case: mended
fn f() -> i32 { return 1; }

// case: missing return value
fn f() -> i32 { return; } // error: missing-return-value

// case: mended
fn f() -> i32 { return 1; }

// case: step type
fn f() { var a = 1.0; a++; } // error: step-type

// case: mended
fn f() { var a = 1; a++; }

// case: an abstract integer becomes a float
fn one() -> f32 { return 1; }

// case: a concrete one does not
fn one() -> f32 { return 1i; } // error: wrong-type
