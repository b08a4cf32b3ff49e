// case: given
// args: --override width=8
override width: u32;
@compute @workgroup_size(width) fn main() {}

// case: missing
// args: --pipeline
override width: u32; // error: override-value
@compute @workgroup_size(width) fn main() {}
