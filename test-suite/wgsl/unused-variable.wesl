// args: --warn unused-variable

// case: a local that nothing names
fn f() { let half = 0.5; } // warning: unused-variable

// case: one that a branch uses
fn f() { let half = 0.5; @if(FOG) _ = half; }

// case: one that a condition may hide
fn f() { let half = 0.5; { @if(FOG) let half = 0.4; _ = half; } }

// case: on purpose
fn f() {
    let _half = 0.5;
    let third = 0.3; // shaderval: allow(unused-variable)
}

// case: a module's variable
var<private> seed: u32; // warning: unused-variable
@fragment fn main() {}
