// case: a pointer to an atomic
fn count(hits: ptr<workgroup, atomic<u32>>) {}

// case: an atomic by value
fn count(hits: atomic<u32>) {} // error: signature
