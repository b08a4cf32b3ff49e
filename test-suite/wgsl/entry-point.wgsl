// case: a workgroup size
@compute @workgroup_size(64) fn main() {}

// case: no workgroup size
@compute fn main() {} // error: entry-point

// case: no position
@vertex fn main() -> @location(0) vec4f { return vec4f(); } // error: entry-point
