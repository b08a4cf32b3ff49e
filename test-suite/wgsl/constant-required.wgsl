// case: known too late
fn f(a: f32) { const b = a; } // error: known-too-late

// case: mended
fn f(a: f32) { let b = a; }

// case: variable outside function
var<private> a = 1;
const b = a;
// error: variable-outside-function

// case: mended
const a = 1;
const b = a;

// case: a constant length
const count = 4;
var<private> weights: array<f32, count>;

// case: a length from a parameter
fn blur(count: u32) { var weights: array<f32, count>; } // error: known-too-late
