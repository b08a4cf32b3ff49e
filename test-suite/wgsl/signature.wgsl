// case: parameter type
fn f(a: array<f32>) {} // error: parameter-type

// case: mended
fn f(a: ptr<storage, array<f32>>) {}

// case: result type
fn f(p: ptr<function, f32>) -> ptr<function, f32> { return p; } // error: result-type

// case: mended
fn f(p: ptr<function, f32>) -> f32 { return *p; }

// case: a pointer to an atomic
fn count(hits: ptr<workgroup, atomic<u32>>) {}

// case: an atomic by value
fn count(hits: atomic<u32>) {} // error: parameter-type
