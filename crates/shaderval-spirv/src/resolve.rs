//! A module's tables, its checked declarations, and its functions' keys. Reads no function's logic.

use std::ops::Range;
use std::sync::Arc;

use shaderval_engine::Key;
use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::{Binary, Index};

use crate::finding::Findings;
use crate::key::{Keys, Scratch};
use crate::module::Module;
use crate::rules;

pub struct Resolved {
    pub module: Module,
    pub findings: Findings,
    /// Whether the module's structure lets the other rules run.
    pub is_sound: bool,
    /// By instruction, up to the first function: whether it or something that it names has an error.
    /// Whatever uses it stays quiet.
    pub is_broken: Vec<bool>,
    pub care: Vec<rules::ordinary::Care>,
    pub keys: Keys,
    /// In the order of `module.layout.functions`.
    pub functions: Vec<Function>,
    variables: Vec<Index>,
}

pub struct Function {
    /// `None` if its result may not be shared.
    pub key: Option<Key>,
    variables: Range<usize>,
}

impl Resolved {
    pub fn new(binary: Arc<Binary>, options: &SpirvOptions) -> Self {
        let mut findings = Findings::default();
        let (mut module, is_sound) = Module::new(binary, options, &mut findings);
        let mut is_broken = vec![!is_sound; module.layout.code_start.get()];
        if is_sound {
            rules::check_globals(&module, &mut is_broken, &mut findings);
        } else {
            module.layout.functions.clear();
        }
        let keys = Keys::new(&module, &is_broken);
        let (mut scratch, mut variables) = (Scratch::default(), Vec::new());
        let functions = module.layout.functions.iter().map(|body| {
            let first = variables.len();
            let key = keys.of_function(&module, body, &mut scratch, &mut variables);
            Function { key, variables: first..variables.len() }
        });
        let functions = functions.collect();
        let care = rules::ordinary::care_of_types(&module, &is_broken);
        Self { module, findings, is_sound, is_broken, care, keys, functions, variables }
    }

    /// The sound global variables that a function names.
    pub fn variables_of(&self, function: usize) -> &[Index] {
        &self.variables[self.functions[function].variables.clone()]
    }

    #[inline]
    pub fn is_broken(&self, index: Index) -> bool {
        index == Index::UNDEFINED || self.is_broken.get(index.get()).is_some_and(|&is_broken| is_broken)
    }
}
