// case: late import
const a = 1;
import package::b;
// error: late-import

// case: mended
import package::b;
const a = 1;

// case: two conditions
@if(A) @if(B) const a = 1; // error: two-conditions

// case: mended
@if(A && B) const a = 1;

// case: lone alternative
const a = 1;
@else const b = 2;
// error: lone-alternative

// case: mended
@if(A) const a = 1;
@else const b = 2;

// case: malformed condition
@if(A == B) const a = 1; // error: malformed-condition

// case: mended
@if(A && B) const a = 1;

// case: misplaced condition
fn f() @if(A) {} // error: misplaced-condition

// case: mended
@if(A) fn f() {}

// case: condition only
@if(true) @must_use enable f16; // error: condition-only

// case: mended
@if(true) enable f16;
