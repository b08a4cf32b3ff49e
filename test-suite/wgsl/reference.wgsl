// case: assigning to a swizzle of a variable
fn flip() { var at = vec3f(); at.yx = at.xy; }

// case: assigning to a `let`
fn flip() { let at = vec3f(); at.yx = at.xy; } // error: reference

// case: a repeated component
fn flip() { var at = vec3f(); at.xx = at.xy; } // error: reference
