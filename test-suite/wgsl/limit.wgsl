// case: a large array
alias Samples = array<vec4f, 1000000>;

// case: an array of 16 GB
alias Samples = array<vec4f, 1000000000>; // error: limit
