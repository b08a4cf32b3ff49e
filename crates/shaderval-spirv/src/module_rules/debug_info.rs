//! The debug-information sets. They share their instructions' numbers, and differ in a few operands.

use shaderval_spirv_syntax::{DebugOp, ExtendedSet};

use super::source_lines::SourceLines;

use super::extended_sets::{debug_op, version_of};
use super::prelude::*;

rules! {
    language: Spirv, spec: "NonSemantic.Shader.DebugInfo, OpenCL.DebugInfo.100";

    /// Each operand of a debug-information instruction is the kind of thing that its name says: a string, a
    /// constant, a source, a scope or a debug type.
    DEBUG_INFO_OPERANDS = "debug-info-operands", codes: {
        /// A debug instruction's result type is void.
        DEBUG_RESULT_NOT_VOID = "debug-result-not-void";
        /// An instruction is in the imported version of the set.
        DEBUG_INSTRUCTION_VERSION = "debug-instruction-version";
        /// Each operand is the kind of thing that its name says.
        DEBUG_OPERAND_KIND = "debug-operand-kind";
        /// A debug vector or matrix has 1 to 4 parts.
        DEBUG_COMPONENT_COUNT = "debug-component-count";
        /// An enumeration's size is above 0.
        DEBUG_ENUM_SIZE = "debug-enum-size";
        /// In OpenCL's set, an array's length is above 0.
        DEBUG_ARRAY_LENGTH = "debug-array-length";
        /// A union neither inherits nor is inherited from.
        DEBUG_UNION_INHERITANCE = "debug-union-inheritance";
        /// DebugFunctionDefinition is in the first block of the function that it names.
        DEBUG_DEFINITION_PLACE = "debug-definition-place";
    };
}

/// What an operand must be.
#[derive(Clone, Copy)]
enum Kind {
    Anything,
    Text,
    /// A literal in the OpenCL set, and a constant in the other.
    Number,
    /// A number that specialisation may decide.
    Parameter,
    Constant,
    ConstantOrNone,
    Type,
    TypeOrParameter,
    TypeOrNone,
    ReturnType,
    LexicalScope,
    Of(&'static [DebugOp]),
    Local,
    Global,
    Function,
    FunctionOrNone,
    Length,
    Index,
}

use Kind::*;

const SOURCE: Kind = Of(&[DebugOp::Source]);
const BASIC: Kind = Of(&[DebugOp::TypeBasic]);
const COMPOSITE: Kind = Of(&[DebugOp::TypeComposite]);
const INLINED_AT: Kind = Of(&[DebugOp::InlinedAt]);
const LOCAL_VARIABLE: Kind = Of(&[DebugOp::LocalVariable]);
const EXPRESSION: Kind = Of(&[DebugOp::Expression]);
const FUNCTION_TYPE: Kind = Of(&[DebugOp::TypeFunction]);
const MEMBER: Kind =
    Of(&[DebugOp::TypeMember, DebugOp::Function, DebugOp::FunctionDeclaration, DebugOp::TypeInheritance]);

/// Version 101 of the shader set adds these.
const TYPE_VECTOR_ID: DebugOp = DebugOp(109);
const TYPE_COOPERATIVE_MATRIX: DebugOp = DebugOp(110);

/// An instruction's first operands, and those that then repeat.
#[rustfmt::skip]
fn signature(op: DebugOp, is_shader: bool) -> (&'static [Kind], &'static [Kind]) {
    match op {
        DebugOp::CompilationUnit => (&[Number, Number, SOURCE, Number], &[]),
        DebugOp::Source => (&[Text, Text], &[]),
        DebugOp::SourceContinued | DebugOp::StoragePath => (&[Text], &[]),
        DebugOp::BuildIdentifier => (&[Text, Number], &[]),
        DebugOp::TypeBasic => (&[Text, Constant, Number, Number, Number], &[]),
        DebugOp::TypePointer | DebugOp::TypeQualifier => (&[TypeOrNone, Number, Number], &[]),
        DebugOp::TypeVector => (&[BASIC, Number], &[]),
        DebugOp::TypeMatrix => (&[Of(&[DebugOp::TypeVector]), Number], &[]),
        TYPE_VECTOR_ID => (&[BASIC, Parameter], &[]),
        TYPE_COOPERATIVE_MATRIX => (&[BASIC, Parameter, Parameter, Parameter, Parameter], &[]),
        DebugOp::TypeArray => (&[Type], &[Length]),
        DebugOp::Typedef => (&[Text, Type, SOURCE, Number, Number, LexicalScope], &[]),
        DebugOp::TypeFunction => (&[Number, ReturnType], &[TypeOrParameter]),
        DebugOp::TypeEnum => (&[Text, TypeOrNone, SOURCE, Number, Number, LexicalScope, Constant, Number], &[Constant, Text]),
        DebugOp::TypeComposite => (&[Text, Number, SOURCE, Number, Number, LexicalScope, Text, ConstantOrNone, Number], &[MEMBER]),
        DebugOp::TypeMember if is_shader => (&[Text, TypeOrParameter, SOURCE, Number, Number, Constant, Constant, Number, Constant], &[]),
        DebugOp::TypeMember => (&[Text, TypeOrParameter, SOURCE, Number, Number, COMPOSITE, Constant, Constant, Number, Constant], &[]),
        DebugOp::TypeInheritance if is_shader => (&[COMPOSITE, Constant, Constant, Number], &[]),
        DebugOp::TypeInheritance => (&[COMPOSITE, COMPOSITE, Constant, Constant], &[]),
        DebugOp::TypeTemplate => (
            &[Of(&[DebugOp::TypeComposite, DebugOp::Function])],
            &[Of(&[DebugOp::TypeTemplateParameter, DebugOp::TypeTemplateTemplateParameter])],
        ),
        DebugOp::TypeTemplateParameter => (&[Text, TypeOrNone, ConstantOrNone, SOURCE, Number, Number], &[]),
        DebugOp::GlobalVariable => (&[Text, Type, SOURCE, Number, Number, LexicalScope, Text, Global, Number, Of(&[DebugOp::TypeMember])], &[]),
        DebugOp::Function if !is_shader => (
            &[Text, FUNCTION_TYPE, SOURCE, Number, Number, LexicalScope, Text, Number, Number, FunctionOrNone, Of(&[DebugOp::FunctionDeclaration])],
            &[],
        ),
        DebugOp::Function | DebugOp::FunctionDeclaration => {
            (&[Text, FUNCTION_TYPE, SOURCE, Number, Number, LexicalScope, Text, Number, Number, Of(&[DebugOp::FunctionDeclaration])], &[])
        }
        DebugOp::FunctionDefinition => (&[Of(&[DebugOp::Function]), Function], &[]),
        DebugOp::EntryPoint => (&[Of(&[DebugOp::Function]), Of(&[DebugOp::CompilationUnit]), Text, Text], &[]),
        DebugOp::LexicalBlock => (&[SOURCE, Number, Number, LexicalScope, Text], &[]),
        DebugOp::Scope => (&[LexicalScope, INLINED_AT], &[]),
        DebugOp::InlinedAt => (&[Number, LexicalScope, INLINED_AT], &[]),
        DebugOp::LocalVariable => (&[Text, TypeOrParameter, SOURCE, Number, Number, LexicalScope, Number, Number], &[]),
        DebugOp::Declare => (&[LOCAL_VARIABLE, Local, EXPRESSION], &[Index]),
        DebugOp::Value => (&[LOCAL_VARIABLE, Anything, EXPRESSION], &[Index]),
        DebugOp::Expression => (&[], &[Of(&[DebugOp::Operation])]),
        DebugOp::Operation => (&[], &[Number]),
        DebugOp::Line => (&[SOURCE, Number, Number, Number, Number], &[]),
        _ => (&[], &[]),
    }
}

/// Checks one module's debug information.
pub struct DebugInfo<'m> {
    pub module: &'m Module,
    lines: SourceLines<'m>,
}

impl<'m> DebugInfo<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, lines: SourceLines::new(module) }
    }

    pub fn check(&mut self, inst: Node<'m>, set: ExtendedSet, number: u32) -> Checked {
        if set == ExtendedSet::DebugInfo {
            return Ok(());
        }
        let op = DebugOp(number);
        let is_shader = set == ExtendedSet::ShaderDebugInfo;
        inst.expect(&DEBUG_RESULT_NOT_VOID, RESULT, OfType(Op::TypeVoid))?;
        if matches!(op, TYPE_VECTOR_ID | TYPE_COOPERATIVE_MATRIX) {
            ensure!(
                version_of(inst.arg(0), set) > Some(100),
                DEBUG_INSTRUCTION_VERSION,
                "this instruction needs version 101 of the set"
            );
        }
        let (first, repeated) = signature(op, is_shader);
        for (n, &kind) in (2..inst.arg_count()).zip(first.iter().chain(repeated.iter().cycle())) {
            if (is_shader || !matches!(kind, Number)) && !kind.holds(inst.arg(n), is_shader) {
                fail!(DEBUG_OPERAND_KIND, "{} must be {}", inst.operand(n), kind.describe(set));
            }
        }
        self.check_values(inst, op, is_shader)?;
        match first.iter().position(|kind| matches!(kind, Of([DebugOp::Source]))) {
            Some(source) if op != DebugOp::CompilationUnit => {
                self.lines.check(inst, source + 2, op == DebugOp::Line)
            }
            _ => Ok(()),
        }
    }

    fn check_values(&self, inst: Node<'_>, op: DebugOp, is_shader: bool) -> Checked {
        let number = |inst: Node<'_>, n| if is_shader { inst.arg(n).u32() } else { Some(inst.word(n)) };
        match op {
            DebugOp::TypeVector | DebugOp::TypeMatrix => {
                ensure!(
                    number(inst, 3).is_none_or(|count| (1..=4).contains(&count)),
                    DEBUG_COMPONENT_COUNT,
                    "{} must be 1 to 4",
                    inst.operand(3)
                );
            }
            DebugOp::TypeEnum => {
                ensure!(
                    inst.arg(8).unsigned().is_some_and(|size| size > 0),
                    DEBUG_ENUM_SIZE,
                    "{} must be an integer above 0",
                    inst.operand(8)
                );
            }
            DebugOp::TypeArray if !is_shader => {
                for n in 3..inst.arg_count() {
                    ensure!(
                        inst.arg(n).unsigned() != Some(0),
                        DEBUG_ARRAY_LENGTH,
                        "an array's length must be above 0"
                    );
                }
            }
            DebugOp::TypeInheritance if !is_shader => {
                const UNION: u32 = 2;
                ensure!(
                    (2..4).all(|n| number(inst.arg(n), 3) != Some(UNION)),
                    DEBUG_UNION_INHERITANCE,
                    "a union neither inherits nor is inherited from"
                );
            }
            DebugOp::FunctionDefinition => {
                let start = inst.arg(3).index();
                let body = self
                    .module
                    .layout
                    .function_at(start)
                    .map(|position| &self.module.layout.functions[position]);
                let before = || self.module.nodes(start..inst.index()).rev();
                let is_first_block = body.is_some_and(|body| body.contains(inst.index()))
                    && !before().any(|inst| inst.class().is_terminator);
                ensure!(
                    is_first_block,
                    DEBUG_DEFINITION_PLACE,
                    "this instruction must be in the first block of {}",
                    inst.operand(3)
                );
            }
            _ => {}
        }
        Ok(())
    }
}

impl Kind {
    #[inline]
    fn holds(self, node: Node<'_>, is_shader: bool) -> bool {
        let is = |ops: &[DebugOp]| debug_op(node).is_some_and(|op| ops.contains(&op));
        let is_none = || is(&[DebugOp::InfoNone]);
        let is_variable = || is(&[DebugOp::GlobalVariable, DebugOp::LocalVariable]);
        let is_type = || {
            debug_op(node).is_some_and(|op| {
                (DebugOp::TypeBasic..=DebugOp::TypeTemplate).contains(&op)
                    || matches!(op, DebugOp::TypeMatrix | TYPE_VECTOR_ID | TYPE_COOPERATIVE_MATRIX)
            })
        };
        match self {
            Anything => true,
            Text => node.op() == Op::String,
            Number => node.op() == Op::Constant && node.ty().is(U32),
            Parameter => node.is_constant() && node.ty().is(U32),
            Constant => node.op() == Op::Constant,
            ConstantOrNone => node.op() == Op::Constant || is_none(),
            Type => is_type(),
            TypeOrNone => is_type() || is_none(),
            TypeOrParameter => {
                is_type() || is(&[DebugOp::TypeTemplateParameter, DebugOp::TypeTemplateTemplateParameter])
            }
            ReturnType => node.op() == Op::TypeVoid || is_none() || TypeOrParameter.holds(node, is_shader),
            LexicalScope => is(&[
                DebugOp::CompilationUnit,
                DebugOp::Function,
                DebugOp::LexicalBlock,
                DebugOp::TypeComposite,
            ]),
            Of(ops) => is(ops),
            Local => {
                node.is_variable()
                    || node.op() == Op::FunctionParameter
                    || is_shader && node.ty().is_pointer()
            }
            Global => {
                let is_replicated = matches!(
                    node.op(),
                    Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT
                );
                node.is_variable() || node.is_constant() && !is_replicated || is_none()
            }
            Function => node.op() == Op::Function,
            FunctionOrNone => node.op() == Op::Function || is_none(),
            Length if is_variable() => is_unsigned(node.arg(3), is_shader),
            Length => {
                node.ty().is(I32.or_bits(64))
                    && (node.op() == Op::Constant || is_shader && node.is_constant())
            }
            Index => is_variable() || node.ty().is(INT),
        }
    }

    fn describe(self, set: ExtendedSet) -> String {
        let text = match self {
            Of(ops) => {
                return format!(
                    "a {}",
                    one_of(ops.iter().filter_map(|op| Some(set.instruction(op.0)?.name())))
                );
            }
            Anything => "defined",
            Text => "an OpString",
            Number => "a 32-bit unsigned OpConstant",
            Parameter => "a 32-bit unsigned constant",
            Constant => "an OpConstant",
            ConstantOrNone => "an OpConstant or DebugInfoNone",
            Type | TypeOrParameter => "a debug type",
            TypeOrNone => "a debug type or DebugInfoNone",
            ReturnType => "a debug type or void",
            LexicalScope => "a compilation unit, a function, a lexical block or a composite type",
            Local => "a variable or a parameter",
            Global => "a variable, a constant that is not replicated, or DebugInfoNone",
            Function => "a function",
            FunctionOrNone => "a function or DebugInfoNone",
            Length => "an integer constant, or a debug variable of an unsigned 32- or 64-bit type",
            Index => "an integer or a debug variable",
        };
        text.to_owned()
    }
}

fn is_unsigned(ty: Node<'_>, is_shader: bool) -> bool {
    const UNSIGNED: u32 = 6;
    debug_op(ty) == Some(DebugOp::TypeBasic)
        && matches!(ty.arg(3).unsigned(), Some(32 | 64))
        && if is_shader { ty.arg(4).u32() == Some(UNSIGNED) } else { ty.word(4) == UNSIGNED }
}
