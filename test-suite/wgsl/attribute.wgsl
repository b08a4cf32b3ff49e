// case: unknown attribute
@fragmnet fn main(@location(0) a: f32) {} // error: unknown-attribute

// case: mended
@fragment fn main(@location(0) a: f32) {}

// case: attribute place
@id(1) const a = 1; // error: attribute-place

// case: mended
@id(1) override a = 1;

// case: attribute arguments
@id override a = 1; // error: attribute-arguments

// case: mended
@id(1) override a = 1;

// case: repeated attribute
@id(1) @id(2) override a = 1; // error: repeated-attribute

// case: mended
@id(1) override a = 1;

// case: attribute type
@id(1.0) override a = 1; // error: attribute-type

// case: mended
@id(1) override a = 1;

// case: attribute range
@id(70000) override a = 1; // error: attribute-range

// case: mended
@id(7) override a = 1;

// case: repeated id
@id(1) override a = 1;
@id(1) override b = 1;
// error: repeated-id

// case: mended
@id(1) override a = 1;
@id(2) override b = 1;

// case: must use without result
@must_use fn f() {} // error: must-use-without-result

// case: mended
fn f() {}

// case: workgroup size type
@compute @workgroup_size(8u, 8i) fn main() {} // error: workgroup-size-type

// case: mended
@compute @workgroup_size(8u, 8u) fn main() {}

// case: storage attribute
// args: --wgsl-dialect wgpu
@coherent @group(0) @binding(0) var<uniform> a: u32; // error: storage-attribute

// case: mended
// args: --wgsl-dialect wgpu
@coherent @group(0) @binding(0) var<storage> a: u32;

// case: unknown depth test
// args: --wgsl-dialect wgpu
@fragment @early_depth_test(always) fn main() {} // error: unknown-depth-test

// case: mended
// args: --wgsl-dialect wgpu
@fragment @early_depth_test(force) fn main() {}

// case: an id on an override
@id(7) override gain = 1.0;

// case: an id on a constant
@id(7) const gain = 1.0; // error: attribute-place

// case: one id twice
@id(7) override gain = 1.0;
@id(7) override bias = 0.0; // error: repeated-id
