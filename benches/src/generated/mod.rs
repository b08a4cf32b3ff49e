//! Valid shaders of any size, with the usual mix of declarations and code, for benchmarks and for training the compiler.

pub mod dxil;
pub mod spirv;
pub mod wgsl;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub functions: usize,
    /// Shaders that differ only in this differ in one function.
    pub edit: usize,
    /// Shaders that differ in this share no function.
    pub family: usize,
}

impl Recipe {
    /// The benchmarks' shader.
    pub fn large(edit: usize) -> Self {
        Self { functions: 200, edit, family: 0 }
    }

    /// A number that tells a function from all others.
    fn constant(self, function: usize) -> usize {
        const FAMILY_STEP: usize = 1000;
        FAMILY_STEP * self.family + if function == 0 { self.functions + self.edit } else { function }
    }
}
