// case: an abstract integer becomes a float
fn one() -> f32 { return 1; }

// case: a concrete one does not
fn one() -> f32 { return 1i; } // error: type-mismatch
