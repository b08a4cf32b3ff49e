// case: a member's type
struct S { a: flaot, b: u32 } // error: undeclared-name
fn f(s: S) {
    let x: u32 = 1.5; // error: wrong-type
    let y = nope; // error: undeclared-name
    let fine: bool = s.a;
    let z: f32 = s.b; // error: wrong-type
    _ = S(true, 1.5); // error: wrong-type
}

// case: a parameter's type
fn f(a: flaot, b: u32) -> f32 { // error: undeclared-name
    let fine: bool = a;
    return b; // error: wrong-type
}
fn g() {
    _ = f(true, 1.5); // error: wrong-type
    _ = f(1); // error: argument-count
    let x: bool = f(1, 2); // error: wrong-type
}

// case: a result's type
fn f(a: u32) -> flaot { // error: undeclared-name
    if a { return 1; } // error: wrong-type
    return nope; // error: undeclared-name
}
fn g() {
    let fine: bool = f(1);
    f(1.5); // error: wrong-type
}

// case: a function's attribute
@compute @workgroup_sise(8) // error: unknown-attribute
fn main(@builtin(local_invocation_index) i: u32) {
    if i == 0 { workgroupBarrier(); } // error: barrier-flow
}

// case: the attributes of inputs and outputs
struct Output { @builtin(positoin) at: vec4f } // error: unknown-builtin
@vertex fn main(@locaton(0) a: f32, b: f32) -> Output { // error: unknown-attribute, unbound-io
    return Output(a); // error: wrong-type
}

// case: a member's layout
struct S { @align(3) a: f32, @size(1) b: u32 } // error: align-power, size-too-small
fn f(s: S) -> u32 { return s.a; } // error: wrong-type

// case: a global's attributes, initializer and address space
@group(0) @bindng(0) var<uniform> a: f32; // error: unknown-attribute
var<private> b: f32 = nope; // error: undeclared-name
@group(0) @binding(1) var<uniform> c: bool; // error: not-host-shareable
@id(-1) override d: f32 = nope; // error: attribute-range, undeclared-name
const e = nope; // error: undeclared-name
fn f() {
    a = 1; // error: read-only
    b = true; // error: wrong-type
    _ = c + 1; // error: binary-operands
    _ = d.x; // error: no-members
    _ = e.x;
}

// case: a fault beside a call that needs uniformity
fn edge(x: f32) -> f32 { _ = nope; return dpdx(x); } // error: undeclared-name
@fragment fn main(@location(0) x: f32) {
    var fine = x;
    fine = nope; // error: undeclared-name
    if fine > 0 { _ = edge(x); }
    if x > 0 { _ = edge(x); } // error: derivative-flow
}

// case: each case of a switch
fn f(a: u32) {
    switch a { case nope, 1.5, 2, 2, default {} } // error: undeclared-name, case-type, repeated-case
}

// case: a syntax error in another body
fn f() { let a = ; } // error: unexpected-token
fn g() { _ = nope; } // error: undeclared-name

// case: a syntax error that may hide a declaration
fn f() {
const lost = 1;
fn g() { _ = lost; } // error: unexpected-token
