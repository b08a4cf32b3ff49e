// case: a division that is skipped
const is_safe = false && 1 / 0 == 0;

// case: a division by zero
const ratio = 1 / 0; // error: evaluation

// case: outside a function's domain
const angle = acos(2.0); // error: evaluation

// case: a negative base
const square = pow(-2.0, 2.0); // error: evaluation

// case: a remainder whose quotient overflows
const rest = 3e38f % 1e-38f; // error: evaluation

// case: too large for f16
enable f16;
const far = 300h * 300h; // error: evaluation

// case: only the divisor is known
fn half(x: i32) -> i32 { return x / 0; } // error: evaluation

// case: with an override's value
// args: --override step=0
override step = 2;
@compute @workgroup_size(1) fn main() { _ = 8 / step; } // error: evaluation

// case: a view past the end of a caller's buffer
var<workgroup> bytes: buffer<16>;
fn read(p: ptr<workgroup, buffer>) { _ = *bufferView<mat4x4f>(p, 0); }
fn run() { read(&bytes); } // error: evaluation
