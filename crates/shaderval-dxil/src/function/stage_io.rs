//! Operations that read or write an entry point's signatures.

use crate::rules::code;
use shaderval_dxil_syntax::{Type, ValueId};

use super::Checker;
use crate::tables::{Interpolation, Op, Semantic, ShaderKind};

impl Checker<'_> {
    pub(super) fn stage_io(&mut self, op: Op, operands: &[ValueId]) {
        let (signature, writes) = match op {
            Op::LoadInput
            | Op::EvalSnapped
            | Op::EvalSampleIndex
            | Op::EvalCentroid
            | Op::AttributeAtVertex => (0, false),
            Op::LoadOutputControlPoint => (1, false),
            Op::LoadPatchConstant => (2, false),
            Op::StoreOutput | Op::StoreVertexOutput => (1, true),
            Op::StorePatchConstant | Op::StorePrimitiveOutput => (2, true),
            _ => return self.stage_state(op, operands),
        };
        let Some(interface) = self.interface else {
            return report!(
                self.findings,
                code::SignatureOperationNotInEntry,
                "{} can be used only in an entry point itself",
                format_args!("{op:?}")
            );
        };
        let is_for_patches = matches!(op, Op::StorePatchConstant | Op::LoadOutputControlPoint)
            && interface.kind == ShaderKind::Hull;
        expect!(
            self.findings,
            if self.is_patch_function { op != Op::StoreOutput } else { !is_for_patches },
            code::OpcodeInInvalidFunction,
            "{} belongs in the hull shader's other function",
            format_args!("{op:?}")
        );
        let (module, elements) = (self.module, &interface.signatures[signature]);
        let number = |position: usize| module.int(operands[position]).map(|number| number as u32);
        let Some(id) = number(0) else {
            return report!(
                self.findings,
                code::OpConst,
                "the element of {} must be a constant",
                format_args!("{op:?}")
            );
        };
        let Some(element) = elements.get(id as usize) else {
            return report!(self.findings, code::OpConstRange, "the signature has no element {}", id);
        };
        let name = &element.name;
        expect!(
            self.findings,
            number(1).is_none_or(|row| row < element.rows),
            code::OperandRange,
            "`{}` has {} rows",
            name,
            element.rows
        );
        expect!(
            self.findings,
            number(1).is_some() || !writes || interface.kind != ShaderKind::Pixel,
            code::NoPSOutputIdx,
            "a pixel shader's outputs cannot be indexed"
        );
        match number(2) {
            None => report!(
                self.findings,
                code::OpConst,
                "the column of {} must be a constant",
                format_args!("{op:?}")
            ),
            Some(column) if column >= element.columns.min(8) => {
                report!(self.findings, code::OperandRange, "`{}` has {} columns", name, element.columns)
            }
            Some(column) if writes => {
                self.summary.written[signature].resize(elements.len(), 0);
                self.summary.written[signature][id as usize] |= 1 << column;
            }
            Some(_) => {}
        }
        let is_constant = element.interpolation == Some(Interpolation::Constant);
        match op {
            Op::LoadInput
                if matches!(interface.kind, ShaderKind::Geometry | ShaderKind::Hull | ShaderKind::Domain) =>
            {
                expect!(
                    self.findings,
                    number(3).is_none_or(|vertex| vertex < interface.input_vertices),
                    code::OperandRange,
                    "the input has {} vertices",
                    interface.input_vertices
                );
            }
            Op::LoadInput => expect!(
                self.findings,
                module.is_undef(operands[3]),
                code::Operand,
                "this stage's input has no vertices, so the index must be undefined"
            ),
            Op::AttributeAtVertex => expect!(
                self.findings,
                is_constant,
                code::AttributeAtVertexNoInterpolation,
                "`{}` is read at a vertex, so it must not be interpolated",
                name
            ),
            Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid => {
                expect!(
                    self.findings,
                    element.interpolation > Some(Interpolation::Constant),
                    code::EvalInterpolationMode,
                    "`{}` is evaluated, so it must be interpolated",
                    name
                );
                expect!(
                    self.findings,
                    !element.is(Semantic::Position),
                    code::CannotPullPosition,
                    "the position cannot be evaluated"
                );
            }
            _ => {}
        }
    }

    fn stage_state(&mut self, op: Op, operands: &[ValueId]) {
        let Some(interface) = self.interface else { return };
        let first = operands.first().and_then(|&first| self.module.int(first)).map(|number| number as u32);
        match op {
            Op::OutputControlPointID => expect!(
                self.findings,
                !self.is_patch_function,
                code::OpcodeInInvalidFunction,
                "a patch-constant function has no control point"
            ),
            Op::DomainLocation => {
                let count = if interface.domain == 2 { 3 } else { 2 };
                expect!(
                    self.findings,
                    first.is_some_and(|component| component < count),
                    code::DomainLocationIdxOOB,
                    "a location in this domain has {} components",
                    count
                );
            }
            Op::EmitStream | Op::CutStream | Op::EmitThenCutStream
                if interface.kind == ShaderKind::Geometry =>
            {
                expect!(
                    self.findings,
                    first.is_some_and(|stream| stream < 4 && interface.streams.max(1) >> stream & 1 == 1),
                    code::OperandRange,
                    "the shader does not declare this stream"
                );
            }
            Op::DispatchMesh if let &Type::Pointer(Some(payload), _) = self.module.type_of(operands[3]) => {
                let (size, declared) = (self.shader.types.get(payload).size, interface.payload_size);
                expect!(
                    self.findings,
                    size <= declared.into(),
                    code::AmplificationShaderPayloadSizeDeclared,
                    "the payload takes {} bytes, but {} are declared",
                    size,
                    declared
                );
            }
            _ => {}
        }
    }
}
