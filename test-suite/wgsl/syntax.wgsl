// case: byte order mark
﻿const a = 1; // error: byte-order-mark

// case: mended
const a = 1;

// case: stray character
const $price = 1; // error: stray-character

// case: mended
const price = 1;

// case: double underscore
const __count = 1; // error: double-underscore

// case: mended
const _count = 1;

// case: unended comment
/* outer /* inner */ // error: unended-comment

// case: mended
/* outer /* inner */ */

// case: leading zero
const a = 017; // error: leading-zero

// case: mended
const a = 17;

// case: missing digits
const a = 1e; // error: missing-digits

// case: mended
const a = 1e3;

// case: number too large
const a = 3000000000i; // error: number-too-large

// case: mended
const a = 3000000000u;

// case: unexpected token
const a = 1 + ; // error: unexpected-token

// case: mended
const a = 1 + 2;

// case: unexpected end
fn f() { // error: unexpected-end

// case: mended
fn f() {}

// case: reserved word
fn f() { let filter = 1; } // error: reserved-word

// case: mended
fn f() { let kernel = 1; }

// case: missing semicolon
const a = 1 // error: missing-semicolon

// case: mended
const a = 1;

// case: missing braces
fn f(a: bool) { if (a) return; } // error: missing-braces

// case: mended
fn f(a: bool) { if (a) { return; } }

// case: missing parentheses
const a = 1 & 2 + 3; // error: missing-parentheses

// case: mended
const a = (1 & 2) + 3;

// case: ternary
fn f(a: bool) -> f32 { return a ? 1.0 : 0.0; } // error: ternary

// case: mended
fn f(a: bool) -> f32 { return select(0.0, 1.0, a); }

// case: type first
fn f() { float3 tint = vec3f(1); } // error: type-first

// case: mended
fn f() { var tint: vec3f = vec3f(1); }

// case: late directive
const a = 1;
enable f16;
// error: late-directive

// case: mended
enable f16;
const a = 1;

// case: global let
let a = 1; // error: global-let

// case: mended
const a = 1;

// case: parentheses give the order
fn mixed(a: u32, b: u32) -> u32 { return (a * 3u) ^ b; }

// case: operators with no order
fn mixed(a: u32, b: u32) -> u32 { return a * 3u ^ b; } // error: missing-parentheses

// case: nested comments, Unicode names and templates that end together
/* outer /* inner */ still outer */
var<private> größe: array<vec2<f32>, (1 << 2)>= array<vec2f, 4>();

// case: the parser goes on after each fault
fn first() { let a = ; } // error: unexpected-token
fn second() { var 1b = 2; } // error: unexpected-token
fn third() -> i32 { return 1.5; } // error: wrong-type

// case: only wgpu has a function that takes a string
fn debugPrintf(n: i32) {}
fn show() { debugPrintf("%d"); } // error: stray-character
