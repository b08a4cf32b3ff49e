//! A function's view, from which its key is made.

use shaderval_engine::Hashed;

use super::body::{Body, Scratch};
use super::checker::Checker;
use super::control_flow::Graph;
use super::summary::Summary;
use crate::model::{Interface, Resources, Shader, Target};

/// All that a function's rules can read. Its hash is the function's key.
#[derive(Hash)]
pub struct View<'a> {
    body: Body<'a>,
    target: Target,
    resources: &'a Hashed<Resources>,
    /// The interface of the entry point that it is, or whose patch constants it computes.
    interface: Option<&'a Hashed<Interface>>,
    is_patch_function: bool,
}

impl<'a> View<'a> {
    /// `function` is a position among the module's functions.
    pub fn new(shader: &'a Shader, function: usize, scratch: &mut Scratch) -> Self {
        let role = shader.roles.get(&function);
        Self {
            body: Body::new(shader, function, scratch),
            target: shader.target,
            resources: &shader.resources,
            interface: role.map(|role| &shader.entries[role.entry].interface),
            is_patch_function: role.is_some_and(|role| role.is_patch_function),
        }
    }
}

impl shaderval_engine::View for View<'_> {
    type Summary = Summary;

    fn check(&self) -> Summary {
        let interface = self.interface.map(|interface| &**interface);
        let mut checker =
            Checker::new(&self.body, self.target, self.resources, interface, self.is_patch_function);
        let graph = Graph::new(&self.body);
        checker.check_blocks(&graph);
        if !self.target.is_unlowered {
            checker.each_instruction(Checker::check_operand_types);
        }
        // The rules of DXIL rely on those of LLVM.
        checker.summary.is_malformed = !checker.findings.all.is_empty();
        if !checker.summary.is_malformed {
            checker.each_instruction(Checker::check_instruction);
            checker.check_order(&graph);
            checker.check_loops(&graph);
        }
        Summary { findings: checker.findings.all, ..checker.summary }
    }
}
