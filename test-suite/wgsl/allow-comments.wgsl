// case: on a statement, by a rule's name or a code's
@fragment fn main(@location(0) x: f32) {
    // shaderval: allow(derivative-uniformity)
    if x > 0 {
        _ = dpdx(x);
    }
    if x > 1 { _ = dpdx(x * 2); } // shaderval: allow(stage, derivative-flow)
    if x > 2 { _ = dpdx(x * 3); } // error: derivative-flow
}

// case: on the whole file
// shaderval: allow(stage)
«1 × »
fn first() { discard; }
@compute @workgroup_size(1) fn main() { first(); discard; }

// case: on a declaration
// shaderval: allow(stage)
fn first() { discard; }
fn second() { discard; } // error: fragment-only
@compute @workgroup_size(1) fn main() { first(); second(); }

// case: another rule
// shaderval: allow(stage)
const a: u32 = 1.5; // error: wrong-type

// case: not a syntax error, as the body is then not checked
// shaderval: allow(syntax)
fn f() { let a = ; } // error: unexpected-token
