// case: a scalar override
override gain = 1.0;

// case: a vector override
override tint = vec3(1.0); // error: declaration

// case: an initialised workgroup variable
var<workgroup> total = 0u; // error: declaration
