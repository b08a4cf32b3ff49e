// case: enabled
enable f16;
const half = 0.5h;

// case: not enabled
const half = 0.5h; // error: extension

// case: unknown
enable f64; // error: extension

// case: a subgroup operation
fn total(x: u32) -> u32 { return subgroupAdd(x); } // error: extension
