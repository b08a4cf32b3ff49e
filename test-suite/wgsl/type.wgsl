// case: a runtime-sized array comes last
struct Mesh { count: u32, points: array<vec4f> }

// case: a runtime-sized array comes first
struct Mesh { points: array<vec4f>, count: u32 } // error: type

// case: a matrix of integers
alias Grid = mat2x2<i32>; // error: type
