// case: two variables
fn copy(to: ptr<function, f32>, source: ptr<function, f32>) { *to = *source; }
fn run() { var a = 0.0; var b = 1.0; copy(&a, &b); }

// case: one variable twice
fn copy(to: ptr<function, f32>, source: ptr<function, f32>) { *to = *source; }
fn run() { var a = 0.0; copy(&a, &a); } // error: aliasing

// case: by argument, and by name in a callee
var<private> seed: u32;
fn peek() -> u32 { return seed; }
fn advance(state: ptr<private, u32>) { *state = peek() + 1; }
fn run() { advance(&seed); } // error: aliasing
