// case: override unset
// args: --pipeline
override n: u32;
@compute @workgroup_size(n) fn main() {}
// error: override-unset

// case: mended
// args: --pipeline
override n = 8u;
@compute @workgroup_size(n) fn main() {}

// case: override misfit
// args: --override n=-1
override n: u32;
@fragment fn main() { _ = n; }
// error: override-misfit

// case: mended
// args: --override n=-1
override n: i32;
@fragment fn main() { _ = n; }

// case: given
// args: --override width=8
override width: u32;
@compute @workgroup_size(width) fn main() {}

// case: missing
// args: --pipeline
override width: u32; // error: override-unset
@compute @workgroup_size(width) fn main() {}
