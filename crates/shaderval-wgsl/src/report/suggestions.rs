//! What to write in place of a name that is not declared.

use shaderval_diagnostics::{Fix, nearest};
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Span, TokenKind};

use crate::finding::{Finding, Wanted, change_to, did_you_mean};
use crate::foreign;
use crate::predeclared::Predeclared;

/// A name that is not declared, and what is around it.
pub struct UnknownName<'a> {
    /// The file, with all its branches.
    pub file: &'a Module,
    /// The file or the variant that has the name.
    pub module: &'a Module,
    pub token: u32,
    pub wanted: Wanted,
    pub dialect: Dialect,
}

impl Wanted {
    pub fn takes_item(self, item: &Item) -> bool {
        match &item.kind {
            ItemKind::Alias(_) | ItemKind::Struct(_) => matches!(self, Self::Type | Self::Callable),
            ItemKind::Function(_) => self == Self::Callable,
            ItemKind::Value(declaration) => {
                self == Self::Value || self == Self::Variable && declaration.keyword == TokenKind::Var
            }
            ItemKind::Broken => self.takes_imports(),
            ItemKind::Assert(_) => false,
        }
    }

    pub fn takes_imports(self) -> bool {
        !matches!(self, Self::Space | Self::Access | Self::Format)
    }

    pub fn takes_predeclared(self, predeclared: &Predeclared) -> bool {
        match predeclared {
            Predeclared::Type(_) | Predeclared::Generator(_) => matches!(self, Self::Type | Self::Callable),
            Predeclared::Function(_) => self == Self::Callable,
            Predeclared::Space(_) => self == Self::Space,
            Predeclared::Access(_) => self == Self::Access,
            Predeclared::Format(_) => self == Self::Format,
            Predeclared::Constant(..) | Predeclared::Unknown => self == Self::Value,
        }
    }
}

impl<'a> UnknownName<'a> {
    fn text(&self) -> &'a str {
        self.module.text_at(self.token)
    }

    /// The names that the file declares or imports, under any condition.
    fn globals(&self, is_wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = &'a str> {
        let file = self.file;
        let items = file
            .items
            .iter()
            .filter(move |item| is_wanted(item))
            .filter_map(|item| Some(file.text_at(item.name?)));
        items.chain(file.imports.iter().map(|import| file.imported_name(import)))
    }

    /// The locals in scope at the name, in `module`, which is the file or its variant.
    fn locals(&self, module: &'a Module) -> impl Iterator<Item = &'a str> {
        let token = module.token_after(self.module.bytes_of(Span::of(self.token)).start);
        let function = module.item_from(token).and_then(Item::function);
        function
            .into_iter()
            .flat_map(move |function| module.locals_at(function, token))
            .map(|local| module.text_at(local.token))
    }

    fn is_declared_somewhere(&self, name: &str) -> bool {
        self.globals(|_| true).chain(self.locals(self.file)).any(|known| known == name)
    }

    /// Adds what needs no search: a name of HLSL or GLSL, or one that features switch off.
    pub fn translated(&self, finding: Box<Finding>) -> Box<Finding> {
        let name = self.text();
        if !self.file.regions.is_empty() && self.is_declared_somewhere(name) {
            return finding.hint("these features may switch it off");
        }
        let at = finding.at;
        let may_be_type = matches!(self.wanted, Wanted::Type | Wanted::Callable);
        if let Some(ty) = foreign::type_named(name).filter(|_| may_be_type) {
            let is_hidden = ty.name.split(['<', '>']).any(|word| self.is_declared_somewhere(word));
            // Under other features, a wildcard may import either name.
            let is_safe = ty.is_exact && !is_hidden && self.file.wildcards.is_empty();
            let fix = Fix { is_safe, ..change_to(at, &ty.name) };
            return finding.hint(format!("WGSL calls it `{}`", ty.name)).fix(fix);
        }
        if let Some(function) = foreign::function_named(name).filter(|_| self.wanted == Wanted::Callable) {
            return finding.hint(format!("WGSL calls it `{function}`")).fix(change_to(at, function));
        }
        let advice = if self.wanted == Wanted::Type {
            foreign::advice_for_type(name)
        } else {
            foreign::advice_for_value(name)
        };
        match advice {
            Some(advice) => finding.hint(advice),
            None => finding,
        }
    }

    /// Suggests the nearest name of the kind that the place needs.
    pub fn with_nearest(&self, finding: Box<Finding>) -> Box<Finding> {
        let wanted = self.wanted;
        let locals = self.locals(self.module).filter(|_| wanted == Wanted::Value);
        let globals = self.globals(|item| wanted.takes_item(item)).filter(|_| wanted.takes_imports());
        let is_wanted = |name: &&str| {
            Predeclared::named(name, self.dialect).is_some_and(|known| wanted.takes_predeclared(known))
        };
        let predeclared = Predeclared::names(self.dialect).filter(is_wanted);
        let foreign_types = foreign::COMMON_TYPES.into_iter().filter(|_| wanted == Wanted::Type);
        let candidates = locals.chain(globals).chain(predeclared).chain(foreign_types);
        let Some(near) = nearest(self.text(), candidates.filter(|&known| known != self.text())) else {
            return finding;
        };
        match foreign::type_named(near)
            .filter(|_| !self.is_declared_somewhere(near) && foreign::COMMON_TYPES.contains(&near))
        {
            Some(ty) => did_you_mean(finding, &ty.name),
            None => did_you_mean(finding, near),
        }
    }
}
