//! Which textures each function reads, and with which samplers. WebGPU's compatibility mode restricts that.

use std::collections::{BTreeMap, BTreeSet};

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Function, Local, TokenKind};

use crate::builtins::{Builtin, TextureCall, Typing};
use crate::global::{Global, Signature};
use crate::predeclared::Predeclared;
use crate::resolve::Resolved;
use crate::shader::{ItemId, Meaning, ResolvedItem};

/// A texture or a sampler.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handle {
    Variable(ItemId),
    Parameter(Local),
}

/// A call of a texture function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextureUse {
    pub texture: Handle,
    pub sampler: Option<Handle>,
    pub is_load: bool,
}

/// What a function does itself or through its callees.
#[derive(Clone, Default)]
pub struct TextureUses {
    pub calls: BTreeSet<TextureUse>,
    /// The name of a derivative that ends in `Fine`.
    pub fine_derivative: Option<&'static str>,
}

impl TextureUses {
    fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.fine_derivative.is_none()
    }
}

fn is_fine_derivative(builtin: &Builtin) -> bool {
    builtin.name.ends_with("Fine")
}

/// Whether a call of it shows in [`TextureUses`].
pub fn is_traced(name: &Predeclared) -> bool {
    matches!(name, Predeclared::Function(it) if is_fine_derivative(it) || matches!(it.typing, Typing::Texture(_)))
}

/// One function, whose arguments are traced to their handles.
struct Tracer<'a> {
    resolved: &'a Resolved,
    resolved_item: ResolvedItem<'a>,
    /// The parameters that are handles, and each `let` so far that names one.
    locals: BTreeMap<Local, Handle>,
}

impl<'a> Tracer<'a> {
    fn new(resolved: &'a Resolved, id: ItemId, signature: &Signature) -> Self {
        let handles = (0..).map(Local).zip(&signature.parameters).filter(|(_, ty)| ty.is_handle());
        let locals = handles.map(|(local, _)| (local, Handle::Parameter(local))).collect();
        Self { resolved, resolved_item: resolved.resolved_item(id), locals }
    }

    fn handle(&self, argument: ExpressionId) -> Option<Handle> {
        let ExpressionKind::Path(path) = self.resolved_item.module.expressions[argument].kind else {
            return None;
        };
        if let Some(local) = path.local {
            return self.locals.get(&local).copied();
        }
        let id = self.resolved_item.item_named(path.token)?;
        let is_handle = matches!(self.resolved.global(id)?, Global::Variable(it) if it.ty.is_handle());
        is_handle.then_some(Handle::Variable(id))
    }

    /// Notes a name that is the whole initializer of a local. That local is the last which is declared before it.
    fn add_name(&mut self, function: &Function, name: ExpressionId, token: u32) {
        let module = self.resolved_item.module;
        if module.kind_at(token - 1) == TokenKind::Equal
            && let Some(handle) = self.handle(name)
            && let earlier @ 1.. = module.locals_of(function).partition_point(|local| local.token < token)
        {
            self.locals.insert(Local(earlier as u32 - 1), handle);
        }
    }

    fn add_builtin(&self, builtin: &'static Builtin, arguments: &[ExpressionId], uses: &mut TextureUses) {
        if is_fine_derivative(builtin) {
            uses.fine_derivative = Some(builtin.name);
        }
        let Typing::Texture(call) = builtin.typing else { return };
        // At most a component comes before the texture and its sampler.
        let mut handles = arguments.iter().take(3).filter_map(|&argument| self.handle(argument));
        if let Some(texture) = handles.next() {
            uses.calls.insert(TextureUse {
                texture,
                sampler: handles.next(),
                is_load: call == TextureCall::Load,
            });
        }
    }

    fn add_callee(&self, of_callee: &TextureUses, arguments: &[ExpressionId], uses: &mut TextureUses) {
        let passed = |handle| match handle {
            Handle::Parameter(local) => self.handle(*arguments.get(local.get())?),
            variable => Some(variable),
        };
        uses.fine_derivative = uses.fine_derivative.or(of_callee.fine_derivative);
        uses.calls.extend(of_callee.calls.iter().filter_map(|&call| {
            Some(TextureUse {
                texture: passed(call.texture)?,
                sampler: call.sampler.and_then(passed),
                ..call
            })
        }));
    }
}

/// Traces the textures of each item.
pub fn of_all(resolved: &Resolved) -> Vec<TextureUses> {
    let mut all = vec![TextureUses::default(); resolved.declarations.len()];
    for &id in resolved.order.iter() {
        let (Some(function), Some(Global::Function(signature))) =
            (resolved.function(id), resolved.global(id))
        else {
            continue;
        };
        let adds_uses = |(_, meaning)| match meaning {
            Meaning::Predeclared(name) => is_traced(name),
            Meaning::Item(callee) => !all[callee.get()].is_empty(),
            _ => false,
        };
        if !resolved.resolved_item(id).mentions().any(adds_uses) {
            continue;
        }
        let mut tracer = Tracer::new(resolved, id, signature);
        let module = tracer.resolved_item.module;
        let mut uses = TextureUses::default();
        for expression in function.expressions.clone().map(|position| ExpressionId::from_raw(position.into()))
        {
            let (path, arguments) = match module.expressions[expression].kind {
                ExpressionKind::Call(path, arguments) => (path, arguments),
                ExpressionKind::Path(path) => {
                    tracer.add_name(function, expression, path.token);
                    continue;
                }
                _ => continue,
            };
            match tracer.resolved_item.meaning(path.token) {
                Meaning::Predeclared(Predeclared::Function(builtin)) => {
                    tracer.add_builtin(builtin, module.list(arguments), &mut uses);
                }
                Meaning::Item(callee) => {
                    tracer.add_callee(&all[callee.get()], module.list(arguments), &mut uses)
                }
                _ => {}
            }
        }
        all[id.get()] = uses;
    }
    all
}
