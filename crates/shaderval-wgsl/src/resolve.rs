//! Orders a module's declarations, checks all but the function bodies, and gives each a key.

use std::sync::Arc;

use shaderval_db::Key;
use shaderval_db::options::WgslOptions;
use shaderval_wgsl_syntax::{Function, Item, ItemKind, Module, Span, TokenKind};

use crate::check::{Checker, Filters, Global};
use crate::extensions::Extensions;
use crate::finding::Finding;
use crate::predeclared::{PREDECLARED, Predeclared};
use crate::rules;

/// A position in [`Module::items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub u32);

impl ItemId {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// What a name means where no local hides it.
#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown,
    Item(ItemId),
    Predeclared(&'static Predeclared),
}

pub struct Resolved {
    pub module: Arc<Module>,
    pub options: WgslOptions,
    pub extensions: Extensions,
    pub filters: Filters,
    meanings: Vec<Meaning>,
    /// Each after those that it mentions, cycles aside.
    pub order: Vec<ItemId>,
    /// By item. `None` if it is faulty.
    pub globals: Vec<Option<Global>>,
    /// By item: a hash of all that its users can see of it.
    keys: Vec<Key>,
    /// A hash of the directives and options.
    context: Key,
    pub findings: Vec<Finding>,
}

impl Resolved {
    pub fn new(module: Arc<Module>, options: &WgslOptions) -> Self {
        let count = module.items.len();
        let mut resolved = Self {
            meanings: vec![Meaning::Unknown; module.names.len()],
            module,
            options: options.clone(),
            extensions: Extensions::default(),
            filters: Filters::default(),
            order: Vec::with_capacity(count),
            globals: vec![None; count],
            keys: vec![Key(0); count],
            context: Key(0),
            findings: Vec::new(),
        };
        let mut checker = Checker::new(&resolved);
        let directives = checker.directives();
        resolved.findings = checker.findings;
        (resolved.extensions, resolved.filters) = directives;
        resolved.context = Key::of(&(directives, options));
        resolved.declare();
        resolved.sort();
        let mut buffer = Vec::new();
        for position in 0..count {
            let id = resolved.order[position];
            let mut checker = Checker::new(&resolved);
            let global = checker.item(id).ok();
            let findings = checker.findings;
            let end =
                resolved.function(id).map_or(resolved.item(id).span.end, |function| function.body_start);
            buffer.clear();
            buffer.push(global.is_some().into());
            resolved.keys[id.get()] = resolved.key(id, end, &mut buffer, |_| None);
            resolved.globals[id.get()] = global;
            resolved.findings.extend(findings);
        }
        resolved
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.globals.len() as u32).map(ItemId)
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.module.items[id.get()]
    }

    pub fn name(&self, id: ItemId) -> &str {
        self.item(id).name.map_or("", |name| self.module.text_at(name))
    }

    pub fn name_span(&self, id: ItemId) -> Span {
        self.item(id).name.map_or(self.item(id).span, Span::of)
    }

    pub fn function(&self, id: ItemId) -> Option<&Function> {
        if let ItemKind::Function(function) = &self.item(id).kind { Some(function) } else { None }
    }

    pub fn global(&self, id: ItemId) -> Option<&Global> {
        self.globals[id.get()].as_ref()
    }

    #[inline]
    pub fn meaning(&self, token: u32) -> Meaning {
        self.meanings[self.module.name_at(token).get()]
    }

    pub fn item_named(&self, token: u32) -> Option<ItemId> {
        if let Meaning::Item(id) = self.meaning(token) { Some(id) } else { None }
    }

    pub fn item_around(&self, token: u32) -> Option<ItemId> {
        let position = self.module.items.partition_point(|item| item.span.end <= token);
        self.module
            .items
            .get(position)
            .filter(|item| item.span.start <= token)
            .map(|_| ItemId(position as u32))
    }

    /// The items that this one names, each with the first token that does.
    pub fn mentioned(&self, id: ItemId) -> impl Iterator<Item = (u32, ItemId)> {
        self.item(id).mentions.iter().filter_map(|&token| Some((token, self.item_named(token)?)))
    }

    /// A hash of all that the check of a function's body reads. `interface` hashes a callee's.
    pub fn body_key(
        &self,
        id: ItemId,
        buffer: &mut Vec<u8>,
        interface: impl Fn(ItemId) -> Option<Key>,
    ) -> Key {
        buffer.clear();
        buffer.extend(self.keys[id.get()].0.to_le_bytes());
        self.key(id, self.item(id).span.end, buffer, interface)
    }

    /// Hashes `buffer`, the item's tokens before `end`, and the keys of what they name.
    fn key(
        &self,
        id: ItemId,
        end: u32,
        buffer: &mut Vec<u8>,
        interface: impl Fn(ItemId) -> Option<Key>,
    ) -> Key {
        let text = self.module.text.as_bytes();
        for token in &self.module.tokens[self.item(id).span.start as usize..end as usize] {
            buffer.push(token.kind as u8);
            if matches!(token.kind, TokenKind::Identifier | TokenKind::Reserved | TokenKind::Number) {
                buffer.extend_from_slice(&text[token.start as usize..token.end as usize]);
                buffer.push(0xFF);
            }
        }
        buffer.push(0xFF);
        for (_, mentioned) in self.mentioned(id).filter(|&(token, _)| token < end) {
            buffer.extend(
                (self.keys[mentioned.get()].0 ^ interface(mentioned).map_or(0, |key| key.0)).to_le_bytes(),
            );
        }
        buffer.extend(self.context.0.to_le_bytes());
        Key::of_bytes(buffer)
    }

    fn declare(&mut self) {
        let module = &*self.module;
        for (id, token) in self.ids().filter_map(|id| Some((id, module.items[id.get()].name?))) {
            if let Some(first) = self.item_named(token) {
                let message = format!("`{}` is already declared", module.text_at(token));
                let mut finding = Finding::new(&rules::REDECLARATION, Span::of(token), message);
                finding.relate(self.name_span(first), "first declared here");
                self.findings.push(finding);
            } else {
                self.meanings[module.name_at(token).get()] = Meaning::Item(id);
            }
        }
        for &token in module.items.iter().flat_map(|item| &item.mentions) {
            if let meaning @ Meaning::Unknown = &mut self.meanings[module.name_at(token).get()] {
                *meaning =
                    PREDECLARED.get(module.text_at(token)).map_or(Meaning::Unknown, Meaning::Predeclared);
            }
        }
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
        // Each item with the number of its mentions that have been followed.
        let mut path: Vec<(ItemId, usize)> = Vec::new();
        for root in self.ids() {
            if states[root.get()] == State::Unseen {
                states[root.get()] = State::OnPath(0);
                path.push((root, 0));
            }
            while let Some((id, followed)) = path.last_mut() {
                let Some(&token) = self.item(*id).mentions.get(*followed) else {
                    states[id.get()] = State::Done;
                    self.order.push(*id);
                    path.pop();
                    continue;
                };
                *followed += 1;
                let Some(next) = self.item_named(token) else { continue };
                match states[next.get()] {
                    State::Unseen => {
                        states[next.get()] = State::OnPath(path.len());
                        path.push((next, 0));
                    }
                    State::OnPath(start) => self.findings.push(self.cycle(&path[start..])),
                    State::Done => {}
                }
            }
        }
    }

    fn cycle(&self, path: &[(ItemId, usize)]) -> Finding {
        let first = path[0].0;
        let mut finding = Finding::new(
            &rules::CYCLE,
            self.name_span(first),
            format!("`{}` depends on itself", self.name(first)),
        );
        for &(id, followed) in path.iter().take(20) {
            let token = self.item(id).mentions[followed - 1];
            finding.relate(
                Span::of(token),
                format!("`{}` uses `{}` here", self.name(id), self.module.text_at(token)),
            );
        }
        finding
    }
}
