//! What a declaration loses when naga_oil imports it.
//!
//! naga writes the module out as text, and the importer is compiled with that. The text lacks aliases, overrides and
//! constants of abstract types, and its structs lack `@align` and `@size`.

use shaderval_wgsl_syntax::Span;

use super::checker::Checker;
use crate::finding::{Checked, Detail, Finding};
use crate::global::{Global, Variable};
use crate::rules;
use crate::types::{Scalar, Space, Type};

const PAD_WITH_MEMBERS: &str = "pad the struct with members, in place of `@align` and `@size`";

/// Turns a fault of a uniform's layout into one that names its cause, if the import is that.
pub fn blame_import(finding: Box<Finding>, ty: &Type) -> Box<Finding> {
    let Some(whole) = ty.innermost_struct().filter(|whole| whole.has_lost_layout) else { return finding };
    let blamed = fault!(
        rules::LAYOUT_LOST_IN_IMPORT @ finding.at,
        "naga_oil imports `{}` without `@align` and `@size`, and it does not fit `uniform` then",
        whole.name
    );
    blamed.note(finding.message.fill(String::clone)).hint(PAD_WITH_MEMBERS)
}

impl Checker<'_> {
    /// The type that a name has in this file, given the one that it was declared with.
    #[inline]
    pub(super) fn type_here(&mut self, declared: &Type, token: u32) -> Type {
        if !self.view.settings.is_composed {
            return declared.clone();
        }
        self.check_import(token);
        declared.imported_into(self.view.salt).unwrap_or_else(|| declared.clone())
    }

    fn check_import(&mut self, token: u32) {
        let Some(declared) = self.view.declared(token).filter(|declared| declared.salt != self.view.salt)
        else {
            return;
        };
        let (what, hint) = match &declared.global {
            Some(Global::Override(_)) => ("an override", "import a function that returns it"),
            Some(Global::Constant(constant))
                if constant.ty.leaf().is_some_and(Scalar::is_abstract) && !constant.is_unknown() =>
            {
                ("a constant with no concrete type", "declare it with a type, such as `f32`")
            }
            Some(Global::Type(Type::Struct(whole))) if whole.key != declared.key => {
                ("an alias", "import the struct itself")
            }
            Some(Global::Variable(variable)) => return self.check_imported_uniform(variable, token),
            _ => return,
        };
        let name = self.text(token);
        let finding = fault!(rules::LEFT_OUT_OF_MODULE @ Span::of(token), "naga_oil cannot import `{}`, as it is {}", name, what);
        self.record(finding.hint(hint));
    }

    fn check_imported_uniform(&mut self, variable: &Variable, token: u32) {
        if variable.view.space == Space::Uniform
            && let Some(imported) = variable.ty.imported_into(self.view.salt)
        {
            self.check_uniform_for_naga(&imported, Span::of(token));
        }
    }

    /// Runs a check of a value that is stored, whose number is `given`. naga_oil meets a wrong kind of number there even
    /// in a function that is not called.
    #[inline]
    pub(super) fn storing<T>(
        &mut self,
        given: Option<Scalar>,
        ty: &Type,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let first = self.findings.len();
        let checked = check(self);
        if checked.is_err() && given.zip(ty.leaf()).is_some_and(|(from, to)| !from.converts_to(to)) {
            self.findings[first..].iter_mut().for_each(|finding| finding.detail = Detail::FoundInReading);
        }
        checked
    }

    /// A module's functions keep its structs as they were declared. To naga, those are other types than the importer's.
    #[inline]
    pub(super) fn check_same_layout(&mut self, given: &Type, wanted: &Type, span: Span) {
        if self.view.settings.is_composed
            && let (Some(given), Some(wanted)) = (given.innermost_struct(), wanted.innermost_struct())
            && given == wanted
            && given.has_lost_layout != wanted.has_lost_layout
        {
            let finding = fault!(
                rules::LAYOUT_LOST_IN_IMPORT @ span,
                "naga_oil imports `{}` without `@align` and `@size`, so it is another type here than in its module",
                given.name
            );
            self.record(finding.hint(PAD_WITH_MEMBERS));
        }
    }
}
