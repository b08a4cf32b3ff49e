// case: missing type
var<private> a; // error: missing-type

// case: mended
var<private> a: f32;

// case: override type
override a = vec2(1.0); // error: override-type

// case: mended
override a = 1.0;

// case: stray initializer
var<workgroup> a = 1; // error: stray-initializer

// case: mended
var<private> a = 1;

// case: a scalar override
override gain = 1.0;

// case: a vector override
override tint = vec3(1.0); // error: override-type

// case: an initialised workgroup variable
var<workgroup> total = 0u; // error: stray-initializer
