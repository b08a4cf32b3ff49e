// args: --warn unused-parameter

// case: a parameter that is hidden before its use
fn f(gain: f32) { { let gain = 1; _ = gain; } } // warning: unused-parameter

// case: one that is used
fn f(gain: f32) { _ = gain; }
