// case: parentheses give the order
fn mixed(a: u32, b: u32) -> u32 { return (a * 3u) ^ b; }

// case: operators with no order
fn mixed(a: u32, b: u32) -> u32 { return a * 3u ^ b; } // error: syntax

// case: nested comments, Unicode names and templates that end together
/* outer /* inner */ still outer */
var<private> größe: array<vec2<f32>, (1 << 2)>= array<vec2f, 4>();

// case: the parser goes on after each fault
fn first() { let a = ; } // error: syntax
fn second() { var 1b = 2; } // error: syntax
fn third() -> i32 { return 1.5; } // error: type-mismatch
