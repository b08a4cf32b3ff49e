// case: a scalar blends two vectors
fn blend(a: vec3f, b: vec3f) -> vec3f { return mix(a, b, 0.5); }

// case: vectors of different widths
fn blend(a: vec3f, b: vec4f) -> vec3f { return mix(a, b, 0.5); } // error: overload

// case: signed and unsigned
fn sum(a: i32, b: u32) { _ = a + b; } // error: overload
