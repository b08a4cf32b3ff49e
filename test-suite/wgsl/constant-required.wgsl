// case: a constant length
const count = 4;
var<private> weights: array<f32, count>;

// case: a length from a parameter
fn blur(count: u32) { var weights: array<f32, count>; } // error: constant-required
