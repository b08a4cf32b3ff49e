//! What the checks can tell an editor: the types and values in a declaration, even one with syntax errors.

use shaderval_engine::Key;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Module, Span, StatementKind};

use super::attributes::Kind as Attribute;
use super::checker::Checker;
use super::interface::DepthMode;
use super::native_stages::EarlyDepth;
use crate::extensions::{Extension, LanguageFeature};
use crate::filters::{Filterable, Level};
use crate::global::{Global, Operand, Override, Variable};
use crate::types::{BuiltinValue, Interpolation, Sampling, Type};
use crate::value::Value;
use crate::view::View;
use crate::words::Words;

/// What the editor learns about an expression.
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
            Self::Constant(operand) | Self::Override(Override { operand, .. }) => {
                Some(operand.clone().into())
            }
            Self::Variable(Variable { ty, .. }) | Self::Type(ty) => {
                Some(Known { ty: ty.clone(), value: None })
            }
            Self::Function(_) | Self::Assertion => None,
        }
    }
}

/// Its places are bytes of the file, which are the same in every variant of the declaration.
pub struct Probe<'a> {
    checker: Checker<'a>,
}

impl<'a> Probe<'a> {
    /// `key` is that of the declaration's head.
    pub(crate) fn new(view: &View<'a>, key: Key) -> Self {
        let mut checker = Checker::new(view, key);
        let Some(function) = view.text.item.function() else { return Self { checker } };
        checker.is_in_function = true;
        checker.body.locals = vec![None; function.locals.len()];
        for (position, parameter) in function.parameters.iter().enumerate() {
            checker.body.locals[position] = checker.ty(parameter.ty).ok().map(Operand::at_run_time);
        }
        for statement in checker.module.statements_in(view.text.item.span) {
            if let StatementKind::Declare(local, declaration) = &statement.kind {
                checker.body.locals[local.get()] = checker.local(*local, declaration).ok();
            }
        }
        Self { checker }
    }

    fn module(&self) -> &'a Module {
        self.checker.module
    }

    /// The declaration's token that begins at a byte.
    fn token_at(&self, byte: usize) -> Option<u32> {
        let token = self.module().token_after(byte);
        let is_there = self.module().bytes_of(Span::of(token)).start <= byte;
        (is_there && self.checker.view.text.item.span.contains(token)).then_some(token)
    }

    /// The local that is declared or named at this byte.
    pub fn local(&self, byte: usize) -> Option<Known> {
        let declared = self.module().local_at(self.token_at(byte)?)?.token;
        let locals = self.module().locals_of(self.checker.view.text.item.function()?);
        // A declaration's initializer holds no other, so they are in the order of their names.
        let position = locals.binary_search_by_key(&declared, |local| local.token).ok()?;
        self.checker.body.locals[position].clone().map(Known::from)
    }

    fn evaluate(&mut self, id: ExpressionId) -> Option<Known> {
        let operand = self.checker.expression(id);
        self.checker.findings.clear();
        operand.ok().map(Known::from)
    }

    /// The name, member or number that ends with the token at this byte.
    pub fn ending_at(&mut self, byte: usize) -> Option<Known> {
        let (id, _) = self.module().expressions_ending_in(Span::of(self.token_at(byte)?)).next()?;
        self.evaluate(id)
    }

    /// The type that has the member at this byte.
    pub fn owner(&mut self, byte: usize) -> Option<Type> {
        let (_, member) = self.module().expressions_ending_in(Span::of(self.token_at(byte)?)).next()?;
        let ExpressionKind::Member(base, _) = member.kind else { return None };
        self.type_of(base)
    }

    /// An element's type is known even where its index is wrong.
    fn type_of(&mut self, id: ExpressionId) -> Option<Type> {
        let known = self.evaluate(id).map(|known| known.ty.pointee().clone());
        known.or_else(|| match self.module().expressions[id].kind {
            ExpressionKind::Index(base, _) => Some(self.type_of(base)?.indexed()?.0),
            _ => None,
        })
    }
}

pub fn attribute_names(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    let standard = Attribute::ALL
        .iter()
        .take_while(move |&&kind| kind != Attribute::EarlyDepthTest || dialect == Dialect::Wgpu);
    standard.map(|kind| kind.word())
}

/// What may follow a directive's keyword, or stand at a position in an attribute that takes words.
pub fn words_of(keyword: &str, position: usize, dialect: Dialect) -> Vec<&'static str> {
    fn all<T: Words>(is_native: impl Fn(T) -> bool, dialect: Dialect) -> Vec<&'static str> {
        let known = T::all().iter().copied().filter(|&word| dialect == Dialect::Wgpu || !is_native(word));
        known.map(T::spelling).collect()
    }
    match (keyword, position) {
        ("enable", _) => all(Extension::is_native, dialect),
        ("requires", _) => LanguageFeature::spellings().collect(),
        ("builtin", 0) => all(BuiltinValue::is_native, dialect),
        ("builtin", 1) => DepthMode::spellings().collect(),
        ("interpolate", 0) => all(|kind: Interpolation| kind == Interpolation::PerVertex, dialect),
        ("interpolate", 1) => Sampling::spellings().collect(),
        ("diagnostic", 0) => Level::spellings().collect(),
        ("diagnostic", 1) => Filterable::spellings().collect(),
        ("early_depth_test", 0) => EarlyDepth::spellings().collect(),
        _ => Vec::new(),
    }
}
