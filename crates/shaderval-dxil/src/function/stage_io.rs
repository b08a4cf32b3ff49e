//! Operations that read or write an entry point's signatures, or depend on its properties.

use super::body::Value;
use super::checker::Checker;
use crate::model::{Element, Interface, STREAMS};
use crate::rules::{code, tolerated};
use crate::tables::{Domain, Interpolation, Op, Semantic, ShaderKind};
use crate::types::Ty;

impl Checker<'_> {
    /// `result` is the call's type, and `operands` come after the opcode.
    pub(super) fn check_stage_io(&mut self, op: Op, result: &Ty, operands: &[Value]) {
        use Op::*;
        let is_access = matches!(
            op,
            LoadInput
                | EvalSnapped
                | EvalSampleIndex
                | EvalCentroid
                | AttributeAtVertex
                | LoadOutputControlPoint
                | LoadPatchConstant
                | StoreOutput
                | StoreVertexOutput
                | StorePatchConstant
                | StorePrimitiveOutput
        );
        match (self.interface, operands) {
            (Some(interface), &[id, row, column, ref rest @ ..]) if is_access => {
                let Some(element) = self.check_element_access(op, interface, id, row, column) else { return };
                self.check_input(op, interface, element, rest);
            }
            (Some(interface), _) => self.check_stage_state(op, interface, result, operands),
            (None, _) => expect!(
                self.findings,
                !is_access && !matches!(op, DomainLocation | EmitStream | CutStream | EmitThenCutStream),
                code::SignatureOperationNotInEntry,
                "{} can be used only in an entry point itself",
                op
            ),
        }
    }

    fn check_element_access<'i>(
        &mut self,
        op: Op,
        interface: &'i Interface,
        id: Value,
        row: Value,
        column: Value,
    ) -> Option<&'i Element> {
        let body = self.body;
        let is_for_patches = matches!(op, Op::StorePatchConstant | Op::LoadOutputControlPoint)
            && interface.kind == ShaderKind::Hull;
        let is_at_home = if self.is_patch_function { op != Op::StoreOutput } else { !is_for_patches };
        let code =
            if op == Op::StoreOutput { &tolerated::UNEXAMINED } else { &code::OpcodeInInvalidFunction };
        expect!(self.findings, is_at_home, (*code), "{} belongs in the hull shader's other function", op);

        let signatures = &interface.signatures;
        let (elements, written) = match op {
            Op::StoreOutput | Op::StoreVertexOutput => {
                (&signatures.outputs, Some(&mut self.summary.written.outputs))
            }
            Op::StorePatchConstant | Op::StorePrimitiveOutput => {
                (&signatures.patch_constants, Some(&mut self.summary.written.patch_constants))
            }
            Op::LoadOutputControlPoint => (&signatures.outputs, None),
            Op::LoadPatchConstant => (&signatures.patch_constants, None),
            _ => (&signatures.inputs, None),
        };
        let (Some(id), Some(column)) = (body.unsigned(id), body.unsigned(column)) else {
            report!(self.findings, code::OpConst, "the element and the column of {} must be constants", op);
            return None;
        };
        let Some(element) = elements.get(id as usize) else {
            self.findings.push(&code::OpConstRange, format!("the signature has no element {id}"));
            return None;
        };
        let name = &element.name;
        match body.unsigned(row) {
            Some(row) if row < element.rows => {}
            Some(row) => {
                _ = self
                    .findings
                    .push(&code::OperandRange, format!("`{name}` has {} rows, so no row {row}", element.rows))
            }
            None => expect!(
                self.findings,
                written.is_none() || interface.kind != ShaderKind::Pixel || body.is_undef(row),
                tolerated::CONSTANT,
                "a pixel shader's outputs cannot be indexed"
            ),
        }
        if column >= element.columns {
            // dxv lets the column after the last pass.
            let code = if column == element.columns { &tolerated::RANGE } else { &code::OperandRange };
            self.findings
                .push(code, format!("`{name}` has {} columns, so no column {column}", element.columns));
        }
        if let Some(written) = written.filter(|_| column <= element.columns && column < u8::BITS) {
            written.resize(elements.len(), 0);
            written[id as usize] |= 1 << column;
        }
        Some(element)
    }

    /// `rest` comes after the column.
    fn check_input(&mut self, op: Op, interface: &Interface, element: &Element, rest: &[Value]) {
        let name = &element.name;
        let has_vertices =
            matches!(interface.kind, ShaderKind::Geometry | ShaderKind::Hull | ShaderKind::Domain);
        match (op, rest) {
            (Op::LoadInput, &[vertex]) if has_vertices => {
                let is_within =
                    self.body.unsigned(vertex).is_none_or(|vertex| vertex < interface.input_vertices);
                expect!(
                    self.findings,
                    is_within,
                    code::OperandRange,
                    "the input has {} vertices",
                    interface.input_vertices
                );
            }
            (Op::LoadInput, &[vertex]) => {
                expect!(
                    self.findings,
                    self.body.is_undef(vertex),
                    code::Operand,
                    "this stage's input has no vertices, so the index must be undefined"
                )
            }
            (Op::AttributeAtVertex, _) => {
                expect!(
                    self.findings,
                    element.interpolation == Some(Interpolation::Constant),
                    code::AttributeAtVertexNoInterpolation,
                    "`{}` is read at a vertex, so it must not be interpolated",
                    name
                )
            }
            (Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid, _) => {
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

    fn check_stage_state(&mut self, op: Op, interface: &Interface, result: &Ty, operands: &[Value]) {
        let body = self.body;
        let declared = interface.payload_size;
        match (op, operands) {
            (Op::OutputControlPointID, _) => {
                expect!(
                    self.findings,
                    !self.is_patch_function,
                    code::OpcodeInInvalidFunction,
                    "a patch-constant function has no control point"
                )
            }
            (Op::DomainLocation | Op::EmitStream | Op::CutStream | Op::EmitThenCutStream, &[operand])
                if body.int(operand).is_none() =>
            {
                report!(self.findings, code::OpConst, "the operand of {} must be a constant", op)
            }
            (Op::DomainLocation, &[component]) => {
                let count = if interface.domain == Some(Domain::Triangles) { 3 } else { 2 };
                expect!(
                    self.findings,
                    body.unsigned(component) < Some(count),
                    code::DomainLocationIdxOOB,
                    "a location in this domain has {} components",
                    count
                );
            }
            (Op::EmitStream | Op::CutStream | Op::EmitThenCutStream, &[stream])
                if interface.kind == ShaderKind::Geometry =>
            {
                let is_declared = body
                    .unsigned(stream)
                    .is_some_and(|stream| stream < STREAMS && interface.streams.max(1) & 1 << stream != 0);
                expect!(
                    self.findings,
                    is_declared,
                    code::OperandRange,
                    "the shader does not declare this stream"
                );
            }
            (Op::DispatchMesh, &[.., payload]) if let Some(payload) = body.type_of(payload).pointee() => {
                expect!(
                    self.findings,
                    payload.size <= declared.into(),
                    code::AmplificationShaderPayloadSizeDeclared,
                    "the payload takes {} bytes, but {} are declared",
                    payload.size,
                    declared
                )
            }
            (Op::GetMeshPayload, _) if let Some(payload) = result.pointee() => {
                expect!(
                    self.findings,
                    payload.size <= declared.into(),
                    code::MeshShaderPayloadSizeDeclared,
                    "the payload takes {} bytes, but {} are declared",
                    payload.size,
                    declared
                )
            }
            _ => {}
        }
    }
}
