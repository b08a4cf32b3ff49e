//! Types as naga_oil imports them: without the `@align` and `@size` of their structs.

use std::sync::Arc;

use shaderval_engine::Key;

use super::{Imported, Member, Shape, Struct, Type};

impl Struct {
    /// Works out what other files than `home` see of it.
    pub fn prepare_import(&mut self, home: Key) {
        let mut shape = Shape { size: 0, align: 1, ..self.shape };
        let mut is_changed = false;
        let mut members = Vec::with_capacity(self.members.len());
        for member in &self.members {
            let imported = member.ty.imported();
            is_changed |= imported.is_some();
            let ty = imported.unwrap_or_else(|| member.ty.clone());
            let Shape { size, align, .. } = ty.shape();
            let offset = shape.size.next_multiple_of(align.max(1));
            is_changed |= offset != member.offset;
            (shape.size, shape.align) = (offset + size, shape.align.max(align));
            members.push(Member { name: member.name.clone(), ty, offset, ..*member });
        }
        shape.size = shape.stride();
        if (is_changed || shape.size != self.shape.size) && !shape.is_faulty {
            let whole = Self { has_lost_layout: true, ..Self::new(&self.name, members, shape, self.key) };
            self.imported = Some(Imported { home, whole: Arc::new(whole) });
        }
    }
}

impl Type {
    /// The struct that it is, holds or points to.
    pub fn innermost_struct(&self) -> Option<&Struct> {
        match self {
            Self::Struct(whole) => Some(whole),
            Self::Array(array) | Self::Bindings(array) => array.element.innermost_struct(),
            Self::Pointer(_, target) => target.innermost_struct(),
            _ => None,
        }
    }

    /// What the file with this salt sees of it. `None` if that is the same.
    pub fn imported_into(&self, file: Key) -> Option<Self> {
        let imported = self.innermost_struct()?.imported.as_ref()?;
        if imported.home == file { None } else { self.imported() }
    }

    /// What files other than its own see of it. `None` if that is the same.
    fn imported(&self) -> Option<Self> {
        Some(match self {
            Self::Struct(whole) => Self::Struct(Arc::clone(&whole.imported.as_ref()?.whole)),
            Self::Array(array) => Self::array(array.element.imported()?, array.count),
            Self::Bindings(array) => Self::bindings(array.element.imported()?, array.count),
            _ => return None,
        })
    }
}
