//! The generated tables, and the macros that give them their types.

#![allow(non_upper_case_globals, non_camel_case_types)]

mod prelude {
    pub(super) use super::names::{Capability, Extension, Kind as K};
    pub(super) use crate::grammar::{Entry, Operand, Span, entry, many, one, optional};
}

macro_rules! numbers {
    ($type:ident $(: $repr:ty)?; $($name:ident = $value:literal,)+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(pub numbers!(@repr $($repr)?));

        impl $type {
            $(pub const $name: Self = Self($value);)+
        }
    };
    (@repr) => { u32 };
    (@repr $repr:ty) => { $repr };
}

macro_rules! opcodes {
    ($type:ident; $($rows:tt)+) => { numbers! { $type: u16; $($rows)+ } };
}

macro_rules! value_enum {
    ($type:ident; $($rows:tt)+) => {
        numbers! { $type; $($rows)+ }

        impl $type {
            pub fn entry(self) -> Option<&'static crate::Entry> {
                Kind::$type.enumerant(self.0)
            }

            pub fn name(self) -> &'static str {
                self.entry().map_or("(unknown)", |entry| entry.name())
            }
        }
    };
}

macro_rules! bit_enum {
    ($type:ident; $($rows:tt)+) => {
        value_enum! { $type; $($rows)+ }

        impl $type {
            /// Whether any of `bits` is set.
            pub const fn has(self, bits: Self) -> bool {
                self.0 & bits.0 != 0
            }

            pub const fn only(self, bits: Self) -> Self {
                Self(self.0 & bits.0)
            }
        }

        impl std::ops::BitOr for $type {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

macro_rules! kinds {
    ($($name:ident = $category:ident, $entries:expr;)+) => {
        use super::enumerants;

        /// The kind of an operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind { $($name),+ }

        pub(crate) static KINDS: &[(&str, crate::Category, &[crate::Entry])] =
            &[$((stringify!($name), crate::Category::$category, $entries)),+];
    };
}

macro_rules! extensions {
    ($($name:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Extension { $($name),+ }

        impl Extension {
            /// In order of their names.
            pub const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),+];
        }
    };
}

#[rustfmt::skip]
pub(crate) mod enumerants;
#[rustfmt::skip]
pub(crate) mod extended;
#[rustfmt::skip]
pub(crate) mod instructions;
#[rustfmt::skip]
pub mod names;
#[rustfmt::skip]
pub(crate) mod pools;
#[rustfmt::skip]
pub mod vulkan;
