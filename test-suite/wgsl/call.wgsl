// case: a result that is dropped on purpose
@must_use fn noise() -> f32 { return 0.5; }
fn shade() { _ = noise(); }

// case: a result that is dropped silently
@must_use fn noise() -> f32 { return 0.5; }
fn shade() { noise(); } // error: call

// case: a call of an entry point
@fragment fn main() {}
fn shade() { main(); } // error: call
