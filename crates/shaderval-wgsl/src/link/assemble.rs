//! Puts instances into a [`Shader`], where the rules of whole shaders and the wording can read them.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shaderval_diagnostics::nearest;
use shaderval_engine::Db;
use shaderval_stages::LimitSet;
use shaderval_wgsl_syntax::{Span, TokenKind};

use super::binding::{Among, Dead, Source};
use super::checked::checked;
use super::closure::{Closure, closure};
use super::declaration::{unit_as_placed, variant};
use super::definitions::Asker;
use super::entered::Entered;
use super::files::{CONSTANTS, File, salt};
use super::forms::Form;
use super::instance::{Choice, Instance, Target, Used, Uses, uses};
use super::items::items;
use super::trail::Topic;
use super::visibility::needs_host;
use crate::finding::{Detail, Finding, change_to, renumbered};
use crate::report::MOST_SUGGESTIONS;
use crate::rules;
use crate::shader::{Declaration, ItemId, Meaning, Part, Shader, Use};
use crate::whereabouts::spot_path;

/// Few shaders that are assembled have more declarations, or more parts.
const USUAL_LENGTH: usize = 56;

/// Which of the instances that the seeds reach go into the shader.
#[derive(Clone)]
pub enum Selection {
    /// They are not checked yet.
    All,
    /// The declarations on some trails, and those that lead to a violated limitation. Each comes with the result of its
    /// checks.
    Trails { topics: Vec<Topic>, violated: LimitSet },
}

/// A declaration of the shader, as the linker knows it.
#[derive(Clone, Copy)]
struct Included<'db> {
    instance: Instance<'db>,
    uses: &'db Uses<'db>,
    form: Form<'db>,
    /// The part of its file.
    file: u32,
}

/// Puts some linked declarations into the form that a plain file has.
pub struct Assembler<'a, 'db> {
    db: &'db dyn Db,
    root: File<'db>,
    /// The root's own, which has all the features.
    choice: &'a Choice<'db>,
    selection: Selection,
    pub asker: Asker<'a>,
    pub shader: Shader,
    /// There is one for each [`ItemId`].
    included: Vec<Included<'db>>,
    ids: FxHashMap<Instance<'db>, ItemId>,
    parts: FxHashMap<Form<'db>, u32>,
    /// The declarations before this one have their meanings.
    followed: usize,
    suggestions: usize,
}

impl<'a, 'db> Assembler<'a, 'db> {
    pub fn new(db: &'db dyn Db, root: Form<'db>, choice: &'a Choice<'db>, selection: Selection) -> Self {
        let mut assembler = Self {
            db,
            root: root.file(db),
            choice,
            selection,
            asker: Asker::new(&choice.definitions),
            shader: Shader::default(),
            included: Vec::with_capacity(USUAL_LENGTH),
            ids: FxHashMap::with_capacity_and_hasher(USUAL_LENGTH, FxBuildHasher),
            parts: FxHashMap::default(),
            followed: 0,
            suggestions: 0,
        };
        assembler.shader.declarations.reserve(USUAL_LENGTH);
        assembler.shader.parts.reserve(USUAL_LENGTH);
        assembler.enter(root, None);
        assembler
    }

    /// Adds a file with its directives and assertions, once. Returns its part.
    pub fn enter(&mut self, form: Form<'db>, first_use: Option<Use>) -> u32 {
        if let Some(&part) = self.parts.get(&form) {
            return part;
        }
        let (db, file) = (self.db, form.file(self.db));
        let Entered { directives, assertions, findings } = Entered::new(db, form, self.root, &mut self.asker);
        let part = self.shader.add_part(Part {
            file: self.parts.len() as u32,
            path: (file != self.root).then(|| spot_path(file.path(db))),
            salt: salt(db, file),
            directives,
            first_use,
            ..Part::root(Arc::clone(form.parsed(db)))
        });
        self.parts.insert(form, part);
        let start = self.shader.parts[part as usize].start;
        self.shader
            .findings
            .extend(findings.into_iter().map(|finding| renumbered(finding, |token| start + token)));
        for assertion in assertions {
            self.add_seed(Instance::of(db, assertion, self.choice), first_use);
        }
        part
    }

    /// Adds an instance that no other names, unless it has nothing that is selected.
    pub fn add_seed(&mut self, seed: Instance<'db>, first_use: Option<Use>) {
        if let Selection::Trails { topics, .. } = &self.selection {
            let closure = closure(self.db, seed);
            if closure.stage.is_none() && topics.iter().all(|&topic| closure.trail(topic).head().is_none()) {
                return;
            }
        }
        self.include(seed, first_use);
    }

    pub fn include(&mut self, instance: Instance<'db>, first_use: Option<Use>) -> ItemId {
        if let Some(&id) = self.ids.get(&instance) {
            return id;
        }
        let (db, declaration) = (self.db, instance.declaration(self.db));
        let form = declaration.form(db);
        let file = self.enter(form, first_use);
        // It may be one of the assertions that its file has brought.
        if let Some(&id) = self.ids.get(&instance) {
            return id;
        }
        let uses = uses(db, instance);
        let (mut part, switches) = (file, &uses.switches);
        let mut unit = Arc::clone(&variant(db, declaration, switches).unit);
        // The queries keep a declaration while the text around it is edited, but a report needs today's positions.
        if !Arc::ptr_eq(&unit.module.text, &self.shader.parts[file as usize].module.text) {
            unit = unit_as_placed(db, declaration, switches);
        }
        if !switches.is_empty() {
            let module = Arc::clone(&unit.module);
            let of_file = self.shader.parts[part as usize].clone();
            part = self.shader.add_part(Part {
                is_file: false,
                module,
                directives: Vec::new(),
                first_use,
                ..of_file
            });
        }
        let checks = match self.selection {
            Selection::All => None,
            Selection::Trails { .. } => {
                checked(db, instance).as_ref().map(|checked| Arc::clone(&checked.checks))
            }
        };
        let id = ItemId(self.included.len() as u32);
        self.shader.declarations.push(Declaration {
            part,
            position: unit.position,
            meanings: 0..0,
            unit: Some(unit),
            first_use,
            checks,
        });
        self.included.push(Included { instance, uses, form, file });
        self.ids.insert(instance, id);
        id
    }

    /// Whether the shader needs the step from `user` to an instance that it names. `above` and `below` are their closures.
    fn needs_step(&self, user: Instance<'db>, above: &Closure<'db>, below: &Closure<'db>) -> bool {
        let Selection::Trails { topics, violated } = &self.selection else { return true };
        let is_on_trail =
            |&topic: &Topic| above.trail(topic).head() == Some(user) && below.trail(topic).head().is_some();
        topics.iter().any(is_on_trail)
            || below.limits.meets(*violated)
            // A report may point into what a faulty declaration names, into the structs of an entry point's interface, or
            // along the calls that need uniformity.
            || above.fault.is_some()
            || below.is_type && (above.is_type || above.stage.is_some())
            || above.needs_uniformity && below.needs_uniformity && topics.contains(&Topic::Faults)
    }

    /// Where the trails go on that pass an instance by, unless they go on through `followed`.
    fn shortcuts(
        &self,
        user: Instance<'db>,
        above: &Closure<'db>,
        followed: &[&Closure<'db>],
    ) -> Vec<Instance<'db>> {
        let Selection::Trails { topics, .. } = &self.selection else { return Vec::new() };
        let shortcut = |&topic: &Topic| {
            let next = above.trail(topic).head().filter(|&next| next != user)?;
            followed.iter().all(|below| below.trail(topic).head() != Some(next)).then_some(next)
        };
        topics.iter().filter_map(shortcut).collect()
    }

    /// Gives the declarations their meanings, which includes further ones.
    pub fn follow(&mut self) {
        let db = self.db;
        let (mut meanings, mut followed) = (Vec::new(), Vec::new());
        while let Some(&Included { instance, uses, form, file }) = self.included.get(self.followed) {
            let id = ItemId(self.followed as u32);
            self.followed += 1;
            self.asker.asked.add_all(&uses.asked);
            let (module, start) = (Arc::clone(&self.shader.part(id).module), self.shader.part(id).start);
            let above = matches!(self.selection, Selection::Trails { .. }).then(|| closure(db, instance));
            followed.clear();
            for (used, &token) in uses.names.iter().zip(module.mentions_of(self.shader.item(id))) {
                let import = match used.source {
                    Source::Own(_) => None,
                    source => self.token_of(file, source),
                };
                let how = Use { user: id, token: start + token, import };
                meanings.push(match (&used.target, above) {
                    (&Target::Undeclared(meaning), _) => meaning,
                    (&Target::Instance(named), None) => Meaning::Item(self.include(named, Some(how))),
                    (&Target::Instance(named), Some(above))
                        if let below = closure(db, named)
                            && self.needs_step(instance, above, below) =>
                    {
                        followed.push(below);
                        Meaning::Item(self.include(named, Some(how)))
                    }
                    _ => Meaning::Reported,
                });
                self.report(file, form, used, how);
            }
            if let Some((first, second)) = uses.clash {
                self.report_clash(file, first, second);
            }
            if let Some(above) = above {
                for next in self.shortcuts(instance, above, &followed) {
                    meanings.push(Meaning::Item(self.include(next, None)));
                }
            }
            self.shader.set_meanings(id, &meanings);
            meanings.clear();
        }
    }

    /// The token in a file that gives it a name.
    fn token_of(&self, file: u32, source: Source) -> Option<u32> {
        let Part { module, start, .. } = &self.shader.parts[file as usize];
        let token = match source {
            Source::Own(position) => module.items[position as usize].name?,
            Source::Import(position) => module.imports[position as usize].token(),
            Source::Wildcard(position) => module.wildcards[position as usize].token(),
            Source::Path => return None,
        };
        Some(start + token)
    }

    fn report_clash(&mut self, file: u32, first: Source, second: Source) {
        if let (Some(first), Some(second)) = (self.token_of(file, first), self.token_of(file, second)) {
            self.shader.add_redeclaration(second, first);
        }
    }

    /// Adds the faults of one name.
    fn report(&mut self, file: u32, form: Form<'db>, used: &Used<'db>, how: Use) {
        match (&used.target, used.rival) {
            (&Target::Hidden(holder), _) => _ = self.enter(holder, Some(how)),
            (Target::Dead(dead), _) => {
                let finding = self.placed(form, dead, how);
                self.shader.findings.push(finding);
            }
            (_, Some(star @ Source::Wildcard(_))) => {
                let name = self.shader.text_at(how.token);
                let finding = fault!(
                    rules::AMBIGUOUS_WILDCARD,
                    "two wildcards give different declarations of `{}`",
                    name
                );
                let dead = Dead::new(finding.hint("import the one that you mean by name"));
                let finding = self.placed(form, &dead, Use { import: self.token_of(file, star), ..how });
                self.shader.findings.push(finding);
            }
            (_, Some(rival)) => self.report_clash(file, used.source, rival),
            _ => {}
        }
    }

    /// The name that an unknown one is most likely a misspelling of.
    fn suggestion(&self, user: Form<'db>, name: &str, among: Among<'db>) -> Option<String> {
        let (db, file) = (self.db, user.file(self.db));
        let layout = file.layout(db);
        let known: Vec<&str> = match among {
            Among::Packages => layout
                .packages_of(file.package(db))
                .map(|(name, _)| &**name)
                .chain(["package", "super", CONSTANTS])
                .collect(),
            Among::ImportPaths => layout
                .preprocessing
                .modules
                .iter()
                .flat_map(|index| index.import_paths())
                .map(|(path, _)| path)
                .collect(),
            Among::Items(holder) => items(db, holder).by_name.keys().map(String::as_str).collect(),
        };
        nearest(name, known).map(str::to_owned)
    }

    /// Places a fault at the path that leads nowhere, which may be in an import.
    #[cold]
    fn placed(&mut self, user: Form<'db>, dead: &Dead<'db>, how: Use) -> Finding {
        let part = self.shader.part_around(how.token);
        let is_path = part.module.kind_at(how.token - part.start) == TokenKind::Qualified;
        let token = how.import.filter(|_| !is_path).unwrap_or(how.token);
        let mut finding = Box::new(dead.finding.clone()).at(Span::of(token));
        match how.import {
            Some(import) if is_path => finding.relate(Span::of(import), "its module is imported here"),
            Some(_) => finding.relate(Span::of(how.token), "used here"),
            None => {}
        }
        if token != how.token {
            finding.detail = Detail::FoundIn(how.token);
        }
        let Some((wrong, among)) = &dead.unknown else { return *finding };
        if let &Among::Items(holder) = among {
            if finding.hint.is_some() {
                return *finding;
            }
            if holder.parsed(self.db).origins.as_ref().is_some_and(|origins| origins.has_word(wrong)) {
                return *finding.hint("these definitions may switch it off");
            }
        }
        self.suggestions += 1;
        let near =
            (self.suggestions <= MOST_SUGGESTIONS).then(|| self.suggestion(user, wrong, *among)).flatten();
        let Some(near) = near else { return *finding };
        finding = finding.hint(format!("did you mean `{near}`?"));
        let written: Vec<_> = self.shader.text_at(token).split("::").map(str::trim).collect();
        if written.contains(&&**wrong) {
            let mended: Vec<_> =
                written.iter().map(|&name| if name == wrong { &near } else { name }).collect();
            finding = finding.fix(change_to(Span::of(token), &mended.join("::")));
        }
        *finding
    }

    /// Adds the fault of one of the root's `public import`s.
    pub fn report_reexport(&mut self, source: Source, dead: &Dead<'db>) {
        let at = self.token_of(0, source).map(Span::of).unwrap_or_default();
        self.shader.findings.push(*Box::new(dead.finding.clone()).at(at));
    }

    /// Finds the resources and overrides that the root uses, and neither declares nor passes on.
    pub fn find_hidden_interface(&mut self, shown: &FxHashSet<Instance<'db>>) {
        for (id, &Included { instance, form, .. }) in self.shader.ids().zip(&self.included) {
            if self.shader.part(id).path.is_some()
                && needs_host(&self.shader.part(id).module, self.shader.item(id))
                && items(self.db, form).marks_public
                && !shown.contains(&instance)
            {
                let finding = fault!(
                    rules::HIDDEN_INTERFACE @ self.shader.name_span(id),
                    "the shader uses `{}`, but its root does not show that to the host",
                    self.shader.name(id)
                );
                self.shader.findings.push(*finding.hint("give the root a `public import` of it"));
            }
        }
    }
}
