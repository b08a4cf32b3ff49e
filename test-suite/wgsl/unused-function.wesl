// args: --warn unused-function

// case: no entry point reaches them
fn fog() { density(); } // warning: unused-function
fn density() {} // warning: unused-function
@fragment fn main() {}

// case: one permutation does
fn fog() {}
@fragment fn main() { @if(FOG) fog(); }

// case: a library
fn fog() {}
