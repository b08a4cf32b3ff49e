//! From a variable, a struct or a member to the line of source that declares it, by NonSemantic.Shader.DebugInfo.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::SourceLine;
use shaderval_spirv_syntax::{DebugOp, Index, Op};

use super::names::Names;
use super::source::{debug_op, source_line, string};
use crate::module::{InFile, Module, Node};

// Arguments of the debug instructions. Variables, composites and members have the first two alike.
const NAME: usize = 2;
/// A line and a column follow it.
const SOURCE: usize = 4;
const VARIABLE: usize = 9;
const FIRST_MEMBER: usize = 11;
/// The argument of DebugSource that names its file.
const FILE: usize = 2;

/// The debug instructions that say where variables and structs are declared.
pub struct Declared<'m> {
    /// Each DebugGlobalVariable, by the variable or the constant that it describes.
    variables: FxHashMap<Index, Node<'m>>,
    /// Each DebugTypeComposite, by its name. Nothing else ties one to its OpTypeStruct.
    structs: FxHashMap<String, Node<'m>>,
}

fn line(debug: Node<'_>) -> Option<SourceLine> {
    let number = debug.arg(SOURCE + 1).u32().filter(|&number| number > 0)?;
    source_line(debug.arg(SOURCE).arg(FILE), number, debug.arg(SOURCE + 2).u32()?)
}

impl<'m> Declared<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut declared = Self { variables: FxHashMap::default(), structs: FxHashMap::default() };
        for debug in module.each(&module.binary.debug) {
            match debug_op(debug) {
                Some(DebugOp::GlobalVariable) if debug.arg(VARIABLE).exists() => {
                    declared.variables.insert(debug.arg(VARIABLE).index(), debug);
                }
                Some(DebugOp::TypeComposite) => {
                    declared.structs.extend(string(debug.arg(NAME)).map(|name| (name, debug)))
                }
                _ => {}
            }
        }
        declared
    }

    fn composite(&self, block: Node<'_>, names: &Names<'_>) -> Option<Node<'m>> {
        let name =
            (block.op() == Op::TypeStruct && !self.structs.is_empty()).then(|| names.function(block))?;
        // DXC names a buffer's type `type.NAME`, and Slang adds the layout, as in `NAME_std430`.
        let plain =
            [Some(&*name), name.strip_prefix("type."), name.rsplit_once("_std").map(|(stem, _)| stem)];
        plain.into_iter().flatten().find_map(|name| self.structs.get(name).copied())
    }

    pub fn member_line(&self, block: Node<'_>, member: usize, names: &Names<'_>) -> Option<SourceLine> {
        let members = self.composite(block, names)?.args_from(FIRST_MEMBER);
        line(members.filter(|&debug| debug_op(debug) == Some(DebugOp::TypeMember)).nth(member)?)
    }

    /// The line of a declaration, or of what an annotation decorates.
    pub fn line_of(&self, node: Node<'_>, names: &Names<'_>) -> Option<SourceLine> {
        let declaration = match node.op() {
            Op::MemberDecorate | Op::MemberDecorateString => {
                return self.member_line(node.arg(0), node.word(1) as usize, names);
            }
            Op::Decorate | Op::DecorateId | Op::DecorateString => node.arg(0),
            _ => node,
        };
        line(
            self.variables
                .get(&declaration.index())
                .copied()
                .or_else(|| self.composite(declaration, names))?,
        )
    }
}
