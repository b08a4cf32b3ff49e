//! Links one root: folds the closures of its declarations, and assembles a shader if there is something to report.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::plumbing::{AsId, FromId};
use shaderval_diagnostics::Language;
use shaderval_engine::{Db, ImportedFile, Key, Report, Settable, analysis};
use shaderval_options::{Format, Options, WgslOptions};
use shaderval_stages::{LimitSet, Stage, Traits};
use shaderval_wgsl_syntax::Origins;

use super::assemble::{Assembler, Selection};
use super::binding::{Dead, Lead, Source};
use super::checked::face;
use super::closure::{Closure, Compiled, closure};
use super::declaration::support;
use super::definitions::{Asker, Definitions, SymbolSet};
use super::entered::{Entered, is_notable, preamble};
use super::files::{File, Layout};
use super::forms::Form;
use super::imports::{Reached, imports_of, named, probes_of, reached_through};
use super::instance::{Choice, Context, Instance, Overrides, Purpose, Resolver, Target};
use super::items::{Declaration, items};
use super::modules::{Imported, Module, Permutation, Request, module};
use super::scope::scope;
use super::trail::{Reason, Topic, Walk};
use crate::directives::Directives;
use crate::global::Claim;
use crate::limitations::TABLE;
use crate::permutations::{Gathered, Gatherer, Link, Outcome, Wanted};
use crate::shader::{ItemId, Shader};
use crate::view::Settings;
use crate::whereabouts::spot_path;

/// Serves all the permutations of one root.
pub struct Linker<'db> {
    db: &'db dyn Db,
    file: File<'db>,
    /// The root is WESL, and has an entry point. A permutation then holds only what its entry points use.
    is_stripped: bool,
    describes: bool,
    /// What the directives of the last link came to. The next link most likely has the same.
    settings: Option<Settings>,
    /// The modules that the root has been in its links.
    modules: Vec<Module<'db>>,
    seen_modules: FxHashSet<Module<'db>>,
    /// The lists of imports whose files [`Gatherer::new_files`] has given, and the modules that it has looked at.
    told_lists: FxHashSet<Key>,
    told_modules: usize,
    overrides: BTreeSet<(Settable, String)>,
    /// What the variables of the present link have taken. It is kept for its memory.
    claims: FxHashSet<Claim>,
    /// For naga_oil: all that decided the forms of its links.
    asked: SymbolSet,
}

/// What a linker has gathered, so that a later query can go on from there. salsa never reuses these ids.
#[derive(Clone)]
pub struct Progress {
    file: salsa::Id,
    is_stripped: bool,
    describes: bool,
    settings: Option<Settings>,
    modules: Vec<salsa::Id>,
    overrides: BTreeSet<(Settable, String)>,
    asked: SymbolSet,
}

/// A root under one permutation.
struct Root<'db> {
    module: Module<'db>,
    choice: Choice<'db>,
    seeds: Vec<Instance<'db>>,
    /// The seeds that it passes on with `public import`.
    shown: FxHashSet<Instance<'db>>,
    /// The `public import`s that lead nowhere.
    dead: Vec<(Source, Arc<Dead<'db>>)>,
    asked: SymbolSet,
}

/// What the closures of a root's declarations come to.
struct Folded<'db> {
    /// The closures of the seeds, and of the assertions of all files.
    closures: Vec<&'db Closure<'db>>,
    /// The files that bring something, the root first.
    notable: Vec<Form<'db>>,
    /// Stands for the faults of each notable file that has some.
    file_faults: Vec<Key>,
    /// What naga_oil compiles beside what the root uses.
    compiled: Vec<Instance<'db>>,
    settings: Settings,
    asked: SymbolSet,
}

/// Whether the root declares an entry point or passes one on, under any features.
fn has_entry_point<'db>(db: &'db dyn Db, form: Form<'db>) -> bool {
    let mut has_entry_point = items(db, form).all.iter().any(|item| item.is_entry_point);
    for way in &scope(db, form).reexports {
        way.lead.for_each_end(&mut Vec::new(), &mut |_, end| {
            let declaration = match end {
                Lead::Item(declaration) => Some(*declaration),
                Lead::Dead(dead) => dead.nearly,
                _ => None,
            };
            let is_entry_point =
                |it: Declaration<'db>| items(db, it.form(db)).all[it.position(db) as usize].is_entry_point;
            has_entry_point |= declaration.is_some_and(is_entry_point);
        });
    }
    has_entry_point
}

impl<'db> Linker<'db> {
    /// `input` has the text of the root that the options are for.
    pub fn new(db: &'db dyn Db, options: &Options, format: Format, input: ImportedFile) -> Self {
        let path = options.wesl.root_path();
        let file = File::root(db, Layout::new(db, options, path, input), path, input);
        let is_wesl = format == Format::Wesl && !file.layout(db).is_naga_oil();
        let is_stripped = is_wesl && has_entry_point(db, Form::whole(db, file));
        Self { is_stripped, describes: options.describes, ..Self::of_file(db, file) }
    }

    pub(super) fn of_file(db: &'db dyn Db, file: File<'db>) -> Self {
        Self {
            db,
            file,
            is_stripped: false,
            describes: false,
            settings: None,
            modules: Vec::new(),
            seen_modules: FxHashSet::default(),
            told_lists: FxHashSet::default(),
            told_modules: 0,
            overrides: BTreeSet::new(),
            claims: FxHashSet::default(),
            asked: SymbolSet::default(),
        }
    }

    pub(super) fn progress(self) -> Progress {
        let Self { is_stripped, describes, settings, overrides, asked, .. } = self;
        let modules = self.modules.iter().map(AsId::as_id).collect();
        Progress { file: self.file.as_id(), is_stripped, describes, settings, modules, overrides, asked }
    }

    pub(super) fn resume(db: &'db dyn Db, progress: Progress) -> Self {
        let Progress { file, is_stripped, describes, settings, modules, overrides, asked } = progress;
        let modules: Vec<_> = modules.into_iter().map(Module::from_id).collect();
        Self {
            is_stripped,
            describes,
            settings,
            seen_modules: modules.iter().copied().collect(),
            modules,
            overrides,
            asked,
            ..Self::of_file(db, File::from_id(file))
        }
    }

    /// Adds to a report the files that the links have looked for, and the names that flags can set in those.
    pub(super) fn add_imports(&self, report: &mut Report) {
        let db = self.db;
        let reached = self.reached(&self.modules);
        let mut all_named = named(db, self.file).clone();
        reached.iter().for_each(|reached| all_named.add_all(&reached.named));
        report.settable.extend(all_named.settable(db));
        report.settable.sort_unstable();
        report.settable.dedup();
        report.imports.splice(..0, probes_of(db, self.modules.iter().map(|module| module.form(db))));
        report.shared_imports = reached.map(|reached| reached.imports);
    }

    /// The root's form with those of its imports, and the definitions that decided them.
    fn module(&mut self, definitions: &Definitions) -> (Module<'db>, SymbolSet) {
        let (db, layout) = (self.db, self.file.layout(self.db));
        if !layout.has_forms() {
            return (Module::new(db, Form::whole(db, self.file), Vec::new()), SymbolSet::default());
        }
        let composed = module(db, Request::new(db, self.file, Permutation::new(db, definitions.clone())));
        if composed.needs_root && layout.root.is_none() {
            let path = self.file.path(db);
            self.file = File::root(
                db,
                Layout { root: Some(path.clone()), ..layout.clone() },
                path,
                self.file.input(db),
            );
            return self.module(definitions);
        }
        let Imported::Module(module) = composed.imported else {
            unreachable!("nothing imports a root as such")
        };
        (module, composed.asked.clone())
    }

    /// `has_all` asks for the declarations that no entry point uses too.
    fn root(&mut self, definitions: &Definitions, context: Context<'db>, has_all: bool) -> Root<'db> {
        let db = self.db;
        let (module, mut asked) = self.module(definitions);
        if self.seen_modules.insert(module) {
            self.modules.push(module);
        }
        self.asked.add_all(&asked);
        let form = module.form(db);
        let choice = if self.file.layout(db).has_forms() {
            Choice::of_module(db, context, module)
        } else {
            Choice::of_features(context, definitions.clone())
        };
        let mut resolver =
            Resolver { db, file: self.file, choice: &choice, asker: Asker::new(&choice.definitions) };
        let (mut seeds, mut shown, mut dead) = (Vec::new(), FxHashSet::default(), Vec::new());
        for item in &items(db, form).all {
            let is_seed = has_all || !self.is_stripped || item.is_entry_point || item.is_also_imported;
            if is_seed && item.condition.holds(&mut resolver.asker) {
                seeds.push(Instance::of(db, item.declaration, &choice));
            }
        }
        // What the root passes on is part of the shader, as its own entry points are.
        for way in &scope(db, form).reexports {
            match way.condition.holds(&mut resolver.asker).then(|| resolver.target(&way.lead)) {
                Some(Target::Instance(instance)) => {
                    seeds.push(instance);
                    shown.insert(instance);
                }
                Some(Target::Dead(cause)) => dead.push((way.source, cause)),
                _ => {}
            }
        }
        asked.add_all(&resolver.asker.asked);
        Root { module, choice, seeds, shown, dead, asked }
    }

    fn fold(&self, root: &Root<'db>, options: &WgslOptions) -> Folded<'db> {
        let (db, form) = (self.db, root.module.form(self.db));
        let mut closures: Vec<_> = root.seeds.iter().map(|&seed| closure(db, seed)).collect();
        let Compiled { instances: compiled, notable } =
            Compiled::of_imports(db, root.module, root.choice.context);
        let mut notable: Vec<_> =
            [form].into_iter().filter(|&form| is_notable(db, form)).chain(notable).collect();
        let mut is_listed: FxHashSet<_> = notable.iter().copied().collect();
        let mut walk = Walk::new(closures.iter().map(|&closure| closure.trail(Topic::Files)));
        let mut asker = Asker::new(&root.choice.definitions);
        let mut entered = Vec::new();
        // A file's assertions may use further files.
        loop {
            for step in walk.by_ref() {
                if let Some(Reason::Enters(forms)) = &step.reason {
                    notable.extend(forms.iter().filter(|&&form| is_listed.insert(form)));
                }
            }
            let Some(&next) = notable.get(entered.len()) else { break };
            for &assertion in &entered.push_mut(Entered::new(db, next, self.file, &mut asker)).assertions {
                let closure = closure(db, Instance::of(db, assertion, &root.choice));
                closures.push(closure);
                walk.add(closure.trail(Topic::Files));
            }
        }

        let mut directives = Directives::new(options);
        let mut file_faults = Vec::new();
        for (&form, entered) in notable.iter().zip(entered).rev() {
            let preamble = preamble(db, form);
            let findings =
                directives.add(&preamble.module, &entered.directives).into_iter().chain(entered.findings);
            let findings: Vec<_> =
                findings.map(|finding| (finding.code, finding.severity, finding.at)).collect();
            if preamble.has_errors || !findings.is_empty() {
                file_faults.push(Key::of(&(form, findings)));
            }
        }
        let mut asked = asker.asked;
        asked.add_all(&root.asked);
        closures.iter().for_each(|closure| asked.add_all(&closure.asked));
        Folded { closures, notable, file_faults, compiled, settings: directives.settings, asked }
    }

    /// The root under the directives of all its files. `has_all` asks for the declarations that no entry point uses too.
    fn settle(
        &mut self,
        definitions: &Definitions,
        options: &WgslOptions,
        has_all: bool,
    ) -> (Root<'db>, Folded<'db>) {
        let db = self.db;
        let mut context = Context {
            settings: self.settings.unwrap_or_else(|| {
                let form = self.module(definitions).0.form(db);
                let mut directives = Directives::new(options);
                let own = Entered::new(db, form, self.file, &mut Asker::new(definitions)).directives;
                if !own.is_empty() {
                    directives.add(&preamble(db, form).module, &own);
                }
                directives.settings
            }),
            overrides: options.pipeline.then(|| Overrides::new(db, options.overrides.clone())),
            purpose: if self.describes { Purpose::Describe } else { Purpose::Check },
        };
        // Each file's directives hold for all. Which files there are does not depend on them, so a second round is right.
        let (root, folded) = loop {
            let root = self.root(definitions, context, has_all);
            let folded = self.fold(&root, options);
            if folded.settings == context.settings {
                break (root, folded);
            }
            context.settings = folded.settings;
        };
        self.settings = Some(context.settings);
        (root, folded)
    }

    /// Whether the closures do not tell all that the rules of whole shaders need.
    fn needs_all(&self, folded: &Folded<'db>) -> bool {
        let compiled = folded.compiled.iter().map(|&instance| closure(self.db, instance));
        // The rules on payloads follow all the calls of task and mesh shaders.
        let mut closures = folded.closures.iter().copied().chain(compiled);
        closures.any(|closure| closure.has_cycle || matches!(closure.stage, Some(Stage::Task | Stage::Mesh)))
    }

    /// Whether a rule of the whole shader may find a fault among its variables and overrides.
    fn survey_interface(&mut self, root: &Root<'db>, folded: &Folded<'db>) -> bool {
        let db = self.db;
        let compiled = folded.compiled.iter().map(|&instance| closure(db, instance));
        let starts = folded.closures.iter().copied().chain(compiled.filter(|closure| closure.is_variable));
        self.claims.clear();
        let mut is_in_doubt = folded.closures.iter().any(|closure| closure.lends);
        for step in Walk::new(starts.map(|closure| closure.trail(Topic::Interface))) {
            let (instance, Some(Reason::Variable(variable))) = (step.instance, &step.reason) else {
                continue;
            };
            self.overrides.extend(variable.settable.iter().cloned());
            is_in_doubt |= variable.claim.is_some_and(|claim| !self.claims.insert(claim));
            is_in_doubt |= variable.must_be_shown
                && self.is_stripped
                && instance.form(db).file(db) != self.file
                && !root.shown.contains(&instance);
        }
        is_in_doubt
    }

    /// Stands for the faults of the root's declarations and files. `None` if they have none.
    fn faults(&self, root: &Root<'db>, folded: &Folded<'db>) -> Option<Key> {
        let walk = Walk::new(folded.closures.iter().map(|&closure| closure.trail(Topic::Faults)));
        let mut used: Vec<_> = walk
            .filter_map(|step| if let Some(Reason::Fault(key)) = step.reason { Some(key) } else { None })
            .collect();
        used.sort_unstable();
        let compiled: Vec<_> =
            folded.compiled.iter().filter_map(|&instance| closure(self.db, instance).fault).collect();
        let dead: Vec<_> = root.dead.iter().map(|(source, dead)| (source, dead.finding.code)).collect();
        let is_sound =
            used.is_empty() && compiled.is_empty() && dead.is_empty() && folded.file_faults.is_empty();
        (!is_sound).then(|| Key::of(&(used, compiled, dead, &folded.file_faults)))
    }

    /// What a shader needs to show a link's faults, with their key if they have one. `None` if there can be none.
    fn select_faults(
        &mut self,
        root: &Root<'db>,
        folded: &Folded<'db>,
        options: &WgslOptions,
    ) -> Option<(Selection, Option<Key>)> {
        let mut violated = LimitSet::default();
        for closure in &folded.closures {
            let of_entry = |stage| {
                analysis::violated(self.db, Language::Wgsl, TABLE, stage, Traits::NONE, closure.limits)
            };
            violated = violated.union(closure.stage.map(of_entry).unwrap_or_default());
        }
        let is_interface_in_doubt = self.survey_interface(root, folded);
        let faults = self.faults(root, folded);
        // Whether these faults occur depends on more than the declarations that have them.
        let depends_on_whole =
            is_interface_in_doubt || !violated.is_empty() || options.pipeline && faults.is_some();
        if !depends_on_whole && faults.is_none() {
            return None;
        }
        let is_needed = |topic: &Topic| match topic {
            Topic::Faults => faults.is_some(),
            Topic::Files => !folded.file_faults.is_empty(),
            Topic::Interface => is_interface_in_doubt,
        };
        let topics = Topic::ALL.into_iter().filter(is_needed).collect();
        Some((Selection::Trails { topics, violated }, faults.filter(|_| !depends_on_whole)))
    }

    /// Stands for all that a description of the entry points shows.
    fn interface(&self, root: &Root<'db>, folded: &Folded<'db>) -> Key {
        let entry_points =
            root.seeds.iter().zip(&folded.closures).filter(|(_, closure)| closure.stage.is_some());
        let describe = |(&seed, closure): (&Instance<'db>, &&Closure<'db>)| {
            let signature = face(self.db, seed).as_ref().map(|face| face.declared.key);
            (seed.declaration(self.db), signature, closure.trail(Topic::Interface).content())
        };
        Key::of(&(root.choice.context, entry_points.map(describe).collect::<Vec<_>>()))
    }

    /// Also returns the features that were asked for, and the id of `added`.
    fn assemble(
        &self,
        root: &Root<'db>,
        folded: Option<(&Folded<'db>, Selection)>,
        added: Option<Declaration<'db>>,
    ) -> (Shader, SymbolSet, Option<ItemId>) {
        let db = self.db;
        let (folded, selection) =
            folded.map_or((None, Selection::All), |(folded, selection)| (Some(folded), selection));
        let mut assembler = Assembler::new(db, root.module.form(db), &root.choice, selection);
        root.seeds.iter().for_each(|&seed| assembler.add_seed(seed, None));
        root.dead.iter().for_each(|(source, dead)| assembler.report_reexport(*source, dead));
        let added =
            added.map(|declaration| assembler.include(Instance::of(db, declaration, &root.choice), None));
        assembler.follow();
        if self.file.layout(db).has_forms() {
            assembler.shader.first_unused = Some(ItemId(assembler.shader.declarations.len() as u32));
        }
        match folded {
            Some(folded) => {
                folded.notable.iter().for_each(|&form| _ = assembler.enter(form, None));
                folded.compiled.iter().for_each(|&instance| assembler.add_seed(instance, None));
            }
            None => self.add_all_modules(root, &mut assembler),
        }
        assembler.follow();
        if self.is_stripped {
            assembler.find_hidden_interface(&root.shown);
        }
        assembler.asker.asked.add_all(&root.asked);
        (assembler.shader, assembler.asker.asked, added)
    }

    /// naga_oil compiles all of each module that a shader uses.
    fn add_all_modules(&self, root: &Root<'db>, assembler: &mut Assembler<'_, 'db>) {
        let db = self.db;
        let mut waiting = vec![root.module];
        let mut seen = FxHashSet::default();
        while let Some(importer) = waiting.pop() {
            for &imported in importer.imports(db).iter().filter(|&&imported| seen.insert(imported)) {
                let Imported::Module(module) = imported else { continue };
                let choice = Choice::of_module(db, root.choice.context, module);
                assembler.enter(module.form(db), None);
                for item in &items(db, module.form(db)).all {
                    assembler.include(Instance::of(db, item.declaration, &choice), None);
                }
                waiting.push(module);
            }
        }
    }

    fn whole(&self, root: &Root<'db>) -> Link {
        let (shader, asked, _) = self.assemble(root, None, None);
        Link {
            asked,
            functions: self.bodies(root),
            interface: None,
            shader: Some(shader),
            origins: self.origins(root),
        }
    }

    fn origins(&self, root: &Root<'db>) -> Option<Arc<Origins>> {
        let has_forms = self.file.layout(self.db).has_forms();
        has_forms.then(|| root.module.form(self.db).parsed(self.db).origins.clone())?
    }

    /// What some of the root's modules import. `None` if that is nothing.
    fn reached(&self, modules: &[Module<'db>]) -> Option<Reached> {
        let mut seen = FxHashSet::default();
        let direct = modules.iter().flat_map(|&module| imports_of(self.db, Imported::Module(module)).1);
        let direct: Vec<_> = direct.filter(|&imported| seen.insert(imported)).collect();
        (!direct.is_empty()).then(|| reached_through(self.db, Vec::new(), direct))
    }

    fn bodies(&self, root: &Root<'db>) -> u32 {
        let (db, form) = (self.db, root.module.form(self.db));
        let all = &items(db, form).all;
        let is_function = |seed: &&Instance<'db>| {
            let declaration = seed.declaration(db);
            declaration.form(db) == form && all[declaration.position(db) as usize].is_function
        };
        root.seeds.iter().filter(is_function).count() as u32
    }

    /// For an editor: all of the root, and one further declaration of any file. Returns the id of that.
    pub(super) fn view(
        &mut self,
        definitions: &Definitions,
        added: Option<Declaration<'db>>,
    ) -> (Shader, Option<ItemId>) {
        let root = self.root(definitions, Context { purpose: Purpose::Edit, ..Context::default() }, true);
        let (shader, _, added) = self.assemble(&root, None, added);
        (shader, added)
    }
}

impl Gatherer for Linker<'_> {
    fn survey(&mut self, definitions: &Definitions, options: &WgslOptions) -> (SymbolSet, Option<Outcome>) {
        let (root, folded) = self.settle(definitions, options, false);
        if self.needs_all(&folded) {
            return (self.whole(&root).asked, None);
        }
        let functions = self.bodies(&root);
        let outcome = match self.select_faults(&root, &folded, options) {
            None => Some(Outcome { functions, faults: None }),
            Some((_, key)) => key.map(|key| Outcome { functions, faults: Some(key) }),
        };
        (folded.asked, outcome)
    }

    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, wanted: Wanted<'_>) -> Link {
        if let Wanted::All = wanted {
            let root = self.root(definitions, Context::default(), false);
            return self.whole(&root);
        }
        let (root, folded) = self.settle(definitions, options, matches!(wanted, Wanted::EveryDeclaration));
        if self.needs_all(&folded) {
            return self.whole(&root);
        }
        let (interface, selection) = match wanted {
            Wanted::Interface { is_known } => {
                let key = self.interface(&root, &folded);
                let selection =
                    Selection::Trails { topics: vec![Topic::Interface], violated: LimitSet::default() };
                (Some(key), (!is_known(key)).then_some(selection))
            }
            _ => (None, self.select_faults(&root, &folded, options).map(|(selection, _)| selection)),
        };
        let shader = selection.map(|selection| self.assemble(&root, Some((&folded, selection)), None).0);
        Link {
            asked: folded.asked,
            functions: self.bodies(&root),
            interface,
            shader,
            origins: self.origins(&root),
        }
    }

    fn root_text(&self) -> ImportedFile {
        self.file.input(self.db)
    }

    fn new_files(&mut self) -> Vec<(Arc<str>, ImportedFile)> {
        let (db, layout) = (self.db, self.file.layout(self.db));
        let modules = &self.modules[std::mem::replace(&mut self.told_modules, self.modules.len())..];
        let (own, reached) =
            (probes_of(db, modules.iter().map(|module| module.form(db))), self.reached(modules));
        let below = reached.iter().flat_map(|reached| reached.imports.unseen(&mut self.told_lists));
        let present = own.iter().chain(below).filter(|(_, content)| content.is_some()).map(|(path, _)| path);
        // Each module that imports a file lists it.
        let mut seen = FxHashSet::default();
        let paths =
            present.chain(&layout.preprocessing.preludes).filter(|path| seen.insert(path.as_os_str()));
        paths.map(|path| (spot_path(path), layout.input_at(db, path))).collect()
    }

    fn features_behind_entry_points(&self) -> SymbolSet {
        let db = self.db;
        let mut features = SymbolSet::default();
        for module in &self.modules {
            let entry_points = items(db, module.form(db)).all.iter().filter(|item| item.is_entry_point);
            for entry_point in entry_points {
                features.add_all(&support(db, entry_point.declaration).symbols);
                if self.file.layout(db).has_forms() {
                    features.add_all(&self.asked);
                }
            }
        }
        features.iter().collect()
    }

    fn finish(&mut self) -> Gathered {
        let db = self.db;
        let own = Form::whole(db, self.file);
        let is_one_fixed_shader = !self.file.layout(db).has_forms()
            && self.modules.iter().all(|module| scope(db, module.form(db)).used.is_empty())
            && own.parsed(db).regions.is_empty()
            && items(db, own).all.iter().any(|item| item.is_entry_point);
        Gathered { imports: Vec::new(), settable: std::mem::take(&mut self.overrides), is_one_fixed_shader }
    }
}
