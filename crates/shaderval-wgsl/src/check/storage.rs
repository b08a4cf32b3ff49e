//! Which types each address space can hold.

use shaderval_wgsl_syntax::Span;

use super::checker::Checker;
use crate::finding::Checked;
use crate::rules;
use crate::types::Space::{Function, Immediate, Private, Storage, TaskPayload, Uniform, Workgroup};
use crate::types::{Access, Count, MemoryView, Native, Scalar, Type};

/// Tint's limit outside `storage`.
const LONGEST_ARRAY: u32 = 65_535;

impl Checker<'_> {
    /// What must hold of a variable's type, and of what a pointer points to.
    pub(super) fn check_storable(&mut self, ty: &Type, view: MemoryView, span: Span) -> Checked {
        let MemoryView { space, access } = view;
        let shape = ty.shape();
        let is_shared_with_host = matches!(space, Storage | Uniform | Immediate);
        let (code, obstacle) = match (ty, space) {
            (Type::Buffer(size), Storage | Uniform) if matches!(**size, Count::Override { .. }) => {
                (&rules::OVERRIDE_SIZED, "an override gives its size")
            }
            (Type::Buffer(_), Storage | Uniform | Workgroup) => return Ok(()),
            (Type::Bindings(array), Storage | Uniform) => {
                return self.check_storable(&array.element, view, span);
            }
            (Type::Native(Native::RayQuery { .. }), Function | Private) => return Ok(()),
            (Type::Native(Native::Tile { .. }), _) if is_shared_with_host => {
                (&rules::NOT_HOST_SHAREABLE, "it has no layout that the host knows")
            }
            (Type::Atomic(Scalar::F32), Workgroup) => {
                (&rules::ATOMIC_SPACE, "floating-point atomics are only for `storage`")
            }
            _ if !shape.is_plain => (&rules::NOT_STORABLE, "it is not plain data"),
            _ if shape.has_bool && is_shared_with_host => {
                (&rules::NOT_HOST_SHAREABLE, "`bool` has no layout that the host knows")
            }
            (_, Storage) if shape.has_atomic && access == Access::Read && !self.is_wgpu() => {
                (&rules::READ_ONLY_ATOMIC, "atomics need `read_write`")
            }
            _ if shape.has_wide_atomic && space != Storage => {
                (&rules::ATOMIC_SPACE, "`atomic<vec2u>` is only for `storage`")
            }
            _ if shape.has_atomic && !matches!(space, Storage | Workgroup | TaskPayload) => {
                (&rules::ATOMIC_SPACE, "atomics are only for `storage` and `workgroup`")
            }
            _ if shape.is_override_sized && space != Workgroup => {
                (&rules::OVERRIDE_SIZED, "an override gives its length")
            }
            (_, Function | Private) if shape.is_runtime_sized => {
                (&rules::UNSIZED_OUTSIDE_STORAGE, "its size is not fixed")
            }
            _ if self.is_wgpu() => return Ok(()),
            (_, Immediate) if shape.longest_array > 0 => (&rules::IMMEDIATE_ARRAY, "it has an array"),
            _ if shape.longest_array > LONGEST_ARRAY && space != Storage => {
                (&rules::LONG_ARRAY, "only `storage` holds arrays of more than 65,535 elements")
            }
            _ => return Ok(()),
        };
        fail!(in self, (*code) @ span, "`{}` cannot be in the address space `{}`: {}", ty, space, obstacle);
    }
}
