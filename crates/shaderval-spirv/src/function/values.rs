//! What the check of a function knows of each id, so that an operand costs one look-up.

use crate::module::{Freedom, Id, Node, TypeId};

/// A *moment* stands for a block of some function. The blocks that one block dominates have adjacent moments, so
/// whether a value is available is one comparison. No moment is used twice, so the table needs no clearing.
pub type Moment = u32;

/// No value is available at this moment.
pub const NEVER: Moment = Moment::MAX;

#[derive(Clone, Copy, Default)]
struct Value {
    /// The first moment at which it is available.
    first: Moment,
    /// The number of moments at which it is available, unless some rule of operands may object to its type. That is
    /// for an instruction that takes no pointers, and for one that does.
    moments: [u32; 2],
    ty: TypeId,
}

/// One table serves all functions of a module. An id that is not in it is never available.
#[derive(Default)]
pub struct Values {
    by_id: Vec<Value>,
    next_moment: Moment,
}

impl Values {
    /// Makes the table, with the module's global values, unless an earlier function has.
    pub fn prepare<'m>(&mut self, ids: usize, globals: impl Iterator<Item = Node<'m>>) {
        if self.by_id.is_empty() {
            self.by_id.resize(ids, Value::default());
            let values = globals.filter(|global| global.has_result_type() && !global.is_debug());
            let mut table = Table(&mut self.by_id);
            values.for_each(|value| table.define(value, value.value_type().freedom(), 0, NEVER));
        }
    }

    /// Reserves moments for one function, and returns the first with the table.
    pub fn take_moments(&mut self, count: u32) -> (Moment, Table<'_>) {
        let first = self.next_moment;
        self.next_moment += count;
        (first, Table(&mut self.by_id))
    }
}

/// The table, as one function's check borrows it.
pub struct Table<'a>(&'a mut [Value]);

impl Table<'_> {
    /// The instruction must have a result. `moments` is the number of those at which that is available.
    #[inline(always)]
    pub fn define(&mut self, inst: Node<'_>, freedom: Freedom, first: Moment, moments: u32) {
        let moments =
            [Freedom::Full, Freedom::Pointer].map(|least| if freedom >= least { moments } else { 0 });
        self.0[inst.result_id().slot()] = Value { first, moments, ty: inst.value_type().id() };
    }

    /// The type of a value that is available now, unless a rule of operands may object to it.
    #[inline(always)]
    pub fn usable(&self, id: Id, now: Moment, takes_pointers: bool) -> Option<TypeId> {
        let value = self.0.get(id.slot())?;
        (now.wrapping_sub(value.first) < value.moments[usize::from(takes_pointers)]).then_some(value.ty)
    }
}
