// case: undeclared name
fn f(a: f32) -> f32 { return frac(a); } // error: undeclared-name

// case: mended
fn f(a: f32) -> f32 { return fract(a); }

// case: wrong kind of name
const one = f32; // error: wrong-kind-of-name

// case: mended
const one = f32(1);

// case: name required
alias A = array<4, f32>; // error: name-required, wrong-kind-of-name

// case: mended
alias A = array<f32, 4>;

// case: stray template
alias A = vec3f<f32>; // error: stray-template

// case: mended
alias A = vec3<f32>;

// case: declared later
const area = side * side;
const side = 4;

// case: misspelt
const side = 4;
const area = side * sied; // error: undeclared-name

// case: a type as a value
const one = f32; // error: wrong-kind-of-name
