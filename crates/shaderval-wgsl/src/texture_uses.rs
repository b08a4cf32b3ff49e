//! Which textures each function reads, and with which samplers. WebGPU's compatibility mode restricts that.

use std::collections::BTreeSet;

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Local, Path};

use crate::builtins::{Builtin, TextureCall, Typing};
use crate::global::Global;
use crate::predeclared::Predeclared;
use crate::resolve::Resolved;
use crate::shader::{ItemId, Meaning, Sight};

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
    sight: Sight<'a>,
    id: ItemId,
}

impl Tracer<'_> {
    fn handle(&self, argument: ExpressionId) -> Option<Handle> {
        let expressions = &self.sight.module.expressions;
        let mut expression = &expressions[argument];
        // A `let` names an earlier one at most, so this ends.
        loop {
            let ExpressionKind::Path(Path { token, local, .. }) = expression.kind else { return None };
            let Some(local) = local else {
                let id = self.sight.item_named(token)?;
                let is_handle =
                    matches!(self.resolved.global(id)?, Global::Variable(it) if it.ty.is_handle());
                return is_handle.then_some(Handle::Variable(id));
            };
            let Global::Function(signature) = self.resolved.global(self.id)? else { return None };
            if let Some(ty) = signature.parameters.get(local.get()) {
                return ty.is_handle().then_some(Handle::Parameter(local));
            }
            expression = &expressions[self.initializer(local)?];
        }
    }

    /// That of a local, if it is only a name, as in `let a = b;`.
    fn initializer(&self, local: Local) -> Option<ExpressionId> {
        let (module, function) = (self.sight.module, self.sight.item.function()?);
        let declared = module.locals_of(function)[local.get()].token;
        let end = (declared..self.sight.item.span.end).find(|&token| module.text_at(token) == ";")?;
        let is_name = module.text_at(end - 2) == "=";
        is_name.then(|| self.expressions().find(|&id| module.expressions[id].span.start == end - 1))?
    }

    fn expressions(&self) -> impl Iterator<Item = ExpressionId> + use<> {
        let positions = self.sight.item.function().map_or(0..0, |function| function.expressions.clone());
        positions.map(|position| ExpressionId::from_raw(position.into()))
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

/// By item.
pub fn of_all(resolved: &Resolved) -> Vec<TextureUses> {
    let mut all = vec![TextureUses::default(); resolved.declarations.len()];
    for &id in resolved.order.iter() {
        let tracer = Tracer { resolved, sight: resolved.sight(id), id };
        let module = tracer.sight.module;
        let mut uses = TextureUses::default();
        for expression in tracer.expressions() {
            let ExpressionKind::Call(path, arguments) = module.expressions[expression].kind else { continue };
            match tracer.sight.meaning(path.token) {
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
