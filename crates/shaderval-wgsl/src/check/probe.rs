//! What the checks can tell an editor: the types and values in a declaration, even one with syntax errors.

use std::sync::OnceLock;

use shaderval_options::Dialect;
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Module, Span, StatementKind, TokenKind};

use super::attributes::Kind as Attribute;
use super::directives::{Filterable, Level};
use super::interface::{Interpolation, Sampling};
use super::native_stages::EarlyDepth;
use super::{BuiltinValue, Checker, Global, Interfaces, Operand};
use crate::extensions::{Extension, LanguageFeature};
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::types::Type;
use crate::value::Value;

#[derive(Clone)]
pub struct Known {
    pub ty: Type,
    pub value: Option<Value>,
}

impl From<Operand> for Known {
    fn from(Operand { ty, value, .. }: Operand) -> Self {
        Self { ty, value }
    }
}

impl Global {
    pub fn known(&self) -> Option<Known> {
        match self {
            Self::Constant(operand) | Self::Override(super::Override { operand, .. }) => {
                Some(operand.clone().into())
            }
            Self::Variable(super::Variable { ty, .. }) | Self::Type(ty) => {
                Some(Known { ty: ty.clone(), value: None })
            }
            Self::Function(_) | Self::Assertion => None,
        }
    }
}

/// Its places are bytes of the file, which are the same in every variant of the declaration.
pub struct Probe<'a> {
    checker: Checker<'a>,
    /// By local: the first byte of its name.
    places: Vec<usize>,
}

impl<'a> Probe<'a> {
    /// No callee's body is needed for a type.
    pub fn no_interfaces(resolved: &Resolved) -> Box<Interfaces> {
        resolved.ids().map(|_| OnceLock::new()).collect()
    }

    pub fn new(resolved: &'a Resolved, id: ItemId, interfaces: &'a Interfaces) -> Self {
        let mut checker = Checker { interfaces, ..Checker::new(resolved, id) };
        let Some(function) = resolved.function(id) else { return Self { checker, places: Vec::new() } };
        let (module, count) = (checker.module, function.local_count as usize);
        let (mut places, byte) = (vec![usize::MAX; count], |token| module.bytes_of(Span::of(token)).start);
        (checker.is_in_function, checker.body.locals) = (true, vec![None; count]);
        for (position, parameter) in function.parameters.iter().enumerate() {
            checker.body.locals[position] = checker.ty(parameter.ty).ok().map(Operand::at_run_time);
            places[position] = byte(parameter.name);
        }
        for statement in module.statements_in(resolved.item(id).span) {
            if let StatementKind::Declare(local, declaration) = &statement.kind {
                checker.body.locals[local.get()] = checker.local(*local, declaration).ok();
                places[local.get()] = byte(declaration.name);
            }
        }
        Self { checker, places }
    }

    /// The local whose name begins at this byte.
    pub fn local(&self, byte: usize) -> Option<Known> {
        let position = self.places.iter().position(|&place| place == byte)?;
        self.checker.body.locals[position].clone().map(Known::from)
    }

    fn evaluate(&mut self, id: ExpressionId) -> Option<Known> {
        self.checker.expression(id).ok().map(Known::from)
    }

    fn module(&self) -> &'a Module {
        self.checker.module
    }

    /// The name, member or number that ends with the token at this byte.
    pub fn ending_at(&mut self, byte: usize) -> Option<Known> {
        let (module, token) = (self.module(), self.module().token_after(byte));
        match module.expressions_ending_in(Span::of(token)).next() {
            Some((id, _)) => self.evaluate(id),
            None => self.skipped(token),
        }
    }

    /// The type that has the member at this byte.
    pub fn owner(&mut self, byte: usize) -> Option<Type> {
        let (module, token) = (self.module(), self.module().token_after(byte));
        let base = match module.expressions_ending_in(Span::of(token)).next().map(|(_, member)| member.kind) {
            Some(ExpressionKind::Member(base, _)) => self.evaluate(base),
            _ => self.skipped(token.checked_sub(2)?),
        };
        base.map(|base| base.ty.pointee().clone())
    }

    /// Names joined by periods, in code that the parser passed over after an error.
    fn skipped(&self, last: u32) -> Option<Known> {
        let (module, resolved, mut first) = (self.module(), self.checker.resolved, last);
        while first >= 2 && module.tokens[first as usize - 1].kind == TokenKind::Period {
            first -= 2;
        }
        let (name, byte) = (module.text_at(first), module.bytes_of(Span::of(first)).start);
        let is_named = |&&place: &&usize| place < byte && module.text_at(module.token_after(place)) == name;
        let root = match self.places.iter().rfind(is_named) {
            Some(&place) => self.local(place)?,
            None => resolved.global(resolved.ids().find(|&id| resolved.name(id) == name)?)?.known()?,
        };
        (first + 2..=last).step_by(2).try_fold(root, |base, token| {
            let members = base.ty.pointee().members();
            let (_, ty) = members.into_iter().find(|(own, _)| own == module.text_at(token))?;
            Some(Known { ty, value: None })
        })
    }
}

pub fn attribute_names(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    let standard = Attribute::ALL
        .iter()
        .take_while(move |&&kind| kind != Attribute::EarlyDepthTest || dialect == Dialect::Wgpu);
    standard.map(|kind| kind.word())
}

/// What may follow a directive's keyword, or stand in an attribute that takes words.
pub fn words_of(keyword: &str, dialect: Dialect) -> Vec<&'static str> {
    macro_rules! all {
        ($($words:ident),+) => { [$($words::ALL.iter().map(|own| own.word()).collect::<Vec<_>>()),+].concat() };
    }
    let is_wgpu = dialect == Dialect::Wgpu;
    match keyword {
        "builtin" => {
            BuiltinValue::ALL.iter().filter(|own| is_wgpu || !own.is_native()).map(|own| own.word()).collect()
        }
        "enable" => {
            Extension::ALL.iter().filter(|own| is_wgpu || !own.is_native()).map(|own| own.word()).collect()
        }
        "interpolate" => all!(Interpolation, Sampling),
        "diagnostic" => all!(Level, Filterable),
        "early_depth_test" => all!(EarlyDepth),
        "requires" => all!(LanguageFeature),
        _ => Vec::new(),
    }
}
