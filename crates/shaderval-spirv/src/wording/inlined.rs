//! The calls that an optimiser has inlined, by DebugInlinedAt.

use shaderval_diagnostics::SourceLine;
use shaderval_spirv_syntax::DebugOp;

use super::source::{debug_op, source_line, string};
use crate::module::Node;

/// An invalid module's scopes may form a circle.
const DEEPEST: usize = 64;

/// The name of the function that holds a lexical scope.
fn function_of(scope: Node<'_>) -> Option<String> {
    const NAME: usize = 2;
    const PARENT: usize = 5;
    let outwards = std::iter::successors(Some(scope), |&inner| {
        (debug_op(inner) == Some(DebugOp::LexicalBlock)).then(|| inner.arg(PARENT))
    });
    let function = outwards.take(DEEPEST).find(|&outer| debug_op(outer) == Some(DebugOp::Function))?;
    string(function.arg(NAME))
}

/// The OpString with the path of a lexical scope's file.
fn file_of(scope: Node<'_>) -> Node<'_> {
    const FILE: usize = 2;
    let source = if debug_op(scope) == Some(DebugOp::Function) { 4 } else { 2 };
    scope.arg(source).arg(FILE)
}

/// The calls that led to a DebugScope, innermost first, each with words for it.
pub fn calls(debug_scope: Node<'_>) -> Vec<(String, SourceLine)> {
    let mut calls = Vec::new();
    let (mut callee, mut call) = (debug_scope.arg(2), debug_scope.arg(3));
    for _ in 0..DEEPEST {
        if debug_op(call) != Some(DebugOp::InlinedAt) {
            break;
        }
        let [line, caller, outer_call] = [2, 3, 4].map(|n| call.arg(n));
        if let Some((from, to)) = function_of(caller).zip(function_of(callee))
            && let Some(line) = line.u32().and_then(|line| source_line(file_of(caller), line, 0))
        {
            calls.push((format!("`{from}` calls `{to}` here, which was inlined"), line));
        }
        (callee, call) = (caller, outer_call);
    }
    calls
}
