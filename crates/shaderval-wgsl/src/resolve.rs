//! Checks all of a shader's declarations but the function bodies, and gives each its view.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, Hashed, Key, Settable, imports};
use shaderval_options::WgslOptions;

use crate::check::{self, Outcome, Probe};
use crate::directives::Directives;
use crate::extensions::Extensions;
use crate::finding::renumbered;
use crate::function::FunctionView;
use crate::global::{Declared, Global};
use crate::order::sorted;
use crate::shader::{ItemId, Meaning, Shader};
use crate::types::Type;
use crate::unit::{Extent, hash_tokens};
use crate::view::{Callees, Names, Settings, Text, View};

/// Bounds the memory of a root's outcomes. Past it they are dropped, and asked for again when needed.
const MOST_OUTCOMES: usize = 1 << 16;

pub struct Resolved {
    shader: Shader,
    settings: Hashed<Settings>,
    pub extensions: Extensions,
    /// Each after those that it mentions, cycles aside.
    pub order: Arc<[ItemId]>,
    /// By item.
    declared: Arc<Vec<Declared>>,
    /// By their keys.
    structs: Arc<FxHashMap<Key, ItemId>>,
}

impl std::ops::Deref for Resolved {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        &self.shader
    }
}

/// A root has the same declarations in link after link, so it keeps the outcomes that it has had from the query.
pub struct Outcomes<'db> {
    db: &'db dyn Db,
    known: FxHashMap<Key, Arc<Outcome>>,
}

impl<'db> Outcomes<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, known: FxHashMap::default() }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.known.keys().copied()
    }

    /// A batch run frees no query's result, so it shares only what is imported.
    fn get(&mut self, view: &View<'_>, is_imported: bool) -> &Outcome {
        if self.known.len() > MOST_OUTCOMES {
            self.known.clear();
        }
        let key = Key::of(view);
        let check = || check::declaration(view, key);
        let is_shared = is_imported || self.db.work().is_long_lived;
        self.known.entry(key).or_insert_with(|| {
            if is_shared { imports::declaration(self.db, key, check) } else { Arc::new(check()) }
        })
    }
}

/// As in the linked text, each file's directives hold for all. The root's come last, and prevail.
fn directives_of(shader: &mut Shader, options: &WgslOptions) -> Directives {
    let mut directives = Directives::new(options.dialect);
    for part in shader.parts.iter().rev().filter(|part| !part.directives.is_empty()) {
        let findings = directives.add(&part.module, &part.directives);
        shader
            .findings
            .extend(findings.into_iter().map(|finding| renumbered(finding, |token| part.start + token)));
    }
    directives
}

impl Resolved {
    /// `outcomes` are for a linked shader, whose declarations recur.
    pub fn new(mut shader: Shader, options: &WgslOptions, mut outcomes: Option<&mut Outcomes<'_>>) -> Self {
        let Directives { extensions, filters, .. } = directives_of(&mut shader, options);
        let (order, cycles) = sorted(&shader);
        shader.findings.extend(cycles);
        let mut resolved = Self {
            shader,
            settings: Hashed::new(Settings { options: options.clone(), filters }),
            extensions,
            order: order.into(),
            declared: Arc::default(),
            structs: Arc::default(),
        };
        let mut declared = vec![Declared::default(); resolved.declarations.len()];
        let mut structs = FxHashMap::default();
        let mut findings = Vec::new();
        let mut buffer = Vec::new();
        for &id in &*resolved.order {
            if let Some(settled) = resolved.settled(id) {
                declared[id.get()] = settled.declared.clone();
                continue;
            }
            let view = resolved.view(id, Extent::Head, (&declared, Callees::default()), &mut buffer);
            let mut add = |outcome: &Outcome| {
                let placed = |token| {
                    let foreign =
                        outcome.foreign_structs.iter().find(|foreign| foreign.tokens.contains(token));
                    match foreign.and_then(|foreign| Some((structs.get(&foreign.key)?, foreign.tokens.start)))
                    {
                        Some((&whole, first)) => resolved.start(whole) + (token - first),
                        None => resolved.start(id) + token,
                    }
                };
                findings.extend(outcome.findings.iter().map(|finding| renumbered(finding.clone(), placed)));
            };
            let checked = match &mut outcomes {
                Some(outcomes) => {
                    let outcome = outcomes.get(&view, resolved.part(id).path.is_some());
                    add(outcome);
                    outcome.declared.clone()
                }
                None => {
                    let outcome = check::declaration(&view, Key::of(&view));
                    add(&outcome);
                    outcome.declared
                }
            };
            if matches!(&checked.global, Some(Global::Type(Type::Struct(whole))) if whole.key == checked.key)
            {
                structs.insert(checked.key, id);
            }
            declared[id.get()] = checked;
        }
        resolved.shader.findings.extend(findings);
        Self { declared: declared.into(), structs: structs.into(), ..resolved }
    }

    /// For a shader that differs from this one only inside bodies.
    pub fn with_shader(&self, shader: Shader) -> Self {
        Self {
            shader,
            settings: self.settings.clone(),
            extensions: self.extensions,
            order: Arc::clone(&self.order),
            declared: Arc::clone(&self.declared),
            structs: Arc::clone(&self.structs),
        }
    }

    pub fn options(&self) -> &WgslOptions {
        &self.settings.options
    }

    /// Stands for what the directives of all its files say.
    pub fn directives_key(&self) -> Key {
        Key::of(&(self.extensions, self.settings.filters))
    }

    pub fn declared(&self, id: ItemId) -> &Declared {
        &self.declared[id.get()]
    }

    /// The name and the id by which `--override` can set a declaration.
    pub fn override_names(&self, id: ItemId) -> impl Iterator<Item = (Settable, String)> {
        let names = match self.global(id) {
            Some(Global::Override(overridable)) => {
                [overridable.id.map(|id| id.to_string()), Some(self.name(id).to_owned())]
            }
            _ => [None, None],
        };
        names.into_iter().flatten().map(|name| (Settable::Override, name))
    }

    pub fn global(&self, id: ItemId) -> Option<&Global> {
        self.declared[id.get()].global.as_ref()
    }

    /// The declaration of the struct that has this key.
    pub fn struct_with(&self, key: Key) -> Option<ItemId> {
        self.structs.get(&key).copied()
    }

    /// For an editor. No callee's body is needed for a type.
    pub fn probe(&self, id: ItemId) -> Probe<'_> {
        let FunctionView { view, declared } = self.function_view(id, Callees::default(), &mut Vec::new());
        Probe::new(&view, declared.key)
    }

    /// `buffer` is scratch space.
    pub fn function_view<'a>(
        &'a self,
        id: ItemId,
        callees: Callees<'a>,
        buffer: &mut Vec<u8>,
    ) -> FunctionView<'a> {
        let view = self.view(id, Extent::Whole, (&self.declared, callees), buffer);
        FunctionView { view, declared: &self.declared[id.get()] }
    }

    #[inline]
    fn view<'a>(
        &'a self,
        id: ItemId,
        extent: Extent,
        (declared, callees): (&'a [Declared], Callees<'a>),
        buffer: &mut Vec<u8>,
    ) -> View<'a> {
        let sight = self.sight(id);
        let span = extent.of(sight.item);
        let key = match &self.declarations[id.get()].unit {
            Some(unit) => unit.hash(extent),
            None => hash_tokens(sight.module, span, buffer),
        };
        let mut meanings = sight.meanings;
        if span != sight.item.span {
            meanings = &meanings[..sight.mentions().take_while(|&(token, _)| token < span.end).count()];
        }
        View {
            text: Text { module: sight.module, item: sight.item, key },
            salt: self.part(id).salt,
            settings: &self.settings,
            extensions: self.extensions_for(meanings),
            names: Names::new(meanings, declared, callees),
        }
    }

    /// An extension that only unlocks names is left out unless one of them is used, so that more keys are shared.
    #[inline]
    fn extensions_for(&self, meanings: &[Meaning]) -> Extensions {
        let mut extensions = self.extensions.without_those_of_names();
        if extensions != self.extensions {
            for meaning in meanings {
                if let Meaning::Predeclared(predeclared) = meaning
                    && let Some(needed) =
                        predeclared.extension().filter(|&needed| self.extensions.contains(needed))
                {
                    extensions.insert(needed);
                }
            }
        }
        extensions
    }
}
