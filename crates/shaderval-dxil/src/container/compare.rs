//! Comparing what a part holds with what it should.

use std::fmt::{Debug, Display};

use shaderval_diagnostics::Code;
use shaderval_dxil_syntax::container::PartName;

use crate::finding::Findings;

/// A record whose fields are numbers.
pub trait Fields: PartialEq {
    /// Each with its name.
    fn fields(&self) -> Vec<(&'static str, u32)>;
}

/// Declares records that can be compared field by field.
macro_rules! compared_records {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $ty:ty,)+ })+) => {$(
        shaderval_dxil_syntax::records! {
            $(#[$meta])*
            #[derive(Default)]
            pub struct $name { $($(#[$field_meta])* pub $field: $ty,)+ }
        }

        impl $crate::container::compare::Fields for $name {
            fn fields(&self) -> Vec<(&'static str, u32)> {
                vec![$((stringify!($field), self.$field.into())),+]
            }
        }
    )+};
}

pub struct Comparison<'a> {
    pub part: PartName,
    /// Under which a difference is reported.
    pub code: &'static Code,
    pub findings: &'a mut Findings,
}

impl Comparison<'_> {
    /// Returns whether they are equal.
    pub fn value<T: PartialEq + Debug>(
        &mut self,
        subject: impl Display,
        field: &str,
        stored: T,
        wanted: T,
    ) -> bool {
        if stored != wanted {
            let (part, field) = (self.part, field.replace('_', " "));
            let [stored, wanted] = [&stored, &wanted].map(|value| format!("{value:?}"));
            let message = format!(
                "in the part {part}, the field `{field}` of {subject} is {stored:.200}, but the program gives {wanted:.200}"
            );
            self.findings.push(self.code, message);
        }
        stored == wanted
    }

    pub fn text(&mut self, subject: impl Display, field: &str, stored: &[u8], wanted: &str) -> bool {
        self.value(subject, field, &*String::from_utf8_lossy(stored), wanted)
    }

    /// Reports each field that differs.
    pub fn record<T: Fields>(&mut self, subject: impl Display, stored: &T, wanted: &T) {
        if stored != wanted {
            for ((field, stored), (_, wanted)) in stored.fields().into_iter().zip(wanted.fields()) {
                self.value(&subject, field, stored, wanted);
            }
        }
    }
}
