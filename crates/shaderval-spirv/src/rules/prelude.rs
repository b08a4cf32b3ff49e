//! What nearly every family of rules needs.

pub use shaderval_diagnostics::{one_of, rules};
pub use shaderval_spirv_syntax::{Capability, Decoration, Extension, Op, StorageClass};

pub use super::expect::Want::{self, *};
pub use super::expect::{ByPlace, RESULT};
pub use crate::facts::Facts;
pub use crate::finding::{Checked, Finding};
pub use crate::function::{Limits, Scope};
pub(crate) use crate::limitations as limit;
pub use crate::module::{Contents, Decorated, Node, Type};
pub(crate) use crate::opcodes::{Family, among};
pub use crate::shape::*;
