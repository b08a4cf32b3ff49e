// case: an inner scope hides a name
fn shade(gain: f32) { { let gain = 2.0; } }

// case: twice in one scope
fn shade(gain: f32) { let gain = 2.0; } // error: redeclaration

// case: twice in a struct
struct Light { power: f32, power: f32 } // error: redeclaration
