// case: more room than needed
struct Light { @size(32) colour: vec3f }

// case: less room than needed
struct Light { @size(8) colour: vec3f } // error: layout

// case: too small an alignment
struct Light { @align(4) colour: vec3f } // error: layout
