//! Checks all of a shader's declarations but the function bodies, and gives each its view.

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_options::{Dialect, WgslOptions};

use crate::check::{self, Outcome, Probe};
use crate::directives::Directives;
use crate::finding::{Detail, Finding, renumbered};
use crate::function::FunctionView;
use crate::global::{Declared, Global};
use crate::interface::Trigger;
use crate::naga::Trait;
use crate::order::sorted;
use crate::shader::{ItemId, Meaning, Shader};
use crate::summary::Summary;
use crate::types::Type;
use crate::unit::{Extent, hash_item};
use crate::view::{Seen, Settings, Surroundings, Text, View};

/// A shader whose names are resolved, and whose declarations are checked but for the functions' bodies.
pub struct Resolved {
    shader: Shader,
    options: WgslOptions,
    pub settings: Settings,
    /// Each after those that it mentions, cycles aside.
    pub order: Vec<ItemId>,
    /// What the check of each item's head found.
    declared: Vec<Declared>,
    /// The structs, by their keys.
    structs: FxHashMap<Key, ItemId>,
}

impl std::ops::Deref for Resolved {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        &self.shader
    }
}

/// As in the linked text, each file's directives hold for all. The root's come last, and prevail.
fn directives_of(shader: &mut Shader, options: &WgslOptions) -> Directives {
    let mut directives = Directives::new(options);
    for part in shader.parts.iter().rev().filter(|part| !part.directives.is_empty()) {
        let findings = directives.add(&part.module, &part.directives);
        shader
            .findings
            .extend(findings.into_iter().map(|finding| renumbered(finding, |token| part.start + token)));
    }
    directives
}

impl Resolved {
    pub fn new(mut shader: Shader, options: &WgslOptions) -> Self {
        let is_composed = shader.first_unused.is_some();
        let mut settings = Settings { is_composed, ..directives_of(&mut shader, options).settings };
        // The linker has resolved and checked its declarations before they come here.
        let is_one_text = shader.declarations.iter().all(|declaration| declaration.unit.is_none());
        if settings.dialect == Dialect::Wgpu
            && Trait::RedeclaresTypes.is_lacking_in(settings.naga)
            && is_one_text
        {
            shader.restore_predeclared_types();
        }
        // While derivatives count, the analysis always runs. Otherwise typing the first would change every function's key.
        settings.skips_uniformity = settings.filters.severity(Trigger::Derivative).is_none()
            && !shader.may_need_uniformity(settings.filters);
        let (order, cycles) = sorted(&shader);
        shader.findings.extend(cycles);
        let declared = vec![Declared::default(); shader.declarations.len()];
        let mut resolved = Self {
            shader,
            options: options.clone(),
            settings,
            order: Vec::new(),
            declared,
            structs: FxHashMap::default(),
        };
        let mut buffer = Vec::new();
        for &id in &order {
            let (findings, declared) = match &resolved.declarations[id.get()].checks {
                Some(checks) => (resolved.placed(id, &checks.outcome), checks.outcome.declared.clone()),
                None => {
                    let outcome = check::declaration(&resolved.view(id, Extent::Head, |_| None, &mut buffer));
                    (resolved.placed(id, &outcome), outcome.declared)
                }
            };
            resolved.shader.findings.extend(findings);
            if matches!(&declared.global, Some(Global::Type(Type::Struct(whole))) if whole.key == declared.key)
            {
                resolved.structs.insert(declared.key, id);
            }
            resolved.declared[id.get()] = declared;
        }
        Self { order, ..resolved }
    }

    /// The findings of a declaration's check, with the shader's numbers for their tokens.
    fn placed(&self, id: ItemId, outcome: &Outcome) -> Vec<Finding> {
        let placed =
            |token| match outcome.foreign_structs.iter().find(|foreign| foreign.tokens.contains(token)) {
                None => self.start(id) + token,
                Some(foreign) => match self.struct_with(foreign.key) {
                    Some(whole) => self.start(whole) + (token - foreign.tokens.start),
                    None => self.start(id),
                },
            };
        let place = |finding: &Finding| {
            let is_foreign =
                outcome.foreign_structs.iter().any(|foreign| foreign.tokens.contains(finding.at.start));
            let mut finding = renumbered(finding.clone(), placed);
            if is_foreign && finding.detail == Detail::None {
                finding.detail = Detail::FoundIn(self.name_span(id).start);
            }
            finding
        };
        outcome.findings.iter().map(place).collect()
    }

    pub fn options(&self) -> &WgslOptions {
        &self.options
    }

    pub fn declared(&self, id: ItemId) -> &Declared {
        &self.declared[id.get()]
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
        let FunctionView { view, declared } = self.function_view(id, |_| None, &mut Vec::new());
        Probe::new(&view, declared.key)
    }

    /// `summary_of` gives the callees that are checked. `buffer` is scratch space.
    pub fn function_view<'a>(
        &'a self,
        id: ItemId,
        summary_of: impl Fn(ItemId) -> Option<&'a Summary>,
        buffer: &mut Vec<u8>,
    ) -> FunctionView<'a> {
        FunctionView {
            view: self.view(id, Extent::Whole, summary_of, buffer),
            declared: &self.declared[id.get()],
        }
    }

    #[inline]
    fn view<'a>(
        &'a self,
        id: ItemId,
        extent: Extent,
        summary_of: impl Fn(ItemId) -> Option<&'a Summary>,
        buffer: &mut Vec<u8>,
    ) -> View<'a> {
        let resolved_item = self.resolved_item(id);
        let key = match &self.declarations[id.get()].unit {
            Some(unit) => unit.hash(extent),
            None => hash_item(resolved_item.module, resolved_item.item, extent, buffer),
        };
        let names = resolved_item.meanings.iter().map(|&meaning| match meaning {
            Meaning::Item(named) => Seen::declared(&self.declared[named.get()], summary_of(named)),
            _ => meaning.seen(),
        });
        let overrides = self.options.pipeline.then_some(&self.options.overrides);
        let surroundings = Surroundings { salt: self.part(id).salt, settings: self.settings, overrides };
        surroundings.view(Text { module: resolved_item.module, item: resolved_item.item, key }, extent, names)
    }
}
