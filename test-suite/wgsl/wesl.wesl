// args: --feature A=true

// case: a condition's block declares into the scope around it
fn f() -> u32 {
    @if(!A) { let a = 1.0; } @elif(B) { let a = true; } @else { let a = 1u; }
    return a + u32(1--1);
}
@if(A) { const b = 1; @if(B) { const c = 1; } @else const c = 2; }
const_assert b + c == 3;

// case: conditions wherever they may stand
@if(A) enable f16;
struct S { @if(B) a: u32, @else a: f16 }
fn f(@if(B) a: u32, @if(A || B) s: S) {
    switch 1 { @if(B) default {} @else case 1, default { let h: f16 = s.a; } }
    for (@if(B) var i = 0; ; @if(B) i++) { @if(A) break; }
    loop { @if(B) continuing { nothing(); } @else continuing { break if true; } }
}

// case: what is switched off must parse
@if(B) fn f() { let = 1; } // error: unexpected-token

// case: an alternative to nothing
const a = 1;
@else const b = 2; // error: lone-alternative

// case: a condition that is no logic
@if(A == B) const a = 1; // error: malformed-condition

// case: two conditions
@if(A) @if(B) const a = 1; // error: two-conditions

// case: a condition on a body
fn f() @if(A) {} // error: misplaced-condition

// case: an import after a declaration
const a = 1;
import package::b; // error: late-import

// case: nothing is left of a struct
struct S { @if(B) a: u32 } // error: unexpected-token

// case: both branches are on
@if(A) const a = 1;
@if(!B) const a = 2; // error: repeated-global
fn f() {
    let b = 1;
    @if(A) { let b = 2; } // error: repeated-local
}

// case: what no entry point uses is checked too
fn unused() -> u32 { return missing; } // error: undeclared-name
@compute @workgroup_size(1) fn main() {}
