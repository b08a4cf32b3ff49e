//! Orders a shader's declarations, checks all but the function bodies, and gives each a key.

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_options::WgslOptions;
use shaderval_wgsl_syntax::Span;

use crate::check::{Checker, Filters, Global};
use crate::extensions::Extensions;
use crate::finding::Finding;
use crate::finding::FindingExt;
use crate::rules;
use crate::shader::{ItemId, Meaning, Shader};
use crate::types::Type;
use crate::unit::{Extent, hash_tokens};

pub struct Resolved {
    shader: Shader,
    pub options: WgslOptions,
    pub extensions: Extensions,
    pub filters: Filters,
    /// Each after those that it mentions, cycles aside.
    pub order: Vec<ItemId>,
    /// By item. `None` if it is faulty.
    pub globals: Vec<Option<Global>>,
    /// By item: a hash of all that its users can see of it.
    keys: Vec<Key>,
    structs: FxHashMap<Key, ItemId>,
    /// A hash of the directives and options.
    context: Key,
    pub findings: Vec<Finding>,
}

impl std::ops::Deref for Resolved {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        &self.shader
    }
}

impl Resolved {
    pub fn new(mut shader: Shader, options: &WgslOptions) -> Self {
        let count = shader.declarations.len();
        let mut resolved = Self {
            findings: std::mem::take(&mut shader.findings),
            shader,
            options: options.clone(),
            extensions: Extensions::default(),
            filters: Filters::default(),
            order: Vec::with_capacity(count),
            globals: vec![None; count],
            keys: vec![Key(0); count],
            structs: FxHashMap::default(),
            context: Key(0),
        };
        resolved.apply_directives();
        resolved.sort();
        let mut buffer = Vec::new();
        for position in 0..count {
            resolved.check(resolved.order[position], &mut buffer);
        }
        resolved
    }

    /// As in the linked text, each file's directives hold for all. The root's come last, and prevail.
    fn apply_directives(&mut self) {
        let (mut extensions, mut filters, mut findings) =
            (Extensions::of(self.options.dialect), Filters::default(), Vec::new());
        for part in self.parts.iter().rev().filter(|part| !part.directives.is_empty()) {
            let mut checker = Checker::outside_items(self, &part.module);
            checker.directives(&part.directives, &mut extensions, &mut filters);
            findings.extend(
                checker.findings.into_iter().map(|finding| finding.moved(|token| part.start + token)),
            );
        }
        self.findings.extend(findings);
        (self.extensions, self.filters) = (extensions, filters);
        self.context = Key::of(&(extensions.without_those_of_names(), filters, &self.options));
    }

    fn check(&mut self, id: ItemId, buffer: &mut Vec<u8>) {
        let key = self.key(id, Extent::Head, buffer, |_| None);
        self.keys[id.get()] = key;
        let (unit, mut found) = (self.shader.declarations[id.get()].unit.as_deref(), Vec::new());
        let global = unit.and_then(|unit| unit.recall(key)).or_else(|| {
            let mut checker = Checker::new(self, id);
            let (global, findings) = (checker.item().ok(), checker.findings);
            if let (Some(unit), Some(global), []) = (unit, &global, &findings[..]) {
                unit.remember(key, global);
            }
            found = findings;
            global
        });
        let start = self.shader.part(id).start;
        self.findings
            .extend(found.into_iter().map(|finding| finding.moved(|token| start.wrapping_add(token))));
        if matches!(&global, Some(Global::Type(Type::Struct(whole))) if whole.key == key) {
            self.structs.insert(key, id);
        }
        self.globals[id.get()] = global;
    }

    pub fn global(&self, id: ItemId) -> Option<&Global> {
        self.globals[id.get()].as_ref()
    }

    pub fn key_of(&self, id: ItemId) -> Key {
        self.keys[id.get()]
    }

    /// The first token of the declaration of the struct that has this key.
    pub fn start_of_struct(&self, key: Key) -> u32 {
        self.structs.get(&key).map_or(0, |&id| self.start(id))
    }

    /// A hash of the item's tokens, and of all that their check reads. `interface` hashes a callee's.
    pub fn key(
        &self,
        id: ItemId,
        extent: Extent,
        buffer: &mut Vec<u8>,
        interface: impl Fn(ItemId) -> Option<Key>,
    ) -> Key {
        let (declaration, sight) = (&self.declarations[id.get()], self.sight(id));
        let tokens = match &declaration.unit {
            Some(unit) => unit.hash(extent),
            None => hash_tokens(sight.module, sight.item, extent, buffer),
        };
        buffer.clear();
        buffer.extend_from_slice(&tokens.0.to_le_bytes());
        buffer.extend_from_slice(&self.context.0.to_le_bytes());
        buffer.extend_from_slice(&self.part(id).salt.0.to_le_bytes());
        let end = extent.end(sight.item);
        for (_, meaning) in sight.mentions().take_while(|&(token, _)| token < end) {
            match meaning {
                Meaning::Item(other) => {
                    buffer.push(self.globals[other.get()].is_some().into());
                    let key = self.keys[other.get()].0 ^ interface(other).map_or(0, |key| key.0);
                    buffer.extend_from_slice(&key.to_le_bytes());
                }
                Meaning::Unknown => buffer.push(2),
                Meaning::Reported => buffer.push(3),
                Meaning::Predeclared(predeclared) => buffer.push(
                    4 + u8::from(predeclared.extension().is_some_and(|own| self.extensions.contains(own))),
                ),
            }
        }
        // A body's check reads its own signature, which may be faulty only because of a cycle.
        buffer.push(self.globals[id.get()].is_some().into());
        Key::of_bytes(buffer)
    }

    /// Depth first, without recursion.
    fn sort(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            OnPath(usize),
            Done,
        }
        let mut states = vec![State::Unseen; self.globals.len()];
        // Each item with the number of its mentions that have been followed, and what they all mean.
        let mut path: Vec<(ItemId, usize, &[Meaning])> = Vec::new();
        for root in self.shader.ids() {
            if states[root.get()] == State::Unseen {
                states[root.get()] = State::OnPath(0);
                path.push((root, 0, self.shader.sight(root).meanings));
            }
            while let Some((id, followed, meanings)) = path.last_mut() {
                let Some(&meaning) = meanings.get(*followed) else {
                    states[id.get()] = State::Done;
                    self.order.push(*id);
                    path.pop();
                    continue;
                };
                *followed += 1;
                let Meaning::Item(next) = meaning else { continue };
                match states[next.get()] {
                    State::Unseen => {
                        states[next.get()] = State::OnPath(path.len());
                        path.push((next, 0, self.shader.sight(next).meanings));
                    }
                    State::OnPath(start) => self.findings.push(cycle(&self.shader, &path[start..])),
                    State::Done => {}
                }
            }
        }
    }
}

fn cycle(shader: &Shader, path: &[(ItemId, usize, &[Meaning])]) -> Finding {
    let first = path[0].0;
    let mut finding = crate::finding::worded(
        &rules::CYCLE,
        shader.name_span(first),
        format!("`{}` depends on itself", shader.name(first)),
    );
    for &(id, followed, _) in path.iter().take(20) {
        let sight = shader.sight(id);
        let token = shader.part(id).start + sight.module.mentions_of(sight.item)[followed - 1];
        finding
            .relate(Span::of(token), format!("`{}` uses `{}` here", shader.name(id), shader.text_at(token)));
    }
    finding
}
