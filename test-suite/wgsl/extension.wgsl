// case: unknown enable
enable f15; // error: unknown-enable

// case: mended
enable f16;

// case: unknown requires
requires pointer_access; // error: unknown-requires

// case: mended
requires pointer_composite_access;

// case: missing enable
fn f(p: ptr<storage, atomic<vec2u>, read_write>) { atomicStoreMin(p, vec2(1, 2)); } // error: missing-enable

// case: mended
enable atomic_vec2u_min_max;
fn f(p: ptr<storage, atomic<vec2u>, read_write>) { atomicStoreMin(p, vec2(1, 2)); }

// case: enabled
enable f16;
const half = 0.5h;

// case: not enabled
const half = 0.5h; // error: missing-enable

// case: unknown
enable f64; // error: unknown-enable

// case: a subgroup operation
fn total(x: u32) -> u32 { return subgroupAdd(x); } // error: missing-enable
