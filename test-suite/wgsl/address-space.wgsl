// case: an atomic in writable storage
@group(0) @binding(0) var<storage, read_write> hits: atomic<u32>;

// case: an atomic in read-only storage
@group(0) @binding(0) var<storage> hits: atomic<u32>; // error: address-space

// case: a bool in a uniform
@group(0) @binding(0) var<uniform> is_lit: bool; // error: address-space

// case: a very long private array
var<private> history: array<u32, 65536>; // error: address-space
