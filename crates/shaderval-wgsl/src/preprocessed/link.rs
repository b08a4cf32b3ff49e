//! Gathers the declarations of a root of naga_oil and its modules.
//!
//! naga_oil compiles all of each module that is used. A module that had no fault is not gathered whole again while it and
//! its imports keep their forms.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::nearest;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Name, Span, TokenKind};

use super::form::{Bound, Foreign};
use super::modules::{Modules, Node, NodeId};
use crate::finding::{Finding, renumbered};
use crate::rules;
use crate::shader::{Declaration, ItemId, Meaning, Part, Shader, Use};

/// What the links of one root have learnt.
#[derive(Default)]
pub struct SoundModules {
    known: FxHashSet<Key>,
    /// Those that the last link gathered whole.
    tried: Vec<(NodeId, Key)>,
}

impl SoundModules {
    /// `faulty` are the nodes in which the last link's check found something.
    pub fn learn(&mut self, faulty: &FxHashSet<u32>) {
        self.known.extend(
            self.tried.iter().filter(|(node, _)| !faulty.contains(&(*node as u32))).map(|&(_, key)| key),
        );
    }
}

/// A node's number is also that of its part.
struct Linker<'a> {
    nodes: &'a [Node],
    shader: Shader,
    /// By node: where its items begin in `ids`.
    first_ids: Vec<usize>,
    ids: Vec<Option<ItemId>>,
    /// The declarations before this one have their meanings.
    followed: usize,
}

pub fn link(modules: &Modules, sound: &mut SoundModules) -> Shader {
    let nodes = &modules.nodes[..];
    let mut linker = Linker::new(nodes);
    linker.include_all(0);
    linker.shader.first_unused = Some(ItemId(linker.followed as u32));
    // Each file's directives hold for all.
    let directing = nodes.iter().filter(|node| !node.form.source.module.directives.is_empty());
    let directives = Key::of(&directing.map(|node| node.form.key).collect::<Vec<_>>());
    sound.tried.clear();
    for (id, node) in nodes.iter().enumerate().skip(1) {
        let key = node.instance.map(|instance| Key::of(&(instance, directives)));
        if key.is_none_or(|key| !sound.known.contains(&key)) {
            sound.tried.extend(key.map(|key| (id, key)));
            linker.include_all(id);
        }
    }
    let mut shader = linker.shader;
    if let Some((node, token)) = modules.circle {
        let at = Span::of(shader.parts[node].start + token);
        shader.findings.push(
            *fault!(rules::IMPORT_CIRCLE @ at, "this module imports itself, directly or through others"),
        );
    }
    shader
}

impl<'a> Linker<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let mut shader = Shader::default();
        let mut first_ids = Vec::with_capacity(nodes.len());
        let mut count = 0;
        shader.parts.reserve(nodes.len());
        for (node, file) in nodes.iter().zip(0..) {
            let module = &node.form.source.module;
            shader.add_part(Part {
                file,
                path: node.path.clone(),
                salt: node.salt,
                ..Part::root(Arc::clone(module))
            });
            let start = shader.parts[file as usize].start;
            shader.findings.extend(
                node.form.findings.iter().map(|finding| renumbered(finding.clone(), |token| start + token)),
            );
            first_ids.push(count);
            count += module.items.len();
        }
        shader.declarations.reserve(count);
        shader.meanings.reserve(4 * count);
        Self { nodes, shader, first_ids, ids: vec![None; count], followed: 0 }
    }

    fn include_all(&mut self, node: NodeId) {
        for position in 0..self.nodes[node].form.source.module.items.len() as u32 {
            self.include(node, position, self.shader.parts[node].first_use);
        }
        while let Some(declaration) = self.shader.declarations.get_mut(self.followed) {
            declaration.first_meaning = self.shader.meanings.len() as u32;
            let node = declaration.part as NodeId;
            let module = &*self.nodes[node].form.source.module;
            for &token in module.mentions_of(&module.items[declaration.position as usize]) {
                let meaning = self.meaning(node, module.name_at(token), token);
                self.shader.meanings.push(meaning);
            }
            self.followed += 1;
        }
    }

    #[inline]
    fn include(&mut self, node: NodeId, position: u32, first_use: Option<Use>) -> ItemId {
        *self.ids[self.first_ids[node] + position as usize].get_or_insert_with(|| {
            let unit = self.nodes[node].form.source.whole_unit(position);
            let part = &mut self.shader.parts[node];
            part.first_use = part.first_use.or(first_use).filter(|_| node != 0);
            self.shader.declarations.push(Declaration {
                settled: None,
                part: node as u32,
                position,
                first_meaning: 0,
                unit,
                first_use,
            });
            ItemId(self.shader.declarations.len() as u32 - 1)
        })
    }

    /// Of a name in the declaration that is being followed. Includes what it names.
    #[inline]
    fn meaning(&mut self, node: NodeId, name: Name, token: u32) -> Meaning {
        let nodes = self.nodes;
        let form = &*nodes[node].form;
        let start = self.shader.parts[node].start;
        let how = Use { user: ItemId(self.followed as u32), token: start + token, import: None };
        let foreign = match &form.names[name.get()] {
            Some(Bound::Imported(foreign)) => foreign,
            &Some(Bound::Own(position)) => return Meaning::Item(self.include(node, position, Some(how))),
            &Some(Bound::Undeclared(meaning)) => return meaning,
            None => return Meaning::Unknown,
        };
        let how = Use { import: foreign.import.map(|import| start + import), ..how };
        if let Ok(holder) = nodes[node].uses[foreign.module]
            && let Some(positions) =
                nodes[holder].form.source.items.get(&form.source.module.text[foreign.name.clone()])
        {
            return Meaning::Item(self.include(holder, positions[0], Some(how)));
        }
        self.report(node, foreign, how, token);
        Meaning::Reported
    }

    /// At the path that leads nowhere, which may be in an import.
    #[cold]
    fn report(&mut self, node: NodeId, foreign: &Foreign, how: Use, token: u32) {
        let form = &self.nodes[node].form;
        let finding = match &self.nodes[node].uses[foreign.module] {
            Err(cause) => cause.clone(),
            // A syntax error may have hidden the declaration.
            &Ok(holder) if self.nodes[holder].form.source.module.may_lack_items => {
                let part = &mut self.shader.parts[holder];
                part.first_use = part.first_use.or(Some(how));
                return;
            }
            &Ok(holder) => {
                let name = &form.source.module.text[foreign.name.clone()];
                undeclared(&self.nodes[holder], &form.used[foreign.module].import_path, name)
            }
        };
        let finding = match how.import {
            Some(import) if form.source.module.kind_at(token) == TokenKind::Qualified => {
                finding.at(Span::of(how.token)).related("its module is imported here", Span::of(import))
            }
            Some(import) => finding.at(Span::of(import)).related("used here", Span::of(how.token)),
            None => finding.at(Span::of(how.token)),
        };
        self.shader.findings.push(*finding);
    }
}

fn undeclared(holder: &Node, import_path: &str, name: &str) -> Box<Finding> {
    let source = &holder.form.source;
    let finding = fault!(rules::MISSING_DECLARATION, "`{}` declares no `{}`", import_path, name);
    if source.imports.contains_key(name) {
        finding.hint("it imports one, but imports are not passed on")
    } else if source.module.origins.as_ref().is_some_and(|origins| origins.has_word(name)) {
        finding.hint("these definitions may switch it off")
    } else if let Some(near) = nearest(name, source.items.keys().map(|name| &**name)) {
        finding.hint(format!("did you mean `{near}`?"))
    } else {
        finding
    }
}
