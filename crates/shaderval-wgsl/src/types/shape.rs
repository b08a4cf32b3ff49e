//! Sizes, and what else holds of a type as a whole.

/// An array's length, or a buffer's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(u32),
    /// Two are equal if they have one origin: a hash of the override that is named, or of an expression's place.
    Override {
        origin: u64,
        value: Option<u32>,
    },
    Runtime,
    /// It is fixed, by a constant that only the engine knows.
    Unknown,
}

impl Count {
    pub fn known(self) -> Option<u32> {
        match self {
            Self::Fixed(count) => Some(count),
            Self::Override { value, .. } => value,
            Self::Runtime | Self::Unknown => None,
        }
    }
}

/// What holds of a type and all that is in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// Its size in bytes. An array whose length is not fixed counts with one element.
    pub size: u64,
    pub align: u64,
    pub depth: u16,
    pub is_plain: bool,
    pub has_bool: bool,
    pub has_atomic: bool,
    pub has_wide_atomic: bool,
    /// A part of it has a fault, so its size is not to be trusted.
    pub is_faulty: bool,
    /// 0 if it has no array.
    pub longest_array: u32,
    pub is_runtime_sized: bool,
    pub is_override_sized: bool,
}

impl Shape {
    pub fn has_fixed_size(self) -> bool {
        self.is_plain && !self.is_runtime_sized && !self.is_override_sized
    }

    pub fn is_constructible(self) -> bool {
        self.has_fixed_size() && !self.has_atomic
    }

    pub fn stride(self) -> u64 {
        self.size.next_multiple_of(self.align.max(1))
    }
}
