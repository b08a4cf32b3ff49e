// case: repeated global
const a = 1;
const a = 2;
// error: repeated-global

// case: mended
const a = 1;
const b = 2;

// case: repeated local
fn f() { let a = 1; let a = 2; } // error: repeated-local

// case: mended
fn f() { let a = 1; let b = 2; }

// case: repeated member
struct S { a: f32, a: f32 } // error: repeated-member

// case: mended
struct S { a: f32, b: f32 }

// case: an inner scope hides a name
fn shade(gain: f32) { { let gain = 2.0; } }

// case: twice in one scope
fn shade(gain: f32) { let gain = 2.0; } // error: repeated-local

// case: twice in a struct
struct Light { power: f32, power: f32 } // error: repeated-member
