// case: align power
struct S { @align(24) a: f32 } // error: align-power

// case: mended
struct S { @align(32) a: f32 }

// case: align too small
struct S { @align(4) a: vec2f } // error: align-too-small

// case: mended
struct S { @align(8) a: vec2f }

// case: size too small
struct S { @size(4) a: vec2f } // error: size-too-small

// case: mended
struct S { @size(8) a: vec2f }

// case: size of unsized
struct S { @size(64) a: array<f32> } // error: size-of-unsized

// case: mended
struct S { a: array<f32> }

// case: more room than needed
struct Light { @size(32) colour: vec3f }

// case: less room than needed
struct Light { @size(8) colour: vec3f } // error: size-too-small

// case: too small an alignment
struct Light { @align(4) colour: vec3f } // error: align-too-small
